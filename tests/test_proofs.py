"""Every script gives its verdict, and fails when what it checks is perturbed."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest
from gmpy2 import mpq

import exactski
from exactski.model import game, iid
from exactski.model.policy import CountPolicy
from exactski.prover import finite, scopes, sums
from exactski.prover.proof import SCRIPTS, Failure, Proof, script
from exactski.prover.runner import CLAIMS, run_claim
from exactski.referee import response
from exactski.solutions import bayes, equilibrium, forms, policies, prior
from exactski.solutions.hedge import Hedge


def test_every_script_is_a_claim():
    assert sorted(SCRIPTS.glob("*.py")) == sorted(map(script, CLAIMS))


def test_a_script_runs_alone(tmp_path):
    done = subprocess.run([sys.executable, script("lemma-25")], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0
    assert "On 1100 the ratio is 1 + (3/4)·q." in done.stdout


def nudged(right):
    """Off by a millionth, in whatever kind of number it computes with."""
    return lambda *arguments: right(*arguments) * 999_999 / 1_000_000


def timid(right):
    return lambda game: CountPolicy(game, "subgame", nudged(right(game).rule))


def instead(other):
    return lambda right: other


def first_answer_wrong(right):
    return lambda *arguments: (nudged(lambda: right(*arguments)[0])(), right(*arguments)[1])


def playing(policy):
    return lambda right: lambda game: replace(right(game), policy=policy(game))


PERTURBATIONS = [
    ("payoff-matrix", game, "payoff", nudged),
    ("payoff-matrix", game, "advance", lambda right: lambda B, *rest: right(B + 1, *rest)),
    ("payoff-matrix", game, "hindsight", instead(lambda game, k: game.least(k, game.ceil))),
    ("dominance", game, "pure_cost", lambda right: lambda game, l, k: right(game, l, k) - k / 1000),
    ("dominance", game, "pure_cost", lambda right: lambda game, l, k: right(game, l, k) + l / 1000),
    ("lemma-21", game, "pure_cost", nudged),
    ("lemma-21", forms, "adversary", nudged),
    *(("theorem-22", forms, name, nudged) for name in ("algorithm", "adversary", "short_ratio", "long_ratio")),
    *(("theorem-22", sums, name, nudged) for name in ("bought", "season_cost", "longer", "ended", "reply_ratio")),
    ("theorem-22", forms, "short", instead(lambda game: game.ceil + game.floor >= game.T + 2)),
    ("ratios", forms, "long_ratio", nudged),
    ("classical-limit", forms, "classical_ratio", nudged),
    ("corollary-23", forms, "eta", nudged),
    ("side-conditions", forms, "short_ratio", instead(lambda game: mpq(1))),
    ("lemma-24", forms, "eta", nudged),
    ("lemma-25", scopes, "prices", instead(lambda T: [2, T])),
    ("lemma-25-impossible", Hedge, "adversary", instead(lambda hedge: {hedge.days: mpq(1)})),
    ("lemma-25-extremes", policies, "lemma_25", timid),
    ("lemma-25-reordered", policies, "lemma_25", timid),
    ("lemma-25-reordered", policies, "lemma_25", instead(equilibrium.WorstCase)),
    ("lemma-25-committed", policies, "lemma_25", instead(policies.Resolving)),
    ("lemma-25-worst-case", policies, "lemma_25", timid),
    ("resolving", policies, "Resolving", instead(policies.lemma_25)),
    ("never-worse", policies, "lemma_25", instead(equilibrium.WorstCase)),
    ("theorem-26", policies, "lemma_25_chance", instead(lambda game, day, goods: forms.eta(game, goods))),
    ("theorem-26", policies, "lemma_25", instead(equilibrium.WorstCase)),
    ("theorem-26-bound", policies, "lemma_25", instead(equilibrium.WorstCase)),
    ("lemma-6", finite, "cover_error", nudged),
    ("lemma-7", finite, "cover_error", lambda right: lambda table: right(table) / 2),
    ("lemma-8", finite, "utilities", lambda right: lambda game, **bad: right(game, **bad)[: None if bad else 1]),
    ("theorem-10", bayes, "cost_until", nudged),
    ("theorem-10", bayes, "last_buying_day", lambda right: lambda game, p: max(0, right(game, p) - 1)),
    ("lemma-12", response, "best_response", lambda right: lambda *a: (0, {h for h in right(*a)[1] if h != "101"})),
    ("theorem-13", bayes, "best_response", first_answer_wrong),
    ("lemma-14", iid, "advance", lambda right: lambda B, *rest: right(B + 1, *rest)),
    ("lemma-15", scopes, "algorithm_costs", lambda right: lambda *a, **k: [cost * 3 for cost in right(*a, **k)]),
    ("lemma-16", bayes, "cover_spacing", instead(lambda game, eps: eps)),
    ("theorem-17", bayes, "cover", lambda right: lambda *arguments: list(right(*arguments))[::2]),
    ("section-5-order", prior, "solve_prior", playing(equilibrium.WorstCase)),
    ("section-5-worst-p", policies, "lemma_25", timid),
    ("section-5-patterns", prior, "solve_prior", playing(policies.lemma_25)),
]


def test_every_claim_is_perturbed():
    assert {claim for claim, *_ in PERTURBATIONS} == set(CLAIMS)


@pytest.mark.parametrize(
    ("claim", "owner", "name", "perturb"), PERTURBATIONS, ids=[f"{row[0]}-{row[2]}" for row in PERTURBATIONS]
)
def test_a_perturbed_proof_fails(claim, owner, name, perturb, monkeypatch):
    monkeypatch.setattr(owner, name, perturb(getattr(owner, name)))
    assert run_claim(claim).verdict == "failed"


def test_a_failed_claim_fails_the_command(cli, monkeypatch):
    assert cli("prove lemma-24 lemma-25 --json").status == 0
    monkeypatch.setattr(forms, "eta", nudged(forms.eta))
    ran = cli("prove lemma-24 --json")
    assert (ran.status, ran.json["claims"][0]["verdict"]) == (1, "failed")


@pytest.mark.parametrize("verdict", ["proved", "verified", "refuted"])
def test_no_verdict_without_evidence(verdict):
    with pytest.raises(Failure):
        getattr(Proof(), verdict)("everything")


def test_max_T_changes_the_work_and_the_scope():
    shallow, deep = (exactski.prove("lemma-21", max_T=T).claims[0] for T in (3, 7))
    assert (shallow.scope, deep.scope) == ("T ≤ 3, every real B", "T ≤ 7, every real B")
    assert shallow.checks < deep.checks


def test_the_smallest_counterexample():
    (found,) = exactski.prove("lemma-25", max_T=1).claims[0].counterexamples
    assert (found.T, found.B, found.history, found.value) == (4, Fraction(5, 2), "1", Fraction(28, 19))


def test_several_cores_give_the_same_claims():
    claims = ["never-worse", "side-conditions", "lemma-6"]
    assert exactski.prove(claims, jobs=2) == exactski.prove(claims)
