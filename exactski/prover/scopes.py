"""What the statements of a script cover together. A summary is never wider than they are."""

from collections.abc import Iterable, Iterator
from itertools import islice, product

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean

from exactski.model.expressions import Given, Named, ascending, built, every, is_whole, substituted
from exactski.prover.export.sentences import range_of
from exactski.prover.export.wording import covered
from exactski.prover.rules.algebra import Plain
from exactski.prover.rules.algorithms import Algorithm, parts_of_algorithm, quantities_in
from exactski.prover.rules.averages import Average
from exactski.prover.rules.inputs import Scope
from exactski.prover.rules.obligations import follows
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.symbols import B, T, chance, day, good, goods, k
from exactski.prover.search import points
from exactski.prover.search.vacuity import conditions_of, limited_players

MOST_SCOPES_LISTED = 3
MOST_CHOICES_TRIED = 500
MOST_CHOICES_PLAYED = 8


def on_games(conditions: Iterable[Boolean]) -> Given:
    """The conditions that speak of T and B alone, with no named function, so that they can go to another process."""
    return tuple(each for each in conditions if each.free_symbols <= {T, B} and not each.atoms(Named))


def shared_games(propositions: list[Proposition]) -> Scope:
    """What every one of the statements assumes about T and B."""
    scopes = [proposition.scope for proposition in propositions]
    symbols = tuple(symbol for symbol in (T, B) if any(symbol in scope.symbols for scope in scopes))
    shared = (each for each in on_games(scopes[0].conditions) if all(each in scope.conditions for scope in scopes))
    return Scope(symbols, tuple(shared))


def summary(propositions: list[Proposition], in_brief: bool) -> str:
    """A few scopes are listed. Many give way to the games that they share, if they really reach all those games.

    `in_brief` is for our own claims, where one statement gives the claim its range and others are its special cases.
    """
    texts = list(dict.fromkeys(covered(proposition).text() for proposition in propositions))
    games = shared_games(propositions)
    if texts == [range_of(games).text()] or (len(texts) <= MOST_SCOPES_LISTED and not in_brief):
        return "; ".join(texts)
    simplest_first = sorted(propositions, key=lambda each: (len(_limits(each)), len(conditions_of(each))))
    if games.symbols and (any if in_brief else all)(_reaches_all(games, proposition) for proposition in simplest_first):
        return f"{range_of(games).text()}, where stated"
    return "; ".join(texts) if len(texts) <= MOST_SCOPES_LISTED else f"{len(texts)} scopes, given with the statements"


def within(games: Given, wider: Given) -> bool:
    """A statement that speaks of neither T nor B is about no game, and needs nothing."""
    return not games or follows(every(*wider), (B > 0, T >= 1, *games))


def _reaches_all(games: Scope, proposition: Proposition) -> bool:
    """Whether, in each of these games, some value of its other symbols and some play meet its conditions."""
    if isinstance(proposition, Average):
        return _reaches_all(games, proposition.each)
    conditions, limits, given = conditions_of(proposition), _limits(proposition), (T >= 1, *games.given)
    if quantities_in(conditions):
        return False  # A play fixes their values, so they cannot be chosen.
    samples = [point for point in islice(points.small_points([T, B]), 60) if points.meets(games.conditions, point)]

    def fits(values: dict[Expr, Expr]) -> bool:
        chosen = [substituted(each, values) for each in conditions]
        return all(points.meets(chosen, point) for point in samples) and within(given, tuple(chosen))

    free = {symbol for each in conditions for symbol in each.free_symbols}
    free |= {symbol for each in limits for symbol in each.free_symbols} & set(proposition.scope.symbols)
    fitting = filter(fits, islice(_choices(free), MOST_CHOICES_TRIED))
    return any(
        not limits or any(within(given, (substituted(play, values),)) for play in _steady_plays(proposition))
        for values in islice(fitting, MOST_CHOICES_PLAYED)
    )


def _limits(stated: Proposition) -> list[sympy.Basic]:
    """Whatever decides which plays it covers."""
    return [*_chosen(stated), *(part for player in limited_players(stated) for part in parts_of_algorithm(player))]


def _chosen(stated: Proposition) -> Given:
    return stated.chosen if isinstance(stated, Plain) else ()


def _steady_plays(stated: Proposition) -> Iterator[Boolean]:
    """That the statement covers a play whose days are all alike. It must hold for every `day`, and whatever is paid."""
    for weather, buying in product((1, 0), (0, 1)):
        chosen = (substituted(each, {k: weather * T}) for each in _chosen(stated))
        yield every(*chosen, *(_meets_when(player, weather, buying) for player in limited_players(stated)))


def _meets_when(player: Algorithm, weather: int, buying: int) -> Boolean:
    """`buying` is for an algorithm that has no policy."""
    today = {goods: weather * day, good: weather}
    answer = buying if player.policy is None else substituted(player.policy, today) if weather else 0
    is_played = every(*ascending(sympy.S.One, day, player.days))
    return built(sympy.Or, built(sympy.Not, is_played), substituted(player.when, today | {chance: answer}))


def _choices(symbols: set[Expr]) -> Iterator[dict[Expr, Expr]]:
    others = sorted(symbols - {T, B}, key=str)
    whole = [sympy.S.One, sympy.S.Zero, T]
    options = [whole if is_whole(symbol) else [*whole, sympy.Rational(3, 4), B] for symbol in others]
    return (dict(zip(others, values, strict=True)) for values in product(*options))
