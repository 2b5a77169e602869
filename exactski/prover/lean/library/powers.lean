
/-! ### Powers -/

theorem count_add {x y : R} (wx : Whole x) (wy : Whole y) (hx : 0 ≤ x) (hy : 0 ≤ y) :
    count (x + y) = count x + count y := by
  obtain ⟨m, rfl⟩ := wx.is_number hx; obtain ⟨n, rfl⟩ := wy.is_number hy
  rw [← number_add, count_number, count_number, count_number]
theorem pow_positive {b : R} (h : 0 < b) : ∀ n : Nat, 0 < b ^ n
  | 0 => by rw [Semiring.pow_zero]; exact OrderedRing.zero_lt_one
  | n + 1 => by rw [Semiring.pow_succ]; exact OrderedRing.mul_pos (pow_positive h n) h

section
variable (b c x y : R)
theorem power_zero : power b 0 = 1 := by rw [power, if_pos (le_refl _), count_zero, Semiring.pow_zero]
theorem power_one : power b 1 = b := by
  rw [power, if_pos OrderedRing.zero_le_one, count_eq (n := 1) (AddCommMonoid.zero_add 1).symm, Semiring.pow_one]
theorem one_power : power 1 x = 1 := by
  simp only [power, Semiring.one_pow, div_eq_of OrderedRing.zero_lt_one (Semiring.one_mul (1 : R)), ite_self]
theorem zero_power : Whole x → 0 < x → power 0 x = 0 := fun whole pos => by
  have := whole_zero.step whole pos
  rw [power, if_pos (by grind), show x = x - 1 + 1 by grind, count_succ (whole.sub whole_one) (by grind),
    Semiring.pow_succ, Semiring.mul_zero]
theorem power_pos : 0 < b → 0 < power b x := fun h => by
  unfold power; split
  · exact pow_positive h _
  · exact one_div_pos (pow_positive h _)
theorem power_succ (whole : Whole x) (nonneg : 0 ≤ x) : power b (x + 1) = power b x * b := by
  rw [power, power, if_pos nonneg, if_pos (by grind), count_succ whole nonneg, Semiring.pow_succ]

theorem power_mul_neg (h : 0 < b) : power b x * power b (-x) = 1 := by
  rcases LinearOrder.trichotomy x 0 with _ | rfl | _
  · rw [power, power, if_neg (by grind), if_pos (by grind), CommSemiring.mul_comm, mul_div_self _ (pow_positive h _)]
  · rw [AddCommGroup.neg_zero, power_zero, Semiring.mul_one]
  · rw [power, power, if_pos (by grind), if_neg (by grind), AddCommGroup.neg_neg, mul_div_self _ (pow_positive h _)]

/-- The rule for one more factor holds below 0 too, and so does the rule for a sum of exponents. -/
theorem power_add_nonneg (h : 0 < b) (wx : Whole x) (wy : Whole y) (nonneg : 0 ≤ y) :
    power b (x + y) = power b x * power b y := by
  refine wy.upward (P := fun y => power b (x + y) = power b x * power b y) ?_ (fun k wk nonneg ih => ?_) nonneg
  · rw [power_zero, Semiring.add_zero, Semiring.mul_one]
  rw [power_succ b k wk nonneg, ← Semiring.mul_assoc, ← ih, ← Semiring.add_assoc]
  have whole := wx.add wk; generalize x + k = z at whole
  by_cases sign : 0 ≤ z
  · exact power_succ b z whole sign
  have := whole.step whole_zero (Std.not_le.1 sign)
  have step := power_succ b _ whole.succ.neg (by grind)
  rw [show -(z + 1) + 1 = -z by grind] at step
  have := power_mul_neg b z h; have := power_mul_neg b (z + 1) h; grind

theorem power_add : 0 < b → Whole x → Whole y → power b (x + y) = power b x * power b y := fun h wx wy => by
  by_cases sign : 0 ≤ y
  · exact power_add_nonneg b x y h wx wy sign
  have back := power_add_nonneg b _ _ h (wx.add wy) wy.neg (by grind)
  rw [show x + y + -y = x by grind] at back
  have := power_mul_neg b y h; grind
theorem power_sub : 0 < b → Whole x → Whole y → power b (x - y) = power b x / power b y := fun h wx wy =>
  (div_eq_of (power_pos b y h) (by rw [← power_add b _ _ h wy (wx.sub wy), show y + (x - y) = x by grind])).symm
theorem mul_power : 0 < b → 0 < c → power (b * c) x = power b x * power c x := fun hb hc => by
  simp only [power, CommSemiring.mul_pow]; split
  · rfl
  have hb := pow_positive hb (count (-x)); have hc := pow_positive hc (count (-x))
  generalize b ^ count (-x) = u, c ^ count (-x) = v at *
  have := mul_div_self 1 hb; have := mul_div_self 1 hc
  exact div_eq_of (OrderedRing.mul_pos hb hc) (by grind)
theorem power_inverse : 0 < c → b * c = 1 → Whole y → x = -y → power b x = power c y := by
  rintro hc one - rfl
  have hb : 0 < b := lt_of_mul_lt hc (by grind)
  have both := mul_power b c y hb hc; rw [one, one_power] at both
  have := power_mul_neg b y hb; grind
theorem one_le_power : 1 < b → 0 ≤ x → 1 ≤ power b x := fun h nonneg => by
  rw [power, if_pos nonneg]
  induction count x with
  | zero => rw [Semiring.pow_zero]; exact le_refl _
  | succ n ih =>
    rw [Semiring.pow_succ]; generalize b ^ n = u at *
    have := mul_le (a := b) (by grind) ih; grind
theorem bernoulli : 0 < b → Whole x → 1 + x * (b - 1) ≤ power b x := fun h whole => by
  have up {b x : R} (h : 0 < b) (whole : Whole x) (nonneg : 0 ≤ x) : 1 + x * (b - 1) ≤ power b x := by
    refine whole.upward (P := fun x => 1 + x * (b - 1) ≤ power b x) ?_ (fun k wk nonneg ih => ?_) nonneg
    · rw [power_zero]; grind
    · have := mul_le (Preorder.le_of_lt h) ih; have := mul_le nonneg (OrderedRing.sq_nonneg (a := b - 1))
      rw [power_succ b k wk nonneg]; grind
  by_cases sign : 0 ≤ x
  · exact up h whole sign
  -- A negative power of b is a positive power of 1 / b, and b + 1 / b ≥ 2.
  have one := mul_div_self 1 h; have pos := one_div_pos h; generalize 1 / b = c at one pos
  rw [power_inverse b c x (-x) pos one whole.neg (AddCommGroup.neg_neg x).symm]
  have two : 2 ≤ b + c := le_of_mul_le h (by have := OrderedRing.sq_nonneg (a := b - 1); grind)
  have := mul_le (a := -x) (by grind) two; have := up pos whole.neg (by grind)
  clear up one; grind
end
