"""Closed forms that a script need not supply. Nothing here is trusted: the rules check each one by induction."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

import sympy
from sympy import Expr
from sympy.core.relational import Relational
from sympy.logic.boolalg import Boolean

from exactski.model.evaluation import Values
from exactski.model.expressions import Given, Growth, MixHazard, Named, built, compare, parts_of, substituted
from exactski.prover.rules.inputs import Inputs, Value, define, forbid
from exactski.prover.rules.lower_bound import LowerBound
from exactski.prover.rules.mixes import mix_hazard
from exactski.prover.rules.obligations import follows
from exactski.prover.rules.policies import read_policy
from exactski.prover.rules.symbols import B, T, alive, chance, day, good, goods, integer, k, spent
from exactski.prover.search.geometric import NoHint, antidifference, growth_of_mass, tidy
from exactski.support.errors import InputError

MAX_ORDERS = 24
MAX_NODES = 20_000

type State = tuple[Expr, ...]
type Extend = Callable[[Expr, Expr, State], State]
"""The state at any index of an interval, from the term there, its first index, and the state before that."""


def mix(weight: Value, last: Value) -> Expr:
    """A rule given as a distribution over buy days. It goes wherever a policy expression does.

    Args:
        weight: In proportion to the chance of buying on good day `goods`. It may be a polynomial in `goods`, a
            geometric sequence, a product or a sum of those, or a Piecewise of them.
        last: The last good day on which it may buy. The first is day 1.

    Example:
        >>> from exactski.prover import B, Proof, goods, mix
        >>> from sympy import Eq, floor
        >>> Proof().competitive(mix(1, last=B), 2, Eq(B, floor(B))).verdict
        'proved'
    """
    inputs = Inputs([weight, last], own=[goods, k])
    weight, last = read_policy(inputs, weight), inputs.expression(last)
    forbid([day], [weight], "a mix's weight")
    forbid([day, goods, k, alive, spent, good, chance], [last], "a mix's last day")
    weight = weight.replace(lambda node: isinstance(node, sympy.exp) and node.has(goods), _as_a_power)
    try:
        if _opened(weight, goods).has(sympy.Piecewise):
            so_far = partial_sum(weight, goods, sympy.S.One, ())
            return mix_hazard(
                weight, last, substituted(so_far, {goods: last}) - substituted(so_far, {goods: goods - 1})
            )
        before = antidifference(_opened(weight, goods), goods)
    except NoHint:
        raise InputError(
            "a mix's weight must be a polynomial in `goods` times a geometric sequence, or made of such"
        ) from None
    return mix_hazard(weight, last, before.xreplace({goods: last + 1}) - before)


def _closed_to_sympy(name: str, node: Expr) -> Expr:
    """Cases get a name. Otherwise sympy's algebra looks inside them, and trips on a 1 - 1 that is left as it is."""
    shown = [goods if node.has(goods) else B]
    return define(name, shown, node)(*shown) if node.has(sympy.Piecewise) else node


def _as_a_power(node: Expr) -> Expr:
    """exp(goods/B) as r^goods. The base gets a name, since sympy would join the two again."""
    slope = sympy.expand(node.args[0]).coeff(goods)
    rate = define("rate", [B], sympy.exp(slope))(B)
    return rate**goods * sympy.exp(sympy.expand(node.args[0] - slope * goods))


def partial_sum(term: Expr, index: Expr, first: Expr, given: Given) -> Expr:
    def extend(piece: Expr, low: Expr, state: State) -> State:
        return (state[0] + _sum(piece, index, low),)

    return _accumulated(term, index, first, (sympy.Integer(0),), extend, given)[0]


def _sum(term: Expr, index: Expr, low: Expr) -> Expr:
    """From `low` up to and including the index."""
    before = antidifference(term, index)
    return substituted(before, {index: index + 1}) - substituted(before, {index: low})


def tails(stated: LowerBound, given: Given) -> State:
    """In the whole game. The cost to go is what the ratio leaves after the rent so far."""
    mix = stated.adversary
    weight = mix / sympy.Min(k, B)
    sums = [partial_sum(term, k, sympy.Integer(1), given) for term in (mix, weight, k * weight)]
    totals, before = ([substituted(each, {k: end}) for each in sums] for end in (T, k - 1))
    longer = totals[1] - before[1]
    forced = stated.ratio * totals[0]
    if stated.season is not None:
        forced += (stated.robustness - stated.ratio) * (totals[0] - substituted(mix, {k: stated.season}))
    return totals[0] - before[0], longer, forced - before[2] - (k - 1) * longer


def renting_and_cost(policy: Expr, first: Expr, given: Given, sample: Values) -> State:
    """After `goods` good days, for a policy that is a mix, uniform or geometric between its thresholds."""
    if isinstance(policy, sympy.Piecewise) and not any(condition.has(goods) for _, condition in policy.args):
        return _side_by_side([(renting_and_cost(value, first, given, sample), test) for value, test in policy.args])

    def extend(piece: Expr, low: Expr, state: State) -> State:
        days, opening = goods - low + 1, substituted(piece, {goods: low})
        if piece == 1:
            bought, not_rented = piece, days
        elif isinstance(piece, MixHazard) and piece.has(goods):
            whole, left = piece.on_day(piece.tail, low), piece.on_day(piece.tail, goods + 1)
            parts = {"total": whole, "remaining": left, "rented": partial_sum(left, goods, low, given)}
            whole, left, rented = (_closed_to_sympy(name, part) for name, part in parts.items())
            bought, not_rented = 1 - left / whole, days - rented / whole
        elif piece == 0 or (growth := growth_of_mass(piece, goods)) == 1:
            bought, not_rented = opening * days, opening * days * (days + 1) / 2
        else:
            series = (sympy.Pow(growth, days, evaluate=False) - 1) / (growth - 1)
            bought, not_rented = opening * series, opening * (growth * series - days) / (growth - 1)
        renting, cost = 1 - bought, B * bought + days - not_rented
        if piece.has(goods):
            renting, cost = tidy(renting, sample), tidy(cost, sample)
        return state[0] * renting, state[1] + state[0] * cost

    opening: State = sympy.S.One, sympy.S.Zero
    if (
        isinstance(policy, MixHazard)
        and policy.args[0] == goods
        and first == 1
        and not policy.tail.has(sympy.Piecewise)
    ):
        whole, left = policy.on_day(policy.tail, first), policy.on_day(policy.tail, goods + 1)
        closed = left / whole, (B * (whole - left) + _sum(left, goods, first)) / whole
        played = {goods: built(sympy.Min, goods, policy.on_day(policy.last, goods))}
        return tuple(substituted(tidy(part, sample), played) for part in closed)
    return _accumulated(policy, goods, first, opening, extend, given)


def potential(policy: Expr) -> Expr:
    """For "buy once there are enough good days, unless it is too late": the dearer of buying and of being too late."""
    if not isinstance(policy, sympy.Piecewise) or [value for value, _ in policy.args] != [1, 0]:
        raise NoHint("`potential`, a bound on the cost to come, since the policy reacts to bad days")
    enough: list[Expr] = []
    late: list[Expr] = []
    for part in parts_of(policy.args[0][1]):
        index = day if part.has(day) else goods
        if not part.is_Relational or part.has(day) == part.has(goods) or len(found := _thresholds(part, index)) > 1:
            raise NoHint("`potential`, a bound on the cost to come, since the policy reacts to bad days")
        (late if index == day else enough).append(found[0])
    left, needed, deadline = k - goods, sympy.Max(1, *(count - goods for count in enough)), sympy.Min(*late or [T + 1])
    return _cases(
        (left, (left < needed) | (day + needed >= deadline)),
        (sympy.Max(needed - 1 + B, left), T - left + needed >= deadline),
        (needed - 1 + B, sympy.true),
    )


def _accumulated(term: Expr, index: Expr, first: Expr, initial: State, extend: Extend, given: Given) -> State:
    """The term's conditions cut the index into intervals, in an order that may depend on the other symbols."""
    term = _opened(term, index)
    cuts = {part: _thresholds(part, index) for part in term.atoms(Relational) if part.has(index)}
    thresholds = sorted({threshold for found in cuts.values() for threshold in found}, key=str)
    clamped = {
        cut: cut if follows(compare(first, "<=", cut), given) else sympy.Max(first, cut, evaluate=False)
        for cut in thresholds
    }
    orders = []
    for order in _orders(thresholds, given):
        state, rows = initial, [(initial, index < first)]
        starts = [first, *(clamped[threshold] for threshold in order)]
        for passed, low in enumerate(starts):
            piece = _piece(term, index, low, cuts, order[:passed])
            inside = _in_each_branch(piece, low, state, extend)
            if passed == len(order):
                rows.append((inside, sympy.true))
            else:
                end = starts[passed + 1]
                rows.append((inside, index < end))
                ended = tuple(_collected(substituted(part, {index: end - 1})) for part in inside)
                plain = piece == 0 or follows(compare(low, "<", end), given)
                state = ended if plain else _side_by_side([(state, end <= low), (ended, sympy.true)])
        orders.append((_side_by_side(rows), sympy.And(*(low <= high for low, high in pairwise(order)))))
    closed = _side_by_side(orders)
    if sum(map(_size, closed)) > MAX_NODES:
        raise NoHint("a closed form, since the one that was derived is too long to read")
    return closed


@cache
def _size(node: Expr) -> int:
    return 1 + sum(map(_size, node.args))


def _collected(node: Expr) -> Expr:
    """With like terms added up, for whoever reads the closed form."""
    if not isinstance(node, sympy.Add | sympy.Mul | sympy.Pow):
        return node
    parts = [_collected(part) for part in node.args]
    is_safe = not node.is_Pow or (parts[1].is_Integer and parts[0] != 0)
    return node.func(*parts, evaluate=bool(is_safe))


def _orders(thresholds: list[Expr], given: Given) -> list[tuple[Expr, ...]]:
    """Enough orders that one is always right."""
    orders: list[tuple[Expr, ...]] = [()]
    for new in thresholds:
        lower = {old for old in orders[0] if follows(compare(old, "<=", new), given)}
        higher = {old for old in orders[0] if old not in lower and follows(compare(new, "<=", old), given)}
        orders = [
            (*order[:place], new, *order[place:])
            for order in orders
            for place in range(len(order) + 1)
            if lower.isdisjoint(order[place:]) and higher.isdisjoint(order[:place])
        ]
        if not 0 < len(orders) <= MAX_ORDERS:
            raise NoHint("a closed form, since there are too many thresholds to derive one")
    return orders


def _piece(term: Expr, index: Expr, low: Expr, cuts: dict[Relational, list[Expr]], passed: tuple[Expr, ...]) -> Expr:
    """The term on the interval from `low`, where these thresholds are passed and the others are not."""
    truths, single = {}, False
    for comparison, thresholds in cuts.items():
        if len(thresholds) == 2:
            meets = thresholds[0] in passed and thresholds[1] not in passed
            truth, single = meets == (comparison.rel_op == "=="), single or meets
        else:
            truth = (thresholds[0] in passed) == _rises(comparison, index)
        truths[comparison] = sympy.true if truth else sympy.false
    piece = term.xreplace(truths)
    return substituted(piece, {index: low}) if single else piece


def _in_each_branch(piece: Expr, low: Expr, state: State, extend: Extend) -> State:
    for choice in () if isinstance(piece, MixHazard) else sympy.preorder_traversal(piece):
        if isinstance(choice, sympy.Piecewise):
            branches = ((piece.xreplace({choice: value}), condition) for value, condition in choice.args)
            return _side_by_side([(_in_each_branch(one, low, state, extend), when) for one, when in branches])
    return extend(piece, low, state)


def _side_by_side(rows: list[tuple[State, Boolean]]) -> State:
    return tuple(_cases(*((state[place], condition) for state, condition in rows)) for place in range(len(rows[0][0])))


def _cases(*rows: tuple[Expr, Boolean]) -> Expr:
    kept = [(value, condition) for value, condition in rows if condition != sympy.false] or list(rows[:1])
    if kept[0][1] == sympy.true or len({value for value, _ in kept}) == 1:
        return kept[0][0]
    return sympy.Piecewise(*kept, evaluate=False)


def _opened(node: Expr, index: Expr) -> Expr:
    """With every choice that depends on the index made by a Piecewise."""
    if not node.has(index) or not node.args:
        return node
    if isinstance(node, MixHazard):
        return sympy.Piecewise((node, node.args[0] <= node.on_day(node.last, index)), (1, True))
    if isinstance(node, Named):
        return _opened(node.expansion, index)
    parts = [_opened(part, index) for part in node.args]
    if isinstance(node, Growth):
        return Growth.power(*parts)
    if isinstance(node, sympy.Min | sympy.Max):
        one, other = parts[0], _opened(node.func(*parts[1:]), index)
        return sympy.Piecewise((one, one <= other if isinstance(node, sympy.Min) else one >= other), (other, True))
    return node.func(*parts)


def _line(comparison: Relational, index: Expr) -> tuple[Expr, Expr]:
    """The slope of left - right in the index, and the index at which they meet."""
    gap = sympy.numer(sympy.together(comparison.lhs - comparison.rhs))
    slope, rest = sympy.diff(gap, index), gap.xreplace({index: 0})
    if slope.has(index) or slope == 0:
        raise NoHint(f"a closed form, since the condition {comparison} was not seen to be linear in {index}")
    return slope, sympy.expand(-rest / slope)


def _thresholds(comparison: Relational, index: Expr) -> list[Expr]:
    """The whole indices at which its truth changes."""
    _, meeting = _line(comparison, index)
    whole_T = integer("T")
    meeting = meeting.replace(lambda node: isinstance(node, Named), lambda node: node.expansion)
    reached, passed = (
        rounding(meeting.xreplace({T: whole_T})).xreplace({whole_T: T}) for rounding in (sympy.ceiling, sympy.floor)
    )
    if comparison.rel_op in ("==", "!="):
        return [reached, passed + 1]
    return [reached if _rises(comparison, index) == (comparison.rel_op in (">=", "<=")) else passed + 1]


def _rises(comparison: Relational, index: Expr) -> bool:
    """Whether an inequality holds for the large indices."""
    return bool((comparison.rel_op in (">=", ">")) != _line(comparison, index)[0].could_extract_minus_sign())
