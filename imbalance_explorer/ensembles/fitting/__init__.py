"""Fitting members on the folds of a partition."""
