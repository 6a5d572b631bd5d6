"""The (FNR, FPR) plane: the members, their front, and the ensemble's own point."""

import numpy as np
import pandas as pd
from bokeh.events import DoubleTap, Tap
from bokeh.models import BoxAnnotation, ColumnDataSource, CustomJS, HoverTool
from markupsafe import Markup

from imbalance_explorer.ensembles.ensemble import Ensemble
from imbalance_explorer.ensembles.pool import Pool
from imbalance_explorer.plots.markup import table, tag
from imbalance_explorer.plots.style import ACCENT, NEUTRAL, POSITIVE, new_figure, styled

_FAMILIES = {
    "Linear": ("#E69F00", "square"),
    "Boosting": ("#56B4E9", "triangle"),
    "Forests": ("#009E73", "circle"),
    "Dynamic selection": (NEUTRAL, "inverted_triangle"),
    "Networks": ("#AA4499", "diamond"),
    "Your own": ("#999933", "hex"),
}
# Bokeh's own selection takes overlapping points together, and clears on a miss. This names the nearest one.
_NEAREST = """
const {x_scale, y_scale} = cb_context.index.find_one(plot).frame
const {fnr, fpr, name} = members.data
const away = Array.from(name, (_, i) => Math.hypot(x_scale.compute(fnr[i]) - cb_obj.sx, y_scale.compute(fpr[i]) - cb_obj.sy))
const least = Math.min(...away)
if (least <= 10) members.tags = [name[away.indexOf(least)], (members.tags[1] ?? 0) + 1]
"""


class ParetoPlane:
    """A click sets `members.tags` to the member's name and a running count."""

    def __init__(self, pool: Pool | None = None, chosen: Ensemble | None = None) -> None:
        self.members = ColumnDataSource(name="members")
        self.picked, self.own, self._front = (
            ColumnDataSource({"fnr": [], "fpr": []}, name=name) for name in ("picked", "own", "front")
        )
        self.box = BoxAnnotation(left=0, bottom=0, right=0, top=0, visible=False, name="box")
        self.box.update(fill_color=ACCENT, fill_alpha=0.08, line_color=ACCENT, line_alpha=0.8, line_dash="dashed")
        self._table = pd.DataFrame(columns=["label", "family", "fnr", "fpr", "g_mean", "on_front"])
        self.show_pool(pool)
        self.show_choice(chosen)

        plot = self.figure = new_figure(
            x="Missed positives (FNR)",
            y="False alarms (FPR)",
            name="plane",
            height=450,
            tools="pan,box_zoom,wheel_zoom,reset",
            toolbar_location="above",
            active_drag=None,
        )
        plot.toolbar.logo = None
        plot.grid.visible = False
        points = plot.scatter(
            "fnr",
            "fpr",
            source=self.members,
            marker="marker",
            color="colour",
            size="size",
            alpha="alpha",
            legend_field="family",
        )
        front = plot.line("fnr", "fpr", source=self._front, color=NEUTRAL, line_width=1.5, legend_label="Pareto front")
        plot.scatter(
            "fnr",
            "fpr",
            source=self.picked,
            size=17,
            fill_color=None,
            line_color=ACCENT,
            line_width=2,
            legend_label="In the ensemble",
        )
        own = plot.scatter(
            "fnr",
            "fpr",
            source=self.own,
            marker="star",
            size=22,
            color=POSITIVE,
            line_color="white",
            legend_label="The ensemble",
        )
        plot.x_range.update(renderers=[points, front, own], min_interval=0.02)
        plot.y_range.update(renderers=[points, front, own], min_interval=0.02)
        self._contours()
        plot.add_layout(self.box)
        tips = [("Member", "@label"), ("FNR, FPR", "@fnr{0.000}, @fpr{0.000}"), ("G-mean", "@g_mean{0.000}")]
        plot.add_tools(HoverTool(renderers=[points], tooltips=tips, limit=3, visible=False))
        nearest = CustomJS(args={"plot": plot, "members": self.members}, code=_NEAREST)
        for event in Tap, DoubleTap:  # the second of two quick clicks arrives as a double tap
            plot.js_on_event(event, nearest)
        styled(plot)

    def show_pool(self, pool: Pool | None) -> None:
        rows = self._table = self._table[:0] if pool is None else pool.table
        looks, on_front = [_FAMILIES[family] for family in rows["family"]], rows["on_front"].to_numpy(bool)
        self.members.data = {name: rows[name].tolist() for name in ("label", "family", "fnr", "fpr", "g_mean")} | {
            "name": rows.index.tolist(),
            "colour": [colour for colour, _ in looks],
            "marker": [marker for _, marker in looks],
            "size": np.where(on_front, 11, 8).tolist(),
            "alpha": np.where(on_front, 1, 0.55).tolist(),
        }
        self._front.data = rows.loc[on_front, ["fnr", "fpr"]].sort_values("fnr").to_dict("list")

    def show_choice(self, chosen: Ensemble | None) -> None:
        self.picked.data = self._table.loc[chosen.members if chosen else [], ["fnr", "fpr"]].to_dict("list")
        self.own.data = {name: [chosen.validation[name]] if chosen else [] for name in ("fnr", "fpr")}

    def show_box(self, t: float | None) -> None:
        self.box.update(visible=t is not None, right=t or 0, top=t or 0)

    def _contours(self) -> None:
        levels = np.array([0.2, 0.3, 0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98])
        tpr = [np.geomspace(level**2, 1, 40) for level in levels]
        fpr = [1 - level**2 / found for level, found in zip(levels, tpr, strict=True)]
        look = {"color": NEUTRAL, "level": "underlay"}
        self.figure.multi_line(
            [1 - found for found in tpr], fpr, alpha=0.3, line_dash="dotted", legend_label="Equal G-mean", **look
        )
        # Each label sits where its contour passes a low FPR, which every pool's view includes.
        self.figure.text(1 - levels**2 / 0.98, 0.02, [f"{level:g}" for level in levels], text_font_size="10px", **look)


def member_table(pool: Pool) -> Markup:
    """A checkbox for each member, the best first."""
    rows = pool.table.sort_values("g_mean", ascending=False, kind="stable")
    boxes = [tag("label", tag("input", type="checkbox", value=name), label) for name, label in rows["label"].items()]
    figures = (
        rows[["fnr", "fpr", "g_mean", "roc_auc"]]
        .map("{:.3f}".format)
        .set_axis(["FNR", "FPR", "G-mean", "ROC AUC"], axis=1)
    )
    shown = figures.assign(Front=np.where(rows["on_front"], "yes", ""))
    return table(shown.set_axis(pd.Index(boxes, dtype=object)), "Member")
