"""Checks over all the subgames of a policy."""

from collections.abc import Iterable

from exactski.model.policy import Policy
from exactski.prover.proof import Proof
from exactski.solutions.hedge import Hedge
from exactski.solutions.subgame import Subgame, solve_subgame, standings


def optimal_everywhere(proof: Proof, policy: Policy, reading: str) -> None:
    """In each subgame, the policy's worst ratio is no more than a mix of completions forces on anyone."""
    forced = {}
    for row in standings(policy, reading):
        if row.position not in forced:
            forced[row.position] = Hedge(policy.game, row.position).lower()
        proof.require(row.achieved == forced[row.position], f"{policy} falls short after {row.history!r}")


def first_gap(policies: Iterable[Policy], reading: str) -> Subgame | None:
    """The shortest history at which the first policy that has one falls short of the subgame's value."""
    for policy in policies:
        if gaps := [row.history for row in standings(policy, reading) if row.achieved != row.value]:
            return solve_subgame(policy, min(gaps, key=len), reading)
    return None
