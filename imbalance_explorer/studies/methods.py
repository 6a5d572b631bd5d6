"""The methods that a comparison sets side by side. All train the same network."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.metrics.formula import FormulaError
from imbalance_explorer.metrics.table import METRICS, SCORE_METRICS, ScoreMetric, typed_formula
from imbalance_explorer.network.losses import LOSSES
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network
from imbalance_explorer.sampling.ramoboost import Committee, RAMOBoost
from imbalance_explorer.sampling.samplings import Rows, adasyn, apply_sampler, smote, undersample, without_tomek_links
from imbalance_explorer.sampling.wilson import WeightedWilsonEditing

Train = Callable[[Tiles, int], Network]  # from rows and a seed
Learner = Callable[[Train], Network | Committee]
# The work that all hidden sizes and penalties share, from encoded rows, labels, a seed and SMOTE's percent.
Prepare = Callable[[FloatArray, BoolArray, int, int | None], Learner]
Resample = Callable[[FloatArray, BoolArray, int, int | None], Rows]  # from the same


def _as_given(X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Rows:
    return X, y


def _undersample(X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Rows:
    return undersample(X, y, seed)


def _adasyn(X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Rows:
    return adasyn(X, y, seed)


def _smote_tomek(X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Rows:
    return without_tomek_links(*smote(X, y, seed, percent))


def _wwe(X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Rows:
    # Five neighbours, as SMOTE has. The usual three make a slightly weaker baseline.
    return apply_sampler(WeightedWilsonEditing(n_neighbors=5), X, y)


def _ramoboost(X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Learner:
    return partial(RAMOBoost(X, y, percent).boost, seed=seed)


@dataclass(frozen=True)
class _OneNetwork:
    """Equal for equal resamplings, so that methods can share its work."""

    resample: Resample

    def __call__(self, X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Learner:
        tiles = Tiles(*self.resample(X, y, seed, percent))
        return lambda train: train(tiles, seed)


@dataclass(frozen=True)
class Method:
    """How the rows are resampled, the loss, and whether the threshold is `moved` from 0.5 to the prior."""

    label: str
    resample: Resample = _as_given
    loss: str = "cross_entropy"
    moved: bool = False
    boosted: bool = False

    @property
    def prepare(self) -> Prepare:
        return _ramoboost if self.boosted else _OneNetwork(self.resample)

    @property
    def resamples(self) -> bool:
        return self.resample is not _as_given


@dataclass(frozen=True)
class RawMetric:
    """A score of the network's outputs taken as probabilities, with no recalibration."""

    label: str
    of_scores: Callable[[BoolArray, FloatArray], float]
    higher_is_better: bool = False

    def measure(self, y: BoolArray, logits: FloatArray) -> float:
        return self.of_scores(y, expit(logits.astype(float)))


def brier(y: BoolArray, probabilities: FloatArray) -> float:
    return float(np.mean(np.square(probabilities - y)))


# The metrics of a comparison that need no threshold.
OUTPUT_METRICS: dict[str, ScoreMetric | RawMetric] = {**SCORE_METRICS, "brier": RawMetric("Brier score", brier)}
BASELINES = {
    "cross_entropy": Method(LOSSES["cross_entropy"].label),
    "smote": Method("SMOTE", smote),
    "smote_tomek": Method("SMOTE + Tomek links", _smote_tomek),
    "wwe": Method("Weighted Wilson's Editing", _wwe),
    "ramoboost": Method("RAMOBoost", boosted=True),
}
METHODS = {
    **BASELINES,
    "undersampling": Method("Undersampling", _undersample),
    "adasyn": Method("ADASYN", _adasyn),
    "moved_threshold": Method("Moved threshold", moved=True),
    **{name: Method(loss.label, loss=name) for name, loss in LOSSES.items()},
}
REMEDIES = {name: method for name, method in METHODS.items() if not method.boosted}  # one network, so it can be watched
_PLAIN_NAMES = {"none": "cross_entropy", "weights": "weighted_cross_entropy"}


def method_named(name: str, known: Mapping[str, Method] = METHODS) -> Method:
    """The method of that name, or else the loss made from the metric or the formula that it spells."""
    if (name := _PLAIN_NAMES.get(name, name)) in known:
        return known[name]
    if name in METRICS:
        return Method(f"{METRICS[name].label} loss", loss=METRICS[name].formula.text)
    if name in OUTPUT_METRICS:
        raise FormulaError(f"{name} cannot be a loss: it is not a formula over the confusion matrix.")
    return Method(name, loss=typed_formula(name, "method", list(known)).text)


def remedy_named(name: str) -> Method:
    return method_named(name, REMEDIES)


def own_loss(metric: str) -> str:
    """The method that the thesis proposes for a metric: its own loss, where it has one."""
    return "weighted_cross_entropy" if metric in OUTPUT_METRICS else metric


def default_methods(metric: str) -> list[str]:
    return list(dict.fromkeys([*BASELINES, "moved_threshold", "weighted_cross_entropy", own_loss(metric)]))
