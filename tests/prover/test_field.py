"""Mixes, exp and its kin, derived adversaries and trade-offs, each held to the definitions."""

import random
from fractions import Fraction

import pytest
import sympy
from definitions import lp_value, play
from stating import stated
from sympy import E, Eq, GoldenRatio, Piecewise, Rational, exp, floor, log, sqrt

import exactski
from exactski.prover import B, Failure, Proof, Root, T, day, goods, integer, k, mix, real
from exactski.prover.search import closed_forms, points
from exactski.prover.solver import emptiness

TINY = Fraction(1, 10**6)
WHOLE, q = Eq(B, floor(B)) & (B >= 2), 1 - 1 / B
x, y, n = real("x"), real("y"), integer("n")


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(points, "SEARCH_SECONDS", 0.5)


def hazard(chance):
    return Piecewise((chance, goods <= B), (1, True))


@pytest.mark.parametrize(
    "karlin",
    [
        mix(q ** (B - goods), B),
        mix(q**-goods, B),
        mix((B / (B - 1)) ** (goods - 1) / 7, B),
        mix((1 + 1 / (B - 1)) ** goods, floor(B)),
        mix((B - 1) ** (B - goods) * B**goods, B),
        mix(q ** (B - k) / (B * (1 - q**B)), B),
        Piecewise((mix(q**-goods, B), B > 1), (1, True)),
        hazard(q ** (B - goods) / (B * (1 - q ** (B - goods + 1)))),
        hazard(1 / (B * q ** (goods - B) - (B - 1))),
        hazard((1 / (B - 1)) / ((1 + 1 / (B - 1)) ** (B - goods + 1) - 1)),
        hazard((B - 1) ** (B - goods) / (B ** (B - goods + 1) - (B - 1) ** (B - goods + 1))),
    ],
    ids=range(11),
)
def test_karlins_rule_needs_no_hint_however_it_is_spelled(karlin):
    for ratio in (1 / (1 - q**B), B**B / (B**B - (B - 1) ** B), 1 / (1 - exp(-1))):
        assert stated("competitive", karlin, ratio, WHOLE).verdict == "proved"
    assert stated("competitive", karlin, 1 / (1 - q**B) - TINY, WHOLE).verdict == "refuted"


@pytest.mark.parametrize(
    ("policy", "ratio", "given"),
    [
        (mix(1, B), 2, WHOLE),
        (mix(goods, B), Rational(5, 3), WHOLE),
        (mix(exp(goods / B), B), 2, Eq(B, 3)),
        (mix(x**goods, 2), B + 1, (x > 0) & (B >= 1)),
        (1 / B, 2, B > 1),
        (Piecewise((0, goods <= 2), (mix(goods**2, 5), True)), 3, Eq(B, 4)),
    ],
    ids=range(6),
)
def test_other_weights_need_no_hint(policy, ratio, given):
    assert stated("competitive", policy, ratio, given).verdict == "proved"


@pytest.mark.parametrize("seed", range(8))
def test_a_mix_has_the_exact_ratio_of_its_distribution(seed):
    rng = random.Random(seed)
    last, price, rate = rng.randint(1, 4), Fraction(rng.randint(3, 9), 2), Rational(rng.randint(1, 5), 2)
    weight = rng.choice([rate**goods, goods**2 + rng.randint(0, 2), goods * rate ** (2 - goods) + 1])
    weight = rng.choice([weight, Piecewise((weight, goods <= 2), (seed % 2, True))])
    weights = [Fraction(str(weight.subs(goods, i))) for i in range(1, last + 1)]
    chances = [w / sum(weights[i:]) if sum(weights[i:]) else 1 for i, w in enumerate(weights)] + [1] * 5
    worst = max(play(price, "1" * days, chances[:days])[1] / min(days, price) for days in range(1, 6))
    policy, given = mix(weight, last), Eq(T, 5) & Eq(B, Rational(price))
    assert exactski.worst(5, price, policy).ratio == worst
    assert stated("competitive", policy, worst, given).verdict == "proved"
    assert stated("competitive", policy, worst - TINY, given).verdict == "refuted"


@pytest.mark.parametrize(("weight", "last"), [(goods - 2, 3), (0, 3), (1, B), (1, 0), (1, T - 2)])
def test_what_is_no_distribution_proves_nothing(weight, last):
    assert stated("competitive", mix(weight, last), 100, (B > 1) & (B < 3)).verdict != "proved"


def test_a_wrong_closed_form_for_a_mix_is_caught(monkeypatch):
    right = closed_forms.antidifference
    monkeypatch.setattr(closed_forms, "antidifference", lambda term, index: right(term, index) * 2)
    wrong = mix(3, 2)
    monkeypatch.undo()
    assert "add up" in stated("competitive", wrong, 100, Eq(B, 2)).reason


@pytest.mark.parametrize(("weight", "last"), [(1 / goods, B), (day, B), (1, goods), (2 ** (goods**2), 3)])
def test_a_mix_that_cannot_be_read_is_refused(weight, last):
    with pytest.raises(exactski.InputError):
        mix(weight, last)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (1 + x <= exp(x), None),
        (exp(x) < exp(y), x < y),
        (Eq(exp(x + y), exp(x) * exp(y)), None),
        (Eq(log(x * y), log(x) + log(y)), (x > 0) & (y > 0)),
        (log(x) <= x - 1, x > 0),
        (exp(x) <= 3, x <= 1),
        (log(2) * B < Rational(693148, 10**6) * B, None),
        (q**n <= exp(-n / B), (B > 1) & (n >= 0)),
        (1 / (1 - q**B) < Rational(1582, 1000), WHOLE),
        (sqrt(x * y) <= (x + y) / 2, (x >= 0) & (y >= 0)),
        (x ** Rational(3, 2) >= x, x >= 1),
        (Eq(GoldenRatio**2 * x, (GoldenRatio + 1) * x, evaluate=False), None),
    ],
    ids=str,
)
def test_true_statements_about_exp_log_and_roots_are_proved(claim, given):
    assert stated("holds", "it", claim, given).verdict == "proved"


def test_constants_are_as_tight_as_wanted():
    assert stated("below", "it", Rational(271828182845904523536, 10**20), E).verdict == "proved"
    assert stated("below", "it", E, Rational(271828182845904523536, 10**20)).verdict == "refuted"


def test_what_is_proved_about_exp_holds_at_random_points(monkeypatch):
    """mpmath, through sympy's `evalf`, is the judge."""
    monkeypatch.setattr(points, "search", lambda *arguments: points.Search(None))
    monkeypatch.setattr(emptiness, "MILLISECONDS_A_QUERY", 40)
    rng, proved = random.Random(0), 0
    plain = [x, y, -x, 2 * x, x + y, x - y, 1, 0, Rational(1, 2), n / B, -n / B]
    terms = [
        *map(exp, plain),
        *plain,
        log(B),
        log(y),
        sqrt(y),
        q**n,
        q**-n,
        1 + x,
        1 - n / B,
        y - 1,
        y * E,
        GoldenRatio,
    ]
    for _ in range(90):
        left, right, relation = rng.choice(terms), rng.choice(terms), rng.choice(["<", "<=", "<=", "=="])
        given = (B > 1) & (y > 0) & rng.choice([x >= 0, x < 0, x <= y, Eq(x, 0)]) & rng.choice([n >= 0, n >= 1, n <= 0])
        if stated("holds", "it", sympy.Rel(left, right, relation, evaluate=False), given).verdict == "proved":
            proved += 1
            for _ in range(30):
                point = {x: Rational(rng.randint(-4, 4), 2), y: Rational(rng.randint(1, 6), 2), n: rng.randint(-2, 3)}
                point[B] = Rational(rng.randint(3, 9), 2)
                if given.subs(point):
                    gap = sympy.S(right - left).subs(point).evalf(30, chop=1e-25)
                    assert sympy.Rel(0, gap, relation), (left, relation, right, given, point)
    assert proved > 10


@pytest.mark.parametrize("seed", range(9))
def test_the_derived_adversary_forces_the_value_and_no_more(seed):
    rng = random.Random(seed)
    days, price, past = rng.randint(3, 5), Fraction(rng.randint(1, 9), 2), rng.choice(["", "", "1", "0", "10"])
    renting = Fraction(rng.randint(1, 3), 3) if past else Fraction(1)
    paid = renting * past.count("1") + (1 - renting) * price
    value, root = (
        lp_value(days, price, past, alive=renting, spent=paid),
        Root(len(past), past.count("1"), renting, paid),
    )
    given = Eq(T, days) & Eq(B, Rational(price))
    assert stated("no_algorithm_beats", value, given, root=root).verdict == "proved"
    assert stated("no_algorithm_beats", value, given, root=root, strictly=True).verdict == "refuted"


def test_the_games_value_needs_no_hint():
    assert stated("no_algorithm_beats", exactski.formula("ratio").expr).verdict == "proved"


@pytest.mark.parametrize("deterministic", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_a_trade_off_is_proved_at_the_best_rules_ratio_and_no_higher(seed, deterministic):
    rng = random.Random(seed)
    price, robustness = rng.randint(2, 5), Fraction(rng.randint(18 if deterministic else 16, 40), 10)
    season = 2 * price + rng.randint(0, 2)
    best = exactski.design(B=price, T=12, season=season, robustness=robustness, deterministic=deterministic).ratio
    options = {"season": season, "robustness": robustness, "deterministic": deterministic}
    assert stated("no_algorithm_beats", best, Eq(T, 12) & Eq(B, price), **options).verdict == "proved"
    assert stated("no_algorithm_beats", best + TINY, Eq(T, 12) & Eq(B, price), **options).verdict == "refuted"


@pytest.mark.parametrize(
    ("given", "options"),
    [
        (WHOLE & (T >= 2 * B), {"season": T, "robustness": 1}),
        (WHOLE & (T >= 2 * B), {"season": T, "robustness": 1, "deterministic": True}),
        (WHOLE, {"season": 2 * B, "robustness": 2}),
        (WHOLE, {"season": Rational(1, 2), "robustness": 2}),
    ],
)
def test_a_trade_off_about_nothing_fails(given, options):
    assert stated("no_algorithm_beats", 1, given, **options).verdict == "failed"


@pytest.mark.parametrize("options", [{"season": 3}, {"robustness": 2}, {"season": [3, 4], "robustness": 2}])
def test_half_a_trade_off_is_refused(options):
    with pytest.raises(exactski.InputError):
        Proof().no_algorithm_beats(1, **options)


@pytest.mark.parametrize(
    ("rule", "arguments", "options", "words"),
    [
        (
            "competitive",
            (Piecewise((1, goods + day >= 2 * B), (0, True)), B + 2, B > 1),
            {},
            "probably true.*give `potential`",
        ),
        ("competitive", (1, B, B > 1), {"potential": 0}, 'probably true.*"a good day" is not true.*Mend `potential`'),
        ("at_most", ("it", sympy.sin(x), 1), {}, "Nothing is known"),
        ("at_most", ("it", 0, 1 / x**2), {}, "cannot be proved as it stands. At x=0, it divides by zero"),
        ("at_most", ("it", k**3, 3**k, k >= 3), {}, "probably true.*`using`"),
    ],
)
def test_a_failure_says_what_is_known(rule, arguments, options, words):
    with pytest.raises(Failure, match=words):
        getattr(Proof(), rule)(*arguments, **options)
