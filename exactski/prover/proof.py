"""What a script in proofs/ works with: a record of its checks, from which it draws a verdict."""

import runpy
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from sympy import Expr

_PACKAGE = Path(__file__).resolve().parent.parent
# The wheel holds the scripts inside the package; a checkout holds them beside it.
SCRIPTS = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"


class Failure(Exception):
    """The script did not establish what it set out to."""


class Verdict(NamedTuple):
    word: str
    scope: str


@dataclass(frozen=True)
class Comparison:
    """`subgame` costs more than `worst-case` on this weather or, without one, at this i.i.d. p."""

    T: int
    B: Fraction
    weather: str | None
    p: Fraction | None
    subgame_cost: Fraction
    worst_case_cost: Fraction


@dataclass
class Proof:
    max_T: int | None = None
    checks: int = 0
    obligations: list[tuple[str, Any]] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    counterexamples: list[Any] = field(default_factory=list)
    used: dict[str, str] = field(default_factory=dict)

    def horizon(self, default: int, most: int, least: int = 2) -> int:
        """The largest T to enumerate. Past `most`, this script would take too long."""
        return default if self.max_T is None else max(least, min(self.max_T, most))

    def require(self, holds: object, failure: str) -> None:
        """One exact check on one instance."""
        self.checks += 1
        if not holds:
            raise Failure(failure)

    def equal(self, name: str, left: "Expr", right: "Expr", given: Any = True) -> None:
        self._oblige(name, left, "==", right, given)

    def at_most(self, name: str, left: "Expr", right: "Expr", given: Any = True) -> None:
        self._oblige(name, left, "<=", right, given)

    def below(self, name: str, left: "Expr", right: "Expr", given: Any = True) -> None:
        self._oblige(name, left, "<", right, given)

    def _oblige(self, name: str, left: "Expr", relation: str, right: "Expr", given: Any) -> None:
        """One statement about all values of its symbols."""
        import sympy

        from exactski.model.symbolic import to_sympy
        from exactski.prover.obligations import Unproved, discharge

        claim = sympy.Rel(to_sympy(left), to_sympy(right), relation, evaluate=False)
        try:
            self.obligations.append((name, discharge(claim, sympy.And(given))))
        except Unproved as reason:
            raise Failure(f"obligation '{name}': {reason}") from None

    def uses(self, *claims: str) -> None:
        """Runs other claims in full, so that this one fails if they do."""
        for claim in claims:
            self.used[claim] = load(claim)(Proof(self.max_T)).word

    def proved(self, scope: str) -> Verdict:
        if not self.obligations or set(self.used.values()) - {"proved"}:
            raise Failure("a proof for all T needs obligations, and may use only proved claims")
        return Verdict("proved", scope)

    def verified(self, scope: str) -> Verdict:
        if not self.checks:
            raise Failure("nothing was checked")
        return Verdict("verified", scope)

    def refuted(self, scope: str) -> Verdict:
        if not self.counterexamples:
            raise Failure("no counterexample was found")
        return Verdict("refuted", scope)


def script(claim: str) -> Path:
    return SCRIPTS / f"{claim.replace('-', '_')}.py"


def load(claim: str) -> Callable[[Proof], Verdict]:
    check: Callable[[Proof], Verdict] = runpy.run_path(str(script(claim)))["check"]
    return check
