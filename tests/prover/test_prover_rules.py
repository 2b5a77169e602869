"""Each rule against exhaustive enumeration: it proves the exact answer, and nothing beyond it."""

import random
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
import sympy
import user_script
from stating import stated
from sympy import Eq, Min, Piecewise, Rational

import exactski
from exactski.prover import B, Proof, Root, T, Tails, alive, chance, day, good, goods, integer, k, real, spent
from exactski.prover.search import points

TINY = Fraction(1, 10**6)
BREAK_EVEN = user_script.from_day(B)
BY_K = Piecewise((1, k >= B), (0, True))
x, p, i = real("x"), real("p"), integer("i")


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(points, "SEARCH_SECONDS", 0.3)


def table(symbols, values):
    cases = [
        (Rational(value), sympy.And(*map(Eq, symbols, key, strict=True))) for key, value in values.items() if value
    ]
    return Piecewise(*cases, (0, True))


class Example:
    """A random game, policy and root, with costs from the definitions."""

    def __init__(self, seed, by_day=True, whole_game=False):
        self.rng = rng = random.Random(seed)
        self.T, self.B = 3, Fraction(rng.randint(3, 7), 2)
        draws = {(d, g): Fraction(rng.randint(0, 4), 4) for d in range(1, 4) for g in range(1, d + 1)}
        self.chances = {(d, g): draws[(d if by_day else 3), g] for d, g in draws}
        self.policy = (
            table([day, goods], self.chances) if by_day else table([goods], {(g,): draws[3, g] for g in (1, 2, 3)})
        )
        self.given = Eq(T, 3) & Eq(B, Rational(self.B))
        self.past, self.today, self.alive, self.spent = (), (), Fraction(1), Fraction(0)
        if seed % 3 and not whole_game:
            self.past, self.today = (rng.randint(0, 1),), rng.choice([(), (0,), (1,)])
            self.alive = Fraction(rng.randint(1, 4), 4)
            self.spent = self.alive * sum(self.past) + (1 - self.alive) * self.B
        self.root = Root(len(self.past), sum(self.past), self.alive, self.spent, *self.today)
        rests = product((0, 1), repeat=3 - len(self.past) - len(self.today))
        self.sequences = [days for rest in rests if any(days := self.past + self.today + rest)]

    def to_go(self, days, start, buys):
        renting, cost = Fraction(1), Fraction(0)
        for end in range(start + 1, len(days) + 1):
            buying = renting * buys(days[:end])
            renting -= buying
            cost += buying * self.B + renting * days[end - 1]
        return cost

    def plays(self, history):
        return history[-1] and self.chances[len(history), sum(history)]

    def ratio(self, days, buys):
        return (self.spent + self.alive * self.to_go(days, len(self.past), buys)) / min(sum(days), self.B)

    def potential(self):
        dearest = {}
        for days, start in product(product((0, 1), repeat=3), range(4)):
            state = start, sum(days[:start]), sum(days)
            dearest[state] = max(dearest.get(state, 0), self.to_go(days, start, self.plays))
        return dearest

    def algorithms(self, sequences):
        """Every deterministic one, as far as these sequences tell them apart."""
        nodes = sorted({days[:end] for days in sequences for end in range(len(self.past) + 1, 4)})
        return (dict(zip(nodes, stops, strict=True)).get for stops in product((0, 1), repeat=len(nodes)))


@pytest.mark.parametrize("check", user_script.CHECKS, ids=lambda check: check.__name__)
def test_what_a_user_should_be_able_to_prove(check):
    assert exactski.prove(check).claims[0].verdict == "proved"


@pytest.mark.parametrize("seed", range(6))
def test_a_potential_proves_the_exact_ratio_and_no_less(seed):
    game = Example(seed)
    worst, dearest = max(game.ratio(days, game.plays) for days in game.sequences), game.potential()

    def with_potential(ratio, values):
        potential = table([day, goods, k], values)
        return stated("competitive", game.policy, ratio, game.given, potential=potential, root=game.root)

    assert with_potential(worst, dearest).verdict == "proved"
    found = with_potential(worst - TINY, dearest).counterexample
    assert game.ratio(tuple(map(int, found.weather)), game.plays) == worst
    for last_lowered in range(len(game.past + game.today), 4):
        lowered = {state: cost - 10 * (state[0] <= last_lowered) for state, cost in dearest.items()}
        assert with_potential(worst, lowered).verdict == "failed"


@pytest.mark.parametrize("seed", range(6))
def test_a_policy_that_ignores_bad_days_needs_no_potential(seed):
    game = Example(seed, by_day=False)
    worst = max(game.ratio(days, game.plays) for days in game.sequences)
    assert stated("competitive", game.policy, worst, game.given, root=game.root).verdict == "proved"
    assert stated("competitive", game.policy, worst - TINY, game.given, root=game.root).verdict == "refuted"


@pytest.mark.parametrize("seed", range(9))
def test_a_mix_forces_its_best_response_and_no_more(seed):
    game = Example(seed)
    seen = len(game.past + game.today)
    seasons = {sum(days): days for days in game.sequences if list(days[seen:]) == sorted(days[seen:], reverse=True)}
    mix = {count: Fraction(game.rng.randint(1, 5)) for count in seasons}
    forced = min(
        sum(weight * game.ratio(seasons[count], buys) for count, weight in mix.items()) / sum(mix.values())
        for buys in game.algorithms(seasons.values())
    )

    def weight(j):
        return sum(w / min(count, game.B) for count, w in mix.items() if count >= j)

    @cache
    def cost(j):
        return min(game.B * weight(j), weight(j) + cost(j + 1)) if j <= 3 else 0

    def bound(ratio, cost=cost, **options):
        sums = (lambda j: sum(w for count, w in mix.items() if count >= j), weight, cost)
        tails = Tails(*(table([k], {(j,): tail(j) for j in range(1, 5)}) for tail in sums))
        adversary = table([k], {(count,): w for count, w in mix.items()})
        return stated(
            "no_algorithm_beats", ratio, game.given, adversary=adversary, tails=tails, root=game.root, **options
        )

    assert bound(forced).verdict == "proved"
    assert bound(forced, strictly=True).verdict != "proved"
    assert bound(forced + TINY).verdict != "proved"
    assert bound(forced, lambda j: cost(j) + 1).verdict == "failed"


@pytest.mark.parametrize("seed", [0, 3, 6, 9])
def test_the_deterministic_bound_is_the_best_of_all_algorithms(seed):
    game = Example(seed)
    seasons = [(1, 0, 0), (1, 1, 0), (1, 1, 1)]
    best = min(max(game.ratio(days, buys) for days in seasons) for buys in game.algorithms(seasons))
    assert stated("no_algorithm_beats", best, game.given, deterministic=True).verdict == "proved"
    assert stated("no_algorithm_beats", best + TINY, game.given, deterministic=True).verdict == "refuted"


@pytest.mark.parametrize("seed", range(3))
def test_induction_along_a_sequence(seed):
    game = Example(seed, whole_game=True)
    days = game.rng.choice(game.sequences)
    paid = {(end,): game.to_go(days[:end], 0, game.plays) for end in range(4)}
    renting = {(end,): sympy.prod(1 - game.plays(days[: n + 1]) for n in range(end)) for end in range(4)}
    known = Eq(alive, table([day], renting)) & Eq(goods, table([day], {(end,): sum(days[:end]) for end in range(4)}))
    weather = Eq(good, table([day], {(n,): today for n, today in enumerate(days, 1)}))

    def claimed(costs):
        return stated(
            "after_each_day", "it", known & Eq(spent, table([day], costs)), game.given, policy=game.policy, when=weather
        )

    assert claimed(paid).verdict == "proved"
    for end in range(4):
        found = claimed(paid | {(end,): paid[end,] + TINY}).counterexample
        assert found.weather == "".join(map(str, days[:end]))


@pytest.mark.parametrize("seed", range(3))
def test_induction_in_expectation(seed):
    game, odds = Example(seed, whole_game=True), Fraction(seed + 1, 4)

    def expected(start, seen):
        past = (0,) * (start - seen) + (1,) * seen
        rests = product((0, 1), repeat=3 - start)
        return sum(odds ** sum(r) * (1 - odds) ** r.count(0) * game.to_go(past + r, start, game.plays) for r in rests)

    costs = {(start, seen): expected(start, seen) for start in range(4) for seen in range(start + 1)}

    def claimed(cost, values):
        kept = Eq(x, table([day, goods], values))
        return stated("in_expectation", "it", Eq(x, cost), {x: odds}, game.given, policy=game.policy, invariant=kept)

    first = Rational(costs[0, 0])
    assert claimed(first, costs).verdict == "proved"
    assert claimed(first + 1, {state: cost + 1 for state, cost in costs.items()}).counterexample.left == costs[0, 0]
    assert claimed(first, costs | {(2, 1): costs[2, 1] + TINY}).verdict == "failed"


def test_every_algorithm_includes_those_that_buy_on_a_bad_day():
    assert stated("after_each_day", "it", spent <= B * goods + goods).counterexample.weather == "0"
    assert (
        stated("after_each_day", "it", spent <= B * goods + goods, when=Eq(good, 1) | Eq(chance, 0)).verdict == "proved"
    )
    bounded, given = x <= p * (T - day) * B, (B >= 1) & (p >= 0) & (p <= 1)
    assert stated("in_expectation", "it", bounded, {x: p}, given).verdict == "refuted"
    assert stated("in_expectation", "it", bounded, {x: p}, given, on_bad_days=False).verdict == "proved"


@pytest.mark.parametrize("seed", range(3))
def test_a_sum_is_its_terms(seed):
    rng = random.Random(seed)
    term = Piecewise(
        (rng.randint(1, 3) * i**2 - i, i <= rng.randint(1, 4)), (Rational(rng.randint(2, 5), 7) ** i, True)
    )
    total = sum(term.subs(i, n) for n in range(-1, 7))
    assert stated("sum_equals", "it", term, (i, -1, 6), total).verdict == "proved"
    assert stated("sum_equals", "it", term, (i, -1, 6), total + Rational(TINY)).counterexample.left == Fraction(
        str(total)
    )


def test_a_wrong_guess_gets_the_smallest_counterexample():
    found = stated("competitive", BREAK_EVEN, "3/2", B > 1).counterexample
    assert (found.T, found.B, found.weather, found.left, found.right) == (2, Fraction(3, 2), "11", 2.5, 2.25)


@pytest.mark.parametrize(
    ("rule", "arguments", "options", "verdict"),
    [
        ("competitive", (Piecewise((Rational(-1, 4), (day > 90) & (day < T)), (BREAK_EVEN, True)), 2), {}, "refuted"),
        ("competitive", (BREAK_EVEN, sympy.E / (sympy.E - 1), B > 1), {}, "refuted"),
        ("no_algorithm_beats", (sympy.E / (sympy.E - 1),), {"deterministic": True}, "refuted"),
        ("competitive", (1 / sympy.E, 1), {}, "refuted"),
        ("competitive", (2, 100, Eq(B, 1)), {"potential": 100}, "refuted"),
        ("competitive", (Piecewise((1, goods >= B)), 2), {}, "failed"),
        ("competitive", (1 / (B - goods), 10, B > 1), {}, "refuted"),
        ("competitive", (Piecewise((1, k >= B), (0, True)), 1), {"potential": Min(k, B)}, "refuted"),
        ("competitive", (Piecewise((0, goods < 2), (1, goods < 10), (0, True)), 0, B < 0), {}, "failed"),
        ("competitive", (BREAK_EVEN, 0, k > T), {}, "failed"),
        ("competitive", (BREAK_EVEN, 0), {"root": Root(day=T)}, "failed"),
        ("competitive", (BREAK_EVEN, 2), {"root": Root(day=Rational(1, 2))}, "failed"),
        ("competitive", (BREAK_EVEN, 2), {"root": Root(alive=-1)}, "failed"),
        ("competitive", (BREAK_EVEN, 2), {"root": Root(day=2)}, "failed"),
        ("competitive", (0, 1, Eq(T, 2) & (B >= 2)), {"root": Root(day=1, goods=1, alive=Rational(1, 2))}, "failed"),
        ("competitive", (0, 1), {"root": Root(alive=0)}, "failed"),
        ("competitive", (0, 1), {"root": Root(spent=-T)}, "failed"),
        ("competitive", (0, 9, Eq(T, 2) & (B > 1)), {"root": Root(1, 1, 0, B + 1)}, "failed"),
        ("competitive", (0, 9, Eq(T, 2) & (B > 1) & (B < 3)), {"root": Root(2, 1, 0, B + 1)}, "proved"),
        ("no_algorithm_beats", (5, T >= 2), {"deterministic": True, "root": Root(1, 1, 1, 5 * T)}, "failed"),
        ("after_each_day", ("it", (day < T) | (spent < 0), T >= 2), {"when": day <= 1}, "failed"),
        ("after_each_day", ("it", (day < T) | (T < 60) | (spent < 0)), {"when": day < 60}, "failed"),
        ("after_each_day", ("it", (day < T) | (T < 3) | (spent < 0)), {"when": Eq(good, 1) & (goods < 3)}, "failed"),
        ("after_each_day", ("it", spent >= 0), {"when": (chance > Rational(1, 7)) & (5 * chance < 1)}, "proved"),
        ("no_algorithm_beats", (5,), {"adversary": 0, "tails": Tails(0, 0, 0)}, "refuted"),
        ("no_algorithm_beats", (5,), {"adversary": -1, "tails": Tails(k - T - 1, 0, 0)}, "refuted"),
        ("no_algorithm_beats", (5,), {"deterministic": True, "root": Root(day=T)}, "failed"),
        ("no_algorithm_beats", (1,), {}, "proved"),
        ("after_each_day", ("it", spent <= 0), {"when": chance > 1}, "failed"),
        ("after_each_day", ("it", Eq(spent, 0)), {"policy": 0, "when": Eq(chance, 1)}, "failed"),
        ("after_each_day", ("it", Eq(spent, 0)), {"when": Eq(day, 2) & Eq(good, 0) & Eq(chance, 0)}, "failed"),
        ("after_each_day", ("it", spent <= sympy.Max(goods, B)), {"policy": BY_K}, "refuted"),
        ("in_expectation", ("it", Eq(x, T) | Eq(x, B), {x: 1}), {"policy": BY_K}, "refuted"),
        ("after_each_day", ("it", spent <= 0), {"invariant": sympy.false}, "refuted"),
        ("in_expectation", ("it", x <= T + B, {x: p}), {"invariant": x <= T - day + B}, "failed"),
        ("sum_equals", ("it", i, (i, 1, k), k * (k + 1) / 2), {}, "refuted"),
        ("sum_equals", ("it", 1, (i, 1, B), B), {"partial": i}, "failed"),
        ("sum_equals", ("it", 1, (i, 1, T), T + 1), {"partial": i + 1}, "refuted"),
    ],
)
def test_no_loophole_earns_a_proof(rule, arguments, options, verdict):
    assert stated(rule, *arguments, **options).verdict == verdict


@pytest.mark.parametrize(
    ("rule", "arguments", "options"),
    [
        ("competitive", (BREAK_EVEN, day), {}),
        ("competitive", (Piecewise((1, goods >= k), (0, True)), 2), {}),
        ("competitive", (BREAK_EVEN, 2, Eq(i, day)), {}),
        ("competitive", (BREAK_EVEN, 2), {"root": Root(goods=goods)}),
        *(("competitive", (Piecewise((1, own >= B), (0, True)), 2), {}) for own in (spent, alive, good, chance)),
        ("competitive", (Piecewise((1, sympy.Symbol("spent") >= B), (0, True)), 2), {}),
        ("competitive", (BREAK_EVEN, 2, spent <= B), {}),
        ("no_algorithm_beats", (alive,), {"deterministic": True}),
        ("after_each_day", ("it", spent <= k), {"policy": BY_K}),
        ("in_expectation", ("it", x >= 0, {x: p}), {"policy": alive}),
        ("in_expectation", ("it", x >= spent, {x: p}), {}),
        ("competitive", (real("goods"), 2), {}),
        ("competitive", (BREAK_EVEN, 2), {"root": (1, 1)}),
        ("no_algorithm_beats", (k,), {"deterministic": True}),
        ("no_algorithm_beats", (1,), {"adversary": day}),
        ("after_each_day", ("it", spent <= 0, Eq(alive, 1)), {}),
        ("after_each_day", ("it", spent <= chance), {}),
        ("after_each_day", ("it", spent >= 0), {"policy": alive}),
        ("in_expectation", ("it", x >= 0, {x: day / T}), {}),
        ("in_expectation", ("it", x >= 0, {B: p}), {}),
        ("sum_equals", ("it", i, (i, 1, i), 1), {}),
        ("sum_equals", ("it", x, (x, 1, 2), 3), {}),
    ],
)
def test_a_rules_own_symbols_cannot_be_borrowed(rule, arguments, options):
    with pytest.raises(exactski.InputError):
        getattr(Proof(), rule)(*arguments, **options)


@pytest.mark.parametrize("policy", ["subgame", lambda day, goods: 1, exactski.policy(3, 2, "subgame")])
def test_a_policy_must_be_an_expression(policy):
    with pytest.raises(exactski.InputError, match="as a sympy expression"):
        Proof().competitive(policy, 2)


def test_a_season_without_a_good_day_is_not_claimed():
    assert Proof().competitive(BREAK_EVEN, 2).text.endswith("with k ≥ 1 good days")


def test_the_scope_keeps_what_limits_the_plays():
    assert Proof().competitive(0, 1, Eq(k, T) & (k <= B)).scope.endswith("such that k = T and k ≤ B")
    assert Proof().after_each_day("it", Eq(goods, 0), when=Eq(good, 0)).scope.endswith("each day has good = 0")
    assert (
        Proof().competitive(BREAK_EVEN, 2, (T >= 2) & (B > 1), root=Root(1, 1)).scope.endswith("in the subgame stated")
    )
