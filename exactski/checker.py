"""Checks an exactski certificate. Usage: python checker.py FILE

This file stands alone: it uses the standard library only and restates the game. Each of T days is good
or bad. Having seen the day, one may buy for B, or else pay 1 if the day is good. On a sequence with k ≥ 1
good days, the ratio is the expected cost over min(k, B).
"""

import json
import re
import sys
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, pairwise, product, zip_longest
from math import ceil, floor, inf, lcm
from typing import Any

FORMAT = "exactski-certificate/1"
MAX_BYTES = 200_000_000
MAX_DIGITS = 50_000
MAX_SHORT_DIGITS = 1_000
MAX_T = {"solve": 10**18, "subgame": 500, "comparison": 12, "prior": 2_000}
FIELDS = {
    "solve": "ratio algorithm adversary",
    "subgame": "history reading value algorithm adversary policy witness chances policy_ratio",
    "comparison": "weather p subgame_cost worst_case_cost",
    "prior": "delta lower upper prior mix",
}


class Rejected(Exception):
    """The certificate does not establish its statement."""


class Malformed(Rejected):
    """The file is not a certificate that can be checked."""


def need(holds: object, reason: str, error: type[Rejected] = Rejected) -> None:
    if not holds:
        raise error(reason)


def number(text: Any, digits: int = MAX_DIGITS) -> Fraction:
    shape = isinstance(text, str) and re.fullmatch(f"([0-9]{{1,{digits}}})(?:/([1-9][0-9]{{0,{digits}}}))?", text)
    if not shape:
        raise Malformed(f'{str(text)[:30]!r} is not a number like "27/19" with at most {digits:,} digits a side')
    # Decimal reads and prints past the interpreter's limit on digits.
    return Fraction(int(Decimal(shape[1])), int(Decimal(shape[2] or 1)))


def show(value: Fraction) -> str:
    return str(Decimal(value.numerator)) + (f"/{Decimal(value.denominator)}" if value.denominator > 1 else "")


def index(text: Any, least: int, most: float) -> int:
    fits = isinstance(text, str) and re.fullmatch("0|[1-9][0-9]{0,18}", text) and least <= int(text) <= most
    need(fits, f"the index {str(text)[:30]!r} is not a whole number from {least} to {most}", Malformed)
    return int(text)


def table(value: Any, most: int) -> dict[str, Any]:
    need(isinstance(value, dict) and len(value) <= most, f"a table must be an object of at most {most} keys", Malformed)
    return dict(value)


def weather(text: Any, lengths: Sequence[int], start: str = "") -> str:
    fits = isinstance(text, str) and len(text) in lengths and not text.strip("01") and text.startswith(start)
    need(fits, f"{str(text)[:30]!r} is not weather of the right length that starts with {start[:30]!r}", Malformed)
    return str(text)


def integers(values: Sequence[Fraction]) -> tuple[list[int], int]:
    """The values over one denominator."""
    common = 1
    for value in values:
        common = common if common % value.denominator == 0 else lcm(common, value.denominator)
        need(common.bit_length() <= 2_000_000, "the common denominator is too large", Malformed)
    return [value.numerator * (common // value.denominator) for value in values], common


def distribution(texts: Any, digits: int = MAX_DIGITS) -> list[Fraction]:
    chances = [number(text, digits) for text in texts]
    scaled, common = integers(chances)
    need(sum(scaled) == common, "the probabilities of a mix do not sum to 1")
    return chances


def hindsight(k: float, B: Fraction) -> Fraction:
    return Fraction(k) if k < B else B


def play(B: Fraction, days: str, chances: Sequence[Fraction]) -> tuple[Fraction, Fraction]:
    """The chance of still renting, and the expected cost, with these chances of buying."""
    alive, spent = Fraction(1), Fraction(0)
    for day, chance in zip(days, chances, strict=True):
        need(chance <= 1, "a chance of buying exceeds 1")
        alive, spent = alive * (1 - chance), spent + alive * (chance * B + (1 - chance) * int(day))
    return alive, spent


def paper_chances(T: int, B: Fraction, policy: str, days: str) -> list[Fraction]:
    """Corollary 23's chances; under Lemma 25 ("subgame"), for a horizon less the bad days so far."""

    def eta(n: int, k: int) -> Fraction:
        if B <= 1 or k > n - floor(B) or k >= B:
            return Fraction(B <= 1 or k <= n - floor(B))
        if ceil(B) + floor(B) >= n + 1:
            return 1 / (B * floor(B) / (n - B) * (B / (B - 1)) ** (n - floor(B) - k) - (B - 1))
        return 1 / ((B - 1) * (B / (B - 1)) ** (ceil(B) - k) * B / (ceil(B) - 1) - (B - 1))

    goods = accumulate(map(int, days))
    return [
        eta(T - (day - k) * (policy == "subgame"), k) if today == "1" else Fraction(0)
        for day, (today, k) in enumerate(zip(days, goods, strict=True), 1)
    ]


def check_solve(T: float, B: Fraction, data: dict[str, Any]) -> str:
    ratio, ours, theirs = (number(data["ratio"]), table(data["algorithm"], 50_000), table(data["adversary"], 50_000))
    rents = [index(l, 0, T) for l in ours]
    lengths = [inf if k == "inf" and T == inf else index(k, 1, T) for k in theirs]
    top, bottom = B.numerator, B.denominator

    # A^l buys on good day l + 1, so only the number k of good days matters. Between these k the cost and
    # the hindsight cost are both linear; past the last one, with no horizon, both are constant.
    weights, total = integers(distribution(ours.values()))
    atoms, alive, paid = sorted(zip(rents, weights, strict=True), reverse=True), total, 0
    allowed = ratio * total
    for k in sorted({1, floor(B), ceil(B), *rents, *(l + 1 for l in rents), 1 if T == inf else int(T)}):
        while atoms and atoms[-1][0] < k:
            l, weight = atoms.pop()
            alive, paid = alive - weight, paid + weight * (l * bottom + top)
        fits = (paid + alive * k * bottom) * allowed.denominator <= allowed.numerator * min(k * bottom, top)
        need(fits or not 1 <= k <= T, f"the algorithm exceeds the ratio with {k} good days")

    # The adversary's good days come first. Until the first bad day any algorithm acts as some A^l, and
    # after it can only pay more. Of the l between two season lengths, the smallest costs least.
    chances = distribution(theirs.values())
    weights, total = integers([chance / hindsight(k, B) for k, chance in zip(lengths, chances, strict=True)])
    longer, rented, required = sum(weights), 0, ceil(ratio * total * bottom)
    for k, weight in sorted([(0, 0), *((int(k), w) for k, w in zip(lengths, weights, strict=True) if k < inf)]):
        longer, rented = longer - weight, rented + weight * k * bottom
        need(
            rented + longer * (k * bottom + top) >= required, f"renting {k} days beats the ratio against the adversary"
        )
    return f"the best competitive ratio of any randomised algorithm, over all sequences, is exactly {show(ratio)}"


def check_subgame(T: int, B: Fraction, data: dict[str, Any]) -> str:
    history, reading, policy = weather(data["history"], range(T + 1)), data["reading"], data["policy"]
    need(reading in ("conditional", "reordered", "committed"), "unknown reading", Malformed)
    need(policy in ("subgame", "worst-case", "listed"), "unknown policy", Malformed)
    value, achieved, witness = (
        number(data["value"]),
        number(data["policy_ratio"]),
        weather(data["witness"], [T], history),
    )
    past = history if reading == "conditional" else history[:-1]
    played = "0" * history.count("0") + "1" * past.count("1") if reading == "reordered" else past
    goods, rest = past.count("1"), witness[len(past) :]
    listed = data["chances"]
    need(isinstance(listed, list) and len(listed) == len(played + rest), "chances has the wrong length", Malformed)
    chances = [number(text) for text in listed]
    before, after = chances[: len(played)], chances[len(played) :]
    need(reading != "conditional" or not any(before), "the conditional subgame starts with nothing bought")
    if policy != "listed":
        same_past = reading == "conditional" or before == paper_chances(T, B, policy, played)
        need(
            same_past and after == paper_chances(T, B, policy, witness)[len(past) :],
            f"these are not {policy}'s chances",
        )
    alive, spent = play(B, played, before)
    need("1" in witness, "the witness has no good day")
    need(
        spent + alive * play(B, rest, after)[1] == achieved * hindsight(witness.count("1"), B), "policy_ratio is wrong"
    )

    # The optimal algorithm ignores bad days, so only the number of good days to come matters.
    plan = {index(day, 1, T): number(text) for day, text in table(data["algorithm"], T).items()}
    renting, cost = alive, spent
    for k in range(goods, history.count("1") + T - len(history) + 1):
        if k > goods:
            left, more = play(B, "1", [plan.get(k - goods, Fraction(0))])
            renting, cost = renting * left, cost + renting * more
        need(
            k < max(1, history.count("1")) or cost <= value * hindsight(k, B),
            f"the algorithm exceeds the value at {k} good days",
        )

    # Backward induction over all histories, bad days included: (weight, least cost to go) of each.
    mix = table(data["adversary"], T + 1)
    need(all("1" in weather(days, [T], history) for days in mix), "a sequence has no good day")
    shares = [
        chance / hindsight(days.count("1"), B) for days, chance in zip(mix, distribution(mix.values()), strict=True)
    ]
    weights, total = integers(shares)
    level = {days: (weight, 0) for days, weight in zip(mix, weights, strict=True)}
    for _ in rest:
        earlier: dict[str, tuple[int, int]] = {}
        for days, (weight, later) in level.items():
            others, least = earlier.get(days[:-1], (0, 0))
            today = min(weight * B.numerator, later + weight * B.denominator * int(days[-1]))
            earlier[days[:-1]] = others + weight, least + today
        level = earlier
    weight, least = level[past]
    need(spent * weight + alive * least / B.denominator >= value * total, "an algorithm beats the value")
    who = "a policy with the listed chances" if policy == "listed" else f"the {policy} policy"
    return (
        f"the {reading} subgame of {who} at history '{history}' has value exactly {show(value)}; on {witness} that"
        f" policy's ratio is {show(achieved)}" + (", so it is not optimal there" if achieved > value else "")
    )


def check_comparison(T: int, B: Fraction, data: dict[str, Any]) -> str:
    need((data["weather"] is None) != (data["p"] is None), "exactly one of weather and p must be given", Malformed)
    if data["p"] is None:
        mix, where = {weather(data["weather"], [T]): Fraction(1)}, f"on {data['weather']}"
    else:
        p, where = number(data["p"], MAX_SHORT_DIGITS), f"on i.i.d. days with p = {data['p']}"
        need(p <= 1, "p exceeds 1")
        mix = {"".join(x): p ** x.count("1") * (1 - p) ** x.count("0") for x in product("01", repeat=T)}
    costs = [
        sum(chance * play(B, days, paper_chances(T, B, policy, days))[1] for days, chance in mix.items())
        for policy in ("subgame", "worst-case")
    ]
    ours, theirs = number(data["subgame_cost"]), number(data["worst_case_cost"])
    need(costs == [ours, theirs] and ours > theirs, "the costs are wrong, or the first is not the larger")
    return f"{where} Lemma 25's policy costs {show(ours)}, more than Theorem 22's {show(theirs)}"


def last_buying_day(T: int, B: Fraction, p: Fraction) -> int:
    """Knowing p, n days cost V(n) = (1-p) V(n-1) + p min(B, 1 + V(n-1)), which rises with n.

    So V(n) = np while 1 + (n-1) p < B, and on every earlier day it pays to buy if the day is good.
    """
    return T if B <= 1 else max(0, floor(T - (B - 1) / p)) if p else 0


def optimum_over_p(T: int, B: Fraction, p: Fraction) -> Fraction:
    k = last_buying_day(T, B, p)
    return B * (1 - (1 - p) ** k) / p + (1 - p) ** k * (T - k) if p else T * min(B, Fraction(1))


def forces(T: int, B: Fraction, prior: dict[Fraction, Fraction], lower: Fraction) -> bool:
    """Backward induction on (day, good days), where a sequence with k good days weighs masses[k - 1]."""
    shares, total = integers([w / optimum_over_p(T, B, p) / p.denominator ** (T - 1) for p, w in prior.items()])
    exact = [0] * T
    for p, share in zip(prior, shares, strict=True):
        good, bad = p.numerator, p.denominator - p.numerator
        exact = [mass + share * (good**k * bad ** (T - 1 - k)) for k, mass in enumerate(exact)]
    # Cutting low bits off the masses lowers the cost by less than `error`, and nearly always decides.
    top, bottom, target = B.numerator, B.denominator, ceil(lower * total * B.denominator)
    for cut in (max(0, total.bit_length() - T - 400), 0):
        masses, to_go, error = [mass >> cut for mass in exact], [0] * (T + 1), (top + T * bottom) << T
        for _ in range(T):
            to_go = [to_go[g] + min(mass * top, mass * bottom + to_go[g + 1]) for g, mass in enumerate(masses)]
            masses = [fewer + more for fewer, more in pairwise(masses)]
        if to_go[0] << cut >= target or (to_go[0] + error) << cut < target:
            break
    return to_go[0] << cut >= target


def shifted(poly: Sequence[int]) -> list[int]:
    """poly(x + 1). Coefficients run from the constant up."""
    done, rest = [], list(poly[::-1])
    while rest:
        rest = list(accumulate(rest))
        done.append(rest.pop())
    return done


def scaled(poly: Sequence[int], by: Fraction) -> list[int]:
    """A positive multiple of poly(by·x)."""
    return [value * by.numerator**i * by.denominator ** (len(poly) - 1 - i) for i, value in enumerate(poly)]


def nonnegative(poly: Sequence[int], low: Fraction, high: Fraction, depth: int) -> bool:
    """True only if poly ≥ 0 on [low, high]: halves it until its Bernstein coefficients are all ≥ 0."""
    stack = [(scaled(shifted(scaled(poly, low)), high / low - 1) if low else scaled(poly, high), depth)]
    while stack:
        part, left = stack.pop()
        if min(shifted(part[::-1])) < 0:
            if not left or part[0] < 0 or sum(part) < 0:
                return False
            half = scaled(part, Fraction(1, 2))
            stack += [(shifted(half), left - 1), (half, left - 1)]
    return True


def cost_over_p(T: int, B: Fraction, thresholds: Sequence[int]) -> list[int]:
    """The polynomial cost(p)/p, times B's denominator, of buying on good day d with thresholds[d-1] good days."""
    alive, total = [1], [0]
    for threshold in thresholds:
        today = [paths * (B.numerator if g >= threshold else B.denominator) for g, paths in enumerate(alive, 1)]
        total = [sum(terms) for terms in zip_longest(total, [0, *total], today, fillvalue=0)]
        alive = [sum(terms) for terms in zip_longest(alive, [0, *alive[: threshold - 1]], fillvalue=0)]
    # total[g] multiplies p^g (1-p)^(T-1-g).
    flipped = shifted([value * (-1) ** i for i, value in enumerate(total[:T][::-1])])
    return [value * (-1) ** i for i, value in enumerate(flipped)][::-1]


def under_optimum(T: int, B: Fraction, first: int, last: int) -> list[int]:
    """Times B's denominator: at most OPT(p)/p wherever the last buying day is from `first` to `last`.

    OPT(p)/p is T less, for each buying day j, the saving (1-p)^(j-1) (p (T-j) - B + 1).
    """
    top, bottom = B.numerator, B.denominator
    power = list(accumulate(range(first), lambda c, i: -c * (first - i) // (i + 1), initial=1))  # (1-p)^first
    flat = (T - first) * bottom + (last - first) * (top - bottom)
    slope = (last - first) * (T - first) * bottom
    rows = zip_longest(power[1:], power, [0, *power], fillvalue=0)
    return [-top * above + flat * here - slope * below for above, here, below in rows]


def check_prior(T: int, B: Fraction, data: dict[str, Any]) -> str:
    delta, lower, upper = (number(data["delta"], MAX_SHORT_DIGITS), number(data["lower"]), number(data["upper"]))
    listed, parts = table(data["prior"], 1000), data["mix"]
    points = [number(p, MAX_SHORT_DIGITS) for p in listed]
    need(len(set(points)) == len(points) and all(delta <= p <= 1 for p in points), "the prior is not on [delta, 1]")
    need(sum(p.denominator.bit_length() for p in points) * T <= 2_000_000, "the prior is too large", Malformed)
    need(isinstance(parts, list) and len(parts) * T * T <= 10**8, "mix is not a list, or is too large", Malformed)
    for part in parts:
        days = table(part, 2).get("thresholds")
        fits = isinstance(days, list) and len(days) == T and all(type(g) is int and 1 <= g <= T + 1 for g in days)
        need(fits and "weight" in part, "each part of mix needs a weight and T thresholds from 1 to T + 1", Malformed)
    weights, total = integers(distribution(part["weight"] for part in parts))
    prior = dict(zip(points, distribution(listed.values()), strict=True))
    need(lower <= upper and forces(T, B, prior, lower), "an algorithm beats `lower` against the prior")

    costs = [cost_over_p(T, B, part["thresholds"]) for part in parts]
    cost = [upper.denominator * sum(map(int.__mul__, weights, column)) for column in zip(*costs, strict=True)]
    ends = last_buying_day(T, B, delta), last_buying_day(T, B, Fraction(1))
    runs = [(ends[0], ends[0]), (ends[0] + 1, ends[1])]
    while runs:
        first, last = runs.pop()
        if first > last:
            continue
        low = delta if first == ends[0] else (B - 1) / (T - first)
        high = Fraction(1) if last == ends[1] else (B - 1) / (T - last - 1)
        bound = (upper.numerator * total * value for value in under_optimum(T, B, first, last))
        slack = [room - used for room, used in zip_longest(bound, cost, fillvalue=0)]
        # An exact bound touches the curve at the prior's points, which halving alone would never reach.
        cuts = [low, *sorted(p for p in points if low < p < high and lower == upper), high]
        if not all(nonnegative(slack, a, b, 250 if first == last else 2) for a, b in pairwise(cuts)):
            need(first < last, f"the policy is not shown to stay under `upper` for p from {show(low)} to {show(high)}")
            runs += [(first, (first + last) // 2), ((first + last) // 2 + 1, last)]
    span = f"[{show(delta)}, 1]" if delta else "(0, 1]"
    bounds = (f"{show(x)} (about {Decimal(x.numerator) / x.denominator:.12f})" for x in (lower, upper))
    return f"the best prior-independent ratio, over every p in {span}, is from {' to '.join(bounds)}"


def no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    need(len(dict(pairs)) == len(pairs), "a key appears twice", Malformed)
    return dict(pairs)


def check(content: bytes) -> str:
    """What the certificate establishes. Raises Rejected otherwise."""
    need(len(content) <= MAX_BYTES, f"it is larger than {MAX_BYTES:,} bytes", Malformed)
    try:
        data = json.loads(content, object_pairs_hook=no_repeats)
    except (ValueError, RecursionError) as error:
        raise Malformed(f"it is empty, cut short or not JSON ({str(error)[:80]})") from None
    need(isinstance(data, dict) and data.get("format") == FORMAT, f"its format is not {FORMAT}", Malformed)
    kind = data.get("kind")
    need(isinstance(kind, str) and kind in FIELDS, f"its kind is not one of {', '.join(FIELDS)}", Malformed)
    fields = ["format", "kind", "T", "B", *FIELDS[kind].split()]
    need(set(data) == set(fields), f"its fields must be exactly {', '.join(fields)}", Malformed)
    T, B = inf if (kind, data["T"]) == ("solve", "inf") else data["T"], number(data["B"], MAX_SHORT_DIGITS)
    fits = data["T"] == "inf" != T or (type(T) is int and 1 <= T <= MAX_T[kind])
    need(fits and B > 0, f"B must be positive and T a whole number from 1 to {MAX_T[kind]:,}", Malformed)
    checks: dict[str, Callable[[Any, Fraction, dict[str, Any]], str]] = {
        "solve": check_solve,
        "subgame": check_subgame,
        "comparison": check_comparison,
        "prior": check_prior,
    }
    return f"For T={T} and B={show(B)}, {checks[kind](T, B, data)}."


def check_file(path: Any) -> str:
    with open(path, "rb") as file:
        return check(file.read(MAX_BYTES + 1))


if __name__ == "__main__":
    try:
        need(len(sys.argv) == 2, "give one file: python checker.py FILE", Malformed)
        print("Verified.", check_file(sys.argv[1]))
    except (Rejected, OSError) as error:
        print("Rejected:", error, file=sys.stderr)
        sys.exit(1 if type(error) is Rejected else 2)
