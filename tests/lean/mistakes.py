"""Mistakes to plant in the prover, each with a false claim that it lets through, and a true claim beside that.

`python mistakes.py NAME FOLDER` plants one and exports the false claim. A process of its own keeps what the faulty
prover caches away from other tests.
"""

import sys
from collections.abc import Callable
from typing import NamedTuple

import pytest
from sympy import Max

import exactski
from exactski.prover import B, T, day, goods, integer, k, real
from exactski.prover.rules import each_day, lower_bound, upper_bound
from exactski.prover.search import points
from exactski.symbolic import cases

n, x = integer("n"), real("x")


class Mistake(NamedTuple):
    plant: Callable
    false: Callable
    true: Callable


def skip_the_last_good_day(patch):
    def ascending(first, *rest, right=upper_bound.ascending):
        return right(2 if (first, *rest) == (1, k - goods, T - day) else first, *rest)

    patch.setattr(upper_bound, "ascending", ascending)


def stop_a_day_early(patch):
    patch.setattr(each_day, "BEFORE_THE_END", each_day.ascending(0, goods, day, T - 2))


def take_the_smaller_branch(patch):
    def branch(case, node, right=cases.Case.branch):
        taken = right(case, node)
        return next(other for other in node.args if other != taken) if isinstance(node, Max) else taken

    patch.setattr(cases.Case, "branch", branch)


def drop_the_constant(patch):
    right = cases.Case.whole_form
    patch.setattr(cases.Case, "whole_form", lambda case, exponent: (*right(case, exponent)[:-1], 0))


def allow_equality(patch):
    patch.setitem(cases.SIGNS_ALLOWED, "<", {-1, 0})
    patch.setitem(cases.SIGNS_ALLOWED, ">", {0, 1})


def forget_strictly(patch):
    patch.setattr(lower_bound.LowerBound, "relation", "<=")


MISTAKES = {
    "the range of a potential's induction": Mistake(
        skip_the_last_good_day,
        lambda proof: proof.competitive(0, (T - 1) / T, B >= T, potential=Max(k - goods - 1, 0)),
        lambda proof: proof.competitive(0, 1, B >= T, potential=k - goods),
    ),
    "the range of an induction on the days": Mistake(
        stop_a_day_early,
        lambda proof: proof.after_each_day("days", day <= T - 1),
        lambda proof: proof.after_each_day("days", day <= T),
    ),
    "the branch of a Max": Mistake(
        take_the_smaller_branch,
        lambda proof: proof.at_most("larger", Max(B, x), B),
        lambda proof: proof.at_most("larger", B, Max(B, x)),
    ),
    "the constant in an exponent": Mistake(
        drop_the_constant,
        lambda proof: proof.equal("power", B ** (n + 1), B**n, (B > 1) & (n >= 0)),
        lambda proof: proof.equal("power", B ** (n + 1), B**n * (B - 1) + B**n, (B > 1) & (n >= 0)),
    ),
    "a strict sign in a lower bound": Mistake(
        forget_strictly,
        lambda proof: proof.no_algorithm_beats(1, B >= T, deterministic=True, strictly=True),
        lambda proof: proof.no_algorithm_beats("9/10", B >= T, deterministic=True, strictly=True),
    ),
    "a strict sign in a case": Mistake(
        allow_equality,
        lambda proof: proof.below("square", 2 * B, B**2 + 1),
        lambda proof: proof.at_most("square", 2 * B, B**2 + 1),
    ),
}


def exported(claim, folder):
    """The report, with the file as FOLDER/check.lean."""

    def check(proof):
        claim(proof)

    return exactski.prove(check, lean=folder)


if __name__ == "__main__":
    mistake = MISTAKES[sys.argv[1]]
    with pytest.MonkeyPatch.context() as patch:
        mistake.plant(patch)
        patch.setattr(points, "glance", lambda scope, test: None)  # It would refute the claim before the mistake could.
        print(exported(mistake.false, sys.argv[2]).claims[0].verdict)
