"""Fitted linear models and networks, as plain arrays."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.learners.checks import require, require_array, require_number
from imbalance_explorer.network.trainer import Network


@dataclass(frozen=True, eq=False)
class Linear:
    weights: FloatArray
    intercept: float

    def scores(self, X: FloatArray) -> FloatArray:
        return expit(np.einsum("ij,j->i", X, self.weights) + self.intercept)  # @ would copy X to 64 bits

    def check(self, width: int) -> None:
        require_array(self.weights, np.float64, (width,), "a linear model's weights")
        require_number(self.intercept, "a linear model's intercept")


class MemberNetwork(Network):
    def check(self, width: int) -> None:
        require(isinstance(self.hidden, int) and self.hidden > 0, "a network's size")
        require_array(self.weights, np.float32, (self.hidden * (width + 2) + 1,), "a network's weights")
