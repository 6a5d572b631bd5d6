"""Two-dimensional sets whose imbalance and overlap can be adjusted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.labelling import label
from imbalance_explorer.data.limits import check_shape
from imbalance_explorer.data.reading.files import read_table
from imbalance_explorer.errors import DataError, quoted, suggestion

Points = tuple[FloatArray, BoolArray]
WRONG_LABELS = 0.15  # of the rarer class, in the noisy shape


def gaussian_points(positives: int, negatives: int, separation: float, rng: np.random.Generator) -> Points:
    """Draw two unit Gaussians whose means lie `separation` apart on the diagonal. Positives come first."""
    y = np.arange(positives + negatives) < positives
    means = np.where(y, 1, -1)[:, None] * separation / (2 * np.sqrt(2))
    return means + rng.standard_normal((len(y), 2)), y


def bayes_boundary(separation: float, prior: float) -> float:
    """Return the c of the line x1 + x2 = c, above which a positive is the likelier.

    `prior` is the share of positives. The log likelihood ratio is separation × (x1 + x2) / √2.
    """
    log_odds = np.log((1 - prior) / prior)
    if separation == 0:
        return float(np.copysign(np.inf, log_odds)) if log_odds else 0.0
    return float(np.sqrt(2) * log_odds / separation)


def true_probability(points: FloatArray, separation: float, prior: float) -> FloatArray:
    """The chance that each point of the two Gaussians is positive, where `prior` is the share of positives."""
    return expit(separation * points.sum(axis=1) / np.sqrt(2) + logit(prior))


def _moons(positives: int, negatives: int, separation: float, rng: np.random.Generator) -> Points:
    y = np.arange(positives + negatives) < positives
    arcs = _on_circle(rng.uniform(0, np.pi, len(y))) - [0.5, 0.25]
    # At their closest the arcs are half a radius apart, and along most of their length nearly a whole one.
    return np.where(y, -1, 1)[:, None] * arcs * 1.5 * separation + rng.standard_normal((len(y), 2)), y


def _rings(positives: int, negatives: int, separation: float, rng: np.random.Generator) -> Points:
    y = np.arange(positives + negatives) < positives
    radii = np.where(y, 2, 2 + separation)[:, None]
    return radii * _on_circle(rng.uniform(0, 2 * np.pi, len(y))) + rng.standard_normal((len(y), 2)), y


def _clusters(positives: int, negatives: int, separation: float, rng: np.random.Generator) -> Points:
    """On a grid of three by three, the positives hold the corners, each smaller than the last."""
    y = np.arange(positives + negatives) < positives
    corners = np.array([[1, 1], [-1, -1], [-1, 1], [1, -1]])[
        np.searchsorted([0.4, 0.7, 0.9], np.linspace(0, 1, positives))
    ]
    between = rng.choice([[0, 0], [0, 1], [0, -1], [1, 0], [-1, 0]], negatives)
    return np.vstack([corners, between]) * 1.5 * separation + rng.standard_normal((len(y), 2)), y


def _noisy(positives: int, negatives: int, separation: float, rng: np.random.Generator) -> Points:
    """Two Gaussians, where some of the rarer class and as many of the other have swapped labels."""
    X, y = gaussian_points(positives, negatives, 1.5 * separation, rng)
    swapped = int(WRONG_LABELS * min(positives, negatives))
    X[:swapped], X[positives : positives + swapped] = X[positives : positives + swapped].copy(), X[:swapped].copy()
    return X, y


def _on_circle(angles: FloatArray) -> FloatArray:
    return np.column_stack([np.cos(angles), np.sin(angles)])


@dataclass(frozen=True)
class Shape:
    """A set's noise has unit variance, so `separation` is about the classes' distance in its terms."""

    title: str
    points: Callable[[int, int, float, np.random.Generator], Points]


SHAPES = {
    "gaussians": Shape("Two Gaussians", gaussian_points),
    "moons": Shape("Moons", _moons),
    "rings": Shape("Rings", _rings),
    "clusters": Shape("Small clusters", _clusters),
    "noisy": Shape("Noisy labels", _noisy),
}


def synthetic(shape: str, rows: int = 2000, ratio: float = 10.0, separation: float = 2.0, seed: int = 0) -> Dataset:
    """Draw `rows` points in random order, with `ratio` negatives for each positive.

    The shapes are "gaussians", "moons", "rings", "clusters" and "noisy".

    Returns
    -------
    A `Dataset` with the features x1 and x2.

    Raises
    ------
    DataError : if the shape is unknown, or a number is out of range.
    """
    if shape not in SHAPES:
        raise DataError(f"There is no shape {quoted(shape)}. {suggestion(shape, SHAPES)}")
    if not (rows >= 2 and ratio > 0 and 0 <= separation < np.inf):
        raise DataError("A synthetic set needs at least 2 rows, a ratio above 0 and a separation of 0 or more.")
    check_shape(rows, 3)
    rng = np.random.default_rng(seed)
    positives = min(max(round(rows / (1 + ratio)), 1), rows - 1)
    X, y = SHAPES[shape].points(positives, rows - positives, separation, rng)
    frame = pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "class": np.where(y, "positive", "negative")})
    table = read_table(frame.iloc[rng.permutation(rows)], shape)
    return label(replace(table, target="class"), Choices(positive=("positive",), groups=False, time=False))
