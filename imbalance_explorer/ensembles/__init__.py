"""A pool of classifiers, its Pareto front, and ensembles chosen from it."""
