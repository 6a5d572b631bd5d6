"""One classifier's result on one set of rows: any metric by name, with its interval."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.display import captioned_html
from imbalance_explorer.metrics.intervals import Blocks, around, resampled, wilson
from imbalance_explorer.metrics.table import METRICS, SCORE_METRICS, confusion, metric_named

LABELS = {name: metric.label for name, metric in (METRICS | SCORE_METRICS).items()} | {"brier": "Brier score"}
# The cells of (TP, FP, FN, TN) whose share of the two each rate is.
_RATES = {"tpr": (0, 2), "fnr": (2, 0), "tnr": (3, 1), "fpr": (1, 3)}
_BANDS = 64


class Scorecard(Mapping[str, float]):
    """`card["g_mean"]`, `card["roc_auc"]`, `card["5*FN + FP"]`, and `card.interval(...)` for each.

    `calibrate` gives the rows' probabilities, and is called only when they are needed. Intervals draw single rows
    and each of the `blocks`, and span them all. `how` says in words how the scores were got.
    """

    def __init__(
        self,
        y: BoolArray,
        scores: FloatArray,
        called: BoolArray,
        calibrate: Callable[[], FloatArray],
        blocks: tuple[Blocks, ...] = (),
        how: str = "",
    ) -> None:
        self.y, self.scores, self.called = y, scores, called
        self.counts = confusion(y, called)  # TP, FP, FN, TN
        self._calibrate, self.blocks, self.how = calibrate, blocks, how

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
        return name in list(self)

    def __iter__(self) -> Iterator[str]:
        return iter(LABELS)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        figures = ", ".join(f"{name}={self[name]:.3f}" for name in ("g_mean", "fnr", "fpr"))
        return f"Scorecard({figures}, ...) {self.how}".strip()

    def _repr_html_(self) -> str:
        return captioned_html(pd.DataFrame({"Value (95% interval)": self.texts()}), [self.how])

    def texts(self) -> dict[str, str]:
        """Every named metric's `text`, by label."""
        return {label: self.text(name) for name, label in LABELS.items()}

    def text(self, name: str) -> str:
        """Such as "0.812 (0.774–0.850)"."""
        return "{:.3f} ({:.3f}–{:.3f})".format(self[name], *self.interval(name))

    def interval(self, name: str) -> tuple[float, float]:
        """The metric's 95% interval."""
        estimate = self[name]
        if name in _RATES and not self.blocks:
            hits, others = self.counts[list(_RATES[name])]
            low, high = wilson(hits, hits + others)
            return float(low), float(high)
        if name == "brier" or name in SCORE_METRICS:
            return around(estimate, (self._banded(name, estimate, draws) for draws in self._bands[1]))
        return around(estimate, map(metric_named(name), self._draws))

    def lead_over(self, other: "Scorecard", name: str = "g_mean") -> tuple[float, float]:
        """The 95% interval of this card's metric minus the other's, paired on their shared rows."""
        metric = metric_named(name)
        # The axes are: not called by them, not called by us, negative.
        joints = (draws.reshape(-1, 2, 4) for draws in self._resampled(4 * ~other.called + self._cells, 8))
        leads = (metric(j.sum(axis=1)) - metric(j.reshape(-1, 2, 2, 2).sum(axis=2).reshape(-1, 4)) for j in joints)
        return around(self[name] - other[name], leads)

    def _resampled(self, cells: IntArray, size: int) -> list[FloatArray]:
        return [resampled(cells, size, blocks) for blocks in (None, *self.blocks)]

    @cached_property
    def _cells(self) -> IntArray:
        return np.uint8(2) * ~self.called + ~self.y

    @cached_property
    def _draws(self) -> list[FloatArray]:
        return self._resampled(self._cells, 4)

    @cached_property
    def _bands(self) -> tuple[IntArray, list[FloatArray]]:
        """Each row's cell, by class and by band of score from the highest down, and draws of their counts."""
        edges = np.unique([np.quantile(self.scores[rows], np.arange(_BANDS) / _BANDS) for rows in (self.y, ~self.y)])
        cells = 2 * (len(edges) - np.searchsorted(edges, self.scores, side="right")) + ~self.y
        return cells, self._resampled(cells, 2 * len(edges))

    def _banded(self, name: str, estimate: float, draws: FloatArray) -> FloatArray:
        cells = self._bands[0]
        seen = np.bincount(cells, minlength=draws.shape[1])
        counts = np.vstack([seen, draws])
        if name == "brier":
            errors = np.bincount(cells, (self.probabilities - self.y) ** 2, len(seen)) / np.maximum(seen, 1)
            return draws @ errors / (draws @ (seen > 0))
        values = SCORE_METRICS[name].of_curve(counts[:, 0::2].cumsum(axis=1), counts[:, 1::2].cumsum(axis=1))
        return np.clip(values[1:] + estimate - values[0], 0, 1)  # less the small shift that banding makes
