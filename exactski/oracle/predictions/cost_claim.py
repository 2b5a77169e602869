"""The claim `cost=`: a bound on the expected cost, as a function of the cost in hindsight and the error."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat
from operator import itemgetter, sub
from typing import Any

from gmpy2 import mpq

from exactski.exact.write import fraction
from exactski.model.mix import NEVER, Length
from exactski.model.policy import ZERO
from exactski.oracle.clocks import best_cost
from exactski.oracle.limits import Limit, exactly, read_limit
from exactski.oracle.measurement import Witness
from exactski.oracle.predictions import default_grid
from exactski.oracle.predictions.meaning import Prediction, named, season_words
from exactski.oracle.predictions.monotone_bound import never_falls
from exactski.oracle.setting import Setting
from exactski.support.errors import InputError
from exactski.support.progress import forewarn, progress

_ENDLESS = 10**18  # Times B: the season on which the bound is checked for a rule that may never buy.

type CostBound = Callable[[Any, Any], Any]


class CostClaim:
    """Turns the bound into a limit on a rule's ratio, for each season on which it is checked."""

    def __init__(self, setting: Setting, bound: CostBound, predictions: Sequence[Prediction]) -> None:
        if spread := next((prediction for prediction in predictions if prediction.meaning.weights), None):
            raise InputError(
                f"prediction {spread.name} stands for a distribution, which has no one error; "
                "leave out cost, or have means give one length, such as the mean rounded"
            )
        predicted = [length for prediction in predictions for length in prediction.predicted if length != math.inf]
        self._setting, self._bound = setting, bound
        self._seasons = default_grid.lengths(setting, dict.fromkeys([*predicted, *default_grid.many(setting)]))
        if not never_falls(bound)(self._plain(setting.game.B * setting.rent)):
            pairs = len(predictions) * len(self._seasons)
            forewarn(pairs / 4e6, "checking the cost bound on every prediction and season")
        seasons = named(list(self._seasons))
        setting.assume(f"the cost bound is checked on each rule's worst season, and on seasons {seasons}")
        if not predictions[0].is_length:
            setting.assume("the error is the distance to the nearest length that the prediction stands for")

    def limits(self, predictions: Sequence[Prediction], worst: Witness) -> Iterator[tuple[Length, Prediction, Limit]]:
        """For a rule that serves all these predictions: each season, the prediction that allows least, and how much."""
        setting, errors = self._setting, _Errors(predictions)
        price = self._plain(setting.game.B * setting.rent)
        # Looked into afresh, since running the rule may have changed a name that the bound uses.
        is_monotone = cache(never_falls(self._bound)) if len(predictions) > 1 else lambda best: False
        past_the_price = _ByError(partial(self._bound, price)).__getitem__
        seasons: list[tuple[Any, Length]] = [*(self._seasons | self._worst_season(worst)).items()]
        if endless := [each for each in predictions if each.predicted[-1] == math.inf][:1]:
            setting.assume("for a prediction of inf, the cost bound is also checked on a season that never ends")
            seasons.append((math.inf, NEVER))
        for season, length in progress(seasons, "seasons", len(seasons)):
            hindsight = best_cost(setting.game, length) * setting.rent
            best = self._plain(hindsight)
            told: Sequence[Prediction]
            if season == math.inf:
                # A prediction of inf is right on a season that never ends, and infinitely wrong on every other.
                told, at = endless, [self._plain(ZERO)]
            elif is_monotone(best):
                setting.assume(
                    "where the cost bound's code shows that it never falls as the error grows, it is evaluated only "
                    "for the nearest prediction on each side of the season, of those that share a rule"
                )
                told, at = errors.least(season)
            else:
                told, at = errors.every(season)
            allowed = list(map(past_the_price, at) if length >= setting.game.B else map(self._bound, repeat(best), at))
            if any(map(math.isnan, allowed)):
                raise InputError(f"the cost bound is nan on {season_words(setting.clock, length)}; it must be a number")
            if (least := min(allowed)) == math.inf:
                setting.assume("the cost bound is infinite on some seasons, where any cost meets it")
            else:
                yield length, told[allowed.index(least)], exactly(read_limit(least, "the cost bound").low / hindsight)

    def _worst_season(self, worst: Witness) -> dict[Any, Length]:
        setting = self._setting
        if isinstance(worst, str):
            return {}
        if worst == math.inf:
            endless = _ENDLESS * setting.game.ceil
            return default_grid.lengths(setting, [endless if setting.clock.step else float(endless)])
        # In real time, the worst season is just longer than the witness.
        return default_grid.lengths(setting, [worst if setting.clock.step else float(worst) * (1 + 1e-12)])

    def _plain(self, cost: mpq) -> object:
        """As the user's own code would hold it."""
        if not self._setting.clock.step:
            return float(cost)
        return int(cost) if cost.denominator == 1 else fraction(cost)


class _ByError(dict[Any, Any]):
    """The bound on seasons of B or more, where it depends on the error alone. A dict is quicker than `cache`."""

    def __init__(self, bound: Callable[[Any], Any]) -> None:
        self._bound = bound

    def __missing__(self, error: Any) -> Any:
        allowed = self[error] = self._bound(error)
        return allowed


class _Errors:
    """The errors of some predictions on a season. Each method gives predictions, and the error of each."""

    def __init__(self, predictions: Sequence[Prediction]) -> None:
        self._predictions = predictions
        pairs = sorted(((length, each) for each in predictions for length in each.predicted), key=itemgetter(0))
        self._lengths, self._owners = [length for length, _ in pairs], [each for _, each in pairs]

    def every(self, season: Any) -> tuple[Sequence[Prediction], list[Any]]:
        if len(self._lengths) == len(self._predictions):
            return self._owners, list(map(abs, map(sub, self._lengths, repeat(season))))
        return self._predictions, [each.error(season) for each in self._predictions]

    def least(self, season: Any) -> tuple[Sequence[Prediction], list[Any]]:
        """The nearest on each side of the season, one of which has the least error of all."""
        above = bisect_left(self._lengths, season)
        nearest = slice(max(0, above - 1), above + 1)
        return self._owners[nearest], [abs(length - season) for length in self._lengths[nearest]]
