"""The ratio sweeps (the thesis's figures 4.1 to 4.12), and their summary over seeds."""

import holoviews as hv
from bokeh.models import Plot
from markupsafe import Markup

from imbalance_explorer.metrics.table import METRICS, metric_named
from imbalance_explorer.network.losses import loss_named
from imbalance_explorer.plots.charts import chart, line
from imbalance_explorer.plots.markup import joined, keys, tag
from imbalance_explorer.plots.style import loss_colour
from imbalance_explorer.studies.sweeps import Sweep


def sweep_legend(sweep: Sweep) -> Markup:
    colours = {loss_named(loss).label: loss_colour(loss) for loss in ("cross_entropy", sweep.loss)}
    legend = keys(colours, {"Validation": "solid", "Training": "dashed"})
    return joined(*(tag("p.muted", note) for note in sweep.notes), legend)


def sweep_summary(sweep: Sweep) -> Plot:
    """The final validation score against the ratio: the mean over seeds, in a band from worst to best."""
    final, layers = sweep.final.query("part == 'validation'"), []
    axes = "Majority rows for each minority row, in training", metric_named(sweep.metric).label
    for loss, runs in final.groupby("loss"):
        scores, colour = runs.groupby("ratio")["score"], loss_colour(loss)
        mean = scores.mean()
        band = hv.Area((mean.index, scores.min(), scores.max()), ("x", axes[0]), [("y", axes[1]), "top"])
        curve = line(mean.index, mean.to_numpy(), axes, color=colour, line_width=2)
        layers += [
            band.opts(color=colour, alpha=0.2, line_alpha=0, backend="bokeh"),
            curve,
            hv.Scatter(curve).opts(color=colour, size=7, backend="bokeh"),
        ]
    better = "higher" if metric_named(sweep.metric).higher_is_better else "lower"
    ticks = [(ratio, f"1 : {ratio:g}") for ratio in sorted(set(final["ratio"]))]
    return chart(
        layers,
        f"Final validation score, with the range over seeds: {better} is better",
        logx=True,
        xticks=ticks,
        padding=0.06,
    )


def sweep_curves(sweep: Sweep) -> list[Plot]:
    """The first seed's learning curves at each ratio. For adjusted G-mean, TPR and TNR follow."""
    curves = sweep.curves[sweep.curves["seed"] == sweep.curves["seed"].min()]
    labels = {"score": metric_named(sweep.metric).label}
    if sweep.metric == "adjusted_g_mean":
        labels |= {name: METRICS[name].label for name in ("tpr", "tnr")}
    figures = []
    for column, label in labels.items():
        limits = min(curves[column].min(), 0) - 0.03, max(curves[column].max(), 1) + 0.03
        for ratio, at_ratio in curves.groupby("ratio"):
            layers = [
                line(
                    run["epoch"].to_numpy(),
                    run[column].to_numpy(),
                    ("Epoch", label),
                    color=loss_colour(loss),
                    **({"line_width": 2} if part == "validation" else {"line_width": 1, "line_dash": "dashed"}),
                )
                for (loss, part), run in at_ratio.groupby(["loss", "part"])
            ]
            figures.append(chart(layers, f"1 : {ratio:g}", logx=True, ylim=limits, height=230, xformatter="%d"))
    return figures
