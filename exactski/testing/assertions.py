"""Assertions that take the arguments of `exactski.audit`, and fail with its report."""

from fractions import Fraction
from typing import Any

from exactski.api.audit import audit
from exactski.exact import read
from exactski.exact.errors import InputError
from exactski.exact.write import brief, fraction
from exactski.oracle.report import Report


def assert_optimal(*file: Any, **rule: Any) -> Report:
    __tracebackhide__ = True
    report = audit(*file, **rule)
    if not report.optimal:
        raise AssertionError(f"the rule is not optimal\n{report}")
    return report


def assert_ratio_at_most(bound: Any, *file: Any, **rule: Any) -> Report:
    """For a rule that need not be optimal. The report's tolerance applies to the bound too."""
    __tracebackhide__ = True
    limit, report = fraction(read.rational(bound, "bound")), audit(*file, **rule)
    if report.statistical:
        raise InputError("a sample cannot bound a ratio; give the rule's probabilities, or use assert_optimal")
    if not isinstance(report.ratio, Fraction) or report.ratio > limit * (1 + report.tolerance):
        raise AssertionError(f"the ratio exceeds {brief(limit)}\n{report}")
    return report
