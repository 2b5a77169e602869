"""The `policy` argument, which may name a policy file."""

import os
from collections.abc import Iterable
from copy import copy
from fractions import Fraction
from typing import cast

from exactski.exact.argument_types import FileName
from exactski.files.policy_files import RESERVED_NAMES, names_a_file
from exactski.model.game import Game, read_game
from exactski.model.policy import Policy
from exactski.solutions.named_policies import PolicyLike, policy_for
from exactski.support.progress import notify
lazy from exactski.api.audit import audit, shape_of_file
lazy from exactski.oracle.setting import Setting
lazy from exactski.oracle.shapes import Code

type PolicyOrFile = PolicyLike | os.PathLike[str]
"""Text may be a path too. The type leaves that out, so that a type checker still catches a misspelt name."""


def files_among(policies: Iterable[object]) -> list[FileName]:
    """The inputs that an output must not overwrite."""
    return [policy for policy in policies if names_a_file(policy)]


def read_policy_argument(given: PolicyOrFile | str) -> PolicyLike:
    """A path becomes a function of T and B that returns the file's policy. Anything else is left as it is."""
    return FilePolicy(given) if names_a_file(given) else cast(PolicyLike, given)


def read_player(game: Game, given: PolicyOrFile) -> Policy:
    """The policy that the argument means in this game."""
    return policy_for(game, read_policy_argument(given))


class AnnouncedRepairs(set[str]):
    """`audit` lists in its report how it mended rounded numbers. A policy has no report, so it says so on stderr."""

    def add(self, repair: str) -> None:
        if repair not in self:
            notify(f"in the policy, {repair}")
        super().add(repair)


class FilePolicy:
    """A policy file, as a function of T and B. Its chances do not depend on B, so it is read once for each T."""

    def __init__(self, file: FileName) -> None:
        self.file = os.fspath(file)
        # Certificates know our own policies by their names, so a file must not go by one.
        self.name = os.path.join(os.curdir, self.file) if self.file in RESERVED_NAMES else self.file
        self._by_horizon: dict[float, Policy] = {}

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return FilePolicy, (self.file,)

    def __call__(self, T: int, B: Fraction) -> Policy:
        game = read_game(T, B)
        if T not in self._by_horizon:
            # In a formula, B stands for a whole interval of prices. Any one price serves to read the file.
            self._by_horizon[T] = _read_as_audit_does(self.file, T, B if isinstance(B, Fraction) else game.ceil)
        player = copy(self._by_horizon[T])
        player.game, player.name = game, self.name
        return player


def _read_as_audit_does(file: str, T: int, B: Fraction | int) -> Policy:
    code = Code(shape_of_file(file, T)[0], random=False)
    setting = Setting(code.shape.clock, {**(audit.__kwdefaults__ or {}), "B": B, "T": T, "first_day": 1})
    setting.numbers.repairs = AnnouncedRepairs()
    player = code.read(setting).policy()
    assert player is not None  # A file gives every decision, in days.
    return player
