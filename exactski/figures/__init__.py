"""Plots and game trees."""
