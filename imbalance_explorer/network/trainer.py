"""A network in training. It can be paused and resumed, so fits, live views and studies share one loop."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.errors import InputError
from imbalance_explorer.network.epochs import run_epochs
from imbalance_explorer.network.kernel import scratch_size
from imbalance_explorer.network.losses import loss_named, sigmoid
from imbalance_explorer.network.optimizers import fresh_memory, optimizer_named
from imbalance_explorer.network.tiles import Tiles, aligned

_WORK_FOR_A_THREAD = 10_000_000  # rows × weights; below this, waking a thread costs more than it saves
_WORK_FOR_A_CALL = 5_000_000_000  # about a tenth of a second, after which Ctrl-C gets its turn


@dataclass(frozen=True, eq=False)
class Network:
    """One hidden layer of sigmoid units and a sigmoid output. See `kernel` for the order of the weights."""

    weights: FloatArray
    hidden: int

    @classmethod
    def random(cls, features: int, hidden: int, seed: int | None, spread: float = 0.3) -> "Network":
        """Weights uniform in ±spread."""
        size = hidden * (features + 2) + 1
        return cls(np.random.default_rng(seed).uniform(-spread, spread, size).astype(np.float32), hidden)

    def logits(self, X: FloatArray) -> FloatArray:
        """The output before its sigmoid. A row is called positive at 0 or more."""
        first, second = (self.weights[: -self.hidden - 1].reshape(self.hidden, -1), self.weights[-self.hidden - 1 :])
        activations = first[:, :-1] @ X.T
        activations += first[:, -1:]
        return second[:-1] @ sigmoid(activations) + second[-1]

    def scores(self, X: FloatArray) -> FloatArray:
        return sigmoid(self.logits(X))


class Trainer:
    """Full-batch training of a copy of `start`. `l2=None` takes the penalty that suits the loss."""

    def __init__(
        self,
        rows: Tiles,
        start: Network,
        loss: str,
        optimizer: str = "modified_rprop",
        l2: float | None = None,
        learning_rate: float | None = None,
        threads: int = 1,
    ) -> None:
        if not (rows.positives and rows.negatives):
            raise InputError("Training needs rows of both classes.")
        size, units = len(start.weights), start.hidden
        if size != units * (rows.features + 2) + 1:
            raise InputError(f"The starting network was not made for {rows.features} features.")
        self.loss, chosen = loss_named(loss), optimizer_named(optimizer)
        self.network = Network(start.weights.astype(np.float32), units)
        self.gradient = np.zeros(size, np.float32)  # the latest epoch's, penalty included
        self.epoch = 0

        penalty = np.full(size, self.loss.l2 if l2 is None else l2, np.float32)
        penalty[rows.features : -units - 1 : rows.features + 1] = penalty[-1] = 0  # biases go free
        program = self.loss.formula.program if self.loss.formula else np.empty((0, 2))
        rate = float(learning_rate or chosen.learning_rate)
        self._run = partial(
            run_epochs,
            *(rows.values, rows.shards, units),
            *(program, np.empty((len(program), 3)), *self.loss.constants(rows.positives, rows.negatives)),
            *(chosen.code, rate, penalty, self.network.weights, self.gradient, fresh_memory(chosen, rate, size)),
            np.zeros((len(rows.shards), size + 2), np.float32),
        )
        self._work = (rows.positives + rows.negatives) * size
        threads = max(1, min(threads, self._work // _WORK_FOR_A_THREAD))
        ends = np.cumsum(rows.shards[:, 1])
        cuts = [0, *np.searchsorted(ends, ends[-1] * np.arange(1, threads) / threads).tolist(), len(ends)]
        self._shares = [(aligned(scratch_size(units, size)), *shards) for shards in pairwise(cuts)]

    def run(self, epochs: int) -> Network:
        """Train for `epochs` more epochs. The result does not depend on how they are split over calls."""
        last = self.epoch + epochs
        own, *others = self._shares
        if others:
            with ThreadPoolExecutor(len(others)) as pool:
                for self.epoch in range(self.epoch + 1, last + 1):  # noqa: B020
                    passes = [pool.submit(self._run, *share, 0, 0) for share in others]
                    self._run(*own, 0, 0)
                    for finished in passes:
                        finished.result()
                    self._run(own[0], 0, 0, self.epoch - 1, 1)
        while self.epoch < last:
            count = min(last - self.epoch, 1 + _WORK_FOR_A_CALL // self._work)
            self._run(*own, self.epoch, count)
            self.epoch += count
        return self.network


def train_network(
    rows: Tiles, loss: str, hidden: int = 7, epochs: int = 300, l2: float | None = None, seed: int | None = 0
) -> Network:
    """A whole fit with modified Rprop, from a random start."""
    return Trainer(rows, Network.random(rows.features, hidden, seed), loss, l2=l2).run(epochs)
