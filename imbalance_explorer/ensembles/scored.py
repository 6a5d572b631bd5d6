"""One member's scores, out of fold and on the test rows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.ensembles.blend import SCALE, mean_over_folds
from imbalance_explorer.ensembles.members import Member
from imbalance_explorer.learners.pipeline import Pipeline
from imbalance_explorer.metrics.table import SCORE_METRICS, confusion
from imbalance_explorer.validation.partition import Partition


@dataclass(frozen=True, eq=False)
class Scored:
    member: Member
    out_of_fold: IntArray
    test: IntArray  # the mean of the voting models
    counts: IntArray  # (TP, FP, FN, TN) at 0.5, by fold
    roc_auc: FloatArray  # by fold
    voters: tuple[Pipeline, ...] = ()  # the models that score test rows and new ones, if they were kept

    @classmethod
    def of(
        cls, member: Member, partition: Partition, by_fit: Mapping[int, IntArray], voters: tuple[Pipeline, ...] = ()
    ) -> "Scored":
        """From the scores that each of the partition's `fits` gave its scored rows."""
        pairs = [(partition.y[fold.scored], by_fit[k][: len(fold.scored)]) for k, fold in enumerate(partition.folds)]
        tested = len(partition.test.scored)
        return cls(
            member,
            np.concatenate([scores for _, scores in pairs]),
            mean_over_folds([by_fit[k][-tested:] for k in partition.voters]) if tested else np.zeros(0, np.uint16),
            np.array([confusion(y, scores >= SCALE // 2) for y, scores in pairs]),
            np.array([SCORE_METRICS["roc_auc"].measure(y, scores.astype(np.float32)) for y, scores in pairs]),
            voters,
        )
