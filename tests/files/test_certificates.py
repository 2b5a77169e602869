import copy
import json
import shutil
import subprocess
import sys
from fractions import Fraction
from itertools import accumulate
from pathlib import Path

import definitions
import gmpy2
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from solutions.test_design import problems

import exactski
from exactski import checker
from exactski.referee.subgames import READINGS
from exactski.testing.strategies import instances, policies, weather

STORED = {file.stem[12:]: file for file in sorted(Path(__file__).parent.parent.glob("fixtures/certificate-*.json"))}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("certificates") / "certificate.json"


@pytest.mark.parametrize("kind", STORED)
def test_a_lone_copy_of_the_checker_accepts_the_stored_certificates(kind, tmp_path):
    lone = [sys.executable, "-I", "-S", shutil.copy(checker.__file__, tmp_path)]
    done = subprocess.run([*lone, STORED[kind]], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, f"Verified. {exactski.verify(STORED[kind]).statement}\n")
    assert subprocess.run([*lone, __file__], capture_output=True).returncode == 2


@given(instances(max_T=12), st.booleans())
def test_solutions_verify(file, instance, endless):
    result = exactski.solve("inf" if endless else instance.T, instance.B, certificate=file)
    assert exactski.verify(file).statement.endswith(f"is exactly {result.ratio}.")


@given(instances(max_T=7), st.sampled_from(READINGS), st.data())
def test_subgames_verify(file, instance, reading, data):
    history = data.draw(weather(instance.T))[: data.draw(st.integers(0, instance.T - 1))]
    policy = data.draw(st.sampled_from(["subgame", "worst-case", "resolving"]) | policies(*instance))
    result = exactski.subgame(*instance, history, policy, reading, certificate=file)
    assert f"has value exactly {result.value};" in exactski.verify(file).statement


@given(instances(max_T=14), st.sampled_from([0, 0, "1/7", "0.9", 1]), st.sampled_from(["1e-3", "1e-9", "1e-14"]))
def test_priors_verify(file, instance, delta, eps):
    result = exactski.prior(*instance, eps, delta, certificate=file)
    assert f"is from {result.lower} " in exactski.verify(file).statement


def test_a_prior_of_many_points_verifies(file):
    assert len(exactski.prior(100, 25, "0.03", method="weights", certificate=file).prior) > 100
    assert exactski.verify(file)


def test_every_counterexample_verifies(tmp_path):
    for claim in exactski.prove(["lemma-25", "lemma-25-committed", "never-worse"], certificates=tmp_path).claims:
        said = [exactski.verify(file).statement for file in tmp_path.glob(f"{claim.id}-?.json")]
        assert said and all("not optimal" in statement or "more than" in statement for statement in said)


def test_certificates_past_4300_digits(cli):
    price = "30." + "1" * 200
    ratio = cli(f"solve -T 70 -B {price} --certificate long.json --json").json["ratio"]
    assert len(ratio) > 8600 and ratio in cli("verify long.json").out


def test_solutions_with_over_a_thousand_entries(cli):
    assert len(cli("solve -T inf -B 1002 --certificate many.json --json").json["algorithm"]) == 1002
    assert cli("verify many.json").status == 0


def places(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from places(node[key], (*path, key))


def variations(value):
    other = [None, True, 0, -1, 1.0, "", "0", "1", "inf", "1/0", [], {}, *READINGS, "worst-case", *checker.KINDS]
    other += ["deterministic", "randomised"]
    if type(value) is int:
        return [value - 1, value + 1, 10**30, *other]
    if isinstance(value, str) and value[:1].isdigit():
        near = [str(Fraction(value) * (1 + side * Fraction(1, 10**n))) for side in (-1, 1) for n in (1, 7, 40)]
        return [*near, value[::-1], value[:-1], value + "0", value + "1", *other]
    return other


def altered(certificate):
    """Each field in turn: changed, removed, renamed, or swapped with a neighbour."""
    for *path, key in filter(None, places(certificate)):

        def fresh(path=path):
            parent = whole = copy.deepcopy(certificate)
            for step in path:
                parent = parent[step]
            return whole, parent

        _, original = fresh()
        for value in variations(original[key]):
            whole, parent = fresh()
            parent[key] = value
            yield whole
        for name in [None, *variations(key)[:10]] if isinstance(key, str) else [None]:
            whole, parent = fresh()
            moved = parent.pop(key)
            if name is not None:
                parent[str(name)] = moved
            yield whole
        for other in original if isinstance(original, dict) else range(len(original)):
            whole, parent = fresh()
            parent[key], parent[other] = parent[other], parent[key]
            yield whole


def is_true(data):
    T, B = data["T"], Fraction(data["B"])
    if data["kind"] == "solve":
        return Fraction(data["ratio"]) == (exactski.solve(T, B).ratio if T == "inf" else definitions.lp_value(T, B))
    if data["kind"] == "design":
        season = {k: int(weight) for k, weight in data["season"].items()}
        if "inf" in season:  # It costs any rule that is worth playing what a very long season does.
            season[10**17] = season.pop("inf")
        tails = [(tail["ratio"], tail["chance"]) for tail in data["tails"] if Fraction(tail["chance"]) < 1]
        limits = {"robustness": data["robustness"], "tail": tails, "deterministic": data["among"] == "deterministic"}
        return Fraction(data["ratio"]) == exactski.design(B=B, T=T, season=season or None, **limits).ratio
    if data["kind"] == "prior":
        best = exactski.prior(T, B, "1e-45", data["delta"])
        return Fraction(data["lower"]) <= best.upper and best.lower <= Fraction(data["upper"])
    if data["kind"] == "comparison":
        costs = [
            exactski.iid(T, B, name, data["p"]) if data["p"] else exactski.cost(T, B, name, weather=data["weather"])
            for name in ("subgame", "worst-case")
        ]
        return Fraction(data["subgame_cost"]) == costs[0].cost > costs[1].cost == Fraction(data["worst_case_cost"])
    result = exactski.subgame(T, B, data["history"], data["policy"], data["reading"])
    return result.value == Fraction(data["value"]) and result.policy_ratio >= Fraction(data["policy_ratio"])


def assert_no_alteration_proves_a_falsehood(file):
    accepted, rejected = {}, 0
    for data in altered(json.loads(file.read_text())):
        try:
            accepted[checker.check(json.dumps(data).encode())] = data
        except (checker.Rejected, checker.Malformed, checker.Undecided) as reason:
            rejected += bool(str(reason))
    assert rejected > 100
    assert [statement for statement, data in accepted.items() if not is_true(data)] == []


@pytest.mark.parametrize("kind", STORED)
def test_no_alteration_of_a_stored_certificate_proves_a_falsehood(kind):
    assert_no_alteration_proves_a_falsehood(STORED[kind])


@settings(max_examples=20)
@given(instances(max_T=5), st.sampled_from(["solve", "prior", *READINGS]), st.data())
def test_no_alteration_proves_a_falsehood(file, instance, kind, data):
    if kind in READINGS:
        exactski.subgame(*instance, data.draw(weather(instance.T))[2:], reading=kind, certificate=file)
    else:
        getattr(exactski, kind)(*instance, certificate=file)
    assert_no_alteration_proves_a_falsehood(file)


@settings(max_examples=12)
@given(problems(max_T=6))
def test_no_alteration_of_a_design_proves_a_falsehood(file, problem):
    try:
        exactski.design(**problem, certificate=file)
    except exactski.InputError:
        reject()
    assert_no_alteration_proves_a_falsehood(file)


@pytest.mark.parametrize("among", ["randomised", "deterministic"])
def test_a_rule_that_is_only_feasible_is_not_certified_best(file, among):
    exactski.design(B=6, season=12, robustness=2, deterministic=among == "deterministic", certificate=file)
    second_best = json.loads(file.read_text()) | {"algorithm": {"5": "1"}, "ratio": "11/6"}
    with pytest.raises(checker.Rejected, match=r"do not force|another buy day"):
        checker.check(json.dumps(second_best).encode())


@given(st.lists(st.integers(-50, 50), min_size=1, max_size=7), st.fractions(0, 1, max_denominator=30), st.data())
def test_a_part_of_a_polynomial_has_its_values(polynomial, t, data):
    def value(coefficients, p):
        return sum(c * p**g * (1 - p) ** (len(polynomial) - 1 - g) for g, c in enumerate(coefficients))

    u, long_integer = data.draw(st.fractions(0, 1)), data.draw(st.sampled_from([int, gmpy2.mpz]))
    game = checker.Game(1, Fraction(1), checker.Budget(0), long_integer)
    assert checker.negative_at(polynomial, t, game) == (value(polynomial, t) < 0)
    factor = t.denominator ** (len(polynomial) - 1)
    assert value(map(int, checker.left_part(polynomial, t, game)), u) == factor * value(polynomial, t * u)
    assert value(map(int, checker.right_part(polynomial, t, game)), u) == factor * value(polynomial, t + (1 - t) * u)


@given(instances(max_T=12), st.fractions("1/100", 1, max_denominator=100), st.data())
def test_the_bound_on_the_informed_optimum_holds(instance, p, data):
    T, B = instance
    optimum = Fraction(0)
    for _ in range(T):
        optimum = (1 - p) * min(B, optimum) + p * min(B, 1 + optimum)
    game = checker.Game(T, B, checker.Budget(0))
    k = checker.last_buying_day(game, p)

    def bound(first, last):
        terms = enumerate(checker.under_optimum(game, first, last))
        return p * sum(c * p**g * (1 - p) ** (T - 1 - g) for g, c in terms) / B.denominator

    assert bound(k, k) == optimum == p * checker.optimum_over_p(game, p)
    if 1 <= k < T:
        assert bound(data.draw(st.integers(1, k)), data.draw(st.integers(k, T - 1))) <= optimum


LONG_PRICE = f"{5 * 10**998 + 1}/{10**998}"
SOLVE = {"kind": "solve", "T": 10**6, "B": "3", "ratio": "2", "adversary": {"1": "1"}}
PRIOR = {"kind": "prior", "T": 2000, "B": "3", "delta": "0", "lower": "1", "upper": "3", "prior": {"1": "1"}}
PRIOR["mix"] = [{"weight": "1", "thresholds": [1] * 2000}]
COMPARISON = {"kind": "comparison", "T": 12, "weather": None, "p": "1/3", "subgame_cost": "2", "worst_case_cost": "1"}
DESIGN = json.loads(STORED["design"].read_text()) | {"robustness": None, "tails": [], "B": "9" * 50_000}


def primes(count):
    return accumulate(range(count), lambda prime, _: gmpy2.next_prime(prime), initial=2)


@pytest.mark.parametrize(
    "make",
    [
        lambda: SOLVE | {"algorithm": {str(l): f"1/{prime}" for l, prime in enumerate(primes(50_000))}},
        lambda: SOLVE | {"algorithm": {"0": "1/" + "7" * 50_000} | {str(l): "1/3" for l in range(1, 50_000)}},
        lambda: PRIOR | {"delta": f"1/{10**100}"},
        lambda: PRIOR | {"B": LONG_PRICE},
        lambda: PRIOR | {"prior": {f"1/{10**200}": "1"}},
        lambda: COMPARISON | {"B": "5" + "0" * 49_000 + "1/1" + "0" * 49_001},
        lambda: DESIGN | {"season": {str(k): "1" for k in range(1, 20_000)}},
    ],
)
def test_a_small_file_that_asks_for_minutes_is_refused_and_not_called_false(cli, make):
    Path("costly.json").write_text(json.dumps({"format": checker.FORMAT} | make()))
    ran = cli("verify costly.json")
    assert (ran.status, ran.out) == (2, "") and "not decided" in ran.err


def test_a_comparison_at_a_long_price_is_decided():
    with pytest.raises(checker.Rejected, match="costs are wrong"):
        checker.check(json.dumps({"format": checker.FORMAT, "B": LONG_PRICE} | COMPARISON).encode())


def test_running_out_of_cuts_is_not_called_false(cli, monkeypatch):
    monkeypatch.setattr(checker, "MAX_CUT_DEPTH", 1)
    ran = cli(f"verify {STORED['prior']}")
    assert ran.status == 2 and "too close" in ran.err


def test_a_long_check_says_so_before_it_starts(cli, monkeypatch):
    def started(*arguments):
        raise checker.Rejected("stopped")

    Path("long.json").write_text(json.dumps({"format": checker.FORMAT} | PRIOR))
    monkeypatch.setattr(checker, "least_against", started)
    ran = cli("verify long.json")
    assert "stopped" in ran.out and ran.err.count("min or more") == 1
    assert "min or more" not in cli(f"verify {STORED['solve']}").err


@pytest.mark.parametrize("arguments", [{"B": 2, "delta": "1e-1200"}, {"B": "2." + "0" * 1200 + "1"}])
def test_long_arguments_give_a_certificate_that_verifies(file, arguments):
    exactski.prior(T=3, **arguments, certificate=file)
    assert exactski.verify(file)


@pytest.mark.parametrize(
    "line",
    [
        "prior -T 3 -B 2 --delta 1e-60000",
        "prior -T 300 -B 300 --delta 1e-900",
        "solve -T inf -B 5000",
        "design -B 5000 --season 9000 --robustness 1.6",
    ],
)
def test_a_certificate_that_would_be_refused_is_not_written(cli, line):
    ran = cli(f"{line} --certificate refused.json")
    assert ran.status == 2 and "certificate" in ran.err and not list(Path().iterdir())


@pytest.mark.parametrize(("field", "step"), [("lower", 1), ("upper", -1)])
def test_prior_bounds_cannot_be_tightened(cli, field, step):
    data = json.loads(STORED["prior"].read_text())
    middle = exactski.prior(data["T"], data["B"], "1e-25").lower
    data["lower"], data["upper"] = "1", "2"
    Path("tight.json").write_text(json.dumps(data | {field: str(middle + Fraction(step, 10**20))}))
    ran = cli("verify tight.json")
    assert ran.status == 1 and f"`{field}`" in ran.out


@pytest.mark.parametrize("long_integer", [int, gmpy2.mpz])
@pytest.mark.parametrize(("B", "delta"), [("1.1", 0), (3, 0), ("17.3", "1/3"), (25, 0), ("58.5", 0)])
def test_a_long_prior_holds_and_its_bounds_cannot_be_swapped(file, B, delta, long_integer):
    """At this T the checker chooses where to cut. A bound moved past the other one is false."""
    result = exactski.prior(64, B, delta=delta, certificate=file)
    assert checker.check_file(file, long_integer=long_integer) == exactski.verify(file).statement
    tiny = Fraction(1, 10**15)
    for field, value in {"upper": result.lower - tiny, "lower": result.upper + tiny}.items():
        content = json.dumps(json.loads(file.read_text()) | {field: str(value)}).encode()
        with pytest.raises(checker.Rejected, match=f"`{field}`"):
            checker.check(content, long_integer=long_integer)


@pytest.mark.parametrize("degree", [8, 80])
@pytest.mark.parametrize("dip", [Fraction(1, 10**6), Fraction(2, 7), Fraction(9999, 10_000)])
@pytest.mark.parametrize("lift", [1, -1])
def test_a_narrow_dip_below_zero_is_found(degree, dip, lift):
    """The polynomial is 10^30 (denominator · p - numerator)^2 + lift."""
    factors = [10**30 * dip.numerator**2 + lift, -2 * 10**30 * dip.numerator * dip.denominator]
    factors.append(10**30 * dip.denominator**2)
    powers = [checker.monomial(i, 0, degree) for i in range(3)]
    polynomial = [sum(f * power[g] for f, power in zip(factors, powers, strict=True)) for g in range(degree + 1)]
    game = checker.Game(1, Fraction(1), checker.Budget(0))
    assert checker.nonnegative(polynomial, Fraction(0), Fraction(1), checker.MAX_CUT_DEPTH, game) is (lift > 0)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda text: "", "empty"),
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "{}", "format"),
        (lambda text: text.replace('"kind"', '"T": 1, "kind"'), "twice"),
        (lambda text: text.replace('"ratio": "', '"ratio": "' + "9" * 60_000), "at most 50,000 digits"),
        (lambda text: text + " " * 200_000, "larger than"),
    ],
)
def test_broken_files_are_refused_with_the_reason(cli, monkeypatch, change, reason):
    monkeypatch.setattr(checker, "MAX_FILE_BYTES", 200_000)
    Path("broken.json").write_text(change(STORED["solve"].read_text()))
    ran = cli("verify broken.json")
    assert (ran.status, ran.out) == (2, "") and reason in ran.err


def test_a_failed_write_leaves_the_old_file_whole(cli, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    Path("kept.json").write_text("old")
    monkeypatch.setattr("os.fsync", disk_full)
    assert cli("solve -T 5 -B 3 --certificate kept.json").status == 2
    assert {file.name: file.read_text() for file in Path().iterdir()} == {"kept.json": "old"}


def test_no_limit_decides_what_the_budget_would_not(cli, monkeypatch, capsys):
    monkeypatch.setattr(checker, "STEPS_FOR_ANY_FILE", 0)
    monkeypatch.setattr(checker, "STEPS_FOR_EACH_BYTE", 1)
    file = str(shutil.copy(STORED["subgame"], "stored.json"))
    refused = cli(f"verify {file}")
    assert refused.status == checker.main([file]) == 2 and "--no-limit" in refused.err
    assert cli(f"verify {file} --no-limit").status == checker.main(["--no-limit", file]) == 0
