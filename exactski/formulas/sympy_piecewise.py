"""sympy's Piecewise, mended where it fails on these formulas: in `lambdify`, `diff` and `limit`."""

import sympy
from sympy import Basic, Expr
from sympy.printing.numpy import NumPyPrinter

from exactski.model.expressions import B


class Piecewise(sympy.Piecewise):  # type: ignore[misc]
    """It has sympy's name, so that it prints as sympy's does."""

    def _numpycode(self, printer: NumPyPrinter) -> str:
        """sympy's own code cannot mix arrays with scalars, and divides by zero in the cases that do not apply.

        So the arguments are broadcast, and each case sees NaN wherever its condition fails.
        """
        names = [printer._print(symbol) for symbol in sympy.ordered(self.free_symbols)]
        select, where, nan, broadcast = (
            printer._module_format(f"numpy.{name}") for name in ("select", "where", "nan", "broadcast_arrays")
        )
        listed, tests, values = ", ".join(names), [], []
        for place, (value, condition) in enumerate(self.args):
            tests.append(printer._print(condition))
            masked = ", ".join(f"{where}(_case == {place}, {name}, {nan})" for name in names)
            values.append(f"(lambda {listed}: {printer._print(value)})({masked})")
        places = list(range(len(tests)))
        chosen = f"lambda _case: {select}([_case == _place for _place in {places}], [{', '.join(values)}], {nan})"
        return f"(lambda {listed}: ({chosen})({select}([{', '.join(tests)}], {places}, -1)))(*{broadcast}({listed}))"

    def _eval_derivative(self, symbol: Expr) -> Expr:
        return self.func(*((derivative(value, symbol), condition) for value, condition in self.args))

    def _eval_as_leading_term(self, x: Expr, logx: Expr | None, cdir: int) -> Expr:
        """`limit` calls this with T = 1/x. For T large enough, the conditions and minima no longer depend on T."""
        if any(power.exp.is_negative for power in self.atoms(sympy.Pow) if power.base == x):
            days = sympy.Dummy()
            settled = eventually(self.xreplace({x: 1 / days}), days)
            if not settled.has(days):
                return settled
        return super()._eval_as_leading_term(x, logx, cdir)


def derivative(expression: Expr, symbol: Expr) -> Expr:
    """Between their steps, floors and ceilings are constants."""
    steps = {step: sympy.Dummy() for step in expression.atoms(sympy.floor, sympy.ceiling)}
    return expression.xreplace(steps).diff(symbol).xreplace({dummy: step for step, dummy in steps.items()})


def eventually(node: Basic, x: Expr) -> Basic:
    """Settles each comparison and minimum that a multiple of x decides, as x grows without bound."""
    if node.is_Atom or not node.has(x):
        return node
    parts = [eventually(argument, x) for argument in node.args]
    if isinstance(node, sympy.Rel) and (sign := _drift(parts[0] - parts[1], x)):
        return node.func(sign, 0)
    if isinstance(node, sympy.Min):
        return sympy.Min(*(part for part in parts if not any(_drift(part - other, x) > 0 for other in parts)))
    return node.func(*parts)


def _drift(expression: Expr, x: Expr) -> int:
    """1 or -1 if it plainly goes to that infinity, for every price; else 0."""
    expanded = sympy.expand_mul(expression)
    rate = expanded.coeff(x)
    if sympy.expand_mul(expanded - rate * x).has(x):
        return 0
    rate = rate.subs(B, sympy.Dummy(positive=True))
    if rate.is_positive:
        return 1
    return -1 if rate.is_negative else 0
