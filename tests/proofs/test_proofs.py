"""Every script gives its verdict, and fails when what it checks is perturbed."""

import importlib
import random
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import claims_table
import pytest
from recheck import by_z3

import exactski
from exactski.model import game
from exactski.prover import instances, paper, scripts
from exactski.prover.catalogue import CLAIMS, SCRIPTS, script
from exactski.prover.export import smtlib
from exactski.prover.rules import each_day, expectation
from exactski.prover.search import points
from exactski.solutions import forms, named_policies
from exactski.solutions.iid import bayes

REFUTED = {"lemma-25", "lemma-25-committed", "never-worse", "wei-zhang-limits"}
VERIFIED = {"lemma-6", "lemma-7", "lemma-8", "lemma-12", "theorem-13", "lemma-14", "theorem-17", "side-conditions"}
VERIFIED |= {"resolving", "section-5-order", "section-5-patterns", "section-5-low-prices"}
PROVED = [claim for claim in CLAIMS if claim not in REFUTED | VERIFIED]


def test_every_script_is_a_claim():
    assert sorted(SCRIPTS.glob("*.py")) == sorted(map(script, CLAIMS))


def test_the_scripts_use_public_imports_alone():
    lines = {line for claim in CLAIMS for line in script(claim).read_text(encoding="utf-8").splitlines()}
    ours = {line.split()[1] for line in lines if line.startswith(("from exactski", "import exactski"))}
    assert ours == {"exactski", "exactski.prover"}


def test_the_verdicts(monkeypatch):
    """The claims page and Z3's re-check are tested here too, while the run and its cases are still cached."""
    monkeypatch.setattr(smtlib, "shortened", lambda query, found: found)
    verdicts = dict.fromkeys(PROVED, "proved") | dict.fromkeys(VERIFIED, "verified") | dict.fromkeys(REFUTED, "refuted")
    assert {name: claim.verdict for name, claim in claims_table.claims().items()} == verdicts
    assert not any(claim.trusted for claim in claims_table.claims().values())
    assert claims_table.PAGE.read_text(encoding="utf-8") == claims_table.current_page(), "run tests/claims_table.py"
    texts = {text for claim in PROVED for text in scripts.run(claim, 2, False, True).smtlib.values()}
    assert {by_z3(text) for text in texts} == {"unsat"}


def test_a_script_runs_alone(tmp_path):
    done = subprocess.run([sys.executable, script("lemma-25")], capture_output=True, encoding="utf-8", cwd=tmp_path)
    assert done.returncode == 0
    assert "On 1100 the ratio is 1 + (3/4)·q." in done.stdout


def nudged(right):
    """Off by a millionth, in whatever kind of number it computes with."""
    return lambda *arguments: right(*arguments) * 999_999 / 1_000_000


def instead(other):
    return lambda right: other


def as_worst_case(right):
    return lambda game, day, goods: forms.eta(game, goods)


def negative_late(right):
    return lambda game, day, goods: game.cases(
        ((day > 90) & (day < game.T), lambda: Fraction(-1, 4)), (True, lambda: right(game, day, goods))
    )


def random_table(right):
    rng = random.Random(0)
    return lambda *arguments: [[Fraction(rng.randint(10, 30), 10) for _ in row] for row in right(*arguments)]


def with_policy(name):
    return lambda right: lambda T, B, *rest: replace(right(T, B, *rest), policy=exactski.policy(T, B, name))


def dearer(right):
    return lambda B, *rest: right(2 * B + 1, *rest)


def off_by_a_little(field):
    def perturb(right):
        return lambda *arguments: replace(
            found := right(*arguments), **{field: getattr(found, field) + Fraction(1, 10**9)}
        )

    return perturb


def never_buying(right):
    return lambda game, p: game.T * p


PERTURBATIONS = [
    ("payoff-matrix", game, "payoff", nudged),
    ("payoff-matrix", each_day, "advance", dearer),
    ("payoff-matrix", game, "hindsight", instead(lambda game, k: game.least(k, game.ceil))),
    ("dominance", game, "pure_cost", lambda right: lambda game, l, k: right(game, l, k) - k / 1000),
    ("dominance", game, "pure_cost", lambda right: lambda game, l, k: right(game, l, k) + l / 1000),
    ("lemma-21", game, "pure_cost", nudged),
    ("lemma-21", forms, "adversary", nudged),
    *(("theorem-22", forms, name, nudged) for name in ("algorithm", "adversary", "short_ratio", "long_ratio")),
    ("theorem-22", forms, "short", instead(lambda game: game.ceil + game.floor >= game.T + 2)),
    *(("ratios", forms, name, nudged) for name in ("long_ratio", "algorithm")),
    ("classical-limit", forms, "classical_ratio", nudged),
    ("corollary-23", forms, "eta", nudged),
    ("side-conditions", exactski, "policy", lambda right: lambda T, B, **rule: right(T, B, "worst-case")),
    ("lemma-24", forms, "eta", nudged),
    ("lemma-25", points, "prices", instead(lambda T: [2, T])),
    ("lemma-25-impossible", forms, "subgame_value", nudged),
    ("lemma-25-extremes", named_policies, "lemma_25_chance", as_worst_case),
    ("lemma-25-reordered", named_policies, "lemma_25_chance", as_worst_case),
    ("lemma-25-gap", named_policies, "lemma_25_chance", nudged),
    ("lemma-25-committed", instances, "gaps", lambda right: lambda T, B, _, reading: right(T, B, "resolving", reading)),
    ("lemma-25-worst-case", named_policies, "lemma_25_chance", nudged),
    ("resolving", named_policies.Resolving, "step", instead(lambda policy, state, good: (policy.game.B * 0, state))),
    ("never-worse", named_policies, "lemma_25_chance", as_worst_case),
    ("theorem-26", named_policies, "lemma_25_chance", as_worst_case),
    ("theorem-26", named_policies, "lemma_25_chance", negative_late),
    ("theorem-26-bound", forms, "short_ratio", instead(lambda game: game.B / game.B)),
    ("lemma-6", instances, "utilities", random_table),
    ("lemma-7", instances, "utilities", random_table),
    ("lemma-8", exactski, "prior", with_policy("worst-case")),
    ("theorem-10", bayes, "cost_until", nudged),
    ("theorem-10", bayes, "optimal_cost", never_buying),
    ("theorem-10-range", bayes, "last_buying_day", lambda right: lambda game, p: right(game, p) - 1),
    ("bad-days", each_day, "advance", dearer),
    ("lemma-12", instances, "best_response", lambda right: lambda *a: (0, right(*a)[1] - {"101"})),
    ("theorem-13", exactski, "prior_response", off_by_a_little("ratio")),
    ("lemma-14", exactski, "iid", off_by_a_little("cost")),
    ("lemma-15", expectation, "advance", dearer),
    ("lemma-16", bayes, "cover_spacing", instead(lambda game, eps: eps)),
    ("property-4", bayes, "optimal_cost", instead(lambda game, p: p)),
    ("theorem-17", bayes, "cover_spacing", lambda right: lambda game, eps: 2 * right(game, eps)),
    ("theorem-17", instances, "utilities", random_table),
    ("section-5-order", exactski, "prior", with_policy("worst-case")),
    ("section-5-worst-p", bayes, "optimal_cost", never_buying),
    ("section-5-patterns", exactski, "prior", with_policy("subgame")),
    ("section-5-low-prices", exactski, "prior", with_policy("subgame")),
]


@pytest.fixture
def perturbed():
    """The paper's quantities are made from the closed forms on import, so they are made again."""
    original = dict(vars(paper))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(points, "SEARCH_SECONDS", 0)
        patch.setattr(points, "samples", lambda case: [])

        def apply(owner, name, perturb):
            patch.setattr(owner, name, perturb(getattr(owner, name)))
            if owner in (game, forms, bayes, named_policies):
                importlib.reload(paper)

        yield apply
    vars(paper).update(original)


def test_every_claim_is_perturbed():
    assert {claim for claim, *_ in PERTURBATIONS + MISPRINTS} == set(CLAIMS)


MISPRINTS = [
    ("karlin", "last=B), ratio,", "last=B), ratio - Rational(1, 10**6),", "refuted"),
    ("karlin", "T >= 2 * B", "T >= 2 * B - 2", "refuted"),
    ("karlin", "E / (E - 1)", "Rational(158, 100)", "refuted"),
    ("purohit-deterministic", "1 + 1 / lam,", "1 / lam,", "refuted"),
    ("purohit-deterministic", "((1 - lam) * Min", "(9 * Min", "refuted"),
    ("purohit-randomised", "(1 + 1 / B) / (1 - exp(1 / B - lam))", "1 / (1 - exp(-lam))", "refuted"),
    ("purohit-randomised", "smooth * (1 + Abs", "(1 + Abs", "refuted"),
    ("wei-zhang-deterministic", "(r - 1) - 1) / B", "(r - 1) + 1) / B", "refuted"),
    ("wei-zhang-randomised", "no_algorithm_beats(n * r / B,", "no_algorithm_beats(n * r / (B - 1),", "refuted"),
    ("wei-zhang-limits", "1 + 1 / (r - 1), given", "1, given", "failed"),
    ("gollapudi-panigrahi", "rule, GoldenRatio,", "rule, Rational(1617, 1000),", "refuted"),
]


@pytest.mark.parametrize(("claim", "right", "wrong", "verdict"), MISPRINTS)
def test_a_misprinted_theorem_of_the_field_fails(claim, right, wrong, verdict, tmp_path):
    source = script(claim).read_text(encoding="utf-8").replace("import exactski\n", "from sympy import Rational\n")
    assert source.count(right) == 1
    (tmp_path / "misprinted.py").write_text(source.replace(right, wrong), encoding="utf-8")
    assert exactski.prove(tmp_path / "misprinted.py").claims[0].verdict == verdict


@pytest.mark.parametrize(
    ("claim", "owner", "name", "perturb"), PERTURBATIONS, ids=[f"{row[0]}-{row[2]}" for row in PERTURBATIONS]
)
def test_a_perturbed_proof_fails(claim, owner, name, perturb, perturbed):
    """A proof for all T must fail in an obligation, and not only in its enumeration."""
    perturbed(owner, name, perturb)
    found = scripts.run(claim, None, False, False).claim
    assert found.verdict == "failed"
    assert found.statements[-1].name != "the script"
    assert claim not in PROVED or not found.checks


def test_a_claim_falls_with_one_that_it_uses(cli, perturbed):
    perturbed(bayes, "optimal_cost", never_buying)
    ran = cli("prove lemma-16 theorem-17 --json")
    assert (ran.status, [claim["verdict"] for claim in ran.json["claims"]]) == (1, ["failed", "failed"])


def test_max_T_changes_the_work_and_the_scope():
    shallow, deep = (exactski.prove("lemma-14", max_T=T).claims[0] for T in (3, 6))
    assert (shallow.scope, deep.scope) == ("T ≤ 3, grid of B", "T ≤ 6, grid of B")
    assert shallow.checks < deep.checks


def test_the_smallest_counterexample():
    (found,) = exactski.prove("lemma-25", max_T=1).claims[0].counterexamples
    assert (found.T, found.B, found.history, found.value) == (4, Fraction(5, 2), "1", Fraction(28, 19))


def test_the_report_keeps_our_additions_apart(cli):
    lines = cli("prove lemma-25 never-worse").out.splitlines()
    assert (lines[2][:9], lines[5][:13]) == ("Section 4", "Our additions")
    assert lines[-1] == f"exactski {exactski.__version__}: 2 refuted (1 of the refuted is not stated in the paper)."


def test_several_cores_give_the_same_claims():
    claims = ["never-worse", "side-conditions", "dominance"]
    assert exactski.prove(claims, jobs=2) == exactski.prove(claims)
