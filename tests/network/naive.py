"""The network in plain float64, written from the equations and sharing no code with the product."""

import numpy as np

SOFT = {
    "balanced_accuracy": lambda tp, fp, P, N: (tp / P + 1 - fp / N) / 2,
    "g_mean": lambda tp, fp, P, N: np.sqrt(tp / P * (1 - fp / N)),
    "f1": lambda tp, fp, P, N: 2 * tp / (tp + fp + P),
    "adjusted_g_mean": lambda tp, fp, P, N: (
        (np.sqrt(tp / P * (1 - fp / N)) + (1 - fp / N) * N / (P + N)) / (1 + N / (P + N))
    ),
    "5*TP/(5*TP+4*FN+FP)": lambda tp, fp, P, N: 5 * tp / (5 * tp + 4 * (P - tp) + fp),
    "5*FN+FP": lambda tp, fp, P, N: 1 - (5 * (P - tp) + fp) / (5 * P + N),
    "TPR - FPR": lambda tp, fp, P, N: (tp / P - fp / N + 1) / 2,
    "min(TPR, TNR^2) + abs(-exp(TPR)) * log(1 + TNR) + max(TPR, 0.9)": lambda tp, fp, P, N: (
        (min(tp / P, (1 - fp / N) ** 2) + np.exp(tp / P) * np.log(2 - fp / N) + max(tp / P, 0.9) - 0.9)
        / (1.1 + np.e * np.log(2))
    ),
}
LOSSES = ["cross_entropy", "weighted_cross_entropy", *SOFT]


def problem(rows, features, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(rows) < max(rows // 6, 1)
    return (rng.normal(size=(rows, features)) + y[:, None] / np.sqrt(features)).astype(np.float32), y


def loss(name, weights, X, y, units, l2=0.0):
    first, second = weights[: -units - 1].reshape(units, -1), weights[-units - 1 :]
    hidden = 1 / (1 + np.exp(-X.astype(float) @ first[:, :-1].T - first[:, -1]))
    out = 1 / (1 + np.exp(-hidden @ second[:-1] - second[-1]))
    P, N, M = y.sum(), (~y).sum(), len(y)
    penalty = l2 / 2 * ((first[:, :-1] ** 2).sum() + (second[:-1] ** 2).sum())
    if name in SOFT:
        return penalty - np.log(SOFT[name](out[y].sum(), out[~y].sum(), P, N))
    lam, q = (M / P, M / N) if name == "weighted_cross_entropy" else (1, 1)
    return penalty - (lam * np.log(out[y]).sum() + q * np.log(1 - out[~y]).sum()) / M


def gradient(name, weights, X, y, units, l2=0.0):
    weights = weights.astype(float)
    nudges = np.eye(len(weights)) * 1e-6
    return (
        np.array([loss(name, weights + e, X, y, units, l2) - loss(name, weights - e, X, y, units, l2) for e in nudges])
        / 2e-6
    )


def train(name, optimizer, weights, X, y, units, epochs, rate):
    weights = weights.astype(float)
    last, step, m, v = np.zeros_like(weights), np.full_like(weights, rate), 0, 0
    for t in range(1, epochs + 1):
        g = gradient(name, weights, X, y, units)
        if optimizer == "gradient_descent":
            weights -= rate * g
        elif optimizer == "adam":
            m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
            weights -= rate * (m / (1 - 0.9**t)) / (np.sqrt(v / (1 - 0.999**t)) + 1e-8)
        else:
            turn = g * last
            step = np.clip(step * np.select([turn > 0, turn < 0], [1.2, 0.5], 1), 1e-6, 50)
            last = np.where(turn < 0, 0, g)
            weights -= step * (np.sign(last) if optimizer == "rprop" else last)
    return weights
