"""Figures and trees."""

from exactski.figures.plots import plot as plot
from exactski.figures.trees import tree as tree
