"""Asks the user's code about sequences of rents, and measures its worst ratio on them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import chain, product, repeat
from random import Random
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactski.model.mix import MAX_HELD_BITS
from exactski.model.policy import ONE, ZERO
from exactski.oracle.limits import RatioBounds
from exactski.oracle.measurement import WorstRatio
from exactski.oracle.precision import NumberReader, precision_of_all
from exactski.oracle.readers import started
from exactski.oracle.rents.rent_plays import Play, WorstPlay
from exactski.oracle.rents.rent_problem import FEWER_SUMS, MAX_QUESTIONS, Money, RentProblem
from exactski.oracle.rents.worst_sequence import worst_sequence
from exactski.oracle.setting import REACH
from exactski.support.errors import FaultyCode, InputError, within
from exactski.support.progress import progress

type ShouldBuy = Callable[[Any, Any], object]
type Stepper = Callable[[], Callable[[Any], object]]

MAX_SUMS_WITH_COINS = 20_000
MAX_STEPS = 2_000_000
_LEAST_SUMS = 1000
_FAR_QUESTIONS = 200_000


class Asked(NamedTuple):
    """What the code answered, and how to measure the rule from that.

    `again` gives the answers to the same questions once more. Without it, the whole questioning is to be repeated.
    """

    answers: list[object]
    measure: Callable[[], WorstRatio]
    again: Callable[[], list[object]] | None = None


class Questioner:
    """Each of the methods `every_sum`, `every_sequence` and `the_trace` is one way to ask."""

    def __init__(self, problem: RentProblem, numbers: NumberReader) -> None:
        self.problem, self._numbers = problem, numbers
        self._answers: list[object] = []
        self._coins = self._bits = 0

    def _read(self, answer: object, paid: int, rent: int, day: int, renting: float) -> mpq:
        """`day` and the chance of still `renting` bound how much rounding the answer can carry."""
        if answer is False or answer is True:
            chance = ONE if answer else ZERO
        else:
            name = f"the answer for {self.problem.written(paid)} paid and a rent of {self.problem.written(rent)}"
            if answer is None:
                raise InputError(f"{name} is None; return True to buy, False to rent, or the chance of buying")
            chance = self._numbers.answer(answer, name, min(day, self._coins + 1), renting)
            self._coins += chance.denominator != 1
            self._bits += 2 * chance.denominator.bit_length()
            within(self._bits, MAX_HELD_BITS, "the size of the chances in bits", "return floats")
        self._answers.append(answer)
        return chance

    def _after(self, play: Play, rent: int, answer: object) -> Play:
        chance = self._read(answer, play.total, rent, play.days + 1, float(play.renting))
        return play.after(self.problem.price, rent, chance)

    def every_sum(self, should_buy: ShouldBuy, max_paid: mpq | None) -> Asked:
        """Asks about each rent, at each sum that the rule may have paid without buying, in rising order."""
        problem, rents = self.problem, self.problem.rents
        handed = [(rent, problem.handed_rent(rent)) for rent in rents]
        if max_paid is not None:
            reach = len(problem.sums_below(max_paid * problem.scale, "max_paid", "lower max_paid"))
        chances: dict[int, list[mpq]] = {}
        waiting, lowest = [0], min(filter(None, rents))
        most_renting = {0: 1.0}  # By sum, roughly the highest chance of reaching it without having bought.
        for _ in progress(repeat(None), "sums of rents"):
            if not waiting or self._is_far_enough(waiting[0], len(chances), max_paid):
                break
            paid = heappop(waiting)
            paid_so_far = problem.handed(paid)
            day, renting = paid // lowest + 1, most_renting[paid]
            chances[paid] = [
                self._read(should_buy(paid_so_far, today), paid, rent, day, renting) for rent, today in handed
            ]
            for rent, chance in zip(rents, chances[paid], strict=True):
                if chance != 1:
                    if paid + rent not in most_renting:
                        heappush(waiting, paid + rent)
                    most_renting[paid + rent] = max(most_renting.get(paid + rent, 0), renting * (1 - float(chance)))
            if self._coins:
                sums = len(problem.sums_below_price)
                within(sums, MAX_SUMS_WITH_COINS, "for a random rule, the number of sums below B", FEWER_SUMS)
                if max_paid is not None:
                    within(reach, 4 * MAX_SUMS_WITH_COINS, "for a random rule, the number of sums", "lower max_paid")

        def in_another_order() -> list[object]:
            """Code that keeps count of the days answers otherwise when the sums do not come in rising order."""
            sums = list(chances)
            Random(len(sums)).shuffle(sums)
            rows = {paid: [should_buy(problem.handed(paid), today) for _, today in handed[::-1]] for paid in sums}
            return [*rows[paid][::-1] for paid in chances]

        def measure() -> WorstRatio:
            worst = worst_sequence(problem.price, rents, chances, bool(self._coins))
            if not waiting:
                return self._measured(worst, "every sequence of these rents")
            reached = problem.written(waiting[0])
            scope = f"the sequences with less than {reached} paid before their last day, and no longer ones"
            doubt = (
                f"it may still be renting with {reached} paid, so a longer sequence may be worse; "
                "make it buy for sure, or pass max_paid= and at_most= to judge a bound that far"
            )
            return self._measured(worst, scope, doubt, as_asked=max_paid is not None)

        return Asked(self._answers, measure, in_another_order)

    def _is_far_enough(self, paid: int, sums: int, max_paid: mpq | None) -> bool:
        """Whether to give up on a rule that is still renting. Exact costs with coins are too slow to go as far."""
        if max_paid is not None:
            return paid >= max_paid * self.problem.scale
        if len(self._answers) > 2 * MAX_QUESTIONS:
            return True
        if paid < 4 * self.problem.price or sums < _LEAST_SUMS:
            return False
        return self._coins > 0 or paid >= REACH * self.problem.price or len(self._answers) >= _FAR_QUESTIONS

    def every_sequence(self, stepper: Stepper, days: int | None) -> Asked:
        """Plays all sequences of 1 day, then of 2, and so on. An object cannot be rewound, so each is played anew."""
        problem, worst = self.problem, WorstPlay(self.problem.price)
        handed = {rent: problem.handed_rent(rent) for rent in problem.rents}
        renting: list[tuple[Play, list[Money], list[object]]] = [(Play(), [], [])]
        depth = steps = 0
        while renting and depth != days:
            steps += len(renting) * len(handed) * (depth + 1)
            if steps > MAX_STEPS:
                break
            depth, shorter, renting = depth + 1, renting, []
            for (play, past, answers), rent in progress(product(shorter, handed), f"sequences of {depth} days"):
                step = started(stepper)
                if [step(earlier) for earlier in past] != answers:
                    raise FaultyCode("stepper gave different answers on the same rents; make a new object on each call")
                answer = step(handed[rent])
                later = self._after(play, rent, answer)
                worst.offer(later)
                if later.renting:
                    renting.append((later, [*past, handed[rent]], [*answers, answer]))
        if not renting:
            return Asked(self._answers, lambda: self._measured(worst, "every sequence of these rents"))
        if days and depth < days:
            raise InputError(f"only the sequences of up to {depth} days can be listed; lower days, or give should_buy")
        scope = f"every sequence of up to {depth} days"
        if days is None:
            scope += ", and some longer ones of two rents"
            for sequence in _long_sequences(problem):
                self._play(_ignoring_paid(started(stepper)), sequence, worst)
        doubt = (
            f"it may still be renting after {depth} days, so a longer sequence may be worse; "
            f"give it as should_buy(paid, rent), or pass days={depth} and at_most= to judge a bound that far"
        )
        return Asked(self._answers, lambda: self._measured(worst, scope, doubt, as_asked=days is not None))

    def the_trace(self, should_buy: ShouldBuy | None, stepper: Stepper | None) -> Asked:
        worst, trace = WorstPlay(self.problem.price), self.problem.trace
        rule = _ignoring_paid(started(stepper)) if stepper else should_buy
        assert rule is not None
        self._play(rule, progress(trace, "days", len(trace)), worst)
        scope = f"each prefix of the trace of {len(trace):,} days, and no other sequence"
        doubt = "one trace cannot show that a rule is optimal; pass at_most= to judge a bound on it"
        return Asked(self._answers, lambda: self._measured(worst, scope, doubt, as_asked=True))

    def _play(self, should_buy: ShouldBuy, sequence: Iterable[int], worst: WorstPlay) -> None:
        """Once the rule has surely bought, more days can only lower the ratio."""
        problem, play = self.problem, Play()
        for rent in sequence:
            answer = should_buy(problem.handed(play.total), problem.handed_rent(rent))
            play = self._after(play, rent, answer)
            worst.offer(play)
            if not play.renting:
                return

    def _measured(self, worst: WorstPlay, scope: str, doubt: str | None = None, as_asked: bool = True) -> WorstRatio:
        """With a `doubt`, some sequences were left out. Unless that was `as_asked`, there is no upper bound."""
        if self._coins:
            self._numbers.notice(precision_of_all(self._answers))
        sequence, ratio = worst.play.sequence(), worst.ratio
        words = f"rents {self.problem.in_words(sequence)}"
        return WorstRatio(
            ratio=ratio,
            bounds=RatioBounds(ratio, ratio if as_asked else math.inf),
            witness=tuple(map(self.problem.handed, sequence)),
            worst_input=f"{words}, with 0 again until it has bought" if worst.play.repeating else words,
            scope=scope,
            complete=doubt is None,
            doubt=doubt,
            deterministic=not self._coins,
        )


def _ignoring_paid(step: Callable[[Any], object]) -> ShouldBuy:
    return lambda paid, rent: step(rent)


def _long_sequences(problem: RentProblem) -> Iterator[Iterable[int]]:
    """Where rules most often go wrong: the lowest or the highest rent up to the price, and then either, up to 4B."""
    positive: Sequence[int] = list(filter(None, problem.rents))
    for first, then in product({positive[0], positive[-1]}, repeat=2):
        later_days = max(_LEAST_SUMS, 3 * problem.price // then + 1)
        yield chain(repeat(first, (problem.price - 1) // first), repeat(then, later_days))
