"""The learners of the pool. To add one, add a line to `LEARNERS`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from imbalance_explorer.learners.boosting.rounds import Recipe, run_rounds
from imbalance_explorer.learners.boosting.stopping import boost
from imbalance_explorer.learners.encodings.table import BINNED, QUANTILES, SPLINES, Encoding
from imbalance_explorer.learners.kinds import AS_GIVEN, EVERY, Kind
from imbalance_explorer.learners.linear import logistic, papers_logistic
from imbalance_explorer.learners.networks import network
from imbalance_explorer.learners.pipeline import Model
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.learners.trees import classic as trees
from imbalance_explorer.learners.trees.dynamic import SELECTORS
from imbalance_explorer.learners.trees.kernel import grow
from imbalance_explorer.network.losses import LOSSES
from imbalance_explorer.sampling.samplings import SAMPLINGS

Fit = Callable[[TrainingRows, int], Model]
PLAIN = ("none",)


@dataclass(frozen=True)
class Learner:
    """Learners with the same `fit` share one fit, and read their own `row` of its scores."""

    label: str
    family: str  # for colour and shape on the plane
    fit: Fit
    cost: float  # its time, roughly, against the other learners; cheap ones are trained first
    seed_key: str  # users' numbers follow from it, so it must never change; the same for learners that share a fit
    encodings: tuple[Encoding, ...] = ()  # with none, it reads standardised numbers and indicators
    samplings: tuple[str, ...] = tuple(SAMPLINGS)  # those that it is crossed with unless the user names others
    resampled: bool = True  # whether it takes those that the user names
    row: int = 0


_PAPER = {
    "logistic_regression": Learner("Logistic regression", "Linear", papers_logistic, 1, "Logistic regression"),
    "adaboost": Learner("AdaBoost", "Boosting", trees.adaboost, 2, "adaboost"),
    "calibrated_adaboost": Learner(
        "Calibrated AdaBoost", "Boosting", trees.calibrated_adaboost, 6, "CalibratedAdaBoost"
    ),
    "gradient_boosting": Learner("Gradient boosting", "Boosting", trees.gradient_boosting, 8, "gradient_boosting"),
    "bagging": Learner("Bagging", "Forests", trees.bagging, 4, "bagging"),
    "random_forest": Learner("Random forest", "Forests", trees.random_forest, 7, "random_forest"),
    "extra_trees": Learner("Extra trees", "Forests", trees.extra_trees, 9, "extra_trees"),
} | {
    name: Learner(label, "Dynamic selection", trees.dynamic_selection, 5, "dynamic_selection", row=row)
    for row, (name, (label, _)) in enumerate(SELECTORS.items())
}

_NETWORKS = {
    f"network_{loss}": Learner(
        f"Network, {LOSSES[loss].label}", "Networks", partial(network, loss=loss), 3, seed_key, (), PLAIN, False
    )
    for loss, seed_key in {
        "weighted_cross_entropy": "Network, Weighted cross-entropy",
        "balanced_accuracy": "Network, Balanced accuracy loss",
        "g_mean": "Network, G-mean loss",
        "f1": "Network, F1 loss",
        "adjusted_g_mean": "Network, Adjusted G-mean loss",
    }.items()
}


def _booster(
    key: str,
    label: str,
    cost: float,
    recipe: Recipe,
    kinds: Kind,
    balance: float | None = None,
    samplings: tuple[str, ...] = PLAIN,
) -> dict[str, Learner]:
    fit = partial(boost, recipe, kinds=AS_GIVEN | kinds, balance=balance)
    return {key: Learner(label, "Boosting", fit, cost, key, BINNED, samplings)}


def _linear(
    key: str, label: str, encodings: tuple[Encoding, ...], l2: float, balance: float | None
) -> dict[str, Learner]:
    return {key: Learner(label, "Linear", partial(logistic, l2=l2, balance=balance), 1, key, encodings, PLAIN)}


def _network(key: str, label: str, loss: str, hidden: int, epochs: int, prior: float | None) -> dict[str, Learner]:
    fit = partial(network, loss=loss, hidden=hidden, epochs=epochs, prior=prior)
    return {key: Learner(label, "Networks", fit, hidden * epochs / 1000, key, QUANTILES, PLAIN)}


_MEANS = Kind.TARGET_MEAN | Kind.PAIR_MEAN
_SUMS = Kind.DIFFERENCE | Kind.DIRECTION
_FOREST = partial(trees.binned_forest, count=60, most_rows=3000, kinds=EVERY)
_DEFAULT = {
    **_booster(
        "boosted_6",
        "Boosting, 6 leaves",
        3,
        Recipe(6, 0.07, 3.0, 0.5, 0.6),
        Kind.TARGET_MEAN | _SUMS,
        None,
        ("none", "undersampling"),
    ),
    **_booster("boosted_31", "Boosting, 31 leaves", 4, Recipe(31, 0.04, 3.0, 0.2, 0.6), EVERY),
    **_booster("boosted_8", "Boosting, 8 leaves, random cuts", 3, Recipe(8, 0.08, 3.0, 0.3, 0.6, 1.0), _MEANS),
    **_booster("boosted_24", "Boosting, 24 leaves", 3.5, Recipe(24, 0.04, 3.0, 0.2, 0.7), Kind(0)),
    **_booster("boosted_64", "Boosting, 64 leaves", 4.2, Recipe(64, 0.04, 1.0, 0.03, 0.8), Kind.COUNT),
    **_booster("boosted_96", "Boosting, 96 leaves, random cuts", 5, Recipe(96, 0.04, 1.0, 0.03, 0.7, 6.0), _MEANS),
    **_booster(
        "boosted_light", "Boosting, positives weigh a third", 2, Recipe(12, 0.1, 20.0, 1.0, 0.5, 4.0), EVERY, 1 / 3
    ),
    **_booster(
        "boosted_balanced", "Boosting, classes weigh alike", 2.2, Recipe(6, 0.1, 30.0, 3.0, 0.5, 2.0), EVERY, 1.0
    ),
    "forest": Learner("Fully grown forest", "Forests", _FOREST, 7, "forest", BINNED, PLAIN),
    **_linear("splines", "Logistic on splines", SPLINES, 8, None),
    **_linear("splines_balanced", "Logistic on splines, classes weigh alike", SPLINES, 15, 1.0),
    **_linear("quantiles", "Logistic on quantiles", QUANTILES, 3, None),
    **_linear("quantiles_heavy", "Logistic on quantiles, positives weigh threefold", QUANTILES, 10, 3.0),
    **_network("quantile_network", "Network on quantiles", "cross_entropy", 16, 200, 2),
    **_network("quantile_network_weighted", "Network on quantiles, weighted", "weighted_cross_entropy", 12, 150, 1),
    **_network("quantile_network_g_mean", "Network on quantiles, G-mean loss", "g_mean", 7, 100, None),
    **_network("quantile_network_f1", "Network on quantiles, F1 loss", "f1", 7, 100, None),
}

LEARNERS = _DEFAULT | _PAPER | _NETWORKS
PRESETS = {"default": list(_DEFAULT), "paper": list(_PAPER), "classic": [*_PAPER, *_NETWORKS]}

# What an analyst would try first. Every pool is scored beside it, but it joins no ensemble. It reads standardised
# columns where some member does, and otherwise quantiles, which spares a wide table its matrix of indicators.
_BASELINE = "Class-weighted logistic regression"
REFERENCE = Learner(_BASELINE, "Linear", partial(papers_logistic, class_weight="balanced"), 1, "reference")
QUANTILE_REFERENCE = Learner(_BASELINE, "Linear", partial(logistic, l2=1, balance=1.0), 1, "reference", QUANTILES)


def has_grown_trees() -> bool:
    """False until this process has compiled or loaded a tree kernel, so that a wait can be explained."""
    return bool(run_rounds.signatures or grow.signatures)
