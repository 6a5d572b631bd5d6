"""The frame around the pages: tabs, the dataset in view, and the loop that brings results to the screen."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib import import_module

import panel as pn
import panel_material_ui as pmui
from panel.io.callbacks import PeriodicCallback
from panel.viewable import Viewable

from imbalance_explorer.app.state import settings
from imbalance_explorer.app.state.app import GROUPS, AppState
from imbalance_explorer.app.state.jobs import lane_for
from imbalance_explorer.app.state.page import Activity
from imbalance_explorer.app.views.components import Download, Html, Tabs, Upload, messages
from imbalance_explorer.app.views.controls import folded
from imbalance_explorer.app.views.layout import WIDE
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.data.class_names import class_names
from imbalance_explorer.plots.dataset import counts_text
from imbalance_explorer.plots.markup import joined, note, tag
from imbalance_explorer.plots.style import ACCENT, DARK_ACCENT
from imbalance_explorer.workflow.fields import SettingsError
from imbalance_explorer.workflow.settings_file import from_json, to_json

THEME = {
    mode: {
        "palette": {"primary": {"main": accent}},
        "typography": {"button": {"textTransform": "none"}},
        "components": {
            "MuiDrawer": {"styleOverrides": {"paper": {"backgroundImage": "none"}}},
            "MuiTooltip": {"styleOverrides": {"tooltip": {"backgroundColor": "#333333"}}},
        },
    }
    for mode, accent in (("light", ACCENT), ("dark", DARK_ACCENT))
}
_TICK_MS = 40


class Shell:
    def __init__(self, state: AppState) -> None:
        self.state = state
        self._pages: dict[str, Page] = {}
        self._dataset, self._notice = Html(margin=(0, 10)), Html(margin=(0, 10))
        self._fault = ""
        self.tabs = Tabs(GROUPS, value=state.page, margin=0)
        self.tabs.param.watch(lambda event: state.param.update(page=event.new), "value")
        self._study = pmui.RadioButtonGroup.from_param(
            state.param.study, label="", size="small", margin=(4, 10, 10, 10), **WIDE
        )
        self._controls, self._bodies = pn.Column(**WIDE), pn.Column(**WIDE)
        self.sidebar = pn.Column(self._dataset, self._controls, folded("Report and settings", self._sharing), **WIDE)
        self.main = pn.Column(self._notice, self._bodies, margin=(6, 8), **WIDE)

        state.param.watch(self._show_page, list(state.SAVED))
        state.data.param.watch(self._show_dataset, ["dataset", "fault", "status"])
        state.data.uploading.param.watch(self._show_dataset, ["fault", "status"])
        state.ensembles.param.watch(self._show_dataset, ["positive_name", "negative_name"])
        self._show_page()

    def say(self, fault: str) -> None:
        self._fault = fault
        self._show_dataset()

    def pump(
        self,
        is_wanted: Callable[[], bool] = lambda: True,
        hold: Callable[[], AbstractContextManager[object]] = pn.io.hold,
        push: Callable[[], object] = lambda: None,
    ) -> PeriodicCallback:
        """Bring the jobs' results to the screen, for as long as there are jobs and this screen `is_wanted`."""
        jobs = self.state.jobs

        def tick() -> None:
            if wanted := is_wanted():
                with hold():
                    jobs.drain()
                push()
            if not (wanted and jobs.busy):
                ticker.stop()

        ticker = PeriodicCallback(callback=tick, period=_TICK_MS, log=False, background=True)
        jobs.on_start = lambda: ticker.param.update(running=True)
        jobs.on_start()
        return ticker

    def report(self) -> Callable[[], bytes]:
        """What makes the report of the state as it is now."""
        from imbalance_explorer.app.state.reporting import contents_of
        from imbalance_explorer.report.document import report_html

        contents = contents_of(self.state)
        return lambda: report_html(contents).encode()

    def _sharing(self) -> list[Viewable]:
        state, loading = self.state, Activity(self.state.jobs)

        def restore(contents: bytes, name: str) -> None:
            try:
                settings.apply(from_json(contents), state)
                loading.param.update(fault="", notice=f"Loaded {name}.")
            except SettingsError as error:
                loading.param.update(fault=str(error), notice="")

        for owner in settings.owners(state).values():
            owner.param.watch(lambda *_: loading.dismiss(), list(owner.SAVED))

        def write_report() -> None:
            needs_drivers = state.ensembles.chosen and not state.decide.why.drivers
            lane = lane_for(state.data.dataset.X.size) if needs_drivers else "light"
            report.make(writing, "Writing the report…", "report.html", self.report(), lane)

        def write_settings() -> None:
            save.make(Activity(state.jobs), "", "settings.json", to_json(settings.settings_of(state)).encode)

        writing = Activity(state.jobs)
        report, save = Download("Report of what you ran", write_report), Download("Save settings", write_settings)
        return [
            Html(tag("p.muted", "The report shows the test scores, so settle your choices first.")),
            report,
            messages(writing),
            save,
            Upload(loading, restore, label="Load settings"),
            messages(loading),
        ]

    def _show_page(self, *_: object) -> None:
        state, section = self.state, self.state.section
        if section not in self._pages:
            # Imported and built on its first visit, which keeps the app quick to open.
            view = getattr(import_module(f"{__package__}.pages.{section}"), f"{section.title().replace('_', '')}Page")
            self._pages[section] = view(state.sections[section])
        with pn.io.hold():
            self.tabs.value = state.page
            for name, page in self._pages.items():
                page.controls.visible = page.body.visible = name == section
            self._study.visible = state.page == "compare"
            self._controls.objects = [
                *([self._study] if {"sweep", "comparison"} & set(self._pages) else []),
                *(page.controls for page in self._pages.values()),
            ]
            self._bodies.objects = [page.body for page in self._pages.values()]
            self.say("")

    def _show_dataset(self, *_: object) -> None:
        state, data = self.state.data, self.state.data.dataset
        names = class_names(self.state.ensembles.recipe.decision.worded(data))
        counts = counts_text(int(data.y.sum()), int((~data.y).sum()), names)
        facts = data.summary()
        roles = (tag("p.muted", f"{name}: {facts[name]}") for name in ("Time", "Groups", "Leaks") if name in facts)
        self._dataset.show(joined(tag("h3", state.title, id="dataset"), tag("p.muted", counts), *roles))
        elsewhere = self.state.page != "data"  # the Data page shows its own
        fault = state.fault or state.uploading.fault
        fault = fault and f"{fault} Any results here are for “{state.title}”."
        status = state.status or state.uploading.status
        self._notice.show(joined(note(self._fault or fault * elsewhere, fault=True), note(status * elsewhere)))
