
/-! ### Upper bounds -/

/-- After `d` days, `g` of them good, the policy's cost to come is at most `V k` in a season of k good days. -/
def CostsAtMost (T B : R) (q : R → R → R) (d g : R) (V : R → R) : Prop :=
  ∀ past days, length past = d → goodDays past = g → d + length days = T →
    cost B (policy q) past days ≤ V (g + goodDays days)

theorem by_potential {T B d g : R} {q : R → R → R} (U : R → R → R → R) (chances : GivesChances T (policy q))
    (goodDay : ∀ day goods k, Whole day → Whole goods → Whole k → 0 ≤ goods → goods ≤ day →
      g ≤ goods → goods - g ≤ day - d → 1 ≤ k - goods → k - goods ≤ T - day →
      q (day + 1) (goods + 1) * B + (1 - q (day + 1) (goods + 1)) * (1 + U (day + 1) (goods + 1) k) ≤ U day goods k)
    (badDay : ∀ day goods k, Whole day → Whole goods → Whole k → 0 ≤ goods → goods ≤ day →
      g ≤ goods → goods - g ≤ day - d → 0 ≤ k - goods → k - goods ≤ T - day - 1 →
      U (day + 1) goods k ≤ U day goods k)
    (lastDay : ∀ k, Whole k → 0 ≤ k → k ≤ T → g ≤ k → k ≤ g + T - d → 0 ≤ U T k k) :
    CostsAtMost T B q d g (U d g) := by
  -- Induction on the days to come, after any past: U bounds their cost, if k days are good in all.
  suffices ∀ days past k, Whole k → length past + length days = T → goodDays past + goodDays days = k →
      g ≤ goodDays past → goodDays past - g ≤ length past - d →
      cost B (policy q) past days ≤ U (length past) (goodDays past) k by
    rintro past days rfl rfl all
    exact this days past _ ((whole_goodDays _).add (whole_goodDays _)) all rfl (le_refl _)
      (by clear this goodDay badDay lastDay; grind)
  intro days
  induction days with
  | nil =>
    intro past k whole all good; have := goodDays_range (R := R) past; have := lastDay k whole
    clear goodDay badDay lastDay; simp only [length, goodDays, cost] at *
    obtain rfl : length past = T := by grind
    obtain rfl : goodDays past = k := by grind
    grind
  | cons today days ih =>
    intro past k whole all good since since'
    have := goodDays_range (R := R) past; have := goodDays_range (R := R) days
    have later := ih (today :: past) k whole
    replace goodDay := goodDay _ _ k (whole_length past) (whole_goodDays past) whole
    replace badDay := badDay _ _ k (whole_length past) (whole_goodDays past) whole
    have chance := chances past today
    clear ih lastDay
    cases today <;> simp only [length, goodDays, cost, policy, good_true, good_false, cond, Semiring.add_zero] at *
    · grind
    · have := mul_le (a := 1 - q (length past + 1) (goodDays past + 1)) (by grind)
        (later (by grind) (by grind) (by grind) (by grind))
      clear badDay later; grind

theorem by_schedule {T B d g : R} {q : R → R → R} (alive paid : R → R)
    (ignores : ∀ day goods, q day goods = q goods goods)
    (start : alive g = 1 ∧ paid g = 0)
    (goodDay : ∀ goods, Whole goods → g + 1 ≤ goods → goods ≤ g + T - d →
      alive goods = alive (goods - 1) * (1 - q goods goods) ∧
      paid goods = paid (goods - 1) + alive (goods - 1) * (q goods goods * B + 1 - q goods goods)) :
    CostsAtMost T B q d g paid := by
  -- After any past, what is paid so far and the cost to come add up to what is paid at the end.
  suffices ∀ days past, g ≤ goodDays past → goodDays past + goodDays days ≤ g + T - d →
      paid (goodDays past) + alive (goodDays past) * cost B (policy q) past days =
        paid (goodDays past + goodDays days) by
    rintro past days rfl rfl all
    have same := this days past (le_refl _); have := goodDays_range (R := R) days
    rw [start.1, start.2] at same; clear goodDay ignores; grind
  intro days
  induction days with
  | nil => intros; clear goodDay ignores; simp only [cost, goodDays, Semiring.add_zero]; grind
  | cons today days ih =>
    intro past since most
    have := goodDays_range (R := R) days
    have later := ih (today :: past); have step := goodDay _ (whole_goodDays past).succ; clear ih goodDay
    cases today <;> simp only [goodDays, cost, policy, good_true, good_false, cond, Semiring.add_zero] at *
    · clear step ignores; grind
    · rw [ignores]; clear ignores
      rw [show goodDays past + 1 - 1 = (goodDays past : R) by grind] at step
      rw [show goodDays past + (goodDays days + 1) = (goodDays past + 1 + goodDays days : R) by grind,
        ← later (by grind) (by grind), (step (by grind) (by grind)).1, (step (by grind) (by grind)).2]
      clear later step; grind

variable {T B d g alive spent : R} {q : R → R → R} {V ratio : R → R} {chosen : R → Prop}

theorem max_le_of {x y z : R} (hx : x ≤ z) (hy : y ≤ z) : max x y ≤ z := by show ite _ _ _ ≤ z; split <;> assumption

theorem competitive_after (bound : CostsAtMost T B q d g V) (nonneg : 0 ≤ alive)
    (seasons : ∀ k, Whole k → max g 1 ≤ k → k ≤ g + T - d → chosen k → spent + alive * V k ≤ ratio k * min k B) :
    ∀ past days k, length past = d → goodDays past = g → d + length days = T → g + goodDays days = k →
      k ≥ 1 → chosen k → spent + alive * cost B (policy q) past days ≤ ratio k * hindsight B k := by
  rintro past days k hd hg all rfl some ok
  have := goodDays_range (R := R) days; have := mul_le nonneg (bound past days hd hg all)
  have := seasons _ ((hg ▸ whole_goodDays past).add (whole_goodDays days)) (max_le_of (by clear seasons; grind) some)
    (by clear seasons; grind) ok
  clear seasons; unfold hindsight; grind

theorem competitive_today {t : R} (bound : CostsAtMost T B q (d + 1) (g + t) V) (chances : GivesChances T (policy q))
    (nonneg : 0 ≤ alive)
    (seasons : ∀ k, Whole k → max (g + t) 1 ≤ k → k ≤ g + t + T - (d + 1) → chosen k →
      spent + alive * (t * q (d + 1) (g + 1) * B + (1 - t * q (d + 1) (g + 1)) * (t + V k)) ≤ ratio k * min k B) :
    ∀ past today days k, length past = d → goodDays past = g → good today = t → d + 1 + length days = T →
      g + t + goodDays days = k → k ≥ 1 → chosen k →
      spent + alive * cost B (policy q) past (today :: days) ≤ ratio k * hindsight B k := by
  rintro past today days k rfl rfl rfl all rfl some ok
  have := goodDays_range (R := R) days
  have most := (chances past today (by grind)).2
  have plays : policy q past today = good today * q (length past + 1) (goodDays past + 1) := by
    cases today <;> simp only [policy, good, cond, Semiring.zero_mul, Semiring.one_mul]
  have later := mul_le nonneg (mul_le (OrderedAdd.sub_nonneg_iff.2 most) (bound (today :: past) days rfl rfl all))
  replace seasons := seasons _ (((whole_goodDays past).add (whole_good today)).add (whole_goodDays days))
    (max_le_of (by grind) some) (by grind) ok
  rw [← plays] at seasons; rw [cost, hindsight]; clear plays; grind

theorem competitive (bound : CostsAtMost T B q d g V) (opening : d = 0 ∧ g = 0 ∧ alive = 1 ∧ spent = 0)
    (seasons : ∀ k, Whole k → max g 1 ≤ k → k ≤ g + T - d → chosen k → spent + alive * V k ≤ ratio k * min k B) :
    ∀ days k, length days = T → goodDays days = k → k ≥ 1 → chosen k →
      cost B (policy q) [] days ≤ ratio k * hindsight B k := by
  obtain ⟨rfl, rfl, rfl, rfl⟩ := opening
  intro days k all goods some ok
  have := competitive_after bound OrderedRing.zero_le_one seasons [] days k rfl rfl (by grind) (by grind) some ok
  clear seasons; grind
