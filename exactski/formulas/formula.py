"""Formulas for papers, built by running the library's own closed forms on symbols."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import sympy
from sympy import Expr
from sympy.core.parameters import distribute

from exactski.exact import read
from exactski.exact.errors import InputError, one_of, within
from exactski.exact.write import text
from exactski.formulas.catalogue import FORMS, in_range, read_indices
from exactski.formulas.notation import LATEX, MATHEMATICA, PYTHON
from exactski.formulas.pieces import expanded, in_pieces
from exactski.model import symbolic
from exactski.model.game import read_game
from exactski.model.policy import Policy, expected_cost
from exactski.model.symbolic import Growth, symbolic_game, to_sympy
from exactski.model.weather import read_weather
from exactski.solutions.curve import cost_polynomial
from exactski.solutions.policies import policy_for

NAMES = (*FORMS, "classical-limit", "cost", "iid-cost")
FORMATS = ("latex", "sympy", "python", "mathematica")
MAX_NUMBER = 20_000
MAX_PIECES = 200
MAX_COST_DAYS = 40
MAX_RESOLVING_DAYS = 20


@dataclass(frozen=True)
class Formula:
    """`expr` is the sympy expression, in plain symbols T, B, k, l and p; it holds where `condition` does."""

    name: str
    condition: Any
    _title: str = field(repr=False)
    _body: Expr = field(repr=False)
    _definitions: dict[Expr, Expr] = field(repr=False, hash=False)

    @cached_property
    def expr(self) -> Expr:
        whole = self._body
        for symbol, value in reversed(self._definitions.items()):
            whole = whole.xreplace({symbol: value})
        return whole.replace(Growth, Growth.power)

    def _sympy_(self) -> Expr:
        return self.expr

    def __str__(self) -> str:
        return self.render("sympy").rstrip()

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {self.render()}$"

    def render(self, format: str = "latex") -> str:
        one_of(format, FORMATS, "format")
        if format == "sympy":
            return f"{_LongPrinter().doprint(self.expr)}\n"
        return {"latex": self._latex, "python": self._python, "mathematica": self._mathematica}[format]()

    def _arguments(self) -> list[str]:
        symbols = self._body.free_symbols.union(*(value.free_symbols for value in self._definitions.values()))
        return [name for name in "TBlkp" if sympy.Symbol(name) in symbols - set(self._definitions)]

    def _latex(self) -> str:
        rows = [f"{self._title} &= {LATEX.write(self._body)}"]
        if self.condition != sympy.true:
            rows[0] += rf" \quad \text{{for }} {LATEX.condition(self.condition)}"
        for number, (symbol, value) in enumerate(self._definitions.items()):
            rows.append(r"\text{where } " * (number == 0) + f"{symbol} &= {LATEX.write(value)}")
        if len(rows) == 1:
            return rows[0].replace(" &= ", " = ", 1) + "\n"
        return "\\begin{aligned}\n" + " \\\\[1ex]\n".join(rows) + "\n\\end{aligned}\n"

    def _python(self) -> str:
        arguments = self._arguments()
        body = [f"{name} = Fraction({name})" for name in arguments if name in "Bp"]
        if self.condition != sympy.true:
            body.insert(0, f'"""For {PYTHON.condition(self.condition)}."""')
        body += [f"{symbol} = {PYTHON.write(value)}" for symbol, value in self._definitions.items()]
        *guarded, (default, _) = self._body.args if isinstance(self._body, sympy.Piecewise) else [(self._body, True)]
        for value, test in guarded:
            body += [f"if {PYTHON.condition(test)}:", f"    return {PYTHON.write(value)}"]
        body.append(f"return {PYTHON.write(default)}")
        imports = "from fractions import Fraction\nfrom math import ceil, floor"
        if self._body.has(sympy.E):
            imports, body = "from math import e", ["return e / (e - 1)"]
        lines = [f"def {self.name.replace('-', '_')}({', '.join(arguments)}):", *(f"    {line}" for line in body)]
        return f"{imports}\n\n\n" + "\n".join(lines) + "\n"

    def _mathematica(self) -> str:
        source = MATHEMATICA.write(self._body)
        for symbol, value in reversed(self._definitions.items()):
            source = f"With[{{{symbol} = {MATHEMATICA.write(value)}}}, {source}]"
        if self.condition != sympy.true:
            source = f"ConditionalExpression[{source}, {MATHEMATICA.condition(self.condition)}]"
        # D is Mathematica's derivative.
        return source.replace("D", "d") + "\n"


class _LongPrinter(sympy.StrPrinter):  # type: ignore[misc]
    """Prints numbers past Python's limit on digits."""

    def _print_Rational(self, number: Expr) -> str:
        return text(number)

    _print_Integer = _print_Rational


def formula(
    name: str,
    T: Any = None,
    B: Any = None,
    *,
    k: Any = None,
    l: Any = None,
    p: Any = None,
    policy: str | Policy | None = None,
    weather: Any = None,
) -> Formula:
    """A closed form, with whatever is not given left as a symbol. With only B left, it comes in pieces."""
    one_of(name, NAMES, "formula")
    indices = read_indices(name, {"k": k, "l": l, "p": p})
    if (weather is not None and name != "cost") or (policy is not None and name not in ("cost", "iid-cost")):
        raise InputError(f"{name} takes no {'policy' if weather is None else 'weather'}; leave it out")
    # Undistributed, 2(T-3)/9 stays as an author would write it.
    with distribute(False):
        if name == "cost":
            return _cost(T, B, policy or "subgame", weather)
        if name == "iid-cost":
            return _iid_cost(T, B, policy or "subgame")
        if name == "classical-limit":
            return Formula(name, sympy.true, r"\lim_{B \to \infty} v", sympy.E / (sympy.E - 1), {})
        return _closed_form(name, T, B, indices)


def _closed_form(name: str, T: Any, B: Any, indices: dict[str, Expr]) -> Formula:
    form, definitions = FORMS[name], dict[Expr, Expr]()
    if T is not None and read.is_infinite(T) and form.uses_T:
        raise InputError(
            "with no horizon, use ratio-long or classical-ratio, or leave T symbolic and read the last case"
        )
    days = symbolic.T if T is None or not form.uses_T else read.integer(T, "T", 1)
    price = symbolic.B if B is None else read.positive(B, "B")
    if isinstance(days, int) and not in_range(indices, days):
        raise InputError(f"k and l can be at most T = {days}; give a smaller one")
    for size in (days, price, *indices.values()):
        if not isinstance(size, sympy.Symbol):
            within(max(size, 100 * size.denominator.bit_length()), MAX_NUMBER, "a number given", "leave it a symbol")
    arguments = {index: to_sympy(indices.get(index, sympy.Symbol(index))) for index in form.indices}
    game = symbolic_game(days, price, definitions)
    condition = sympy.And(*form.holds(game))
    if condition == sympy.false:
        raise InputError(f"{name} does not hold for this T and B; `ratio` covers every case")
    only_price_left = isinstance(days, int) and B is None and len(indices) == len(form.indices)
    if only_price_left and condition == sympy.true and "p" not in indices:
        within(days, MAX_PIECES, "T, for a formula in pieces,", "leave T symbolic")
        body = in_pieces(days, lambda piece: form.value(piece, *(indices[index] for index in form.indices)), True)
    else:
        body = to_sympy(form.value(game, *arguments.values()))
        body = sympy.piecewise_fold(body) if body.is_Mul else body
    title = form.title
    for index, value in {"T": game.T, **arguments}.items():
        title = title.replace(f"<{index}>", LATEX.write(value))
    return Formula(name, condition, title, body, _needed(body, definitions))


def _needed(body: Expr, definitions: dict[Expr, Expr]) -> dict[Expr, Expr]:
    symbols = set(body.free_symbols)
    for symbol, value in reversed(definitions.items()):
        symbols |= value.free_symbols if symbol in symbols else set()
    return {symbol: value for symbol, value in definitions.items() if symbol in symbols}


def _cost(T: Any, B: Any, policy: str | Policy, weather: Any) -> Formula:
    if weather is None or B is not None or policy not in ("worst-case", "subgame", "resolving"):
        raise InputError("cost is a formula in B: give weather, no B, and policy worst-case, subgame or resolving")
    days = read_weather(read_game("inf" if T is None else read.integer(T, "T", 1), 1), weather)
    limit = MAX_RESOLVING_DAYS if policy == "resolving" else MAX_COST_DAYS
    within(read.integer(len(days), "the length of weather", 1), limit, "T", "`cost` takes one B at any T")
    body = in_pieces(len(days), lambda game: expected_cost(policy_for(game, policy), days), False)
    return Formula("cost", sympy.true, rf"\mathrm{{cost}}(\mathtt{{{days}}})", body, {})


def _iid_cost(T: Any, B: Any, policy: str | Policy) -> Formula:
    if T is None or B is None:
        raise InputError("iid-cost is a polynomial in p: give both T and B")
    game = read_game(read.integer(T, "T", 1), B)
    return Formula(
        "iid-cost", sympy.true, r"\mathrm{cost}(p)", expanded(cost_polynomial(policy_for(game, policy)), symbolic.p), {}
    )
