"""Algebra on expressions with powers such as q^(B - goods), however those are spelled. Nothing here is trusted."""

from contextlib import suppress

import sympy
from sympy import Expr

from exactski.model.evaluation import Values, value_of
from exactski.model.expressions import Growth


class NoHint(Exception):
    """The argument says what the script should supply."""


def antidifference(term: Expr, index: Expr) -> Expr:
    """An F with F(i + 1) - F(i) = term, for a sum of polynomials times geometric sequences."""
    term = _evaluated(term)
    powers = {power: sympy.Dummy() for power in term.atoms(sympy.Pow) if power.exp.has(index)}
    constants: dict[Expr, Expr] = {}
    polynomials: dict[Expr, Expr] = {}
    for part in sympy.Add.make_args(sympy.expand(_hiding(term.xreplace(powers), {index, *powers.values()}, constants))):
        if part == 0:
            continue
        polynomial, geometric = part.as_independent(*powers.values(), as_Add=False)
        polynomials[geometric] = polynomials.get(geometric, 0) + polynomial
    rates = {name: power.base ** sympy.expand(power.exp).coeff(index) for power, name in powers.items()}
    restore = {name: node for node, name in (powers | constants).items()}
    total = sympy.S.Zero
    for geometric, polynomial in polynomials.items():
        is_monomial = all(base in rates and times.is_Integer for base, times in _factors(geometric))
        is_linear = not any(sympy.expand(power.exp).diff(index).has(index) or power.base.has(index) for power in powers)
        if not (is_monomial and is_linear and polynomial.is_polynomial(index)):
            raise NoHint(f"a closed form for the sums of {term}, which is not a polynomial times a geometric sequence")
        rate = sympy.factor(geometric.xreplace(rates))
        total += geometric.xreplace(restore) * _beside_a_power(polynomial, rate, index, restore)
    return total


def _evaluated(node: Expr) -> Expr:
    """The rules build their sums and products unevaluated, and sympy's algebra goes wrong on such."""
    if isinstance(node, Growth):
        return Growth.power(*map(_evaluated, node.args))
    return node.func(*map(_evaluated, node.args)) if node.is_Add or node.is_Mul or node.is_Pow else node


def _factors(product: Expr) -> list[tuple[Expr, Expr]]:
    return [factor.as_base_exp() for factor in sympy.Mul.make_args(product) if factor != 1]


def _hiding(node: Expr, varying: set[Expr], constants: dict[Expr, Expr]) -> Expr:
    """With a new symbol for each part that does not vary, so that sympy does not expand it."""
    if not node.free_symbols & varying:
        return node if node.is_Atom else constants.setdefault(node, sympy.Dummy())
    is_arithmetic = node.is_Add or node.is_Mul or node.is_Pow
    return node.func(*(_hiding(part, varying, constants) for part in node.args)) if is_arithmetic else node


def _beside_a_power(polynomial: Expr, rate: Expr, index: Expr, restore: dict[Expr, Expr]) -> Expr:
    """The G with rate·G(i + 1) - G(i) = polynomial, from the polynomial's forward differences."""
    differences = []
    while polynomial != 0:
        differences.append(polynomial)
        polynomial = sympy.expand(polynomial.xreplace({index: index + 1}) - polynomial)
    level = sum(
        each.xreplace({index: 0}) * sympy.ff(index, n + 1) / sympy.factorial(n + 1)
        for n, each in enumerate(differences)
    )
    level = sympy.factor(sympy.expand_func(level)).xreplace(restore)
    if rate == 1:
        return level
    rising = sum(each * (-rate) ** n / (rate - 1) ** (n + 1) for n, each in enumerate(differences))
    rising = sympy.factor(rising).xreplace(restore)
    never_one = sympy.numer(sympy.together(rate - 1)).expand().is_number
    return rising if never_one else sympy.Piecewise((level, sympy.Eq(rate, 1)), (rising, True))


def growth_of_mass(chance: Expr, index: Expr) -> Expr:
    """How many times likelier each buy day is than the one before, for a rule with this chance of buying each day.

    Each base is split into its factors, and each exponent into its terms, so that equal powers get equal symbols.
    """
    chance, names = _evaluated(chance), dict[tuple[Expr, Expr], Expr]()

    def split(power: Expr) -> Expr:
        constant, terms = _terms(power.exp)
        parts = [part for factor in sympy.Mul.make_args(sympy.factor(power.base)) for part in _primes(factor)]
        named = (
            names.setdefault((base, term), sympy.Dummy()) ** (times * weight)
            for base, times in parts
            for term, weight in terms
        )
        return power.base**constant * sympy.Mul(*named)

    chance = chance.xreplace({power: split(power) for power in chance.atoms(sympy.Pow) if not power.exp.is_Rational})
    varying = {name: base * name for (base, term), name in names.items() if term == index}
    growth = sympy.factor((1 - chance) * chance.xreplace({index: index + 1, **varying}) / chance)
    if growth.has(index, *varying) or any(term != index and term.has(index) for _, term in names):
        raise NoHint("`potential`, since its buy day was not seen to be uniform or geometric; or state it with `mix`")
    return growth.xreplace({name: base**term for (base, term), name in names.items()})


def _primes(factor: Expr) -> list[tuple[Expr, Expr]]:
    if factor.is_Rational:
        return [(sympy.Integer(prime), times) for prime, times in sympy.factorrat(factor, limit=1000).items()]
    return [factor.as_base_exp() if factor.is_Pow and factor.exp.is_Integer else (factor, sympy.S.One)]


def _terms(exponent: Expr) -> tuple[Expr, list[tuple[Expr, Expr]]]:
    """Its constant, and its other terms with their coefficients."""
    constant, rest = sympy.expand(exponent).as_coeff_Add()
    return constant, [term.as_coeff_Mul()[::-1] for term in sympy.Add.make_args(rest) if term != 0]


def tidy(node: Expr, sample: Values) -> Expr:
    """In factors, each written so that it is positive at the sample point: k/(1 - q^B), not -k/(q^B - 1)."""
    names: dict[Expr, Expr] = {}
    bases: list[Expr] = []

    def hidden(part: Expr) -> Expr:
        if part.is_Add or part.is_Mul or (part.is_Pow and part.exp.is_Integer):
            return part.func(*map(hidden, part.args))
        if not part.is_Pow or part.exp.is_Rational:
            return part if part.is_Atom else names.setdefault(part, sympy.Dummy())
        bases.append(part.base)
        base, side = next((old, side) for old in bases for side in (1, -1) if sympy.cancel(old**side - part.base) == 0)
        constant, terms = _terms(side * part.exp)
        powers = (names.setdefault(base**term, sympy.Dummy()) ** weight for term, weight in terms)
        return hidden(base) ** constant * sympy.Mul(*powers)

    factored = sympy.factor(hidden(_evaluated(node)))
    restore, sign, factors = {name: part for part, name in names.items()}, 1, []
    for base, times in _factors(factored):
        base = base.xreplace(restore)
        with suppress(ArithmeticError, KeyError):
            if base.is_Add and value_of(base, sample) < 0:
                base, sign = -base, sign * (-1) ** times
        factors.append(base**times)
    return sympy.powsimp(sympy.Mul(sign, *factors), combine="exp")
