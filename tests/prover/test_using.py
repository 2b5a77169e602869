"""Earlier statements as hypotheses, and averages: they give what follows, and nothing else."""

import random
from fractions import Fraction

import pytest
from definitions import play, sequences
from sympy import Eq, Max, Min, Ne, Piecewise, Rational, Symbol, exp

import exactski
from exactski.prover import (
    Algorithm,
    B,
    Failure,
    Proof,
    Root,
    T,
    alive,
    chance,
    day,
    define,
    good,
    goods,
    integer,
    k,
    mix,
    paper,
    real,
    scopes,
    spent,
)
from exactski.prover.search import points

TINY = Fraction(1, 10**6)
BREAK_EVEN = Piecewise((1, goods >= B), (0, True))
x, p, n = real("x"), real("p"), integer("n")


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(points, "SEARCH_SECONDS", 0.3)


def verdict(method, *arguments, **options):
    try:
        return method(*arguments, **options).verdict
    except Failure as failure:
        return failure.statement.verdict


def by_goods(values):
    return Piecewise(*((Rational(value), Eq(goods, count)) for count, value in enumerate(values)), (0, True))


class Player:
    """A random rule at T=3, with a proved statement of where it stands after each day."""

    def __init__(self, proof, name, rng, price):
        chances = [Fraction(rng.randint(0, 3), 3) for _ in range(3)]
        self.states = [play(price, "1" * count, chances[:count]) for count in range(4)]
        self.policy, self.given = by_goods([0, *chances]), Eq(T, 3) & Eq(B, Rational(price))
        renting, paid = map(by_goods, zip(*self.states, strict=True))
        self.stands = proof.after_each_day(name, Eq(alive, renting) & Eq(spent, paid), self.given, policy=self.policy)
        self.algorithm = Algorithm(name, self.policy)
        self.fact = self.stands.of(self.algorithm)

    def cost(self, weather):
        return self.states[weather.count("1")][1]


@pytest.mark.parametrize("seed", range(5))
def test_two_rules_compare_exactly_as_on_their_worst_sequence_and_on_average(seed):
    proof, rng = Proof(), random.Random(seed)
    price = Fraction(rng.randint(3, 7), 2)
    one, other = (Player(proof, name, rng, price) for name in "PQ")
    worst = max(one.cost(weather) / other.cost(weather) for weather in sequences(3))
    ours, theirs, facts = one.algorithm, other.algorithm, [one.fact, other.fact]
    each = proof.at_most("it", ours.cost, worst * theirs.cost, one.given, using=facts)
    assert verdict(proof.at_most, "it", ours.cost, (worst - TINY) * theirs.cost, one.given, using=facts) == "refuted"

    given, mean = one.given & (p >= 0) & (p <= 1), [each.on_average(p)]
    assert verdict(proof.at_most, "it", ours.expected(p), worst * theirs.expected(p), given, using=mean) == "proved"
    assert verdict(proof.below, "it", ours.expected(p), worst * theirs.expected(p), given, using=mean) == "refuted"
    assert proof.on_average("it", each).text.startswith("For every distribution over the sequences")


@pytest.mark.parametrize("seed", range(5))
def test_a_root_is_where_its_algorithm_stands(seed):
    proof, rng = Proof(), random.Random(seed)
    price = Fraction(rng.randint(3, 7), 2)
    player = Player(proof, "P", rng, price)
    renting, paid = player.states[1]
    first_day = Algorithm("P", player.policy, when=Eq(good, 1), days=1)
    counted = proof.after_each_day("all good", Eq(goods, day), when=Eq(good, 1))
    root, facts = Root(1, 1, first_day.alive, first_day.cost), [player.stands.of(first_day), counted.of(first_day)]
    worst = max((paid + renting * (count - 1)) / min(count, price) for count in (1, 2, 3))
    assert verdict(proof.competitive, 0, worst, player.given, root=root, using=facts) == "proved"
    assert verdict(proof.competitive, 0, worst - TINY, player.given, root=root, using=facts) == "refuted"
    assert verdict(proof.competitive, 0, worst, player.given, root=root, using=facts[:1]) == "failed"


def test_a_statement_is_used_only_within_its_scope():
    proof = Proof()
    squares, large = proof.at_most("whole", n, n**2), proof.at_most("large", x, x**2, x >= 1)
    assert verdict(proof.at_most, "it", x, x**2, using=[squares.at({n: x}), large]) == "refuted"
    assert verdict(proof.at_most, "it", B, B**2, using=[large.at({x: B})]) == "refuted"
    bound, rule = proof.competitive(BREAK_EVEN, 1, k < B), Algorithm("A", BREAK_EVEN)
    assert verdict(proof.at_most, "it", rule.cost, Min(k, B), k >= 1, using=[bound.of(rule)]) == "refuted"
    assert verdict(proof.at_most, "it", rule.cost, k, (k >= 1) & (k < B), using=[bound.of(rule)]) == "proved"


def test_what_limits_an_algorithm_stays_in_the_scope():
    proof, sunny = Proof(), Algorithm("A", when=Eq(good, 1))
    counted = proof.after_each_day("all good", Eq(goods, day), when=Eq(good, 1))
    first = proof.equal("it", k, T, using=[counted.of(sunny)])
    assert first.scope == proof.equal("again", 2 * k, 2 * T, using=[first]).scope
    assert first.scope.endswith("good = 1")
    with pytest.raises(exactski.InputError):
        proof.competitive(1, Max(1, B / T), using=[first])
    with pytest.raises(exactski.InputError):
        proof.equal("it", 0, 0, using=[first.on_average(1)])
    assert verdict(proof.at_most, "it", 0, 0 * k + Algorithm("C", when=good > 1).cost ** 2) == "failed"
    assert verdict(proof.at_most, "it", sunny.cost, -1, k > T) == "failed"


def misuses():
    proof, rule = Proof(), Algorithm("A", BREAK_EVEN)
    bound, plain = proof.competitive(BREAK_EVEN, 2), proof.at_most("it", n, n**2)
    sunny = proof.after_each_day("all good", Eq(goods, day), when=Eq(good, 1))
    ratio = proof.at_most("it", rule.cost, 2 * k, k >= 1, using=[bound.of(rule)])
    square = proof.at_most("it", 0, rule.cost**2)
    verified = proof.verify("it", lambda T, B: True, 1)
    uses = [bound, bound.of(Algorithm("A", 1)), bound.of(Algorithm("A")), bound.of(Algorithm("A", BREAK_EVEN, days=1))]
    uses += [bound.at({B: 2}).of(rule), sunny.of(rule), plain, plain.at({x: 1}), plain.of(rule), bound.of("A")]
    uses += [ratio.on_average(1), square.on_average(1), ratio.at({B: 2}), verified, Proof().equal("it", 1, 1), 5]
    return proof, uses


@pytest.mark.parametrize("number", range(16))
def test_a_misuse_is_refused(number):
    proof, uses = misuses()
    with pytest.raises(exactski.InputError):
        proof.at_most("it", 0, B, using=[uses[number]])


def test_only_a_weak_comparison_is_averaged():
    proof = Proof()
    for statement, over in ((proof.below("it", n, n + 1), n), (proof.at_most("it", n, n**2), None)):
        with pytest.raises(exactski.InputError):
            proof.on_average("it", statement, over)


def test_a_statement_that_was_meant_to_be_false_must_be():
    def check(proof):
        with proof.refuting():
            proof.at_most("it", 0, B)

    assert exactski.prove(check).claims[0].verdict == "failed"


@pytest.mark.parametrize("daily", [goods, day, good + 1])
def test_a_constant_cannot_be_given_a_value_that_changes_from_day_to_day(daily):
    proof, rule = Proof(), define("g", [n], Piecewise((1, Ne(goods, n)), (0, True)))
    claim = (goods < 2) | Eq(alive, 0)
    soon = proof.after_each_day("it", claim, policy=rule(n), invariant=claim & ((goods < 1) | Eq(n, 1) | Eq(alive, 0)))
    never = Algorithm("A", rule(goods))
    with pytest.raises(exactski.InputError, match="cannot depend on"):
        proof.equal("it", never.alive, 0, k >= 2, using=[soon.at({n: daily}).of(never)])
    with pytest.raises(exactski.InputError, match="cannot depend on"):
        proof.competitive(mix(1, last=n).subs(n, goods), 2)


NEVER = Algorithm("A", 0)
FROM_N = Piecewise((1, goods >= n), (0, True))
COSTS_IN_N = [
    NEVER.expected(Piecewise((1, n >= 1), (0, True))),
    Algorithm("A", FROM_N).expected(1),
    Algorithm("A", FROM_N).cost,
    Algorithm("A", 0, days=n).alive,
    Algorithm("A", when=goods <= n, days=1).goods,
    define("g", [x], x + Algorithm("A", FROM_N).expected(1))(0),
]


@pytest.mark.parametrize("cost", COSTS_IN_N)
def test_a_symbol_inside_a_cost_is_not_taken_for_absent(cost):
    for parameter in (n, T, B):
        with pytest.raises(exactski.InputError, match="inside an Algorithm"):
            define("f", [parameter], cost)
    with pytest.raises(exactski.InputError, match="`subs` cannot"):
        cost.subs(n, 1)
    for value in (2 * cost, 0):
        with pytest.raises(exactski.InputError):
            Proof().sum_equals("it", cost, (n, 0, 1), value)


def test_a_sum_does_not_capture_its_index_in_the_odds():
    proof, odds = Proof(), Piecewise((1, n >= 1), (0, True))
    rents = proof.in_expectation(
        "it", Eq(x, p * T), {x: p}, (p >= 0) & (p <= 1), policy=0, invariant=Eq(x, p * (T - day))
    )
    with pytest.raises(exactski.InputError, match="two senses"):
        proof.sum_equals(
            "it", (NEVER.expected(odds) - T * n) ** 2, (n, 0, 1), T**2, using=[rents.at({p: odds}).of(NEVER)]
        )


def test_a_cost_is_a_constant_to_what_it_does_not_depend_on():
    cost = Algorithm("A", BREAK_EVEN).expected(1)
    assert Proof().sum_equals("it", cost, (n, 1, 2), 2 * cost).verdict == "proved"
    assert Proof().equal("it", define("f", [goods], goods + cost)(1), 1 + cost).verdict == "proved"


def test_mixes_and_inductions_see_inside_a_cost():
    with pytest.raises(exactski.InputError):
        Proof().competitive(mix(1 + NEVER.expected(1 / goods) ** 2, last=2), 9)
    for cost in (NEVER.expected(alive), NEVER.expected(day / T)):
        with pytest.raises(exactski.InputError):
            Proof().after_each_day("it", cost**2 >= cost - 1, invariant=day >= 0)
    with pytest.raises(exactski.InputError):
        Proof().in_expectation("it", Eq(x, x + 0 * p, evaluate=False), {x: NEVER.expected(x)}, invariant=day >= 0)


@pytest.mark.parametrize("given", [day <= 0, goods <= 0, goods > day])
def test_a_sums_assumptions_cannot_excuse_a_policy(given):
    cost = Algorithm("A", 2).expected(1)
    with pytest.raises(exactski.InputError, match="two senses"):
        Proof().sum_equals("it", cost, (n, 1, 2), 2 * cost, given)


@pytest.mark.parametrize("declared", [Symbol("B", integer=True), Symbol("T", negative=True)])
def test_an_algorithm_drops_no_declaration(declared):
    for part in ({"policy": FROM_N.subs(n, declared + 5)}, {"when": goods <= declared + 5}, {"days": declared}):
        with pytest.raises(exactski.InputError, match="own T and B"):
            Algorithm("A", **part)
    assert Algorithm("A", days=Symbol("T", integer=True, positive=True)).days == T


@pytest.mark.parametrize(
    ("when", "reaches"),
    [(Eq(chance, 0) & Eq(good, 1), False), (day <= 10**5, False), (Eq(good, 1), True), (Eq(chance, 0), True)],
)
def test_a_summary_reaches_every_game_only_if_some_play_does(when, reaches):
    proof, late = Proof(), Piecewise((1, day > 10**5), (0, True))
    fact = proof.after_each_day("it", day >= 0, policy=late, when=when).of(Algorithm("C", late, when=when))
    for least in range(4):
        stated = proof.at_most("it", 0, T + x**2, x >= -least, using=[fact])
    assert "C buys on a good day with chance {1 if day > 100000; 0 otherwise}, and each of its days" in stated.text
    proof.on_average("it", stated, over=x)
    for entries, in_brief in ((proof.entries[1:], False), (proof.entries, True)):
        assert scopes.summary([each.proposition for each in entries], in_brief).endswith("where stated") == reaches


def test_an_instance_on_an_equation_needs_no_solver(monkeypatch):
    monkeypatch.setattr(points, "samples", lambda case: [])
    given = (B > 2) & (B < T - 1) & Eq(x, paper.eta(T, 1)) & (p > paper.eta(T, 2)) & (p <= 1)
    assert Proof().at_most("it", 0, x**2, given).verdict == "proved"
    assert verdict(Proof().at_most, "it", 0, n**2, Eq(n, x / 7, evaluate=False) & (x > 0) & (x < 7)) == "failed"


def test_an_average_may_hold_exp():
    proof, n = Proof(), integer("n")
    each = proof.at_most("each", 1 + n, exp(n))
    assert proof.on_average("all", each, over=n).verdict == "proved"
