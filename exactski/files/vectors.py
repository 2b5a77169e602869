"""Golden vectors for other languages' tests."""

from collections.abc import Sequence

from exactski.files.json_output import dumps, plain
from exactski.model.game import Game
from exactski.model.weather import contiguous
from exactski.solutions.equilibrium import solve
from exactski.solutions.named_policies import policy_for
from exactski.solutions.refereed_results import cost_on
from exactski.support.errors import within
from exactski.support.progress import forewarn, progress

FORMAT = "exactski-vectors/1"
MAX_VECTOR_DAYS = 200
MAX_VECTORS = 10_000
_SECONDS_A_DAY = 2.5e-4


def vectors_text(games: Sequence[Game]) -> str:
    within(max(game.T for game in games), MAX_VECTOR_DAYS, "T", "`solve --json` takes longer games")
    forewarn(sum(game.T for game in games) * _SECONDS_A_DAY, f"writing {len(games):,} vectors")
    return dumps({"format": FORMAT, "cases": [_vector(game) for game in progress(games, "vectors", len(games))]})


def _vector(game: Game) -> dict[str, object]:
    runs = [contiguous(k, game.T) for k in (1, min(game.ceil, game.T), game.T)]
    alternating = [(pair * game.T)[: game.T] for pair in ("01", "10")]
    last_day_alone = runs[0][::-1]
    costs = [
        {"policy": policy.name, "weather": weather, **plain(cost_on(policy, weather))}
        for policy in (policy_for(game, name) for name in ("worst-case", "subgame", "resolving"))
        for weather in dict.fromkeys([*runs, *alternating, last_day_alone])
    ]
    return {**plain(solve(game)), "costs": costs}
