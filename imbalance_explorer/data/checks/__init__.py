"""Findings about a table, and guesses at its target, groups and time."""
