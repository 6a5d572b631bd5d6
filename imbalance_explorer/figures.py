"""Every figure of the app, as a function of a result. In a notebook, pass them to `ie.show`.

Each function gives a list. An item is a Bokeh figure, a figure with its caption, or HTML for a table or a legend.
"""

from collections.abc import Sequence
from typing import TypeAlias

from bokeh.models import Plot
from markupsafe import Markup

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.ensembles.result import Result
from imbalance_explorer.ensembles.summary import Summary
from imbalance_explorer.errors import look_up
from imbalance_explorer.model.ensemble import Ensemble
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.plots.comparison import rank_figures, study_tables
from imbalance_explorer.plots.dataset import balance, distributions
from imbalance_explorer.plots.decision.drivers import Drivers, effect_plots, importance_bars
from imbalance_explorer.plots.decision.segments import periods as period_by_period
from imbalance_explorer.plots.decision.worth import gains_curve, gains_table
from imbalance_explorer.plots.error_ratio import error_ratio_figures, error_ratio_legend
from imbalance_explorer.plots.markup import confusion_matrix, tag
from imbalance_explorer.plots.plane import ParetoPlane
from imbalance_explorer.plots.race.curves import Curves
from imbalance_explorer.plots.race.price import remedies_table
from imbalance_explorer.plots.race.rarity import RarityFigures, dots, rarity_tiles
from imbalance_explorer.plots.race.whole import last_matrices, last_pictures, last_prices
from imbalance_explorer.plots.scorecard import ScoreCurves, in_words, rules_table, tiles
from imbalance_explorer.plots.sweeps import sweep_curves, sweep_legend, sweep_summary
from imbalance_explorer.studies.arguments import whole_number
from imbalance_explorer.studies.error_experiment import error_experiment
from imbalance_explorer.studies.error_ratio import MINORITIES
from imbalance_explorer.studies.race.price import RAREST
from imbalance_explorer.studies.remedies import Remedies
from imbalance_explorer.studies.remedies import remedies as race
from imbalance_explorer.studies.study import Study
from imbalance_explorer.studies.sweeps import Sweep

__all__ = [
    "comparison",
    "dataset",
    "drivers",
    "error_ratio",
    "gains",
    "periods",
    "plane",
    "rarity",
    "remedies",
    "rules",
    "scores",
    "sweep",
    "training",
]
Item: TypeAlias = Plot | tuple[Plot, str] | Markup


def dataset(data: Dataset) -> list[Item]:
    """The balance of the classes, and each feature's distribution by class."""
    return [balance(data), distributions(data)]


def training(
    data: Dataset,
    losses: str | Sequence[str] = ("cross_entropy", "weighted_cross_entropy"),
    epochs: int = 300,
    metric: str = "g_mean",
    *,
    optimizer: str = "modified_rprop",
    hidden: int = 4,
    l2: float = 0.0,
    ratio: float | None = None,
    seed: int = 0,
    features: Sequence[str] | None = None,
) -> list[Item]:
    """Train a network for each loss or remedy, and draw its last scores, its confusion matrices and its curves.

    The settings are the Train page's. `features` names two, to draw a surface in place of the histograms.
    """
    result = race(
        data, losses, ratio=ratio or None, hidden=hidden, epochs=epochs, l2=l2, optimizer=optimizer, random_state=seed
    )
    curves = Curves(result.run.remedies, metric, result.readings)
    return [*_pictures(result, features), last_matrices(result), curves.legend(), *curves.figures]


def remedies(result: Remedies, features: Sequence[str] | None = None, separation: float | None = None) -> list[Item]:
    """For `ie.remedies`: its table, and each remedy's picture, reliability, ROC and precision-recall curves.

    `features` names two, to draw a surface in place of the histograms. On the Gaussians, their `separation` adds
    the true probability.
    """
    prices = last_prices(result, separation)
    captions = (f"{method.label}: reliability" for method in result.run.methods)
    reliabilities = zip(prices.figures, captions, strict=True)
    return [remedies_table(result), *_pictures(result, features), *reliabilities, prices.legend(), *prices.shared]


def rarity(result: Remedies, one_in: int = 100, remedy: str | None = None) -> list[Item]:
    """One classifier of `ie.remedies`, by default the first, where one row in `one_in` is positive."""
    places = {name: i for i, name in enumerate(result.run.remedies)}
    i, one_in = 0 if remedy is None else look_up(places, remedy, "remedy"), whole_number("one_in", one_in, 2, RAREST)
    price, counts, drawing = result.prices[i], result.readings[-1].counts(result.threshold)[i, 1], RarityFigures()
    drawing.show(price, counts, one_in)
    return [rarity_tiles(price, counts, one_in), dots(counts, one_in), drawing.legend(), *drawing.shared]


def _pictures(result: Remedies, features: Sequence[str] | None) -> list[Item]:
    run = result.run
    plots, legend = last_pictures(result, run.plane if features is None else run.plane_of(features))
    return [*zip(plots, (method.label for method in run.methods), strict=True), legend]


def error_ratio(
    minorities: Sequence[int] = MINORITIES, separation: float = 2.0, optimizer: str = "modified_rprop", seed: int = 0
) -> list[Item]:
    """The thesis's figures 3.1 to 3.7."""
    experiment = error_experiment(tuple(minorities), separation, optimizer, seed)
    return [error_ratio_legend(experiment), *error_ratio_figures(experiment).values()]


def plane(pool: Pool, chosen: Ensemble | None = None) -> list[Item]:
    """The members by FNR and FPR, with their Pareto front and an ensemble."""
    drawing = ParetoPlane(pool, chosen)
    return [drawing.figure, drawing.legend()]


def rules(pool: Pool, chosen: Ensemble | None = None, t: float = 0.4, size: int | None = None) -> list[Item]:
    """The selection rules side by side, on the validation rows."""
    return [rules_table(Summary(pool), chosen, t, size, "validation")]


def scores(card: Result) -> list[Item]:
    """For an ensemble's `validation` or `test`: its scores, and its ROC, precision-recall and reliability plots."""
    return [
        tag("p", card.worth),
        tag("p.muted", card.how),
        tiles(card),
        tag("p", in_words(card)),
        confusion_matrix(card.counts, ""),
        *ScoreCurves(card).figures,
    ]


def periods(card: Result) -> list[Item]:
    """For dated rows: an ensemble's `validation` or `test`, period by period."""
    return [period_by_period(card)]


def gains(card: Result) -> list[Item]:
    """The share of the positives found by reviewing the highest-scored rows."""
    return [gains_curve(card), gains_table(card)]


def drivers(chosen: Ensemble, most: int = 12) -> list[Item]:
    """The columns that matter most to an ensemble, and how its probability moves with the first few."""
    found = Drivers.of(chosen)
    return [importance_bars(found, most), effect_plots(found, chosen.validation.class_names[0])]


def sweep(result: Sweep) -> list[Item]:
    """For `ie.sweep`: the final score against the ratio, and the learning curves at each ratio."""
    return [sweep_summary(result), sweep_legend(result), *sweep_curves(result)]


def comparison(study: Study) -> list[Item]:
    """For `ie.compare`: the tables of scores and times, and their critical-difference diagrams."""
    return [study_tables(study), *rank_figures(study)]
