"""Builds formulas, by running on symbols the same code that evaluates them."""

import re
from collections.abc import Sequence
from string import Template

import sympy
from gmpy2 import mpq
from sympy import Basic, Expr
from sympy.core.parameters import distribute

from exactski.exact.rational_functions import Function, Price, real_prices
from exactski.formulas.assumptions import WHOLE
from exactski.formulas.branches import Branch, branches_of, plainly, tidied
from exactski.formulas.catalogue import FORMS, Form, Indices
from exactski.formulas.display import LATEX
from exactski.formulas.formula import Formula
from exactski.formulas.price_pieces import factored, in_pieces
from exactski.formulas.sympy_piecewise import eventually
from exactski.model.expressions import B, Given, Growth, T, compare, k, l, to_sympy, whole_numbers
from exactski.model.game import read_game
from exactski.model.symbolic_game import SymbolicGame, symbolic_game
from exactski.support.errors import InputError, within
from exactski.symbolic.decide import follows
from exactski.symbolic.line_breaks import Box, glyphs
from exactski.symbolic.simplify import possible

MAX_NUMBER = 20_000
MAX_PIECED_DAYS = 200

_HIGHEST_PLAIN_DEGREE = 4  # Beyond it, a piece reads better in the shape of the closed form than multiplied out.


def classical_limit() -> Formula:
    return Formula(
        "classical-limit", sympy.true, glyphs(r"\lim_{B \to \infty} v", 35), (Branch(sympy.E / (sympy.E - 1)),)
    )


def closed_form(name: str, given: Indices, endless: bool, assumptions: Sequence[Basic]) -> Formula:
    """`given` has whichever of T, B, k, l and p are numbers."""
    form = FORMS[name]
    for number in given.values():
        size = max(int(number), 100 * mpq(number).denominator.bit_length())
        within(size, MAX_NUMBER, "a number given", "leave it a symbol")
    values = {letter: to_sympy(given.get(letter, sympy.Symbol(letter))) for letter in "TB" + form.indices}
    indices = [values[index] for index in form.indices]
    definitions: dict[Expr, Expr] = {}
    game = symbolic_game(values["T"], values["B"], definitions)
    domain = [game.T >= 1, game.B > 0, *form.ranges(game, *indices)]
    if sympy.false in domain:
        raise InputError(f"k and l must fit in T = {game.T} days; give smaller ones")
    if endless:
        # From here on, more days change nothing.
        domain.append(T > 2 * game.ceil + sum(indices))
    stated = [*map(sympy.sympify, form.holds(game)), *at_values(name, assumptions, values)]
    domain += whole_numbers(*(index for index in indices if index in (k, l)))
    facts, condition = what_holds(name, domain, stated)
    named: dict[Expr, tuple[Branch, ...]] = {}
    # Undistributed, 2(T-3)/9 stays as an author would write it.
    with distribute(False):
        if form.in_pieces and set(values) - set(given) == {"B"} and not follows(WHOLE, facts):
            within(int(given["T"]), MAX_PIECED_DAYS, "T, for a formula in pieces,", "leave T symbolic")
            branches = _pieces(form, given, facts)
        else:
            branches, named = _with_definitions(to_sympy(form.value(game, *indices)), definitions, facts)
    if endless:
        branches = tuple(Branch(eventually(value, T), test) for value, test in branches)
    title = _title(form, values | {"T": sympy.oo} if endless else values)
    formula = Formula(name, condition, title, branches, named)
    if endless and formula.expr.has(T):
        raise InputError(f"{name} needs a last day; give a whole number for T, or leave it a symbol")
    return formula


def at_values(name: str, assumptions: Sequence[Basic], values: dict[str, Expr]) -> list[Basic]:
    """The assumptions, with the values put in for their symbols."""
    for symbol in sympy.Tuple(*assumptions).free_symbols:
        if symbol.name not in values:
            raise InputError(f"{name} has no {symbol}; assume nothing of it")
    return [part.xreplace({sympy.Symbol(letter): x for letter, x in values.items()}) for part in assumptions]


def what_holds(name: str, domain: Sequence[Basic], stated: Sequence[Basic]) -> tuple[Given, Basic]:
    """All that may be assumed, and the condition to print: what is `stated`, less what the `domain` implies."""
    background = tuple(map(sympy.sympify, domain))
    facts = (*background, *stated)
    if not possible(facts):
        raise InputError(f"{name} holds for no game with these values and assumptions; `ratio` covers every game")
    kept = [part for part in stated if not follows(part, background)]
    if WHOLE in kept:
        kept = [part if part == WHOLE else tidied(part, (WHOLE,), {}) for part in kept]
    return facts, sympy.And(*map(plainly, kept))


def _with_definitions(
    body: Expr, definitions: dict[Expr, Expr], facts: Given
) -> tuple[tuple[Branch, ...], dict[Expr, tuple[Branch, ...]]]:
    """The branches of the body, and of each symbol that it defines.

    A symbol is dropped if nothing uses it, or if the facts reduce it to a number or to one side of a minimum.
    """
    inlined: dict[Expr, Expr] = {}
    named = {}
    for symbol, meaning in definitions.items():
        branches = branches_of(meaning, facts, inlined)
        value = branches[0].value
        if len(branches) == 1 and (value.is_Atom or (isinstance(meaning, sympy.Min) and not value.has(sympy.Min))):
            inlined[symbol] = value
        else:
            named[symbol] = branches
        if not meaning.has(sympy.Piecewise, sympy.Pow, Growth):  # These would slow every later decision.
            facts = (*facts, compare(symbol, "==", meaning))
    branches = branches_of(body, facts, inlined)
    used = sympy.Tuple(*branches).free_symbols
    for symbol in reversed(named):
        if symbol in used:
            used |= sympy.Tuple(*named[symbol]).free_symbols
    return branches, {symbol: meaning for symbol, meaning in named.items() if symbol in used}


def _pieces(form: Form, given: Indices, facts: Given) -> tuple[Branch, ...]:
    days, indices = int(given["T"]), [given[index] for index in form.indices]

    def quantity(price: Price) -> Expr:
        game = read_game(days, price)
        value: Price = form.value(game, *indices)
        if not isinstance(value, Function) or value.bottom.degree() <= _HIGHEST_PLAIN_DEGREE:
            return factored(value)
        floor, ceil = sympy.Integer(game.floor), sympy.Integer(game.ceil)
        shaped = SymbolicGame(sympy.Integer(days), B, floor, ceil, sample=(floor + ceil) / 2)
        return to_sympy(form.value(shaped, *indices))

    return in_pieces(real_prices(days), quantity, facts)


def _title(form: Form, values: dict[str, Expr]) -> Box:
    written = {letter: glyphs(r"\infty", 10) if x == sympy.oo else LATEX.write(x) for letter, x in values.items()}
    template = Template(form.title)
    shown = re.sub(r"\\mathrm|\$.|[\\{}^_ ]", "", form.title)
    width = 6.5 * len(shown) + sum(written[letter].width for letter in template.get_identifiers())
    return glyphs(template.substitute({letter: box.tex for letter, box in written.items()}), width)
