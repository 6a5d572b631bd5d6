"""Every figure of the app, as a function of a result. In a notebook, pass them to `ie.show`.

Each function gives a list. An item is a Bokeh figure, a figure with its caption, or HTML for a table or a legend.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.ensembles.summary import Summary
from imbalance_explorer.metrics.scorecard import Scorecard
from imbalance_explorer.model.ensemble import Ensemble
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.network.losses import loss_named
from imbalance_explorer.plots.comparison import rank_figures, study_tables
from imbalance_explorer.plots.dataset import balance, distributions
from imbalance_explorer.plots.error_ratio import error_ratio_figures, error_ratio_legend
from imbalance_explorer.plots.markup import confusion_matrix, tag
from imbalance_explorer.plots.plane import ParetoPlane
from imbalance_explorer.plots.scorecard import ScoreCurves, in_words, rules_table, tiles
from imbalance_explorer.plots.sweeps import sweep_curves, sweep_legend, sweep_summary
from imbalance_explorer.plots.training import Curves, confusion_matrices, last_pictures
from imbalance_explorer.studies.arguments import whole_number
from imbalance_explorer.studies.error_experiment import error_experiment
from imbalance_explorer.studies.error_ratio import MINORITIES
from imbalance_explorer.studies.live import LiveRun
from imbalance_explorer.studies.study import Study
from imbalance_explorer.studies.sweeps import Sweep

__all__ = ["comparison", "dataset", "error_ratio", "plane", "rules", "scores", "sweep", "training"]


def dataset(data: Dataset) -> list[Any]:
    """The balance of the classes, and each feature's distribution by class."""
    return [balance(data), distributions(data)]


def training(
    data: Dataset,
    losses: str | Sequence[str] = ("cross_entropy", "weighted_cross_entropy"),
    epochs: int = 300,
    metric: str = "g_mean",
    **settings: Any,
) -> list[Any]:
    """Train a network on each loss, and draw its curves, its last scores and its confusion matrices.

    `settings` are the Train page's: `optimizer`, `hidden`, `l2`, `ratio` and `seed`.
    """
    run = LiveRun(data, [losses] if isinstance(losses, str) else list(losses), **settings)
    marks = np.unique((whole_number("epochs", epochs) * np.linspace(0, 1, 100) ** 2).round().astype(int))
    readings = list(run.readings(marks.tolist()))
    curves, labels = Curves(run.losses, metric, readings), [loss_named(loss).label for loss in run.losses]
    matrices = (tag("div", tag("h3", label), confusion_matrices(readings[-1], i)) for i, label in enumerate(labels))
    return [
        *zip(last_pictures(run, readings[-1]), labels, strict=True),
        tag("div", *matrices, style="display:flex;flex-wrap:wrap;justify-content:space-around"),
        curves.legend(),
        *curves.figures,
    ]


def error_ratio(minorities: Sequence[int] = MINORITIES, **settings: Any) -> list[Any]:
    """The thesis's figures 3.1 to 3.7. `settings` are `separation`, `optimizer` and `seed`."""
    experiment = error_experiment(tuple(minorities), **settings)
    return [error_ratio_legend(experiment), *error_ratio_figures(experiment).values()]


def plane(pool: Pool, chosen: Ensemble | None = None) -> list[Any]:
    """The members by FNR and FPR, with their Pareto front and an ensemble."""
    drawing = ParetoPlane(pool, chosen)
    return [drawing.figure, drawing.legend()]


def rules(pool: Pool, chosen: Ensemble | None = None, t: float = 0.4, size: int | None = None) -> list[Any]:
    """The selection rules side by side, on the validation rows."""
    return [rules_table(Summary(pool), chosen, t, size, "validation")]


def scores(card: Scorecard) -> list[Any]:
    """For an ensemble's `validation` or `test`: its scores, and its ROC, precision-recall and reliability plots."""
    return [tiles(card), tag("p", in_words(card)), confusion_matrix(card.counts, ""), *ScoreCurves(card).figures]


def sweep(result: Sweep) -> list[Any]:
    """For `ie.sweep`: the final score against the ratio, and the learning curves at each ratio."""
    return [sweep_summary(result), sweep_legend(result), *sweep_curves(result)]


def comparison(study: Study) -> list[Any]:
    """For `ie.compare`: the tables of scores and times, and their critical-difference diagrams."""
    return [study_tables(study), *rank_figures(study)]
