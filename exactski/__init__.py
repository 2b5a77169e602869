"""Exact ski rental: certify results, print their formulas, and audit other people's code.

Each public name loads on first use, so `import exactski` loads no sympy or numpy.
"""

lazy from exactski.api.audit import audit as audit
lazy from exactski.api.design import design as design
lazy from exactski.api.design import frontier as frontier
lazy from exactski.api.figures import figure as figure
lazy from exactski.api.figures import plot as plot
lazy from exactski.api.figures import tree as tree
lazy from exactski.api.files import export as export
lazy from exactski.api.files import verify as verify
lazy from exactski.api.formulas import formula as formula
lazy from exactski.api.formulas import table as table
lazy from exactski.api.game import best_response as best_response
lazy from exactski.api.game import cost as cost
lazy from exactski.api.game import hindsight as hindsight
lazy from exactski.api.game import payoff as payoff
lazy from exactski.api.game import payoff_matrix as payoff_matrix
lazy from exactski.api.game import solve as solve
lazy from exactski.api.game import subgame as subgame
lazy from exactski.api.game import worst as worst
lazy from exactski.api.iid import bayes as bayes
lazy from exactski.api.iid import cover as cover
lazy from exactski.api.iid import equilibrium as equilibrium
lazy from exactski.api.iid import iid as iid
lazy from exactski.api.iid import prior as prior
lazy from exactski.api.iid import prior_response as prior_response
lazy from exactski.api.iid import worst_p as worst_p
lazy from exactski.api.policies import policy as policy
lazy from exactski.api.predictions import audit_predictions as audit_predictions
lazy from exactski.api.prove import prove as prove
lazy from exactski.api.rents import audit_rents as audit_rents
lazy from exactski.api.tiers import audit_tiers as audit_tiers
lazy from exactski.cli.main import run_script as run_script
lazy from exactski.exact.argument_types import Number as Number
lazy from exactski.figures.panels import Jump as Jump
lazy from exactski.figures.panels import Panel as Panel
lazy from exactski.figures.trees import Node as Node
lazy from exactski.files.certificates import Verification as Verification
lazy from exactski.formulas.formula import Formula as Formula
lazy from exactski.formulas.tables import Table as Table
lazy from exactski.model.policy import Policy as Policy
lazy from exactski.model.policy import Run as Run
lazy from exactski.oracle.measurement import Mistake as Mistake
lazy from exactski.oracle.optima import ReportWithOptima as ReportWithOptima
lazy from exactski.oracle.predictions.tradeoff import Tradeoff as Tradeoff
lazy from exactski.oracle.report import Report as Report
lazy from exactski.prover.export.terminal import Proofs as Proofs
lazy from exactski.prover.results import Claim as Claim
lazy from exactski.prover.results import Comparison as Comparison
lazy from exactski.prover.results import Counterexample as Counterexample
lazy from exactski.prover.results import Statement as Statement
lazy from exactski.solutions.design.results import Design as Design
lazy from exactski.solutions.design.results import Frontier as Frontier
lazy from exactski.solutions.equilibrium import Bounds as Bounds
lazy from exactski.solutions.equilibrium import Solution as Solution
lazy from exactski.solutions.iid.bayes import Bayes as Bayes
lazy from exactski.solutions.iid.bayes import IidCost as IidCost
lazy from exactski.solutions.iid.framework import Equilibrium as Equilibrium
lazy from exactski.solutions.iid.prior import PriorSolution as PriorSolution
lazy from exactski.solutions.iid.ratio_curve import WorstP as WorstP
lazy from exactski.solutions.named_policies import PolicyLike as PolicyLike
lazy from exactski.solutions.refereed_results import Cost as Cost
lazy from exactski.solutions.refereed_results import Response as Response
lazy from exactski.solutions.refereed_results import Worst as Worst
lazy from exactski.solutions.subgame import Subgame as Subgame
lazy from exactski.support.errors import GapNotReached as GapNotReached
lazy from exactski.support.errors import InputError as InputError

__version__ = "0.3.0"
__all__ = [name for name in dir() if not name.startswith("_")]
