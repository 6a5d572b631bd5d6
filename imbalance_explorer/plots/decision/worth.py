"""What a decision is worth: in words, against baselines, and against the share of rows flagged."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from imbalance_explorer.ensembles.result import Result
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.ensembles.summary import CONSTANT, Summary
from imbalance_explorer.metrics.thresholds import SAVING
from imbalance_explorer.metrics.wording import money, percent
from imbalance_explorer.plots.decision.sketch import Line, short, sketch
from imbalance_explorer.plots.markup import joined, table, tag
from imbalance_explorer.plots.style import NEUTRAL

_SHARES = [(share, f"{share:.0%}") for share in (0, 0.25, 0.5, 0.75, 1)]


def headline(chosen: Selection, card: Result) -> Markup:
    return joined(tag("p.lead", card.worth, id="worth"), tag("p", chosen.cut_in_words), tag("p.muted", card.how))


def against_others(summary: Summary, chosen: Selection, card: Result) -> Markup:
    """Beside the baselines by the chosen aim, and with costs beside the other ways to cut."""
    rows = summary.against_baselines(chosen, card.part)
    if card.stakes is not None:
        cuts = chosen.savings(card.part).loc[["Best single cut-off", "Flag all"]]
        texts = [f"{money(cut.saving)} ({money(cut.low)} to {money(cut.high)})" for cut in cuts.itertuples()]
        rows = pd.concat([rows[:1], pd.DataFrame({rows.columns[0]: texts}, cuts.index), rows[1:]]).fillna("")
    return table(rows.rename({CONSTANT: "Flag none"}), marked=rows.index[:1])


def gains_curve(card: Result) -> Markup:
    """The star is the decision."""
    gains, name = card.gains(100), SAVING if card.stakes else "tpr"
    lines = [Line(np.r_[0, gains.index], np.r_[0, gains[name]])]
    star = float(card.called.mean()), card[name]
    if card.stakes:
        # Flagging nearly all may lose far more than any decision saves, which would flatten the part that matters.
        lowest = min(-best, star[1]) if (best := gains[name].max()) > 0 else -np.inf
        return sketch("Saving, by the share of rows flagged", lines, _SHARES, short, star, lowest=lowest)
    title = f"Share of “{card.class_names[0]}” found, by the share of rows flagged"
    return sketch(title, [*lines, Line([0, 1], [0, 1], NEUTRAL, is_dotted=True)], _SHARES, percent, star)


def gains_table(card: Result) -> Markup:
    gains, positive = card.gains(), f"“{card.class_names[0]}”"
    columns = {
        "Flagged": gains["flagged"].map("{:,}".format),
        positive: gains["found"].map("{:,}".format),
        "Of the flagged": gains["precision"].map(percent),
        f"Of all {positive}": gains["tpr"].map(percent),
        "Lift": gains["lift"].map("{:.1f}×".format),
    } | ({"Saving": gains[SAVING].map(money)} if card.stakes else {})
    return table(pd.DataFrame(columns).rename("{:.0%}".format), "Top share")
