"""At T = 11, if every day is good and B is below roughly T/2, the prior-independent policy's likeliest day to buy is
day 1.

Of the multiples of 1/2, that is so up to 9/2, and day 2 is likelier from 5 to 19/2. Optimal policies need not be
unique, so this is about the one that exactski certifies to within 1e-9.
"""

from fractions import Fraction

import exactski
from exactski.prover import Proof


def check(proof: Proof) -> None:
    low, high = ([(11, Fraction(n, 2)) for n in halves] for halves in (range(3, 10), range(10, 20)))
    proof.verify("It stops on day 1 more often than not", lambda T, B: first_two(T, B)[0] > Fraction(1, 2), low)
    proof.verify("It stops on day 2 more often than on day 1", lambda T, B: rises(*first_two(T, B)), high)


def first_two(T: int, B: Fraction) -> tuple[Fraction, Fraction]:
    first, second = exactski.prior(T, B).policy.chances("11")
    return first, (1 - first) * second


def rises(first: Fraction, second: Fraction) -> bool:
    return first < second


if __name__ == "__main__":
    exactski.run_script(__file__)
