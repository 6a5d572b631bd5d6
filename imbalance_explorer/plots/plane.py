"""The (FNR, FPR) plane: the members, their front, and the ensemble's own point."""

from importlib.resources import files
from itertools import cycle

import numpy as np
import pandas as pd
from bokeh.events import DoubleTap, Tap
from bokeh.models import BoxAnnotation, ColumnDataSource, CustomJS, HoverTool, LinearInterpolator, Range1d, Text
from bokeh.transform import transform
from markupsafe import Markup

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.ensembles.scores import PoolScores
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.plots.markup import joined, keys, note, table, tag
from imbalance_explorer.plots.style import MARK, NEUTRAL, POSITIVE, new_figure

_FAMILIES = {
    "Linear": ("#E69F00", "square", "■"),
    "Boosting": ("#56B4E9", "triangle", "▲"),
    "Forests": ("#009E73", "circle", "●"),
    "Dynamic selection": (NEUTRAL, "inverted_triangle", "▼"),
    "Networks": ("#AA4499", "diamond", "◆"),
    "Your own": ("#999933", "hex", "⬢"),
}
_SPARE_LOOKS = (("#CC6677", "plus", "✚"), ("#44AA99", "square_pin", "◼"), ("#997700", "triangle_pin", "▴"))
_LEVELS = np.array([0.2, 0.3, 0.4, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98])
_CLICK = files(__package__).joinpath("plane.js").read_text("utf-8")
_TIP = """<div style="color: black; font-size: 12px"><b>@label</b><br>
FNR @fnr{0.000}, FPR @fpr{0.000}, G-mean @g_mean{0.000}</div>"""
_SAME_PLACE = 3  # decimals
_LABEL_ROOM = 0.07, 0.035  # of the view's width and height


class ParetoPlane:
    """Choosing a member sets `members.tags` to its name and a running count. Where points overlap, a list opens."""

    def __init__(self, pool: PoolScores | None = None, chosen: Selection | None = None) -> None:
        self.members = ColumnDataSource(name="members")
        self.picked, self.own, self._front = (
            ColumnDataSource({"fnr": [], "fpr": []}, name=name) for name in ("picked", "own", "front")
        )
        self.box = BoxAnnotation(left=0, bottom=0, right=0, top=0, visible=False, name="box", level="underlay")
        self.box.update(fill_color=MARK, fill_alpha=0.08, line_color=MARK, line_alpha=0.8, line_dash="dashed")
        self._table = pd.DataFrame(columns=["label", "family", "fnr", "fpr", "g_mean", "on_front"])
        self._labels, self._ranges = ColumnDataSource(), (Range1d(), Range1d())
        self._view: FloatArray | None = None
        self._crowds = ColumnDataSource()
        self.show_pool(pool)
        self.show_choice(chosen)

        plot = self.figure = new_figure(
            "Errors on out-of-fold rows",
            x="Missed positives (FNR)",
            y="False alarms (FPR)",
            name="plane",
            height=440,
            x_range=self._ranges[0],
            y_range=self._ranges[1],
            tools="pan,box_zoom,wheel_zoom,reset",
            toolbar_location="above",
            active_drag=None,
        )
        plot.toolbar.logo = None
        plot.grid.visible = False
        tpr = [np.geomspace(level**2, 1, 40) for level in _LEVELS]
        fpr = [1 - level**2 / found for level, found in zip(_LEVELS, tpr, strict=True)]
        plot.multi_line([1 - found for found in tpr], fpr, color=NEUTRAL, alpha=0.6, line_dash="dotted")
        words = {"x": "fnr", "y": "fpr", "text": "text", "text_font_size": "11px"}  # their colour is the theme's
        plot.add_glyph(self._labels, Text(**words, text_align="center"))
        plot.add_glyph(self._crowds, Text(**words, x_offset=9, y_offset=-4))
        axes, thickness = ("fnr", "fpr"), transform("weight", LinearInterpolator(x=[0, 0.35, 1], y=[1, 4, 4]))
        plot.line(*axes, source=self._front, color=NEUTRAL, line_width=1.5)
        points = plot.scatter(*axes, source=self.members, marker="marker", color="colour", size="size", alpha="alpha")
        plot.scatter(*axes, source=self.picked, size=19, fill_color=None, line_color=MARK, line_width=thickness)
        plot.scatter(*axes, source=self.own, marker="star", size=22, color=POSITIVE, line_color="white")
        plot.add_layout(self.box)
        plot.add_tools(HoverTool(renderers=[points], tooltips=_TIP, limit=3, visible=False))
        nearest = CustomJS(args={"plot": plot, "members": self.members, "picked": self.picked}, code=_CLICK)
        for event in Tap, DoubleTap:  # the second of two quick clicks arrives as a double tap
            plot.js_on_event(event, nearest)

    def legend(self) -> Markup:
        marks = {family: (colour, sign) for family, (colour, _, sign) in _looks(self._table["family"]).items()}
        marks |= {"In the ensemble, thicker by weight": (MARK, "◯"), "The ensemble": (POSITIVE, "★")}
        signs = (
            tag("span.key", tag("b", sign, style=f"color:{colour}", aria_hidden="true"), " ", label)
            for label, (colour, sign) in marks.items()
        )
        return joined(*signs, keys({}, {"Pareto front": "solid", "Equal G-mean": "dotted"}))

    def show_pool(self, pool: PoolScores | None) -> None:
        rows = self._table = self._table[:0] if pool is None else pool.table
        looks, on_front = list(map(_looks(rows["family"]).__getitem__, rows["family"])), rows["on_front"].to_numpy(bool)
        self.members.data = {name: rows[name].tolist() for name in ("label", "family", "fnr", "fpr", "g_mean")} | {
            "name": rows.index.tolist(),
            "colour": [colour for colour, _, _ in looks],
            "marker": [marker for _, marker, _ in looks],
            "size": np.where(on_front, 11, 8).tolist(),
            "alpha": np.where(on_front, 1, 0.55).tolist(),
        }
        self._front.data = rows.loc[on_front, ["fnr", "fpr"]].sort_values("fnr").to_dict("list")
        self._frame()
        counts = rows[["fnr", "fpr"]].astype(float).round(_SAME_PLACE).value_counts().reset_index().query("count > 1")
        crowds = counts[["fnr", "fpr"]].assign(text=[f"×{n}" for n in counts["count"]])
        self._crowds.data = _apart(crowds, self._label_room)

    def show_choice(self, chosen: Selection | None) -> None:
        names = chosen.members if chosen else []
        places = self._table.loc[names, ["fnr", "fpr"]].to_dict("list")
        self.picked.data = places | {"name": names, "weight": chosen.weights.tolist() if chosen else []}
        self.own.data = {name: [chosen.validation[name]] if chosen else [] for name in ("fnr", "fpr")}
        self._frame()

    def show_box(self, t: float | None) -> None:
        self.box.update(visible=t is not None, right=t or 0, top=t or 0)

    def _frame(self) -> None:
        """Keep the members and the ensemble in view. It moves only when it must, so points stay put between clicks."""
        seen = np.array([[*self.members.data[rate], *self.own.data[rate]] for rate in ("fnr", "fpr")])
        if not len(self._table):
            self._view = None
        elif self._view is None or (self._view[0] > seen.T).any() or (self._view[1] < seen.T).any():
            self._view = np.array([seen.min(axis=1), seen.max(axis=1)])
        else:
            return
        view = np.array([[0, 0], [1, 1]]) if self._view is None else self._view
        view = view + np.outer([-1, 1], 0.06 * np.ptp(view, axis=0) + 0.01)
        for extent, (start, end) in zip(self._ranges, view.T.tolist(), strict=True):
            extent.update(start=start, end=end, reset_start=start, reset_end=end)
        top = view[1, 1] - 0.05 * np.ptp(view[:, 1])  # contours are named along the top and the bottom
        fpr = np.repeat([min(top, 0.99), max(view[0, 1], 0)], len(_LEVELS))
        levels = np.tile(_LEVELS, 2)
        room = self._label_room
        contours = pd.DataFrame({"fnr": 1 - levels**2 / (1 - fpr), "fpr": fpr, "text": [f"{g:g}" for g in levels]})
        self._labels.data = _apart(contours[contours["fnr"] > view[0, 0] + room[0] / 2], room)

    @property
    def _label_room(self) -> FloatArray:
        return np.array([extent.end - extent.start for extent in self._ranges]) * _LABEL_ROOM


def _apart(labels: pd.DataFrame, room: FloatArray) -> dict[str, list[object]]:
    """The labels that would not print over an earlier one."""
    places, kept = labels[["fnr", "fpr"]].to_numpy(float), list[int]()
    for i, place in enumerate(places):
        if not (np.abs(places[kept] - place) < room).all(axis=1).any():
            kept.append(i)
    return labels.iloc[kept].to_dict("list")


def _looks(families: pd.Series) -> dict[str, tuple[str, str, str]]:
    """The colour, marker and sign of each family that is present. A new family takes a spare look."""
    present = set(families)
    known = {family: look for family, look in _FAMILIES.items() if family in present}
    return known | dict(zip(sorted(present - known.keys()), cycle(_SPARE_LOOKS)))


def member_table(pool: PoolScores, chosen: Selection | None = None) -> Markup:
    """A checkbox for each member, with its weight in `chosen`. Auto's own come first, and then the best."""
    rows = pool.table.assign(auto=pool.weighing.weights if pool.scored else [])
    rows = rows.sort_values(["auto", "g_mean"], ascending=False, kind="stable")
    boxes = [tag("label", tag("input", type="checkbox", value=name), label) for name, label in rows["label"].items()]
    weights = {} if chosen is None else chosen.weights.map("{:.0%}".format)
    shown = rows[["fnr", "fpr", "g_mean"]].map("{:.3f}".format).set_axis(["FNR", "FPR", "G‑mean"], axis=1)
    cells = [tag("span", weights.get(name, ""), data_weight=name) for name in rows.index]
    shown.insert(0, "Weight", pd.Series(cells, rows.index, object))
    shown["Front"] = np.where(rows["on_front"], "yes", "")
    return table(shown.set_axis(pd.Index(boxes, dtype=object)), "Member, out-of-fold")


def cut_short(pool: PoolScores | None) -> Markup:
    return note("" if not pool or pool.is_complete else f"Only {pool.finished} of {pool.planned} members were trained.")
