"""Writes results as certificates, and has the stand-alone checker read them."""

from dataclasses import dataclass
from typing import Any

from exactski.exact.errors import InputError, within
from exactski.exact.kinds import FileName
from exactski.exact.write import text
from exactski.files.output import unreadable, write_file
from exactski.files.plain import dumps, plain

_KINDS = {"Solution": "solve", "Subgame": "subgame", "Comparison": "comparison", "PriorSolution": "prior"}


@dataclass(frozen=True)
class Verification:
    """True exactly when `valid` is. `statement` says what was established, or else what did not hold."""

    valid: bool
    statement: str

    def __bool__(self) -> bool:
        return self.valid


def write_certificate(result: Any, file: FileName | None) -> None:
    if file is None:
        return
    from exactski import checker

    kind, instead = _KINDS[type(result).__name__], "`prove` covers every T and B"
    within(len(text(result.B)), checker.MAX_SHORT_DIGITS, "the length of B", "use fewer digits")
    if kind == "solve":
        size = len(text(result.ratio))
        within(2 * len(result.algorithm) * (size + 50), checker.MAX_BYTES, "the certificate's size", instead)
    data = {"format": checker.FORMAT, "kind": kind}
    data |= {name: plain(getattr(result, name)) for name in ("T", "B", *checker.FIELDS[kind].split())}
    if data.get("policy", "subgame") not in ("subgame", "worst-case"):
        data["policy"] = "listed"
    content = dumps(data)
    longest = max(map(len, content.replace("/", " ").split()))
    within(longest - 3, checker.MAX_DIGITS, "the length of a number in the certificate", instead)
    write_file(file, content)


def verify(file: FileName) -> Verification:
    """Checks a certificate from the game's definitions. A file that is no certificate raises InputError."""
    from exactski import checker

    try:
        return Verification(True, checker.check_file(file))
    except OSError as error:
        raise unreadable(file, error) from None
    except checker.Malformed as reason:
        raise InputError(f"not a valid certificate: {reason}; write it again with --certificate") from None
    except checker.Rejected as reason:
        return Verification(False, str(reason))
