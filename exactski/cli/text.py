"""Results as a person reads them in a terminal."""

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exactski.exact.columns import columns
from exactski.exact.write import decimal, fixed, readable, text

if TYPE_CHECKING:
    from exactski.solutions.costs import Cost, Worst
    from exactski.solutions.equilibrium import Solution
    from exactski.solutions.prior import PriorSolution
    from exactski.solutions.subgame import Subgame

_MOST_CHARACTERS = 4000


def _listing(title: str, entries: Mapping[Any, Fraction]) -> str:
    """Short lists whole; of long ones, as much as a person would read."""
    rows, room = [], _MOST_CHARACTERS
    for key in entries:
        rows.append((f"  {readable(key) if isinstance(key, Fraction) else key}", readable(entries[key])))
        room -= sum(map(len, rows[-1]))
        if room < 0 and len(rows) < len(entries):
            rows.append(("  ...", f"{len(entries) - len(rows):,} more; --json lists all"))
            break
    return f"\n{title}\n{columns(rows) if rows else '  never buys'}"


def solution(result: "Solution", checked: bool) -> str:
    check = "no A^l and no F^k gains by deviating" if checked else "not at this size; see `exactski prove theorem-22`"
    parts = [
        columns([("game", f"T={result.T}, B={text(result.B)}"), ("ratio", readable(result.ratio)), ("checked", check)])
    ]
    if checked:
        parts.append(_listing("algorithm: l, and the chance of renting on l good days, then buying", result.algorithm))
        parts.append(_listing("adversary: k, and the chance of k good days in a row", result.adversary))
        parts.append(_listing("eta: k, and the chance of buying on good day k, having rented so far", result.eta))
    return "\n".join(parts)


def cost(result: "Cost") -> str:
    ratio = "none, as no day is good" if result.ratio is None else readable(result.ratio)
    return columns([("cost", readable(result.cost)), ("hindsight", readable(result.hindsight)), ("ratio", ratio)])


def worst(result: "Worst") -> str:
    return columns([("ratio", readable(result.ratio)), ("against", result.against), ("witness", result.witness)])


def subgame(result: "Subgame") -> str:
    head = [
        ("subgame", f"T={result.T}, B={text(result.B)}, history '{result.history}', {result.reading} reading"),
        ("value", f"{readable(result.value)}, forced by the adversary and guaranteed by the algorithm below"),
        ("policy", f"{result.policy} has ratio {readable(result.policy_ratio)} on {result.witness}"),
        ("gap", readable(result.gap) + (", so it is not optimal here" if result.gap else ", so it is optimal here")),
    ]
    algorithm = _listing("algorithm: i, and the chance of buying on the i-th good day from the root", result.algorithm)
    return "\n".join([columns(head), algorithm, _listing("adversary: a sequence, and its chance", result.adversary)])


def prior(result: "PriorSolution") -> str:
    span = f"[{text(result.delta)}, 1]" if result.delta else "(0, 1]"
    rows = [("game", f"T={result.T}, B={text(result.B)}, every p in {span}")]
    if result.lower == result.upper:
        rows.append(("ratio", f"exactly {readable(result.lower)}"))
    else:
        rows += [("lower", fixed(result.lower)), ("upper", fixed(result.upper))]
        rows.append(("gap", f"≈ {decimal(result.upper - result.lower, 2)}"))
    points = [(f"  p = {fixed(p)}" if p else "  p → 0", fixed(weight)) for p, weight in result.prior.items()]
    parts = [columns(rows), "\nprior that forces the lower bound", columns(points[:12])]
    parts += [f"  ... {len(points) - 12} more; --json lists all"] * (len(points) > 12)
    parts.append("\npolicy that achieves the upper bound: a weight, and for each day the good days that make it buy")
    mix = [
        (
            f"  {fixed(weight)}",
            " ".join(str(n) if n <= day else "-" for day, n in enumerate(days[:30], 1)) + " ..." * (len(days) > 30),
        )
        for days, weight in result.mix.items()
    ]
    return "\n".join([*parts, columns(mix[:12]), *[f"  ... {len(mix) - 12} more; --json lists all"] * (len(mix) > 12)])
