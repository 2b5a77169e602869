
def Deterministic (A : Algorithm R) : Prop := ∀ past today, A past today = 0 ∨ A past today = 1

/-- n days, of which the first k are good. -/
def season (k n : R) : List Bool := .replicate (count k) true ++ .replicate (count (n - k)) false

/-- The chance of still renting after these days. -/
def renting (A : Algorithm R) (past : List Bool) : List Bool → R
  | [] => 1
  | today :: later => (1 - A past today) * renting A (today :: past) later

/-- On each of these days, `when day goods good chance` holds. -/
def EachDay (when : R → R → R → R → Prop) (A : Algorithm R) (past : List Bool) : List Bool → Prop
  | [] => True
  | today :: later =>
    when (length past + 1) (goodDays past + good today) (good today) (A past today) ∧ EachDay when A (today :: past) later

/-- The expectation of f over n days, each good with chance p. -/
def expectFor (p : R) : Nat → (List Bool → R) → R
  | 0, f => f []
  | n + 1, f => (1 - p) * expectFor p n (fun later => f (false :: later)) + p * expectFor p n (fun later => f (true :: later))
def expectedCost (T B : R) (A : Algorithm R) (p : R) : R := expectFor p (count T) (cost B A [])

/-- The chance of buying on good day g, for one who has not bought and whose buy day i ≤ last has a chance in proportion
to `weight i`. -/
def mix (weight : R → R) (last g : R) : R :=
  if g ≤ last ∧ sum weight g last ≠ 0 then weight g / sum weight g last else 1

/-- A distribution is a list of outcomes, each with its weight. -/
def average {α : Type} (f : α → R) : List (R × α) → R
  | [] => 0
  | (weight, outcome) :: rest => weight * f outcome + average f rest

/-- The two facts that characterise exp, and what log and sqrt mean. -/
class Exp (R : Type) [Reals R] where
  (exp log sqrt : R → R)
  exp_add (x y : R) : exp (x + y) = exp x * exp y
  add_one_le_exp (x : R) : 1 + x ≤ exp x
  exp_log (x : R) : 0 < x → exp (log x) = x
  sqrt_sq (x : R) : 0 ≤ x → 0 ≤ sqrt x ∧ sqrt x * sqrt x = x
export Exp (exp log sqrt)

/-- a < b if `strictly`, and otherwise a ≤ b. -/
abbrev Below (strictly : Bool) (a b : R) : Prop := bif strictly then a < b else a ≤ b

/-- After d days, g of them good, let the season have k good days in all, which come first, with a chance in proportion
to `chance k`. Then `total`, the cost of the days to come, is on average at least `ratio` times hindsight. -/
def ForcesOnAverage (strictly : Bool) (T B d g ratio : R) (chance : R → R) (total : List Bool → R) : Prop :=
  (∀ k, Whole k → max g 1 ≤ k → k ≤ g + T - d → 0 ≤ chance k) ∧ 0 < sum chance (max g 1) (g + T - d) ∧
  Below strictly (ratio * sum chance (max g 1) (g + T - d))
    (sum (fun k => chance k * (total (season (k - g) (T - d)) / hindsight B k)) (max g 1) (g + T - d))
