"""The report's first page: the decision, its worth, how it was validated, the drivers, the weak spots and caveats."""

from markupsafe import Markup

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.ensembles.result import Result
from imbalance_explorer.ensembles.summary import Summary
from imbalance_explorer.errors import counted
from imbalance_explorer.model.ensemble import Ensemble
from imbalance_explorer.plots.decision.drivers import Drivers, effect_plots, importance_bars
from imbalance_explorer.plots.decision.segments import weak_segments
from imbalance_explorer.plots.decision.worth import against_others, gains_curve
from imbalance_explorer.plots.findings import in_order
from imbalance_explorer.plots.markup import bullets, joined, tag

_DRIVERS, _CAVEATS = 6, 3
_BEARING_ON_THE_SCORE = ("few positives", "few negatives", "conflicts", "duplicates", "unlabelled", "ragged")


def summary_page(data: Dataset, summary: Summary, chosen: Ensemble, card: Result, drivers: Drivers) -> Markup:
    """Every list on it has a limit, so that it prints on one sheet of A4."""
    return joined(
        tag("p.lead", card.worth, id="worth"),
        tag("p", tag("b", "The decision. "), chosen.cut_in_words),
        tag("p", tag("b", "How it was validated. "), card.how, " Brackets hold 95% intervals."),
        tag("h2", "What it is worth"),
        tag("div.abreast.wide", against_others(summary, chosen, card), gains_curve(card)),
        tag("h2", "What drives it"),
        importance_bars(drivers, _DRIVERS),
        effect_plots(drivers, card.class_names[0]),
        tag("h2", "Where it does worse"),
        weak_segments(card),
        tag("h2", "Caveats"),
        bullets(_caveats(data, summary, card)),
    )


def _caveats(data: Dataset, summary: Summary, card: Result) -> list[str]:
    pool, positive = summary.pool, card.class_names[0]
    found = [alike.text(shareable=True) for alike in in_order(data.findings) if alike.kind in _BEARING_ON_THE_SCORE]
    later = "" if card.is_dated else " The data gives no time, so nothing here tests whether they do."
    return [
        *([] if pool.is_complete else [f"Only {pool.finished} of {pool.planned} members were trained."]),
        *found[:_CAVEATS],
        f"The figures rest on {counted(int(card.y.sum()), 'row')} of “{positive}”, and hold only while new rows "
        f"are like these.{later}",
    ]
