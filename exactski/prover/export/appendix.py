"""A script's proof written out, to be read or re-checked without this package."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from zlib import crc32

from sympy import Expr, Piecewise

from exactski.prover.diagnosis import written
from exactski.prover.export.passages import Passage, Text, has_a_mix
from exactski.prover.export.sentences import Display, Sentence, in_series, say
from exactski.prover.export.smtlib import files_of, open_file
from exactski.prover.export.typesetting import Typesetter
from exactski.prover.proof import Entry
from exactski.prover.results import Claim, Statement
from exactski.prover.rules.symbols import B, T, alive, chance, day, good, goods, spent
from exactski.symbolic.printing import escaped

# Our theorems share the paper's counter, if it has one. Without amsthm, `proof` is defined for this group only.
_OPENING = r"""\ifcsname exactskitheorem\endcsname\else
  \ifcsname c@theorem\endcsname\newtheorem{exactskitheorem}[theorem]{Theorem}
  \else\newtheorem{exactskitheorem}{Theorem}\fi
\fi
\begingroup\sloppy\allowdisplaybreaks
\abovedisplayskip=4pt plus 2pt \belowdisplayskip=\abovedisplayskip
\ifcsname proof\endcsname\else
  \newenvironment{proof}{\par\noindent\textit{Proof.} }{\hfill$\square$\par\medskip}
\fi"""
_MODEL = say("Of {} days, each good one costs 1 until one buys, for {}. Ratios are to the optimum in hindsight.", T, B)
_CHECKED = "The algebra was checked by exactski."
_STATE = {
    day: "the days so far",
    goods: "the good days so far",
    alive: "the probability of still renting",
    spent: "the expected cost so far",
    good: "a day's weather (1 if good, 0 if bad)",
    chance: "the probability of buying on that day",
}
_MIX = say(
    "A mix of a weight and a last day is the rule that draws its buy day from the good days up to that last one, in"
    " proportion to the weight."
)
_HEADINGS = {"refuted": "Refuted", "failed": "Not proved", "verified": "Verified in finitely many games"}
_NOT_PROVED = {
    "refuted": "This claim is refuted.",
    "failed": "This claim is not proved.",
    "verified": "This claim is verified in finitely many games, and not proved.",
}


def explained(claim: Claim, text: Text) -> Claim:
    """With the argument for each proved statement, in plain text."""
    # The terminal prints a statement with its cases in place, so a name that only a statement needs is left out.
    argued = [node for passage in text.passages for sentence in passage.proof for node in sentence.nodes()]
    unused = {name for name in text.named_cases.values() if not any(node.has(name.func) for node in argued)}
    statements = (
        replace(statement, argument=tuple(_plain_lines(passage, unused))) if passage.proof else statement
        for statement, passage in zip(claim.statements, text.passages, strict=True)
    )
    return replace(claim, statements=tuple(statements))


def _plain_lines(passage: Passage, unused: set[Expr]) -> Iterator[str]:
    for sentence in passage.proof:
        yield f"  {sentence.text()}" if isinstance(sentence, Display) else sentence.text()
    yield from (f"where {each.text()}" for each in passage.definitions if each.parts[0] not in unused)


def latex(claim: Claim, text: Text) -> str:
    """The statements, each with its own verdict. Only a proved one is a theorem."""
    digest = crc32(repr((claim.id, claim.statements)).encode())  # Labels must differ from script to script.
    writer = Typesetter(text.letters, f"exactski:{digest:08x}:")
    lines = [writer.paragraph(list(_notation(text)))]
    for number, (statement, passage) in enumerate(zip(claim.statements, text.passages, strict=True), 1):
        if passage.definitions:
            lines.append("\\par\\smallskip\\noindent " + writer.paragraph([say("Define"), *passage.definitions]))
        lines += _statement(statement, passage, writer, number)
    return "\n".join(lines)


def _notation(text: Text) -> Iterator[Sentence]:
    printed = [each for part in text.passages for each in (*part.definitions, part.claim, *part.proof) if each]
    symbols = {symbol for each in printed for node in each.nodes() for symbol in node.free_symbols}
    if symbols & {T, B}:
        yield _MODEL
    if state := [say(f"{{}} for {meaning}", symbol) for symbol, meaning in _STATE.items() if symbol in symbols]:
        yield say("We write {}.", in_series(state))
    if any(node.has(Piecewise) for each in printed for node in each.nodes()):
        yield say("The first case that applies counts.")
    if has_a_mix(printed):
        yield _MIX
    if any(passage.proof for passage in text.passages):
        yield say(_CHECKED)


def _statement(statement: Statement, passage: Passage, writer: Typesetter, number: int) -> Iterator[str]:
    claimed = writer.sentence(passage.claim) if passage.claim else escaped(statement.text)
    if statement.verdict == "proved":
        yield rf"\begin{{exactskitheorem}}[{{{escaped(statement.name)}}}]\label{{{writer.label}{number}}}"
        yield from (f"{claimed}.", r"\end{exactskitheorem}")
        yield from (r"\begin{proof}", writer.paragraph(passage.proof), r"\end{proof}")
        return
    scope = f" ({escaped(statement.scope)})" if statement.verdict == "verified" else ""
    yield rf"\par\medskip\noindent\textbf{{{_HEADINGS[statement.verdict]}}}{scope}: ``{claimed}.''"
    yield escaped(statement.counterexample.text if statement.counterexample else statement.reason or "") + r"\par"


def section(claim: Claim, docstring: str, statements: str) -> str:
    """The LaTeX of a claim whose verdict is settled. It needs amsmath and amssymb, and uses amsthm if it can."""
    lines = [_OPENING, rf"\subsection*{{{escaped(PurePath(claim.id).name)}}}"]
    if claim.verdict != "proved":
        lines.append(rf"\textbf{{{_NOT_PROVED[claim.verdict]}}}")
    lines += [escaped(" ".join(paragraph.split())) + "\n" for paragraph in docstring.split("\n\n") if paragraph.strip()]
    lines.append(statements)
    remarks = [*claim.notes]
    remarks += [
        f"{title}: {'; '.join(items)}."
        for title, items in (("Uses", claim.uses), ("Left to the reader", claim.trusted))
        if items
    ]
    if remarks:
        lines.append(rf"\par\medskip\noindent {escaped(' '.join(remarks))}")
    return "\n".join([*lines, r"\par\endgroup", ""])


def smtlib(entries: list[Entry]) -> dict[str, str]:
    """Files named by the statement's number and the obligation's."""
    files = {}
    for statement, entry in enumerate(entries, 1):
        for number, obligation in enumerate(entry.shown, 1):
            for part, text in files_of(obligation).items():
                files[f"{statement}-{number}-{part}.smt2"] = _titled(written(obligation), text)
        if entry.left_open:
            title = f"Not shown: {written(entry.left_open)}"
            files[f"{statement}-open.smt2"] = _titled(title, open_file(entry.left_open))
    return files


def not_proved(claim: Claim) -> dict[str, str]:
    """A file that is `sat`, so that the files of a claim that is not proved are never all `unsat`."""
    title = f"{claim.id} is {claim.verdict}, not proved, so this file is sat."
    return {} if claim.verdict == "proved" else {"not-proved.smt2": _titled(title, "(set-logic QF_UF)\n(check-sat)\n")}


def _titled(title: str, text: str) -> str:
    return f"; {' '.join(title.split())}\n{text}"
