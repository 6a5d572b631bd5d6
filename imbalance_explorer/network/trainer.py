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
from imbalance_explorer.network.losses import LOSSES, Loss, loss_named, sigmoid
from imbalance_explorer.network.optimizers import fresh_memory, optimizer_named
from imbalance_explorer.network.tiles import Tiles, aligned
from imbalance_explorer.parallel import checkpoint

MAX_HIDDEN = 4096
_WORK_FOR_A_THREAD = 10_000_000  # rows × weights; below this, waking a thread costs more than it saves
_WORK_FOR_A_CALL = 5_000_000_000  # about a tenth of a second, after which Ctrl-C or a stop gets its turn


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
    """Full-batch training of a copy of `start`. `l2` and `warm_up` default to those that suit the loss.

    Soft counts have no slope once the outputs saturate, and a lopsided cost saturates them before the network
    has learned anything. So a typed formula begins as cross-entropy, with the output's bias moved by the
    formula's costs, and takes over from there.
    """

    def __init__(
        self,
        rows: Tiles,
        start: Network,
        loss: str,
        optimizer: str = "modified_rprop",
        l2: float | None = None,
        learning_rate: float | None = None,
        threads: int = 1,
        warm_up: int | None = None,
    ) -> None:
        if not (rows.positives and rows.negatives):
            raise InputError("Training needs rows of both classes.")
        size, units = len(start.weights), start.hidden
        if size != units * (rows.features + 2) + 1:
            raise InputError(f"The starting network was not made for {rows.features} features.")
        self.loss, self._optimizer = loss_named(loss), optimizer_named(optimizer)
        self.loss.constants(rows.positives, rows.negatives)  # refuses a formula that cannot rank these rows
        self.l2 = self.loss.penalty(rows.features, rows.positives + rows.negatives) if l2 is None else l2
        self.gradient = np.zeros(size, np.float32)  # the latest epoch's, penalty included
        self.epoch = 0

        self._rows, self._trained = rows, Network(start.weights.astype(np.float32), units)
        self._rate = float(learning_rate or self._optimizer.learning_rate)
        self._warm_up = self.loss.warm_up if warm_up is None else warm_up
        self._shift = self.loss.log_cost_ratio(rows.positives, rows.negatives) if self._warm_up else 0.0
        self._work = (rows.positives + rows.negatives) * size
        threads = max(1, min(threads, self._work // _WORK_FOR_A_THREAD))
        ends = np.cumsum(rows.shards[:, 1])
        cuts = [0, *np.searchsorted(ends, ends[-1] * np.arange(1, threads) / threads).tolist(), len(ends)]
        self._shares = [(aligned(scratch_size(units, size)), *shards) for shards in pairwise(cuts)]
        self._begin(LOSSES["cross_entropy"] if self._warm_up else self.loss)

    @property
    def network(self) -> Network:
        """A copy of the network as it stands."""
        weights = self._trained.weights.copy()
        weights[-1] += self._shift
        return Network(weights, self._trained.hidden)

    def run(self, epochs: int) -> Network:
        """Train for `epochs` more epochs. The result does not depend on how they are split over calls."""
        last = self.epoch + epochs
        if self.epoch < self._warm_up <= last:
            self._run_until(self._warm_up)
            self._trained, self._shift = self.network, 0.0
            self._begin(self.loss)
        self._run_until(last)
        return self.network

    def _begin(self, loss: Loss) -> None:
        """From here on follow this loss, with an optimiser that remembers nothing."""
        rows, weights, units = self._rows, self._trained.weights, self._trained.hidden
        penalty = np.full(len(weights), self.l2, np.float32)
        penalty[rows.features : -units - 1 : rows.features + 1] = penalty[-1] = 0  # biases go free
        program = loss.formula.program if loss.formula else np.empty((0, 2))
        memory = fresh_memory(self._optimizer, self._rate, len(weights))
        self._begun = self.epoch
        self._run = partial(
            run_epochs,
            *(rows.values, rows.shards, units),
            *(program, np.empty((len(program), 3)), *loss.constants(rows.positives, rows.negatives)),
            *(self._optimizer.code, self._rate, penalty, weights, self.gradient, memory),
            np.zeros((len(rows.shards), len(weights) + 2), np.float32),
        )

    def _run_until(self, last: int) -> None:
        own, *others = self._shares
        if others:
            with ThreadPoolExecutor(len(others)) as pool:
                while self.epoch < last:
                    checkpoint()
                    passes = [pool.submit(self._run, *share, 0, 0) for share in others]
                    self._run(*own, 0, 0)
                    for finished in passes:
                        finished.result()
                    self._run(own[0], 0, 0, self.epoch - self._begun, 1)
                    self.epoch += 1
        while self.epoch < last:
            checkpoint()
            count = min(last - self.epoch, 1 + _WORK_FOR_A_CALL // self._work)
            self._run(*own, self.epoch - self._begun, count)
            self.epoch += count


def train_network(
    rows: Tiles, loss: str, hidden: int = 7, epochs: int = 300, l2: float | None = None, seed: int | None = 0
) -> Network:
    """A whole fit with modified Rprop, from a random start."""
    return Trainer(rows, Network.random(rows.features, hidden, seed), loss, l2=l2).run(epochs)
