set_option autoImplicit false
set_option linter.all false
noncomputable section
open Classical Lean.Grind Std
attribute [local instance] Ring.intCast

/-! ## Numbers -/

/-- An ordered field with a floor, such as the real numbers. Nothing is assumed about x / 0. So a theorem holds
whatever value it is given. -/
class Reals (R : Type) extends CommRing R, Div R, LE R, LT R, IsLinearOrder R, LawfulOrderLT R, OrderedRing R where
  div_mul (x y : R) : y ≠ 0 → x / y * y = x
  intFloor : R → Int
  floor_le (x : R) : (intFloor x : R) ≤ x
  lt_floor (x : R) : x < (intFloor x : R) + 1

/-- The rationals are one, so these assumptions can be met. -/
example : Reals Rat where
  div_mul _ _ := Rat.div_mul_cancel
  intFloor := Rat.floor
  floor_le := Rat.floor_le
  lt_floor x := by simpa using Rat.lt_floor_add_one x

variable {R : Type} [Reals R]

def Whole (x : R) : Prop := ∃ n : Int, x = n
def floor (x : R) : R := Reals.intFloor x
def ceil (x : R) : R := -floor (-x)
def abs (x : R) : R := if 0 ≤ x then x else -x
instance : Min R := ⟨fun x y => if x ≤ y then x else y⟩
instance : Max R := ⟨fun x y => if y ≤ x then x else y⟩

/-- A whole number that is not negative, as a count. -/
def count (x : R) : Nat := (Reals.intFloor x).toNat

/-- b to the power n, for a whole n. -/
def power (b n : R) : R := if 0 ≤ n then b ^ count n else 1 / b ^ count (-n)

/-- `sum f a b` is f a + f (a + 1) + ... + f b. -/
def sumFrom (f : R → R) (first : R) : Nat → R
  | 0 => 0
  | n + 1 => f first + sumFrom f (first + 1) n
def sum (f : R → R) (first last : R) : R := sumFrom f first (count (last - first + 1))

/-! ## The game: section 2.1 of Hartline, Johnsen and Shah, ITCS 2026 -/

/-- A sequence of days is a `List Bool`, with `true` for a good day. -/
def good (today : Bool) : R := bif today then 1 else 0

def length : List Bool → R
  | [] => 0
  | _ :: days => length days + 1

def goodDays : List Bool → R
  | [] => 0
  | today :: days => goodDays days + good today

/-- An algorithm sees all the past days, the latest first, and today. It gives its chance of buying today, if it has
not bought yet. -/
abbrev Algorithm (R : Type) := List Bool → Bool → R

def GivesChances (T : R) (A : Algorithm R) : Prop := ∀ past today, length past < T → 0 ≤ A past today ∧ A past today ≤ 1

/-- The expected cost of these days, for one who still rents after `past`. Buying costs B, and renting costs 1 on a good
day. -/
def cost (B : R) (A : Algorithm R) (past : List Bool) : List Bool → R
  | [] => 0
  | today :: later => A past today * B + (1 - A past today) * (good today + cost B A (today :: past) later)

/-- The cost of one who knows in advance that k days are good. -/
def hindsight (B k : R) : R := min k B

/-- The algorithm that buys on a good day with chance `q day goods`, where both counts include today. -/
def policy (q : R → R → R) : Algorithm R := fun past today =>
  bif today then q (length past + 1) (goodDays past + 1) else 0
