"""The one printer. It decides the order, the signs and the brackets; a subclass spells the parts in one language.

Statements hold expressions that sympy has not evaluated, such as x/x, and they must be printed as they are. So the
printer takes expressions apart but does no arithmetic on them, since sympy would cancel as it went.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import sympy
from sympy import Basic, Expr

from exactski.model.expressions import CONNECTIVES, Growth, MixHazard, Named, built
from exactski.symbolic import ordering
from exactski.symbolic.line_breaks import Box
from exactski.symbolic.ordering import is_negated

type Factor = tuple[Expr, Expr]
"""A base and its exponent."""

_LONG_NUMERATOR = 1000  # A power of p would be lost beside it, so it goes after the fraction.


class Notation[Written: (str, Box)](ABC):
    """Call `write`. The abstract methods are what a language must spell."""

    @abstractmethod
    def atom(self, node: Basic) -> Written:
        """A symbol, a constant such as e, or a natural number."""

    @abstractmethod
    def plus(self, terms: list[tuple[str, Written]]) -> Written:
        """Each term comes with its sign."""

    @abstractmethod
    def times(self, factors: list[Written]) -> Written: ...

    @abstractmethod
    def over(self, above: Sequence[Factor], below: Sequence[Factor]) -> Written: ...

    @abstractmethod
    def power(self, base: Expr, exponent: Expr) -> Written: ...

    @abstractmethod
    def group(self, inside: Written) -> Written:
        """In round brackets."""

    @abstractmethod
    def call(self, function: type, arguments: list[Written]) -> Written: ...

    @abstractmethod
    def compare(self, first: Written, rest: list[tuple[str, Written]]) -> Written:
        """A relation, or a chain of two."""

    @abstractmethod
    def connect(self, word: str, parts: list[Written]) -> Written:
        """`word` is "and" or "or"."""

    def cases(self, branches: list[tuple[Written, Written | None]]) -> Written:
        """Values with their conditions, where None is "otherwise". Code is given its cases as statements instead."""
        raise NotImplementedError

    def write(self, node: Basic) -> Written:
        """An expression or a condition."""
        if isinstance(node, CONNECTIVES):
            return self.write(built(node.func, *node.args))
        if isinstance(node, sympy.Or):
            return self.connect("or", [self._alternative(part) for part in ordering.conditions(node)])
        if isinstance(node, sympy.And) or node.is_Relational:
            return self.connect("and", [self._conjunct(part) for part in ordering.chains(node)])
        if node.is_Add or is_negated(node):
            return self.plus([self._signed(term) for term in ordering.terms(node)])
        if node.is_Mul or node.is_Pow or isinstance(node, Growth) or (node.is_Rational and not node.is_Integer):
            return self._product(node)
        if isinstance(node, sympy.Piecewise):
            return self.cases(
                [(self.write(x), None if test == sympy.true else self.write(test)) for x, test in node.args]
            )
        if node.is_Atom:
            return self.atom(node)
        return self.call(node.func, [self.write(argument) for argument in _shown_arguments(node)])

    def chain(self, chain: ordering.Chain) -> Written:
        return self.compare(self._compared(chain.first), [(sign, self._compared(side)) for sign, side in chain.rest])

    def tight(self, node: Expr) -> Written:
        """For a base or an exponent: in brackets, unless it is a lone symbol, constant or natural number."""
        is_lone = node.is_Atom and not is_negated(node) and (node.is_Integer or not node.is_Rational)
        return self.write(node) if is_lone else self.group(self.write(node))

    def product(self, factors: Sequence[Factor]) -> Written:
        written = [self._operand(base) if exponent == 1 else self.power(base, exponent) for base, exponent in factors]
        return self.times(written) if written else self.atom(sympy.S.One)

    def side(self, factors: Sequence[Factor]) -> Written:
        """A numerator or a denominator that is set apart already, so that a lone sum needs no brackets."""
        return self.write(factors[0][0]) if len(factors) == 1 and factors[0][1] == 1 else self.product(factors)

    def _alternative(self, part: Basic) -> Written:
        is_compound = isinstance(part, CONNECTIVES) or len(ordering.chains(part)) > 1
        return self.group(self.write(part)) if is_compound else self.write(part)

    def _conjunct(self, part: ordering.Chain | Basic) -> Written:
        if isinstance(part, ordering.Chain):
            return self.chain(part)
        return self.group(self.write(part)) if isinstance(part, (sympy.Or, *CONNECTIVES)) else self.write(part)

    def _compared(self, side: Basic) -> Written:
        return self.write(side) if isinstance(side, Expr) else self.group(self.write(side))

    def _signed(self, term: Expr) -> tuple[str, Written]:
        if not is_negated(term):
            return "+", self.write(term)
        size = _without_sign(term)
        return "-", self.group(self.write(size)) if size.is_Add or is_negated(size) else self.write(size)

    def _operand(self, node: Expr) -> Written:
        is_loose = node.is_Add or node.is_Mul or node.is_Pow or node.is_Rational
        return self.tight(node) if is_loose else self.write(node)

    def _product(self, node: Expr) -> Written:
        """One fraction, and after it any powers of B/(B - 1), which are kept whole."""
        factors = ordering.factors(node)
        if len(factors) == 2 and _is_long_fraction(factors[0]) and _as_factor(factors[1])[0].is_Symbol:
            return self.times([self.write(factor) for factor in factors])
        above: list[Factor] = []
        below: list[Factor] = []
        growths: list[Written] = []
        for factor in factors:
            base, exponent = _as_factor(factor)
            if factor.is_Rational:
                above += [(sympy.Integer(factor.p), exponent)] if factor.p != 1 else []
                below += [(sympy.Integer(factor.q), exponent)] if factor.q != 1 else []
            elif isinstance(base, Growth) and exponent in (1, -1):
                growths.append(self.power(_growth_rate(base.args[0], inverted=exponent == -1), base.args[1]))
            elif is_negated(exponent) and (exponent.is_Rational or (base.is_Rational and base.p > 0)):
                below.append((base, _without_sign(exponent)))  # Not x^(-k): it may have a value at x = 0.
            else:
                above.append((base, exponent))
        leading = [self.over(above, below)] if below else [self.product([factor]) for factor in above]
        return self.times(leading + growths) if leading or growths else self.atom(sympy.S.One)


def _without_sign(negated: Expr) -> Expr:
    coefficient, *rest = sympy.Mul.make_args(negated)
    factors = rest if coefficient == -1 else [-coefficient, *rest]
    return sympy.Mul(*factors, evaluate=False)


def _as_factor(node: Expr) -> Factor:
    return (node.base, node.exp) if node.is_Pow else (node, sympy.S.One)


def _is_long_fraction(node: Expr) -> bool:
    return bool(node.is_Rational and node.q > 1 and node.p >= _LONG_NUMERATOR)


def _growth_rate(price: Expr, inverted: bool) -> Expr:
    """B/(B - 1), or (B - 1)/B. It is worked out only for a number."""
    less = price - 1 if price.is_Rational else built(sympy.Add, price, sympy.S.NegativeOne)
    top, bottom = (less, price) if inverted else (price, less)
    if price.is_Rational and price not in (0, 1):
        return top / bottom
    return built(sympy.Mul, top, built(sympy.Pow, bottom, sympy.S.NegativeOne))


def _shown_arguments(call: Basic) -> Sequence[Basic]:
    """The symbols that a `Named` function only carries along are left out, unless something was put in for them."""
    if isinstance(call, sympy.Min | sympy.Max):
        return ordering.arguments(call)
    if isinstance(call, MixHazard):
        return [call.on_day(part, call.args[0]) for part in (call.weight, call.last)]
    is_carried = isinstance(call, Named) and call.args[call.shown :] == call.parameters[call.shown :]
    return list(call.args[: call.shown] if is_carried else call.args)


class StringNotation(Notation[str]):
    """What plain text and the programming languages spell alike."""

    def plus(self, terms: list[tuple[str, str]]) -> str:
        (sign, first), *rest = terms
        lead = first if sign == "+" else f"-{first}"
        return lead + "".join(f" {sign} {term}" for sign, term in rest)

    def group(self, inside: str) -> str:
        return f"({inside})"

    def compare(self, first: str, rest: list[tuple[str, str]]) -> str:
        return first + "".join(f" {sign} {side}" for sign, side in rest)

    def connect(self, word: str, parts: list[str]) -> str:
        return f" {word} ".join(parts)
