"""Reads tiers and a rule for them, and judges the rule against the optima."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from fractions import Fraction
from functools import cache
from itertools import islice, pairwise
from typing import Any

from gmpy2 import gcd, mpq, mpz

from exactski.exact import read
from exactski.exact.write import already_reduced, decimal, round_up
from exactski.model.mix import NEVER, Length, held_mix, over_one_denominator
from exactski.oracle.chance_tables import read_distribution
from exactski.oracle.clocks import shown_length
from exactski.oracle.limits import IRRATIONAL_DIGITS, Limit, RatioBounds, exactly, simply
from exactski.oracle.measurement import Later, WorstRatio
from exactski.oracle.optima import Optimum, ReportWithOptima, VariantObjective, judge_against_optima
from exactski.oracle.precision import MOST_ROUNDING, NumberReader, exact
from exactski.oracle.tiers.best_deterministic import best_deterministic
from exactski.oracle.tiers.best_in_days import best_in_days
from exactski.oracle.tiers.best_in_real_time import QUANTILES, best_ratio_in_real_time, quantiles
from exactski.oracle.tiers.tier_costs import Tier, TierProblem, TierRule, Waits, worst_season
from exactski.support.errors import InputError, quoted, within
from exactski.support.progress import progress

MAX_TIERS = 30
MAX_TIER_DIGITS = 60
MAX_WAITS = 1_000_000

type PlainWaits = tuple[int | Fraction | float, ...]
"""The only float is math.inf."""
type BestWaits = PlainWaits | dict[PlainWaits, Fraction]


def read_tiers(given: object, real_time: bool, numbers: NumberReader) -> TierProblem:
    pairs = _listed(given, "tiers must be a list of (price, rent), such as [(0, 3), (4, 1), (10, 0)]")
    within(len(pairs), MAX_TIERS, "the number of tiers", "leave some out")
    amounts: list[mpq] = []
    for place, tier in enumerate(pairs):
        message = f"tier {place} must be a pair (price, rent)"
        if len(pair := _listed(tier, message)) != 2:
            raise InputError(f"{message}, not {quoted(tier)}")
        amounts += numbers.amount(pair[0], f"tier {place}'s price"), numbers.amount(pair[1], f"tier {place}'s rent")
    whole, _ = over_one_denominator(amounts)
    tiers = tuple(Tier(int(price), int(rent)) for price, rent in zip(whole[::2], whole[1::2], strict=True))
    if len(tiers) < 2 or tiers[0].price:
        raise InputError("give two tiers or more as (price, rent), first the one that a rule starts in, with price 0")
    for place, (old, new) in enumerate(pairwise(tiers), 1):
        if not (new.price > old.price and old.rent > new.rent >= 0):
            raise InputError(
                f"tier {place} must have a higher price than tier {place - 1}, and a lower rent that is not negative; "
                "sort the tiers, and give whole prices, not the cost of each move"
            )
    digits = max(amount.num_digits() for amount in whole)
    within(digits, MAX_TIER_DIGITS, "the number of digits in the tiers, over one denominator,", "round them")
    return TierProblem(tiers, real_time)


def read_rule(problem: TierProblem, given: object, numbers: NumberReader) -> TierRule:
    chances = list(given.items()) if isinstance(given, Mapping) else [(given, 1)]
    within(len(chances) * (len(problem.tiers) - 1), MAX_WAITS, "the number of waits", "leave out those of chance 0")
    outcomes = [_read_waits(problem, waits, numbers) for waits, _ in progress(chances, "waits", len(chances))]
    weights: list[dict[Length, mpz]] = [{} for _ in problem.tiers[1:]]
    for place, weight in read_distribution(numbers, [chance for _, chance in chances]).atoms():
        for by_wait, wait in zip(weights, outcomes[place], strict=True):
            by_wait[wait] = by_wait.get(wait, 0) + weight
    return [held_mix(waits := sorted(by_wait), [by_wait[wait] for wait in waits]) for by_wait in weights]


def _listed(given: object, message: str) -> list[Any]:
    if not isinstance(given, Iterable) or isinstance(given, str | bytes | Mapping | Set):
        raise InputError(f"{message}, not {quoted(given)}")
    return list(islice(given, MAX_WAITS))


def _read_waits(problem: TierProblem, given: object, numbers: NumberReader) -> Waits:
    message = f"a rule must list one wait for each tier after the first, {len(problem.tiers) - 1} in all"
    if len(listed := _listed(given, message)) != len(problem.tiers) - 1:
        raise InputError(f"{message}, not {len(listed):,}")
    waits = tuple(_read_wait(wait, problem.real_time, numbers) for wait in listed)
    if any(later < earlier for earlier, later in pairwise(waits)):
        shown = ", ".join(map(_as_given, listed))
        raise InputError(
            f"the waits {shown} fall; count each from the start, and skip a tier by giving it the next one's"
        )
    return waits


def _read_wait(given: object, real_time: bool, numbers: NumberReader) -> Length:
    if read.is_infinite(given) or (isinstance(given, str) and given.strip().lower() == "never"):
        return NEVER
    in_days_as_float = not real_time and read.is_float(given)
    wait = exact(given, "a wait") if in_days_as_float else numbers.amount(given, "a wait")
    if not 0 <= wait < NEVER:
        raise InputError(f"a wait is {simply(wait)}; it must be at least 0, and inf for never")
    if real_time:
        return wait
    if wait.denominator != 1:
        raise InputError(f"the wait {_as_given(given)} is not a whole number of days; round it, or ask for real time")
    return int(wait)


def _as_given(wait: object) -> str:
    """A file's waits come as gmpy2's numbers, which nobody typed."""
    return simply(wait) if isinstance(wait, mpq) else quoted(wait)


def judge_tiers(
    problem: TierProblem, rule: TierRule, objective: VariantObjective, at_most: Limit | None, numbers: NumberReader
) -> ReportWithOptima[BestWaits]:
    randomised = _best_in_real_time(problem) if problem.real_time else _best_in_days(problem)
    best_ratio, best_waits = best_deterministic(problem)
    deterministic = Optimum[BestWaits](best_ratio, Later(lambda: _plain(best_waits)))
    optimum = deterministic if objective == "deterministic" else randomised
    worst = _measured(problem, rule, optimum.ratio if at_most is None else None)

    def advise() -> str | None:
        if problem.real_time:
            if optimum is randomised and optimum.ratio.admits(worst.ratio, MOST_ROUNDING):
                return "in real time, no finite list of waits is exactly optimal; give a tolerance or a bound"
            return None
        for days, word in ((-1, "earlier"), (1, "later")):
            delayed = [mix.delayed(days) for mix in rule]
            if delayed[0].extremes[0] >= 0 and optimum.ratio.admits(
                worst_season(problem, delayed)[0], numbers.tolerance
            ):
                return f"it would be optimal if it moved one day {word}; a wait is the number of days before a move"
        return None

    assumptions = ["time is continuous" if problem.real_time else "a move comes before that day's rent"]
    if problem.real_time:
        assumptions.append(f"an optimum that may be irrational lies between bounds of {IRRATIONAL_DIGITS} places")
    return judge_against_optima(
        worst,
        randomised,
        deterministic,
        objective=objective,
        at_most=at_most,
        numbers=numbers,
        assumptions=assumptions,
        advise=advise,
    )


def _measured(problem: TierProblem, rule: TierRule, optimum: Limit | None) -> WorstRatio:
    """`optimum` is None if the rule is judged against a claimed bound."""
    ratio, length = worst_season(problem, rule)
    doubt = "the ratio lies between the bounds on the limit; give a tolerance"
    if optimum and problem.real_time and isinstance(ratio, mpq):
        gap = decimal(round_up(ratio - optimum.low, IRRATIONAL_DIGITS), 2 * IRRATIONAL_DIGITS)
        doubt = (
            f"the ratio is at most {gap} above the optimum, which may be irrational and out of reach of exact waits; "
            f"a tolerance of {gap} passes it"
        )
    if length == NEVER:
        season = "ever longer seasons, in which it may never reach the last tier"
    elif problem.real_time:
        season = f"a season that ends just after time {simply(mpq(length))}"
    else:
        season = f"a season of {length} day{'s' * (length != 1)}"
    return WorstRatio(
        ratio=ratio,
        bounds=RatioBounds(ratio, ratio),
        witness=shown_length(length),
        worst_input=season,
        scope=f"seasons of every length, with {len(problem.tiers)} tiers",
        doubt=doubt,
        deterministic=all(mix.extremes[0] == mix.extremes[1] for mix in rule),
    )


def _best_in_days(problem: TierProblem) -> Optimum[BestWaits]:
    ratio, rule = best_in_days(problem)
    return Optimum(exactly(ratio), Later(lambda: _with_one_draw(problem, rule)))


def _best_in_real_time(problem: TierProblem) -> Optimum[BestWaits]:
    ratio = best_ratio_in_real_time(problem)

    def rule() -> BestWaits:
        counts = Counter(quantiles(problem, ratio.high))
        return {_plain(waits): Fraction(count, QUANTILES) for waits, count in counts.items()}

    return Optimum(ratio, Later(rule))


def _with_one_draw(problem: TierProblem, rule: TierRule) -> BestWaits:
    """The distribution of rules in which one uniform draw picks the same quantile of each wait."""
    total = rule[0].total

    def outcomes() -> Iterator[tuple[Waits, mpz]]:
        atoms = [mix.atoms() for mix in rule]
        heads = [next(each, None) for each in atoms]
        while all(heads):
            waits, weights = zip(*filter(None, heads), strict=True)
            yield waits, (least := min(weights))
            heads = [
                (wait, weight - least) if weight > least else next(each, None)
                for wait, weight, each in zip(waits, weights, atoms, strict=True)
            ]

    most = len({wait for mix in rule for wait, _ in mix.atoms()})
    shared = _shared_factor(problem, (weight for _, weight in progress(outcomes(), "common factors", most)), total)
    denominator = cache(lambda factor: int(total // factor))

    def chance(weight: mpz) -> Fraction:
        factor = gcd(weight, shared)
        return already_reduced(int(weight // factor), denominator(factor))

    return {_plain(waits): chance(weight) for waits, weight in progress(outcomes(), "chances", most)}


def _shared_factor(problem: TierProblem, weights: Iterable[mpz], total: mpz) -> mpz:
    """A divisor of `total`, usually short, that has every factor which `total` shares with any of the weights.

    One gcd with their product is far quicker than one with each. Most weights are the one before times an upgrade's
    growth, and so add to the product only that growth's numerator.
    """
    growths = [each.break_even / (each.break_even - 1) for each in problem.upgrades if each.break_even > 1]
    product, before = mpz(1), mpz(0)
    for weight in weights:
        added = next(
            (each.numerator for each in growths if weight * each.denominator == before * each.numerator), weight
        )
        product, before = product * added % total, weight
    return gcd(product, total)


def _plain(waits: Waits) -> PlainWaits:
    return tuple(map(shown_length, waits))
