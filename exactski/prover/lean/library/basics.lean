
/-! ### Whole numbers -/

theorem cast_one : ((1 : Int) : R) = 1 := Ring.intCast_one
theorem whole_zero : Whole (0 : R) := ⟨0, Ring.intCast_zero.symm⟩
theorem whole_one : Whole (1 : R) := ⟨1, cast_one.symm⟩
theorem whole_floor (x : R) : Whole (floor x) := ⟨_, rfl⟩
theorem Whole.add {x y : R} : Whole x → Whole y → Whole (x + y)
  | ⟨a, h⟩, ⟨b, k⟩ => ⟨a + b, by rw [Ring.intCast_add, h, k]⟩
theorem Whole.sub {x y : R} : Whole x → Whole y → Whole (x - y)
  | ⟨a, h⟩, ⟨b, k⟩ => ⟨a - b, by rw [Ring.intCast_sub, h, k]⟩
theorem Whole.mul {x y : R} : Whole x → Whole y → Whole (x * y)
  | ⟨a, h⟩, ⟨b, k⟩ => ⟨a * b, by rw [Ring.intCast_mul, h, k]⟩
theorem Whole.neg {x : R} : Whole x → Whole (-x) | ⟨a, h⟩ => ⟨-a, by rw [Ring.intCast_neg, h]⟩
theorem Whole.succ {x : R} (h : Whole x) : Whole (x + 1) := h.add whole_one

theorem Whole.step {x y : R} : Whole x → Whole y → x < y → x + 1 ≤ y
  | ⟨a, h⟩, ⟨b, k⟩, less => by
    subst h k
    have := OrderedRing.lt_of_intCast_lt_intCast a b less
    have := OrderedRing.nonneg_intCast_of_nonneg (R := R) (b - (a + 1)) (by omega)
    rw [Ring.intCast_sub, Ring.intCast_add, cast_one] at this
    generalize (a : R) = x, (b : R) = y at *; grind

/-- A count as a number. -/
def number : Nat → R
  | 0 => 0
  | n + 1 => number n + 1

theorem number_eq : ∀ n : Nat, (number n : R) = ((n : Int) : R)
  | 0 => Ring.intCast_zero.symm
  | n + 1 => by rw [number, number_eq n, Int.natCast_add, Ring.intCast_add]; exact congrArg _ cast_one.symm
theorem whole_number (n) : Whole (number n : R) := ⟨_, number_eq n⟩
theorem number_nonneg : ∀ n, (0 : R) ≤ number n
  | 0 => le_refl _
  | n + 1 => by have := number_nonneg n; rw [number]; grind
theorem number_add (a) : ∀ b, (number (a + b) : R) = number a + number b
  | 0 => by rw [Nat.add_zero, number]; grind
  | b + 1 => by rw [← Nat.add_assoc, number, number, number_add a b]; grind

theorem count_number (n) : count (number n : R) = n := by
  have low := Reals.floor_le (number n : R); have high := Reals.lt_floor (number n : R)
  unfold count; generalize Reals.intFloor (number n : R) = f at *
  rw [number_eq] at low high; rw [← cast_one, ← Ring.intCast_add] at high
  have := OrderedRing.le_of_intCast_le_intCast _ _ low; have := OrderedRing.lt_of_intCast_lt_intCast _ _ high; omega

theorem Whole.is_number {x : R} : Whole x → 0 ≤ x → ∃ n, x = number n
  | ⟨a, h⟩, nonneg => by
    have := OrderedRing.le_of_intCast_le_intCast (R := R) 0 a (by rwa [Ring.intCast_zero, ← h])
    exact ⟨a.toNat, by rw [number_eq, h, Int.toNat_of_nonneg this]⟩

theorem count_eq {x : R} {n} (h : x = number n) : count x = n := h ▸ count_number n

theorem whole_of_floor {x : R} (h : x = floor x) : Whole x := ⟨_, h⟩
theorem count_zero : count (0 : R) = 0 := count_number 0
theorem count_succ {x : R} (whole : Whole x) (nonneg : 0 ≤ x) : count (x + 1) = count x + 1 := by
  obtain ⟨n, rfl⟩ := whole.is_number nonneg
  rw [count_number]; exact count_number (n + 1)

theorem Whole.upward {P : R → Prop} (zero : P 0) (step : ∀ k, Whole k → 0 ≤ k → P k → P (k + 1))
    {x : R} (whole : Whole x) (nonneg : 0 ≤ x) : P x := by
  obtain ⟨n, rfl⟩ := whole.is_number nonneg
  clear whole nonneg
  induction n with
  | zero => exact zero
  | succ n ih => exact step _ (whole_number n) (number_nonneg n) ih

theorem Whole.downward {P : R → Prop} {a b : R} (wa : Whole a) (wb : Whole b) (le : a ≤ b) (top : P b)
    (step : ∀ k, Whole k → a ≤ k → k + 1 ≤ b → P (k + 1) → P k) : P a := by
  have cast {x y : R} (h : P x) (same : x = y) : P y := same ▸ h
  refine cast (Whole.upward (P := fun n => a ≤ b - n → P (b - n)) ?_ ?_ (wb.sub wa) ?_ ?_) ?_
  · exact fun _ => cast top (by grind)
  · exact fun n whole _ ih low => step _ (wb.sub whole.succ) low (by grind) (cast (ih (by grind)) (by grind))
  all_goals grind

/-! ### Order and division -/

theorem mul_le {a x y : R} (h : 0 ≤ a) (le : x ≤ y) : a * x ≤ a * y := OrderedRing.mul_le_mul_of_nonneg_left le h
theorem mul_lt {a x y : R} (h : 0 < a) (lt : x < y) : a * x < a * y := OrderedRing.mul_lt_mul_of_pos_left lt h
theorem le_of_mul_le {a x y : R} (h : 0 < a) (le : a * x ≤ a * y) : x ≤ y :=
  Std.not_lt.1 fun lt => Std.not_lt.2 le (mul_lt h lt)
theorem lt_of_mul_lt {a x y : R} (h : 0 < a) (lt : a * x < a * y) : x < y :=
  Std.not_le.1 fun le => Std.not_le.2 lt (mul_le (Preorder.le_of_lt h) le)
theorem le_max_both (x y : R) : x ≤ max x y ∧ y ≤ max x y := by
  show x ≤ ite _ _ _ ∧ y ≤ ite _ _ _; split <;> grind
theorem mul_div_self (x : R) {y : R} (h : 0 < y) : y * (x / y) = x :=
  (CommSemiring.mul_comm _ _).trans (Reals.div_mul x y (Preorder.ne_of_gt h))
theorem div_eq_of {x y z : R} (h : 0 < y) (same : y * z = x) : x / y = z :=
  have same := (mul_div_self x h).trans same.symm
  Std.le_antisymm (le_of_mul_le h (same ▸ le_refl _)) (le_of_mul_le h (same ▸ le_refl _))
theorem one_div_pos {y : R} (h : 0 < y) : 0 < 1 / y :=
  lt_of_mul_lt h (by rw [mul_div_self 1 h, Semiring.mul_zero]; exact OrderedRing.zero_lt_one)

/-! ### Sums -/

theorem sum_none (f : R → R) (b : R) : sum f (b + 1) b = 0 := by
  rw [sum, show b - (b + 1) + 1 = 0 by grind, count_zero]; rfl
theorem sum_empty (f : R → R) {a b : R} (h : b + 1 ≤ a) : sum f a b = 0 := by
  have := OrderedRing.le_of_intCast_le_intCast (R := R) (Reals.intFloor (b - a + 1)) 0
    (le_trans (Reals.floor_le _) (by rw [Ring.intCast_zero]; grind))
  rw [sum, count, Int.toNat_of_nonpos this]; rfl
theorem sum_first (f : R → R) {a b : R} (wa : Whole a) (wb : Whole b) (h : a ≤ b) :
    sum f a b = f a + sum f (a + 1) b := by
  rw [sum, sum, count_succ (wb.sub wa) (by grind), show b - (a + 1) + 1 = b - a by grind]; rfl

theorem sum_telescopes {f : R → R} (tail : R → R) {a b : R} (wa : Whole a) (wb : Whole b) (h : a ≤ b + 1)
    (step : ∀ k, Whole k → a ≤ k → k ≤ b → tail k = f k + tail (k + 1)) : sum f a b = tail a - tail (b + 1) := by
  refine Whole.downward (P := fun k => sum f k b = tail k - tail (b + 1)) wa wb.succ h ?_ fun k wk low high ih => ?_
  · rw [sum_none]; grind
  · have high : k ≤ b := by grind
    rw [sum_first f wk wb high, ih, step k wk low high]; grind

/-! ### Days -/

theorem good_true : (good true : R) = 1 := rfl
theorem good_false : (good false : R) = 0 := rfl
theorem whole_good : ∀ today, Whole (good today : R)
  | true => whole_one
  | false => whole_zero
theorem length_nonneg (days) : (0 : R) ≤ length days := by
  induction days <;> rw [length] <;> grind
theorem length_eq : ∀ days : List Bool, (length days : R) = number days.length
  | [] => rfl
  | _ :: days => congrArg (· + 1) (length_eq days)
theorem whole_length (days) : Whole (length days : R) := length_eq (R := R) days ▸ whole_number _
theorem whole_goodDays : ∀ days, Whole (goodDays days : R)
  | [] => whole_zero
  | true :: days => (whole_goodDays days).add whole_one
  | false :: days => (whole_goodDays days).add whole_zero
theorem goodDays_range (days) : (0 : R) ≤ goodDays days ∧ (goodDays days : R) ≤ length days := by
  induction days with
  | nil => exact ⟨le_refl _, le_refl _⟩
  | cons today days ih => cases today <;> simp only [goodDays, length, good_true, good_false] <;> grind

theorem policy_chances {T : R} {q : R → R → R} (hT : Whole T)
    (h : ∀ day goods, Whole day → Whole goods → 1 ≤ goods → goods ≤ day → day ≤ T → 0 ≤ q day goods ∧ q day goods ≤ 1) :
    GivesChances T (policy q)
  | _, false, _ => ⟨le_refl _, OrderedRing.zero_le_one⟩
  | past, true, early => by
    have := goodDays_range (R := R) past
    exact h _ _ (whole_length past).succ (whole_goodDays past).succ (by grind) (by grind)
      ((whole_length past).step hT early)

theorem floor_range (x : R) : floor x ≤ x ∧ x < floor x + 1 := ⟨Reals.floor_le x, Reals.lt_floor x⟩
