"""One member as fitted on one fold: the steps that encode a table, and the model that reads the result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from imbalance_explorer.arrays import FloatArray, Rows


class Model(Protocol):
    def scores(self, X: np.ndarray) -> FloatArray:
        """A score in [0, 1] for each row; or a row of them for each learner that shares this fit."""


class Step(Protocol):
    def transform(self, X: np.ndarray, /) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Pipeline:
    """The first step reads the table. Pipelines of one fold share the very same step objects."""

    steps: tuple[Step, ...]
    model: Model
    row: int = 0  # of the model's scores


def scores_of(pipelines: Sequence[Pipeline], X: Rows) -> Iterator[FloatArray]:
    """Each pipeline's scores. A step or a model that several share runs once."""
    done: dict[int, np.ndarray] = {}
    for pipeline in pipelines:
        encoded = X
        for step in pipeline.steps:
            if id(step) not in done:
                done[id(step)] = step.transform(encoded)
            encoded = done[id(step)]
        if id(pipeline.model) not in done:
            done[id(pipeline.model)] = np.atleast_2d(pipeline.model.scores(encoded))
        yield done[id(pipeline.model)][pipeline.row]
