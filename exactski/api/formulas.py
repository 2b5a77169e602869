"""Formulas and tables."""

from exactski.formulas.formula import formula as formula
from exactski.formulas.tables import table as table
