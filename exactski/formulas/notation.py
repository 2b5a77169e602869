"""Writes sympy expressions as an author would, in LaTeX, Python or Mathematica.

A power of B/(B-1) stays whole, after the fraction that it multiplies.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import sympy
from sympy import Expr

from exactski.exact.write import text
from exactski.formulas import ordering
from exactski.model.symbolic import Growth

Power = tuple[Expr, Expr]


class Notation(ABC):
    """What the three languages share. Subclasses spell the parts."""

    both, either, euler = " and ", " or ", "e"

    @abstractmethod
    def over(self, top: str, bottom: str) -> str: ...

    @abstractmethod
    def power(self, base: str, exponent: Expr) -> str: ...

    @abstractmethod
    def times(self, factors: list[str]) -> str: ...

    @abstractmethod
    def call(self, name: str, arguments: str) -> str: ...

    @abstractmethod
    def cases(self, guarded: list[tuple[str, str]], default: str) -> str: ...

    def group(self, inside: str) -> str:
        return f"({inside})"

    def relation(self, operator: str) -> str:
        return operator

    def growth_base(self, base: str) -> str:
        return base if base.isdigit() else self.group(base)

    def write(self, node: Expr) -> str:
        if node.is_Add:
            signed = "".join(
                f" - {self._operand(-term)}" if term.could_extract_minus_sign() else f" + {self.write(term)}"
                for term in ordering.terms(node)
            )
            return "-" * signed.startswith(" -") + signed[3:]
        if isinstance(node, sympy.floor | sympy.ceiling | sympy.Min):
            return self.call(type(node).__name__, ", ".join(map(self.write, ordering.arguments(node))))
        if isinstance(node, sympy.Piecewise):
            *guarded, (default, _) = node.args
            return self.cases(
                [(self.write(value), self.condition(test)) for value, test in guarded], self.write(default)
            )
        if node.is_Symbol or node == sympy.E:
            return str(node) if node.is_Symbol else self.euler
        if node.could_extract_minus_sign():
            return "-" + self._operand(-node)
        return text(node) if node.is_Integer else self._product(node)

    def _operand(self, node: Expr) -> str:
        return self.group(self.write(node)) if node.is_Add else self.write(node)

    def _product(self, node: Expr) -> str:
        above: list[Power] = []
        below: list[Power] = []
        growths = []
        for factor in ordering.factors(node):
            base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
            if factor.is_Rational:
                above += [(sympy.Integer(factor.p), exponent)] * (factor.p != 1)
                below += [(sympy.Integer(factor.q), exponent)] * (factor.q != 1)
            elif isinstance(base, Growth):
                growths.append(self._growth(base, int(exponent)))
            elif exponent.is_negative:
                below.append((base, -exponent))
            else:
                above.append((base, exponent))
        if below:
            return self.times([self.over(self._side(above), self._side(below)), *growths])
        return self.times([*map(self._raised, above), *growths])

    def _side(self, factors: Sequence[Power]) -> str:
        """A numerator or a denominator, where a lone sum needs no brackets of its own."""
        if len(factors) == 1 and factors[0][1] == 1:
            return self.write(factors[0][0])
        return self.times(list(map(self._raised, factors))) if factors else "1"

    def _raised(self, factor: Power) -> str:
        base, exponent = factor
        if exponent == 1:
            return self._operand(base)
        simple = base.is_Symbol or (base.is_Integer and base >= 0)
        return self.power(self.write(base) if simple else self.group(self.write(base)), exponent)

    def _growth(self, growth: Expr, times: int) -> str:
        price, exponent = growth.args
        top, bottom = (price, price - 1) if times > 0 else (price - 1, price)
        base = self.write(top / bottom) if price.is_number else self.over(self.write(top), self.write(bottom))
        return self.power(self.growth_base(base), exponent * abs(times))

    def condition(self, node: Any) -> str:
        if node.is_Relational:
            left, operator, right = ordering.solved(node)
            return f"{self.write(left)} {self.relation(operator)} {self.write(right)}"
        parts, written = ordering.conditions(node), []
        if isinstance(node, sympy.And) and (chain := ordering.chain(*parts[:2])):
            parts = parts[2:]
            written.append(" ".join(self.relation(x) if isinstance(x, str) else self.write(x) for x in chain))
        written += [self.condition(part) if part.is_Relational else f"({self.condition(part)})" for part in parts]
        return (self.both if isinstance(node, sympy.And) else self.either).join(written)


class _Latex(Notation):
    both, either = r" \text{ and } ", r" \text{ or } "

    def over(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def power(self, base: str, exponent: Expr) -> str:
        return f"{base}^{{{self.write(exponent)}}}"

    def times(self, factors: list[str]) -> str:
        return factors[0] + "".join((r" \cdot " if factor[0].isdigit() else " ") + factor for factor in factors[1:])

    def _fenced(self, left: str, inside: str, right: str) -> str:
        return rf"\left{left}{inside}\right{right}" if r"\frac" in inside else left + inside + right

    def group(self, inside: str) -> str:
        return self._fenced("(", inside, ")")

    def call(self, name: str, arguments: str) -> str:
        if name == "Min":
            return r"\min" + self._fenced(r"\{", arguments, r"\}")
        fence = name.removesuffix("ing")
        return self._fenced(rf"\l{fence}", f" {arguments} ", rf"\r{fence}")

    def relation(self, operator: str) -> str:
        return {"<=": r"\le", ">=": r"\ge", "==": "="}.get(operator, operator)

    def cases(self, guarded: list[tuple[str, str]], default: str) -> str:
        rows = [(value, rf"\text{{if }} {test}") for value, test in guarded] + [(default, r"\text{otherwise}")]
        written = ""
        for number, (value, test) in enumerate(rows):
            stacked = value.count(r"\frac")
            space = "[3.5ex]" if stacked > 1 else "[2ex]" if stacked else ""
            written += r"\displaystyle " * bool(stacked) + f"{value} & {test}"
            written += "\n" if number == len(guarded) else f" \\\\{space}\n"
        return f"\\begin{{cases}}\n{written}\\end{{cases}}"


class _Python(Notation):
    """Every division is a Fraction, so ints never turn into floats."""

    def over(self, top: str, bottom: str) -> str:
        return f"Fraction({top}, {bottom})"

    def power(self, base: str, exponent: Expr) -> str:
        return f"{base} ** {self.write(exponent) if exponent.is_Atom else self.group(self.write(exponent))}"

    def growth_base(self, base: str) -> str:
        return f"Fraction({base})" if base.isdigit() else base

    def times(self, factors: list[str]) -> str:
        return " * ".join(factors)

    def call(self, name: str, arguments: str) -> str:
        return f"{name.removesuffix('ing').lower()}({arguments})"

    def cases(self, guarded: list[tuple[str, str]], default: str) -> str:
        rows = [*(f"{value}\n        if {test}" for value, test in guarded), default]
        return "(\n        " + "\n        else ".join(rows) + "\n    )"


class _Mathematica(Notation):
    both, either, euler = " && ", " || ", "E"

    def _atom(self, written: str) -> str:
        return written if written.isalnum() else self.group(written)

    def over(self, top: str, bottom: str) -> str:
        return f"{self._atom(top)}/{self._atom(bottom)}"

    def power(self, base: str, exponent: Expr) -> str:
        return f"{base}^{self._atom(self.write(exponent))}"

    def times(self, factors: list[str]) -> str:
        return "*".join(factors)

    def call(self, name: str, arguments: str) -> str:
        return f"{name.capitalize()}[{arguments}]"

    def cases(self, guarded: list[tuple[str, str]], default: str) -> str:
        return "Piecewise[{" + ", ".join(f"{{{value}, {test}}}" for value, test in guarded) + f"}}, {default}]"


LATEX, PYTHON, MATHEMATICA = _Latex(), _Python(), _Mathematica()
