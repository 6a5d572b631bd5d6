"""The methods that a comparison sets side by side. All train the same network."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from imblearn.under_sampling import TomekLinks

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.metrics.formula import FormulaError
from imbalance_explorer.metrics.table import METRICS, SCORE_METRICS, typed_formula
from imbalance_explorer.network.losses import LOSSES
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network
from imbalance_explorer.sampling.ramoboost import Committee, RAMOBoost
from imbalance_explorer.sampling.samplings import apply_sampler, smote
from imbalance_explorer.sampling.wilson import WeightedWilsonEditing

Train = Callable[[Tiles, int], Network]  # from rows and a seed
Learner = Callable[[Train], Network | Committee]
# The work that all hidden sizes and penalties share, from encoded rows, labels, a seed and SMOTE's percent.
Prepare = Callable[[FloatArray, BoolArray, int, int | None], Learner]


def _plain(X: FloatArray, y: BoolArray, seed: int, percent: int | None = None) -> Learner:
    tiles = Tiles(X, y)
    return lambda train: train(tiles, seed)


def _smote(X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Learner:
    return _plain(*smote(X, y, seed, percent), seed)


def _smote_tomek(X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Learner:
    return _plain(*apply_sampler(TomekLinks(sampling_strategy="all"), *smote(X, y, seed, percent)), seed)


def _wwe(X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Learner:
    # Five neighbours, as SMOTE has. The usual three make a slightly weaker baseline.
    return _plain(*apply_sampler(WeightedWilsonEditing(n_neighbors=5), X, y), seed)


def _ramoboost(X: FloatArray, y: BoolArray, seed: int, percent: int | None) -> Learner:
    return partial(RAMOBoost(X, y, percent).boost, seed=seed)


@dataclass(frozen=True)
class Method:
    """How the rows are prepared, the loss, and whether the threshold is `moved` from 0.5 to the prior."""

    label: str
    prepare: Prepare = _plain
    loss: str = "cross_entropy"
    moved: bool = False


BASELINES = {
    "cross_entropy": Method(LOSSES["cross_entropy"].label),
    "smote": Method("SMOTE", _smote),
    "smote_tomek": Method("SMOTE + Tomek links", _smote_tomek),
    "wwe": Method("Weighted Wilson's Editing", _wwe),
    "ramoboost": Method("RAMOBoost", _ramoboost),
}
METHODS = {
    **BASELINES,
    "moved_threshold": Method("Moved threshold", moved=True),
    **{name: Method(loss.label, loss=name) for name, loss in LOSSES.items()},
}


def method_named(name: str) -> Method:
    """The method of that name, or else the loss made from the metric or the formula that it spells."""
    if name in METHODS:
        return METHODS[name]
    if name in METRICS:
        return Method(f"{METRICS[name].label} loss", loss=METRICS[name].formula.text)
    if name in SCORE_METRICS:
        raise FormulaError(f"{name} cannot be a loss: it is not a formula over the confusion matrix.")
    return Method(name, loss=typed_formula(name, "method", list(METHODS)).text)


def own_loss(metric: str) -> str:
    """The method that the thesis proposes for a metric: its own loss, where it has one."""
    return "weighted_cross_entropy" if metric in SCORE_METRICS else metric


def default_methods(metric: str) -> list[str]:
    return list(dict.fromkeys([*BASELINES, "moved_threshold", "weighted_cross_entropy", own_loss(metric)]))
