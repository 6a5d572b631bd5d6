"""The app in a notebook cell, or inside a Panel layout of your own."""

from pathlib import Path
from typing import Any

import panel as pn
import panel_material_ui as pmui

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.export import whole_file
from imbalance_explorer.data.loading import Source
from imbalance_explorer.state.app import PAGES, AppState
from imbalance_explorer.views.components import Html
from imbalance_explorer.views.page import WIDE
from imbalance_explorer.views.shell import THEME, Shell


class Explorer(pn.viewable.Viewer):
    """Python and the screen share the states `data`, `train`, `error_ratio`, `ensembles`, `sweep` and `comparison`.

    >>> app = explore("glass", page="ensembles")
    >>> app.ensembles.rule = "PB"
    >>> model = app.estimator()
    """

    def __init__(self, state: AppState, tabs: bool) -> None:
        super().__init__()
        self.state, self._shell, self._tabs = state, Shell(state), tabs
        vars(self).update(state.sections)
        self._layout: Any = None
        state.start()

    def wait(self) -> "Explorer":
        """Block until the work in hand is done. A notebook's screen only moves between cells."""
        self.state.jobs.wait()
        return self

    def estimator(self) -> Any:
        """The ensemble on screen as a fitted `ParetoEnsembleClassifier`. It trains the pool if need be."""
        from imbalance_explorer.state.headless import chosen_ensemble

        return chosen_ensemble(self.state, progress=False).estimator()

    def report(self, path: str | Path) -> Path:
        """Write an HTML report of what has been run here, with the selection on screen."""
        with whole_file(path) as temporary:
            temporary.write_bytes(self.wait()._shell.report())
        return Path(path)

    def __panel__(self) -> Any:
        if self._layout is None:
            shell = self._shell
            shell.sidebar.param.update(sizing_mode=None, width=270)
            columns = pn.Row(shell.sidebar, shell.main, **WIDE)
            self._layout = pmui.Column(*([shell.tabs] if self._tabs else []), columns, theme_config=THEME, **WIDE)
            # In a notebook, a change to a bare Bokeh source travels only when it is pushed.
            shell.pump(lambda: pn.io.push_notebook(self._layout), always=True)
        return self._layout


def explore(data: Dataset | Source | None = None, page: str | None = None, **choices: Any) -> Explorer:
    """The app, or one page of it: "train", "error_ratio", "ensembles", "compare" or "data".

    `data` is anything that `load` takes, and `choices` such as `target` go to `load`.
    """
    if page not in (None, *PAGES):
        raise ValueError(f"Unknown page {page!r}. Use one of {', '.join(PAGES)}.")
    state = AppState()
    state.page = page or "train"
    if data is not None:
        state.data.use(data, choices)
    _prepare()
    return Explorer(state, tabs=page is None)


def show(*figures: Any) -> Any:
    """Display figures and tables from `imbalance_explorer.figures` in a notebook, one above the other."""
    _prepare()
    return pn.Column(*(Html(item) if isinstance(item, str) else item for item in figures), **WIDE)


def _prepare() -> None:
    if not pn.extension._loaded and not pn.state.curdoc:
        pn.extension(inline=True)  # inline, so that the notebook works offline
