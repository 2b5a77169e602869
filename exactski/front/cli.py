"""The command line: its options, and how it ends."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from exactski.exact.errors import InputError

_POLICIES = "worst-case, subgame (Lemma 25), resolving or prior-independent"
_READINGS = "conditional, reordered or committed"
_RANGES = "numbers, or ranges such as 2..8 and 1..4:1/2"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def _parser() -> argparse.ArgumentParser:
    style: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}
    parser = _Parser(
        "exactski",
        description="Finite-horizon ski rental in exact arithmetic.",
        epilog="example:\n  exactski prove\n\nexit status: 0 done, 1 a check did not hold, 2 bad input",
        **style,
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, about: str, example: str, game: bool = True) -> Any:
        # Options that are not given are left out, so the Python calls' defaults are the only ones.
        epilog = f"example:\n  exactski {name} {example}"
        added = commands.add_parser(
            name, help=about, description=about, epilog=epilog, argument_default=argparse.SUPPRESS, **style
        )
        if game:
            added.add_argument("-T", required=True, help="the number of days")
            added.add_argument("-B", required=True, help="the price, such as 3, 9/2 or 4.5")
        added.add_argument("--json", action="store_true", default=False, help="print one JSON object")
        return added.add_argument

    def indices(add: Any) -> None:
        add("-k", help="a number of good days")
        add("-l", help="a number of days rented")
        add("-p", help="the chance of a good day")
        add("-o", "--output", metavar="FILE", help="write to a file")

    add = command("prove", "certify the paper's claims", "lemma-25 theorem-22 --max-T 8", game=False)
    add("claims", nargs="*", metavar="CLAIM", default=(), help="claims to run and explain (default: all)")
    add("--max-T", dest="max_T", metavar="N", help="enumerate up to this T, or as far as each claim can")
    add("--list", action="store_true", help="list the claims")
    add("--jobs", metavar="N", help="processes to use (default for a full run: one a core, up to 8)")
    add("--certificates", metavar="FOLDER", help="write each counterexample's certificate there")

    add = command("solve", "the optimal ratio and both players' mixes; -T inf is the classical problem", "-T 5 -B 3")
    add("--certificate", metavar="FILE", help="write a certificate")

    add = command("cost", "a policy's expected cost on one sequence", "-T 5 -B 3 --policy subgame --weather 01111")
    add("--policy", help=f"{_POLICIES} (default: worst-case)")
    add("--weather", required=True, help="1 for each good day and 0 for each bad one")

    add = command("worst", "a policy's worst sequence", "-T 5 -B 3 --against subgame")
    add("--policy", help=f"{_POLICIES} (default: worst-case)")
    add("--against", help="hindsight (default), or Definition 20's benchmark: subgame or resolving")
    add("--method", help="auto (default), listing or programme")

    add = command("tree", "a policy's game tree", "-T 4 -B 5/2 --reading conditional --depth 2")
    add("--policy", help=f"{_POLICIES} (default: subgame)")
    add("--format", help="text (default), json, dot or tikz")
    add("--depth", metavar="N", help="show only the first N days")
    add("--reading", help=f"add each subgame's value and gap: {_READINGS}")
    add("-o", "--output", metavar="FILE", help="write to a file")

    add = command("subgame", "a subgame's value, and a policy's gap in it", "-T 4 -B 5/2 --history 1")
    add("--history", help="the weather so far (default: none, the whole game)")
    add("--policy", help=f"{_POLICIES} (default: subgame)")
    add("--reading", help=f"{_READINGS} (default: conditional)")
    add("--certificate", metavar="FILE", help="write a certificate")

    add = command("prior", "the prior-independent ratio, between certified bounds", "-T 9 -B 9/2 --eps 1e-12")
    add("--eps", help="the largest gap between the bounds (default: 1e-9)")
    add("--delta", help="the least p (default: every p > 0)")
    add("--method", help="double-oracle (default), or the paper's multiplicative weights: weights")
    add("--certificate", metavar="FILE", help="write a certificate")

    forms = "ratio, ratio-short, ratio-long, classical-ratio, payoff, algorithm, adversary, eta, bayes-cost"
    add = command("formula", "a closed form to paste", "eta --format latex", game=False)
    add("name", metavar="NAME", help=f"{forms}, classical-limit, cost or iid-cost")
    add("-T", help="the number of days (default: a symbol)")
    add("-B", help="the price (default: a symbol)")
    add("--format", help="latex (default), sympy, python or mathematica")
    add("--policy", help=f"for cost and iid-cost: {_POLICIES} (default: subgame)")
    add("--weather", help="for cost: the sequence")
    indices(add)

    add = command(
        "table", "a closed form over ranges of T and B", "ratio -T 2..6 -B 3/2..3:1/2 --format booktabs", False
    )
    add("name", metavar="NAME", help=forms)
    add("-T", nargs="+", required=True, help=_RANGES)
    add("-B", nargs="+", required=True, help=_RANGES)
    add("--format", help="markdown (default), booktabs or csv")
    add("--digits", metavar="N", help="round to N significant digits (default: exact)")
    indices(add)

    add = command("plot", "draw a figure from exact data", "4 -o figure.pdf figure.csv", game=False)
    add("figure", metavar="FIGURE", help="1 to 5 of the paper, ratio (over p) or heatmap")
    add("-o", "--output", nargs="+", required=True, metavar="FILE", help=".png, .pdf, .svg, or .csv for the data")
    add("-T", nargs="+", help="the number of days; figure 2 takes several (default: the paper's)")
    add("-B", nargs="+", help=f"{_RANGES} (default: the paper's)")
    add("--policy", nargs="+", help=f"any of {_POLICIES}")
    add("--jobs", metavar="N", help="processes for a sweep over prices (default: 1)")

    add = command(
        "audit", "judge the policy in a CSV or JSON file; exit 1 if it is not optimal", "rule.csv -B 10", False
    )
    add("file", metavar="FILE", help="rows of day,probability or day,eta; good days count from 1")
    add("-B", required=True, help="the price")
    add("-T", help="the number of days (default: the file's, else the classical problem)")
    add("--rent", help="a day's rent, in the units of B (default: 1)")
    add("--objective", help=f"worst-case (default), prior-independent, {_READINGS}")
    add("--tolerance", help="relative (default: 0 for fractions, 1e-9 for decimals)")

    add = command("export", "the game for other tools, a policy, or test vectors", "nfg -T 5 -B 3 -o game.nfg", False)
    add("kind", metavar="KIND", help="nfg, efg, lp, smt, policy or vectors")
    add("-T", nargs="+", help="the number of days; vectors take ranges")
    add("-B", nargs="+", help="the price; vectors take ranges")
    add("--policy", help=f"for policy and smt: {_POLICIES} (default: worst-case)")
    add("--format", help="for policy: json or csv (default: by the file's suffix, else json)")
    add("-o", "--output", metavar="FILE", help="write to a file")

    add = command("verify", "check a certificate; exit 1 if it does not hold", "certificate.json", game=False)
    add("file", metavar="FILE", help="written by --certificate or --certificates")
    return parser


def run(arguments: Sequence[str] | None) -> int:
    try:
        options = vars(_parser().parse_args(arguments))
        from exactski.front import commands

        text, held = getattr(commands, options.pop("command"))(**options)
    except (InputError, ArithmeticError) as error:
        print(f"exactski: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    if text:
        print(text.rstrip("\n"), flush=True)
    return 0 if held else 1


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        sys.exit(run(arguments))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # Python would otherwise complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
