"""Two-dimensional sets whose imbalance and overlap can be adjusted."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.labelling import label
from imbalance_explorer.data.limits import check_shape
from imbalance_explorer.data.reading.files import read_table
from imbalance_explorer.errors import DataError, quoted

Points = tuple[FloatArray, BoolArray]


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


def _moons(positives: int, negatives: int, separation: float, rng: np.random.Generator) -> Points:
    y = np.arange(positives + negatives) < positives
    arcs = _on_circle(rng.uniform(0, np.pi, len(y))) - [0.5, 0.25]
    # At their closest the arcs are half a radius apart, and along most of their length nearly a whole one.
    return np.where(y, -1, 1)[:, None] * arcs * 1.5 * separation + rng.standard_normal((len(y), 2)), y


def _rings(positives: int, negatives: int, separation: float, rng: np.random.Generator) -> Points:
    y = np.arange(positives + negatives) < positives
    radii = np.where(y, 2, 2 + separation)[:, None]
    return radii * _on_circle(rng.uniform(0, 2 * np.pi, len(y))) + rng.standard_normal((len(y), 2)), y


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
}


def synthetic(shape: str, rows: int = 2000, ratio: float = 10.0, separation: float = 2.0, seed: int = 0) -> Dataset:
    """Draw `rows` points in random order, with `ratio` negatives for each positive."""
    if shape not in SHAPES:
        raise DataError(f"There is no shape {quoted(shape)}. The shapes are {', '.join(SHAPES)}.")
    if not (rows >= 2 and ratio > 0 and 0 <= separation < np.inf):
        raise DataError("A synthetic set needs at least 2 rows, a ratio above 0 and a separation of 0 or more.")
    check_shape(rows, 3)
    rng = np.random.default_rng(seed)
    positives = min(max(round(rows / (1 + ratio)), 1), rows - 1)
    X, y = SHAPES[shape].points(positives, rows - positives, separation, rng)
    frame = pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "class": np.where(y, "positive", "negative")})
    table = read_table(frame.iloc[rng.permutation(rows)], shape)
    return label(replace(table, target="class"), Choices(positive=("positive",)))
