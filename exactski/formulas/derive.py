"""Builds formulas, by running on symbols the same code that evaluates them."""

import re
from collections.abc import Sequence
from string import Template

import sympy
from gmpy2 import mpq
from sympy import Basic, Expr
from sympy.core.parameters import distribute

from exactski.exact.rational_functions import Function
from exactski.formulas.assumptions import WHOLE
from exactski.formulas.boxes import Box, glyphs
from exactski.formulas.cases import Case, cases_of, plainly, settled
from exactski.formulas.catalogue import FORMS, Form, Indices
from exactski.formulas.facts import Facts
from exactski.formulas.formula import Formula
from exactski.formulas.notation import LATEX
from exactski.formulas.pieces import factored, in_pieces
from exactski.formulas.piecewise import eventually
from exactski.model.expressions import B, T, to_sympy
from exactski.model.game import read_game
from exactski.model.price_intervals import Price, real_prices
from exactski.model.symbolic_game import SymbolicGame, symbolic_game
from exactski.support.errors import InputError, within

MAX_NUMBER = 20_000
MAX_PIECED_DAYS = 200

_HIGHEST_PLAIN_DEGREE = 4  # Beyond it, a piece reads better in the shape of the closed form than multiplied out.


def classical_limit() -> Formula:
    return Formula(
        "classical-limit", sympy.true, glyphs(r"\lim_{B \to \infty} v", 35), (Case(sympy.E / (sympy.E - 1)),)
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
    facts, condition = what_holds(name, domain, stated)
    named: dict[Expr, tuple[Case, ...]] = {}
    # Undistributed, 2(T-3)/9 stays as an author would write it.
    with distribute(False):
        if form.in_pieces and set(values) - set(given) == {"B"} and not facts.imply(WHOLE):
            within(int(given["T"]), MAX_PIECED_DAYS, "T, for a formula in pieces,", "leave T symbolic")
            cases = _pieces(form, given, facts)
        else:
            cases, named = _cases(to_sympy(form.value(game, *indices)), definitions, facts)
    if endless:
        cases = tuple(Case(eventually(value, T), test) for value, test in cases)
    title = _title(form, values | {"T": sympy.oo} if endless else values)
    formula = Formula(name, condition, title, cases, named)
    if endless and formula.expr.has(T):
        raise InputError(f"{name} needs a last day; give a whole number for T, or leave it a symbol")
    return formula


def at_values(name: str, assumptions: Sequence[Basic], values: dict[str, Expr]) -> list[Basic]:
    for symbol in sympy.Tuple(*assumptions).free_symbols:
        if symbol.name not in values:
            raise InputError(f"{name} has no {symbol}; assume nothing of it")
    return [part.xreplace({sympy.Symbol(letter): x for letter, x in values.items()}) for part in assumptions]


def what_holds(name: str, domain: Sequence[Basic], stated: Sequence[Basic]) -> tuple[Facts, Basic]:
    """All the facts, and the condition to print: what is stated, less what holds of every game."""
    facts, background = Facts([*domain, *stated]), Facts(domain)
    if not facts.allow():
        raise InputError(f"{name} holds for no game with these values and assumptions; `ratio` covers every game")
    kept = [part for part in stated if not background.imply(part)]
    if WHOLE in kept:
        kept = [part if part == WHOLE else settled(part, Facts([WHOLE]), {}) for part in kept]
    return facts, sympy.And(*map(plainly, kept))


def _cases(
    body: Expr, definitions: dict[Expr, Expr], facts: Facts
) -> tuple[tuple[Case, ...], dict[Expr, tuple[Case, ...]]]:
    """A name is dropped if nothing uses it, or if the facts reduce it to a number or to one side of a minimum."""
    inlined: dict[Expr, Expr] = {}
    named = {}
    for symbol, meaning in definitions.items():
        cases = cases_of(meaning, facts, inlined)
        value = cases[0].value
        if len(cases) == 1 and (value.is_Atom or (isinstance(meaning, sympy.Min) and not value.has(sympy.Min))):
            inlined[symbol] = value
        else:
            named[symbol] = cases
        if not meaning.has(sympy.Piecewise):
            facts.define(symbol, meaning)
    cases = cases_of(body, facts, inlined)
    used = sympy.Tuple(*cases).free_symbols
    for symbol in reversed(named):
        if symbol in used:
            used |= sympy.Tuple(*named[symbol]).free_symbols
    return cases, {symbol: meaning for symbol, meaning in named.items() if symbol in used}


def _pieces(form: Form, given: Indices, facts: Facts) -> tuple[Case, ...]:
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
