"""The call that audits a rule for several tiers of price and rent."""

from collections.abc import Iterable, Mapping
from typing import Any

from exactski.exact.argument_types import Number
from exactski.oracle.limits import Bound, read_limit
from exactski.oracle.optima import VARIANT_OBJECTIVES, ReportWithOptima, VariantObjective
from exactski.oracle.precision import Answer, NumberReader
from exactski.oracle.tiers.tier_audit import BestWaits, judge_tiers, read_rule, read_tiers
from exactski.support.errors import flag, one_of


def audit_tiers(
    *,
    tiers: Iterable[Iterable[Number]],
    waits: Iterable[Number] | Mapping[Any, Answer],
    real_time: bool = False,
    objective: VariantObjective = "worst-case",
    at_most: Bound | None = None,
    tolerance: Number | None = None,
) -> ReportWithOptima[BestWaits]:
    """Finds the worst ratio of a rule that moves up through tiers, such as a device's power states.

    Args:
        tiers: Each tier's (price, rent). The first price is 0, prices rise and rents fall. A move costs the
            difference in price.
        waits: The rule enters tier i + 1 after `waits[i]` days, counted from the start. Equal waits skip a tier,
            and math.inf is never. A randomised rule is a dict from tuples of waits to their chances.
        real_time: Waits and seasons may have any length, and rents are for a unit of time.
        objective: "worst-case" judges it against all rules, and "deterministic" against those that toss no coins.
        at_most: A claimed bound on the ratio, to check in place of the optimum.
        tolerance: The relative slack. By default it is 0 for exact numbers, and 1e-9 for floats.

    Returns:
        A `ReportWithOptima`, whose `witness` is a season's length, and whose `best` can be passed as `waits`.
        In real time, `best` may only come close to the optimum, and then needs a `tolerance` to pass.

    Raises:
        InputError: If the tiers or the waits are out of order, a wait in days is not whole, or a size is too large.

    Example:
        >>> report = exactski.audit_tiers(tiers=[(0, 3), (4, 1), (10, 0)], waits=[1, 5])
        >>> print(report.ratio, report.witness, report.optimum, report.deterministic_optimum)
        17/10 6 20736/15019 5/3
    """
    one_of(objective, VARIANT_OBJECTIVES, "objective")
    numbers, limit = NumberReader(tolerance), None if at_most is None else read_limit(at_most, "the bound")
    problem = read_tiers(tiers, flag(real_time, "real_time"), numbers)
    return judge_tiers(problem, read_rule(problem, waits, numbers), objective, limit, numbers)
