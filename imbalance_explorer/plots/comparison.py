"""A comparison's tables and critical-difference diagrams."""

import numpy as np
from bokeh.models import Plot
from markupsafe import Markup

from imbalance_explorer.plots.markup import joined, table, tag
from imbalance_explorer.plots.style import MARK, NEUTRAL, new_figure
from imbalance_explorer.studies.methods import method_named
from imbalance_explorer.studies.ranks import Ranking, rank_methods
from imbalance_explorer.studies.study import Study


def _label(method: str) -> str:
    return method_named(method).label


def study_tables(study: Study) -> Markup:
    notes = joined(*(tag("p.muted", text) for text in study.notes))
    if study.runs.empty:
        return notes
    times = (study.times * 1000).map("{:,.1f}".format)
    return joined(
        tag("h3", study.metric_label),
        table(study.table.rename(columns=_label), "Dataset"),
        notes,
        tag("h3", "Milliseconds to sample, train and score"),
        table(times.rename(columns=_label), "Dataset"),
    )


def rank_figures(study: Study) -> list[tuple[Plot, str]]:
    """A diagram and its conclusion for the scores, and for the times."""
    if study.runs.empty or study.means.shape[1] < 2:
        return []
    figures = []
    for title, means, higher in (study.metric_label, study.means, study.higher_is_better), ("Time", study.times, False):
        ranking = rank_methods(means.rename(columns=_label), higher_is_better=higher)
        figures.append((critical_difference(ranking, title), ranking.conclusion))
    return figures


def critical_difference(ranking: Ranking, title: str = "") -> Plot:
    """Mean ranks, the best on top. A bar joins methods that Nemenyi's test cannot tell apart."""
    ranks, cliques = ranking.ranks.sort_values(kind="stable"), ranking.cliques
    names = [str(name) for name in ranks.index]
    bars = [f"{'not told apart' if i == 0 else ''}{' ' * i}" for i in range(len(cliques))]
    rows = [*names, *bars][::-1]
    plot = new_figure(
        f"{title}: critical difference {ranking.nemenyi:.2f}" if ranking.enough_datasets else title,
        x="Mean rank (1 is best)",
        x_range=(0.7, len(ranks) + 0.3),
        y_range=rows,
        height=90 + 21 * len(rows),
    )
    plot.ygrid.visible = False
    plot.segment(ranks.to_numpy(), names, ranks.to_numpy(), [rows[0]] * len(names), color=NEUTRAL, alpha=0.35)
    plot.segment(np.full(len(names), 0.7), names, ranks.to_numpy(), names, color=NEUTRAL, alpha=0.35)
    plot.scatter(ranks.to_numpy(), names, size=9, color=MARK)
    ends = [[ranks[clique[end]] for clique in cliques] for end in (0, -1)]
    plot.segment(ends[0], bars, ends[1], bars, color=MARK, line_width=5, line_cap="round")
    return plot
