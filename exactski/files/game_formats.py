"""The game in other tools' formats."""

from collections.abc import Callable, Iterator
from itertools import count

from gmpy2 import mpq

from exactski.exact.read import Exact
from exactski.exact.write import text
from exactski.model.all_sequences import chances_by_history
from exactski.model.game import MAX_MATRIX_DAYS, Game, hindsight, payoff_matrix, require_finite
from exactski.model.mix import over_one_denominator
from exactski.model.policy import Policy
from exactski.model.weather import sequences
from exactski.solutions import forms
from exactski.support.errors import InputError, within

MAX_FULL_DAYS = 14
MAX_LP_COEFFICIENT = 10**15 - 1  # HiGHS refuses larger ones.


def _nfg(game: Game, _: Policy) -> Iterator[str]:
    """Gambit's strategic form. The algorithm's strategy varies fastest."""
    rows = " ".join(f'"A{l}"' for l in range(game.T + 1))
    columns = " ".join(f'"F{k}"' for k in range(1, game.T + 1))
    yield f'NFG 1 R "Ski rental, reduced game, {game}" {{ "Algorithm" "Adversary" }}'
    yield f'{{ {{ {rows} }} {{ {columns} }} }} ""\n'
    for column in zip(*payoff_matrix(game), strict=True):
        yield " ".join(f"-{value} {value}" for value in column)


def _efg(game: Game, _: Policy) -> Iterator[str]:
    """The adversary picks a sequence. The algorithm's information sets are the histories."""
    choices, outcomes = [weather for weather in sequences(game.T) if "1" in weather], count(1)
    yield f'EFG 2 R "Ski rental, full game, {game}" {{ "Algorithm" "Adversary" }}\n""\n'
    yield 'p "" 2 1 "weather" { ' + " ".join(f'"{weather}"' for weather in choices) + " } 0"
    numbers: dict[str, int] = {}
    for weather in choices:
        best = hindsight(game, weather.count("1"))
        for day in range(game.T + 1):
            if day < game.T:
                history = weather[: day + 1]
                yield f'p "" 1 {numbers.setdefault(history, len(numbers) + 1)} "{history}" {{ "buy" "rent" }} 0'
            ratio, outcome = mpq(weather[:day].count("1") + (game.B if day < game.T else 0)) / best, next(outcomes)
            yield f't "" {outcome} "o{outcome}" {{ -{ratio}, {ratio} }}'


def _lp(game: Game, _: Policy) -> Iterator[str]:
    """CPLEX LP format. Rows are scaled to integers, so exact solvers read them exactly."""

    def wrapped(terms: list[str]) -> str:
        return "\n  + ".join(" + ".join(terms[start : start + 8]) for start in range(0, len(terms), 8))

    if (game.T + game.B) * game.B.denominator > MAX_LP_COEFFICIENT:
        raise InputError("this B makes coefficients past 1e15, which LP solvers refuse; use fewer digits, or nfg")
    yield f"\\ Ski rental, reduced game, {game}. x_l is the chance of renting l times and then buying."
    yield "Minimize\n ratio: v\nSubject To"
    for k, column in enumerate(zip(*payoff_matrix(game), strict=True), 1):
        scaled, common = over_one_denominator(column)
        yield f" F{k}: {wrapped([f'{value} x{l}' for l, value in enumerate(scaled)])} - {common} v <= 0"
    yield f" total: {wrapped([f'x{l}' for l in range(game.T + 1)])} = 1\nEnd"


def _smt(game: Game, policy: Policy) -> Iterator[str]:
    """The negation of: this policy achieves v on every sequence, and no policy does better on all."""

    def real(value: Exact) -> str:
        return f"(/ {value.numerator}.0 {value.denominator}.0)"

    yield f"; Ski rental, full game, {game}. unsat means: the policy given below has ratio at most v on"
    yield f"; every sequence, and no policy has less than v on all of them. v = {text(forms.value(game))}."
    yield "; After history h, a_h is the chance of still renting and c_h the expected cost."
    yield f"(set-logic QF_LRA)\n(define-fun v () Real {real(forms.value(game))})"
    yield "(define-fun a_ () Real 1.0)\n(define-fun c_ () Real 0.0)"
    ours = []
    for h, chance in chances_by_history(policy):
        before, rent = f"a_{h[:-1]}", f" a_{h}" if h[-1] == "1" else ""
        yield f"(declare-const a_{h} Real)\n(assert (<= 0.0 a_{h} {before}))"
        yield f"(define-fun c_{h} () Real (+ c_{h[:-1]} (* {real(game.B)} (- {before} a_{h})){rent}))"
        ours.append(f"(= a_{h} (* {real(1 - chance)} {before}))")
    limits = [(h, real(hindsight(game, h.count("1")))) for h in sequences(game.T) if "1" in h]
    exceeds = "\n   ".join(f"(> c_{h} (* {best} v))" for h, best in limits)
    beats = "\n  ".join(f"(< c_{h} (* {best} v))" for h, best in limits)
    yield ("(assert (or\n (and " + "\n  ".join(ours) + f"\n  (or false {exceeds}))\n (and true {beats})))\n(check-sat)")


_FORMATS: dict[str, tuple[Callable[[Game, Policy], Iterator[str]], int]] = {
    "nfg": (_nfg, MAX_MATRIX_DAYS),
    "efg": (_efg, MAX_FULL_DAYS),
    "lp": (_lp, MAX_MATRIX_DAYS),
    "smt": (_smt, MAX_FULL_DAYS),
}


def game_text(kind: str, game: Game, policy: Callable[[], Policy]) -> str:
    lines, limit = _FORMATS[kind]
    require_finite(game, f"an export of {kind}")
    within(game.T, limit, "T", "`solve --certificate` takes any T, and nfg and lp go to T = 1,000")
    return "\n".join(lines(game, policy())) + "\n"
