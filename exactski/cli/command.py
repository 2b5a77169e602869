"""What a command is made of, and the options that several commands share."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from exactski.files.json_output import to_json
from exactski.files.output import write_file
from exactski.solutions.named_policies import POLICIES
from exactski.support.errors import InputError


class Output(NamedTuple):
    """`held` is false when a check did not hold, which makes the exit status 1."""

    text: str
    held: bool = True


class Option:
    """The arguments of argparse's `add_argument`. `among` lists the choices for the help; the call checks them."""

    def __init__(self, *flags: str, help: str, among: Iterable[str] = (), **settings: Any) -> None:
        choices = ", ".join(among)
        self.flags = flags
        self.settings: dict[str, Any] = settings | {"help": f"{help}; one of {choices}" if choices else help}


class Command(NamedTuple):
    """`run` gets `json`, and by keyword only the options that were given, so the Python call's defaults apply."""

    summary: str
    example: str
    options: tuple[Option, ...]
    run: Callable[..., Output]


DAYS = Option("-T", required=True, help="the number of days, or inf for no horizon")
PRICE = Option("-B", required=True, help="the price, such as 3, 9/2 or 4.5")
RENT = Option("--rent", help="a day's rent, in the units of B (default: 1)")
OUTPUT = Option("-o", "--output", metavar="FILE", help="write to a file")
CERTIFICATE = Option("--certificate", metavar="FILE", help="write a certificate")
AT_MOST = Option("--at-most", metavar="RATIO", help="check this bound on the ratio, in place of the optimum")
TOLERANCE = Option("--tolerance", help="relative (default: 0 for fractions, 1e-9 for chances in decimals)")
BEST_FILE = Option("--best-file", metavar="FILE", help="write the best rule, as CSV")
RANGES = "numbers, or ranges such as 2..8 and 1..4:1/2"


def policy_option(purpose: str, flag: str = "--policy", names: Iterable[str] = POLICIES, **settings: Any) -> Option:
    return Option(flag, help=f"{purpose}; a policy file, or one of {', '.join(names)}", **settings)


def described[Found](call: Callable[..., Found], text: Callable[[Found], str]) -> Callable[..., Output]:
    """The usual `run`: make the Python call, and print its result as text or as JSON."""

    def run(json: bool, **options: Any) -> Output:
        result = call(**options)
        return Output(to_json(result) if json else text(result))

    return run


def refuse_beside_json(**options: object) -> None:
    """For the options that shape only the text."""
    for name, value in options.items():
        if value is not None:
            raise InputError(f"--{name} does not apply to --json; leave one of them out")


def format_for[Format](output: str | None, by_suffix: Mapping[str, Format], default: Format) -> Format:
    """With no --format, a file's suffix chooses it."""
    return by_suffix.get(Path(output or "").suffix.lower(), default)


def delivered(content: str, output: str | None) -> Output:
    """Prints the content, or writes it to the file named by -o."""
    if output is None:
        return Output(content)
    write_file(output, content)
    return Output("")
