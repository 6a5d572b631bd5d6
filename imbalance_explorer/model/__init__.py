"""What users hold: the pool, the chosen ensemble and the fitted model."""
