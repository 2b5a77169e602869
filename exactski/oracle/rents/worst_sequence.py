"""The worst of all sequences of rents, for a rule whose chance of buying depends on the sum paid and the day's rent."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from gmpy2 import mpq

from exactski.model.policy import ONE
from exactski.oracle.rents.rent_plays import Play, WorstPlay
from exactski.support.progress import progress
lazy from exactski.oracle.rents.rent_screen import surviving_moves


def worst_sequence(price: int, rents: Sequence[int], chances: Mapping[int, Sequence[mpq]], coins: bool) -> WorstPlay:
    """`chances[paid]` has the chance of buying at each of the rents, for each rising sum at which it may be renting.

    Sequences with the same sum meet the same decisions from there on, so only those that may yet be worst go on.
    With no `coins` that is one for each sum.
    """
    # A rent of 0 can come again and again, so any chance of buying on it is as good as certainty.
    in_effect = {paid: [ONE, *row[1:]] if row[0] and not rents[0] else row for paid, row in chances.items()}
    kept = None
    if coins:
        kept = surviving_moves(price, rents, in_effect)
    worst, longest = WorstPlay(price), max(chances) + rents[-1]
    arrived: dict[int, list[Play]] = defaultdict(list, {0: [Play()]})
    for paid, row in progress(in_effect.items(), "sums of rents", len(chances)):
        for play in _undominated(arrived.pop(paid, []), longest - paid + price):
            for rent, chance in zip(rents, row, strict=True):
                if not rent:
                    if chance:
                        worst.offer(play.after(price, 0, ONE)._replace(repeating=paid > 0 and chances[paid][0] != 1))
                elif kept is None or (paid, rent) in kept:
                    later = play.after(price, rent, chance)
                    worst.offer(later)
                    if later.renting:
                        arrived[later.total].append(later)
    return worst


def _undominated(plays: list[Play], most_to_come: int) -> list[Play]:
    """The plays that can be the dearest, given what follows. Of equal ones, the shortest.

    What follows adds the chance of still renting times some cost, which is above 0 and at most `most_to_come`. So each
    play is a line, and this is their upper envelope.
    """
    kept: list[Play] = []
    for play in sorted(plays, key=lambda play: (play.cost, play.renting, -play.days), reverse=True):
        if kept and (play.renting <= kept[-1].renting or _overtakes_at(play, kept[-1]) > most_to_come):
            continue
        while len(kept) > 1 and _overtakes_at(play, kept[-1]) < _overtakes_at(kept[-1], kept[-2]):
            kept.pop()
        kept.append(play)
    return kept


def _overtakes_at(cheaper: Play, dearer: Play) -> mpq:
    """The cost to come at which the two cost the same. The cheaper play is the likelier to be still renting."""
    return (dearer.cost - cheaper.cost) / (cheaper.renting - dearer.renting)
