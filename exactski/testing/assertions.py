"""Assertions that take the arguments of an audit, and fail with its report. What is undecided fails too."""

from collections.abc import Callable
from typing import Any, Unpack

from gmpy2 import mpq

from exactski.api.audit import audit
from exactski.api.predictions import audit_predictions
from exactski.exact.argument_types import FileName
from exactski.oracle.limits import Bound, simply
from exactski.oracle.predictions.tradeoff import Tradeoff
from exactski.oracle.report import RatioReport, Report
from exactski.support.errors import InputError, quoted
from exactski.testing.keywords import AuditKeywords, PredictionKeywords


def assert_optimal(file: FileName | None = None, **rule: Unpack[AuditKeywords]) -> Report:
    """Asserts that no rule does better under the objective.

    Args:
        file: A CSV or JSON table of chances.
        **rule: The keywords of `audit`.

    Returns:
        The `Report`.

    Raises:
        AssertionError: With the report, unless the rule was shown to be optimal.

    Example:
        >>> from exactski.testing import assert_optimal
        >>> print(assert_optimal(B=2, probabilities=["1/3", "2/3"]).ratio)
        4/3
    """
    __tracebackhide__ = True
    if "at_most" in rule:
        raise InputError("assert_optimal takes no bound; use assert_ratio_at_most")
    report = audit(file, **rule)
    if not report.optimal:
        raise AssertionError(f"the rule is not {'optimal' if report.decided else 'shown to be optimal'}\n{report}")
    return report


def assert_ratio_at_most(bound: Bound, file: FileName | None = None, **rule: Unpack[AuditKeywords]) -> Report:
    """Asserts a bound on the worst ratio, for a rule that need not be optimal.

    Args:
        bound: Any number: a float, or an irrational one from sympy, will do.
        file: A CSV or JSON table of chances.
        **rule: The keywords of `audit`.

    Returns:
        The `Report`.

    Raises:
        AssertionError: With the report, unless the bound was shown to hold.

    Example:
        >>> from exactski.testing import assert_ratio_at_most
        >>> print(assert_ratio_at_most(2 - 1 / 6, B=6, buy_day=6, first_day=1).ratio)
        11/6
    """
    __tracebackhide__ = True
    report = audit(file, at_most=bound, **rule)
    if report.at_most is None:
        raise InputError("the bound is None; give a number")
    if not report.passed:
        exceeds = "exceeds" if report.decided else "may exceed"
        raise AssertionError(f"the ratio {exceeds} {simply(mpq(report.at_most))}\n{report}")
    return report


def assert_passed[Verdict: RatioReport | Tradeoff](report: Verdict) -> Verdict:
    """Asserts that an audit passed, such as one by `audit_rents` or `audit_tiers`.

    Returns:
        The report that it was given.

    Raises:
        AssertionError: With the report, unless the rule was shown to be optimal, or within `at_most`.

    Example:
        >>> from exactski.testing import assert_passed
        >>> print(assert_passed(exactski.audit(B=10, buy_day=10, first_day=1, at_most=2)).ratio)
        19/10
    """
    __tracebackhide__ = True
    if not isinstance(report, RatioReport | Tradeoff):
        raise InputError(f"assert_passed takes the report of an audit, not {quoted(report)}")
    if not report.passed:
        raise AssertionError(f"the audit did not pass\n{report}")
    return report


def assert_tradeoff(
    file: FileName | None = None,
    *,
    consistency: Bound | None = None,
    robustness: Bound | None = None,
    cost: Callable[[Any, Any], Bound] | None = None,
    **rule: Unpack[PredictionKeywords],
) -> Tradeoff:
    """Asserts the guarantees of a rule that is told a prediction.

    Args:
        file: A CSV or JSON table of chances for each prediction.
        consistency: A bound on the ratio when the prediction is right.
        robustness: A bound on the ratio, whatever the prediction.
        cost: A bound on the expected cost, as f(cost in hindsight, |prediction - season|).
        **rule: The keywords of `audit_predictions`.

    Returns:
        The `Tradeoff`.

    Raises:
        AssertionError: With the report, unless every claim was shown to hold.
        InputError: If there is no claim.

    Example:
        >>> from exactski.testing import assert_tradeoff
        >>> rule = lambda prediction: 5 if prediction >= 10 else 20
        >>> print(assert_tradeoff(consistency=1.5, robustness=3, B=10, buy_day=rule, first_day=1).robustness)
        29/10
    """
    __tracebackhide__ = True
    if consistency is None and robustness is None and cost is None:
        raise InputError("claim at least one of consistency, robustness and cost")
    report = audit_predictions(file, consistency=consistency, robustness=robustness, cost=cost, **rule)
    if not report.passed:
        raise AssertionError(f"{report.failures[0]}\n{report}")
    return report
