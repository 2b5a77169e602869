
/-! ### exp -/

section
variable [Exp R] (b x y u v : R)
theorem exp_zero : exp (0 : R) = 1 := by
  have low := Exp.add_one_le_exp (0 : R); have same := Exp.exp_add (0 : R) 0; rw [Semiring.add_zero] at same low
  have pos : (0 : R) < exp 0 := by clear same; grind
  exact (div_eq_of pos same.symm).symm.trans (div_eq_of pos (Semiring.mul_one _))
theorem exp_mul_neg : exp x * exp (-x) = 1 := by rw [← Exp.exp_add, AddCommGroup.add_neg_cancel, exp_zero]
theorem exp_pos : 0 < exp x := by
  by_cases 0 ≤ x
  · have := Exp.add_one_le_exp x; grind
  · refine lt_of_mul_lt (a := exp (-x)) (by have := Exp.add_one_le_exp (-x); grind) ?_
    rw [Semiring.mul_zero, CommSemiring.mul_comm, exp_mul_neg]; exact OrderedRing.zero_lt_one

/-- With x = 2h, exp x = (exp h)² ≥ (1 + h)² > 1 + x. -/
theorem add_one_lt_exp (nonzero : x ≠ 0) : 1 + x < exp x := by
  obtain ⟨h, rfl⟩ : ∃ h, x = h + h := ⟨x / 2, by have := mul_div_self x (y := 2) (by grind); grind⟩
  by_cases sign : 0 ≤ 1 + h
  · have := mul_le sign (Exp.add_one_le_exp h); have := mul_le (Preorder.le_of_lt (exp_pos h)) (Exp.add_one_le_exp h)
    have := OrderedRing.sq_pos (a := h) (by rintro rfl; exact nonzero (Semiring.add_zero 0))
    rw [Exp.exp_add]; grind
  · have := exp_pos (h + h); grind
theorem exp_sides : (0 < x ↔ 1 < exp x) ∧ (x < 0 ↔ exp x < 1) := by
  rcases LinearOrder.trichotomy x 0 with _ | rfl | _
  · have := mul_lt (exp_pos x) (show 1 < exp (-x) by have := Exp.add_one_le_exp (-x); grind)
    rw [exp_mul_neg] at this; grind
  · rw [exp_zero]; grind
  · have := Exp.add_one_le_exp x; grind

/-- exp (n t) ≥ (1 + t)ⁿ, which is at least the first four terms of its binomial expansion. -/
theorem exp_binomial {n t : R} (whole : Whole n) (nonneg : 0 ≤ n) (h : 0 ≤ 1 + t) :
    6 + 6 * n * t + 3 * n * (n - 1) * t ^ 2 + n * (n - 1) * (n - 2) * t ^ 3 ≤ 6 * exp (n * t) := by
  refine (whole.upward (P := fun n => (0 ≤ n * (n - 1) ∧ 0 ≤ n * (n - 1) * (n - 2)) ∧
    6 + 6 * n * t + 3 * n * (n - 1) * t ^ 2 + n * (n - 1) * (n - 2) * t ^ 3 ≤ 6 * exp (n * t)) ?_ ?_ nonneg).2
  · simp only [Semiring.zero_mul, exp_zero]; grind
  intro k _ _ ⟨⟨_, third⟩, ih⟩
  refine ⟨by clear ih; grind, ?_⟩
  have := mul_le h ih; have := mul_le (Preorder.le_of_lt (exp_pos (k * t))) (Exp.add_one_le_exp t)
  have := mul_le third (OrderedRing.sq_nonneg (a := t * t))
  rw [Semiring.right_distrib k 1 t, Semiring.one_mul, Exp.exp_add]; grind

theorem whole_above : ∃ n, Whole n ∧ x < n ∧ y < n ∧ 0 < n := by
  have := Reals.lt_floor (max (max x y) 0)
  refine ⟨floor (max (max x y) 0) + 1, (whole_floor _).succ, ?_⟩
  have := le_max_both x y; have := le_max_both (max x y) 0
  unfold floor; generalize (Reals.intFloor (max (max x y) 0) : R) = n at *; grind

/-- With t = x / n above, the cubic exceeds exp x by at most a constant over n, for every large n. -/
theorem exp_cubic : 1 + x + x * x / 2 + x * x * x / 6 ≤ exp x := by
  suffices 6 + 6 * x + 3 * x * x + x * x * x ≤ 6 * exp x by
    have := mul_div_self (x * x) (y := 2) (by clear this; grind)
    have := mul_div_self (x * x * x) (y := 6) (by grind)
    grind
  refine Std.not_lt.1 fun less => ?_
  have gap := OrderedAdd.sub_pos_iff.2 less
  obtain ⟨n, whole, low, large, pos⟩ :=
    whole_above (-x) ((5 * x ^ 2 + 3 * x ^ 3) / (6 + 6 * x + 3 * x * x + x * x * x - 6 * exp x))
  replace large := mul_lt gap large; rw [mul_div_self _ gap] at large; clear gap less
  obtain ⟨t, rfl⟩ : ∃ t, x = n * t := ⟨_, (mul_div_self x pos).symm⟩
  have h : 0 ≤ 1 + t := le_of_mul_le pos (by clear large; grind)
  have := mul_le (Preorder.le_of_lt pos) (exp_binomial whole (Preorder.le_of_lt pos) h)
  have := mul_le h (OrderedRing.sq_nonneg (a := n * t))
  grind

theorem inverse_order (hu : 0 < u) (hv : 0 < v) : (u ≤ v → 1 / v ≤ 1 / u) ∧ (u < v → 1 / v < 1 / u) := by
  have pos := OrderedRing.mul_pos (one_div_pos hu) (one_div_pos hv)
  have left : 1 / u * (1 / v) * u = 1 / v := by have := mul_div_self 1 hu; clear pos; grind
  have right : 1 / u * (1 / v) * v = 1 / u := by have := mul_div_self 1 hv; clear pos left; grind
  exact ⟨fun h => by simpa only [left, right] using mul_le (Preorder.le_of_lt pos) h,
    fun h => by simpa only [left, right] using mul_lt pos h⟩
theorem exp_neg : exp (-x) = 1 / exp x := (div_eq_of (exp_pos x) (exp_mul_neg x)).symm
theorem above_inverse : (exp x ≤ u → 0 < 1 / u ∧ 1 / u ≤ exp (-x)) ∧ (exp x < u → 1 / u < exp (-x)) := by
  rw [exp_neg]; have pos := Preorder.lt_of_lt_of_le (c := u) (exp_pos x)
  exact ⟨fun h => ⟨one_div_pos (pos h), (inverse_order _ _ (exp_pos x) (pos h)).1 h⟩,
    fun h => (inverse_order _ _ (exp_pos x) (pos (Preorder.le_of_lt h))).2 h⟩
theorem below_inverse : 0 < u → (u ≤ exp x → exp (-x) ≤ 1 / u) ∧ (u < exp x → exp (-x) < 1 / u) :=
  fun h => exp_neg x ▸ inverse_order _ _ h (exp_pos x)
theorem mul_le_both {a b c d : R} (ha : 0 < a) (hc : 0 < c) (h : a ≤ b) (k : c ≤ d) : a * c ≤ b * d :=
  le_trans (OrderedRing.mul_le_mul_of_nonneg_right h (Preorder.le_of_lt hc))
    (mul_le (le_trans (Preorder.le_of_lt ha) h) k)
theorem above_mul : exp x ≤ u → exp y ≤ v → exp (x + y) ≤ u * v :=
  Exp.exp_add x y ▸ mul_le_both (exp_pos x) (exp_pos y)
theorem below_mul : 0 < u → u ≤ exp x → 0 < v → v ≤ exp y → 0 < u * v ∧ u * v ≤ exp (x + y) :=
  fun hu h hv k => ⟨OrderedRing.mul_pos hu hv, Exp.exp_add x y ▸ mul_le_both hu hv h k⟩

theorem exp_times (whole : Whole x) (nonneg : 0 ≤ x) : exp (x * y) = power (exp y) x := by
  refine whole.upward (P := fun x => exp (x * y) = power (exp y) x) ?_ (fun k wk low ih => ?_) nonneg
  · rw [Semiring.zero_mul, exp_zero, power_zero]
  · rw [power_succ _ k wk low, ← ih, ← Exp.exp_add, Semiring.right_distrib, Semiring.one_mul]
theorem power_mono {b c x : R} (whole : Whole x) (nonneg : 0 ≤ x) (pos : 0 < b) (h : b ≤ c) :
    power b x ≤ power c x := by
  refine whole.upward (P := fun x => power b x ≤ power c x) ?_ (fun k wk low ih => ?_) nonneg
  · rw [power_zero, power_zero]; exact le_refl _
  · rw [power_succ _ k wk low, power_succ _ k wk low]; exact mul_le_both (power_pos b k pos) pos ih h
theorem power_strict {b c x : R} (whole : Whole x) (nonneg : 0 ≤ x) (pos : 0 < b) (h : b < c) :
    power b x ≤ power c x ∧ (0 < x → power b x < power c x) := by
  refine ⟨power_mono whole nonneg pos (Preorder.le_of_lt h), fun some => ?_⟩
  have low : 0 ≤ x - 1 := by have := whole_zero.step whole some; grind
  have wk := whole.sub whole_one
  rw [show x = x - 1 + 1 by grind, power_succ _ _ wk low, power_succ _ _ wk low]
  exact Preorder.lt_of_lt_of_le (mul_lt (power_pos b _ pos) h) (OrderedRing.mul_le_mul_of_nonneg_right
    (power_mono wk low pos (Preorder.le_of_lt h)) (Preorder.le_of_lt (Preorder.lt_trans pos h)))
theorem power_above : 1 < b → Whole x → 0 ≤ x →
    exp (x * (1 - 1 / b)) ≤ power b x ∧ (0 < x → exp (x * (1 - 1 / b)) < power b x) := fun h whole nonneg => by
  have pos : 0 < b := by grind
  have one := mul_div_self 1 pos
  have := (below_inverse (-(1 - 1 / b)) (1 / b) (one_div_pos pos)).2
    (by have := add_one_lt_exp (-(1 - 1 / b)) (by grind); clear one; grind)
  rw [AddCommGroup.neg_neg, div_eq_of (one_div_pos pos) ((CommSemiring.mul_comm _ _).trans one)] at this
  rw [exp_times x _ whole nonneg]; exact power_strict whole nonneg (exp_pos _) this
theorem power_below : 1 < b → Whole x → 0 ≤ x →
    power b x ≤ exp (x * (b - 1)) ∧ (0 < x → power b x < exp (x * (b - 1))) := fun h whole nonneg => by
  have := add_one_lt_exp (b - 1) (by grind)
  rw [exp_times x _ whole nonneg]; exact power_strict whole nonneg (by grind) (by grind)
theorem power_exp : Whole x → 0 ≤ x → 0 < b →
    (exp y ≤ b → exp (x * y) ≤ power b x) ∧ (b ≤ exp y → power b x ≤ exp (x * y)) := fun whole nonneg pos =>
  exp_times x y whole nonneg ▸ ⟨power_mono whole nonneg (exp_pos y), power_mono whole nonneg pos⟩
theorem tangent : exp x ≤ u → 0 < v → v ≤ exp y →
    v * (1 + (x - y)) ≤ u ∧ (exp x < u ∨ v < exp y ∨ x - y ≠ 0 → v * (1 + (x - y)) < u) := fun hu pos hv => by
  -- v (1 + (x - y)) ≤ v exp (x - y) ≤ exp y exp (x - y) = exp x ≤ u, and each alternative makes one step strict.
  have same : exp x = exp (x - y) * exp y := by rw [← Exp.exp_add, AddCommGroup.sub_add_cancel]
  rw [same] at hu ⊢; clear same; generalize x - y = z at *
  have := mul_le (Preorder.le_of_lt pos) (Exp.add_one_le_exp z); have := mul_le (Preorder.le_of_lt (exp_pos z)) hv
  refine ⟨by grind, ?_⟩
  rintro (h | h | h)
  · grind
  · have := mul_lt (exp_pos z) h; grind
  · have := mul_lt pos (add_one_lt_exp z h); grind
end
