
/-! ### Sums and mixes -/

theorem by_partial_sums {first last value : R} (term soFar : R → R)
    (limits : first = floor first ∧ last = floor last ∧ first - 1 ≤ last) (none : soFar (first - 1) = 0)
    (more : ∀ i, Whole i → first ≤ i → i ≤ last → soFar i = soFar (i - 1) + term i) (all : soFar last = value) :
    sum term first last = value := by
  rw [sum_telescopes (fun i => -soFar (i - 1)) (whole_of_floor limits.1) (whole_of_floor limits.2.1) (by grind)]
  · rw [none, show last + 1 - 1 = last by grind, all]; grind
  · intro i whole low high; rw [show i + 1 - 1 = i by grind, more i whole low high]; grind

theorem mix_eq {last : R} (weight tail : R → R) (ends : last = floor last ∧ tail (last + 1) = 0)
    (step : ∀ i, Whole i → 1 ≤ i → i ≤ last → tail i = weight i + tail (i + 1))
      (g : R) (whole : Whole g) (some : 1 ≤ g) :
    mix weight last g = if g > last then 1 else if tail g = 0 then 1 else weight g / tail g := by
  by_cases h : g ≤ last
  · have total := sum_telescopes tail whole (whole_of_floor ends.1) (by grind)
      fun i wi low => step i wi (le_trans some low)
    rw [ends.2, show tail g - 0 = tail g by grind] at total
    simp only [mix, total, h, true_and, GT.gt, Std.not_lt.2 h, if_false, ite_not, ne_eq]
  · rw [mix, if_neg fun both => h both.1, if_pos (Std.not_le.1 h)]

theorem policy_congr {q q' : R → R → R} (same : ∀ day goods, Whole goods → 1 ≤ goods → q day goods = q' day goods) :
    policy q = policy q' := by
  funext past today
  have := (goodDays_range (R := R) past).1
  rw [policy, policy, same _ _ (whole_goodDays past).succ (by grind)]
