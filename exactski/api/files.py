"""The calls that exchange files with other tools: `export` writes them, and `verify` checks a certificate."""

from pathlib import Path
from typing import Literal, get_args

from exactski.api.policy_argument import (
    PolicyOrFile,
    files_among,
    read_player,
)
from exactski.exact.argument_types import FileName, Numbers
from exactski.exact.ranges import read_values
from exactski.files.certificates import Verification, check_certificate
from exactski.files.game_formats import game_text
from exactski.files.output import protect_inputs, write_file
from exactski.files.policy_files import policy_text
from exactski.files.vectors import MAX_VECTORS, vectors_text
from exactski.model.edge_cases import EDGE_CASES
from exactski.model.game import read_game
from exactski.solutions.equilibrium import within_horizon
from exactski.support.errors import InputError, flag, one_of, within

Kind = Literal["nfg", "efg", "lp", "smt", "policy", "vectors"]
KINDS = get_args(Kind)


def export(
    kind: Kind,
    T: Numbers | None = None,
    B: Numbers | None = None,
    policy: PolicyOrFile | None = None,
    format: Literal["json", "csv"] | None = None,
    output: FileName | None = None,
) -> str:
    """Writes the game, a policy or test cases in a format that another tool can read, and returns the text.

    Args:
        kind: "nfg" or "efg" for Gambit, "lp" for an LP solver, "smt" for an SMT solver, "policy" for a policy file,
            or "vectors" for expected answers with which to test your own implementation.
        T: The number of days. A policy needs none, and vectors take lists or ranges.
        B: The price. Vectors take lists or ranges, and with neither T nor B they are the edge cases.
        policy: For "policy" and "smt": a name (by default "worst-case"), a policy file, or your own policy.
        format: For "policy". By default it follows the suffix of `output`, or else is JSON.
        output: A file to write it to.

    Raises:
        InputError: T is past the limit of this kind, or the file cannot be written.

    Example:
        >>> print(exactski.export("policy", B=2, format="csv"), end="")
        day,probability
        1,1/3
        2,2/3
    """
    protect_inputs(files_among([policy]), [output])
    one_of(kind, KINDS, "export")
    if format is not None:
        one_of(format, ("json", "csv") if kind == "policy" else (kind,), f"format for {kind}:")
    if policy is not None and kind not in ("policy", "smt"):
        raise InputError(f"an export of {kind} takes no policy; leave it out")
    played = "worst-case" if policy is None else policy
    if kind == "vectors" and T is None and B is None:
        content = vectors_text([read_game(*instance) for instance in EDGE_CASES])
    elif B is None or (T is None and kind != "policy"):
        raise InputError(f"an export of {kind} needs both T and B")
    elif kind == "vectors":
        horizons, prices = read_values(T, "T"), read_values(B, "B")
        within(len(horizons) * len(prices), MAX_VECTORS, "the number of instances", "use shorter ranges")
        content = vectors_text([read_game(days, price) for days in horizons for price in prices])
    elif kind == "policy":
        player = within_horizon(read_player(read_game(T, B), played))
        by_suffix = "csv" if Path(output or "").suffix.lower() == ".csv" else "json"
        content = policy_text(player, format or by_suffix)
    else:
        game = read_game(T, B)
        content = game_text(kind, game, lambda: read_player(game, played))
    if output is not None:
        write_file(output, content)
    return content


def verify(file: FileName, no_limit: bool = False) -> Verification:
    """Checks a certificate from the game's definitions, with none of the code that wrote it.

    Args:
        file: A certificate, as written by the `certificate` argument of another call, or by `prove`.
        no_limit: Check the file however long that takes. By default, the work allowed depends on the file's size.

    Returns:
        A `Verification`, which is true if the certificate holds.

    Raises:
        InputError: The file cannot be read, is no certificate, or would take too much work for its size.

    Example:
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     _ = exactski.solve(T=5, B=3, certificate=f"{folder}/solution.json")
        ...     exactski.verify(f"{folder}/solution.json").valid
        True
    """
    return check_certificate(file, limit=not flag(no_limit, "no_limit"))
