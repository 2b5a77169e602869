"""What all the theorems have in common: their symbols, their algorithms, and what they assume."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import sympy
from sympy import Basic, Expr
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import MixHazard, Named, built, compare, is_whole
from exactski.prover.lean import laws
from exactski.prover.lean.source import Source
from exactski.prover.lean.terms import ONE, ZERO, Predicate, Term, read, substitute, term
from exactski.prover.rules.algorithms import Algorithm, quantities_in
from exactski.prover.rules.inputs import Scope, define
from exactski.prover.rules.mixes import BUY_DAY
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.policies import gives_chances
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.symbols import T, chance, day, good, goods, k

NO_SCOPE = Scope((), ())
USES_HYPOTHESES = compare(sympy.Symbol("the hypotheses"), ">", 0)
"""Stands for a statement's hypotheses, to show which of its obligations get them."""


BARE = {"scope": NO_SCOPE, "algorithms": (), "hypotheses": (USES_HYPOTHESES,)}
"""With these parts, a statement's obligations have only what its rule asks for."""


class Conclusion(NamedTuple):
    """What a theorem concludes, and the tactics that prove it."""

    said: str
    tactics: str


def named(**arguments: str) -> str:
    return " ".join(f"({name} := {value})" for name, value in arguments.items())


@cache
def _function(name: str, parameters: tuple[Expr, ...], body: Basic) -> type[Named]:
    """Unlike `define`, it takes an algorithm's cost as one more number."""
    kind = Named if isinstance(body, Expr) else Predicate
    return type(name, (kind,), {"parameters": parameters, "shown": len(parameters), "body": body})


class Assumption(NamedTuple):
    condition: Term
    proof: str


@dataclass
class Setting:
    """For one statement. Its theorem is `∀ binders, premises → ...`, and its proof starts with `opening`."""

    source: Source
    stated: Proposition
    plays_a_sequence: bool
    binders: list[tuple[str, str]] = field(default_factory=list)
    premises: list[tuple[str, str]] = field(default_factory=list)
    opening: list[str] = field(default_factory=list)
    scope: list[Assumption] = field(default_factory=list)
    hypotheses: list[Assumption] = field(default_factory=list)
    values: dict[Expr, str] = field(default_factory=dict)
    players: dict[Algorithm, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        symbols = self.stated.scope.symbols
        self.binders += [(self.text(symbol), "R") for symbol in symbols]
        for condition in (
            *(laws.whole(read(each)) for each in symbols if is_whole(each)),
            *map(read, self.stated.scope.given),
        ):
            self.scope.append(Assumption(condition, self.assume(self.said(condition, 26), f"given_{len(self.scope)}")))
        if self.plays_a_sequence:
            self.binders.append(("days", "List Bool"))
            self.assume("length days = T", "all_days")
        for algorithm in self.stated.algorithms:
            self._add(algorithm)
        for quantity in quantities_in(self.stated.nodes()):
            player, days = self.players[quantity.algorithm], self.days_of(quantity.algorithm)
            forms = {
                "cost": f"cost B {player} [] {days}",
                "alive": f"renting {player} [] {days}",
                "goods": f"goodDays {days} : R",
            }
            self.values[quantity] = (
                f"({forms.get(quantity.measures) or f'expectedCost T B {player} {self.said(quantity.odds)}'})"
            )

    def assume(self, premise: str, name: str) -> str:
        self.premises.append((premise, name))
        return name

    def text(self, node: Basic | Term, tightness: int = 100) -> str:
        return self.source.written(node if isinstance(node, Term) else read(node), self.values, tightness)

    def said(self, node: Basic | Term, tightness: int = 100) -> str:
        """For the theorem's own text, whose definitions the reader must see."""
        return self.source.written(node if isinstance(node, Term) else read(node), self.values, tightness, trusted=True)

    def function(self, parameters: Iterable[Expr], body: Basic | Term, trusted: bool = False) -> str:
        return f"(fun {' '.join(map(self.text, parameters))} => {(self.said if trusted else self.text)(body, 0)})"

    @property
    def whole_T(self) -> str:
        return self.proof_of(laws.whole(read(T)))

    def proof_of(self, condition: Term | Boolean) -> str:
        wanted = condition if isinstance(condition, Term) else read(condition)
        return next(each.proof for each in self.scope if each.condition is wanted)

    # Algorithms

    def tag(self, algorithm: Algorithm) -> str:
        return self.source.name(algorithm, algorithm.name)

    def days_of(self, algorithm: Algorithm) -> str:
        return "days" if algorithm.days == T else f"days_{self.tag(algorithm)}"

    def length_of(self, algorithm: Algorithm) -> str:
        return "all_days" if algorithm.days == T else f"length_{self.tag(algorithm)}"

    def fits(self, algorithm: Algorithm) -> str:
        """That its days are at most T."""
        return (
            "(le_refl T)"
            if algorithm.days == T
            else self.exactly("its days", [], [], read(sympy.S(algorithm.days)) <= read(T))
        )

    def _add(self, algorithm: Algorithm) -> None:
        tag, days = self.tag(algorithm), self.days_of(algorithm)
        if algorithm.policy is None:
            self.players[algorithm] = tag
            self.binders.append((tag, "Algorithm R"))
            self.assume(f"GivesChances T {tag}", f"chances_{tag}")
        else:
            q = define("q", [day, goods], algorithm.policy)
            self.players[algorithm], same = self.policy(algorithm.name, algorithm.policy, q)
            self.opening.append(
                f"have chances_{tag} : GivesChances T {self.players[algorithm]} := {same} ▸ {self.chances(q)}"
            )
        if algorithm.days != T:
            self.binders.append((days, "List Bool"))
            self.assume(f"{days} <+: days", f"prefix_{tag}")
            self.assume(f"length {days} = {self.said(algorithm.days, 51)}", f"length_{tag}")
        if algorithm.when != sympy.true:
            self.assume(f"EachDay {self.when(algorithm.when)} {self.players[algorithm]} [] {days}", f"when_{tag}")

    def when(self, condition: Boolean) -> str:
        return self.function([day, goods, good, chance], condition, trusted=True)

    def policy(self, name: str, chance: Expr, q: Callable[..., Expr]) -> tuple[str, str]:
        """A policy as the theorem defines it, and a proof that it is the one whose mixes are in closed form."""
        symbols = " ".join(self.text(each) for each in self.stated.scope.symbols if each in {T, *chance.free_symbols})
        body, same = self._with_mixes(chance, [])
        is_new = ("policy", chance) not in self.source
        name = self.source.name(("policy", chance), name)
        if is_new:
            self.source.trusted.append(f"def {name} ({symbols} : R) : Algorithm R :=\n  policy fun day goods => {body}")
        closed = f"policy {self.function([day, goods], q(day, goods))}"
        proof = f"policy_congr fun day goods whole_day some_day => {same}" if chance.atoms(MixHazard) else "rfl"
        return f"({name} {symbols})", f"(show {name} {symbols} = {closed} from {proof})"

    def _with_mixes(self, node: Expr, reached: list[Assumption]) -> tuple[str, str]:
        if isinstance(node, MixHazard) and node.args[0] == goods:
            self.source.parts.add("sums")
            values = dict(zip(node.parameters, map(read, (BUY_DAY, *node.args[1:])), strict=True))
            weight, tail, last = (substitute(read(part), values) for part in (node.weight, node.tail, node.last))
            i = read(BUY_DAY)
            ends = last.equals(laws.floor(last)) & substitute(tail, {BUY_DAY: last + ONE}).equals(ZERO)
            step = tail.equals(weight + substitute(tail, {BUY_DAY: i + ONE}))
            weights = self.function([BUY_DAY], weight, trusted=True)
            proofs = (
                self.exactly("the mix ends", [], [], ends, reached),
                self.exactly("the mix adds up", [BUY_DAY], [ONE <= i, i <= last], step, reached),
            )
            proof = f"mix_eq {weights} {self.function([BUY_DAY], tail)} {' '.join(proofs)} goods whole_day some_day"
            return f"mix {weights} {self.said(last)} goods", proof
        if not isinstance(node, sympy.Piecewise) or not node.atoms(MixHazard) or node.args[-1][1] != sympy.true:
            return self.said(node, 0), "rfl"
        (value, test), *others = node.args
        rest = others[0][0] if len(others) == 1 else built(sympy.Piecewise, *others)
        name, is_fixed = f"case_{len(node.args)}_{len(reached)}", test.free_symbols <= set(self.stated.scope.symbols)
        sides = ((value, read(test)), (rest, term("not", read(test))))
        (yes, if_yes), (no, if_no) = (
            self._with_mixes(part, [*reached, *[Assumption(side, name)] * is_fixed]) for part, side in sides
        )
        return (
            f"if {self.said(test, 1)} then ({yes}) else {no}",
            f"ite_congr rfl (fun {name} => {if_yes}) (fun {name} => {if_no})",
        )

    def chances(self, q: Callable[..., Expr]) -> str:
        """That the policy gives chances."""
        steps = self.step([day, goods], gives_chances(q, NO_SCOPE))
        return f"(policy_chances (q := {self.function([day, goods], q(day, goods))}) {self.whole_T} {steps})"

    # Obligations

    def opaque(self, name: str, parameters: Sequence[Expr], body: Basic) -> Basic:
        """A part of the statement under a name, so that a rule's obligations have the same shape whatever it is."""
        symbols = (*parameters, *sorted({*self.stated.scope.symbols, *body.free_symbols} - set(parameters), key=str))
        call = _function(name, symbols, body)(*symbols)
        return call if isinstance(body, Expr) else compare(call, "!=", 0)

    def _applied(
        self,
        title: str,
        own: Sequence[Expr],
        ranges: Sequence[Term],
        claim: Term,
        more: Sequence[Assumption],
        values: Mapping[Expr, str],
    ) -> tuple[str, list[bool]]:
        """The obligation's theorem, applied to its symbols and to what the statement assumes."""
        wholes = [
            Assumption(
                laws.whole(read(each)), f"(whole_goodDays {self.days_of(each.algorithm) if each != k else 'days'})"
            )
            for each in self.values
            if is_whole(each)
        ]
        assumed, symbols = (
            [*self.scope, *wholes, *more],
            list(dict.fromkeys([*self.stated.scope.symbols, *self.values, *own])),
        )
        premises = [
            *(each.condition for each in assumed),
            *(laws.whole(read(each)) for each in own if is_whole(each)),
            *ranges,
        ]
        name, needed = self.source.obligation(title, symbols, premises, claim, own)
        arguments = [values.get(symbol) or self.text(symbol) for symbol in symbols]
        proofs = (each.proof for each, keep in zip(assumed, needed, strict=False) if keep)
        return " ".join([name, "(R := R)", *arguments, *proofs]), needed[len(assumed) :]

    def exactly(
        self, title: str, own: Sequence[Expr], ranges: Sequence[Term], claim: Term, more: Sequence[Assumption] = ()
    ) -> str:
        """A proof of `∀ own, Whole own → ranges → claim`."""
        applied, needed = self._applied(title, own, ranges, claim, more, {})
        names = [f"range_{number}" for number in range(len(needed))]
        used = (name for name, keep in zip(names, needed, strict=True) if keep)
        binders = " ".join([*map(self.text, own), *names])
        return f"({f'fun {binders} => ' if binders else ''}{' '.join([applied, *used])})"

    def step(
        self,
        own: Sequence[Expr],
        *obligations: Obligation,
        intro: str | None = None,
        values: Mapping[Expr, str] | None = None,
    ) -> str:
        """A proof of a premise of a rule's lemma, from the obligations that the prover's own rule makes for it.

        If that rule asks for less than the lemma does, `grind` fails here.
        """
        tactics = [f"intro {intro or ' '.join(map(self.text, own))}"] if intro or (own and intro is None) else []
        for name, claim, given in obligations:
            ranges = [read(each) for each in given if each != USES_HYPOTHESES]
            more = self.hypotheses if USES_HYPOTHESES in given else []
            tactics.append(f"have := {self._applied(name, own, ranges, read(claim), more, values or {})[0]}")
        cleared = [f"clear {' '.join(each.proof for each in self.scope)}"] if self.scope else []
        return f"\n    (by {'; '.join([*tactics, *cleared, 'grind'])})"
