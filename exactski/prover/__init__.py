"""State a claim about the game, and have it proved for every T or refuted. See docs/prove.md.

Each public name loads on first use, since most need sympy.
"""

lazy from exactski.prover import instances as instances
lazy from exactski.prover import paper as paper
lazy from exactski.prover.proof import Failure as Failure
lazy from exactski.prover.proof import Proof as Proof
lazy from exactski.prover.results import Claim as Claim
lazy from exactski.prover.results import Comparison as Comparison
lazy from exactski.prover.results import Counterexample as Counterexample
lazy from exactski.prover.results import Statement as Statement
lazy from exactski.prover.results import Use as Use
lazy from exactski.prover.rules.algorithms import Algorithm as Algorithm
lazy from exactski.prover.rules.inputs import define as define
lazy from exactski.prover.rules.lower_bound import Tails as Tails
lazy from exactski.prover.rules.roots import Root as Root
lazy from exactski.prover.rules.symbols import B as B
lazy from exactski.prover.rules.symbols import T as T
lazy from exactski.prover.rules.symbols import alive as alive
lazy from exactski.prover.rules.symbols import chance as chance
lazy from exactski.prover.rules.symbols import day as day
lazy from exactski.prover.rules.symbols import good as good
lazy from exactski.prover.rules.symbols import goods as goods
lazy from exactski.prover.rules.symbols import integer as integer
lazy from exactski.prover.rules.symbols import k as k
lazy from exactski.prover.rules.symbols import real as real
lazy from exactski.prover.rules.symbols import spent as spent
lazy from exactski.prover.search.closed_forms import mix as mix

__all__ = [name for name in dir() if not name.startswith("_")]
