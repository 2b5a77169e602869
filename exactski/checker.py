"""Checks an exactski certificate. Usage: python checker.py [--no-limit] FILE

Exit status: 0 if it holds, 1 if it does not, 2 if it is malformed or would cost too much to decide.
With --no-limit it takes as long as the file needs.

This file stands alone. It uses the standard library only, rounds nothing, and restates the game:

    Each of T days is good or bad. Having seen the day, one may buy for B, or else pay 1 if the day is good.
    On a sequence with k ≥ 1 good days, the ratio is the expected cost over min(k, B).

After the sections on reading and on the game, each kind of certificate can be read by itself. Skip whatever
mentions `budget`: it only measures work, and can stop a check but never make one pass. `long_integer` is Python's
`int` when this file is run. A program that imports it may pass a quicker type of exact integer.
"""

import json
import re
import reprlib
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil, floor, inf, lcm
from os import PathLike
from typing import NamedTuple

FORMAT = "exactski-certificate/1"
MAX_FILE_BYTES = 200_000_000
MAX_NUMBER_DIGITS = 50_000
STEPS_FOR_ANY_FILE = 10**10  # Ten seconds.
STEPS_FOR_EACH_BYTE = 30_000  # Thirty more for each megabyte.
MAX_CUT_DEPTH = 250
PATIENCE_SECONDS = 30

type Fields = Mapping[str, object]
type Days = int | float  # A whole number, or inf.
type Warn = Callable[[float], None]
type LongInteger = Callable[[int], int]  # `int`, or an exact integer type that is quicker on long numbers.


class Rejected(Exception):
    """The certificate does not establish its statement."""


class Malformed(Exception):
    """The file is not a certificate."""


class Undecided(Exception):
    """The certificate may be true or false: deciding would take more work than its size allows."""


def need(holds: bool, reason: str) -> None:
    if not holds:
        raise Rejected(reason)


# Bounding the work


def words(*numbers: int | Fraction) -> int:
    """The length of the longest of these, in the 30-bit words that Python computes with."""
    return 1 + max((max(abs(x.numerator), x.denominator).bit_length() for x in numbers), default=0) // 30


class Budget:
    """Counts steps before they are taken. A step is one operation on words, and takes about a nanosecond.

    `warn` is called once, with the seconds that the check is expected to take, as soon as they pass `patience`.
    """

    def __init__(self, size: float, warn: Warn | None = None, patience: float = PATIENCE_SECONDS) -> None:
        self.allowed = STEPS_FOR_ANY_FILE + STEPS_FOR_EACH_BYTE * size
        self.spent, self.warn, self.patience = 0, warn, patience

    def expect(self, steps: int) -> None:
        if self.spent + steps > self.allowed:
            raise Undecided("its numbers are too long, or too many, to check in a time that fits its size")
        seconds = (self.spent + steps) / 10**9
        if self.warn and seconds >= self.patience:
            self.patience = inf
            self.warn(seconds)

    def spend(self, steps: int) -> None:
        self.expect(steps)
        self.spent += steps

    def fractions(self, operations: int, length: int, other_length: int) -> None:
        """For arithmetic on two fractions of these lengths in words."""
        self.spend(operations * (2000 + 3 * (length + 3) * (other_length + 3)))


# Reading


def number(text: object) -> Fraction:
    """No number in a certificate is negative."""
    match = re.fullmatch("([0-9]+)(?:/([1-9][0-9]*))?", text) if isinstance(text, str) else None
    if not match or max(map(len, match.groups(""))) > MAX_NUMBER_DIGITS:
        raise Malformed(
            f'{reprlib.repr(text)} is not a number like "27/19" of at most {MAX_NUMBER_DIGITS:,} digits a side'
        )
    # Decimal reads and prints past the interpreter's limit on digits.
    return Fraction(int(Decimal(match[1])), int(Decimal(match[2] or 1)))


def whole_number(text: object) -> int:
    value = number(text)
    if value.denominator != 1:
        raise Malformed(f"{reprlib.repr(text)} is not a whole number")
    return value.numerator


def show(value: Fraction) -> str:
    if value.denominator == 1:
        return str(Decimal(value.numerator))
    return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"


def index(text: str, least: int, most: Days) -> int:
    """A key of a table. It has one spelling, so two keys are two numbers."""
    if not re.fullmatch("0|[1-9][0-9]{0,18}", text) or not least <= int(text) <= most:
        raise Malformed(f"the key {reprlib.repr(text)} is not a whole number from {least} to {most}")
    return int(text)


def table(value: object, keys: Sequence[str] | None = None) -> Fields:
    if not isinstance(value, dict):
        raise Malformed(f"{reprlib.repr(value)} is not a JSON object")
    if keys is not None and set(value) != set(keys):
        raise Malformed(f"the fields of an object must be exactly {', '.join(keys)}")
    return value


def array(value: object, length: int | None = None) -> Sequence[object]:
    if not isinstance(value, list) or (length is not None and len(value) != length):
        raise Malformed(f"{reprlib.repr(value)} is not a list of the right length")
    return value


def integer(value: object, most: int, name: str) -> int:
    if type(value) is not int or not 1 <= value <= most:
        raise Malformed(f"{name} must be a JSON integer from 1 to {most:,}")
    return value


def choice(value: object, choices: Sequence[str], name: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise Malformed(f"its {name} is not one of {', '.join(choices)}")
    return value


def weather(text: object, lengths: Sequence[int], start: str = "") -> str:
    """1 for each good day, and 0 for each bad one."""
    if not isinstance(text, str) or len(text) not in lengths or set(text) - {"0", "1"} or not text.startswith(start):
        raise Malformed(
            f"{reprlib.repr(text)} is not weather of the right length that starts with {reprlib.repr(start)}"
        )
    return text


def over_one_denominator(values: Sequence[Fraction], budget: Budget) -> tuple[list[int], int]:
    """The numerators, and the denominator. Adding these is much quicker than adding fractions."""
    common = 1
    for value in values:
        budget.fractions(2, words(common), words(value))
        common = lcm(common, value.denominator)
        budget.expect(200 * len(values) * words(common))  # For the memory that they will take.
    budget.spend(sum(2 * words(common) * words(value) for value in values))
    return [value.numerator * (common // value.denominator) for value in values], common


def distribution(texts: Iterable[object], budget: Budget) -> tuple[list[int], int]:
    """Chances that sum to 1, as whole weights and their total."""
    weights, total = over_one_denominator([number(text) for text in texts], budget)
    need(sum(weights) == total, "the probabilities of a mix do not sum to 1")
    return weights, total


# The game


class Game(NamedTuple):
    T: Days
    B: Fraction
    budget: Budget
    long_integer: LongInteger = int

    def hindsight(self, k: Days) -> Fraction:
        return Fraction(k) if k < self.B else self.B

    def cost(self, days: str, chances: Sequence[Fraction]) -> Fraction:
        """The expected cost of this weather, given each day's chance of buying for one who is still renting."""
        to_go = Fraction(0)
        for day, chance in zip(reversed(days), reversed(chances), strict=True):
            to_go = self.one_day(int(day), chance, to_go)
        return to_go

    def one_day(self, rent: int, chance: Fraction, later: Fraction) -> Fraction:
        """The expected cost from today on, where `later` is the cost from tomorrow on of one who has not bought."""
        need(chance <= 1, "a chance of buying exceeds 1")
        self.budget.fractions(3, words(later) + words(chance), words(chance, self.B))
        return chance * self.B + (1 - chance) * (rent + later)

    def paper_chance(self, policy: str, day: int, goods: int) -> Fraction:
        """The chance of buying on a good day, which is counted in `goods`, by Corollary 23 of the paper.

        That is the "worst-case" policy. The "subgame" one, of Lemma 25, takes the bad days so far off the horizon.
        """
        B, n = self.B, int(self.T)
        if policy == "subgame":
            n -= day - goods
        if B <= 1:
            return Fraction(1)
        if goods > n - floor(B):
            return Fraction(0)
        if goods >= B:
            return Fraction(1)
        power = min(n - floor(B), ceil(B)) * words(B)
        self.budget.fractions(1, power, power)
        if ceil(B) + floor(B) >= n + 1:
            return 1 / (B * floor(B) / (n - B) * (B / (B - 1)) ** (n - floor(B) - goods) - (B - 1))
        return 1 / (B * (B - 1) / (ceil(B) - 1) * (B / (B - 1)) ** (ceil(B) - goods) - (B - 1))


# Kinds "solve" and "design"
#
# A^l rents on l good days and buys on the next. With k good days, in any order, it pays l + B if l < k, and
# otherwise k. A rule is a mix of the A^l, as {l: weight}. A season is k good days and then bad ones. On seasons,
# any algorithm acts as some mix of the A^l until the first bad day, and can only pay more after it. So a bound
# on what every A^l pays on seasons is a bound for all algorithms.


def season_length(game: Game, text: str) -> Days:
    if text == "inf" and game.T == inf:
        return inf
    return index(text, 1, game.T)


def hardest_lengths(game: Game, rule: Mapping[int, int]) -> list[Days]:
    """Up to B good days, a realised ratio rises only on a day of buying. Past B it never falls."""
    return sorted({min(l + 1, game.T) for l in rule} | {game.T})


def worst_ratio(game: Game, rule: Mapping[int, int]) -> Fraction:
    game.budget.fractions(10 * len(rule), words(*rule.values()) + words(game.B), words(game.B))
    total, ahead = sum(rule.values()), sorted(rule, reverse=True)
    renting, paid, worst = total, Fraction(0), Fraction(0)
    for k in hardest_lengths(game, rule):
        while ahead and ahead[-1] < k:
            l = ahead.pop()
            renting -= rule[l]
            paid += rule[l] * (l + game.B)
        cost = paid + renting * int(k) if renting else paid
        worst = max(worst, cost / game.hindsight(k))
    return worst / total


def season_costs(game: Game, weights: Mapping[Days, int], rents: Iterable[int]) -> dict[int, Fraction]:
    """For each l, the sum over seasons k of weights[k] times what A^l pays on k."""
    rents, length = sorted(rents), words(*weights.values()) + words(game.B)
    game.budget.fractions(4 * (len(rents) + len(weights)), length, words(game.B))
    game.budget.spend(100 * len(rents) * length)  # For the memory that they will take.
    ahead, longer, rented = sorted(weights, reverse=True), sum(weights.values()), 0
    costs = {}
    for l in rents:
        while ahead and ahead[-1] <= l:
            k = ahead.pop()
            longer -= weights[k]
            rented += weights[k] * int(k)
        costs[l] = rented + longer * (l + game.B)
    return costs


def season_hindsight(game: Game, weights: Mapping[Days, int]) -> Fraction:
    short = sum(weight * int(k) for k, weight in weights.items() if k < game.B)
    return short + game.B * sum(weight for k, weight in weights.items() if k >= game.B)


def cheapest_rents(lengths: Iterable[Days]) -> list[int]:
    """Renting a day more makes no season cheaper but the one that it sees out. So only these l need a look."""
    return sorted({0} | {int(k) for k in lengths if k != inf})


def check_solve(game: Game, data: Fields) -> str:
    ratio, algorithm, adversary = number(data["ratio"]), table(data["algorithm"]), table(data["adversary"])
    rents, lengths = [index(l, 0, game.T) for l in algorithm], [season_length(game, k) for k in adversary]
    weights, _ = distribution(algorithm.values(), game.budget)
    need(worst_ratio(game, dict(zip(rents, weights, strict=True))) <= ratio, "the algorithm exceeds the ratio")

    # An expected ratio is a sum of costs, each weighted by its season's chance over its hindsight cost.
    weights, total = distribution(adversary.values(), game.budget)
    game.budget.fractions(len(weights), words(total), words(game.B))
    shares = [weight / game.hindsight(k) for k, weight in zip(lengths, weights, strict=True)]
    weights, scale = over_one_denominator(shares, game.budget)
    costs = season_costs(game, dict(zip(lengths, weights, strict=True)), cheapest_rents(lengths))
    need(min(costs.values()) / (total * scale) >= ratio, "an algorithm beats the ratio against the adversary")
    return f"the best competitive ratio of any randomised algorithm, over all sequences, is exactly {show(ratio)}"


class Tail(NamedTuple):
    """On every sequence, the realised ratio exceeds `ratio` with at most this `chance`."""

    ratio: Fraction
    chance: Fraction
    prices: Mapping[Days, int]


class Design(NamedTuple):
    """Minimise E[cost] / E[hindsight] on the season or, if that is empty, the worst ratio, within the limits."""

    game: Game
    season: Mapping[Days, int]
    robustness: Fraction | None
    tails: Sequence[Tail]

    def risky(self, tail: Tail, k: Days, rents: Sequence[int]) -> tuple[int, int]:
        """The slice of `rents`, which rise, whose A^l have a ratio above the tail's on k good days."""
        self.game.budget.fractions(8, words(tail.ratio, self.game.B), words(tail.ratio, self.game.B))
        allowed = tail.ratio * self.game.hindsight(k)
        buyers = bisect_left(rents, k)
        start = min(buyers, bisect_left(rents, floor(allowed - self.game.B) + 1))  # Where l + B exceeds it.
        stop = len(rents) if k > allowed else buyers  # All the others pay k.
        return start, stop

    def allows(self, rule: Mapping[int, int]) -> bool:
        rents = sorted(rule)
        before = list(accumulate((rule[l] for l in rents), initial=0))
        for tail in self.tails:
            self.game.budget.fractions(len(rule) + 1, words(before[-1]), words(tail.chance))
            for k in hardest_lengths(self.game, rule):
                start, stop = self.risky(tail, k, rents)
                if before[stop] - before[start] > tail.chance * before[-1]:
                    return False
        if self.robustness is None:
            return True
        self.game.budget.fractions(1, words(before[-1], self.game.B), words(self.robustness))
        return worst_ratio(self.game, rule) <= self.robustness

    def ratio(self, rule: Mapping[int, int]) -> Fraction:
        if not self.season:
            return worst_ratio(self.game, rule)
        costs = season_costs(self.game, self.season, rule)
        self.game.budget.fractions(3 * len(rule), words(*rule.values()), words(*costs.values()))
        paid = sum(weight * costs[l] for l, weight in rule.items())
        return paid / (sum(rule.values()) * season_hindsight(self.game, self.season))

    def least_randomised(self, season_price: int, prices: Mapping[Days, int]) -> Fraction:
        """A ratio that no algorithm within the limits beats, by weak duality.

        Give a rule a score: season_price times its weighted cost on the season, plus prices[k] times its cost on
        each k, plus each tail's prices[k] times its chance of exceeding that tail's ratio on k. A mix scores at
        least the least that an A^l does. The limits cap every term of the score but the objective.
        """
        game = self.game
        game.budget.fractions(len(self.season), words(season_price), words(*self.season.values()))
        game.budget.spend(200 * len(self.season) * words(season_price))  # For the memory that they will take.
        weights = {k: season_price * self.season.get(k, 0) + prices.get(k, 0) for k in {*self.season, *prices}}
        rents = cheapest_rents([*weights, *(k for tail in self.tails for k in tail.prices)])
        changes = [0] * (len(rents) + 1)
        for tail in self.tails:
            game.budget.spend(200 * len(rents) * words(*tail.prices.values()))
            for k, price in tail.prices.items():
                start, stop = self.risky(tail, k, rents)
                changes[start] += price
                changes[stop] -= price
        costs = season_costs(game, weights, rents)
        score = min(costs[l] + risk for l, risk in zip(rents, accumulate(changes[:-1]), strict=True))

        for tail in self.tails:
            game.budget.fractions(2, words(score, *tail.prices.values()), words(tail.chance))
            score -= tail.chance * sum(tail.prices.values())
        priced_hindsight = season_hindsight(game, prices)
        if not self.season:
            need(priced_hindsight > 0, "no season has a price")
            return score / priced_hindsight
        if self.robustness is None:
            need(priced_hindsight == 0, "a robustness that is not limited has a price")
        else:
            score -= self.robustness * priced_hindsight
        need(season_price > 0, "the season has no price")
        return score / (season_price * season_hindsight(game, self.season))

    def least_deterministic(self) -> Fraction:
        """The least ratio of any A^l within the limits.

        Its worst ratio is (l + B) / min(l + 1, B), which falls until l = ⌊B⌋ - 1 or ⌊B⌋ and then rises; A^T,
        which never buys, stands apart. So each limit allows one run of l. On the season, the cheapest l in
        such a run is its first, or one of the season's lengths.
        """
        game, B = self.game, self.game.B
        caps = [tail.ratio for tail in self.tails]
        if self.robustness is not None:
            caps.append(self.robustness)
        game.budget.fractions(3 * len(caps), words(B, *caps), words(B, *caps))
        firsts = [ceil((B - cap) / (cap - 1)) for cap in caps if cap > 1]
        rents = cheapest_rents([*self.season, *firsts, floor(B) - 1, floor(B), game.T])
        allowed = [l for l in rents if 0 <= l <= game.T and self.allows({l: 1})]
        if not self.season:
            return min(worst_ratio(game, {l: 1}) for l in allowed)
        return min(season_costs(game, self.season, allowed).values()) / season_hindsight(game, self.season)

    def goal(self) -> str:
        if not self.season:
            return "the best competitive ratio"
        if len(self.season) == 1:
            return f"the best ratio on a season of {min(self.season)} good days in a row"
        if len(self.season) > 10:
            return f"the best ratio on the listed distribution of {len(self.season):,} season lengths"
        lengths = ", ".join(map(str, self.season))
        odds = " : ".join(show(Fraction(weight)) for weight in self.season.values())
        return f"the best ratio on seasons of {lengths} good days in a row, at odds of {odds},"

    def limits(self) -> str:
        said = [f"a chance of at most {show(t.chance)} of a ratio above {show(t.ratio)}" for t in self.tails]
        if self.robustness is not None:
            said.insert(0, f"an expected ratio of at most {show(self.robustness)}")
        return f" that has, on every sequence, {' and '.join(said)}," if said else ""


def check_design(game: Game, data: Fields) -> str:
    def by_length(value: object) -> dict[Days, int]:
        return {season_length(game, k): whole_number(weight) for k, weight in table(value).items()}

    listed = [table(tail, ["ratio", "chance", "prices"]) for tail in array(data["tails"])]
    tails = [Tail(number(tail["ratio"]), number(tail["chance"]), by_length(tail["prices"])) for tail in listed]
    robustness = None if data["robustness"] is None else number(data["robustness"])
    design = Design(game, by_length(data["season"]), robustness, tails)
    among = choice(data["among"], ["randomised", "deterministic"], "among")
    ratio, season_price, prices = number(data["ratio"]), whole_number(data["season_price"]), by_length(data["prices"])
    rule = {index(l, 0, game.T): whole_number(weight) for l, weight in table(data["algorithm"]).items()}
    if not rule or 0 in rule.values() or 0 in design.season.values():
        raise Malformed("the algorithm is empty, or a weight in it or in the season is 0")

    game.budget.spend(200 * len(rule) * words(*rule.values()))  # For the memory that its running sums take.
    need(design.allows(rule), "the algorithm breaks a limit")
    need(design.ratio(rule) == ratio, "the algorithm does not have the ratio")
    if among == "deterministic":
        need(len(rule) == 1, "the algorithm is not deterministic")
        need(design.least_deterministic() >= ratio, "another buy day beats the ratio")
    else:
        need(design.least_randomised(season_price, prices) >= ratio, "the prices do not force the ratio")
    return f"{design.goal()} of any {among} algorithm{design.limits()} is exactly {show(ratio)}"


# Kind "subgame"


def paper_chances(game: Game, policy: str, days: str) -> list[Fraction]:
    """The paper's policies never buy on a bad day."""
    chances = []
    for day, today in enumerate(days, 1):
        goods = days[:day].count("1")
        chances.append(game.paper_chance(policy, day, goods) if today == "1" else Fraction(0))
    return chances


class Root(NamedTuple):
    """Where a subgame starts: the days that are over, the chance of still renting, and the expected cost so far."""

    past: str
    renting: Fraction
    spent: Fraction


def guarantees(game: Game, history: str, root: Root, plan: Mapping[int, Fraction], value: Fraction) -> bool:
    """Whether it stays within `value` to buy with chance plan[i] on the i-th good day from the root.

    That ignores bad days, so only the number k of good days in all matters.
    """
    before, least = root.past.count("1"), history.count("1")
    most = least + int(game.T) - len(history)
    renting, cost = root.renting, root.spent
    for k in range(before, most + 1):
        chance = plan.get(k - before, Fraction(0))
        game.budget.fractions(4, words(renting, cost, value), words(renting, chance, game.B))
        if k > before:
            cost += renting * game.one_day(1, chance, later=Fraction(0))
            renting *= 1 - chance
        game.budget.spend(words(cost) * words(value))
        if k >= max(1, least) and cost > value * game.hindsight(k):
            return False
    return True


def least_ratio(game: Game, root: Root, adversary: Fields) -> Fraction:
    """The least expected ratio of any algorithm against a mix of whole sequences, by backward induction."""
    chances, total = distribution(adversary.values(), game.budget)
    game.budget.fractions(len(chances), words(total), words(game.B))
    shares = [chance / game.hindsight(days.count("1")) for days, chance in zip(adversary, chances, strict=True)]
    weights, scale = over_one_denominator(shares, game.budget)

    # For each history: the weight of the sequences that start with it, and their least weighted cost after it.
    # Costs are multiplied by B's denominator, to keep them whole.
    price, rent = game.B.numerator, game.B.denominator
    level = {days: (weight, 0) for days, weight in zip(adversary, weights, strict=True)}
    for _ in range(len(root.past), int(game.T)):
        game.budget.fractions(len(level), words(total * scale) + words(game.B), words(game.B))
        earlier: dict[str, tuple[int, int]] = {}
        for days, (weight, later) in level.items():
            from_today = min(weight * price, weight * rent * int(days[-1]) + later)
            other_weight, other_cost = earlier.get(days[:-1], (0, 0))
            earlier[days[:-1]] = (other_weight + weight, other_cost + from_today)
        level = earlier
    weight, least = level[root.past]
    game.budget.fractions(4, words(root.spent, root.renting, least), words(root.spent, root.renting, least))
    return (root.spent * weight + root.renting * least / rent) / (total * scale)


def check_subgame(game: Game, data: Fields) -> str:
    T = int(game.T)
    reading = choice(data["reading"], ["conditional", "reordered", "committed"], "reading")
    policy = choice(data["policy"], ["subgame", "worst-case", "listed"], "policy")
    history = weather(data["history"], range(T + 1))
    witness = weather(data["witness"], [T], history)
    value, policy_ratio = number(data["value"]), number(data["policy_ratio"])
    plan = {index(i, 1, T): number(chance) for i, chance in table(data["algorithm"]).items()}
    adversary = table(data["adversary"])
    need(all("1" in weather(days, [T], history) for days in [witness, *adversary]), "a sequence has no good day")

    # The reading says where the root is, and which days the policy played before it.
    past = history if reading == "conditional" else history[:-1]
    played = "0" * history.count("0") + "1" * past.count("1") if reading == "reordered" else past
    rest = witness[len(past) :]
    chances = [number(chance) for chance in array(data["chances"], len(played + rest))]
    before, after = chances[: len(played)], chances[len(played) :]
    if reading == "conditional":
        need(not any(before), "the conditional subgame starts with nothing bought")
    elif policy != "listed":
        need(before == paper_chances(game, policy, played), f"these are not {policy}'s chances")
    if policy != "listed":
        need(after == paper_chances(game, policy, witness)[len(past) :], f"these are not {policy}'s chances")
    need(
        game.cost(played + rest, chances) == policy_ratio * game.hindsight(witness.count("1")), "policy_ratio is wrong"
    )

    renting = Fraction(1)
    for chance in before:
        game.budget.fractions(1, words(renting), words(chance))
        renting *= 1 - chance
    root = Root(past, renting, game.cost(played, before))
    need(guarantees(game, history, root, plan, value), "the algorithm exceeds the value")
    need(least_ratio(game, root, adversary) >= value, "an algorithm beats the value")

    who = "a policy with the listed chances" if policy == "listed" else f"the {policy} policy"
    verdict = ", so it is not optimal there" if policy_ratio > value else ""
    return (
        f"the {reading} subgame of {who} at history '{history}' has value exactly {show(value)};"
        f" on {witness} that policy's ratio is {show(policy_ratio)}{verdict}"
    )


# Kind "comparison"


def iid_cost(game: Game, policy: str, p: Fraction) -> Fraction:
    """A paper policy's expected cost when each day is good with chance p. to_go[g] is the cost after g good days."""
    to_go = [Fraction(0)] * (int(game.T) + 1)
    for day in range(int(game.T), 0, -1):
        if_good = [game.one_day(1, game.paper_chance(policy, day, g + 1), to_go[g + 1]) for g in range(day)]
        length = words(*to_go, *if_good) + words(p)
        game.budget.fractions(2 * day, length, length)
        to_go = [p * if_good[g] + (1 - p) * to_go[g] for g in range(day)]
    return to_go[0]


def check_comparison(game: Game, data: Fields) -> str:
    ours, theirs = number(data["subgame_cost"]), number(data["worst_case_cost"])
    if (data["weather"] is None) == (data["p"] is None):
        raise Malformed("exactly one of weather and p must be given")
    if data["p"] is None:
        days = weather(data["weather"], [int(game.T)])
        costs = [game.cost(days, paper_chances(game, policy, days)) for policy in ("subgame", "worst-case")]
        where = f"on {days}"
    else:
        p = number(data["p"])
        need(p <= 1, "p exceeds 1")
        costs = [iid_cost(game, policy, p) for policy in ("subgame", "worst-case")]
        where = f"on i.i.d. days with p = {show(p)}"
    need(costs == [ours, theirs], "the costs are wrong")
    need(ours > theirs, "the first cost is not the larger")
    return f"{where} Lemma 25's policy costs {show(ours)}, more than Theorem 22's {show(theirs)}"


# Kind "prior"
#
# Each day is good with chance p, and the ratio is to OPT(p), the least expected cost of one who knows p.
# Every cost is divided by p, so that the limit p → 0 needs no special case.
#
# A polynomial of degree n = T - 1 is a list c that stands for the sum of c[g] p^g (1-p)^(n-g). So c[0] and c[n]
# are its values at 0 and 1, and it is never negative between them if no c[g] is.


def last_buying_day(game: Game, p: Fraction) -> int:
    """Knowing p, n days cost V(n) = (1-p) V(n-1) + p min(B, 1 + V(n-1)), which rises with n.

    So V(n) = np while 1 + (n-1) p < B, and on every earlier day it pays to buy if the day is good.
    """
    if game.B <= 1:
        return int(game.T)
    if p == 0:
        return 0
    return max(0, floor(int(game.T) - (game.B - 1) / p))


def optimum_over_p(game: Game, p: Fraction) -> Fraction:
    """OPT(p) / p: buy if one of the first k days is good, and otherwise rent."""
    T, k = int(game.T), last_buying_day(game, p)
    if p == 0:
        return game.B * k + (T - k)
    return game.B * (1 - (1 - p) ** k) / p + (1 - p) ** k * (T - k)


def least_against(game: Game, prior: Mapping[Fraction, int]) -> Fraction:
    """The least expected ratio of any algorithm when p is drawn by these weights, by backward induction.

    All histories of one length with as many good days weigh the same, so (day, good days) is the whole state.
    """
    T, price, rent = int(game.T), game.B.numerator, game.B.denominator
    shares = [weight / optimum_over_p(game, p) / p.denominator ** (T - 1) for p, weight in prior.items()]
    weights, scale = over_one_denominator(shares, game.budget)
    # mass[g] is the weight of one history that ends today, on a good day, and had g good days before.
    mass = [0] * T
    for p, weight in zip(prior, map(game.long_integer, weights), strict=True):
        good, bad = p.numerator, p.denominator - p.numerator
        if bad == 0:
            mass[T - 1] += weight
            continue
        term = weight * bad ** (T - 1)
        for g in range(T):
            mass[g] += term  # That is weight · good^g · bad^(T-1-g).
            term = term * good // bad
    # to_go[g] is the least weighted cost, from today on, after one history with g good days.
    to_go = [0] * (T + 1)
    for day in range(T, 0, -1):
        to_go = [to_go[g] + min(mass[g] * price, mass[g] * rent + to_go[g + 1]) for g in range(day)]
        mass = [mass[g] + mass[g + 1] for g in range(day - 1)]
    return Fraction(int(to_go[0]), rent * scale * sum(prior.values()))


def add(first: Sequence[int], second: Sequence[int]) -> list[int]:
    return [a + b for a, b in zip(first, second, strict=True)]


def threshold_cost(game: Game, thresholds: Sequence[int]) -> list[int]:
    """The polynomial cost(p) / p, times B's denominator, of buying on good day d if thresholds[d-1] were good."""
    price, rent = game.B.numerator, game.B.denominator
    # Of the histories so far with g good days, renting[g] have not bought. paid[g] is what those with g + 1 paid.
    renting: list[int] = [1]
    paid: list[int] = []
    for threshold in thresholds:
        today = [count * (price if g + 1 >= threshold else rent) for g, count in enumerate(renting)]
        paid = add(add([*paid, 0], [0, *paid]), today)
        rented = [0 if g + 1 >= threshold else count for g, count in enumerate(renting)]
        renting = add([*renting, 0], [0, *rented])
    return paid


def monomial(i: int, j: int, n: int) -> list[int]:
    """p^i (1-p)^j as a polynomial of degree n: it is multiplied by (p + (1-p))^(n-i-j), which is 1."""
    binomials = [1]
    for m in range(n - i - j):
        binomials.append(binomials[-1] * (n - i - j - m) // (m + 1))
    return [0] * i + binomials + [0] * j


def under_optimum(game: Game, first: int, last: int) -> list[int]:
    """A polynomial that is at most OPT(p) / p, times B's denominator, where the last buying day is in first..last.

    If first = last it is equal. Otherwise first ≥ 1, and each later buying day j saves (1-p)^(j-1) (p (T-j) - B + 1).
    That is at most (1-p)^first (p (T-first) - B + 1), which is not negative where `first` is a buying day.
    """
    T, price, rent = int(game.T), game.B.numerator, game.B.denominator
    # 1 - (1-p)^first has no term without p, so dropping that term divides it by p.
    buys = [a - b for a, b in zip(monomial(0, 0, T), monomial(0, first, T), strict=True)][1:]
    terms = [(price, buys)]
    if first < T:
        terms.append((rent * (T - first), monomial(0, first, T - 1)))
    if first < last:
        terms.append((-(last - first) * rent * (T - first), monomial(1, first, T - 1)))
        terms.append(((last - first) * (price - rent), monomial(0, first, T - 1)))
    return [sum(factor * polynomial[g] for factor, polynomial in terms) for g in range(T)]


def left_part(polynomial: Sequence[int], t: Fraction, game: Game) -> list[int]:
    """The polynomial on [0, t], stretched to [0, 1] and multiplied by a positive number.

    Let t = a/d and b = d - a. Putting p = t·u makes term g a multiple of c[g] (au)^g (bu + d(1-u))^(n-g). With
    z = d(1-u) / (bu), that is u^n c[g] a^g b^(n-g) (1+z)^(n-g). It remains to expand the powers of 1 + z.
    """
    if t == 1:
        return list(polynomial)
    game.budget.spend(part_steps(len(polynomial), words(*polynomial), t))
    n, a, d = len(polynomial) - 1, game.long_integer(t.numerator), game.long_integer(t.denominator)
    b = d - a
    rest = [c * (a**g * b ** (n - g)) for g, c in enumerate(polynomial)]
    part = []
    for m in range(n + 1):
        rest = list(accumulate(rest))  # Horner's rule: the last of these sums is the coefficient of z^m.
        part.append(rest.pop() // b**m * d**m)  # Each term that reaches z^m has the factor b^m.
    return part[::-1]


def right_part(polynomial: Sequence[int], t: Fraction, game: Game) -> list[int]:
    """The same on [t, 1]. Reversing a polynomial swaps p with 1 - p."""
    return left_part(polynomial[::-1], 1 - t, game)[::-1]


def part_steps(T: int, length: int, t: Fraction) -> int:
    """About what `left_part` takes, on coefficients of this length."""
    power = 1 + T * t.denominator.bit_length() // 30
    return T * T * (30 + length + power) // 2 + T * (1000 + power * (length + power))


def negative_at(polynomial: Sequence[int], p: Fraction, game: Game) -> bool:
    """By Horner's rule, on the value times a power of p's denominator."""
    game.budget.fractions(len(polynomial), words(*polynomial) + words(p), len(polynomial) * words(p) // 3)
    good, bad = p.numerator, p.denominator - p.numerator
    value, power = 0, game.long_integer(1)
    for c in polynomial:
        value, power = value * bad + c * power, power * good
    return value < 0


def where_to_cut(polynomial: Sequence[int]) -> Fraction:
    """Any point inside (0, 1) is sound, and one near the polynomial's least value saves cuts.

    The value at g/n is close to c[g] / binomial(n, g) if the degree n is high. If it is low, halving does as well.
    """
    n = len(polynomial) - 1
    if n < 50:
        return Fraction(1, 2)
    binomials = monomial(0, 0, n)
    return Fraction(min(range(1, n), key=lambda g: polynomial[g] // binomials[g]), n)


def nonnegative(polynomial: Sequence[int], low: Fraction, high: Fraction, depth: int, game: Game) -> bool | None:
    """Whether it is at least 0 on all of [low, high], or None if cutting that in two, to this depth, does not tell."""
    parts = [(right_part(left_part(polynomial, high, game), low / high, game), depth)]
    while parts:
        part, cuts_left = parts.pop()
        if part[0] < 0 or part[-1] < 0:
            return False
        if min(part) < 0:
            if cuts_left == 0:
                return None
            t = where_to_cut(part)
            parts += [(left_part(part, t, game), cuts_left - 1), (right_part(part, t, game), cuts_left - 1)]
    return True


def stays_under(
    game: Game, cost: Sequence[int], upper: Fraction, delta: Fraction, peaks: Sequence[Fraction], touches: bool
) -> bool:
    """Whether cost ≤ upper · OPT(p)/p, times B's denominator, for every p in [delta, 1].

    The last buying day is at least k ≥ 1 where p ≥ (B-1) / (T-k). Take a whole run of such days at once, and
    shorten the run if its bound is too weak. `peaks` are the p at which the cost is expected to come closest.
    If it `touches` there, the proof must cut at those points. Neither argument can make a false claim pass.
    """
    T, B = int(game.T), game.B
    earliest, latest = last_buying_day(game, delta), last_buying_day(game, Fraction(1))

    def start(k: int) -> Fraction:
        """The least p in [delta, 1] whose last buying day is k, or 1 past them all."""
        return delta if k == earliest else Fraction(1) if k > latest else (B - 1) / (T - k)

    def holds(first: int, last: int) -> bool | None:
        """For the p whose last buying day is in first..last."""
        game.budget.fractions(4 * T, words(*cost), words(upper, B))
        optimum = under_optimum(game, first, last)
        slack = [upper.numerator * best - upper.denominator * paid for best, paid in zip(optimum, cost, strict=True)]
        low, high = start(first), start(last + 1)
        inside = [p for p in peaks if low < p < high]
        if first < last:
            # A few values expose most runs that are too long, at far less cost than the proof.
            trials = [high, *(start(first + 1 + (last - first) // share) for share in (2, 4, 8)), *inside[:4]]
            if any(negative_at(slack, p, game) for p in trials):
                return False
        for left, right in pairwise([low, *(inside if touches else []), high]):
            verdict = nonnegative(slack, left, right, MAX_CUT_DEPTH if first == last else 3, game)
            if not verdict:
                return verdict
        return True

    first = last = earliest
    while first <= latest:
        verdict = holds(first, last)
        if verdict:
            first, last = last + 1, latest
        elif first < last:
            last = (first + last) // 2
        elif verdict is None:
            raise Undecided("`upper` is too close to the policy's worst ratio to tell which is larger")
        else:
            return False
    return True


def budget_for_prior(
    game: Game, delta: Fraction, points: Sequence[Fraction], weights: Sequence[int], parts: int
) -> None:
    """A true certificate of T days is short, yet needs dozens of passes of T³ steps. So it is allowed more."""
    T, budget = int(game.T), game.budget
    extra = 300 * T**3 + 3 * 10**8 * T
    # That is for numbers of ordinary length. Longer ones get a minute at most.
    ordinary = words(game.B, delta, *points) <= 3
    budget.allowed += extra if ordinary else min(extra, 5 * 10**10)
    mass = words(*weights) + sum(words(game.B) + T * p.denominator.bit_length() // 30 for p in points)
    induction = T * T * (200 + 2 * mass * words(game.B)) + 5 * T * mass * sum(map(words, points)) + 2 * mass * mass
    polynomials = parts * T * T * (400 + T // 15 * words(game.B))
    passes = 30 if ordinary else 100  # Where the allowance is tight, it is better to refuse now than halfway.
    cutting = passes * part_steps(T, T // 2, (game.B + 1) / T) + 6 * part_steps(T, T // 30, delta)
    budget.expect(induction + polynomials + cutting + 5 * mass * mass)
    budget.spend(induction + polynomials)  # The rest is counted as it is done.


def check_prior(game: Game, data: Fields) -> str:
    T = int(game.T)
    delta, lower, upper = number(data["delta"]), number(data["lower"]), number(data["upper"])
    prior, mix = table(data["prior"]), [table(part, ["weight", "thresholds"]) for part in array(data["mix"])]
    points = [number(p) for p in prior]
    policies = [[integer(g, T + 1, "a threshold") for g in array(part["thresholds"], T)] for part in mix]
    prior_weights, _ = distribution(prior.values(), game.budget)
    mix_weights, total = distribution((part["weight"] for part in mix), game.budget)
    budget_for_prior(game, delta, points, prior_weights, len(mix))

    need(len(set(points)) == len(points) and all(delta <= p <= 1 for p in points), "the prior is not on [delta, 1]")
    forced = least_against(game, dict(zip(points, prior_weights, strict=True)))
    need(forced >= lower, "an algorithm beats `lower` against the prior")

    cost = [0] * T
    for weight, thresholds in zip(mix_weights, policies, strict=True):
        game.budget.fractions(T, words(weight), words(game.B) + T // 30)
        cost = add(cost, [weight * paid for paid in threshold_cost(game, thresholds)])
    # Where the bounds meet, the policy's ratio touches them at each of the prior's points.
    holds = stays_under(game, cost, upper * total, delta, sorted(points), touches=lower == upper)
    need(holds, "the policy exceeds `upper` at some p")

    span = f"[{show(delta)}, 1]" if delta else "(0, 1]"
    bounds = [f"{show(x)} (about {Decimal(x.numerator) / x.denominator:.12f})" for x in (lower, upper)]
    return f"the best prior-independent ratio, over every p in {span}, is from {bounds[0]} to {bounds[1]}"


# The file as a whole


class Kind(NamedTuple):
    check: Callable[[Game, Fields], str]
    most_days: Days
    fields: str


KINDS = {
    "solve": Kind(check_solve, inf, "ratio algorithm adversary"),
    "design": Kind(check_design, inf, "season robustness tails among ratio algorithm season_price prices"),
    "subgame": Kind(
        check_subgame, 1000, "history reading value algorithm adversary policy witness chances policy_ratio"
    ),
    "comparison": Kind(check_comparison, 12, "weather p subgame_cost worst_case_cost"),
    "prior": Kind(check_prior, 2000, "delta lower upper prior mix"),
}


def no_repeats(pairs: list[tuple[str, object]]) -> Fields:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise Malformed("a key appears twice")
    return fields


def check(
    content: bytes,
    warn: Warn | None = None,
    patience: float = PATIENCE_SECONDS,
    limit: bool = True,
    long_integer: LongInteger = int,
) -> str:
    """What the certificate establishes. Raises Rejected, Malformed or Undecided otherwise."""
    if len(content) > MAX_FILE_BYTES:
        raise Malformed(f"it is larger than {MAX_FILE_BYTES:,} bytes")
    lengths = [len(digits[0]) for digits in re.finditer(b"[0-9]{100,}", content)]
    if max(lengths, default=0) > MAX_NUMBER_DIGITS:
        raise Malformed(f"a number may have at most {MAX_NUMBER_DIGITS:,} digits a side")
    budget = Budget(len(content) if limit else inf, warn, patience)
    budget.spend(sum(length**2 // 25 for length in lengths))  # For reading them.
    try:
        data = json.loads(content, object_pairs_hook=no_repeats)
    except (ValueError, RecursionError) as error:
        raise Malformed(f"it is empty, cut short or not JSON ({str(error)[:80]})") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Malformed(f"its format is not {FORMAT}")
    kind = KINDS[choice(data.get("kind"), list(KINDS), "kind")]
    fields = table(data, ["format", "kind", "T", "B", *kind.fields.split()])
    if fields["T"] == "inf" and kind.most_days == inf:
        T: Days = inf
    else:
        T = integer(fields["T"], int(min(kind.most_days, 10**18)), "T")
    B = number(fields["B"])
    if B == 0:
        raise Malformed("B must be positive")
    return f"For T={T} and B={show(B)}, {kind.check(Game(T, B, budget, long_integer), fields)}."


def check_file(
    path: str | PathLike[str], warn: Warn | None = None, limit: bool = True, long_integer: LongInteger = int
) -> str:
    with open(path, "rb") as file:
        return check(file.read(MAX_FILE_BYTES + 1), warn, limit=limit, long_integer=long_integer)


def main(arguments: Sequence[str]) -> int:
    def warn(seconds: float) -> None:
        print(f"This may take {max(1, round(seconds / 60))} min or more.", file=sys.stderr)

    files = [argument for argument in arguments if argument != "--no-limit"]
    if len(files) != 1:
        print("Give one file: python checker.py [--no-limit] FILE", file=sys.stderr)
        return 2
    try:
        print("Verified.", check_file(files[0], warn, limit="--no-limit" not in arguments))
    except Rejected as reason:
        print("Rejected:", reason, file=sys.stderr)
        return 1
    except (Malformed, Undecided, OSError, MemoryError) as reason:
        print("Not checked:", str(reason) or "out of memory", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
