"""The thesis's figures 3.1 to 3.7, each with a caption that says what it shows."""

import holoviews as hv
import numpy as np
import pandas as pd
from bokeh.models import Plot
from bokeh.palettes import interp_palette
from markupsafe import Markup

from imbalance_explorer.network.optimizers import OPTIMIZERS
from imbalance_explorer.plots.charts import chart, line
from imbalance_explorer.plots.markup import keys
from imbalance_explorer.plots.style import NEGATIVE, NEUTRAL, POSITIVE
from imbalance_explorer.studies.error_experiment import ErrorExperiment, error_experiment
from imbalance_explorer.studies.error_ratio import (
    ITERATIONS,
    MAJORITY,
    cross_entropy_terms,
    two_gaussians,
    weighted_ratio,
)

_OFF_THE_PLOT = 30  # a log R that no axis reaches, and that a float holds


def error_ratio_figures(experiment: ErrorExperiment | None = None) -> dict[str, tuple[Plot, str]]:
    """A figure and its caption for each of the thesis's numbers. By default, with the thesis's settings."""
    experiment = experiment or error_experiment()
    return {
        "3.3": _ratios("3.3", experiment, "cross_entropy", experiment.optimizer),
        "3.5": _ratios("3.5", experiment, "weighted_cross_entropy", experiment.optimizer),
        "3.6": _ratios("3.6", experiment, "cross_entropy", "rprop"),
        "3.7": _ratios("3.7", experiment, "weighted_cross_entropy", "rprop"),
        "3.2": (_points(experiment), f"{MAJORITY} points a class. A smaller minority is part of these positives."),
        "3.1": (
            _terms("3.1  A row's cost, plain", None),
            "An error costs the same in either class, so the larger class has the larger say.",
        ),
        "3.4": (
            _terms("3.4  A row's cost, weighted", 0.2),
            "With one positive to five negatives, a missed positive costs five times as much.",
        ),
    }


def error_ratio_legend(experiment: ErrorExperiment) -> Markup:
    sizes = {f"{size} positives": colour for size, colour in _colours(experiment).items()}
    return keys(sizes, {"R": "solid", "R with the class weights applied (λS₊ / qS₋)": "dashed"})


def _colours(experiment: ErrorExperiment) -> dict[int, str]:
    shades = interp_palette(("#E6A800", "#35B779", "#2A8FBD", "#8352C5"), max(len(experiment.minorities), 2))
    return dict(zip(sorted(experiment.minorities), shades, strict=False))


def _ratios(number: str, experiment: ErrorExperiment, loss: str, optimizer: str) -> tuple[Plot, str]:
    axes, weighted = ("Iteration", "Error ratio R"), loss == "weighted_cross_entropy"
    layers, moves = [line([0.7, ITERATIONS], [1, 1], axes, color=NEUTRAL, line_width=1)], []
    iterations, separable = np.maximum(np.arange(ITERATIONS + 1), 0.7), []  # a log axis has no zero
    for size, colour in _colours(experiment).items():
        run = experiment.runs[loss, optimizer, size]
        ratio = pd.Series(np.exp(run.log_ratio.clip(-_OFF_THE_PLOT, _OFF_THE_PLOT)))
        end = ITERATIONS if run.separable_from is None else run.separable_from
        layers.append(line(iterations[: end + 1], ratio.to_numpy()[: end + 1], axes, color=colour, line_width=2))
        if run.separable_from is not None:
            layers.append(line(iterations[end:], ratio.to_numpy()[end:], axes, color=colour, line_width=2, alpha=0.25))
            separable.append(f"from iteration {end} with {size}")
        if weighted:
            scaled = weighted_ratio(ratio, size).to_numpy()[: end + 1]
            layers.append(line(iterations[: end + 1], scaled, axes, color=colour, line_width=1, line_dash="dashed"))
        moves.append(f"{_written(run.log_ratio[0])} → {_written(run.log_ratio[-1])} with {size}")
    title = f"{number}  {'Weighted' if weighted else 'Plain'} cross-entropy, {OPTIMIZERS[optimizer].label}"
    plot = chart(
        layers,
        title,
        logx=True,
        logy=True,
        ylim=(0.003, 100),
        xticks=[1, 10, 100, 1000],
        yformatter="%.2g",
        xformatter="%d",
    )
    caption = f"R from start to end: {', '.join(moves)} positives."
    if separable:
        caption += (
            f" The classes have become separable, {', '.join(separable)} positives. The line is faint from there: "
            "both errors only shrink towards 0, and R tells no more than which shrinks faster."
        )
    return plot, caption


def _written(log_ratio: float) -> str:
    """R to two figures, or its power of ten where it is vast or tiny."""
    power = log_ratio / np.log(10)
    if abs(power) < 4:
        return np.format_float_positional(10**power, 2, fractional=False, trim="-")
    return "10" + str(round(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _terms(title: str, class_ratio: float | None) -> Plot:
    terms = cross_entropy_terms(class_ratio)
    layers = [
        line(terms.index, terms[name].to_numpy(), ("Output ŷ", "Cost"), f"A {name} row", color=colour)
        for name, colour in (("positive", POSITIVE), ("negative", NEGATIVE))
    ]
    return chart(layers, title, show_legend=True, legend_position="top", ylim=(0, 8))


def _points(experiment: ErrorExperiment) -> Plot:
    X, y = two_gaussians(MAJORITY, experiment.seed, experiment.separation)
    layers = [
        hv.Points(X[rows], ["x1", "x2"]).opts(color=colour, size=4, alpha=0.6, backend="bokeh")
        for rows, colour in ((~y, NEGATIVE), (y, POSITIVE))
    ]
    return chart(layers, "3.2  The two Gaussians")
