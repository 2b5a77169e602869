
/-! ### Expectations and averages -/

theorem expectFor_affine (p a c : R) (n) :
    ∀ f, expectFor p n (fun days => a + c * f days) = a + c * expectFor p n f := by
  induction n with
  | zero => exact fun _ => rfl
  | succ n ih => intro f; simp only [expectFor, ih]; clear ih; grind

theorem expectFor_add (p : R) (n) :
    ∀ f h, expectFor p n (fun days => f days + h days) = expectFor p n f + expectFor p n h := by
  induction n with
  | zero => exact fun _ _ => rfl
  | succ n ih => intro f h; simp only [expectFor, ih]; clear ih; grind

theorem expectFor_le {p : R} (low : 0 ≤ p) (high : p ≤ 1) : ∀ n (f h : List Bool → R),
    (∀ days, length days = (number n : R) → f days ≤ h days) → expectFor p n f ≤ expectFor p n h
  | 0, _, _, each => each [] rfl
  | n + 1, f, h, each =>
    have later today := expectFor_le low high n (fun days => f (today :: days)) (fun days => h (today :: days))
      fun _ same => each _ (congrArg (· + 1) same)
    OrderedAdd.add_le_add (mul_le (OrderedAdd.sub_nonneg_iff.2 high) (later false)) (mul_le low (later true))

/-- `kept day goods X` is about X p, the expected cost to come when days are good with chance p.
`plays day goods bad fine` is what is known of the algorithm's chances of buying on the next day,
if that is bad and if it is good. -/
theorem by_expectation {T B : R} {A : Algorithm R} (kept : R → R → (R → R) → Prop) (plays : R → R → R → R → Prop)
    (whole : Whole T) (some : 1 ≤ T) (known : ∀ past, plays (length past) (goodDays past) (A past false) (A past true))
    (lastDay : ∀ goods, Whole goods → 0 ≤ goods → goods ≤ T → kept T goods fun _ => 0)
    (aDay : ∀ day goods bad fine X Y, Whole day → Whole goods → 0 ≤ goods → goods ≤ day → day ≤ T - 1 →
      plays day goods bad fine → kept (day + 1) goods X → kept (day + 1) (goods + 1) Y →
      kept day goods fun p => (1 - p) * (bad * B + (1 - bad) * X p) + p * (fine * B + (1 - fine) * (1 + Y p))) :
    kept 0 0 (expectedCost T B A) := by
  -- Induction on the number of days to come, after any past.
  suffices all : ∀ n past, length past + number n = T →
      kept (length past) (goodDays past) fun p => expectFor p n (cost B A past) by
    obtain ⟨n, rfl⟩ := whole.is_number (le_trans OrderedRing.zero_le_one some)
    unfold expectedCost; rw [count_number]; exact all n [] (AddCommMonoid.zero_add _)
  intro n
  induction n with
  | zero =>
    intro past all; rw [number, Semiring.add_zero] at all; subst all
    exact lastDay _ (whole_goodDays _) (goodDays_range _).1 (goodDays_range _).2
  | succ n ih =>
    intro past all; rw [number] at all
    have fits : length past + 1 + number n = T ∧ length past ≤ T - 1 := by
      have := number_nonneg (R := R) n; clear ih aDay lastDay known; grind
    have bad := ih (false :: past) fits.1; rw [goodDays, good_false, Semiring.add_zero] at bad
    have := aDay _ _ _ _ _ _ (whole_length _) (whole_goodDays _) (goodDays_range _).1 (goodDays_range _).2 fits.2
      (known past) bad (ih (true :: past) fits.1)
    have one p f := expectFor_affine (R := R) p 1 1 n f; simp only [Semiring.one_mul] at one
    simpa only [expectFor, cost, expectFor_affine, good_false, good_true, AddCommMonoid.zero_add, one] using this

/-- y is the expectation of f over T days. -/
def Mean (T p : R) (f : List Bool → R) (y : R) : Prop := expectFor p (count T) f = y

section
variable {T p x y : R} {f h : List Bool → R}
theorem Mean.cost (T p B : R) (A : Algorithm R) : Mean T p (cost B A []) (expectedCost T B A p) := rfl
theorem Mean.const (T p c : R) : Mean T p (fun _ => c) c := by
  simpa only [Mean, Semiring.zero_mul, Semiring.add_zero] using expectFor_affine p c 0 (count T) fun _ => 0
theorem Mean.add (hf : Mean T p f x) (hh : Mean T p h y) : Mean T p (fun days => f days + h days) (x + y) := by
  rw [Mean, expectFor_add, hf, hh]
theorem Mean.sub (hf : Mean T p f x) (hh : Mean T p h y) : Mean T p (fun days => f days - h days) (x - y) := by
  have := hf.add (y := 0 + -1 * y) ((expectFor_affine p 0 (-1) _ h).trans (by rw [hh]))
  simpa only [AddCommMonoid.zero_add, Ring.neg_mul, Semiring.one_mul, Ring.sub_eq_add_neg] using this
theorem Mean.neg (hf : Mean T p f x) : Mean T p (fun days => -f days) (-x) := by
  simpa only [Ring.sub_eq_add_neg, AddCommMonoid.zero_add] using (Mean.const T p 0).sub hf
theorem Mean.mul_left (c : R) (hf : Mean T p f x) : Mean T p (fun days => c * f days) (c * x) := by
  subst hf; simpa only [Mean, AddCommMonoid.zero_add] using expectFor_affine p 0 c (count T) f
theorem Mean.mul_right (hf : Mean T p f x) (c : R) : Mean T p (fun days => f days * c) (x * c) := by
  simpa only [CommSemiring.mul_comm c] using hf.mul_left c
theorem Mean.le (hf : Mean T p f x) (hh : Mean T p h y) (whole : Whole T) (some : 1 ≤ T) (low : 0 ≤ p) (high : p ≤ 1)
    (each : ∀ days, length days = T → f days ≤ h days) : x ≤ y := by
  obtain ⟨n, rfl⟩ := whole.is_number (le_trans OrderedRing.zero_le_one some)
  rw [← hf, ← hh, count_number]; exact expectFor_le low high n f h each
theorem Mean.eq (hf : Mean T p f x) (hh : Mean T p h y) (whole : Whole T) (some : 1 ≤ T) (low : 0 ≤ p) (high : p ≤ 1)
    (each : ∀ days, length days = T → f days = h days) : x = y :=
  Std.le_antisymm (hf.le hh whole some low high fun days all => each days all ▸ le_refl _)
    (hh.le hf whole some low high fun days all => each days all ▸ le_refl _)
end

theorem average_le {α : Type} {f h : α → R} {allowed : α → Prop} (each : ∀ x, allowed x → f x ≤ h x) :
    ∀ weights : List (R × α), (∀ weight x, (weight, x) ∈ weights → weight ≥ 0 ∧ allowed x) →
      average f weights ≤ average h weights
  | [], _ => le_refl _
  | (weight, x) :: rest, ok =>
    have first := ok weight x (.head _)
    OrderedAdd.add_le_add (mul_le first.1 (each x first.2)) (average_le each rest fun _ _ mem => ok _ _ (.tail _ mem))

theorem average_eq {α : Type} {f h : α → R} {allowed : α → Prop} (each : ∀ x, allowed x → f x = h x) :
    ∀ weights : List (R × α), (∀ weight x, (weight, x) ∈ weights → weight ≥ 0 ∧ allowed x) →
      average f weights = average h weights := fun weights ok =>
  Std.le_antisymm (average_le (fun x hx => each x hx ▸ le_refl _) weights ok)
    (average_le (fun x hx => each x hx ▸ le_refl _) weights ok)
