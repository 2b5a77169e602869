"""What a script works with: it makes statements, and the verdict is computed from them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import NamedTuple

from gmpy2 import mpq
from sympy import Expr

from exactski.exact import read
from exactski.exact.argument_types import Number
from exactski.exact.write import fraction
from exactski.model.evaluation import Values
from exactski.model.expressions import Given, compare
from exactski.prover.catalogue import CLAIMS
from exactski.prover.export.sentences import listed
from exactski.prover.judge import judge
from exactski.prover.results import Comparison, Statement, Use
from exactski.prover.rules.algebra import read_plain, read_sum
from exactski.prover.rules.algorithms import Algorithm
from exactski.prover.rules.averages import read_average
from exactski.prover.rules.each_day import read_after_each_day
from exactski.prover.rules.expectation import read_in_expectation
from exactski.prover.rules.hypotheses import Hypothesis, with_hypotheses
from exactski.prover.rules.inputs import Condition, Inputs, Value, expression
from exactski.prover.rules.lower_bound import Tails, read_lower_bound
from exactski.prover.rules.obligations import Obligation
from exactski.prover.rules.proposition import Proposition
from exactski.prover.rules.roots import Root
from exactski.prover.rules.symbols import B, T
from exactski.prover.rules.upper_bound import read_upper_bound
from exactski.prover.scopes import on_games
from exactski.prover.search import points
from exactski.solutions.equilibrium import Solution
from exactski.solutions.subgame import Subgame
from exactski.support.errors import InputError, one_of, quoted

type GameTest = Callable[[int, Fraction], bool]
type Games = Iterable[tuple[int, Number]]
type Using = Iterable[Statement | Use]
_WHOLE_GAME = Root()


class Failure(AssertionError):
    """A statement was refuted or was not shown. `statement` is its record."""

    def __init__(self, statement: Statement) -> None:
        found = statement.counterexample
        super().__init__(f"{statement.verdict}: {statement.text}. {found.text if found else statement.reason}")
        self.statement = statement

    def __reduce__(self) -> tuple[type[Failure], tuple[Statement]]:
        return Failure, (self.statement,)


class Entry(NamedTuple):
    """A statement, with the mathematics behind it if it was made through a rule.

    `games` are conditions on T and B that hold throughout its scope. `hinted` is the proposition with the hints that
    were derived, and `used` the earlier statements that it assumes. `expected` marks what the script meant to refute.
    """

    statement: Statement
    proposition: Proposition | None = None
    shown: tuple[Obligation, ...] = ()
    left_open: Obligation | None = None
    games: Given = ()
    hinted: Proposition | None = None
    used: tuple[Hypothesis, ...] = ()
    expected: bool = False


class Proof:
    """What a script's `check` is given. It also works alone, as in a test.

    A statement ranges over all values of its symbols that meet `given`. T is a whole number of at least 1, and B is
    above 0. `name` is only a label. `using` lists earlier statements of this Proof that the new one may assume.

    Each method returns the statement's record, or raises Failure if it is refuted or not shown. Bad arguments raise
    InputError.
    """

    def __init__(self, max_T: int | None = None) -> None:
        self.max_T, self.checks = max_T, 0
        self.entries: list[Entry] = []
        self.used: list[str] = []
        self.trusted: list[str] = []
        self.notes: list[str] = []
        self.attached: list[object] = []

    def equal(
        self, name: str, left: Value, right: Value, given: Condition | None = None, *, using: Using = ()
    ) -> Statement:
        """States that left = right.

        Example:
            >>> from exactski.prover import B, Proof
            >>> Proof().equal("a square", (B + 1) ** 2, B**2 + 2 * B + 1).verdict
            'proved'
        """
        return self.holds(name, compare(expression(left), "==", expression(right)), given, using=using)

    def at_most(
        self, name: str, left: Value, right: Value, given: Condition | None = None, *, using: Using = ()
    ) -> Statement:
        """States that left ≤ right.

        Example:
            >>> from exactski.prover import Proof, k
            >>> Proof().at_most("whole squares", k, k**2).scope
            'every whole k'
        """
        return self.holds(name, compare(expression(left), "<=", expression(right)), given, using=using)

    def below(
        self, name: str, left: Value, right: Value, given: Condition | None = None, *, using: Using = ()
    ) -> Statement:
        """States that left < right.

        Example:
            >>> from exactski.prover import B, Proof
            >>> Proof().below("no real root", B, B**2 + 1).verdict
            'proved'
        """
        return self.holds(name, compare(expression(left), "<", expression(right)), given, using=using)

    def holds(self, name: str, claim: Condition, given: Condition | None = None, *, using: Using = ()) -> Statement:
        """States a condition.

        Args:
            name: A label for it.
            claim: Comparisons, joined by &, | and ~.
            given: The condition under which it is stated.

        Example:
            >>> from exactski.prover import Proof, k
            >>> Proof().holds("no gap", (k <= 0) | (k >= 1)).verdict
            'proved'
        """
        return self._state(name, read_plain(claim, given), using)

    def sum_equals(
        self,
        name: str,
        term: Value,
        limits: tuple[Expr, Value, Value],
        value: Value,
        given: Condition | None = None,
        *,
        partial: Value | None = None,
        using: Using = (),
    ) -> Statement:
        """States a sum's closed form.

        Args:
            name: A label for it.
            term: What is summed.
            limits: The index, its first value and its last.
            value: The sum.
            given: The condition under which it is stated.
            partial: The sum up to and including the index. It is derived for polynomial and geometric terms.

        Example:
            >>> from exactski.prover import Proof, T, k
            >>> Proof().sum_equals("Gauss", k, (k, 1, T), T * (T + 1) / 2).verdict
            'proved'
        """
        return self._state(name, read_sum(term, limits, value, given, partial), using)

    def competitive(
        self,
        policy: Value,
        ratio: Value,
        given: Condition | None = None,
        *,
        potential: Value | None = None,
        root: Root = _WHOLE_GAME,
        name: str = "upper bound",
        using: Using = (),
    ) -> Statement:
        """States that a policy pays at most `ratio` times hindsight on every sequence.

        Args:
            policy: The chance of buying on a good day, in T, B, `day` and `goods`, which both count today.
            ratio: The bound.
            given: The condition under which it is stated. It may choose among the sequences by k, their number of good
                days.
            potential: A bound on the cost to come for one who still rents after `day` and `goods`, in a season of k
                good days. It is derived for thresholds, mixes, and uniform or geometric chances.
            root: The subgame, if not the whole game.
            name: A label for it.

        Example:
            >>> from sympy import Piecewise
            >>> from exactski.prover import B, Proof, goods
            >>> Proof().competitive(Piecewise((1, goods >= B), (0, True)), ratio=2).scope
            'every T, every real B > 0'
        """
        return self._state(name, read_upper_bound(policy, ratio, given, potential, root), using)

    def no_algorithm_beats(
        self,
        ratio: Value,
        given: Condition | None = None,
        *,
        adversary: Value | None = None,
        tails: Tails | None = None,
        deterministic: bool = False,
        strictly: bool = False,
        season: Value | None = None,
        robustness: Value | None = None,
        root: Root = _WHOLE_GAME,
        name: str = "lower bound",
        using: Using = (),
    ) -> Statement:
        """States that every algorithm has a ratio of at least `ratio` on some sequence.

        Args:
            ratio: The bound.
            given: The condition under which it is stated.
            adversary: In proportion to the chance of a season of k good days, which come first. If you give none,
                the one that leaves the algorithm indifferent is derived.
            tails: The sums of your adversary. They are derived in the whole game, if it is polynomial or geometric.
            deterministic: Whether only deterministic algorithms count. Then no adversary is needed.
            strictly: Whether the ratio is above the bound.
            season: With `robustness`, it states a trade-off: the bound is on the ratio in a season of this many good
                days.
            robustness: Only the algorithms whose ratio is at most this on every sequence count.
            root: The subgame, if not the whole game.
            name: A label for it.

        Example:
            >>> from exactski.prover import B, Proof, T
            >>> Proof().no_algorithm_beats("3/2", (B >= 2) & (T >= 2 * B), deterministic=True).verdict
            'proved'
        """
        proposition = read_lower_bound(
            ratio, given, adversary, tails, root, deterministic, strictly, season, robustness
        )
        return self._state(name, proposition, using)

    def after_each_day(
        self,
        name: str,
        claim: Condition,
        given: Condition | None = None,
        *,
        policy: Value | None = None,
        when: Condition | None = None,
        invariant: Condition | None = None,
        using: Using = (),
    ) -> Statement:
        """States that a condition holds at the start and after each day, for every algorithm and sequence.

        Args:
            name: A label for it.
            claim: It may speak of `day`, `goods`, `alive` (the chance of still renting) and `spent` (the expected
                cost).
            given: The condition under which it is stated.
            policy: The chance of buying on a good day, to state it of this one algorithm.
            when: Limits it to plays in which each day's `day`, `goods`, `good` (1 or 0) and `chance` of buying meet
                this.
            invariant: What the induction keeps, if that must be more than the claim.

        Example:
            >>> from exactski.prover import B, Proof, alive, spent
            >>> Proof().after_each_day("purchases are paid for", spent >= (1 - alive) * B).verdict
            'proved'
        """
        return self._state(name, read_after_each_day(claim, given, policy, when, invariant), using)

    def in_expectation(
        self,
        name: str,
        claim: Condition,
        costs: Mapping[Expr, Value],
        given: Condition | None = None,
        *,
        policy: Value | None = None,
        on_bad_days: bool = True,
        invariant: Condition | None = None,
        using: Using = (),
    ) -> Statement:
        """States a condition on the expected costs of every deterministic algorithm, in i.i.d. weather.

        Args:
            name: A label for it.
            claim: The condition.
            costs: {x: p, ...}, where the real symbol x is the cost when each day is good with chance p.
            given: The condition under which it is stated.
            policy: The chance of buying on a good day, to state it of this one algorithm.
            on_bad_days: Whether algorithms that buy on a bad day count.
            invariant: What the induction keeps. In it, x is the cost to come after `day` and `goods`.

        Example:
            >>> from exactski.prover import Proof, real
            >>> x, p = real("x"), real("p")
            >>> Proof().in_expectation("no refunds", x >= 0, {x: p}, (p >= 0) & (p <= 1)).verdict
            'proved'
        """
        return self._state(name, read_in_expectation(claim, costs, given, policy, invariant, on_bad_days), using)

    def on_average(self, name: str, statement: Statement, over: Expr | None = None) -> Statement:
        """States that an earlier `equal` or `at_most` also holds of the means of its two sides.

        Args:
            name: A label for it.
            statement: The earlier statement.
            over: The symbol that is drawn from any distribution. By default, the sequence is.

        Example:
            >>> from exactski.prover import Proof, k
            >>> proof = Proof()
            >>> proof.on_average("second moments", proof.at_most("whole squares", k, k**2), over=k).verdict
            'proved'
        """
        each = self._hypothesis(statement)
        return self._judge(name, read_average(each.proved, over), (each,))

    @contextmanager
    def refuting(self) -> Iterator[None]:
        """For a statement that is expected to be false: its counterexample is recorded, and the script goes on."""
        try:
            yield
        except Failure as failure:
            if failure.statement.verdict != "refuted" or self.entries[-1].statement is not failure.statement:
                raise
            self.entries[-1] = self.entries[-1]._replace(expected=True)
        else:
            self._record(Entry(Statement("refuting", "It is false", "no scope", "failed", reason="It held.")))

    def horizon(self, default: int, most: int, least: int = 2) -> int:
        """The largest T to enumerate, which --max-T moves between `least` and `most`."""
        return default if self.max_T is None else max(least, min(self.max_T, most))

    def verify(self, name: str, test: GameTest, games: int | Games, given: Condition | None = None) -> Statement:
        """States something of finitely many games, which earns `verified` at best.

        Args:
            name: The statement, in words.
            test: Whether it holds at one T and B.
            games: Pairs (T, B), or the largest T of a grid of prices.
            given: A condition on T and B that chooses among those games.

        Returns:
            Its record.

        Raises:
            Failure: If the test fails on some game.

        Example:
            >>> from exactski.prover import Proof
            >>> Proof().verify("v < 2", lambda T, B: exactski.solve(T, B).ratio < 2, 4).scope
            'T ≤ 4, grid of B'
        """
        scope, failing = self._try(test, games, given)
        statement = _refuted(name, failing) if failing else Statement(name, name, scope, "verified")
        return self._record(Entry(statement, games=on_games(Inputs([given]).scope(given, T, B).given)))

    def cross_check(self, name: str, test: GameTest, games: int | Games, given: Condition | None = None) -> None:
        """As `verify`, for a second line of evidence: it can fail a proof, but is no part of what is claimed."""
        scope, failing = self._try(test, games, given)
        if failing:
            self._record(Entry(_refuted(name, failing)))
        self.note(f"Also enumerated ({scope}): {name}.")

    def refute(
        self, name: str, test: GameTest, games: int | Games, given: Condition | None = None
    ) -> tuple[int, Fraction]:
        """As `verify`, for a statement that is expected to be false. Returns the first T and B at which it is."""
        scope, failing = self._try(test, games, given)
        if not failing:
            statement = Statement(name, name, scope, "failed", reason="No counterexample was found.")
            self.entries.append(Entry(statement))
            raise Failure(statement)
        self.entries.append(Entry(_refuted(name, failing), expected=True))
        return int(failing["T"]), fraction(failing["B"])

    def uses(self, *claims: str) -> None:
        """Claims of the paper that this one rests on. `prove` runs them too, and the weakest verdict stands.

        Each must cover every game that this script's statements range over.
        """
        for claim in claims:
            one_of(claim, CLAIMS, "claim")
        self.used += claims

    def trust(self, step: str) -> None:
        """A step from the statements to the script's own words that is left to the reader. The report marks it."""
        self.trusted.append(step)

    def note(self, remark: str) -> None:
        """A remark for the report. It has no bearing on the verdict."""
        self.notes.append(remark)

    def attach(self, result: Solution | Subgame | Comparison) -> None:
        """A result of `solve` or `subgame`, or a Comparison, for `--certificates` to write."""
        if not isinstance(result, Solution | Subgame | Comparison):
            raise InputError(f"{quoted(result)} has no certificate; attach a result of `solve` or `subgame`")
        self.attached.append(result)

    def _state(self, name: str, proposition: Proposition, using: Using) -> Statement:
        used = [self._hypothesis(each) for each in ([using] if isinstance(using, Statement | Use) else using)]
        return self._judge(name, with_hypotheses(proposition, used), tuple(used))

    def _judge(self, name: str, proposition: Proposition, used: tuple[Hypothesis, ...]) -> Statement:
        statement, (hinted, shown, left_open, _) = judge(str(name), proposition)
        games = on_games(proposition.scope.given)
        return self._record(Entry(statement, proposition, shown, left_open, games, hinted, used))

    def _hypothesis(self, used: Statement | Use) -> Hypothesis:
        use = used if isinstance(used, Use) else Use(used)
        entry = next((entry for entry in self.entries if entry.statement is use.statement), None)
        if entry is None or entry.proposition is None or entry.statement.verdict != "proved":
            raise InputError("only a statement that this Proof has proved can be used in another")
        if not isinstance(use.algorithm, Algorithm | None):
            raise InputError(f'`of` takes an Algorithm, such as Algorithm("A", policy), not {quoted(use.algorithm)}')
        values = {symbol: expression(value) for symbol, value in use.values}
        return Hypothesis(entry.proposition, values, use.algorithm, None if use.odds is None else expression(use.odds))

    def _record(self, entry: Entry) -> Statement:
        """First, so that a script gains nothing by catching the Failure."""
        self.entries.append(entry)
        if entry.statement.verdict in ("failed", "refuted"):
            raise Failure(entry.statement)
        return entry.statement

    def _try(self, test: GameTest, games: int | Games, given: Condition | None) -> tuple[str, Values | None]:
        """What was covered, and the first game that fails."""
        scope = Inputs([given]).scope(given)
        if not set(scope.symbols) <= {T, B}:
            raise InputError("games are chosen by T and B alone; leave other symbols out of `given`")
        if isinstance(games, int):
            tried = [{"T": mpq(days), "B": price} for days in range(1, games + 1) for price in points.prices(days)]
        else:
            tried = [{"T": mpq(read.integer(days, "T", 1)), "B": read.positive(price, "B")} for days, price in games]
        tried = [point for point in tried if points.meets(scope.conditions, point)]
        if not tried:
            raise InputError("there is no game to try; give more, or a weaker `given`")
        for point in tried:
            self.checks += 1
            passed = test(int(point["T"]), fraction(point["B"]))
            if passed not in (True, False):
                raise InputError(f"a test of a game must return True or False, not {quoted(passed)}")
            if not passed:
                return points.place(point), point
        if not isinstance(games, int):
            return _games_listed(tried), None
        limited = f", with {listed(scope.conditions, ' and ').text()}" if scope.conditions else ""
        return f"T ≤ {games}, grid of B{limited}", None


def _refuted(name: str, point: Values) -> Statement:
    found = points.described(point, points.Miss("the test fails"))
    return Statement(name, name, points.place(point), "refuted", counterexample=found)


def _games_listed(tried: list[dict[str, mpq]]) -> str:
    horizons: dict[mpq, list[mpq]] = {}
    for point in tried:
        horizons.setdefault(point["T"], []).append(point["B"])
    parts = []
    for days, prices in horizons.items():
        few = f"B={', '.join(map(str, prices))}"
        parts.append(f"T={days}, {few if len(prices) <= 4 else f'{len(prices)} B from {min(prices)} to {max(prices)}'}")
    return "; ".join(parts)
