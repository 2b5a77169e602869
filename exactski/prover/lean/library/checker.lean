namespace Checker

/-- Evaluates `n` before going on, since Lean's kernel would otherwise pass it along unevaluated. -/
def force {α : Type} (n : Nat) (rest : Nat → α) : α := Nat.rec (rest 0) (fun m _ => rest m.succ) n
@[simp] theorem force_eq {α : Type} (n : Nat) (rest : Nat → α) : force n rest = rest n := by cases n <;> rfl

/-! ### Polynomials, in Horner form -/

inductive Poly
  | const (plus minus : Nat)
  | horner (x : Nat) (low high : Poly)

namespace Poly
def value (ρ : Nat → R) : Poly → R
  | const p m => OfNat.ofNat p - OfNat.ofNat m
  | horner x low high => low.value ρ + ρ x * high.value ρ

def zero := const 0 0
def one := const 1 0
def var (x : Nat) := horner x zero one
def neg (p : Poly) : Poly := p.rec (fun p m => const m p) fun x _ _ low high => horner x low high
def isZero (p : Poly) : Bool := p.rec Nat.beq fun _ _ _ low high => Bool.rec false high low

def add (p : Poly) : Poly → Poly := p.rec
  (fun a b q => q.rec (fun c d => const (a.add c) (b.add d)) fun y _ high low _ => horner y low high)
  fun x pl ph addLow addHigh q => q.rec (fun c d => horner x (addLow (const c d)) ph) fun y ql qh low _ =>
    Bool.rec (Bool.rec (horner y low qh) (horner x (addLow (horner y ql qh)) ph) (x.ble y))
      (horner x (addLow ql) (addHigh qh)) (x.beq y)

def mulVar (x : Nat) (p : Poly) : Poly := p.rec (fun a b => horner x zero (const a b)) fun y pl ph low high =>
  Bool.rec (horner y low high) (horner x zero (horner y pl ph)) (x.ble y)

def scale (a b : Nat) (q : Poly) : Poly := q.rec
  (fun c d => const ((a.mul c).add (b.mul d)) ((a.mul d).add (b.mul c))) fun y _ _ low high => horner y low high

def mul (p q : Poly) : Poly := p.rec
  (fun a b => Bool.rec (Bool.rec (scale a b q) q (a.beq b.succ)) zero (a.beq b))
  fun x _ _ low high => low.add (mulVar x high)

def pow (p : Poly) (n : Nat) : Poly := n.rec one fun _ rest => p.mul rest

variable (ρ : Nat → R)
theorem ofNat_add (a b : Nat) : (OfNat.ofNat (a.add b) : R) = OfNat.ofNat a + OfNat.ofNat b := Semiring.ofNat_add a b
theorem ofNat_mul (a b : Nat) : (OfNat.ofNat (a.mul b) : R) = OfNat.ofNat a * OfNat.ofNat b := Semiring.ofNat_mul a b
@[simp] theorem value_zero : zero.value ρ = 0 := show (0 : R) - 0 = 0 by grind
@[simp] theorem value_one : one.value ρ = 1 := show (1 : R) - 0 = 1 by grind
@[simp] theorem value_var (x) : (var x).value ρ = ρ x := by simp only [var, value, value_zero, value_one]; grind

@[simp] theorem value_neg (p : Poly) : p.neg.value ρ = -p.value ρ := by
  induction p <;> simp only [neg, value] at * <;> grind

theorem value_isZero (p : Poly) : p.isZero = true → p.value ρ = 0 := by
  induction p with
  | const a b => intro h; rw [Nat.eq_of_beq_eq_true h, value]; grind
  | horner x l h =>
    show Bool.rec false h.isZero l.isZero = true → _
    cases hl : l.isZero <;> simp [value] <;> grind

@[simp] theorem value_add (p q : Poly) : (p.add q).value ρ = p.value ρ + q.value ρ := by
  induction p generalizing q with
  | const a b => induction q <;> simp only [add, value, ofNat_add] at * <;> grind
  | horner x pl ph low high =>
    induction q with
    | const c d => show (horner x (pl.add (const c d)) ph).value ρ = _; simp only [value, low]; grind
    | horner y ql qh ih =>
      show value ρ (Bool.rec (Bool.rec (horner y ((horner x pl ph).add ql) qh) (horner x (pl.add (horner y ql qh)) ph)
        (x.ble y)) (horner x (pl.add ql) (ph.add qh)) (x.beq y)) = _
      cases same : x.beq y
      · cases x.ble y <;> simp only [value, low, ih] <;> grind
      · simp only [value, low, high, Nat.eq_of_beq_eq_true same]; grind

theorem value_mulVar (x) (p : Poly) : (mulVar x p).value ρ = ρ x * p.value ρ := by
  induction p with
  | const a b => simp only [mulVar, value, value_zero]; grind
  | horner y l h => simp only [mulVar] at *; cases x.ble y <;> simp only [value, value_zero] <;> grind

theorem value_scale (a b) (q : Poly) : (scale a b q).value ρ = (const a b).value ρ * q.value ρ := by
  induction q <;> simp only [scale, value, ofNat_add, ofNat_mul] at * <;> grind

@[simp] theorem value_mul (p q : Poly) : (p.mul q).value ρ = p.value ρ * q.value ρ := by
  induction p with
  | const a b =>
    simp only [mul]
    cases same : a.beq b
    · cases next : a.beq b.succ
      · exact value_scale ..
      · have := Semiring.ofNat_succ (α := R) b
        rw [Nat.eq_of_beq_eq_true next]; simp only [value, Nat.succ_eq_add_one]; grind
    · rw [Nat.eq_of_beq_eq_true same]; simp only [value, value_zero]; grind
  | horner x l h low high =>
    show ((l.mul q).add (mulVar x (h.mul q))).value ρ = _
    simp only [value_add, value_mulVar, low, high, value]; grind

@[simp] theorem value_pow (p : Poly) (n) : (p.pow n).value ρ = p.value ρ ^ n := by
  induction n with
  | zero => rw [Semiring.pow_zero]; exact value_one ρ
  | succ n ih => show (p.mul (p.pow n)).value ρ = _; rw [value_mul, ih, Semiring.pow_succ]; grind
end Poly

/-! ### A table of expressions, each made of earlier ones -/

/-- `function` and `predicate` stand for everything that only the laws know about, such as floors and `∧`. -/
inductive Op | num | add | sub | mul | neg | div | pow | polynomial | le | lt | eq | function | predicate
  deriving DecidableEq

structure Node where
  op : Op
  (a b c n : Nat)

/-- A comparison's number is the difference of its sides. A number holds if it is not 0. -/
structure Value (R : Type) where
  number : R
  holds : Prop

def Value.of (x : R) : Value R := ⟨x, x ≠ 0⟩

structure Meaning (R : Type) where
  function : Nat → Value R → Value R → Value R → R
  predicate : Nat → Value R → Value R → Prop

def Op.apply (m : Meaning R) (n : Nat) (a b c : Value R) : Op → Value R
  | num => .of (OfNat.ofNat n)
  | add => .of (a.number + b.number)
  | sub => .of (a.number - b.number)
  | mul => .of (a.number * b.number)
  | neg => .of (-a.number)
  | div => .of (a.number / b.number)
  | pow => .of (a.number ^ n)
  | polynomial => .of a.number
  | le => ⟨b.number - a.number, a.number ≤ b.number⟩
  | lt => ⟨b.number - a.number, a.number < b.number⟩
  | eq => ⟨b.number - a.number, a.number = b.number⟩
  | function => .of (m.function n a b c)
  | predicate => ⟨0, m.predicate n a b⟩

def bits (word first count : Nat) : Nat := (word.shiftRight first).mod (Nat.pow 2 count)

/-- Each number in the array packs 32 nodes, of 128 bits each. -/
abbrev Table := Lean.RArray Nat

def Table.node (t : Table) (i : Nat) : Node :=
  force (bits (t.get (i.div 32)) (Nat.mul 128 (i.mod 32)) 128) fun word =>
  force ((bits word 4 20).mod i) fun a => force ((bits word 24 20).mod i) fun b => force ((bits word 44 20).mod i) fun c =>
  force (bits word 64 64) fun n => ⟨Bool.rec (Op.ofNat (bits word 0 4)) .num (i.beq 0), a, b, c, n⟩

def Table.eval (t : Table) (m : Meaning R) (fuel : Nat) : Nat → Value R := fuel.rec (fun _ => .of 0) fun _ eval i =>
  (t.node i).rec fun op a b c n => op.apply m n (eval a) (eval b) (eval c)

def Table.value (t : Table) (m : Meaning R) (i : Nat) : Value R := t.eval m i.succ i

theorem Table.earlier (t : Table) (i : Nat) :
    (t.node i).op = .num ∨ (t.node i).a < i ∧ (t.node i).b < i ∧ (t.node i).c < i := by
  simp only [node, force_eq]
  cases i with
  | zero => exact .inl rfl
  | succ i => exact .inr ⟨Nat.mod_lt _ i.succ_pos, Nat.mod_lt _ i.succ_pos, Nat.mod_lt _ i.succ_pos⟩

theorem Table.eval_succ (t : Table) (m : Meaning R) (f i) : t.eval m (f + 1) i =
    (t.node i).op.apply m (t.node i).n (t.eval m f (t.node i).a) (t.eval m f (t.node i).b) (t.eval m f (t.node i).c) := by
  unfold eval; dsimp only

theorem Table.eval_fuel (t : Table) (m : Meaning R) : ∀ f g i, i < f → i < g → t.eval m f i = t.eval m g i
  | f + 1, g + 1, i, _, _ => by
    rw [eval_succ, eval_succ]
    rcases t.earlier i with num | _
    · rw [num]; rfl
    · rw [t.eval_fuel m f g (t.node i).a, t.eval_fuel m f g (t.node i).b, t.eval_fuel m f g (t.node i).c] <;> omega

theorem Table.value_eq (t : Table) (m : Meaning R) {i op a b c n} (h : t.node i = ⟨op, a, b, c, n⟩) :
    t.value m i = op.apply m n (t.value m a) (t.value m b) (t.value m c) := by
  have := t.earlier i
  simp only [value, Nat.succ_eq_add_one]
  rw [eval_succ]; simp only [h] at *
  rcases this with num | _
  · rw [num]; rfl
  · rw [t.eval_fuel m i (a + 1) a, t.eval_fuel m i (b + 1) b, t.eval_fuel m i (c + 1) c] <;> omega

/-! ### Literals: 2i says that node i holds, and 2i + 1 that it does not -/

def Literal (t : Table) (m : Meaning R) (l : Nat) : Prop := (t.value m (l / 2)).holds ↔ l % 2 = 0
def has (set l : Nat) : Bool := ((set.shiftRight l).land 1).beq 1
def insert (set l : Nat) : Nat := set.lor (Nat.shiftLeft 1 l)
def opposite (l : Nat) : Nat := Bool.rec l.pred l.succ ((l.mod 2).beq 0)

/-- Every literal in the set is true. -/
def Known (t : Table) (m : Meaning R) (set : Nat) : Prop := ∀ l, has set l = true → Literal t m l

variable {t : Table} {m : Meaning R}
theorem has_eq (set l) : has set l = set.testBit l := by
  rw [Bool.eq_iff_iff]; simp [has, Nat.testBit]
theorem Known.none : Known t m 0 := by simp [Known, has_eq]
theorem Known.insert {set l} (h : Known t m set) (hl : Literal t m l) : Known t m (insert set l) := by
  intro j; have := h j
  simp only [has_eq, Checker.insert, Nat.lor_eq, Nat.shiftLeft_eq', Nat.one_shiftLeft, Nat.testBit_or, Nat.testBit_two_pow] at *
  grind
theorem literal_opposite {l} (h : ¬ Literal t m l) : Literal t m (opposite l) := by
  have : opposite l / 2 = l / 2 ∧ (opposite l % 2 = 0 ↔ l % 2 ≠ 0) := by
    have e : l.mod 2 = l % 2 := rfl
    unfold opposite; cases even : (l.mod 2).beq 0
    · have := Nat.ne_of_beq_eq_false even; simp; omega
    · have := Nat.eq_of_beq_eq_true even; simp; omega
  unfold Literal at *; grind
theorem Known.yes {set i} (h : Known t m set) (hi : has set (Nat.mul 2 i) = true) : (t.value m i).holds := by
  simpa [Literal] using h _ hi
theorem Known.no {set i} (h : Known t m set) (hi : has set (Nat.mul 2 i).succ = true) : ¬ (t.value m i).holds := by
  have e : (2 * i + 1) / 2 = i := by omega
  simpa [Literal, e] using h _ hi

/-! ### Signs -/

/-- Which signs a number may have. -/
structure Signs where
  (neg zero pos : Bool)

def Signs.Allow (s : Signs) (x : R) : Prop := (x < 0 → s.neg) ∧ (x = 0 → s.zero) ∧ (0 < x → s.pos)
def Signs.any : Signs := ⟨true, true, true⟩
def Signs.flip (s : Signs) : Signs := ⟨s.pos, s.zero, s.neg⟩
def Signs.add (s u : Signs) : Signs :=
  ⟨s.neg || u.neg, s.zero && u.zero || s.neg && u.pos || s.pos && u.neg, s.pos || u.pos⟩
def Signs.mul (s u : Signs) : Signs := ⟨s.neg && u.pos || s.pos && u.neg, s.zero || u.zero, s.pos && u.pos || s.neg && u.neg⟩
def Signs.square (s : Signs) : Signs := ⟨false, s.zero, s.neg || s.pos⟩
def Signs.meet (s u : Signs) : Bool := s.neg && u.neg || s.zero && u.zero || s.pos && u.pos

theorem mul_signs (x y : R) : (0 < x → 0 < y → 0 < x * y) ∧ (x < 0 → y < 0 → 0 < x * y) ∧ (0 < x → y < 0 → x * y < 0) ∧
    (x < 0 → 0 < y → x * y < 0) ∧ (x = 0 → x * y = 0) ∧ (y = 0 → x * y = 0) :=
  ⟨OrderedRing.mul_pos, OrderedRing.mul_pos_of_neg_of_neg, OrderedRing.mul_neg_of_pos_of_neg,
    OrderedRing.mul_neg_of_neg_of_pos, by grind, by grind⟩
theorem trichotomy (x : R) : x < 0 ∨ x = 0 ∨ 0 < x := by grind
theorem mul_ne_zero {x y : R} (hx : x ≠ 0) (hy : y ≠ 0) : x * y ≠ 0 := by
  have := mul_signs x y; generalize x * y = z at *; grind

theorem Signs.Allow.add {s u : Signs} {x y : R} (hx : s.Allow x) (hy : u.Allow y) : (s.add u).Allow (x + y) := by
  simp only [Allow, Signs.add] at *
  rcases trichotomy x with _ | _ | _ <;> rcases trichotomy y with _ | _ | _ <;> grind
theorem Signs.Allow.flip {s : Signs} {x : R} (hx : s.Allow x) : s.flip.Allow (-x) := by
  simp only [Allow, Signs.flip] at *; grind
theorem Signs.Allow.mul {s u : Signs} {x y : R} (hx : s.Allow x) (hy : u.Allow y) : (s.mul u).Allow (x * y) := by
  have := mul_signs x y; generalize x * y = z at *
  simp only [Allow, Signs.mul] at *
  rcases trichotomy x with _ | _ | _ <;> rcases trichotomy y with _ | _ | _ <;> grind
theorem Signs.Allow.div {s u : Signs} {x y : R} (hx : s.Allow x) (hy : u.Allow y) (h : u.zero = false) :
    (s.mul u).Allow (x / y) := by
  have := mul_signs (x / y) y
  rw [Reals.div_mul x y (by unfold Allow at hy; grind)] at this; generalize x / y = z at *
  simp only [Allow, Signs.mul] at *
  rcases trichotomy z with _ | _ | _ <;> rcases trichotomy y with _ | _ | _ <;> grind
theorem Signs.Allow.square {s : Signs} {x : R} (hx : s.Allow x) : s.square.Allow (x * x) := by
  have := mul_signs x x; generalize x * x = z at *
  simp only [Allow, Signs.square] at *
  rcases trichotomy x with _ | _ | _ <;> grind

def Op.signs (holds : Bool) : Op → Signs
  | le => ⟨!holds, holds, holds⟩
  | lt => ⟨!holds, !holds, holds⟩
  | eq => ⟨!holds, holds, !holds⟩
  | predicate => .any
  | _ => ⟨holds, !holds, holds⟩

/-- From what is known of the node itself or, failing that, of its parts. -/
def signs (t : Table) (known fuel : Nat) : Nat → Signs := fuel.rec (fun _ => .any) fun _ signs i =>
  (t.node i).rec fun op a b _ n =>
    bif has known (Nat.mul 2 i) then op.signs true else bif has known (Nat.mul 2 i).succ then op.signs false else
    match op with
    | .num => ⟨false, n.beq 0, !n.beq 0⟩
    | .add => (signs a).add (signs b)
    | .neg => (signs a).flip
    | .mul => bif a.beq b then (signs a).square else (signs a).mul (signs b)
    | .div => bif (signs b).zero then .any else (signs a).mul (signs b)
    | _ => .any

theorem allow_any (x : R) : Signs.any.Allow x := by simp [Signs.Allow, Signs.any]

theorem allow_op (op : Op) (n) (a b c : Value R) (truth : Bool) (h : (op.apply m n a b c).holds ↔ truth) :
    (op.signs truth).Allow (op.apply m n a b c).number := by
  have of (x : R) (h : (Value.of x).holds ↔ truth) : Signs.Allow ⟨truth, !truth, truth⟩ x := by
    simp only [Signs.Allow, Value.of] at *; grind
  cases op <;> first | exact of _ h | exact allow_any _ | (simp only [Op.apply, Op.signs, Signs.Allow] at *; grind)

theorem allow_num (n : Nat) : Signs.Allow ⟨false, n.beq 0, !n.beq 0⟩ (OfNat.ofNat n : R) := by
  cases n with
  | zero => show Signs.Allow ⟨false, true, false⟩ (0 : R); unfold Signs.Allow; grind
  | succ n =>
    have := OrderedRing.ofNat_nonneg (R := R) n
    show Signs.Allow ⟨false, false, true⟩ _
    rw [Semiring.ofNat_succ]; generalize (OfNat.ofNat n : R) = x at *; unfold Signs.Allow; grind

theorem signs_sound {known} (h : Known t m known) (fuel i) : (signs t known fuel i).Allow (t.value m i).number := by
  induction fuel generalizing i with
  | zero => exact allow_any _
  | succ fuel ih =>
    unfold signs at *; dsimp only
    rcases node : t.node i with ⟨op, a, b, c, n⟩
    have yes := h.yes (i := i); have no := h.no (i := i)
    rw [t.value_eq m node] at *; simp only [Bool.cond_eq_ite] at ih ⊢
    split; exact allow_op _ _ _ _ _ _ (by grind)
    split; exact allow_op _ _ _ _ _ _ (by grind)
    split
    · exact allow_num n
    · exact (ih a).add (ih b)
    · exact (ih a).flip
    · split
      · rename_i same; rw [← Nat.eq_of_beq_eq_true same]; exact (ih a).square
      · exact (ih a).mul (ih b)
    · split; exact allow_any _; exact (ih a).div (ih b) (by grind)
    · exact allow_any _

/-! ### Identities between quotients of polynomials -/

def DEPTH := 100000

def polynomial (t : Table) (fuel : Nat) : Nat → Poly := fuel.rec .var fun _ poly i =>
  (t.node i).rec fun op a b _ n => match op with
    | .num => .const n 0
    | .add => (poly a).add (poly b)
    | .sub => (poly a).add (poly b).neg
    | .mul => (poly a).mul (poly b)
    | _ => .var i

theorem value_const (ρ : Nat → R) (n) : (Poly.const n 0).value ρ = OfNat.ofNat n := by
  show OfNat.ofNat n - (0 : R) = _; generalize (OfNat.ofNat n : R) = x; grind

abbrev numbers (t : Table) (m : Meaning R) (i : Nat) : R := (t.value m i).number

theorem polynomial_sound (fuel i) : (polynomial t fuel i).value (numbers t m) = numbers t m i := by
  induction fuel generalizing i with
  | zero => exact Poly.value_var ..
  | succ fuel ih =>
    unfold polynomial at *; dsimp only
    rcases node : t.node i with ⟨op, a, b, c, n⟩
    have := t.value_eq m node
    dsimp only; split <;> simp [ih, value_const] <;> simp [numbers, this, Op.apply, Value.of, Ring.sub_eq_add_neg]

structure Fraction where
  (top bottom : Poly)
  defined : Bool

namespace Fraction
def of (p : Poly) : Fraction := ⟨p, .one, true⟩
def neg (f : Fraction) : Fraction := ⟨f.top.neg, f.bottom, f.defined⟩
def add (f g : Fraction) : Fraction :=
  ⟨(g.bottom.mul f.top).add (f.bottom.mul g.top), f.bottom.mul g.bottom, f.defined && g.defined⟩
def mul (f g : Fraction) : Fraction := ⟨f.top.mul g.top, f.bottom.mul g.bottom, f.defined && g.defined⟩
def div (f g : Fraction) (nonzero : Bool) : Fraction :=
  ⟨g.bottom.mul f.top, f.bottom.mul g.top, nonzero && (f.defined && g.defined)⟩
def pow (f : Fraction) (n : Nat) : Fraction := n.rec (of .one) fun _ rest => f.mul rest

def Is (ρ : Nat → R) (f : Fraction) (x : R) : Prop := f.defined → f.bottom.value ρ ≠ 0 ∧ x * f.bottom.value ρ = f.top.value ρ

variable {ρ : Nat → R} {f g : Fraction} {x y : R}
theorem is_of {p : Poly} (h : p.value ρ = x) : (of p).Is ρ x := by simp only [Is, of, Poly.value_one]; grind
theorem Is.neg (hf : f.Is ρ x) : f.neg.Is ρ (-x) := by simp only [Is, Fraction.neg, Poly.value_neg] at *; grind
theorem Is.add (hf : f.Is ρ x) (hg : g.Is ρ y) : (f.add g).Is ρ (x + y) := by
  simp only [Is, Fraction.add, Poly.value_add, Poly.value_mul, Bool.and_eq_true] at *
  exact fun ⟨p, q⟩ => ⟨mul_ne_zero (hf p).1 (hg q).1, by rw [← (hf p).2, ← (hg q).2]; grind⟩
theorem Is.sub (hf : f.Is ρ x) (hg : g.Is ρ y) : (f.add g.neg).Is ρ (x - y) := Ring.sub_eq_add_neg x y ▸ hf.add hg.neg
theorem Is.mul (hf : f.Is ρ x) (hg : g.Is ρ y) : (f.mul g).Is ρ (x * y) := by
  simp only [Is, Fraction.mul, Poly.value_mul, Bool.and_eq_true] at *
  exact fun ⟨p, q⟩ => ⟨mul_ne_zero (hf p).1 (hg q).1, by rw [← (hf p).2, ← (hg q).2]; grind⟩
theorem Is.div {nonzero : Bool} (hf : f.Is ρ x) (hg : g.Is ρ y) (h : nonzero → y ≠ 0) : (f.div g nonzero).Is ρ (x / y) := by
  simp only [Is, Fraction.div, Poly.value_mul, Bool.and_eq_true] at *
  intro ⟨n, p, q⟩
  have := Reals.div_mul x y (h n)
  rw [← (hf p).2, ← (hg q).2]; generalize x / y = z at *
  exact ⟨mul_ne_zero (hf p).1 (mul_ne_zero (h n) (hg q).1), by rw [← this]; clear hf hg; grind⟩
theorem Is.pow (hf : f.Is ρ x) : ∀ n, (f.pow n).Is ρ (x ^ n)
  | 0 => is_of (by rw [Semiring.pow_zero, Poly.value_one])
  | n + 1 => by rw [Semiring.pow_succ, CommSemiring.mul_comm]; exact hf.mul (hf.pow n)
end Fraction

/-- The right side of the first of these known equations whose left side is node i, or else i itself. -/
def rewritten (t : Table) (known i : Nat) (equations : List Nat) : Nat := equations.rec i fun e _ rest =>
  (t.node e).rec fun op a b _ _ => bif a.beq i && decide (op = .eq) && has known (Nat.mul 2 e) then b else rest

theorem rewritten_sound {known} (h : Known t m known) (i es) : numbers t m (rewritten t known i es) = numbers t m i := by
  induction es with
  | nil => rfl
  | cons e es ih =>
    unfold rewritten at *; dsimp only
    rcases node : t.node e with ⟨op, a, b, c, n⟩
    have yes := h.yes (i := e); rw [t.value_eq m node] at yes
    dsimp only; rw [Bool.cond_eq_ite]; split
    · rename_i all; simp at all; obtain ⟨⟨rfl, rfl⟩, holds⟩ := all
      exact (yes holds).symm
    · exact ih

/-- Unless `expand` is set, a node marked as a polynomial is one more variable. -/
def fraction (t : Table) (known : Nat) (equations : List Nat) (expand : Bool) (fuel : Nat) : Nat → Fraction :=
  fuel.rec (fun i => .of (.var i)) fun _ fraction i => force (rewritten t known i equations) fun j =>
    bif !j.beq i then fraction j else (t.node i).rec fun op a b _ n => match op with
    | .num => .of (.const n 0)
    | .add => (fraction a).add (fraction b)
    | .sub => (fraction a).add (fraction b).neg
    | .mul => (fraction a).mul (fraction b)
    | .neg => (fraction a).neg
    | .div => (fraction a).div (fraction b) (!(signs t known DEPTH b).zero)
    | .pow => (fraction a).pow n
    | .polynomial => .of (bif expand then polynomial t DEPTH a else .var i)
    | .le | .lt | .eq => (fraction b).add (fraction a).neg
    | _ => .of (.var i)

theorem fraction_sound {known} (h : Known t m known) (es expand fuel i) :
    (fraction t known es expand fuel i).Is (numbers t m) (numbers t m i) := by
  induction fuel generalizing i with
  | zero => exact Fraction.is_of (Poly.value_var ..)
  | succ fuel ih =>
    unfold fraction at *; dsimp only; rw [force_eq, Bool.cond_eq_ite]; split
    · exact rewritten_sound h i es ▸ ih _
    rcases node : t.node i with ⟨op, a, b, c, n⟩
    have value : numbers t m i = _ := congrArg Value.number (t.value_eq m node)
    dsimp only; split
    all_goals first | exact Fraction.is_of (Poly.value_var ..) | skip
    · rw [value]; exact Fraction.is_of (value_const ..)
    · rw [value]; exact (ih a).add (ih b)
    · rw [value]; exact (ih a).sub (ih b)
    · rw [value]; exact (ih a).mul (ih b)
    · rw [value]; exact (ih a).neg
    · rw [value]; exact (ih a).div (ih b) fun nonzero zero => by simp [(signs_sound h DEPTH b).2.1 zero] at nonzero
    · rw [value]; exact (ih a).pow n
    · cases expand
      · exact Fraction.is_of (Poly.value_var ..)
      · rw [value]; exact Fraction.is_of (polynomial_sound DEPTH a)
    all_goals (rw [value]; exact (ih b).sub (ih a))

/-- Nodes x and y are equal, and yet what is known gives them different signs. -/
def clash (t : Table) (known : Nat) (equations : List Nat) (expand : Bool) (x y : Nat) : Bool :=
  let gap := (fraction t known equations expand DEPTH x).add (fraction t known equations expand DEPTH y).neg
  !(signs t known DEPTH x).meet (signs t known DEPTH y) && gap.defined && gap.top.isZero

theorem clash_sound {known es expand x y} (h : Known t m known) : clash t known es expand x y ≠ true := by
  simp only [clash, ne_eq, Bool.and_eq_true]; intro ⟨⟨apart, defined⟩, zero⟩
  have ⟨nonzero, gap⟩ := ((fraction_sound h es expand DEPTH x).sub (fraction_sound h es expand DEPTH y)) defined
  rw [Poly.value_isZero _ _ zero] at gap
  have same : numbers t m x - numbers t m y = 0 := byContradiction fun differ => mul_ne_zero differ nonzero gap
  have sx := signs_sound h DEPTH x; have sy := signs_sound h DEPTH y
  clear gap nonzero zero defined
  simp only [Signs.Allow, Signs.meet, numbers] at *
  rcases trichotomy (t.value m x).number with _ | _ | _ <;> grind

/-! ### Laws, and their instances in the table -/

inductive Pattern
  | var (i : Nat)
  | node (op : Op) (n : Nat) (a b c : Pattern)

def Pattern.value (m : Meaning R) (x : Nat → Value R) : Pattern → Value R
  | var i => x i
  | node op n a b c => op.apply m n (a.value m x) (b.value m x) (c.value m x)

/-- Conditions, each said to hold or not, that cannot all be so. -/
abbrev Law := List (Pattern × Bool)
def Law.Valid (m : Meaning R) (law : Law) : Prop := ∀ x, law.foldr (fun p rest => ((p.1.value m x).holds ↔ p.2) → rest) False

def Pattern.fits (t : Table) (nodes : List Nat) (p : Pattern) : Nat → Bool := p.rec (fun v i => (nodes.getD v 0).beq i)
  fun op n _ _ _ fitsA fitsB fitsC i => (t.node i).rec fun op' a b c n' =>
    op.ctorIdx.beq op'.ctorIdx && n.beq n' && fitsA a && fitsB b && fitsC c

theorem Pattern.fits_sound {nodes} (p : Pattern) :
    ∀ i, p.fits t nodes i = true → p.value m (fun v => t.value m (nodes.getD v 0)) = t.value m i := by
  induction p with
  | var v => intro i h; rw [← Nat.eq_of_beq_eq_true h]; rfl
  | node op n _ _ _ ha hb hc =>
    intro i; unfold fits at *; dsimp only
    rcases node : t.node i with ⟨op', a, b, c, n'⟩
    simp only [Bool.and_eq_true, Nat.beq_eq]; intro ⟨⟨⟨⟨same, same'⟩, fa⟩, fb⟩, fc⟩
    have : op = op' := by rw [← Op.ofNat_ctorIdx op, same, Op.ofNat_ctorIdx]
    rw [t.value_eq m node, value, ha a fa, hb b fb, hc c fc, this, same']

def Law.fits (t : Table) (nodes : List Nat) : Law → List Nat → Bool
  | [], _ => true
  | _, [] => false
  | (p, truth) :: law, l :: literals => p.fits t nodes (l / 2) && (l % 2).beq (bif truth then 0 else 1) && fits t nodes law literals

theorem Law.fits_sound {nodes} : ∀ (law : Law) (literals : List Nat), law.fits t nodes literals = true →
    (∀ l ∈ literals, Literal t m l) →
    ¬ law.foldr (fun p rest => ((p.1.value m fun v => t.value m (nodes.getD v 0)).holds ↔ p.2) → rest) False
  | [], _, _, _ => id
  | (p, truth) :: law, l :: literals, h, all => fun valid => by
    simp only [fits, Bool.and_eq_true, Nat.beq_eq] at h
    refine fits_sound law literals h.2 (fun l hl => all l (.tail _ hl)) (valid ?_)
    rw [p.fits_sound _ h.1.1, show _ ↔ _ from all l (.head _), h.1.2]; cases truth <;> simp

/-! ### Lemmas: each is a list of literals that cannot all be true, packed in one number with its reason -/

def words (count : Nat) : Nat → List Nat := count.rec (fun _ => []) fun _ words packed =>
  force (bits packed 0 24) fun word => word :: force (packed.shiftRight 24) words

def literals (lemma : Nat) : List Nat := words (bits lemma 8 8) (lemma.shiftRight 24)

/-- The reason is 0 or 1 for a clash of signs, and 2 + n for an instance of law n. -/
def lemmaHolds (t : Table) (laws : List Law) (lemma : Nat) : Bool :=
  force (bits lemma 0 8) fun reason => force (lemma.shiftRight (24 * (bits lemma 8 8 + 1))) fun rest =>
  let nodes := words (bits lemma 16 8) rest
  bif reason.ble 1 then force ((literals lemma).foldr (fun l set => insert set l) 0) fun known =>
    force (nodes.getD 0 0) fun x => force (nodes.getD 1 0) fun y => clash t known (nodes.drop 2) (reason.beq 1) x y
  else match laws[reason - 2]? with
    | some law => law.fits t nodes (literals lemma)
    | none => false

def Impossible (t : Table) (m : Meaning R) (lemma : Nat) : Prop := ¬ ∀ l ∈ literals lemma, Literal t m l

theorem lemma_sound {laws : List Law} {lemma} (valid : ∀ law ∈ laws, law.Valid m) (h : lemmaHolds t laws lemma = true) :
    Impossible t m lemma := by
  intro all; simp only [lemmaHolds, force_eq, Bool.cond_eq_ite] at h
  split at h
  · refine clash_sound (m := m) ?_ h; clear h
    generalize literals lemma = list at all
    induction list with
    | nil => exact .none
    | cons l rest ih => exact (ih fun l hl => all l (.tail _ hl)).insert (all l (.head _))
  · split at h
    · rename_i law found; exact law.fits_sound _ h all (valid law (List.mem_of_getElem? found) _)
    · cases h

def lemmasHold (t : Table) (laws : List Law) (lemmas : Lean.RArray Nat) : Bool :=
  lemmas.rec (lemmaHolds t laws) fun _ _ _ left right => left && right

theorem both {laws n left right} (hl : lemmasHold t laws left = true) (hr : lemmasHold t laws right = true) :
    lemmasHold t laws (.branch n left right) = true := Bool.and_eq_true_iff.2 ⟨hl, hr⟩

theorem lemmas_sound {laws} {lemmas : Lean.RArray Nat} (h : lemmasHold t laws lemmas = true) (i) :
    lemmaHolds t laws (lemmas.get i) = true := by
  induction lemmas with
  | leaf => exact h
  | branch n _ _ left right =>
    have ⟨hl, hr⟩ := Bool.and_eq_true_iff.1 h
    unfold Lean.RArray.get at *; dsimp only; cases Nat.ble n i
    exact left hl; exact right hr

/-! ### The tree of cases -/

/-- A case first applies `count` lemmas, whose numbers are packed in `steps`. Then it is closed, or splits. -/
inductive Cases
  | closed (count steps : Nat)
  | split (count steps literal : Nat) (yes no : Cases)

def unknown (known : Nat) (literals : List Nat) : List Nat :=
  literals.rec [] fun l _ rest => Bool.rec (l :: rest) rest (has known l)

/-- If all but one of a lemma's literals are known, that one is false. If all are, the case is closed. -/
def propagate (lemmas : Lean.RArray Nat) (after : Nat → Bool) (steps : List Nat) : Nat → Bool := steps.rec after
  fun step _ rest known => force (lemmas.get step) fun lemma => match unknown known (literals lemma) with
    | [] => true
    | [l] => force (insert known (opposite l)) rest
    | _ => false

def closes (lemmas : Lean.RArray Nat) (cases : Cases) : Nat → Bool := cases.rec
  (fun count steps => propagate lemmas (fun _ => false) (words count steps))
  fun count steps l _ _ yes no => propagate lemmas
    (fun known => force (insert known l) yes && force (insert known (opposite l)) no) (words count steps)

theorem unknown_sound {known} (h : Known t m known) (list : List Nat) :
    (∀ l ∈ unknown known list, Literal t m l) → ∀ l ∈ list, Literal t m l := by
  induction list with
  | nil => simp
  | cons l rest ih =>
    have := h l; unfold unknown at *; dsimp only
    cases found : has known l <;> simp only [List.forall_mem_cons]
    · exact fun ⟨first, others⟩ => ⟨first, ih others⟩
    · exact fun others => ⟨this found, ih others⟩

theorem propagate_sound {lemmas : Lean.RArray Nat} {after} (valid : ∀ i, Impossible t m (lemmas.get i))
    (last : ∀ known, Known t m known → after known ≠ true) (steps) :
    ∀ known, Known t m known → propagate lemmas after steps known ≠ true := by
  induction steps with
  | nil => exact last
  | cons step rest ih =>
    intro known h; have := fun all => valid step (unknown_sound h _ all)
    unfold propagate at *; simp only [force_eq] at ih ⊢; split
    · rename_i none; simp [none] at this
    · rename_i l one; exact ih _ (h.insert (literal_opposite (by simpa [one] using this)))
    · simp

theorem closes_sound {lemmas : Lean.RArray Nat} (valid : ∀ i, Impossible t m (lemmas.get i)) (cases) :
    ∀ known, Known t m known → closes lemmas cases known ≠ true := by
  induction cases with
  | closed => exact propagate_sound valid (by simp) _
  | split _ _ l _ _ yes no =>
    refine propagate_sound valid (fun known h all => ?_) _
    rw [force_eq, force_eq, Bool.and_eq_true] at all
    by_cases hl : Literal t m l
    · exact yes _ (h.insert hl) all.1
    · exact no _ (h.insert (literal_opposite hl)) all.2

/-- A node holds if every case in which it does not is closed. -/
theorem sound {laws lemmas} (m : Meaning R) (valid : ∀ law ∈ laws, law.Valid m) (hold : lemmasHold t laws lemmas = true)
    (cases : Cases) (root : Nat) (closed : closes lemmas cases (insert 0 (2 * root + 1)) = true) : (t.value m root).holds :=
  byContradiction fun fails => closes_sound (fun i => lemma_sound valid (lemmas_sound hold i)) cases _
    (Known.none.insert (by have : (2 * root + 1) / 2 = root := by omega
                           simpa [Literal, this] using fails)) closed

end Checker
