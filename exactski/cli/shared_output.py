"""Parts of the output that several commands share: long tables cut short, and what a season file held."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from json import loads
from typing import Any

from exactski.cli.command import Output
from exactski.exact.write import readable
from exactski.files.json_output import dumps, plain
from exactski.files.season_argument import season_file
from exactski.support.text_table import columns
lazy from exactski.oracle.optima import ReportWithOptima

_MOST_CHARACTERS = 4000


def shortened(title: str, rows: Iterable[tuple[str, str]], count: int) -> str:
    """A short table whole; of a long one, as much as a person would read. Later rows are not computed."""
    shown, room = [], _MOST_CHARACTERS
    for left, right in rows:
        shown.append((f"  {left}", right))
        room -= len(left) + len(right)
        if room < 0 and len(shown) < count:
            shown.append(("  ...", f"{count - len(shown):,} more; --json lists all"))
            break
    return f"\n{title}\n{columns(shown) if shown else '  never buys'}"


def listing[Key](title: str, entries: Mapping[Key, Fraction]) -> str:
    return shortened(title, ((str(key), readable(value)) for key, value in entries.items()), len(entries))


def verdict_output(report: ReportWithOptima[Any], json: bool) -> Output:
    """The report as text, or as JSON with the figures that are computed when read."""
    if not json:
        return Output(str(report), report.passed)
    computed = ("optimum", "optimum_bounds", "randomised_optimum", "deterministic_optimum", "gap", "hint")
    figures = {name: getattr(report, name) for name in computed}
    return Output(dumps(plain(report) | plain(figures)), report.passed)


def showing_season(run: Callable[..., Output]) -> Callable[..., Output]:
    """Says what was read from the --season file, so that a wrong column shows at once.

    It adds a first line to the command's text, or the key `season_read` to its JSON.
    """

    def run_and_show(json: bool, **options: Any) -> Output:
        file = season_file(options.get("season"))
        if file is None:
            return run(json=json, **options)
        output = run(json=json, **options | {"season": file})
        if json:
            return output._replace(text=dumps(loads(output.text) | {"season_read": file.summary}))
        return output._replace(text=f"Season read from {file.summary}.\n{output.text}")

    return run_and_show
