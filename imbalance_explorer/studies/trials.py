"""One split of one dataset: encode it once, then train and score every method and candidate on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from time import thread_time
from typing import NamedTuple

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.metrics.table import Metric, ScoreMetric, confusion, metric_named
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network, train_network
from imbalance_explorer.studies.methods import OUTPUT_METRICS, Learner, Prepare, RawMetric, method_named
from imbalance_explorer.studies.protocol import Candidate
from imbalance_explorer.validation.partition import Partition
from imbalance_explorer.validation.plan import Pair

Wanted = Mapping[str, Sequence[Candidate]]  # by method


class Round(NamedTuple):
    """One pair of a repeat's partition."""

    repeat: int
    fold: int | None  # None for the repeat's own training and test parts
    partition: Partition
    pair: Pair
    seed: int


class Outcome(NamedTuple):
    scores: dict[str, float]  # by metric
    counts: IntArray
    seconds: float


Outcomes = dict[tuple[str, Candidate], Outcome]


def any_metric(name: str) -> Metric | ScoreMetric | RawMetric:
    """A metric of the scores or of the confusion matrix, or a typed formula."""
    return OUTPUT_METRICS.get(name) or metric_named(name)


@dataclass(frozen=True, eq=False)
class Trials:
    """What all the splits of a dataset have in common."""

    smote_percent: int | None
    metrics: Sequence[str]
    epochs: int

    def run(self, split: Round, wanted: Wanted) -> tuple[Round, Outcomes]:
        """The outcomes on the held-out rows."""
        _load_compiled_code()
        _, X, new_X = split.partition.encoded(split.pair)
        y, new_y = (split.partition.y[rows] for rows in split.pair)
        prior = np.log(y.sum() / (~y).sum())

        # Methods share what they can, but each is charged for all that it would have needed alone. The
        # clock is this thread's processor time, which leaves out waiting for other threads.
        @cache
        def prepared(prepare: Prepare) -> tuple[Learner, float]:
            start = thread_time()
            return prepare(X, y, split.seed, self.smote_percent), thread_time() - start

        @cache
        def fitted(prepare: Prepare, loss: str, candidate: Candidate) -> tuple[FloatArray, float]:
            learner, seconds = prepared(prepare)
            start = thread_time()
            return learner(partial(self._train, loss, candidate)).logits(new_X), seconds + thread_time() - start

        outcomes = {}
        for name, candidates in wanted.items():
            method = method_named(name)
            for candidate in candidates:
                logits, seconds = fitted(method.prepare, method.loss, candidate)
                counts = confusion(new_y, logits >= (prior if method.moved else 0))
                scores = {metric: _score(metric, new_y, logits, counts) for metric in self.metrics}
                outcomes[name, candidate] = Outcome(scores, counts, seconds)
        return split, outcomes

    def _train(self, loss: str, candidate: Candidate, rows: Tiles, seed: int) -> Network:
        return train_network(rows, loss, candidate.hidden, self.epochs, candidate.l2, seed)


def _score(name: str, y: BoolArray, logits: FloatArray, counts: IntArray) -> float:
    metric = any_metric(name)
    return float(metric(counts) if isinstance(metric, Metric) else metric.measure(y, logits))


@cache
def _load_compiled_code() -> None:
    """Otherwise the first method to run in a process would be charged for it."""
    train_network(Tiles(np.eye(2), np.array([True, False])), "cross_entropy", epochs=1)
