"""The Data page."""

from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.views.components import Html, Upload
from imbalance_explorer.app.views.controls import button, compact
from imbalance_explorer.app.views.layout import WIDE
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.data.checks.target import read_labels
from imbalance_explorer.data.limits import MAX_BYTES, MAX_CLASSES
from imbalance_explorer.data.samples import SAMPLES
from imbalance_explorer.data.synthetic import SHAPES
from imbalance_explorer.plots.dataset import balance, distributions, preview
from imbalance_explorer.plots.markup import joined, tag

_LEAD = (
    "Pick a sample or upload a table. Check the target, the positive class and the findings before you trust a score."
)
_FORMATS = f"CSV and other delimited text, Excel, Parquet, ARFF or KEEL, up to {MAX_BYTES // 10**6} MB."


class DataPage(Page):
    def __init__(self, state: DataState) -> None:
        super().__init__(state, _LEAD)
        self._choosers = {name: self._chooser(name) for name in ("target", "positive", "drop", "groups")}
        self._filling = False
        self._shape = pn.Column(
            *(self.settled(name) for name in ("rows", "ratio", "separation")), self.control("seed"), **WIDE
        )
        upload = Upload(state, state.upload, label="Upload a file", variant="contained")
        self.controls.objects = [
            self.control("source"),
            upload,
            Html(tag("p.muted", _FORMATS)),
            self._shape,
            *self._choosers.values(),
        ]
        self._summary, self._findings, self._preview = Html(), pn.Column(**WIDE), Html()
        self._features = self.drawing(
            "dataset", lambda data: [Html(joined(tag("h3", "Each feature, by class"), distributions(data)))]
        )
        self.body.extend([self._summary, self._findings, self._preview, self._features])

        self.follow(lambda: self._shape.param.update(visible=state.source in SHAPES), "source")
        self.follow(self._show_choices, "table", "dataset", *self._choosers)
        self.follow(self._show_table, "table")
        self.follow(self._show_dataset, "dataset")
        self.follow(self._hide_other_dataset, "table", "dataset", "status")
        self.follow(self._show_findings, "findings", "dataset")

    def _chooser(self, name: str) -> Any:
        kind = pmui.MultiChoice if name in ("positive", "drop") else pmui.Select
        widget = kind(label=self.state.param[name].label, **compact(kind))
        widget.param.watch(lambda event: self._filling or self.state.param.update({name: event.new}), "value")
        return widget

    def _show_choices(self) -> None:
        """Show what is asked for, or else what was guessed."""
        state, data = self.state, self.state.dataset
        names, current = list(state.table.frame), state.table is data.table
        target = state.target or (data.target if current else "")
        known = current and target == data.target
        labels = data.labels if known else read_labels(state.table.frame[target])[1] if target in names else {}
        columns = {name: name for name in names}
        offered = {
            "target": ({} if target in names else {"Choose a column": ""}) | columns,
            "positive": {f"{label} ({count:,})": label for label, count in list(labels.items())[: 4 * MAX_CLASSES]},
            "drop": {name: name for name in names if name != target},
            "groups": {"None": ""} | {name: name for name in names if name != target},
        }
        asked = {"target": target, "positive": state.positive or (list(data.positive) if known else [])}
        self._filling = True
        try:
            for name, widget in self._choosers.items():
                value, allowed = asked.get(name, getattr(state, name)), list(offered[name].values())
                shown = (
                    [item for item in value if item in allowed]
                    if isinstance(value, list)
                    else value
                    if value in allowed
                    else ""
                )
                widget.param.update(options=offered[name], value=shown)
        finally:
            self._filling = False

    def _show_table(self) -> None:
        self._preview.show(
            joined(tag("h3", f"The first rows of {self.state.table.name}"), preview(self.state.table.frame))
        )

    def _hide_other_dataset(self) -> None:
        """While a new table awaits a choice, the dataset still in use would pass for it."""
        if not self.state.status:
            for part in self._summary, self._findings, self._features:
                part.visible = self.state.table is self.state.dataset.table

    def _show_dataset(self) -> None:
        data = self.state.dataset
        facts, sample = data.summary(), SAMPLES.get(self.state.made_from["source"])
        meaning = f" “positive” means {sample.positive_means}." if sample and data.target == "class" else ""
        self._summary.show(
            joined(
                tag("h2", self.state.title),
                tag("p", f"{facts['Rows']} rows, {facts['Features']} features. Target: {facts['Target']}.{meaning}"),
                balance(data),
            )
        )

    def _show_findings(self) -> None:
        state, rows = self.state, []
        for finding in state.findings:
            action = []
            if finding.kind == "leak" and finding.column in state.dataset.X:
                action = [button("Drop it", partial(self._flip, "drop", finding.column), size="small", color="warning")]
            elif finding.kind in ("identifier", "constant"):
                label = "Leave it out" if finding.column in state.keep else "Keep it"
                action = [button(label, partial(self._flip, "keep", finding.column), size="small")]
            rows.append(
                pn.Row(
                    Html(tag("div.note.fault" if finding.kind == "leak" else "div.note", finding.message)),
                    *action,
                    **WIDE,
                )
            )
        self._findings.objects = [
            Html(joined(tag("h3", "Findings"), "" if rows else tag("p.muted", "None."))),
            *rows[:60],
        ]

    def _flip(self, name: str, column: str) -> None:
        columns = getattr(self.state, name)
        setattr(
            self.state,
            name,
            [other for other in columns if other != column] if column in columns else [*columns, column],
        )
