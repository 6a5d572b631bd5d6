"""Confusion-matrix formulas, thresholds and intervals."""
