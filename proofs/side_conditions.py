"""Section 4.2 leaves three conditions unsaid, and each of them is needed.

The printed ratio needs B < T. The plain geometric mix of case 2 needs a whole B. Corollary 23's closing line,
η_⌈B⌉ = 1, belongs to its second case alone.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import ceil, floor

import exactski
from exactski.prover import Proof


def check(proof: Proof) -> None:
    proof.verify("The first printed ratio is not the value", partial(misprices, proof), [(3, 5)])
    for name, chance, T in (("The plain geometric mix", geometric, 3), ("η_⌈B⌉ = 1 in the first case", closing, 2)):
        proof.verify(f"{name} is not optimal", partial(falls_short, proof, name, chance), [(T, "3/2")])


def misprices(proof: Proof, T: int, B: Fraction) -> bool:
    solution = exactski.solve(T, B)
    printed = 1 / (1 - (T - B) * (B - 1) / (B * floor(B) * (B / (B - 1)) ** (T - floor(B) - 1)))
    proof.note(f"At T={T}, B={B} the first ratio formula gives {printed}, but the value is {solution.ratio}.")
    proof.attach(solution)
    return solution.check(full=True).upper == solution.ratio != printed


def geometric(T: int, B: Fraction, k: int) -> Fraction:
    return 1 / sum(((B / (B - 1)) ** later for later in range(ceil(B) - k + 1)), Fraction(0))


def closing(T: int, B: Fraction, k: int) -> Fraction:
    return exactski.solve(T, B).eta[k]


def falls_short(proof: Proof, name: str, chance: Callable[[int, Fraction, int], Fraction], T: int, B: Fraction) -> bool:
    policy = exactski.policy(T, B, by_good_day=lambda k: chance(T, B, k) if k < ceil(B) else 1)
    whole = exactski.subgame(T, B, "", policy)
    proof.note(f"{name} has ratio {whole.policy_ratio} at T={T}, B={B}, where the value is {whole.value}.")
    proof.attach(whole)
    return whole.gap > 0


if __name__ == "__main__":
    exactski.run_script(__file__)
