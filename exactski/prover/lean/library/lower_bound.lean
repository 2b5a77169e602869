
/-! ### Lower bounds -/

theorem Below.le_trans {s} {a b c : R} (h : Below s a b) (le : b ≤ c) : Below s a c := by
  cases s; exact Std.le_trans h le; exact Preorder.lt_of_lt_of_le h le
theorem Below.scale {s} {a b c : R} (pos : 0 < c) : Below s (a * c) (b * c) ↔ Below s a b := by
  rw [CommSemiring.mul_comm a, CommSemiring.mul_comm b]
  cases s; exact ⟨le_of_mul_le pos, mul_le (Preorder.le_of_lt pos)⟩; exact ⟨lt_of_mul_lt pos, mul_lt pos⟩
theorem Below.of_ratio {s} {a b c : R} (pos : 0 < c) (h : Below s a (b / c)) : Below s (a * c) b :=
  Reals.div_mul b c (Preorder.ne_of_gt pos) ▸ (Below.scale pos).2 h
theorem Below.between {s} {a x y p : R} (hx : Below s a x) (hy : Below s a y) (h : 0 ≤ p ∧ p ≤ 1) :
    Below s a ((1 - p) * x + p * y) := by
  rcases Std.le_total (a := x) (b := y) with le | le
  · exact hx.le_trans (by have := mul_le h.1 le; clear hx hy; grind)
  · exact hy.le_trans (by have := mul_le (OrderedAdd.sub_nonneg_iff.2 h.2) le; clear hx hy; grind)

theorem min_positive {k B : R} (some : 1 ≤ k) (price : 0 < B) : 0 < min k B := by
  show 0 < ite _ _ _; split <;> grind
theorem first_season {g : R} (whole : Whole g) (nonneg : 0 ≤ g) : max g 1 = g ∧ 1 ≤ g ∨ max g 1 = g + 1 := by
  by_cases h : 1 ≤ g
  · exact .inl ⟨if_pos h, h⟩
  · have := whole.step whole_one (Std.not_le.1 h); exact .inr ((if_neg h).trans (by grind))
theorem Whole.max_one {g : R} (whole : Whole g) : Whole (max g 1) := by
  show Whole (ite _ _ _); split; exact whole; exact whole_one
theorem sub_twice (x y z : R) : x - y - z = x - (y + z) := by grind
theorem div_apart (x : R) {y : R} (pos : 0 < y) : x / y = x * (1 / y) :=
  div_eq_of pos (by have := mul_div_self 1 pos; grind)

theorem sum_le {f h u : R → R} {a b : R} (x y : R) (wa : Whole a) (wb : Whole b) (le : a ≤ b + 1)
    (each : ∀ k, Whole k → a ≤ k → k ≤ b → x * f k + y * h k ≤ u k) : x * sum f a b + y * sum h a b ≤ sum u a b := by
  refine wa.downward (P := fun k => x * sum f k b + y * sum h k b ≤ sum u k b) wb.succ le ?_ fun k wk low high ih => ?_
  · simp only [sum_none, Semiring.mul_zero, Semiring.add_zero, le_refl]
  · replace high := (OrderedAdd.add_le_left_iff 1).2 high; replace each := each k wk low high
    simp only [sum_first _ wk wb high]; grind

theorem sum_times (r : R) (f : R → R) (a b : R) : sum (fun k => r * f k) a b = r * sum f a b := by
  unfold sum; generalize count (b - a + 1) = n
  induction n generalizing a with
  | zero => exact (Semiring.mul_zero r).symm
  | succ n ih => rw [sumFrom, sumFrom, ih, Semiring.left_distrib]

theorem term_le_sum {f : R → R} {a b y : R} (wa : Whole a) (wb : Whole b) (wy : Whole y) (low : a ≤ y) (high : y ≤ b)
    (nonneg : ∀ k, Whole k → a ≤ k → k ≤ b → 0 ≤ f k) : f y ≤ sum f a b := by
  refine (wa.downward (P := fun k => 0 ≤ sum f k b ∧ (k ≤ y → f y ≤ sum f k b)) wb.succ ?_ ?_ ?_).2 low
  · clear nonneg; grind
  · rw [sum_none]; clear nonneg; grind
  · intro k wk low high ih; replace high := (OrderedAdd.add_le_left_iff 1).2 high
    replace nonneg := nonneg k wk low high; have := wk.step wy
    rw [sum_first f wk wb high]; grind

/-- Some term of a sum is the largest. -/
theorem exists_largest (f : R → R) {a b : R} (wa : Whole a) (wb : Whole b) (le : a ≤ b) :
    ∃ k, Whole k ∧ a ≤ k ∧ k ≤ b ∧ ∀ i, Whole i → a ≤ i → i ≤ b → f i ≤ f k := by
  refine wa.downward (P := fun a => ∃ k, Whole k ∧ a ≤ k ∧ k ≤ b ∧ ∀ i, Whole i → a ≤ i → i ≤ b → f i ≤ f k) wb le
    ⟨b, wb, le_refl _, le_refl _, fun i _ low high => Std.le_antisymm low high ▸ le_refl _⟩ ?_
  intro j wj _ high ⟨k, wk, after, before, best⟩
  have next : j ≤ j + 1 := by clear best; grind
  have either i (wi : Whole i) (low : j ≤ i) (high : i ≤ b) : f i ≤ f k ∨ j = i :=
    (PartialOrder.le_iff_lt_or_eq.1 low).imp_left fun lt => best i wi (wj.step wi lt) high
  rcases Std.le_total (a := f j) (b := f k) with h | h
  · exact ⟨k, wk, le_trans next after, before, fun i wi low high => (either i wi low high).elim id (· ▸ h)⟩
  · exact ⟨j, wj, le_refl _, le_trans next high,
      fun i wi low high => (either i wi low high).elim (le_trans · h) (· ▸ le_refl _)⟩

theorem season_good {k : R} (n : R) (whole : Whole k) (some : 1 ≤ k) : season k n = true :: season (k - 1) (n - 1) := by
  have := count_succ (whole.sub whole_one) (OrderedAdd.sub_nonneg_iff.2 some)
  rw [AddCommGroup.sub_add_cancel] at this
  rw [season, season, this, show n - 1 - (k - 1) = n - k by clear this; grind]; rfl

theorem season_counts {k n : R} (wk : Whole k) (wn : Whole n) (low : 0 ≤ k) (high : k ≤ n) :
    length (season k n) = n ∧ goodDays (season k n) = k := by
  obtain ⟨j, bad⟩ := (wn.sub wk).is_number (OrderedAdd.sub_nonneg_iff.2 high); obtain ⟨i, rfl⟩ := wk.is_number low
  rw [season, count_number, count_eq bad]; constructor
  · rw [length_eq, List.length_append, List.length_replicate, List.length_replicate, number_add]; grind
  clear bad wk low high
  induction i with
  | succ i ih => exact congrArg (· + 1) ih
  | zero => induction j with
    | zero => rfl
    | succ j ih => exact (Semiring.add_zero _).trans ih

theorem cost_nonneg {T B : R} {A : Algorithm R} (price : 0 < B) (chances : GivesChances T A) :
    ∀ days past, length past + length days ≤ T → 0 ≤ cost B A past days
  | [], _, _ => le_refl _
  | today :: days, past, fits => by
    rw [length] at fits; have := length_nonneg (R := R) days
    have chance := chances past today (by grind)
    have later := cost_nonneg price chances days (today :: past) (by rw [length]; grind)
    have rent : (0 : R) ≤ good today := by cases today; exact le_refl _; exact OrderedRing.zero_le_one
    have := mul_le chance.1 (Preorder.le_of_lt price)
    have := mul_le (OrderedAdd.sub_nonneg_iff.2 chance.2) (OrderedAdd.add_le_add rent later)
    rw [cost]; grind

/-- A deterministic algorithm rents on some number b of good days, and buys on the next one. -/
theorem rents_then_buys {B n : R} {A : Algorithm R} (price : 0 < B) (sure : Deterministic A) (whole : Whole n)
    (nonneg : 0 ≤ n) : ∀ past, ∃ b, Whole b ∧ 0 ≤ b ∧ b ≤ n ∧ ∀ k, Whole k → 0 ≤ k →
      (k ≤ b → k ≤ cost B A past (season k n)) ∧ (b < k → k ≤ n → cost B A past (season k n) = b + B) := by
  have free days past : 0 ≤ cost B A past days := cost_nonneg price
    (fun past today _ => by rcases sure past today with h | h <;> rw [h] <;> grind) days past (le_refl _)
  refine whole.upward (P := fun n => ∀ past, ∃ b, Whole b ∧ 0 ≤ b ∧ b ≤ n ∧ ∀ k, Whole k → 0 ≤ k →
    (k ≤ b → k ≤ cost B A past (season k n)) ∧ (b < k → k ≤ n → cost B A past (season k n) = b + B)) ?_ ?_ nonneg
  · exact fun past => ⟨0, whole_zero, le_refl _, le_refl _, fun k _ _ =>
      ⟨(le_trans · (free _ _)), fun lt le => absurd lt (Std.not_lt.2 le)⟩⟩
  intro n _ nonneg ih past
  have first {k : R} (wk : Whole k) (pos : 0 < k) : 1 ≤ k := AddCommMonoid.zero_add (1 : R) ▸ whole_zero.step wk pos
  rcases sure past true with h | h
  · obtain ⟨b, wb, low, high, costs⟩ := ih (true :: past); clear ih
    refine ⟨b + 1, wb.succ, by clear costs free; grind, (OrderedAdd.add_le_left_iff 1).1 high, fun k wk _ => ?_⟩
    by_cases pos : 0 < k
    · replace costs := costs _ (wk.sub whole_one) (OrderedAdd.sub_nonneg_iff.2 (first wk pos))
      rw [season_good _ wk (first wk pos), cost, h, good_true, AddCommGroup.add_sub_cancel]; clear free first h; grind
    · replace free := free (season k (n + 1)) past; clear costs first; grind
  · clear ih
    refine ⟨0, whole_zero, le_refl _, by clear free; grind, fun k wk _ => ⟨(le_trans · (free _ _)), fun pos _ => ?_⟩⟩
    rw [season_good _ wk (first wk pos), cost, h]; clear free first h; grind

section
variable {T B d g t ratio alive spent y r : R} {chance N S L : R → R} {A : Algorithm R} {strictly : Bool}
  {past : List Bool} {today : Bool} {total : List Bool → R}

/-- N and S are the sums of the adversary's chances from k on, and of those over hindsight.
L is a lower bound on the cost. -/
structure Tails (T B d g : R) (chance N S L : R → R) : Prop where
  sums : ∀ k, Whole k → 1 ≤ k → k ≤ g + T - d → g ≤ k →
    0 ≤ chance k ∧ N k = chance k + N (k + 1) ∧ S k = chance k / min k B + S (k + 1)
  ends : N (g + T - d + 1) = 0 ∧ S (g + T - d + 1) = 0 ∧ L (g + T - d + 1) ≤ 0 ∧ 0 < N (max g 1)
  step : ∀ k, Whole k → 1 ≤ k → k ≤ g + T - d → g + 1 ≤ k → L k ≤ S k + L (k + 1) ∧ L k ≤ B * S k

theorem Tails.totals (tails : Tails T B d g chance N S L) (wl : Whole (g + T - d)) {k : R} (wk : Whole k)
    (some : 1 ≤ k) (low : g ≤ k) (high : k ≤ g + T - d + 1) :
    sum chance k (g + T - d) = N k ∧ sum (fun i => chance i / min i B) k (g + T - d) = S k := by
  have sums i wi (h : k ≤ i) most := tails.sums i wi (le_trans some h) most (le_trans low h)
  rw [sum_telescopes N wk wl high fun i wi h most => (sums i wi h most).2.1,
    sum_telescopes S wk wl high fun i wi h most => (sums i wi h most).2.2, tails.ends.1, tails.ends.2.1]
  clear sums; constructor <;> grind

theorem Tails.weight (tails : Tails T B d g chance N S L) (price : 0 < B) {k : R} (wk : Whole k) (some : 1 ≤ k)
    (high : k ≤ g + T - d) (low : g ≤ k) : 0 ≤ chance k / min k B :=
  le_of_mul_le (min_positive some price) <| by
    rw [mul_div_self _ (min_positive some price), Semiring.mul_zero]; exact (tails.sums k wk some high low).1

/-- After j good days, L (j + 1) bounds the weighted cost of the seasons still possible. Backward induction: buying on
the next day costs B S, renting costs S and the next bound, and a chance of buying lies between the two. -/
theorem Tails.bound (tails : Tails T B d g chance N S L) (wl : Whole (g + T - d)) (price : 0 < B)
    (chances : GivesChances T A) (wg : Whole g) (nonneg : 0 ≤ g) (early : d ≤ T) (hd : length past = d) :
    L (g + 1) ≤ sum (fun k => chance k / min k B * cost B A past (season (k - g) (T - d))) (max g 1) (g + T - d) := by
  let rest (j : R) past (k : R) := chance k / min k B * cost B A past (season (k - j) (g + T - d - j))
  have extend {j past} (wj : Whole j) (some : 1 ≤ j) (low : g ≤ j) (high : j ≤ g + T - d)
      (now : length past = d + j - g) : sum (rest j past) (j + 1) (g + T - d) ≤ sum (rest j past) j (g + T - d) := by
    have days := (season_counts (wj.sub wj) (wl.sub wj) (by grind) (by grind)).1
    have := OrderedRing.mul_nonneg (tails.weight price wj some high low)
      (cost_nonneg price chances (season (j - j) (g + T - d - j)) past (by rw [days, now]; clear days now; grind))
    rw [sum_first _ wj wl high]
    exact AddCommMonoid.zero_add (sum _ (j + 1) _) ▸ OrderedAdd.add_le_add this
      (by rw [AddCommMonoid.zero_add]; exact le_refl _)
  have all : ∀ past, length past = d + g - g → L (g + 1) ≤ sum (rest g past) (g + 1) (g + T - d) := by
    refine wg.downward (P := fun j => ∀ past, length past = d + j - g →
      L (j + 1) ≤ sum (rest j past) (j + 1) (g + T - d)) wl (by clear extend; grind)
      (fun _ _ => sum_none (R := R) _ _ ▸ tails.ends.2.2.1) fun j wj low high ih past now => ?_
    obtain ⟨some, after, fits, early, next⟩ : 1 ≤ j + 1 ∧ g ≤ j + 1 ∧ j + 1 ≤ g + T - d + 1 ∧ length past < T ∧
      length past + 1 = d + (j + 1) - g := by clear extend ih; grind
    have later := le_trans (ih (true :: past) next) (extend (past := true :: past) wj.succ some after high next)
    have step := tails.step _ wj.succ some high ((OrderedAdd.add_le_left_iff 1).1 low)
    have ⟨buys, most⟩ := chances past true early
    clear extend ih
    refine le_trans ?_ (sum_le (f := fun i => chance i / min i B) (h := rest (j + 1) (true :: past))
      (A past true * B + (1 - A past true)) (1 - A past true) wj.succ wl fits fun k wk first _ => ?_)
    · have rents := OrderedAdd.sub_nonneg_iff.2 most
      have := mul_le rents later; have := mul_le rents step.1; have := mul_le buys step.2
      rw [(tails.totals wl wj.succ some after fits).2]; clear now next hd; grind
    · simp only [rest]
      rw [season_good (k := k - j) _ (wk.sub wj) (by clear later step; grind), cost, good_true, sub_twice k,
        sub_twice (g + T - d)]
      clear later step now next hd; grind
  replace all := all past (by rw [hd, AddCommGroup.add_sub_cancel])
  rw [show T - d = g + T - d - g by clear extend all; grind]
  rcases first_season wg nonneg with ⟨h, some⟩ | h <;> rw [h]
  · exact le_trans all (extend wg some (le_refl _) (by clear extend all; grind)
      (by rw [hd, AddCommGroup.add_sub_cancel]))
  · exact all

theorem forces (whole : Whole T) (price : 0 < B) (tails : Tails T B d g chance N S L) (root : 0 ≤ alive ∧ d ≤ T)
    (last : Below strictly (ratio * N (max g 1)) (spent * S (max g 1) + alive * L (g + 1)))
    (chances : GivesChances T A) (hd : length past = d) (hg : goodDays past = g) :
    ForcesOnAverage strictly T B d g ratio chance fun days => spent + alive * cost B A past days := by
  -- The weighted sum is spent * S plus alive times the weighted cost, which L bounds.
  have wg : Whole g := hg ▸ whole_goodDays past; have wl := (wg.add whole).sub (hd ▸ whole_length past : Whole d)
  have nonneg : 0 ≤ g := hg ▸ (goodDays_range past).1; obtain ⟨low, some⟩ := le_max_both g 1
  have fits : max g 1 ≤ g + T - d + 1 := by
    clear last; rcases first_season wg nonneg with ⟨h, _⟩ | h <;> rw [h] <;> grind
  have ⟨hN, hS⟩ := tails.totals wl wg.max_one some low fits
  refine ⟨fun k wk h high => (tails.sums k wk (le_trans some h) high (le_trans low h)).1, hN ▸ tails.ends.2.2.2, ?_⟩
  rw [hN]; rw [← hS] at last
  refine last.le_trans (le_trans (OrderedAdd.add_le_right _ (mul_le root.1
    (tails.bound wl price chances wg nonneg root.2 hd))) (sum_le _ _ wg.max_one wl fits fun k _ h _ => ?_))
  have pos := min_positive (le_trans some h) price
  rw [hindsight, div_apart (chance k) pos, div_apart (_ + _) pos]; clear last hN hS hd hg; grind

theorem forces_today (whole : Whole T) (price : 0 < B) (tails : Tails T B (d + 1) (g + t) chance N S L)
    (root : 0 ≤ alive ∧ d + 1 ≤ T)
    (last : Below strictly (ratio * N (max (g + t) 1))
      ((spent + alive * t) * S (max (g + t) 1) + alive * L (g + t + 1)) ∧
      Below strictly (ratio * N (max (g + t) 1)) ((spent + alive * B) * S (max (g + t) 1)))
    (chances : GivesChances T A) (hd : length past = d) (hg : goodDays past = g) (ht : good today = t) :
    ForcesOnAverage strictly T B (d + 1) (g + t) ratio chance fun days =>
      spent + alive * cost B A past (today :: days) := by
  -- Today's choice only changes what is spent and the chance of still renting.
  have range := chances past today (by clear last; grind)
  have := forces (strictly := strictly) (ratio := ratio) (past := today :: past) (alive := alive * (1 - A past today))
    (spent := spent + alive * (A past today * B + (1 - A past today) * t)) whole price tails
    ⟨OrderedRing.mul_nonneg root.1 (OrderedAdd.sub_nonneg_iff.2 range.2), root.2⟩
    ((last.1.between last.2 range).le_trans (by clear last hd hg ht; grind)) chances (hd ▸ rfl) (hg ▸ ht ▸ rfl)
  refine cast (congrArg _ (funext fun days => ?_)) this
  rw [cost, ht]; clear last this hd hg ht; grind

/-- After d days, g of them good, `total` is at least `ratio` times hindsight on some days to come. -/
def Attains (strictly : Bool) (T B d g ratio : R) (total : List Bool → R) : Prop :=
  ∃ days k, d + length days = T ∧ g + goodDays days = k ∧ k ≥ 1 ∧ Below strictly (ratio * hindsight B k) (total days)

theorem ForcesOnAverage.attains (h : ForcesOnAverage strictly T B d g ratio chance total) (whole : Whole T)
    (price : 0 < B) (wd : Whole d) (wg : Whole g) : Attains strictly T B d g ratio total := by
  -- The season with the largest ratio is no lower than the average.
  obtain ⟨nonneg, pos, mean⟩ := h; have wl := (wg.add whole).sub wd; obtain ⟨low, some⟩ := le_max_both g 1
  have fits : max g 1 ≤ g + T - d := Std.not_lt.1 fun lt =>
    Preorder.lt_irrefl _ (sum_empty chance (wl.step wg.max_one lt) ▸ pos)
  let f k := total (season (k - g) (T - d)) / hindsight B k
  obtain ⟨k, wk, first, last, best⟩ := exists_largest f wg.max_one wl fits
  have most := sum_le (f := fun k => chance k * f k) (h := chance) (u := fun _ => 0) 1 (-f k) wg.max_one wl
    (by clear best nonneg mean; grind) fun i wi low high => by
      have := mul_le (nonneg i wi low high) (best i wi low high); clear best nonneg mean; grind
  rw [sum_telescopes (f := fun _ => 0) (fun _ => 0) wg.max_one wl (by clear best nonneg mean most; grind)
    fun _ _ _ _ => (Semiring.add_zero _).symm] at most
  clear best nonneg
  have below : Below strictly ratio (f k) :=
    (Below.scale pos).1 (mean.le_trans (show sum (fun k => chance k * f k) _ _ ≤ _ by clear mean; grind))
  clear mean most pos; replace below := below.of_ratio (min_positive (le_trans some first) price)
  have counts := season_counts (wk.sub wg) (whole.sub wd) (by clear below; grind) (by clear below; grind)
  exact ⟨_, k, by rw [counts.1]; clear below; grind, by rw [counts.2]; clear below; grind, le_trans some first, below⟩

theorem ForcesOnAverage.opening
    (h : ForcesOnAverage strictly T B 0 0 ratio chance fun days => 0 + 1 * cost B A [] days) :
    ForcesOnAverage strictly T B 0 0 ratio chance (cost B A []) := by
  simpa only [AddCommMonoid.zero_add, Semiring.one_mul] using h

theorem Attains.opening (h : Attains strictly T B 0 0 ratio fun days => 0 + 1 * cost B A [] days) :
    ∃ days k, length days = T ∧ goodDays days = k ∧ k ≥ 1 ∧
      Below strictly (ratio * hindsight B k) (cost B A [] days) := by
  simpa only [Attains, AddCommMonoid.zero_add, Semiring.one_mul] using h

theorem deterministic_attains (whole : Whole T) (price : 0 < B) (root : 0 ≤ alive ∧ d ≤ T)
    (buys : ∀ k, Whole k → g + 1 ≤ k → k ≤ g + T - d →
      Below strictly (ratio * min k B) (spent + alive * (k - 1 - g + B)))
    (never : 1 ≤ g + T - d ∧ Below strictly (ratio * min (T + g - d) B) (spent + alive * (T - d)))
    (sure : Deterministic A) (hd : length past = d) (hg : goodDays past = g) :
    Attains strictly T B d g ratio fun days => spent + alive * cost B A past days := by
  -- End the season on the day of the purchase, or never end it.
  rw [AddCommMonoid.add_comm T g] at never
  have wg : Whole g := hg ▸ whole_goodDays past; have wn := whole.sub (hd ▸ whole_length past : Whole d)
  have nonneg : 0 ≤ g := hg ▸ (goodDays_range past).1; have left := OrderedAdd.sub_nonneg_iff.2 root.2
  obtain ⟨b, wb, low, high, costs⟩ := rents_then_buys price sure wn left past
  rcases PartialOrder.le_iff_lt_or_eq.1 high with lt | rfl
  · have fits := wb.step wn lt; clear never
    obtain ⟨_, _, _, _, _⟩ : 0 ≤ b + 1 ∧ b < b + 1 ∧ g + 1 ≤ g + (b + 1) ∧ g + (b + 1) ≤ g + T - d ∧
      g + (b + 1) ≥ 1 := by
      clear buys costs; grind
    have counts := season_counts wb.succ wn ‹_› fits
    replace costs := (costs _ wb.succ ‹_›).2 ‹_› fits; replace buys := buys _ (wg.add wb.succ) ‹_› ‹_›
    exact ⟨_, _, by rw [counts.1]; clear buys; grind, by rw [counts.2], ‹_›,
      buys.le_trans (by simp only [costs]; clear buys costs counts; grind)⟩
  · have counts := season_counts wn wn low high; replace costs := (costs _ wn low).1 high; clear buys
    exact ⟨_, _, by rw [counts.1]; clear never; grind, by rw [counts.2]; clear never; grind, never.1,
      never.2.le_trans (OrderedAdd.add_le_right _ (mul_le root.1 costs))⟩

theorem trade_off (whole : Whole T) (price : 0 < B) (tails : Tails T B d g chance N S L) (opening : d = 0 ∧ g = 0)
    (fits : y = floor y ∧ 1 ≤ y ∧ y ≤ T)
    (last : 0 < chance y ∧ Below strictly (ratio * chance y + r * (N 1 - chance y)) (L 1))
    (chances : GivesChances T A)
    (robust : ∀ days k, length days = T → goodDays days = k → k ≥ 1 → cost B A [] days ≤ r * hindsight B k) :
    Below strictly (ratio * hindsight B y) (cost B A [] (season y T)) := by
  -- The average ratio is at least L 1, and each season but y has a ratio of at most r.
  obtain ⟨rfl, rfl⟩ := opening; have wy := whole_of_floor fits.1; obtain ⟨-, some, most⟩ := fits
  obtain ⟨pos, last⟩ := last; have wl := (whole_zero.add whole).sub (whole_zero (R := R))
  have one : max (0 : R) 1 = 1 := if_neg (Std.not_le.2 OrderedRing.zero_lt_one)
  have zero (x : R) : x - 0 = x := by clear robust last; grind
  have ⟨early, fits⟩ : 0 ≤ T ∧ 1 ≤ T + 1 := by clear robust last zero; grind
  have bound := tails.bound (past := []) wl price chances whole_zero (le_refl _) early rfl
  have hN := fun h => (tails.totals wl whole_one (le_refl _) OrderedRing.zero_le_one h).1
  have sums := tails.sums
  simp only [one, zero, AddCommMonoid.zero_add] at bound hN sums
  let f k := cost B A [] (season k T) / hindsight B k
  let slack k := chance k * (r - f k)
  have nonneg k (wk : Whole k) (low : 1 ≤ k) (high : k ≤ T) : 0 ≤ slack k := by
    have nonneg := le_trans OrderedRing.zero_le_one low; have pos := min_positive low price
    have counts := season_counts wk whole nonneg high
    refine OrderedRing.mul_nonneg (sums k wk low high nonneg).1 (OrderedAdd.sub_nonneg_iff.2 (le_of_mul_le pos ?_))
    exact (mul_div_self _ pos).symm ▸ CommSemiring.mul_comm r _ ▸ robust _ k counts.1 counts.2 low
  have single := term_le_sum whole_one whole wy some most nonneg
  clear robust sums nonneg zero one
  have total := sum_le (f := slack) (h := fun k => chance k / min k B * cost B A [] (season k T))
    (u := fun k => r * chance k) 1 1 whole_one whole fits fun k _ low _ => by
      have pos := min_positive low price
      simp only [slack, f, hindsight]; rw [div_apart (chance k) pos, div_apart (cost _ _ _ _) pos]
      clear last single bound hN; grind
  rw [sum_times, hN fits] at total
  refine Below.of_ratio (min_positive some price) ((Below.scale (b := f y) pos).1 ?_)
  replace single : chance y * (r - f y) ≤ _ := single; clear hN
  cases strictly <;> simp only [Below, cond] at last ⊢ <;> grind

theorem deterministic_trade_off (whole : Whole T) (price : 0 < B) (fits : y = floor y ∧ 1 ≤ y ∧ y ≤ T)
    (buys : ∀ k, Whole k → 1 ≤ k → k ≤ y → k - 1 + B ≤ r * min k B → Below strictly (ratio * min y B) (k - 1 + B))
    (later : ∀ k, Whole k → y + 1 ≤ k → k ≤ T → k - 1 + B ≤ r * min k B → Below strictly (ratio * min y B) y)
    (never : T ≤ r * min T B → Below strictly (ratio * min y B) y)
    (sure : Deterministic A)
    (robust : ∀ days k, length days = T → goodDays days = k → k ≥ 1 → cost B A [] days ≤ r * hindsight B k) :
    Below strictly (ratio * hindsight B y) (cost B A [] (season y T)) := by
  -- It buys within the season y, or later, or never. Robustness is used on the season that ends at the purchase.
  have wy := whole_of_floor fits.1; obtain ⟨-, some, most⟩ := fits
  have nonneg := le_trans OrderedRing.zero_le_one some
  obtain ⟨b, wb, low, high, costs⟩ := rents_then_buys price sure whole (le_trans nonneg most) []
  have safe k (wk : Whole k) (some : 1 ≤ k) (high : k ≤ T) :=
    have counts := season_counts wk whole (le_trans OrderedRing.zero_le_one some) high
    robust _ k counts.1 counts.2 some
  obtain ⟨next, first, nonneg'⟩ : b < b + 1 ∧ 1 ≤ b + 1 ∧ 0 ≤ b + 1 := by
    clear buys later never robust costs safe; grind
  have bought (fits : b + 1 ≤ T) : b + 1 - 1 + B ≤ r * min (b + 1) B := by
    rw [AddCommGroup.add_sub_cancel, ← (costs _ wb.succ nonneg').2 next fits]; exact safe _ wb.succ first fits
  by_cases early : b < y
  · have within := wb.step wy early; have := buys _ wb.succ first within (bought (le_trans within most))
    rwa [AddCommGroup.add_sub_cancel, ← (costs y wy nonneg).2 early most] at this
  replace early := Std.not_lt.1 early
  refine Below.le_trans ?_ ((costs y wy nonneg).1 early)
  rcases PartialOrder.le_iff_lt_or_eq.1 high with lt | rfl
  · have fits := wb.step whole lt; exact later _ wb.succ ((OrderedAdd.add_le_left_iff 1).1 early) fits (bought fits)
  · exact never (le_trans ((costs b wb low).1 high) (safe b wb (le_trans some most) high))
end
