"""The rows that a member learns from."""

from dataclasses import dataclass, field

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.learners.trees.bins import Bins


@dataclass(eq=False)
class TrainingRows:
    """One fold's training rows, encoded and resampled. Every learner on that sampling shares it."""

    X: FloatArray
    y: BoolArray
    _bins: Bins | None = field(default=None, init=False)

    @property
    def bins(self) -> Bins:
        # Not a cached_property: on Python 3.11 that holds one lock across all instances.
        if self._bins is None:
            self._bins = Bins.of(self.X)
        return self._bins
