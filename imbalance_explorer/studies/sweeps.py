"""A loss beside cross-entropy at several imbalance ratios (Aurelio, 2017, figures 4.1 to 4.12)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import IntArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.errors import InputError, listed
from imbalance_explorer.metrics.table import METRICS, confusion, metric_named
from imbalance_explorer.network.losses import loss_named
from imbalance_explorer.network.optimizers import optimizer_named
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network, Trainer
from imbalance_explorer.parallel import Stopped, never, run_tasks
from imbalance_explorer.sampling.samplings import minority
from imbalance_explorer.studies.arguments import real, several, whole_number
from imbalance_explorer.validation.partition import Partition
from imbalance_explorer.validation.plan import Pair
from imbalance_explorer.validation.stratified import thin_to_ratio

THESIS_RATIOS = {"satimage": (1, 2, 5, 9), "abalone_19": (1, 10, 50, 100)}
_POINTS = 160  # log-spaced; about 120 of them are distinct epochs out of 5000
_KEYS = ["ratio", "loss", "seed", "part", "epoch"]


@dataclass(frozen=True, eq=False)
class Sweep:
    """`curves` has a row for each ratio, loss, seed, part and epoch.

    Its `score` is the value of `metric`, beside `tpr` and `tnr`. A part is "training" or "validation".
    """

    dataset: str
    loss: str
    metric: str
    curves: pd.DataFrame
    notes: tuple[str, ...] = ()  # how it was validated, and which ratios the rows could not reach

    @property
    def final(self) -> pd.DataFrame:
        """The rows of the last epoch."""
        return self.curves[self.curves["epoch"] == self.curves["epoch"].max()].reset_index(drop=True)


def default_ratios(data: Dataset) -> tuple[float, ...]:
    """The thesis's, or else up to four from balance to the data's own ratio.

    Mildly imbalanced data goes on to 1:10, as far as that leaves ten minority rows.
    """
    if data.name in THESIS_RATIOS:
        return THESIS_RATIOS[data.name]
    rare = minority(data.y)[1]
    common = len(data.y) - rare
    top = max(common // rare, min(common // 15, 10), 2)  # two thirds of the rows train
    return tuple(np.unique(np.geomspace(1, top, 4).round()).tolist())


def sweep(
    data: Dataset,
    loss: str = "g_mean",
    ratios: Sequence[float] | None = None,
    seeds: int = 3,
    epochs: int = 5000,
    n_jobs: int | None = -1,
    random_state: int = 0,
    *,
    metric: str | None = None,
    hidden: int = 1,
    optimizer: str = "modified_rprop",
    stopped: Stopped = never,
) -> Sweep:
    """Train on `loss` and on cross-entropy, from the same start and rows, at each ratio and seed.

    A ratio is the majority rows for each minority row in training. A third of the rows validates, and is
    never thinned. `metric` defaults to the loss's own, and to G-mean for the cross-entropies. Once
    `stopped()`, the result holds the runs that had started.

    Returns
    -------
    The `Sweep`. A ratio that the training rows cannot come within a tenth of is left out, and named in its `notes`.

    Raises
    ------
    InputError : for an unknown name, a number out of range, or if no ratio can be reached.

    Examples
    --------
    >>> import imbalance_explorer as ie
    >>> sweep(ie.load("glass"), "f1", ratios=[1, 5], seeds=2, epochs=100).final.shape
    (16, 8)
    """
    own_metric = loss if loss_named(loss).formula else "g_mean"
    metric = metric or own_metric
    metric_named(metric), optimizer_named(optimizer)
    asked = ratios is not None
    ratios = several("ratios", default_ratios(data) if ratios is None else ratios, partial(real, least=1))
    first = whole_number("random_state", random_state, least=0)
    marks = np.unique(np.geomspace(1, whole_number("epochs", epochs), _POINTS).round().astype(int))
    splits = {seed: Partition.of(data, 0, 1 / 3, seed) for seed in range(first, first + whole_number("seeds", seeds))}
    notes = [splits[first].how("test", "Validated")]
    if asked and (beyond := [r for r in ratios if not all(_can_reach(split, r) for split in splits.values())]):
        rare = minority(y := data.y[splits[first].test.training])[1]
        notes.append(
            f"With {len(y) - rare:,} majority rows to train on, no whole number of minority rows gives "
            f"{listed([f'1 : {ratio:,g}' for ratio in beyond])}, so that is left out."
        )
        if not (ratios := tuple(ratio for ratio in ratios if ratio not in beyond)):
            raise InputError(f"{notes[-1]} Choose a smaller ratio.")
    run = partial(_curves, loss, metric, whole_number("hidden", hidden), optimizer, marks)
    tasks = (partial(run, ratio, splits[seed]) for ratio in ratios for seed in splits)
    frames = list(run_tasks(tasks, n_jobs, stopped)) or [pd.DataFrame(columns=[*_KEYS, "score", "tpr", "tnr"])]
    return Sweep(data.name, loss, metric, pd.concat(frames).sort_values(_KEYS, ignore_index=True), tuple(notes))


def _can_reach(partition: Partition, ratio: float) -> bool:
    y = partition.y[partition.test.training]
    kept = y[thin_to_ratio(y, ratio, partition.seed)]
    return abs((len(kept) / minority(kept)[1] - 1) / ratio - 1) <= 0.1


def _curves(
    loss: str,
    metric: str,
    hidden: int,
    optimizer: str,
    marks: IntArray,
    ratio: float,
    partition: Partition,
) -> pd.DataFrame:
    (training, validation), y, seed = partition.test, partition.y, partition.seed
    training = training[thin_to_ratio(y[training], ratio, seed)]
    encoder, *encoded = partition.encoded(Pair(training, validation))
    parts = {"training": (encoded[0], y[training]), "validation": (encoded[1], y[validation])}
    tiles, start = Tiles(*parts["training"]), Network.random(encoder.width, hidden, seed)
    measures = {"score": metric_named(metric), "tpr": METRICS["tpr"], "tnr": METRICS["tnr"]}
    frames = []
    for name in dict.fromkeys(["cross_entropy", loss]):
        trainer = Trainer(tiles, start, name, optimizer, l2=0)
        networks = [Network(trainer.run(mark - trainer.epoch).weights.copy(), hidden) for mark in marks.tolist()]
        for part, (X, y) in parts.items():
            counts = confusion(y, np.array([network.logits(X) >= 0 for network in networks]))
            keys = dict(zip(_KEYS, (ratio, name, seed, part, marks), strict=True))
            frames.append(pd.DataFrame(keys | {key: measure(counts) for key, measure in measures.items()}))
    return pd.concat(frames)
