"""Chosen members as models, for scoring new rows. They hold no training table."""

from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import FloatArray, Rows
from imbalance_explorer.ensembles.blend import Blend, integer_scores, mean_over_folds
from imbalance_explorer.learners.pipeline import Pipeline, scores_of

_CHUNK = 32_768


@dataclass(frozen=True, eq=False)
class FittedMix:
    """Scores a row exactly as the pool scores its test rows. Each of the `voters` has a pipeline for each member."""

    voters: tuple[tuple[Pipeline, ...], ...]
    blend: Blend

    def scores(self, X: Rows) -> FloatArray:
        chunks = (self._scores(X[start : start + _CHUNK]) for start in range(0, len(X), _CHUNK))
        return np.concatenate([np.zeros(0), *chunks])

    def _scores(self, X: Rows) -> FloatArray:
        by_voter = [[integer_scores(scores) for scores in scores_of(voter, X)] for voter in self.voters]
        return self.blend([mean_over_folds(member) for member in zip(*by_voter, strict=True)])
