"""The frame around the pages: tabs, the dataset in view, and the loop that brings results to the screen."""

from importlib import import_module
from typing import Any

import panel as pn
import panel_material_ui as pmui
from panel.io.callbacks import PeriodicCallback

from imbalance_explorer.app.state import settings
from imbalance_explorer.app.state.app import PAGES, AppState
from imbalance_explorer.app.views.components import Html, Upload
from imbalance_explorer.app.views.controls import download, folded
from imbalance_explorer.app.views.layout import WIDE
from imbalance_explorer.app.views.page import Page
from imbalance_explorer.plots.dataset import counts_text
from imbalance_explorer.plots.markup import joined, note, tag
from imbalance_explorer.plots.style import ACCENT

THEME = {
    "light": {"palette": {"primary": {"main": ACCENT}}, "typography": {"button": {"textTransform": "none"}}},
    "dark": {"palette": {"primary": {"main": "#9D94F0"}}, "typography": {"button": {"textTransform": "none"}}},
}
_TICK_MS = 40


class Shell:
    def __init__(self, state: AppState) -> None:
        self.state = state
        self._pages: dict[str, Page] = {}
        self._dataset, self._notice = Html(margin=(0, 10)), Html(margin=(0, 10))
        self._fault = ""
        self.tabs = pmui.TabMenu(items=list(PAGES.values()), active=list(PAGES).index(state.page), margin=0)
        self.tabs.param.watch(lambda _: self._follow_tab(), "active")
        self._study = pmui.RadioButtonGroup.from_param(
            state.param.study, label="", size="small", margin=(4, 10, 10, 10), **WIDE
        )
        self._controls, self._bodies = pn.Column(**WIDE), pn.Column(**WIDE)
        self.sidebar = pn.Column(self._dataset, self._controls, folded("Report and settings", self._sharing), **WIDE)
        self.main = pn.Column(self._notice, self._bodies, margin=(6, 8), **WIDE)

        state.param.watch(self._show_page, list(state.SAVED))
        state.data.param.watch(self._show_dataset, ["dataset", "fault", "status"])
        self._show_page()

    def say(self, fault: str) -> None:
        self._fault = fault
        self._show_dataset()

    def pump(self, on_tick: Any, hold: Any = pn.io.hold) -> PeriodicCallback:
        """Bring the jobs' results to the screen, for as long as there are jobs."""
        jobs = self.state.jobs

        def tick() -> None:
            with hold():
                jobs.drain()
            on_tick()
            if not jobs.busy:
                ticker.stop()

        ticker = PeriodicCallback(callback=tick, period=_TICK_MS, log=False, background=True)
        jobs.on_start = lambda: ticker.param.update(running=True)
        jobs.on_start()
        return ticker

    def report(self) -> bytes:
        from imbalance_explorer.app.state.reporting import contents_of
        from imbalance_explorer.report.document import report_html

        return report_html(contents_of(self.state)).encode()

    def _sharing(self) -> list[Any]:
        def restore(contents: bytes, _: str) -> None:
            try:
                settings.apply(settings.from_json(contents), self.state)
            except settings.SettingsError as error:
                self.say(str(error))

        return [
            download("Report of what you ran", "report.html", self.report, variant="contained"),
            download(
                "Save settings", "settings.json", lambda: settings.to_json(settings.settings_of(self.state)).encode()
            ),
            Upload(self.state.data, restore, label="Load settings"),
        ]

    def _follow_tab(self) -> None:
        self.state.page = list(PAGES)[self.tabs.active]

    def _show_page(self, *_: Any) -> None:
        state, section = self.state, self.state.section
        if section not in self._pages:
            # Imported and built on its first visit, which keeps the app quick to open.
            view = getattr(import_module(f"{__package__}.pages.{section}"), f"{section.title().replace('_', '')}Page")
            self._pages[section] = view(state.sections[section])
        with pn.io.hold():
            self.tabs.active = list(PAGES).index(state.page)
            for name, page in self._pages.items():
                page.controls.visible = page.body.visible = name == section
            self._study.visible = state.page == "compare"
            self._controls.objects = [
                *([self._study] if {"sweep", "comparison"} & set(self._pages) else []),
                *(page.controls for page in self._pages.values()),
            ]
            self._bodies.objects = [page.body for page in self._pages.values()]
            self.say("")

    def _show_dataset(self, *_: Any) -> None:
        state, data = self.state.data, self.state.data.dataset
        counts = counts_text(int(data.y.sum()), int((~data.y).sum()))
        self._dataset.show(joined(tag("h3", state.title, id="dataset"), tag("p.muted", counts)))
        elsewhere = self.state.page != "data"  # the Data page shows its own
        fault = state.fault and f"{state.fault} Until then, any results here are for “{state.title}”."
        self._notice.show(joined(note(self._fault or fault * elsewhere, fault=True), note(state.status * elsewhere)))
