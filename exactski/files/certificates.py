"""Writes results as certificates, and has the stand-alone checker read them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from typing import cast

from gmpy2 import mpz

from exactski.exact.argument_types import FileName
from exactski.exact.lazy_results import Result
from exactski.exact.write import text
from exactski.files.json_output import dumps, plain
from exactski.files.output import unreadable, write_file
from exactski.referee.design_bounds import Multipliers, Problem, Weights
from exactski.support.errors import InputError, within
from exactski.support.progress import forewarn
lazy from exactski import checker
lazy from exactski.solutions.design.optimum import Optimum

_PATIENCE_SECONDS = 0.25
_GMP_INTEGER = cast(Callable[[int], int], mpz)  # The checker does only what both types do alike.
_INSTEAD = "use a smaller T, or a price with fewer digits, or ask for no certificate"


@dataclass(frozen=True)
class Verification(Result):
    """True exactly when `valid` is. `statement` says what was established, or else what did not hold."""

    valid: bool
    statement: str

    def __bool__(self) -> bool:
        return self.valid


def write_certificate(result: object, file: FileName | None) -> None:
    """Writes a result as the kind of certificate whose fields it has."""
    if file is None:
        return
    known = vars(result)
    (kind,) = (name for name, kind in checker.KINDS.items() if set(kind.fields.split()) <= set(known))
    if kind == "solve":
        size = 2 * len(known["algorithm"]) * len(text(known["ratio"]))
        within(size, checker.MAX_FILE_BYTES, "the certificate's size in bytes", _INSTEAD)
    fields = {name: plain(known[name]) for name in ["T", "B", *checker.KINDS[kind].fields.split()]}
    if kind == "subgame" and fields["policy"] not in ("subgame", "worst-case"):
        fields["policy"] = "listed"
    _write(kind, fields, file)


def write_design_certificate(problem: Problem, optimum: Optimum, file: FileName | None) -> None:
    if file is None:
        return
    multipliers = optimum.multipliers or Multipliers(mpz(0), {}, tuple({} for _ in problem.tails))
    digits = sum(value.num_digits() for table in (optimum.rule, multipliers.lengths) for value in table.values())
    within(digits, checker.MAX_FILE_BYTES, "the certificate's size in bytes", _INSTEAD)

    def by_length(weights: Weights) -> dict[str, str]:
        endless = problem.longest if problem.game.endless else None
        return {"inf" if k == endless else str(k): text(weight) for k, weight in weights.items() if weight}

    tails = zip(problem.tails, multipliers.tails, strict=True)
    fields = {
        "T": plain(problem.game.horizon),
        "B": text(problem.game.B),
        "season": by_length(problem.season),
        "robustness": None if problem.robustness is None else text(problem.robustness),
        "tails": [{"ratio": text(t.ratio), "chance": text(t.chance), "prices": by_length(table)} for t, table in tails],
        "among": "deterministic" if optimum.multipliers is None else "randomised",
        "ratio": text(optimum.ratio),
        "algorithm": {str(l): text(weight) for l, weight in optimum.rule.items()},
        "season_price": text(multipliers.season),
        "prices": by_length(multipliers.lengths),
    }
    _write("design", fields, file)


class _TakesLong(Exception):
    """The check is within its budget so far, and would keep the writer waiting."""


def _write(kind: str, fields: Mapping[str, object], file: FileName) -> None:
    """Has the checker read the certificate first, so that one that it would refuse is never written.

    The checker refuses a file that needs too much work. For a subgame or a comparison that shows only as the work is
    done, so they are checked in full. For the other kinds it shows at the start, so a long check is cut short.
    """

    def stop(seconds: float) -> None:
        raise _TakesLong

    content = dumps({"format": checker.FORMAT, "kind": kind, **fields}).encode()
    try:
        if kind in ("subgame", "comparison"):
            checker.check(content, _forewarn)
        else:
            with suppress(_TakesLong):
                checker.check(content, stop, _PATIENCE_SECONDS)
    except (checker.Malformed, checker.Undecided) as reason:
        raise InputError(f"the certificate could not be checked, as {reason}; {_INSTEAD}") from None
    except checker.Rejected as reason:
        raise ArithmeticError(f"the checker rejects this result: {reason}") from None
    write_file(file, content)


def check_certificate(file: FileName, limit: bool) -> Verification:
    if not isinstance(file, str | PathLike):
        raise InputError("verify takes a file's name; write the result's certificate with certificate=FILE first")
    try:
        return Verification(True, checker.check_file(file, _forewarn, limit, _GMP_INTEGER))
    except OSError as error:
        raise unreadable(file, error) from None
    except checker.Malformed as reason:
        raise InputError(f"not a valid certificate: {reason}; write it again with --certificate") from None
    except checker.Undecided as reason:
        raise InputError(f"the certificate was not decided: {reason}; --no-limit lifts the limit on work") from None
    except checker.Rejected as reason:
        return Verification(False, str(reason))


def _forewarn(seconds: float) -> None:
    forewarn(seconds, "checking the certificate")
