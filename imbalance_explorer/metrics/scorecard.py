"""One classifier's result on one set of rows: any metric by name, with its interval."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.display import captioned_html
from imbalance_explorer.metrics.intervals import around, resampled, wilson
from imbalance_explorer.metrics.table import METRICS, SCORE_METRICS, confusion, metric_named

LABELS = {name: metric.label for name, metric in (METRICS | SCORE_METRICS).items()} | {"brier": "Brier score"}
# The cells of (TP, FP, FN, TN) whose share of the two each rate is.
_RATES = {"tpr": (0, 2), "fnr": (2, 0), "tnr": (3, 1), "fpr": (1, 3)}
_BANDS = 64


class Scorecard(Mapping[str, float]):
    """`card["g_mean"]`, `card["roc_auc"]`, `card["5*FN + FP"]`, and `card.interval(...)` for each.

    `calibrate` gives the rows' probabilities, and is called only when they are needed. Rows of one of the
    `units` are not independent, so intervals resample them together.
    """

    def __init__(
        self,
        y: BoolArray,
        scores: FloatArray,
        called: BoolArray,
        calibrate: Callable[[], FloatArray],
        units: IntArray | None = None,
    ) -> None:
        self.y, self.scores, self.called = y, scores, called
        self.counts = confusion(y, called)  # TP, FP, FN, TN
        self._calibrate, self._units = calibrate, units

    @classmethod
    def of_counts(cls, counts: IntArray) -> "Scorecard":
        """For a classifier of which only (TP, FP, FN, TN) is known."""
        y, called = np.repeat([[True, False, True, False], [True, True, False, False]], counts, axis=1)
        return cls(y, called * 1.0, called, lambda: called * 1.0)

    @cached_property
    def probabilities(self) -> FloatArray:
        return self._calibrate()

    def __getitem__(self, name: str) -> float:
        if name == "brier":
            return float(np.mean((self.probabilities - self.y) ** 2))
        if name in SCORE_METRICS:
            return SCORE_METRICS[name].measure(self.y, self.scores)
        return float(metric_named(name)(self.counts))

    def __contains__(self, name: object) -> bool:
        return name in LABELS

    def __iter__(self) -> Iterator[str]:
        return iter(LABELS)

    def __len__(self) -> int:
        return len(LABELS)

    def __repr__(self) -> str:
        return f"Scorecard({', '.join(f'{name}={self[name]:.3f}' for name in ('g_mean', 'fnr', 'fpr'))}, ...)"

    def _repr_html_(self) -> str:
        return captioned_html(pd.DataFrame({"Value (95% interval)": self.texts()}), [])

    def texts(self) -> dict[str, str]:
        """Every named metric's `text`, by label."""
        return {label: self.text(name) for name, label in LABELS.items()}

    def text(self, name: str) -> str:
        """Such as "0.812 (0.774–0.850)"."""
        return "{:.3f} ({:.3f}–{:.3f})".format(self[name], *self.interval(name))

    def interval(self, name: str) -> tuple[float, float]:
        """The metric's 95% interval."""
        estimate = self[name]
        if name in _RATES and self._units is None:
            hits, others = self.counts[list(_RATES[name])]
            low, high = wilson(hits, hits + others)
            return float(low), float(high)
        if name == "brier" or name in SCORE_METRICS:
            return around(estimate, self._banded_draws(name, estimate))
        return around(estimate, metric_named(name)(self._draws))

    def lead_over(self, other: "Scorecard", name: str = "g_mean") -> tuple[float, float]:
        """The 95% interval of this card's metric minus the other's, paired on their shared rows."""
        metric = metric_named(name)
        joint = resampled(2 * self._cells + other.called, 8, self._units).reshape(-1, 2, 2, 2)
        ours = joint.sum(axis=3).reshape(-1, 4)  # the axes are: not called by us, negative, called by them
        theirs = joint.sum(axis=1)[:, :, ::-1].transpose(0, 2, 1).reshape(-1, 4)
        return around(self[name] - other[name], metric(ours) - metric(theirs))

    @cached_property
    def _cells(self) -> IntArray:
        return np.uint8(2) * ~self.called + ~self.y

    @cached_property
    def _draws(self) -> FloatArray:
        return resampled(self._cells, 4, self._units)

    @cached_property
    def _bands(self) -> tuple[IntArray, FloatArray]:
        """Each row's cell, by class and by band of score from the highest down, and draws of their counts."""
        edges = np.unique([np.quantile(self.scores[rows], np.arange(_BANDS) / _BANDS) for rows in (self.y, ~self.y)])
        cells = 2 * (len(edges) - np.searchsorted(edges, self.scores, side="right")) + ~self.y
        return cells, resampled(cells, 2 * len(edges), self._units)

    def _banded_draws(self, name: str, estimate: float) -> FloatArray:
        cells, draws = self._bands
        seen = np.bincount(cells, minlength=draws.shape[1])
        counts = np.vstack([seen, draws])
        if name == "brier":
            errors = np.bincount(cells, (self.probabilities - self.y) ** 2, len(seen)) / np.maximum(seen, 1)
            return draws @ errors / (draws @ (seen > 0))
        values = SCORE_METRICS[name].of_curve(counts[:, 0::2].cumsum(axis=1), counts[:, 1::2].cumsum(axis=1))
        return np.clip(values[1:] + estimate - values[0], 0, 1)  # less the small shift that banding makes
