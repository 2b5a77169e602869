"""The symbols that statements are made of."""

import sympy
from sympy import Expr

from exactski.model import expressions


def integer(name: str) -> Expr:
    """A symbol of your own that ranges over the whole numbers, negative ones included."""
    return sympy.Symbol(name, integer=True)


def real(name: str) -> Expr:
    """A symbol of your own that ranges over the real numbers."""
    return sympy.Symbol(name, real=True)


T, B = expressions.T, expressions.B

day, goods = integer("day"), integer("goods")
"""How many days there have been, and how many of them were good. In a policy, both count today."""

k = integer("k")
"""The number of good days in the whole season."""

alive, spent = real("alive"), real("spent")
"""The chance of still renting, and the expected cost so far."""

good, chance = integer("good"), real("chance")
"""Today's weather, 1 or 0, and the chance of buying today."""
