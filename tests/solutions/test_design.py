import pickle
import random
import subprocess
import sys
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import definitions
import pandas
import pytest
import z3
from gmpy2 import lcm, mpq, mpz
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import exactski
from exactski import InputError
from exactski.exact.simplex import Basis, Programme, minimise
from exactski.model.game import read_game
from exactski.referee.design_bounds import Problem, Tail, achieved, forced
from exactski.referee.long_season import long_season_ratios
from exactski.solutions.design import optimum
from exactski.solutions.design.greedy import nearest_tails
from exactski.solutions.iid.matrix_game import exact_mixes
from exactski.testing.strategies import instances

# Computed apart from exactski, by an exact LP. None: no rule meets the limits.
REFERENCE = [
    ({"B": "10", "season": 15, "robustness": "2"}, "77147/59049"),
    ({"B": "10", "season": 25, "robustness": "2"}, "3503056/2657205"),
    ({"B": "10", "season": 5, "robustness": "8/5"}, "206441/187500"),
    ({"B": "10", "season": 10, "robustness": "2"}, "1"),
    ({"B": "10", "season": 5, "robustness": "3/2"}, None),
    ({"B": "7/2", "season": 6, "robustness": "3/2"}, "2099/1500"),
    ({"B": "4", "T": 6, "season": 6, "robustness": "3/2"}, "49/36"),
    ({"B": "4", "T": 8, "season": 8, "robustness": "8/5"}, "62/45"),
    ({"B": "10", "season": {"3": "1/2", "30": "1/2"}}, "16/13"),
    ({"B": "10", "season": {"3": "1/2", "30": "1/2"}, "robustness": "7/4"}, "708127/511758"),
    ({"B": "9/2", "season": {"1": "1/4", "4": "1/4", "6": "1/2"}, "robustness": "8/5"}, "125889/96040"),
    ({"B": "10", "tail": ["2", "1/10"]}, "223/133"),
    ({"B": "10", "tail": ["2", "0"]}, "20/11"),
    ({"B": "10", "tail": ["3", "1/20"]}, "1375000/868559"),
    ({"B": "10", "tail": ["3/2", "0"]}, None),
    ({"B": "6", "season": 12, "robustness": "2", "tail": ["5/2", "1/5"]}, "103/75"),
    ({"B": "5", "T": 7, "tail": ["2", "1/10"]}, "143/105"),
]


@pytest.mark.parametrize(("problem", "ratio"), REFERENCE)
def test_reference_values(problem, ratio, tmp_path):
    file = tmp_path / "design.json"
    if ratio is None:
        with pytest.raises(InputError, match="no rule meets"):
            exactski.design(**problem, certificate=file)
        assert not file.exists()
    else:
        assert exactski.design(**problem, certificate=file).ratio == Fraction(ratio)
        assert exactski.verify(file).statement.endswith(f"is exactly {ratio}.")


@st.composite
def problems(draw, max_T):
    T = draw(st.integers(3, max_T))
    B = draw(st.fractions("7/6", T - 1, max_denominator=6) | instances(T).map(lambda instance: instance.B))
    value = exactski.solve(T, B).ratio
    ratios = st.fractions("-1/10", 1, max_denominator=20).map(lambda more: value + more * abs(more))
    tail = st.tuples(ratios.map(lambda ratio: max(1, ratio)), st.fractions(0, 1, max_denominator=10))
    return {
        "B": B,
        "T": T,
        "season": draw(st.none() | st.dictionaries(st.integers(1, T), st.integers(1, 5), min_size=1)),
        "robustness": draw(st.none() | ratios | ratios),
        "tail": draw(st.just([]) | st.lists(tail, min_size=1, max_size=2)),
        "deterministic": draw(st.sampled_from([False, False, False, True])),
    }


def full_tree(B, T, season, robustness, tail, deterministic):
    """Every algorithm, which may also buy on bad days, within the limits on all 2^T sequences; and its ratio."""
    solver, ratio, costs = z3.Solver(), z3.Real("ratio"), {}

    def exact(value):
        return z3.RealVal(str(value))

    def visit(history, renting, purchases):
        goods = history.count("1")
        if len(history) < T:
            for day in "01":
                still = z3.Real(f"renting after {history + day}")
                solver.add(still >= 0, still <= renting, z3.Or(still == 0, still == 1) if deterministic else True)
                visit(history + day, still, [*purchases, (renting - still, goods + B)])
        elif goods:
            outcomes, best = [*purchases, (renting, goods)], min(goods, B)
            costs[history] = z3.Sum([chance * exact(paid) for chance, paid in outcomes])
            solver.add(True if robustness is None else costs[history] <= exact(robustness * best))
            solver.add(True if season else costs[history] <= ratio * exact(best))
            for above, most in tail:
                solver.add(z3.Sum([exact(0), *(c for c, paid in outcomes if paid > above * best)]) <= exact(most))

    visit("", exact(1), [])
    if season:
        paid = z3.Sum([count * costs["1" * k + "0" * (T - k)] for k, count in season.items()])
        solver.add(paid <= ratio * exact(sum(count * min(k, B) for k, count in season.items())))
    return solver, ratio


@settings(max_examples=150)
@given(problems(max_T=5))
def test_no_algorithm_of_the_full_tree_does_better(problem):
    solver, ratio = full_tree(**problem)
    try:
        best = exactski.design(**problem)
    except InputError as error:
        assert "meets" in str(error) and solver.check() == z3.unsat
        return
    assert solver.check(ratio == z3.RealVal(str(best.ratio))) == z3.sat
    assert solver.check(ratio < z3.RealVal(str(best.ratio))) == z3.unsat
    sequences = definitions.sequences(problem["T"])
    assert best.robustness == max(definitions.ratio(best.policy, problem["B"], days) for days in sequences)


@settings(max_examples=150)
@given(problems(max_T=45), st.booleans())
def test_certificates_verify(tmp_path_factory, problem, endless):
    file = tmp_path_factory.getbasetemp() / "design.json"
    try:
        best = exactski.design(**problem | {"T": "inf" if endless else problem["T"]}, certificate=file)
    except InputError:
        reject()
    assert exactski.verify(file).statement.endswith(f"is exactly {best.ratio}.")
    assert sum(best.algorithm.values()) == 1
    if endless:
        assert best.ratio == exactski.design(**problem | {"T": 1000}).ratio


def dense_minimum(B, T, tails, nearest):
    """By the whole linear programme: the least worst ratio, or with `nearest` the least sum to add to the chances."""
    others = range(len(tails) if nearest else 1)
    rows = [[-1] * (T + 1) + [0 for _ in others] + [-1]]  # Each ends in its bound.
    for k in range(1, T + 1):
        ratios = [(l + B if l < k else mpq(k)) / min(k, B) for l in range(T + 1)]
        if not nearest:
            rows.append([*ratios, -1, 0])
        for number, (above, chance) in enumerate(tails):
            added = [-int(nearest and other == number) for other in others]
            rows.append([*(int(ratio > above) for ratio in ratios), *added, chance])
    whole = [[int(entry * lcm(*(each.denominator for each in row))) for entry in row] for row in rows]
    programme = Programme([0] * (T + 1) + [1 for _ in others], [row[:-1] for row in whole], [row[-1] for row in whole])
    return sum(minimise(programme).x[T + 1 :])


@pytest.mark.parametrize("seed", range(60))
def test_buying_greedily_matches_the_whole_linear_programme(seed):
    rng = random.Random(seed)
    bottom = rng.choice([1, 1, 2, 3, 7])
    B = mpq(rng.randint(bottom + 1, 12 * bottom), bottom)
    T = int(B) + rng.randint(1, int(B) + 3)
    tails = tuple(Tail(mpq(rng.randint(22, 50), 20), mpq(rng.randint(0, 9), 20)) for _ in range(rng.randint(1, 3)))
    nearest = nearest_tails(Problem(read_game(T, B), tails=tails))
    added = [new.chance - old.chance for new, old in zip(nearest, tails, strict=True)]
    assert min(added) >= 0 and sum(added) == dense_minimum(B, T, tails, nearest=True)
    assert exactski.design(B=B, T=T, tail=nearest).ratio == dense_minimum(B, T, nearest, nearest=False)


@given(instances(max_T=12), st.booleans())
def test_with_no_limits_it_is_solve(instance, endless):
    T = "inf" if endless else instance.T
    best, solution = exactski.design(B=instance.B, T=T), exactski.solve(T, instance.B)
    assert best.ratio == best.robustness == solution.ratio
    if 1 < instance.B < best.T:
        assert best.algorithm == {l: chance for l, chance in solution.algorithm.items() if chance}


def test_a_rule_may_have_gaps_and_buy_after_day_B():
    best = exactski.design(B=10, season=12, robustness=2)
    assert list(best.algorithm) == [0, 1, 2, 12] and best.algorithm[5] == 0 and best.algorithm.get(99, 0) == 0


def test_length_costs_nothing():
    far = exactski.design(B=10, season=10**9, robustness=2)
    assert far.ratio == exactski.design(B=10, season=25, robustness=2).ratio
    assert exactski.design(B=10, T=10**17, season=10**17, robustness=2, tail=(20, 0)).ratio == far.ratio
    assert exactski.design(B=10**12, season=10**15, robustness=3, deterministic=True).algorithm == {5 * 10**11 - 1: 1}


@pytest.mark.parametrize(
    "problem",
    [
        {"B": 300, "season": 450, "robustness": "7/4"},
        {"B": "601/3", "season": dict.fromkeys(range(7, 600, 13), 1), "robustness": "1.6"},
        {"B": 150, "season": 200, "robustness": exactski.solve("inf", 150).ratio + Fraction(1, 10**80)},
        {"B": 100, "season": 200, "robustness": exactski.solve("inf", 100).ratio, "tail": (3, "0.9")},
        {"B": 100, "tail": (2, "1e-15")},
        {"B": "1201/3", "T": 700, "tail": [("1.6", "1/2"), (3, "1/50")]},
        {"B": "60." + "0" * 30 + "1", "tail": [(2, "1/10"), (3, "1/100")]},
        {"B": "1." + "0" * 400 + "1", "season": 1, "robustness": "1." + "0" * 400 + "1"},
    ],
)
def test_larger_problems_and_near_ties(problem, tmp_path):
    exactski.design(**problem, certificate=tmp_path / "design.json")
    assert exactski.verify(tmp_path / "design.json")


def test_the_policy_works_wherever_a_policy_does():
    late = exactski.design(B=10, season={19: 1}, robustness=3)
    later = exactski.design(B=10, season={11: 10_000, 17: 100, 23: 1}, robustness=3)
    assert max(later.algorithm) == 23
    for best in (late, later, exactski.design(B=4, T=6, season=6, robustness="3/2")):
        game = {"T": best.T, "B": best.B, "policy": best.policy}
        assert exactski.worst(**game).ratio == exactski.audit(**game).ratio == best.robustness
    assert exactski.cost("inf", 10, late.policy, weather="0" + "1" * 19).ratio == late.ratio
    run = late.policy.run(random.Random(1))
    assert [run.step() for _ in range(30)].index(True) in late.algorithm


def test_results_are_plain_values():
    best = exactski.design(B=10, season=15, robustness=2, tail=(3, "1/5"))
    copy = pickle.loads(pickle.dumps(best))
    assert copy == best != exactski.design(B=10, season=15, robustness=3) and hash(copy) == hash(best)
    assert copy.policy.chances("1101") == best.policy.chances("1101")
    assert best.tails[3] == max(sum(p for l, p in best.algorithm.items() if 3 * k < l + 10 < k + 10) for k in range(11))


def test_every_way_to_give_a_season(cli):
    Path("seen.txt").write_text("3\n30\n0\n30\n3\n")
    Path("histogram.csv").write_text("length,count\n3,7\n30,7\n")
    for season in [[3, 30, 0], {3: 5, 30: 5}, {3: "0.25", "3": 0.25, 30: 0.5}, "seen.txt", Path("histogram.csv")]:
        assert exactski.design(B=10, season=season).ratio == Fraction(16, 13)
    shown = cli("design -B 10 --season seen.txt --robustness 7/4 --tail 10 0 --tail 11 0 --json").json
    assert (shown["ratio"], shown["season"]) == ("708127/511758", {"3": "1/2", "30": "1/2"})


@pytest.mark.parametrize(
    ("limits", "nearest", "met"),
    [
        ("--robustness 3/2", "is 10000000000/6513215599", "--robustness 10000000000/6513215599"),
        ("--season 15 --robustness 1.6 --tail 2 1/10", "is 223/133", "--season 15 --robustness 223/133 --tail 2 1/10"),
        (
            "--tail 3/2 0 --tail 9 0",
            "3/2 with chance 1/2 and a ratio above 9 with chance 0",
            "--tail 3/2 1/2 --tail 9 0",
        ),
        ("--deterministic --tail 1.8 1/2", "is 19/10", "--deterministic --tail 19/10 1/2"),
        ("-B 1000 --robustness 1", "is 1.5815163122, rounded up", "-B 1000 --robustness 1.5815163122"),
        ("-T 5 --robustness 1/2", "is 1", "-T 5 --robustness 1"),
    ],
)
def test_limits_that_no_rule_meets_name_the_nearest(cli, limits, nearest, met):
    design = "design" if "-B" in limits else "design -B 10"
    ran = cli(f"{design} {limits}")
    assert (ran.status, ran.out) == (2, "") and nearest in ran.err
    assert cli(f"{design} {met}").status == 0


@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        ({"season": 0}, "no good day"),
        ({"season": []}, "no good day"),
        ({"season": "1.5"}, "whole number"),
        ({"season": 9, "T": 8}, "past the last day"),
        ({"season": {3: "1/2", 4: "1/4"}}, "sum to"),
        ({"season": {3: 2, 4: -1}}, "negative"),
        ({"season": pandas.Series([3, 30])}, "two ways"),
        ({"season": "missing.csv"}, "cannot read"),
        ({"tail": 2}, "a ratio and a chance"),
        ({"tail": [(2, 0, 1)]}, "a ratio and a chance"),
        ({"tail": ("1/10", 2)}, "ratio first"),
        ({"B": 10**6, "season": 10**7, "robustness": 2}, "past the limit"),
        ({"B": 10_001, "tail": (2, 0)}, "past the limit"),
        ({"B": 5000, "season": 6000, "tail": (2, 0)}, "past the limit"),
    ],
)
def test_bad_input(problem, reason):
    with pytest.raises(InputError, match=reason):
        exactski.design(**{"B": 10} | problem)


def test_the_referee_refuses_what_is_not_shown(monkeypatch):
    problem = Problem(read_game("inf", 6), {12: mpz(1)}, mpq(2), (Tail(mpq(5, 2), mpq(1, 5)),))
    best = optimum.best_rule(problem)
    for rule, reason in [({0: 1}, "robust"), ({0: -1, 5: 3}, "not a mix"), ({99: 1}, "not a mix")]:
        with pytest.raises(ArithmeticError, match=reason):
            achieved(problem, rule)
    with pytest.raises(ArithmeticError, match="tail"):
        achieved(problem, {1: 1, 5: 3})
    with pytest.raises(ArithmeticError, match="negative"):
        forced(problem, best.multipliers._replace(lengths={1: mpz(-1)}))
    assert forced(problem, best.multipliers._replace(tails=({},))) < best.ratio
    monkeypatch.setattr(optimum, "_proposed", lambda problem: ({5: mpz(1)}, best.multipliers))
    with pytest.raises(ArithmeticError, match="not shown to be optimal"):
        optimum.best_rule(problem)


def on_the_frontier(frontier, robustness):
    for (left, above), (right, below) in pairwise(frontier.consistency.items()):
        if robustness <= right:
            return above + (below - above) * (robustness - left) / (right - left)
    return min(frontier.consistency.values())


@settings(max_examples=40)
@given(problems(max_T=9), st.booleans(), st.fractions(0, 2, max_denominator=50))
def test_the_frontier_is_the_worst_prediction_s_optimum(problem, endless, more):
    game = {"B": problem["B"], "T": "inf" if endless else problem["T"]}
    seasons = [problem["season"]] if problem["season"] else range(1, 25 if endless else problem["T"] + 1)
    frontier = exactski.frontier(**game, season=problem["season"])
    assert min(frontier.consistency) == exactski.solve(**game).ratio
    slopes = [(c2 - c1) / (r2 - r1) for (r1, c1), (r2, c2) in pairwise(frontier.consistency.items())]
    assert all(steeper < flatter for steeper, flatter in pairwise([*slopes, 0]))
    for robustness in (min(frontier.consistency) + more**4, max(frontier.consistency) + 1):
        best = max(exactski.design(**game, season=season, robustness=robustness).ratio for season in seasons)
        assert on_the_frontier(frontier, robustness) == best


@pytest.mark.parametrize(("B", "T"), [(23, "inf"), ("61/3", "inf"), ("19.01", 30), (20, 39), (20, 40), ("41/2", 21)])
def test_the_long_season_s_frontier_matches_each_designed_rule(B, T):
    game = {"B": B, "T": T, "season": 100 if T == "inf" else T}
    corners = exactski.frontier(**game).consistency
    between = [(2 * left + right) / 3 for left, right in pairwise([*corners, 99])]
    points = exactski.frontier(**game, robustness=[*corners, *between]).consistency
    assert points == {cap: exactski.design(**game, robustness=cap).ratio for cap in points}
    assert all(points[cap] == on_the_frontier(exactski.frontier(**game), cap) for cap in between[:3])
    assert corners.items() <= points.items()


def test_the_referee_refuses_a_wrong_pace():
    problem = Problem(read_game("inf", 3))
    assert long_season_ratios(problem, [4, 6, 9], [mpq(27, 19), mpq(3)]) == [mpq(27, 19), 1]
    for pace in ([4, 6, 8], [4, 7, 9], [-4, -6, -9], [0, 0, 0]):
        with pytest.raises(ArithmeticError, match="same ratio"):
            long_season_ratios(problem, pace, [mpq(27, 19)])
    with pytest.raises(ArithmeticError, match="robust"):
        long_season_ratios(problem, [4, 6, 9], [mpq(7, 5)])


def test_a_short_prediction_can_be_the_worst():
    assert exactski.design(B="3/2", season=100, robustness="3/2").ratio == 1
    assert exactski.frontier(B="3/2", robustness="3/2").consistency == {Fraction(3, 2): Fraction(9, 8)}


def test_the_published_rules_beside_the_frontier(cli):
    table = cli("frontier -B 10 --robustness 29/10 100000/40951 --json").json["consistency"]
    assert table == {"100000/40951": "50000/40951", "29/10": "381883/328050"}
    assert cli("frontier -B 10 --robustness 1.5").status == cli("frontier -B 5000").status == 2


def test_a_design_with_no_tail_loads_no_numpy():
    code = "import exactski, sys; exactski.design(B=99, season=150, robustness=2); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@given(st.integers(1, 6), st.integers(1, 6), st.data())
def test_matrix_games(height, width, data):
    row = st.lists(st.fractions(-2, 2, max_denominator=3).map(mpq), min_size=width, max_size=width)
    matrix = data.draw(st.lists(row, min_size=height, max_size=height))
    ours, theirs = exact_mixes(matrix)
    assert sum(ours) == sum(theirs) == 1 and min(ours + theirs) >= 0
    guaranteed = max(sum(x * row[j] for x, row in zip(ours, matrix, strict=True)) for j in range(width))
    assert guaranteed == min(sum(y * entry for y, entry in zip(theirs, row, strict=True)) for row in matrix)


@pytest.mark.parametrize("start", [None, Basis((0,), (0,)), Basis((2,), (1,)), Basis((0, 2), (0, 1))])
def test_the_simplex_method_starts_anywhere(start):
    # Minimise 2x + 3y, for x + y ≥ 4, x + 3y ≥ 6 and x - y ≤ 9.
    vertex = minimise(Programme([2, 3], [[-1, -1], [-1, -3], [1, -1]], [-4, -6, 9]), start)
    assert (vertex.x, vertex.duals) == ([3, 1], [mpq(3, 2), mpq(1, 2), 0])
