"""Helpers for other projects' tests. There is no pytest plugin, so unrelated runs load none of this.

Hypothesis strategies are in `exactski.testing.strategies`.
"""

from exactski.model.edge_cases import EDGE_CASES, Instance
from exactski.testing.assertions import assert_optimal, assert_passed, assert_ratio_at_most, assert_tradeoff

__all__ = ["EDGE_CASES", "Instance", "assert_optimal", "assert_passed", "assert_ratio_at_most", "assert_tradeoff"]
