"""Reads the command line, runs the command, and ends with the right status."""

import argparse
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from exactski import __version__
from exactski.api.policy_argument import files_among
from exactski.cli import commands
from exactski.cli.command import Command
from exactski.exact.argument_types import FileName
from exactski.files.output import protect_inputs
from exactski.support.errors import InputError

NAMES = [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]

_FILES_READ = ("file", "claims", "trace", "tiers", "waits")
_FILES_WRITTEN = ("output", "certificate", "latex", "best_file")


class _Once(argparse.Action):
    """argparse's own action would drop the earlier of two values."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, values: Any, flag: str | None = None
    ) -> None:
        if flag and hasattr(namespace, self.dest):
            parser.error(f"{flag} takes one value, and is given twice")
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")

    def parse_known_args(self, *given: Any, **named: Any) -> Any:
        """A command refuses an unknown option itself, so that the message points to its own help."""
        known, unknown = super().parse_known_args(*given, **named)
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        return known, unknown


def _usage(name: str, command: Command) -> str:
    """Arguments come first, since an option that takes several values would swallow one after it."""
    arguments = [option.settings["metavar"] for option in command.options if not option.flags[0].startswith("-")]
    required = [f"{option.flags[0]} ..." for option in command.options if option.settings.get("required")]
    return " ".join(["exactski", name, *arguments, *required, "[options]"])


def _parser(names: Sequence[str]) -> argparse.ArgumentParser:
    parser = _Parser(
        "exactski",
        description="Finite-horizon ski rental in exact arithmetic.",
        epilog="example:\n  exactski prove\n\nexit status: 0 done, 1 a check did not hold, 2 bad input",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"exactski {__version__}")
    choices = parser.add_subparsers(metavar="COMMAND", required=True)
    for name in names:
        command: Command = import_module(f"{commands.__name__}.{name.replace('-', '_')}").COMMAND
        choice = choices.add_parser(
            name,
            usage=_usage(name, command),
            help=command.summary,
            description=command.summary,
            epilog=f"example:\n  exactski {name} {command.example}",
            argument_default=argparse.SUPPRESS,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        for option in command.options:
            repeated: dict[str, Any] = {"action": "extend" if option.settings.get("nargs") == "+" else _Once}
            choice.add_argument(*option.flags, **(repeated | option.settings))
        choice.add_argument("--json", action="store_true", default=False, help="print one JSON object")
        choice.set_defaults(command=command)
    return parser


def run(arguments: Sequence[str]) -> int:
    """Runs one command line, and returns its exit status."""
    # Loading only the command that is asked for keeps sympy and numpy out of the quick ones.
    asked = [name for name in arguments[:1] if name in NAMES]
    try:
        options = vars(_parser(asked or NAMES).parse_args(arguments))
        inputs = [*_values(options, _FILES_READ), *files_among(_values(options, ["policy"]))]
        protect_inputs(inputs, _values(options, _FILES_WRITTEN))
        text, held = options.pop("command").run(**options)
    except (InputError, ArithmeticError) as error:
        print(f"exactski: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    if text:
        try:
            print(text.rstrip("\n"), flush=True)
        except OSError as error:
            return _output_failed(error)
    return 0 if held else 1


def _values(options: dict[str, Any], names: Sequence[str]) -> list[object]:
    given = (options[name] for name in names if name in options)
    return [value for one in given for value in (one if isinstance(one, list) else [one])]


def _output_failed(error: OSError) -> int:
    # Python would otherwise complain again when it flushes at exit.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if isinstance(error, BrokenPipeError):
        return 141
    print(f"exactski: cannot write the output: {error.strerror}; send it elsewhere", file=sys.stderr)
    return 2


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        sys.exit(run(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        sys.exit(130)


def run_script(file: FileName) -> None:
    """Does what `exactski prove FILE` does, with the options on the command line, and exits with its status.

    Args:
        file: The script, which passes its own `__file__`.

    Raises:
        SystemExit: Always: 0 if the script's statements hold, 1 if not, and 2 for bad input.

    Example:
        >>> if __name__ == "__main__" and "check" in globals():
        ...     exactski.run_script(__file__)
    """
    main(["prove", str(file), *sys.argv[1:]])
