"""Hypothesis strategies. They shrink towards short horizons, whole prices, bad days and renting."""

from fractions import Fraction
from typing import Literal

from hypothesis import strategies as st

from exactski.api.policies import policy
from exactski.model.edge_cases import Instance
from exactski.model.policy import Policy
from exactski.model.weather import contiguous, histories


def chances() -> st.SearchStrategy[Fraction]:
    """Probabilities with small denominators, often 0 or 1."""
    return st.sampled_from([Fraction(0), Fraction(1)]) | st.fractions(0, 1, max_denominator=12)


@st.composite
def instances(draw: st.DrawFn, max_T: int = 8) -> Instance:
    """Whole and other prices, trivial ones, and those next to 1, T and Theorem 22's case boundary."""
    T = draw(st.integers(1, max_T))
    corners = [Fraction(1), Fraction(T, 2), Fraction(T + 1, 2), Fraction(T)]
    edge = draw(st.integers(1, T + 1) | st.sampled_from(corners))
    step = draw(
        st.just(0)
        | st.sampled_from([Fraction(1, 100), Fraction(-1, 100)])
        | st.fractions("-2/5", 1, max_denominator=12)
    )
    return Instance(T, Fraction(edge + step))


def weather(T: int) -> st.SearchStrategy[str]:
    """Any T days, with extra weight on one run of good days at the start or at the end."""
    runs = st.integers(0, T).map(lambda goods: contiguous(goods, T))
    return st.text("01", min_size=T, max_size=T) | runs | runs.map(lambda days: days[::-1])


@st.composite
def policies(draw: st.DrawFn, T: int, B: Fraction, by: Literal["good_day", "count", "history"] | None = None) -> Policy:
    """`by` is good_day, count or history; by default any of them, the last only for T ≤ 8."""
    kinds = ["good_day", "count", "history"] if T <= 8 else ["good_day", "count"]
    kind: str = by or draw(st.sampled_from(kinds))
    days = range(1, T + 1)
    if kind == "history":
        keys = [tuple(map(int, history)) for history in histories(T) if history]
        table = draw(st.dictionaries(st.sampled_from(keys), chances()))
        return policy(T, B, by_history=lambda history: table.get(history, 0))
    if kind == "count":
        rows = [draw(st.lists(chances(), min_size=day, max_size=day)) for day in days]
        return policy(T, B, by_count=lambda day, goods: rows[day - 1][goods - 1])
    row = draw(st.lists(chances(), min_size=T, max_size=T))
    return policy(T, B, by_good_day=lambda k: row[k - 1])
