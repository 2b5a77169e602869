"""An obligation as SMT-LIB files, each of which a solver should answer `unsat`.

`main` denies the obligation. It is linear: each nonlinear comparison in it is only a proposition, and lemmas say which
of those hold in which region. Each `lemma` file denies one step of those, about the signs of polynomials, and `algebra`
denies that these are the right polynomials.
"""

from collections.abc import Iterable
from functools import cache, reduce
from itertools import takewhile

import sympy
from flint import fmpq
from sympy import Expr
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom

from exactski.model.expressions import CONNECTIVES, Named, built, every, is_whole
from exactski.prover.rules.obligations import Obligation, discharge
from exactski.prover.solver.emptiness import Contradiction
from exactski.prover.solver.laws import at_least_one
from exactski.prover.solver.queries import (
    RELATIONS,
    Query,
    declared,
    in_integers,
    joined,
    name_of,
    number,
    product,
    total,
)
from exactski.prover.solver.z3_process import ask
from exactski.symbolic.cases import Case, whole_space
from exactski.symbolic.printing import text
from exactski.symbolic.quotients import Quotient
from exactski.symbolic.regions import Fact
from exactski.symbolic.unknowns import domain, is_power, is_variable, meaning

MILLISECONDS_TO_SHORTEN = 200
LONGEST_UNNAMED = 60
type Terms = tuple[str, str]
"""A top and a bottom, as terms."""


def files_of(obligation: Obligation) -> dict[str, str]:
    """The text of each file, by its name."""
    steps = discharge(obligation.claim, obligation.given)
    main, algebra, lemmas = _denial(obligation), _Algebra(), []
    for case, emptiness, _ in steps:
        met_here = list(case.decided)[case.inherited :]
        nonlinear = (each for each in met_here if not _is_linear(each) or each.has(*case.definitions))
        derived = [each for each in nonlinear if each not in case.assumed]
        if derived or emptiness:
            query = Query(case)
            lemmas += [_sign_lemma(query, comparison, main) for comparison in derived]
            algebra.add(query, query.differences if emptiness else derived)
        if isinstance(emptiness, Contradiction):
            lemmas.append(query.text(shortened(query, emptiness).assertions, emptiness.whole))
            main.claim(f"(not {_premises(query, query.facts(), case.decided, main)})")
    numbered = {f"lemma-{number}": lemma for number, lemma in enumerate(dict.fromkeys(lemmas), 1)}
    return {"main": main.text(), "algebra": algebra.text(Query(steps[0].case)), **numbered}


def open_file(obligation: Obligation) -> str:
    """For an obligation that was not shown: `main`, with no lemma to help it."""
    return _denial(obligation).text()


def _denial(obligation: Obligation) -> _Main:
    main = _Main(whole_space([obligation.claim, *obligation.given]).variables)
    for condition in (
        *(part for variable in main.variables if not domain(variable) for part in meaning(variable)),
        *obligation.given,
    ):
        main.claim(main.condition(condition))
    for variable in filter(domain, main.variables):
        main.claim(f"(=> {main.condition(every(*domain(variable)))} {main.condition(every(*meaning(variable)))})")
    main.claim(f"(not {main.condition(obligation.claim)})")
    return main


def shortened(query: Query, found: Contradiction) -> Contradiction:
    """Without the assertions that it does not need, which would only slow a reader or another solver down."""

    def core(assertions: list[str]) -> list[str]:
        answer = ask(query.text(assertions, found.whole), found.whole, MILLISECONDS_TO_SHORTEN, len(assertions))
        return [assertions[index] for index in answer.needed]

    kept = list(dict.fromkeys(found.assertions))
    kept = core(kept) or kept
    for assertion in sorted(kept, key=len, reverse=True):
        if assertion in kept:
            kept = core([other for other in kept if other != assertion]) or kept
    return found._replace(assertions=tuple(kept))


def _sign_lemma(query: Query, comparison: Relational, main: _Main) -> str:
    """Tells `main` where the comparison goes as it does here, and returns the query that proves it."""
    case, signs = query.case, query.case.grounds(comparison)
    earlier = takewhile(lambda other: other != comparison, case.decided)
    main.claim(f"(=> {_premises(query, signs.facts_used, earlier, main)} {main.decided(case, comparison)})")
    grounds = [
        *query.linear(signs.facts_used),
        *(query.law(at_least_one(case, power)) for power in sorted(signs.powers_used)),
    ]
    return query.text([*grounds, f"(not {query.decided(comparison)})"])


def _premises(query: Query, facts: set[Fact], comparisons: Iterable[Relational], main: _Main) -> str:
    decided = (main.decided(query.case, comparison) for comparison in comparisons)
    linear = (in_integers(each, main.variables) for each in (*query.equations(), *query.linear(facts)))
    return joined("and", [*linear, *decided], "true")


@cache
def _is_linear(node: sympy.Basic) -> bool:
    """Whether it is linear as it is written, in each branch and each condition."""
    if is_variable(node) or node.is_Rational:
        return True
    if isinstance(node, Named):
        return _is_linear(node.expansion)
    if isinstance(node, sympy.Piecewise):
        return node.args[-1][1] == sympy.true and all(_is_linear(part) for case in node.args for part in case)
    if node.is_Mul and sum(not factor.is_Rational for factor in node.args) > 1:
        return False
    return isinstance(node, Boolean | sympy.Add | sympy.Mul | sympy.Min | sympy.Max) and all(map(_is_linear, node.args))


class _Main:
    def __init__(self, variables: tuple[Expr, ...]) -> None:
        self.variables, self._lines, self._named = variables, ["(set-logic QF_LIRA)"], dict[Relational, str]()
        for variable in variables:
            name = name_of(variables, variable)
            self._lines.append(declared(name, is_whole(variable)) + _comment(variable))

    def text(self) -> str:
        return "\n".join([*dict.fromkeys(self._lines), "(check-sat)", ""])

    def claim(self, assertion: str) -> None:
        self._lines.append(f"(assert {assertion})")

    def decided(self, case: Case, comparison: Relational) -> str:
        return self.condition(comparison) if case.decided[comparison] else f"(not {self.condition(comparison)})"

    def condition(self, node: Boolean) -> str:
        if isinstance(node, BooleanAtom):
            return "true" if node else "false"
        if isinstance(node, sympy.And | sympy.Or | sympy.Not):
            return f"({type(node).__name__.lower()} {' '.join(map(self.condition, node.args))})"
        if isinstance(node, CONNECTIVES):
            return self.condition(built(node.func, *node.args))
        if node not in self._named:
            body = _is_linear(node) and self._comparison(node)
            name = self._named[node] = f"holds{len(self._named)}"
            line = f"(define-fun {name} () Bool {body})" if body else f"(declare-const {name} Bool)"
            self._lines.append(line + _comment(node))
        return self._named[node]

    def _comparison(self, node: Relational) -> str:
        sides = self._term(node.lhs), self._term(node.rhs)
        return in_integers(f"({RELATIONS[node.rel_op]} {' '.join(sides)})", self.variables)

    def _term(self, node: Expr) -> str:
        if is_variable(node):
            return name_of(self.variables, node)
        if node.is_Rational:
            return number(fmpq(int(node.p), int(node.q)))
        if isinstance(node, Named):
            return self._term(node.expansion)
        if node.is_Add or node.is_Mul:
            terms = map(self._term, node.args)
            return total(terms) if node.is_Add else product(terms)
        if isinstance(node, sympy.Piecewise):
            *guarded, (default, _) = node.args
            written = self._term(default)
            for value, condition in reversed(guarded):
                written = f"(ite {self.condition(condition)} {self._term(value)} {written})"
            return written
        keeps = "<=" if isinstance(node, sympy.Min) else ">="
        parts = map(self._term, node.args)
        return reduce(lambda best, other: f"(ite ({keeps} {best} {other}) {best} {other})", parts)


class _Algebra:
    """That the sides of each nonlinear comparison, as they are written, differ by the quotient whose sign was found."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._identities: dict[str, None] = {}

    def text(self, query: Query) -> str:
        unknowns = [declared(name, False) for name in (*query.variables, *query.powers)]
        defined = [f"(define-fun {name} () Real {term})" for term, name in self._names.items()]
        denial = f"(assert (not {joined('and', self._identities, 'true')}))"
        return "\n".join(["(set-logic QF_NRA)", *unknowns, *defined, denial, "(check-sat)", ""])

    def add(self, query: Query, comparisons: Iterable[Relational]) -> None:
        """One identity for each sum, product and power, between its quotient and those of its parts."""

        def written(value: Quotient) -> Terms:
            return self._named(query.written(value.top)), self._named(query.written(value.bottom))

        def same(built: Terms, value: Quotient) -> Terms:
            top, bottom = written(value)
            self._identities[f"(= {product([built[0], bottom])} {product([top, built[1]])})"] = None
            return top, bottom

        @cache
        def checked(node: Expr) -> Terms:
            value = query.case.value(node)
            if node.is_Rational or is_variable(node) or is_power(node):
                return written(value)
            if node.is_Add:
                return same(_sum([checked(term) for term in node.args]), value)
            if node.is_Mul:
                tops, bottoms = zip(*map(checked, node.args), strict=True)
                return same((product(tops), product(bottoms)), value)
            if node.is_Pow:
                top, bottom = (product([part] * abs(int(node.exp))) for part in checked(node.base))
                return same((top, bottom) if int(node.exp) >= 0 else (bottom, top), value)
            return checked(query.case.branch(node))

        for comparison in comparisons:
            if not _is_linear(comparison):
                top, bottom = checked(comparison.rhs)
                same(_sum([checked(comparison.lhs), (f"(- {top})", bottom)]), query.differences[comparison])

    def _named(self, term: str) -> str:
        return term if len(term) < LONGEST_UNNAMED else self._names.setdefault(term, f"term{len(self._names)}")


def _sum(fractions: list[Terms]) -> Terms:
    bottoms = list(dict.fromkeys(bottom for _, bottom in fractions))
    tops = [product([top, *(other for other in bottoms if other != bottom)]) for top, bottom in fractions]
    return total(tops), product(bottoms)


def _comment(node: sympy.Basic) -> str:
    return " ; " + " ".join(text(node).split())
