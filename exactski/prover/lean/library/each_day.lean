
/-! ### Induction along a sequence -/

theorem each_day_true (A : Algorithm R) (past days) : EachDay (fun _ _ _ _ => True) A past days := by
  induction days generalizing past with
  | nil => trivial
  | cons _ _ ih => exact ⟨trivial, ih _⟩

theorem policy_plays (q : R → R → R) (past today) :
    policy q past today = good today * q (length past + 1) (goodDays past + 1) := by
  cases today <;> simp only [policy, good, cond, Semiring.zero_mul, Semiring.one_mul]

theorem still_renting {alive chance : R} (low : 0 ≤ alive) (high : alive ≤ 1) (h : 0 ≤ chance ∧ chance ≤ 1) :
    0 ≤ alive - alive * chance ∧ alive - alive * chance ≤ 1 := by
  have := mul_le low h.1; have := mul_le low h.2; grind

/-- `plays day goods good chance` is what is known of the algorithm, where `goods` counts today as if it were good. -/
theorem by_invariant {T B : R} {A : Algorithm R} (kept claim when plays : R → R → R → R → Prop) (whole : Whole T)
    (chances : GivesChances T A)
    (known : ∀ past today, plays (length past + 1) (goodDays past + 1) (good today) (A past today))
    (start : kept 0 0 1 0)
    (badDay : ∀ day goods alive spent chance, Whole day → Whole goods → 0 ≤ goods → goods ≤ day → day ≤ T - 1 →
      0 ≤ chance → chance ≤ 1 → plays (day + 1) (goods + 1) 0 chance → when (day + 1) goods 0 chance →
      kept day goods alive spent → 0 ≤ alive → alive ≤ 1 →
      kept (day + 1) goods (alive - alive * chance) (spent + alive * chance * B))
    (goodDay : ∀ day goods alive spent chance, Whole day → Whole goods → 0 ≤ goods → goods ≤ day → day ≤ T - 1 →
      0 ≤ chance → chance ≤ 1 → plays (day + 1) (goods + 1) 1 chance → when (day + 1) (goods + 1) 1 chance →
      kept day goods alive spent → 0 ≤ alive → alive ≤ 1 →
      kept (day + 1) (goods + 1) (alive - alive * chance) (spent + alive * chance * B + (alive - alive * chance)))
    (follows : ∀ day goods alive spent, Whole day → Whole goods → 0 ≤ goods → goods ≤ day → day ≤ T →
      kept day goods alive spent → 0 ≤ alive → alive ≤ 1 → claim day goods alive spent) :
    ∀ days day goods, length days = day → goodDays days = goods → day ≤ T → EachDay when A [] days →
      claim day goods (renting A [] days) (cost B A [] days) := by
  -- Start from any past at which the invariant holds, and move the days into the past one by one.
  have cast {a b c d a' b' c' d'} (h : claim a b c d) (same : a = a' ∧ b = b' ∧ c = c' ∧ d = d') :
      claim a' b' c' d' := by obtain ⟨rfl, rfl, rfl, rfl⟩ := same; exact h
  suffices all : ∀ days past alive spent, length past + length days ≤ T → EachDay when A past days →
      kept (length past) (goodDays past) alive spent → 0 ≤ alive → alive ≤ 1 →
      claim (length past + length days) (goodDays past + goodDays days) (alive * renting A past days)
        (spent + alive * cost B A past days) by
    rintro days _ _ rfl rfl fits each
    simpa only [length, goodDays, AddCommMonoid.zero_add, Semiring.one_mul] using
      all days [] 1 0 (by rwa [length, AddCommMonoid.zero_add]) each start OrderedRing.zero_le_one (le_refl _)
  intro days
  induction days with
  | nil =>
    intro past alive spent fits _ holds low high
    have range := goodDays_range (R := R) past
    simp only [length, goodDays, renting, cost, Semiring.add_zero, Semiring.mul_one, Semiring.mul_zero] at fits ⊢
    exact follows _ _ _ _ (whole_length _) (whole_goodDays _) range.1 range.2 fits holds low high
  | cons today days ih =>
    intro past alive spent fits ⟨now, each⟩ holds low high
    have range := goodDays_range (R := R) past
    have early : length past ≤ T - 1 ∧ length past < T ∧ length past + 1 + length days ≤ T := by
      have := length_nonneg (R := R) days; rw [length] at fits; clear ih badDay goodDay follows cast known; grind
    have chance := chances past today early.2.1; have still := still_renting low high chance
    have next : kept (length past + 1) (goodDays past + good today) (alive - alive * A past today)
        (spent + alive * A past today * B + (alive - alive * A past today) * good today) := by
      cases today <;> simp only [good, cond, Semiring.add_zero, Semiring.mul_zero, Semiring.mul_one] at now ⊢
      · exact badDay _ _ _ _ _ (whole_length _) (whole_goodDays _) range.1 range.2 early.1 chance.1 chance.2
          (known past false) now holds low high
      · exact goodDay _ _ _ _ _ (whole_length _) (whole_goodDays _) range.1 range.2 early.1 chance.1 chance.2
          (known past true) now holds low high
    refine cast (ih (today :: past) _ _ early.2.2 each next still.1 still.2) ?_
    clear ih badDay goodDay follows cast known still early next chance range
    simp only [length, goodDays, renting, cost]; grind

theorem renting_range {T n : R} {A : Algorithm R} {days} (chances : GivesChances T A) (h : length days = n)
    (fits : n ≤ T) : 0 ≤ renting A [] days ∧ renting A [] days ≤ 1 := by
  suffices all : ∀ days past, length past + length days ≤ T → 0 ≤ renting A past days ∧ renting A past days ≤ 1 from
    all days [] (by rwa [length, AddCommMonoid.zero_add, h])
  intro days
  induction days with
  | nil => exact fun _ _ => ⟨OrderedRing.zero_le_one, le_refl _⟩
  | cons today days ih =>
    intro past fits; rw [length] at fits; have := length_nonneg (R := R) days
    replace ih := ih (today :: past) (by rw [length]; grind)
    have := still_renting ih.1 ih.2 (chances past today (by grind))
    rw [renting]; grind

theorem goods_range {n : R} {days} (h : length days = n) : (0 : R) ≤ goodDays days ∧ goodDays days ≤ n :=
  h ▸ goodDays_range days
