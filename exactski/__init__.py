"""Exact ski rental: certify the paper's results, print its formulas, and audit other people's code.

Each name loads on first use, so that `import exactski` costs nothing and never loads sympy or numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exactski.exact.errors import GapNotReached as GapNotReached
    from exactski.exact.errors import InputError as InputError
    from exactski.front.api import *  # noqa: F403
    from exactski.front.api_iid import *  # noqa: F403
    from exactski.front.audits import audit as audit
    from exactski.front.certificates import verify as verify
    from exactski.front.exports import export as export
    from exactski.front.formulas import formula as formula
    from exactski.front.plots import plot as plot
    from exactski.front.proofs import prove as prove
    from exactski.front.proofs import run_script as run_script
    from exactski.front.tables import table as table
    from exactski.front.trees import tree as tree
    from exactski.model.policy import Policy as Policy
    from exactski.solutions.framework import equilibrium as equilibrium

_NAMES = {
    "exact.errors": "GapNotReached InputError",
    "front.api": "best_response cost hindsight payoff payoff_matrix policy solve subgame worst",
    "front.api_iid": "bayes cover iid prior prior_response worst_p",
    "front.audits": "audit",
    "front.certificates": "verify",
    "front.exports": "export",
    "front.formulas": "formula",
    "front.plots": "plot",
    "front.proofs": "prove run_script",
    "front.tables": "table",
    "front.trees": "tree",
    "model.policy": "Policy",
    "solutions.framework": "equilibrium",
}
_HOME = {name: module for module, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOME)

    def __getattr__(name: str) -> Any:
        if name not in _HOME:
            raise AttributeError(f"module 'exactski' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"exactski.{_HOME[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
