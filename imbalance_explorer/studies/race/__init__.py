"""Remedies for imbalance, trained side by side: the run, its pictures, and what each remedy costs."""
