"""A script's statements as a text to read: for each, the definitions that it needs, what it says, and why it holds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import sympy
from sympy import Basic, Expr

from exactski.model.expressions import Given, MixHazard, Named, ascending, compare
from exactski.prover.export.definitions import assumed_in_every_call, part_to_name, readable, unused_name, with_name
from exactski.prover.export.prose import argument
from exactski.prover.export.sentences import Citation, Display, Sentence, in_series, listed, say
from exactski.prover.export.wording import theorem
from exactski.prover.proof import Entry
from exactski.prover.rules.algorithms import parts_of_algorithm
from exactski.prover.rules.averages import Average
from exactski.prover.rules.hypotheses import Hypothesis
from exactski.prover.rules.inputs import define
from exactski.prover.rules.symbols import T, alive, chance, day, good, goods, k, real, spent

_LETTERS = {day: "tdi", goods: "gji", alive: "az", spent: "sz", good: "xoz", chance: "cyz"}


class Rewrite(NamedTuple):
    """`shown` is printed for `original`, and has its value wherever `given` holds."""

    original: Expr
    shown: Expr
    given: Given


class Passage(NamedTuple):
    """Only a statement made through a rule has a `claim`, and only a proved one a `proof`."""

    definitions: list[Sentence]
    claim: Sentence | None
    proof: list[Sentence]


class Text:
    """The `passages` of one script.

    `letters` are short names for the state of play, and `named_cases` stand for the choices that were in sentences.
    `rewrites` lists each simplification.
    """

    def __init__(self, entries: list[Entry]) -> None:
        self._entries, self.rewrites = entries, list[Rewrite]()
        uses = [(_nodes(entry), _assumed(entry)) for entry in entries]
        self._assumed = assumed_in_every_call(uses)
        nodes = [*(node for each, _ in uses for node in each), *(function.body for function in self._assumed)]
        self._taken = {"T", "B", "k", "e", *(function.__name__ for function in self._assumed)}
        self._taken |= {symbol.name for node in nodes for symbol in node.free_symbols}
        self._taken |= {each.name for entry in entries if entry.proposition for each in entry.proposition.algorithms}
        self.letters = {symbol: unused_name(wanted, self._taken) for symbol, wanted in _LETTERS.items()}
        self._meanings: dict[str, type[Named]] = {}
        self.named_cases: dict[Expr, Expr] = {}
        self._given: Given = ()
        self._local: set[str] = set()
        self._hints: set[type[Named]] = set()
        self.passages = [self._passage(entry) for entry in entries]

    def _passage(self, entry: Entry) -> Passage:
        if entry.proposition is None:
            return Passage([], None, [])
        self._given, self._local = _assumed(entry), set()
        policy = getattr(entry.proposition, "policy", None)
        scope, said = theorem(entry.proposition)
        # A policy is asked on good days only, but the same expression may be used elsewhere too.
        is_only_a_policy = policy is not None and sum(node.has(policy) for node in said.nodes()) == 1
        said = self._with_cases_named(said, policy if is_only_a_policy else None)
        claim = say("For {}, {}", scope, said.continued()) if scope else said
        proof = []
        if entry.hinted and entry.statement.verdict == "proved":
            self._local = set(self._taken)
            proof = argument(entry.hinted, self, in_series(map(self._cited, entry.used)) if entry.used else None)
            proof = [each if isinstance(each, Display) else self._with_cases_named(each, None) for each in proof]
        nodes = [node for sentence in (claim, *proof) for node in sentence.nodes()]
        return Passage(self._new_definitions(nodes), claim, proof)

    def symbol(self, *wanted: str) -> Expr:
        """A name of this proof's own."""
        return real(unused_name(wanted, self._local))

    def value(self, node: Expr, *domain: sympy.Basic) -> Expr:
        """The node, simplified for where `domain` holds within the statement's scope."""
        return self._rewritten(node, (*self._given, *domain))

    def hint(self, wanted: Sequence[str], parameters: Sequence[Expr], body: Expr) -> Expr:
        """A call of a function of this proof's own."""
        call = _call(unused_name(wanted, self._local), parameters, body)
        self._hints.add(type(call))
        return call

    def displayed(self, *hints: Expr) -> list[Sentence]:
        """Their definitions, and those of the parts that get a name."""
        rows = {hint: hint.body for hint in hints}
        for earlier in hints:
            if isinstance(earlier.body, sympy.Piecewise):
                rows |= {each: with_name(body, earlier.body, earlier) for each, body in rows.items() if each != earlier}
        lines = self._with_parts_named(rows, self._local)
        self._hints |= {type(line.parts[0]) for line in lines}
        return lines

    def _rewritten(self, node: Expr, given: Given) -> Expr:
        self.rewrites.append(Rewrite(node, readable(node, given), given))
        return self.rewrites[-1].shown

    def _with_cases_named(self, sentence: Sentence, policy: Expr | None) -> Sentence:
        """A choice among cases is unreadable in a line of text."""

        def named(node: Basic) -> Basic:
            if isinstance(node, Sentence):
                return node._replace(parts=tuple(map(named, node.parts)))
            if not isinstance(node, sympy.Piecewise):
                for part in node.args if node.has(sympy.Piecewise) else ():
                    node = with_name(node, part, named(part))
                return node
            domain = ascending(1, goods, day, T) if node == policy else ()
            if not isinstance(shown := self.value(node, *domain), sympy.Piecewise):
                return shown
            if shown not in self.named_cases:
                name = unused_name(["pi"] if node == policy else ["f"], self._taken)
                parameters = [each for each in (*_LETTERS, k) if shown.has(each)]
                self.named_cases[shown] = _call(name, parameters or sorted(shown.free_symbols, key=str), shown)
            return self.named_cases[shown]

        result: Sentence = named(sentence)
        return result

    def _new_definitions(self, nodes: list[Basic]) -> list[Sentence]:
        """A name is defined where it is first used, and again only where it means something else."""
        rows: dict[Expr, Expr] = {}
        waiting = [call for node in nodes for call in _calls(node)]
        while waiting:
            function = type(waiting.pop(0))
            if issubclass(function, MixHazard):
                waiting += _calls(function.body)
            elif function not in self._hints and self._meanings.get(function.__name__) is not function:
                self._meanings[function.__name__] = function
                given = self._assumed.get(function)
                body = function.body if given is None else self._rewritten(function.body, given)
                rows[function(*function.parameters)] = body
                waiting += _calls(body)
        taken = self._taken | self._local
        lines = self._with_parts_named(rows, taken)
        self._taken |= taken - self._local
        return lines

    def _with_parts_named(self, rows: dict[Expr, Expr], taken: set[str]) -> list[Sentence]:
        varying = dict.fromkeys(parameter for call in rows for parameter in call.args[: call.shown])
        originals = dict(rows)
        while (part := part_to_name(list(rows.values()))) is not None:
            name = _call(unused_name("mhzbdruy", taken), [each for each in varying if part.has(each)], part)
            rows = {call: with_name(body, part, name) for call, body in rows.items()} | {name: part}
        self.rewrites += [Rewrite(body, rows[call], ()) for call, body in originals.items()]
        return [Display("{} = {}", row) for row in rows.items()]

    def _cited(self, used: Hypothesis) -> Sentence:
        number = next(n for n, entry in enumerate(self._entries, 1) if entry.proposition is used.proved)
        cited: Sentence = Citation("statement {}", (sympy.Integer(number),))
        ways = [say("at {}", listed(compare(own, "==", value) for own, value in used.values.items()))]
        ways = ways if used.values else []
        if used.algorithm:
            ways.append(say("applied to {}", sympy.Symbol(used.algorithm.name)))
        if used.odds is not None:
            ways.append(say("averaged over sequences whose days are good with chance {}", used.odds))
        return say("{} ({})", cited, listed(ways)) if ways else cited


def _call(name: str, parameters: Iterable[Expr], body: Expr) -> Expr:
    """T is carried along by a constant, which `define` would not name."""
    shown = list(parameters)
    if not shown and not body.free_symbols:
        shown = [T]
    return define(name, shown, body)(*shown)


def _calls(node: Basic) -> list[Basic]:
    return [*([node] if isinstance(node, Named) else []), *(call for part in node.args for call in _calls(part))]


def _assumed(entry: Entry) -> Given:
    """The assumptions of a statement that is not proved may contradict each other."""
    return entry.proposition.scope.given if entry.proposition and entry.statement.verdict == "proved" else ()


def _nodes(entry: Entry) -> list[Basic]:
    stated = entry.hinted or entry.proposition
    if stated is None:
        return []
    stated = stated.each if isinstance(stated, Average) else stated
    played = [part for algorithm in stated.algorithms for part in parts_of_algorithm(algorithm)]
    values = [value for used in entry.used for value in (*used.values.values(), used.odds) if value is not None]
    return [*replace(stated, hypotheses=()).nodes(), *played, *values]


def has_a_mix(sentences: Iterable[Sentence]) -> bool:
    """Whether `mix` is printed, and so must be explained."""
    return any(isinstance(call, MixHazard) for each in sentences for node in each.nodes() for call in _calls(node))
