"""An obligation as SMT-LIB files, each of which a solver should answer `unsat`.

`main` denies the obligation. It is linear: each curved comparison in it is only a proposition, and lemmas say which
of those hold in which region. Each lemma has a file of its own, which denies it in real arithmetic.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, reduce

import sympy
from flint import fmpq
from sympy import Expr
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean, BooleanAtom

from exactski.model.symbolic import Named
from exactski.prover.cases import Case, Split, is_power, is_variable, meaning
from exactski.prover.notation import text
from exactski.prover.obligations import Leaf, Obligation, discharge
from exactski.prover.queries import RELATIONS, Query, joined, name_of, number, product, total
from exactski.prover.quotients import Quotient
from exactski.prover.symbols import is_whole


def files_of(obligation: Obligation) -> dict[str, str]:
    """The text of each file, by its name."""
    leaves = discharge(obligation.claim, obligation.given)
    main, lemmas = _Main(leaves[0].case.variables), dict[str, None]()
    for condition in (*(part for variable in main.variables for part in meaning(variable)), *obligation.given):
        main.claim(main.condition(condition))
    main.claim(f"(not {main.condition(obligation.claim)})")
    for leaf in leaves:
        lemmas |= dict.fromkeys(_lemmas(leaf, main))
    return {"main": main.text()} | {f"lemma-{index}": lemma for index, lemma in enumerate(lemmas, 1)}


def _lemmas(leaf: Leaf, main: "_Main") -> list[str]:
    """Adds to `main` what this case shows, and returns the queries that prove it."""
    case, query = leaf.case, Query(leaf.case)
    derived = [each for each in query.differences if each not in case.assumed and not _is_straight(each)]
    if not derived and not leaf.emptiness:
        return []
    for comparison in derived:
        with suppress(Split):
            case.decide(comparison, query.differences[comparison])  # Again, to record what it rests on.
    premises = [each for each in query.differences if each not in derived]
    powers = [query.at_least_one(power) for power in sorted(case.signs.powers_used)]
    algebra = _Algebra(query)
    identities = [algebra.identity(each) for each in query.differences if not _is_straight(each)]
    goal = joined("and", [*identities, *map(query.decided, derived)], "true")
    known = [*query.linear_facts(), *powers, *map(query.decided, premises)]
    lemma = query.text([*known, f"(not {goal})"], definitions=algebra.definitions)

    inside = joined("and", [*query.linear_facts(), *(main.decided(case, each) for each in premises)], "true")
    shown = "false" if leaf.emptiness else joined("and", [main.decided(case, each) for each in derived], "true")
    main.claim(f"(=> {inside} {shown})")
    return [lemma, leaf.emptiness] if leaf.emptiness else [lemma]


@cache
def _is_straight(node: sympy.Basic) -> bool:
    """Whether it is linear as it is written, in each branch and each condition."""
    if is_variable(node) or node.is_Rational:
        return True
    if isinstance(node, Named):
        return _is_straight(node.expansion)
    if isinstance(node, sympy.Piecewise):
        return node.args[-1][1] == sympy.true and all(_is_straight(part) for case in node.args for part in case)
    if node.is_Mul and sum(not factor.is_Rational for factor in node.args) > 1:
        return False
    return isinstance(node, Boolean | sympy.Add | sympy.Mul | sympy.Min | sympy.Max) and all(
        map(_is_straight, node.args)
    )


class _Main:
    def __init__(self, variables: tuple[Expr, ...]) -> None:
        self.variables, self._lines, self._named = variables, ["(set-logic QF_LIRA)"], dict[Relational, str]()
        for variable in variables:
            name = name_of(variables, variable)
            self._lines.append(f"(declare-const {name} {'Int' if is_whole(variable) else 'Real'}){_comment(variable)}")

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
        if not node.is_Relational:
            return self.condition(node.to_nnf(simplify=False))
        if node not in self._named:
            body = _is_straight(node) and f"({RELATIONS[node.rel_op]} {self._term(node.lhs)} {self._term(node.rhs)})"
            name = self._named[node] = f"holds{len(self._named)}"
            line = f"(define-fun {name} () Bool {body})" if body else f"(declare-const {name} Bool)"
            self._lines.append(line + _comment(node))
        return self._named[node]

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
        # Both branches of an `ite` must have one sort.
        cast = "{}" if _is_whole_term(node) else "(to_real {})"
        if isinstance(node, sympy.Piecewise):
            *guarded, (default, _) = node.args
            written = cast.format(self._term(default))
            for value, condition in reversed(guarded):
                written = f"(ite {self.condition(condition)} {cast.format(self._term(value))} {written})"
            return written
        keeps = "<=" if isinstance(node, sympy.Min) else ">="
        parts = [cast.format(self._term(part)) for part in node.args]
        return reduce(lambda best, other: f"(ite ({keeps} {best} {other}) {best} {other})", parts)


def _is_whole_term(node: Expr) -> bool:
    if is_variable(node) or node.is_Rational:
        return is_whole(node)
    if isinstance(node, Named):
        return _is_whole_term(node.expansion)
    parts = [value for value, _ in node.args] if isinstance(node, sympy.Piecewise) else node.args
    return all(map(_is_whole_term, parts))


class _Algebra:
    """Expressions as they are written, over a common denominator but with nothing cancelled or collected."""

    def __init__(self, query: Query) -> None:
        self._query, self._case = query, query.case
        self.definitions: list[str] = []
        self._quotient = cache(self._named)

    def identity(self, comparison: Relational) -> str:
        """That the two sides differ by the quotient whose sign was found."""
        top, bottom = self._sum([comparison.lhs, sympy.Mul(-1, comparison.rhs, evaluate=False)])
        found_top, found_bottom = self._written(self._query.differences[comparison])
        return f"(= {product([top, found_bottom])} {product([found_top, bottom])})"

    def _written(self, value: Quotient) -> tuple[str, str]:
        return self._query.written(value.top), self._query.written(value.bottom)

    def _named(self, node: Expr) -> tuple[str, str]:
        top, bottom = self._built(node)
        return self._defined(top), self._defined(bottom)

    def _defined(self, term: str) -> str:
        if len(term) < 60:
            return term
        self.definitions.append(f"(define-fun term{len(self.definitions)} () Real {term})")
        return f"term{len(self.definitions) - 1}"

    def _built(self, node: Expr) -> tuple[str, str]:
        if node.is_Rational or is_variable(node) or is_power(node):
            return self._written(self._case.value(node))
        if node.is_Add:
            return self._sum(node.args)
        if node.is_Mul:
            tops, bottoms = zip(*map(self._quotient, node.args), strict=True)
            return product(tops), product(bottoms)
        if node.is_Pow:
            top, bottom = (product([part] * abs(int(node.exp))) for part in self._quotient(node.base))
            return (top, bottom) if int(node.exp) >= 0 else (bottom, top)
        return self._quotient(self._case.branch(node))

    def _sum(self, terms: Iterable[Expr]) -> tuple[str, str]:
        parts = [self._quotient(term) for term in terms]
        bottoms = list(dict.fromkeys(bottom for _, bottom in parts))
        tops = [product([top, *(other for other in bottoms if other != bottom)]) for top, bottom in parts]
        return total(tops), product(bottoms)


def _comment(node: sympy.Basic) -> str:
    return " ; " + " ".join(text(node).split())
