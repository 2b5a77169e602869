"""A certificate as Lean source. The numbers are packed as library/checker.lean unpacks them."""

from collections.abc import Iterable, Sequence

import sympy
from sympy import Expr

from exactski.prover.lean.deductions import Lemma
from exactski.prover.lean.laws import CONDITIONS, Law, Literal
from exactski.prover.lean.replay import Tree
from exactski.prover.lean.terms import NOTATION, ZERO, NotExportable, Term, symbols_in, term, written

OPS = ("num", "add", "sub", "mul", "neg", "div", "pow", "polynomial", "le", "lt", "eq", "function", "predicate")
FUNCTIONS = ("ite", "min", "max", "abs", "floor", "ceil", "power", "exp", "log", "sqrt")
PREDICATES = ("not", "and", "or", "imp", "whole", "true", "false")
NODES_A_NUMBER = 32
LEMMAS_A_THEOREM = 60
"""Lean's kernel keeps all its work on a theorem in memory."""


def meaning(with_exp: bool) -> str:
    """Tells the checker what its numbered functions and predicates are."""

    def row(number: int, op: str) -> str:
        fields = ["holds" if op in PREDICATES and op != "whole" else "number"] * 3
        fields[0] = "holds" if op == "ite" else fields[0]
        text = NOTATION[op][0].format(*(f"{name}.{field}" for name, field in zip("abc", fields, strict=True)))
        return f"    | {number} => {text if with_exp or op not in ('exp', 'log', 'sqrt') else 0}"

    functions = [row(*each) for each in enumerate(FUNCTIONS)]
    predicates = [row(*each) for each in enumerate(PREDICATES[:-1])]
    lines = [
        "def meaning (symbols : List R) : Checker.Meaning R where",
        "  function n a b c := match n with",
        *functions,
    ]
    lines += [f"    | n + {len(FUNCTIONS)} => symbols.getD n 0", "  predicate n a b := match n with", *predicates]
    return "\n".join([*lines, f"    | _ + {len(predicates)} => False"])


def _kind(node: Term, symbols: Sequence[Expr]) -> tuple[str, int]:
    if node.op == "var":
        return "function", len(FUNCTIONS) + symbols.index(node.detail)
    if node.op in FUNCTIONS or node.op in PREDICATES:
        return (
            ("function", FUNCTIONS.index(node.op)) if node.op in FUNCTIONS else ("predicate", PREDICATES.index(node.op))
        )
    return node.op, node.detail or 0


def law_list(laws: Sequence[Law]) -> str:
    return "def laws : List Checker.Law := [\n" + ",\n".join(map(_patterns, laws)) + "]"


def _slots(law: Law) -> list[Term]:
    return [term("var", detail=sympy.Symbol(name)) for name in law.parameters]


def _patterns(law: Law) -> str:
    slots = _slots(law)

    def pattern(node: Term) -> str:
        if node in slots:
            return f"(.var {slots.index(node) + 1})"
        op, number = _kind(node, ())
        return f"(.node .{op} {number} {' '.join([*map(pattern, node.parts), *['(.var 0)'] * 3][:3])})"

    return f"  [{', '.join(f'({pattern(node)}, {str(truth).lower()})' for node, truth in law.literals(*slots))}]"


def law_proofs(laws: Sequence[Law]) -> str:
    lines = []
    for number, law in enumerate(laws):
        binders = "".join(f" ({name} : {'Prop' if name in CONDITIONS else 'R'})" for name in law.parameters)
        binders = f" (_ : List R){binders}"
        premises = (
            f"({written(node, str, 21)} ↔ {str(truth).lower()}) → " for node, truth in law.literals(*_slots(law))
        )
        facts = "".join(f"have := {fact}; " for fact in law.facts)
        lines.append(f"theorem law{number}{binders} : {''.join(premises)}False := by\n  {facts}grind")
    lines.append("theorem laws_valid (symbols : List R) : ∀ law ∈ laws, law.Valid (meaning symbols) :=")
    for number, law in enumerate(laws):
        values = (
            f" (x {place}).{'holds' if name in CONDITIONS else 'number'}"
            for place, name in enumerate(law.parameters, 1)
        )
        lines.append(f"  List.forall_mem_cons.2 <| And.intro (fun x => law{number} symbols{''.join(values)}) <|")
    return "\n".join([*lines, "  List.forall_mem_nil _"])


class Certificate:
    """For one obligation. `laws` is shared by the file, and grows."""

    def __init__(self, name: str, obligation: Term, tree: Tree, laws: list[Law]) -> None:
        self.name, self.laws = name, laws
        self.symbols = sorted(symbols_in(obligation), key=str)
        self._nodes: dict[Term, int] = {ZERO: 0}
        self._lemmas: dict[Lemma, int] = {}
        self.root, self._cases = self._number(obligation), self._tree(tree)
        packed = [self._lemma(lemma) for lemma in self._lemmas]
        self._groups = [packed[start : start + LEMMAS_A_THEOREM] for start in range(0, len(packed), LEMMAS_A_THEOREM)]

    def ops(self) -> set[str]:
        return {node.op for node in self._nodes}

    def source(self) -> str:
        name, words = self.name, [self._node(node) for node in self._nodes]
        chunks = [_packed(words[start : start + NODES_A_NUMBER], 128) for start in range(0, len(words), NODES_A_NUMBER)]
        lines = [f"def {name}.table : Checker.Table :=\n  {_array(chunks, 0)}"]
        for number, group in enumerate(self._groups):
            lines.append(
                f"def {name}.lemmas{number} : Lean.RArray Nat :=\n  {_array(group, number * LEMMAS_A_THEOREM)}"
            )
            hold = f"Checker.lemmasHold table laws lemmas{number} = true"
            lines.append(f"theorem {name}.hold{number} : {hold} := by decide +kernel")
        array, proof = f"lemmas{len(self._groups) - 1}", f"hold{len(self._groups) - 1}"
        for number in reversed(range(len(self._groups) - 1)):
            array = f"(.branch {(number + 1) * LEMMAS_A_THEOREM} lemmas{number} {array})"
            proof = f"(Checker.both hold{number} {proof})"
        lines.append(f"def {name}.lemmas : Lean.RArray Nat := {array}")
        lines.append(f"theorem {name}.hold : Checker.lemmasHold table laws lemmas = true := {proof}")
        lines.append(f"def {name}.cases : Checker.Cases :=\n  {self._cases}")
        start = f"(Checker.insert 0 (2 * {self.root} + 1))"
        return "\n".join(
            [*lines, f"theorem {name}.closed : Checker.closes lemmas cases {start} = true := by decide +kernel"]
        )

    def proof(self, symbols: Iterable[str]) -> str:
        values = f"[{', '.join(symbols)}]"
        certificate = f"{self.name}.hold {self.name}.cases {self.root} {self.name}.closed"
        return f"Checker.sound (meaning (R := R) {values}) (laws_valid _) {certificate}"

    def _number(self, node: Term) -> int:
        if node not in self._nodes:
            for part in node.parts:
                self._number(part)
            self._nodes[node] = len(self._nodes)
        return self._nodes[node]

    def _node(self, node: Term) -> int:
        op, number = _kind(node, self.symbols)
        return OPS.index(op) | _packed([self._nodes[part] for part in node.parts], 20) << 4 | number << 64

    def _literal(self, literal: Literal) -> int:
        return 2 * self._number(literal[0]) + (not literal[1])

    def _lemma(self, lemma: Lemma) -> int:
        literals, terms = [*map(self._literal, lemma.literals)], [*map(self._number, lemma.terms)]
        if max(len(literals), len(terms)) > 250:
            raise NotExportable("one step rests on too many facts")
        if lemma.law and lemma.law not in self.laws:
            self.laws.append(lemma.law)
        reason, terms = (2 + self.laws.index(lemma.law), [0, *terms]) if lemma.law else (1, terms)
        return _packed([_packed([reason, len(literals), len(terms)], 8), *literals, *terms], 24)

    def _tree(self, tree: Tree) -> str:
        steps = [self._lemmas.setdefault(lemma, len(self._lemmas)) for lemma in tree.lemmas]
        applied = f"{len(steps)} {_packed(steps, 24):#x}"
        if not tree.split:
            return f"(.closed {applied})"
        literal, yes, no = tree.split
        return f"(.split {applied} {self._literal(literal)}\n  {self._tree(yes)} {self._tree(no)})"


def _packed(words: Sequence[int], bits: int) -> int:
    return sum(word << bits * place for place, word in enumerate(words))


def _array(values: Sequence[int], first: int) -> str:
    if len(values) == 1:
        return f"(.leaf {values[0]:#x})"
    half = len(values) // 2
    return f"(.branch {first + half} {_array(values[:half], first)}\n  {_array(values[half:], first + half)})"
