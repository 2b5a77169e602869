"""The game that Lean's theorems speak of is the one in tests/definitions.py."""

import random
from fractions import Fraction
from itertools import product

import definitions
import pytest
from running import lean

from exactski.prover.lean.source import library

pytestmark = pytest.mark.lean

PRICES = [Fraction(1, 2), Fraction(2), Fraction(7, 3)]
HISTORIES = ["".join(days) for T in range(1, 5) for days in product("01", repeat=T)]
OVER_RAT = """
instance : Reals Rat where
  div_mul _ _ := Rat.div_mul_cancel
  intFloor := Rat.floor
  floor_le := Rat.floor_le
  lt_floor x := by simpa using Rat.lt_floor_add_one x

def table (chances : List (List Bool × Rat)) : Algorithm Rat := fun past today =>
  (chances.lookup (past.reverse ++ [today])).getD 0
"""


def days(weather):
    return f"[{', '.join('true' if day == '1' else 'false' for day in weather)}]"


def rat(number):
    return f"(mkRat ({number.numerator}) {number.denominator})"


def costs(algorithm, chance):
    """Pairs of a Lean term and its value, from the start and from each later day."""
    for B, weather in product(PRICES, HISTORIES):
        chances = [chance(weather[: day + 1]) for day in range(len(weather))]
        for start in range(len(weather)):
            term = f"cost {rat(B)} {algorithm} {days(weather[:start][::-1])} {days(weather[start:])}"
            yield term, definitions.play(B, weather[start:], chances[start:])[1]


def evaluated(tmp_path, pairs, setup="", first="skip"):
    """Lean's kernel computes each term. The tactic `first` may replace a classical `if` with one that it can run."""
    lines = [f"example : {term} = {rat(value)} := by ({first}); decide +kernel" for term, value in pairs]
    (tmp_path / "game.lean").write_text("\n".join([library("game"), OVER_RAT, setup, *lines, ""]), encoding="utf-8")
    return lean(tmp_path / "game.lean")


def test_an_algorithm_of_the_whole_history_costs_the_same(tmp_path):
    rng = random.Random(0)
    chances = {history: Fraction(rng.randint(0, 7), 7) for history in HISTORIES}
    rows = ", ".join(f"({days(history)}, {rat(chance)})" for history, chance in chances.items())
    done = evaluated(tmp_path, costs("A", chances.get), f"def A := table [{rows}]")
    assert (done.returncode, done.stdout) == (0, "")


def test_a_policy_counts_today_and_never_buys_on_a_bad_day(tmp_path):
    def chance(history):
        return int(history[-1]) * Fraction(history.count("1"), 2 * len(history) + 1)

    done = evaluated(
        tmp_path, costs("A", chance), "def A : Algorithm Rat := policy fun day goods => goods / (2 * day + 1)"
    )
    assert (done.returncode, done.stdout) == (0, "")


def test_hindsight_is_the_least_that_any_play_costs(tmp_path):
    def least(B, weather):
        return min(definitions.play(B, weather, buys)[1] for buys in product((0, 1), repeat=len(weather)))

    pairs = [(f"hindsight {rat(B)} (goodDays {days(w)})", least(B, w)) for B, w in product(PRICES, HISTORIES)]
    pairs += [(f"(length {days(weather)} : Rat)", len(weather)) for weather in HISTORIES]
    lemma = """theorem hindsight_eq (B k : Rat) : hindsight B k = if k ≤ B then k else B := by
  show @ite _ (k ≤ B) (Classical.propDecidable _) k B = _
  congr"""
    done = evaluated(tmp_path, pairs, lemma, "try rw [hindsight_eq]")
    assert (done.returncode, done.stdout) == (0, "")


def test_a_wrong_value_is_noticed(tmp_path):
    never_buying = f"cost (2 : Rat) (fun _ _ => 0) [] {days('101')}"
    assert [evaluated(tmp_path, [(never_buying, value)]).returncode for value in (2, 3)] == [0, 1]
