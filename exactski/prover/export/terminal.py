"""The report on a run."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import get_args

from exactski.prover.catalogue import NOT_CHECKABLE, SECTIONS
from exactski.prover.results import Claim, Statement, Verdict
from exactski.support.text_table import columns

LEGEND = f"""\
proved: for all values in the scope.  verified: on the finite scope named.  refuted: by an exact counterexample.
*: the statements are checked, but a last step from them to the claim's words is left to the reader.
where stated: each of the claim's statements has conditions of its own.
grid of B: the multiples of 1/2 up to T + 1, and 1/10 either side of 1, T/2, (T + 1)/2 and T.
Not checkable: {NOT_CHECKABLE}.
`exactski prove CLAIM` shows a claim's statements, proofs and counterexamples."""

_IN_ASCII = str.maketrans({"≤": "<=", "≥": ">=", "≠": "!=", "·": "*", "⌊": "floor(", "⌈": "ceil(", "⌋": ")", "⌉": ")"})
_SECTION_OF = {claim: title for title, claims in SECTIONS.items() for claim in claims}


@dataclass(frozen=True)
class Proofs:
    """The `claims` that were asked for, and the `version` of exactski that ran them.

    If Lean files were asked for, `not_exported` says why each missing one is missing, and `skipped` names the verified
    and refuted claims that a run of the whole paper passed over. True if every claim held and no file is missing.
    """

    claims: tuple[Claim, ...]
    version: str
    not_exported: Mapping[str, str] = field(default_factory=dict, hash=False)
    skipped: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return all(claim.held for claim in self.claims) and not self.not_exported

    def __str__(self) -> str:
        """In ASCII, so that it prints under any encoding."""
        whole = f"{self.table()}\n\n{self.totals()}".translate(_IN_ASCII)
        return whole.encode("ascii", "backslashreplace").decode()

    def __repr__(self) -> str:
        """A failed `assert prove(...)` shows this."""
        failures = [details(claim, brief=True) for claim in self.claims if not claim.held]
        return "\n".join([self.totals(), *failures])

    def table(self) -> str:
        """Claims from several of the paper's sections are grouped by them."""
        rows = [(claim.id, marked_verdict(claim), claim.scope, f"{claim.seconds:.2f} s") for claim in self.claims]
        header, *lines = columns([("claim", "verdict", "scope", "time"), *rows]).splitlines()
        groups: dict[str, list[str]] = {}
        for claim, line in zip(self.claims, lines, strict=True):
            groups.setdefault(_SECTION_OF.get(claim.id, "Your scripts"), []).append(line)
        if len(groups) == 1:
            return "\n".join([header, *lines])
        return "\n\n".join([header, *("\n".join([title, *group]) for title, group in groups.items())])

    def totals(self) -> str:
        counts = Counter(claim.verdict for claim in self.claims)
        parts = [f"{counts[verdict]} {verdict}" for verdict in reversed(get_args(Verdict)) if counts[verdict]]
        *_, additions = SECTIONS.values()
        ours = sum(claim.verdict == "refuted" and claim.id in additions for claim in self.claims)
        aside = f" ({ours} of the refuted {'is' if ours == 1 else 'are'} not stated in the paper)" if ours else ""
        total = f"exactski {self.version}: {', '.join(parts)}{aside}."
        marked = sum(bool(claim.trusted) for claim in self.claims)
        lines = [f"{total} A step is left to the reader in {marked}, marked *." if marked else total]
        if self.skipped:
            lines.append(f"Only proved claims are exported to Lean, so these were skipped: {', '.join(self.skipped)}.")
        lines += [f"No Lean file for {claim}: {why.rstrip('.')}." for claim, why in self.not_exported.items()]
        return "\n".join(lines)


class Glossary:
    """A name is defined where it is first used, and again only where it means something else."""

    def __init__(self) -> None:
        self._meanings: dict[str, str] = {}

    def is_news(self, definition: str) -> bool:
        name = re.split("[( ]", definition)[0]
        known, self._meanings[name] = self._meanings.get(name), definition
        return known != definition


def marked_verdict(claim: Claim) -> str:
    return f"{claim.verdict}*" if claim.trusted else claim.verdict


def details(claim: Claim, brief: bool = False) -> str:
    """If `brief`, only the statements that did not hold."""
    lines = [f"{claim.id} ({marked_verdict(claim)})" + (f": {claim.statement}" if claim.id in _SECTION_OF else "")]
    glossary = Glossary()
    for number, statement in enumerate(claim.statements, 1):
        if not brief or statement.verdict in ("failed", "refuted"):
            label = "" if statement.name == statement.text else f" [{statement.name}]"
            lines += [f"  {number}. {statement.text}.{label}", f"     {_outcome(statement)}"]
            if statement.argument:
                lines += [f"     {line}" for line in statement.argument]
                continue
            lines += [f"     - {obligation}" for obligation in statement.obligations]
            lines += [f"     where {each}" for each in statement.definitions if glossary.is_news(each)]
    lines += [f"  {note}" for note in claim.notes]
    for title, items in (("Uses", claim.uses), ("Left to the reader", claim.trusted)):
        if items:
            lines.append(f"  {title}: {'; '.join(items)}.")
    return "\n".join(lines)


def _outcome(statement: Statement) -> str:
    if statement.counterexample:
        return f"Refuted. {statement.counterexample.text}"
    if statement.reason:
        return f"Not shown for {statement.scope}. {statement.reason}"
    return f"{statement.verdict.capitalize()} for {statement.scope}."
