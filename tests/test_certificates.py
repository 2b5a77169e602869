import copy
import json
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import definitions
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactski
from exactski import checker
from exactski.referee.subgames import READINGS
from exactski.testing.strategies import instances, policies, weather

STORED = {file.stem[12:]: file for file in sorted(Path(__file__).parent.glob("fixtures/certificate-*.json"))}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("certificates") / "certificate.json"


@pytest.mark.parametrize("kind", checker.FIELDS)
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
    other = [None, True, 0, -1, 1.0, "", "0", "1", "inf", "1/0", [], {}, *READINGS, "worst-case", *checker.FIELDS]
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
        except checker.Rejected as reason:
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


@pytest.mark.parametrize(("field", "step"), [("lower", 1), ("upper", -1)])
def test_prior_bounds_cannot_be_tightened(cli, field, step):
    data = json.loads(STORED["prior"].read_text())
    middle = exactski.prior(data["T"], data["B"], "1e-25").lower
    data["lower"], data["upper"] = "1", "2"
    Path("tight.json").write_text(json.dumps(data | {field: str(middle + Fraction(step, 10**20))}))
    ran = cli("verify tight.json")
    assert ran.status == 1 and f"`{field}`" in ran.out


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
    monkeypatch.setattr(checker, "MAX_BYTES", 200_000)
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
