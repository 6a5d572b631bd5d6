"""The thesis's experiments: error ratio, ratio sweeps, method comparison and rank tests."""
