"""The Data page."""

from functools import partial

import panel as pn
import panel_material_ui as pmui
import param

from imbalance_explorer.app.state.data import DataState
from imbalance_explorer.app.views.components import Html, Upload, messages
from imbalance_explorer.app.views.controls import compact, offer
from imbalance_explorer.app.views.finding_buttons import buttons_for
from imbalance_explorer.app.views.layout import WIDE
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.data.checks.target import read_labels
from imbalance_explorer.data.limits import MAX_BYTES, MAX_CLASSES
from imbalance_explorer.data.samples import SAMPLES
from imbalance_explorer.data.synthetic import SHAPES
from imbalance_explorer.plots.dataset import balance, distributions, preview
from imbalance_explorer.plots.findings import finding_note, in_order
from imbalance_explorer.plots.markup import joined, tag
from imbalance_explorer.workflow.data import GUESSABLE, READING, reading_options
from imbalance_explorer.workflow.fields import Values

_LEAD = "Pick a sample or upload a table. Check that it was read rightly, and how it will be validated."
_FORMATS = f"CSV and other delimited text, Excel, Parquet, ARFF or KEEL, up to {MAX_BYTES // 10**6} MB."
_SEVERAL = ("positive", "drop", "keep")


class DataPage(Page):
    state: DataState

    def __init__(self, state: DataState) -> None:
        super().__init__(state, _LEAD)
        self._choosers = {name: self._chooser(name) for name in ("target", *_SEVERAL, *GUESSABLE, *READING)}
        self._filling = False
        self._remedies: dict[str, Values] = {}
        self._shape = pn.Column(
            *(self.settled(name) for name in ("rows", "ratio", "separation")), self.control("seed"), **WIDE
        )
        self.controls.objects = [
            self.control("source"),
            Upload(state.uploading, state.upload, label="Upload a file", variant="contained"),
            Html(tag("p.muted", _FORMATS)),
            self._shape,
            *self._choosers.values(),
        ]
        ways = {"revert": state.revert, "open": state.open_refused}
        self._ways_out = Html(on_toggle=lambda way: ways[way]())
        self._summary, self._findings, self._preview = Html(), Html(on_toggle=self._remedy), Html()
        self._features = self.drawing(
            "dataset", lambda data: [Html(joined(tag("h3", "Each feature, by class"), distributions(data)))]
        )
        self._in_use = pn.Column(self._summary, self._findings, **WIDE)
        self.body.extend([messages(state.uploading), self._ways_out, self._in_use, self._preview, self._features])

        self.follow(lambda: self._shape.param.update(visible=state.source in SHAPES), "source")
        self.follow(self._show_choices, "attempt", *self._choosers, "no_groups", "no_time")
        self.follow(self._show_table, "attempt")
        self.follow(self._show_ways_out, "fault", "refused")
        self.follow(self._show_dataset, "dataset", "how")
        self.follow(self._show_findings, "findings", "dataset")

    def _chooser(self, name: str) -> pmui.MultiChoice | pmui.Select:
        kind = pmui.MultiChoice if name in _SEVERAL else pmui.Select
        widget = kind(label=self.state.param[name].label, **compact(kind))
        widget.param.watch(partial(self._chosen, name), "value")
        return widget

    def _chosen(self, name: str, event: param.parameterized.Event) -> None:
        if not self._filling:
            value = event.new
            values = {name: value or "", f"no_{name}": value is False} if name in GUESSABLE else {name: value}
            self.state.param.update(values)
            self._show_choices()  # the state may hold this already, as when a guess is taken out

    def _show_choices(self) -> None:
        """Show what is asked for, or else what was guessed. A choice is on show even if the table lacks its column."""
        state, attempt = self.state, self.state.attempt
        data, names = attempt and attempt.data, list(attempt.table.frame) if attempt else []
        target = state.target or (attempt.target if attempt else "")
        known = data is not None and target == data.target
        labels = data.labels if known else read_labels(attempt.table.frame[target])[1] if target in names else {}
        others = {name: name for name in names if name != target}
        offered = {
            "target": ({} if target else {"Choose a column": ""}) | {name: name for name in names},
            "positive": {f"{label} ({count:,})": label for label, count in list(labels.items())[: 4 * MAX_CLASSES]},
            "drop": others,
            "keep": {name: name for name in (data.left_out if data else ()) if name not in state.drop},
        }
        shown = {"target": target, "positive": state.positive or (list(data.positive) if known else [])}
        shown |= {"drop": state.drop, "keep": state.keep}
        for name in GUESSABLE:
            guess = data.guessed.get(name) if data else None
            found = (
                f"{guess} (guessed)"
                if guess
                else "Guess"
                if getattr(state.recipe, name) or getattr(state, f"no_{name}")
                else "None found"
            )
            offered[name] = {found: "", f"No {name}": False} | others
            shown[name] = getattr(state, name) or (False if getattr(state, f"no_{name}") else "")
        guesses = attempt.table.guesses if attempt and state.can_read_again else {}
        for name in READING:
            shown[name] = getattr(state, name)
            offered[name] = (
                reading_options(name, None if shown[name] else guesses.get(name))
                if name in guesses or shown[name]
                else {}
            )
        self._filling = True
        try:
            for name, widget in self._choosers.items():
                value = shown[name]
                absent = {v: v for v in (value if name in _SEVERAL else [value]) if v not in offered[name].values()}
                applies = name in ("target", "positive") or (state.source not in SHAPES and bool(offered[name]))
                offer(widget, offered[name] | absent, value)
                widget.visible = applies or bool(value)
        finally:
            self._filling = False

    def _show_table(self) -> None:
        """While a table awaits a choice, the dataset still in use would pass for it."""
        attempt = self.state.attempt
        self._in_use.visible = self._features.visible = bool(attempt and attempt.data)
        self._preview.show(
            joined(tag("h3", f"The first rows of {attempt.table.name}"), preview(attempt.table.frame))
            if attempt
            else ""
        )

    def _show_ways_out(self) -> None:
        state, ways = self.state, {}
        if state.fault and not state.is_settled:
            ways["revert"] = f"Go back to “{state.title}” as it was"
        if state.refused:
            ways["open"] = f"Open “{state.refused.table.name}” with another target"
        self._ways_out.show(joined(*(tag("button", label, value=way) for way, label in ways.items())))

    def _show_dataset(self) -> None:
        data = self.state.dataset
        facts, sample = data.summary(), SAMPLES.get(self.state.recipe.source)
        meaning = f" “positive” means {sample.positive_means}." if sample and "positive" in data.labels else ""
        self._summary.show(
            joined(
                tag("h2", self.state.title),
                tag("p", f"{facts['Rows']} rows, {facts['Features']} features. Target: {facts['Target']}.{meaning}"),
                balance(data),
                tag("h3", "How it will be validated"),
                tag("p", self.state.how or "…", id="how"),
            )
        )

    def _show_findings(self) -> None:
        state, notes, self._remedies = self.state, [], {}
        for alike in in_order(state.findings):
            buttons = []
            for label, settings in buttons_for(alike, state.dataset, state.recipe).items():
                if settings.keys() & READING and not state.can_read_again:
                    continue
                # Named by what it does, so that a second click on a list that has since changed does nothing else.
                self._remedies[key := f"{label} {alike.columns[0]}"] = settings
                buttons.append(tag("button", label, value=key))
            notes.append(finding_note(alike, *buttons))
        self._findings.show(joined(tag("h3", "Findings"), *(notes or [tag("p.muted", "None.")])))

    def _remedy(self, key: str) -> None:
        """Lists are edited and not replaced, since another button's change may still be loading."""
        state, settings = self.state, self._remedies.get(key, {})
        for name in settings.keys() & {"drop", "keep"}:
            was, wanted = getattr(state.recipe, name), settings[name]
            now = [column for column in getattr(state, name) if column in wanted or column not in was]
            settings = settings | {name: list(dict.fromkeys([*now, *(c for c in wanted if c not in was)]))}
        state.param.update(settings)
