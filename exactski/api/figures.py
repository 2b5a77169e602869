"""Figures and trees. Only pictures load matplotlib."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from importlib.util import find_spec
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol, get_args, runtime_checkable

from gmpy2 import mpz

from exactski.api.policy_argument import FilePolicy, PolicyOrFile, files_among, read_player, read_policy_argument
from exactski.exact import read
from exactski.exact.argument_types import FileName, Horizon, Number, Numbers
from exactski.exact.ranges import read_values
from exactski.exact.write import fraction
from exactski.figures.panels import Panel, Point, as_csv
from exactski.figures.trees import Node, root
from exactski.files.output import all_or_none, protect_inputs, write_file
from exactski.model.game import read_game, require_finite
from exactski.model.policy import Policy
from exactski.referee.subgames import Reading
from exactski.solutions.named_policies import Expression
from exactski.solutions.subgame import subgame_gaps
from exactski.support.errors import InputError, one_of, quoted, within
lazy from exactski.figures.data import FIGURES, Request
lazy from exactski.figures.drawing import as_picture, draw, draw_on

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@runtime_checkable
class Guarantees(Protocol):
    """A report on a rule that sees a prediction, as from `audit_predictions`."""

    @property
    def consistency(self) -> Fraction | float: ...

    @property
    def robustness(self) -> Fraction | float: ...


FigureName = Literal[1, 2, 3, 4, 5, "1", "2", "3", "4", "5", "ratio", "heatmap", "frontier"]
type Policies = PolicyOrFile | Iterable[PolicyOrFile] | Mapping[str, PolicyOrFile]
type Rules = Mapping[str, Guarantees | tuple[Number, Number]]

FIGURE_NAMES = tuple(name for name in get_args(FigureName) if isinstance(name, str))
SUFFIXES = (".png", ".pdf", ".svg", ".csv")
MAX_FIGURE_DAYS = 2000
MAX_POLICIES = 6


def figure(
    name: FigureName,
    T: Numbers | None = None,
    B: Numbers | None = None,
    policy: Policies = (),
    *,
    season: Number | None = None,
    rules: Rules | None = None,
    labels: Mapping[str, str] | None = None,
    ax: "Axes | Iterable[Axes] | None" = None,
    jobs: Number = 1,
) -> "Figure":
    """A figure to change, show or save with matplotlib.

    Args:
        name: Figure 1 to 5 of the paper, "ratio" (over p), "heatmap" or "frontier".
        T: The number of days, in place of the figure's own. Figure 2 takes several.
        B: The prices along the x axis in figures 1 to 3. The other figures draw a panel for each price.
        policy: A name, a policy file or your own policy; a list of them; or {label: policy}.
        season: For "frontier": the predicted number of good days. By default it is the worst prediction.
        rules: For "frontier": your rules to mark, as {label: (consistency, robustness)}. A report from
            `audit_predictions` may replace the pair.
        labels: Your text in place of ours, such as {"worst-case": "WC"}, for legends, titles and axes.
        ax: Your axes to draw on, one for each panel.
        jobs: The number of processes to use, for figures 1 to 3.

    Raises:
        InputError: matplotlib is missing, or the figure does not take an argument given.

    Example:
        >>> drawn = exactski.figure(4, T=5, B=3, policy={"ours": "subgame"}, labels={"day": "$t$"})
        >>> drawn.axes[0].get_xlabel()
        '$t$'
    """
    _require_matplotlib()
    panels = _panels(name, T, B, _labelled(policy), season, rules, jobs)
    if ax is None:
        return draw(panels, labels or {})
    return draw_on(ax, panels, labels or {})


def plot(
    figure: FigureName,
    output: FileName | Iterable[FileName] = (),
    T: Numbers | None = None,
    B: Numbers | None = None,
    policy: Policies = (),
    jobs: Number = 1,
    *,
    season: Number | None = None,
    rules: Rules | None = None,
    labels: Mapping[str, str] | None = None,
) -> list[Panel]:
    """Writes a figure to files, and returns its data.

    Args:
        figure: 1 to 5, "ratio", "heatmap" or "frontier".
        output: Files to write, each by its suffix: .png, .pdf, .svg, or .csv for the data.
        T, B, policy, jobs, season, rules, labels: As for `figure`.

    Returns:
        A `Panel` for each set of axes, with exact numbers.

    Raises:
        InputError: A suffix is unknown, a picture needs matplotlib, or the figure does not take an argument given.

    Example:
        >>> exactski.plot(4, T=5, B=3, policy="subgame")[0].never
        {'subgame': Fraction(9, 19)}
    """
    files = [Path(name) for name in ([output] if isinstance(output, str | PathLike) else output)]
    suffixes = {file.suffix.lower() for file in files}
    for suffix in suffixes:
        one_of(suffix, SUFFIXES, "file suffix")
    if pictures := suffixes - {".csv"}:
        _require_matplotlib()
    elif labels:
        raise InputError("labels change only pictures, not the data; leave them out, or write a .png, .pdf or .svg")
    policies = _labelled(policy)
    protect_inputs(files_among(policies.values()), files)
    panels = _panels(figure, T, B, policies, season, rules, jobs)
    contents: dict[str, str | bytes] = {".csv": as_csv(panels)} if ".csv" in suffixes else {}
    for suffix in pictures:
        contents[suffix] = as_picture(draw(panels, labels or {}), suffix[1:])
    with all_or_none():
        for file in files:
            write_file(file, contents[file.suffix.lower()])
    return panels


def tree(
    T: Horizon, B: Number, policy: PolicyOrFile = "subgame", depth: Number | None = None, reading: Reading | None = None
) -> Node:
    """What a policy does after every history of good and bad days, as a tree.

    Args:
        T: The number of days, or "inf".
        B: The price.
        policy: A built-in name such as "subgame", a policy file, or your own policy.
        depth: The number of days to show. By default all, or with no horizon ⌈B⌉.
        reading: One of the readings of `subgame`. Each node then has the best ratio that can be guaranteed from
            there, as `value`, and the amount by which the policy's worst ratio exceeds it, as `gap`.

    Returns:
        The root `Node`. The others are built as you walk to them.

    Raises:
        InputError: With a reading, T is not a whole number of at most 16.

    Example:
        >>> exactski.tree(T=5, B=3).at("11").stop
        Fraction(2, 5)
    """
    game = read_game(T, B)
    player = read_player(game, policy)
    days = game.ceil if game.endless else game.T
    if depth is not None:
        days = int(min(read.integer(depth, "depth", 0), game.horizon))
    if reading is None:
        return root(player, days, {})
    require_finite(game, "a subgame")
    return root(player, days, {row.history: row for row in subgame_gaps(player, reading)})


def _require_matplotlib() -> None:
    if not find_spec("matplotlib"):
        raise InputError('pictures need matplotlib; install the "plot" extra, or have `plot` write a .csv file')


def _panels(
    name: FigureName,
    T: Numbers | None,
    B: Numbers | None,
    given: Mapping[str, PolicyOrFile],
    season: Number | None,
    rules: Rules | None,
    jobs: Number,
) -> list[Panel]:
    one_of(str(name), FIGURES, "figure")
    policies = {label: read_policy_argument(policy) for label, policy in given.items()}
    if policies and str(name) in ("2", "frontier"):
        raise InputError(f"figure {name} shows the best possible ratios, not policies; leave policy out")
    if name != "frontier" and (season is not None or rules):
        raise InputError("only the frontier takes a season and rules; leave them out")
    processes = read.integer(jobs, "jobs", 1, 256)
    if processes > 1 and str(name) not in ("1", "2", "3"):
        raise InputError("only figures 1, 2 and 3 use several processes; leave jobs out")
    if processes > 1 and not all(isinstance(rule, str | Expression | FilePolicy) for rule in policies.values()):
        raise InputError("only a policy's name, file or sympy expression can go to another process; leave jobs out")
    most = read.MAX_COUNT if name == "frontier" else MAX_FIGURE_DAYS
    days = (
        [] if T is None else [x if isinstance(x, str) else read.integer(x, "T", 1, most) for x in read_values(T, "T")]
    )
    prices = [] if B is None else sorted({read.positive(value, "B") for value in read_values(B, "B")})
    within(int(max(prices, default=0)), read.MAX_COUNT, "B", "nobody buys once B reaches T")
    predicted = None if season is None else {read.integer(season, "season", 1): mpz(1)}
    marks = {label: _mark(label, rule) for label, rule in (rules or {}).items()}
    request = Request(days, prices, policies, processes, predicted, marks)
    return FIGURES[str(name)](request)


def _labelled(given: Policies) -> dict[str, PolicyOrFile]:
    if isinstance(given, Mapping):
        named = {str(label): policy for label, policy in given.items()}
    else:
        named = {}
        for policy in [given] if isinstance(given, str | Expression) or not isinstance(given, Iterable) else given:
            name = _label(policy)
            named[f"{name} {len(named) + 1}" if name in named else name] = policy
    within(len(named), MAX_POLICIES, "the number of policies", "give fewer")
    return named


def _label(policy: PolicyOrFile) -> str:
    if isinstance(policy, str | PathLike):
        return fspath(policy)
    return policy.name if isinstance(policy, Policy) else "custom"


def _mark(label: str, rule: Guarantees | tuple[Number, Number]) -> Point:
    """Robustness runs along the x axis."""
    pair = (rule.consistency, rule.robustness) if isinstance(rule, Guarantees) else rule
    if not isinstance(pair, tuple | list) or len(pair) != 2 or any(map(read.is_infinite, pair)):
        raise InputError(f"rule {quoted(label)} cannot be marked; give its finite (consistency, robustness)")
    # A mark decides nothing, so a float may stand for the decimal that it prints.
    consistency, robustness = (fraction(read.positive(str(x) if read.is_float(x) else x, "a ratio")) for x in pair)
    return robustness, consistency
