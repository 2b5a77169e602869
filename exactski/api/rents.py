"""The call that audits a rule for a rent that varies."""

from collections.abc import Callable, Collection
from functools import partial
from os import PathLike

from exactski.exact import read
from exactski.exact.argument_types import FileName, Number
from exactski.files.output import write_file
from exactski.files.rent_files import RentTable, read_trace, rule_text
from exactski.oracle.limits import Bound, read_limit
from exactski.oracle.measurement import WorstRatio, repeats_for
from exactski.oracle.optima import VARIANT_OBJECTIVES, ReportWithOptima, VariantObjective, judge_against_optima
from exactski.oracle.precision import NumberReader, intended
from exactski.oracle.random_generators import DrawGuard
from exactski.oracle.readers import takes_arguments
from exactski.oracle.rents.best_rules import RentRule, optima
from exactski.oracle.rents.questions import Asked, Questioner, ShouldBuy, Stepper
from exactski.oracle.rents.rent_problem import RentProblem
from exactski.support.errors import InputError, one_of, quoted

_HOW_TO_MEND = {
    "should_buy": "return the chance of buying, and pass an object with state as stepper",
    "stepper": "return the chance of buying, and make a new object on each call",
}


def audit_rents(
    file: FileName | None = None,
    *,
    B: Number,
    rents: Collection[Number] | None = None,
    should_buy: ShouldBuy | None = None,
    stepper: Stepper | None = None,
    trace: Collection[Number] | FileName | None = None,
    objective: VariantObjective = "worst-case",
    at_most: Bound | None = None,
    tolerance: Number | None = None,
    max_paid: Number | None = None,
    days: Number | None = None,
    best_file: FileName | None = None,
) -> ReportWithOptima[RentRule]:
    """Judges a rent-or-buy rule when the rent varies from day to day. Give a file, `should_buy` or `stepper`.

    Args:
        file: The rule as CSV or JSON, with a row of paid,rent,eta for each question. eta is the chance of buying.
        B: The price. It may be any float, as may the rents.
        rents: The rents that a day may have. By default, those in the file.
        should_buy: f(rent paid so far, today's rent) is True to buy, False to rent, or the chance of buying.
        stepper: f() starts a season and returns `step`. `step(rent)` answers as `should_buy` does.
        trace: Recorded rents, or a file with a column of them. The rule is judged on the prefixes of these alone.
        objective: Judge against the best of all rules, or against the best "deterministic" one.
        at_most: A bound to check the worst ratio against, in place of the optimum. It may be a sympy number.
        tolerance: The relative slack on the ratio; by default 0, 1e-9 or 1e-5, by the numbers' precision.
        max_paid: Ask `should_buy` only while less than this has been paid.
        days: Ask `stepper` only about sequences of up to so many days.
        best_file: Write the best rule to this file, as CSV.

    Returns:
        A `ReportWithOptima`, which is true if the rule was shown to be optimal, or within `at_most`.

    Raises:
        InputError: If the answers are not those of a rule, or there are too many sums of rents to ask about.

    Example:
        >>> report = exactski.audit_rents(B=10, rents=[1, 2, 5], should_buy=lambda paid, rent: paid >= 10)
        >>> print(report.ratio, report.witness, report.deterministic_optimum)
        12/5 (2, 2, 5, 5, 1) 19/10
    """
    one_of(objective, VARIANT_OBJECTIVES, "objective")
    name = _name_of_rule(file, should_buy, stepper)
    if max_paid is not None and (stepper or trace is not None):
        raise InputError("max_paid is for should_buy on all sequences; leave it out")
    if days is not None and (not stepper or trace is not None):
        raise InputError("days is for a stepper on all sequences; leave it out, or for should_buy pass max_paid")
    limit = None if at_most is None else read_limit(at_most, "the bound")
    most_paid = None if max_paid is None else read.positive(intended(max_paid, "max_paid"), "max_paid")
    most_days = None if days is None else read.integer(days, "days", 1)
    table = None if file is None else RentTable(file)
    rents = table.rents() if table and rents is None else rents
    numbers = NumberReader(tolerance)
    problem = RentProblem(B, rents, read_trace(trace) if isinstance(trace, str | PathLike) else trace)
    should_buy = table.rule(problem) if table else should_buy
    if best_file is not None and not problem.rents:
        raise InputError("the best rule is written for a list of rents; give rents")
    randomised, deterministic = optima(problem)

    def ask() -> Asked:
        questioner = Questioner(problem, numbers)
        if problem.trace:
            return questioner.the_trace(should_buy, stepper)
        if stepper:
            return questioner.every_sequence(stepper, most_days)
        assert should_buy is not None
        return questioner.every_sum(should_buy, most_paid)

    worst = ask().measure() if file is not None else _measure_code(name, ask)
    assumptions = problem.assumptions()
    if name == "should_buy" and not problem.trace:
        assumptions.append("its answer depends on paid and rent alone")
    if name == "should_buy" and problem.in_floats:
        assumptions.append("paid is the float nearest to the exact sum of the rents")
    report = judge_against_optima(
        worst,
        randomised,
        deterministic,
        objective=objective,
        at_most=limit,
        numbers=numbers,
        assumptions=assumptions,
        advise=partial(_rented_past_the_price, problem, worst),
    )
    if best_file is not None:
        write_file(best_file, rule_text(report.best, problem))
    return report


def _name_of_rule(file: object, should_buy: object, stepper: object) -> str:
    given = {"a file": file, "should_buy": should_buy, "stepper": stepper}
    passed = [name for name, rule in given.items() if rule is not None]
    if len(passed) != 1 or not isinstance(file, str | PathLike | None):
        raise InputError("pass your rule as exactly one of should_buy=, stepper= and a file")
    if file is None and not callable(given[passed[0]]):
        raise InputError(f"{passed[0]} must be a function, not {quoted(given[passed[0]])}")
    if stepper is not None and not takes_arguments(stepper, 0):
        raise InputError("stepper starts a season, and returns the function to call; write it as lambda: Rule().step")
    if should_buy is not None and not takes_arguments(should_buy, 2):
        raise InputError("should_buy is called with what has been paid and today's rent; write it as f(paid, rent)")
    return passed[0]


def _measure_code(name: str, ask: Callable[[], Asked]) -> WorstRatio:
    guard = DrawGuard(name, _HOW_TO_MEND[name])
    asked = guard.run(ask)
    again = partial(guard.run, asked.again or (lambda: ask().answers))
    guard.require_repeatable(asked.answers, again, repeats_for(len(asked.answers), asked.answers))
    return asked.measure()


def _rented_past_the_price(problem: RentProblem, worst: WorstRatio) -> str | None:
    """The usual mistake is to compare the price with what has been paid, without today's rent."""
    assert isinstance(worst.witness, tuple)
    paid = 0
    for rent in (int(problem.units(amount, "a rent")) for amount in worst.witness[:-1]):
        if paid + rent >= problem.price:
            floats = ", so allow for rounding in floats" if problem.in_floats and paid + rent == problem.price else ""
            day = f"{problem.written(paid)} paid and a rent of {problem.written(rent)}"
            return f"it may rent with {day}; buying is better once paid + rent reaches B{floats}"
        paid += rent
    return None
