"""The largest ratio of Theorem 22's cost to the Lemma 25 policy's cost, over all sequences, is v.

At most v: Theorem 22's policy ignores bad days and pays at most v·min(k, B) on k good ones (theorem-22,
corollary-23), and no policy pays less than min(k, B) (payoff-matrix). Lemma 25 is a policy, since each η
lies in [0, 1] (corollary-23). Equality: the sequence 0…01.
"""

import sympy

from exactski import run_script
from exactski.model.game import Game, advance, read_game
from exactski.model.listing import paths
from exactski.model.symbolic import B, T, symbolic_game
from exactski.prover.proof import Proof, Verdict
from exactski.prover.scopes import every_price, long_games
from exactski.referee.worst import worst_against
from exactski.solutions import equilibrium, forms, policies


def check(proof: Proof) -> Verdict:
    proof.uses("payoff-matrix", "corollary-23")
    game, first = symbolic_game(), sympy.Integer(1)
    a, spent = sympy.symbols("a spent")
    proof.equal("a bad day costs neither policy anything", advance(B, a, spent, 0, 0)[1], spent)
    proof.equal("nor does it change who is renting", advance(B, a, spent, 0, 0)[0], a)
    _, ours = advance(B, 1, 0, forms.eta(game, first), 1)
    _, theirs = advance(B, 1, 0, policies.lemma_25_chance(game, T, first), 1)
    proof.equal("on 0…01 the ratio of the costs is v", ours / theirs, forms.value(game), T >= 1)
    proof.trusted.append("induction over the days")

    top = proof.horizon(6, most=12)
    for small in every_price(top):
        proof.require("0" * (small.T - 1) + "1" in attaining(proof, small), f"0…01 falls short at {small}")
    for large in long_games(15 * top):
        ratio, weather = worst_against(equilibrium.WorstCase(large), policies.lemma_25(large), "programme")
        proof.require(ratio == forms.value(large), f"{weather} at {large}")
    example = read_game(5, 3)
    proof.notes.append(f"At {example} the sequences that attain it are {', '.join(attaining(proof, example))}.")
    proof.notes.append(
        f"Also enumerated for T ≤ {top} and every real B, and by dynamic programme at T = {15 * top}, 5 prices."
    )
    return proof.proved("every T, every real B > 0")


def attaining(proof: Proof, game: Game) -> list[str]:
    """Checks the bound on every sequence, and returns those where it is tight."""
    ours, theirs = equilibrium.WorstCase(game), policies.lemma_25(game)
    tight = []
    for mine, other in zip(paths(ours, ours.start, game.T), paths(theirs, theirs.start, game.T), strict=True):
        slack = forms.value(game) * other.spent - mine.spent
        proof.require(slack >= 0, f"{mine.weather} exceeds v at {game}")
        if not slack and "1" in mine.weather:
            tight.append(mine.weather)
    return tight


if __name__ == "__main__":
    run_script(__file__)
