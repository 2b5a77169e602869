"""The Lemma 25 policy never costs more than Theorem 22's, on any sequence or at any i.i.d. p.

The paper only suggests this. It is false on both counts.
"""

from gmpy2 import mpq

from exactski import run_script
from exactski.exact.write import fraction, readable
from exactski.model.iid import cost_by_count, iid_cost
from exactski.model.policy import expected_cost
from exactski.prover.proof import Comparison, Failure, Proof, Verdict
from exactski.prover.scopes import grid
from exactski.referee.worst import worst_against
from exactski.solutions import equilibrium, policies


def check(proof: Proof) -> Verdict:
    on_weather = at_p = None
    for game in grid(6):
        pair = policies.lemma_25(game), equilibrium.WorstCase(game)
        ratio, weather = worst_against(*pair)
        if ratio > 1 and not on_weather:
            costs = (fraction(expected_cost(policy, weather)) for policy in pair)
            on_weather = Comparison(game.T, fraction(game.B), weather, None, *costs)
        totals = [cost_by_count(policy) for policy in pair]
        for p in (mpq(n, 50) for n in range(1, 50)):
            ours, theirs = (fraction(iid_cost(total, p)) for total in totals)
            if ours > theirs and not at_p:
                at_p = Comparison(game.T, fraction(game.B), None, fraction(p), ours, theirs)
    if not on_weather or not at_p:
        raise Failure("no counterexample on the grid")
    for found, where in ((on_weather, f"on {on_weather.weather}"), (at_p, f"at p = {at_p.p}")):
        proof.require(found.subgame_cost > found.worst_case_cost, f"it is no worse {where}")
        costs_text = f"{readable(found.subgame_cost)} against {readable(found.worst_case_cost)}"
        proof.notes.append(f"With T={found.T}, B={found.B}, {where} it costs {costs_text}.")
        proof.counterexamples.append(found)
    return proof.refuted(
        f"T={on_weather.T}, B={on_weather.B}, {on_weather.weather}; T={at_p.T}, B={at_p.B}, p={at_p.p}"
    )


if __name__ == "__main__":
    run_script(__file__)
