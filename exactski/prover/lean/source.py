"""One Lean file as it is gathered: its names, definitions, certificates and obligations."""

import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from sympy import Expr

from exactski.model.expressions import B, Named, T
from exactski.prover.lean import packing
from exactski.prover.lean.laws import Law
from exactski.prover.lean.packing import Certificate
from exactski.prover.lean.replay import cases_of, refutation
from exactski.prover.lean.terms import (
    TRUE,
    NotExportable,
    Predicate,
    Term,
    body_of,
    implication,
    node_of,
    symbols_in,
    unfolded,
    written,
)
from exactski.prover.rules.symbols import day, goods, k
from exactski.symbolic.cases import Impossible, Split, Stuck
from exactski.symbolic.decide import Unproved
from exactski.symbolic.printing import text

LIBRARY = Path(__file__).with_name("library")
PARTS = ("upper_bound", "lower_bound", "each_day", "expectation", "sums", "powers", "exp")
_OURS = """A R X Y days later past today weights weight step same hold bad fine first meaning laws min max exp log sqrt
True False chances bound bounded shown allowed weather sure waits low high"""
_KEYWORDS = """Prop Sort StateRefT Type abbrev at attribute axiom bif break by calc catch class coinductive continue
def deriving do dsimproc elab else end example exists export extends finally for forall from fun generalizing have
haveI hiding idbg if import in include inductive inferInstanceAs infix infixl infixr initialize instance lemma let
letI local logNamedError logNamedErrorAt logNamedWarning logNamedWarningAt macro match matches meta mut mutual
namespace nofun nomatch noncomputable nonrec notation obtain omit opaque open partial postfix prefix private protected
public renaming repeat return scoped seal section show simproc sorry structure suffices syntax then theorem this
throwNamedError throwNamedErrorAt try universe unless unsafe unseal until using variable where while with"""
_DECLARED = re.compile(r"(?m)^(?:def|abbrev|theorem|class|structure) (\w+)")
_THE_PROOF = """/-! ## The proof

Lean checks everything from here on. To know what is proved, read only the last theorem. -/

set_option maxRecDepth 100000
set_option maxHeartbeats 0
-- Checking several theorems at once would take several times the memory.
set_option Elab.async false"""
_CLASSICAL = "attribute [local instance high] Classical.propDecidable"


@cache
def library(part: str) -> str:
    return (LIBRARY / f"{part}.lean").read_text(encoding="utf-8")


class Source:
    """Only `trusted` bears on what the theorem says. `hints` are definitions that its proof alone uses."""

    def __init__(self) -> None:
        self.trusted: list[str] = []
        self.hints: list[str] = []
        self.proofs: list[str] = []
        self.parts: set[str] = set()
        self._names: dict[Hashable, str] = {}
        self._taken = {*_OURS.split(), *_KEYWORDS.split()}
        self._taken |= {
            name for part in ("game", "definitions", "basics", *PARTS) for name in _DECLARED.findall(library(part))
        }
        for symbol in (T, B, k, day, goods):  # The theorems spell these out, so no other symbol may get their names.
            self.name(symbol, symbol.name)
        self._functions: dict[type[Named], bool] = {}
        self._laws: list[Law] = []
        self._certificates: dict[Term, Certificate] = {}

    def __contains__(self, thing: Hashable) -> bool:
        return thing in self._names

    def name(self, thing: Hashable, wanted: str) -> str:
        """Letters and digits only, and never the name of anything else. So a script's names stay names."""
        if thing not in self._names:
            name = re.sub("^[0-9]*|[^A-Za-z0-9]", "", wanted) or "x"
            while name in self._taken:
                name += "'"
            self._taken.add(self._names.setdefault(thing, name))
        return self._names[thing]

    def written(
        self, whole: Term, values: Mapping[Expr, str] | None = None, tightness: int = 100, trusted: bool = False
    ) -> str:
        """`values` has the text for some symbols. Each function that it calls is defined in the file."""

        def name(thing: Expr | type[Named]) -> str:
            if not isinstance(thing, type):
                return (values or {}).get(thing) or self.name(thing, thing.name)
            if thing not in self._functions or (trusted and not self._functions[thing]):
                self._functions[thing] = trusted
                self.written(body_of(thing), None, 0, trusted)
            return self.name(thing, thing.__name__)

        return written(whole, name, tightness)

    def obligation(
        self, title: str, symbols: Sequence[Expr], premises: Sequence[Term], claim: Term, own: Sequence[Expr]
    ) -> tuple[str, list[bool]]:
        """The name of a theorem that says so, and which of the premises it needs."""
        needed = self._needed(premises, claim, own)
        stated = implication(*(premise for premise, keep in zip(premises, needed, strict=True) if keep), claim)
        plain = implication(TRUE, unfolded(stated))
        if plain not in self._certificates:
            try:
                tree = refutation(plain, cases_of(plain))
                self._certificates[plain] = Certificate(
                    f"certificate_{len(self._certificates) + 1}", plain, tree, self._laws
                )
            except (Unproved, NotExportable, Split, Stuck, Impossible) as error:
                why = (
                    error.reason
                    if isinstance(error, Unproved)
                    else str(error)
                    if isinstance(error, NotExportable)
                    else "its cases could not be followed"
                )
                raise NotExportable(
                    f'no certificate was found for "{title}": {text(node_of(unfolded(claim)))[:400]}, since {why}'
                ) from error
        certificate, name = self._certificates[plain], f"obligation_{len(self.proofs) + 1}"
        binders = f" ({' '.join(self.name(symbol, symbol.name) for symbol in symbols)} : R)" if symbols else ""
        proof = certificate.proof(self.name(symbol, symbol.name) for symbol in certificate.symbols)
        self.proofs.append(
            f"{comment(title)}\ntheorem {name}{binders} : {self.written(stated, None, 0)} :=\n  {proof} trivial"
        )
        return name, needed

    def _needed(self, premises: Sequence[Term], claim: Term, own: Sequence[Expr]) -> list[bool]:
        """A step often holds without what is assumed of symbols that it lacks, and then has far fewer cases."""
        relevant = {T, B, *own, *symbols_in(unfolded(claim))}
        fewer = [symbols_in(unfolded(premise)) <= relevant for premise in premises]
        with suppress(Unproved):
            if not all(fewer):
                kept = (premise for premise, keep in zip(premises, fewer, strict=True) if keep)
                cases_of(implication(TRUE, unfolded(implication(*kept, claim))), None)
                return fewer
        return [True] * len(premises)

    def _definitions(self, trusted: bool) -> list[str]:
        """Each after those that it calls, since it was named after them."""
        found = []
        for function, name in list(self._names.items()):
            if isinstance(function, type) and self._functions[function] == trusted:
                assert issubclass(function, Named)
                parameters = " ".join(self.name(symbol, symbol.name) for symbol in function.parameters)
                kind = "Prop" if issubclass(function, Predicate) else "R"
                found.append(f"def {name} ({parameters} : R) : {kind} :=\n  {self.written(body_of(function), None, 0)}")
        return found

    def text(self, heading: str, theorem: str, name: str) -> str:
        ops = set[str]().union(*(certificate.ops() for certificate in self._certificates.values()))
        ours = "\n\n".join([*self._definitions(True), *self.trusted])
        proofs = "\n\n".join([*self._definitions(False), *self.hints, *self.proofs])
        code = re.sub("(?m)^ *-- .*", "", f"{ours}\n{proofs}\n{theorem}")
        with_exp = bool(ops & {"exp", "log", "sqrt"} or re.search(r"\b(exp|log|sqrt) ", code))
        parts = self.parts | ({"powers"} if "power" in ops or with_exp else set()) | ({"exp"} if with_exp else set())
        parts |= {"basics", "checker"}
        variables = "variable [Exp R]" if with_exp else ""
        sections = [
            comment(heading),
            library("game"),
            _only_those_used(library("definitions"), ours + theorem + variables, trusted=True),
            "/-! ## This claim's own definitions -/" if ours else "",
            f"section\n{_CLASSICAL}\n{variables}\nnamespace Claim\n\n{ours}\n\nend Claim\nend" if ours else "",
            _THE_PROOF,
            _only_those_used(library("definitions"), ours + theorem + variables, trusted=False),
            *(f"section\n{library(part)}end" for part in ("basics", *PARTS, "checker") if part in parts),
            "namespace Claim",
            packing.law_list(self._laws),
            *(certificate.source() for certificate in self._certificates.values()),
            f"{_CLASSICAL}\n{variables}",
            packing.meaning(with_exp),
            packing.law_proofs(self._laws),
            proofs,
            "/-! ## The theorem -/",
            theorem,
            f"end Claim\nend\n\n#print axioms Claim.{name}",
        ]
        return "\n\n".join(section.strip() for section in sections if section) + "\n"


def _only_those_used(definitions: str, user: str, trusted: bool) -> str:
    """The paragraphs that the theorem needs or, if not `trusted`, the others."""
    paragraphs = definitions.strip().split("\n\n")
    used = [any(re.search(rf"\b{name}\b", user) for name in _DECLARED.findall(each)) for each in paragraphs]
    for place in reversed(range(len(paragraphs))):
        later = "".join(each for each, is_used in zip(paragraphs, used, strict=True) if is_used)
        used[place] |= any(
            re.search(rf"\b{name} ", re.sub(r"(?s)/--.*?-/", "", later))
            for name in _DECLARED.findall(paragraphs[place])
        )
    return "\n\n".join(each for each, is_used in zip(paragraphs, used, strict=True) if is_used == trusted)


def comment(words: str) -> str:
    """Line comments, which no text can end early."""
    return "\n".join(f"-- {''.join(filter(str.isprintable, line))}".rstrip() for line in words.splitlines())
