"""Logistic regression with an L2 penalty."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.learners.weighted_sums import Linear
from imbalance_explorer.parallel import checkpoint


def papers_logistic(rows: TrainingRows, seed: int, class_weight: str | None = None) -> Linear:
    """With scikit-learn's defaults."""
    fitted = LogisticRegression(max_iter=1000, class_weight=class_weight).fit(rows.X.astype(float), rows.y.copy())
    return Linear(fitted.coef_[0], float(fitted.intercept_[0]))


def logistic(rows: TrainingRows, seed: int, l2: float, balance: float | None = None) -> Linear:
    """For centred columns. Each coefficient is scaled by its curvature at the start, so that few steps are needed."""
    X, y, weights = rows.X, rows.y.astype(np.float32), rows.weights(balance)
    share, curvature = float(weights @ y) / len(y), len(y) * float(rows.y.var())
    # Weights add no evidence, so they must not loosen the penalty.
    weights *= curvature / (len(y) * share * (1 - share))
    scales = 1 / np.sqrt(np.r_[np.einsum("ij,ij->j", X, X) / len(y) * curvature + l2, curvature])

    def loss_and_gradient(scaled: FloatArray) -> tuple[float, FloatArray]:
        checkpoint()
        slopes, shift = np.split(scaled * scales, [-1])
        margins = X @ slopes.astype(np.float32) + np.float32(logit(share) + shift[0])
        losses = np.log1p(np.exp(-np.abs(margins))) + np.maximum(margins, 0) - y * margins
        errors = weights * (expit(margins) - y)
        gradient = np.append(errors @ X + l2 * slopes, errors.sum())
        return (weights * losses).sum(dtype=float) + l2 / 2 * slopes @ slopes, gradient * scales

    limits = {"maxiter": 60, "ftol": 1e-5}
    found = minimize(loss_and_gradient, np.zeros(len(scales)), jac=True, method="L-BFGS-B", options=limits).x * scales
    return Linear(found[:-1], float(logit(share) + found[-1]))
