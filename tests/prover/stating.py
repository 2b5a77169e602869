"""States one thing in a new proof, and returns the statement whatever its verdict."""

from exactski.prover import Failure, Proof


def stated(rule, *arguments, **options):
    try:
        return getattr(Proof(), rule)(*arguments, **options)
    except Failure as failure:
        return failure.statement
