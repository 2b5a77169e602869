"""A script's proof written out, to be read or re-checked without this package."""

from collections.abc import Iterator

from exactski.prover.diagnosis import written
from exactski.prover.export.sentences import implication
from exactski.prover.export.smtlib import files_of, open_file
from exactski.prover.export.terminal import Glossary
from exactski.prover.export.wording import covered, said
from exactski.prover.judge import names_in
from exactski.prover.proof import Entry
from exactski.prover.results import Claim
from exactski.symbolic.printing import escaped


def latex(claim: Claim, entries: list[Entry]) -> str:
    """The statements, each with its own verdict. It needs amsmath and amssymb."""
    return "\n".join(_latex_lines(claim, entries)) + "\n"


def _latex_lines(claim: Claim, entries: list[Entry]) -> Iterator[str]:
    glossary = Glossary()
    yield rf"\subsection*{{{escaped(claim.id)}}}"
    yield r"\begingroup\raggedright"
    for statement, proposition, shown, *_ in entries:
        claimed = said(proposition).latex() if proposition else escaped(statement.text)
        scope = covered(proposition).latex() if proposition else escaped(statement.scope)
        yield rf"\par\medskip\noindent\textbf{{{statement.verdict.capitalize()}}} for {scope}: {claimed}."
        yield escaped(statement.counterexample.text if statement.counterexample else statement.reason or "")
        if shown:
            yield r"\begin{enumerate}"
            for each in shown:
                yield rf"\item \emph{{{escaped(each.name)}}}: {implication(each.given, each.claim).latex()}."
            yield r"\end{enumerate}"
        for sentence in names_in(proposition, shown) if proposition else ():
            if glossary.is_news(sentence.text()):
                yield rf"\par\smallskip\noindent Here {sentence.latex()}."
    for title, items in (("Uses", claim.uses), ("Left to the reader", claim.trusted)):
        if items:
            yield rf"\par\medskip\noindent {title}: {escaped('; '.join(items))}."
    yield r"\par\endgroup"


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
