"""The claims that ship with the package, and where their scripts are."""

import ast
from pathlib import Path

SECTIONS = {
    "Section 3: prior-independent algorithms": (
        *("lemma-6", "lemma-7", "lemma-8", "theorem-10", "bad-days", "lemma-12", "theorem-13", "lemma-14"),
        *("lemma-15", "lemma-16", "property-4", "theorem-17"),
    ),
    "Section 4: subgame optimal algorithms": (
        *("payoff-matrix", "lemma-21", "dominance", "theorem-22", "ratios", "classical-limit", "corollary-23"),
        *("lemma-24", "lemma-25", "lemma-25-reordered", "lemma-25-worst-case", "theorem-26"),
    ),
    "Section 5: comparisons": ("section-5-order", "section-5-worst-p", "section-5-patterns", "section-5-low-prices"),
    "Theorems of the field": (
        *("karlin", "purohit-deterministic", "purohit-randomised", "wei-zhang-deterministic", "wei-zhang-randomised"),
        *("wei-zhang-limits", "gollapudi-panigrahi"),
    ),
    "Our additions, which the paper does not state": (
        *("theorem-10-range", "side-conditions", "lemma-25-impossible", "lemma-25-extremes", "lemma-25-committed"),
        *("lemma-25-gap", "resolving", "never-worse", "theorem-26-bound"),
    ),
}
CLAIMS = tuple(claim for claims in SECTIONS.values() for claim in claims)
NOT_CHECKABLE = "the running times in Lemma 4, Theorem 5, Theorem 13, Lemma 14 and Theorem 18"

_PACKAGE = Path(__file__).resolve().parent.parent
# The wheel holds the scripts inside the package; a checkout holds them beside it.
SCRIPTS = _PACKAGE / "proofs" if (_PACKAGE / "proofs").is_dir() else _PACKAGE.parent / "proofs"


def script(claim: str) -> Path:
    return SCRIPTS / f"{claim.replace('-', '_')}.py"


def summary(claim: str) -> str:
    """The first paragraph of the script."""
    text = ast.get_docstring(ast.parse(script(claim).read_text(encoding="utf-8"))) or ""
    return " ".join(text.split("\n\n")[0].split())
