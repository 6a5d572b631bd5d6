"""One member's scores, kept as whole 60,000ths.

That halves the pool, and makes a mean exact: a tie with the threshold falls the same way in any order of
summing, and in the report's script.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.ensembles.members import Member
from imbalance_explorer.errors import InputError
from imbalance_explorer.learners.table import Model
from imbalance_explorer.metrics.table import SCORE_METRICS, confusion
from imbalance_explorer.validation.partition import Partition

SCALE = 60_000


@dataclass(frozen=True, eq=False)
class Scored:
    member: Member
    out_of_fold: IntArray
    test: IntArray  # the mean of the voting models
    counts: IntArray  # (TP, FP, FN, TN) at 0.5, by fold
    roc_auc: FloatArray  # by fold

    @classmethod
    def of(cls, member: Member, partition: Partition, by_fit: Mapping[int, IntArray]) -> "Scored":
        """From the scores that each of the partition's `fits` gave its scored rows."""
        pairs = [(partition.y[fold.scored], by_fit[k][: len(fold.scored)]) for k, fold in enumerate(partition.folds)]
        tested = len(partition.test.scored)
        return cls(
            member,
            np.concatenate([scores for _, scores in pairs]),
            mean_over_folds([by_fit[k][-tested:] for k in partition.voters]) if tested else np.zeros(0, np.uint16),
            np.array([confusion(y, scores >= SCALE // 2) for y, scores in pairs]),
            np.array([SCORE_METRICS["roc_auc"].measure(y, scores.astype(np.float32)) for y, scores in pairs]),
        )


def integer_scores(X: FloatArray, model: Model) -> IntArray:
    """The model's scores in whole parts of SCALE, with a row for each learner that shares it."""
    scores = np.atleast_2d(model.scores(X))
    if not np.isfinite(scores).all():
        raise InputError("It gave scores that are not numbers.")
    return np.rint(scores.clip(0, 1) * SCALE).astype(np.uint16)


def mean_over_folds(scores: list[IntArray]) -> IntArray:
    return np.rint(np.mean(scores, axis=0)).astype(np.uint16)


def mean_over_members(scores: list[IntArray]) -> FloatArray:
    total = np.zeros(len(scores[0]), np.uint32)
    for column in scores:
        total += column
    return total / (len(scores) * SCALE)
