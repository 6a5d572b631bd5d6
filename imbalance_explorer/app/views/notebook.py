"""The app in a notebook cell, or inside a Panel layout of your own."""

import inspect
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import panel as pn
import panel_material_ui as pmui
import param
from bokeh.model import Model
from bokeh.models import ImportedStyleSheet
from panel.io.notebook import block_comm
from panel.io.resources import CDN_DIST, DIST_DIR
from panel.models.esm import ReactiveESM
from panel.viewable import Viewable
from panel_material_ui.base import DIST_PATH

from imbalance_explorer.app.state.app import PAGES, AppState
from imbalance_explorer.app.views.components import Connection, Html
from imbalance_explorer.app.views.guard import refusal
from imbalance_explorer.app.views.internals import (
    NOTEBOOK_WITHOUT_ECHO,
    Component,
    Guarded,
    before_sending_to_notebook,
    extension_is_loaded,
)
from imbalance_explorer.app.views.layout import WIDE, drawn, grid
from imbalance_explorer.app.views.shell import THEME, Shell
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source
from imbalance_explorer.errors import InputError, look_up
from imbalance_explorer.export import whole_file

if TYPE_CHECKING:
    from imbalance_explorer.model.classifier import ParetoEnsembleClassifier

_ICONS = {"MuiIcon": {"styleOverrides": {"root": {"fontFamily": "Material Icons", "lineHeight": 1}}}}
_THEME = {mode: theme | {"components": _ICONS} for mode, theme in THEME.items()}


class Placeholder(Component):
    """Stands in for the app until the browser answers, because Panel loses the changes that it sends before that.

    It also brings the icons' font, which Panel leaves out of a notebook.
    """

    font = param.String()
    ready = param.Boolean(False)

    SCRIPT = (
        NOTEBOOK_WITHOUT_ECHO
        + """
    export function render({model, el, view}) {
      stopEcho(view.model.document)
      const bytes = Uint8Array.from(atob(model.font), (letter) => letter.charCodeAt(0))
      document.fonts.add(new FontFace("Material Icons", bytes))
      el.textContent = "Imbalance Explorer is starting. If this text stays, run the cell again."
      const timer = setInterval(() => model.ready ? clearInterval(timer) : model.send_msg("ready"), 700)
      model.on("remove", () => clearInterval(timer))
    }
    """
    )

    def __init__(self, on_ready: Callable[[], None]) -> None:
        font = next(path for path in DIST_PATH.glob("material-icons-*.woff2") if path.name.count("-") == 2)
        super().__init__(font=b64encode(font.read_bytes()).decode(), **WIDE)
        self._on_ready = on_ready

    def receive(self, _: str) -> None:
        if not self.ready:
            self.param.update(ready=True, visible=False)
            self._on_ready()


class Explorer(pn.viewable.Viewer):
    """Python and the screen share a state for each section of the settings, such as `train` and `ensembles`.

    >>> app = explore("glass", page="ensembles")
    >>> app.ensembles.rule = "PB"
    >>> model = app.estimator()
    """

    def __init__(self, state: AppState, tabs: bool) -> None:
        super().__init__()
        self.state, self._tabs = state, tabs
        for name, section in state.sections.items():
            setattr(self, name, section)
        self._frame: pn.Column | None = None
        self._shell = Shell(state)
        self._shell.sidebar.param.update(sizing_mode=None, width=270)
        state.start()

    def wait(self) -> "Explorer":
        """Block until the work in hand is done. A notebook's screen only moves between cells."""
        self.state.jobs.wait()
        return self

    def estimator(self) -> "ParetoEnsembleClassifier":
        """The ensemble on screen as a fitted classifier. It trains the pool if need be.

        Raises
        ------
        InputError
            If the settings give no ensemble.
        """
        ensembles, was_shown = self.state.ensembles, self.state.ensembles.shown
        ensembles.shown = True
        self.wait()
        ensembles.shown = was_shown
        if ensembles.chosen is None:
            raise InputError(ensembles.fault or ensembles.empty or self.state.data.fault)
        return ensembles.chosen.estimator()

    def report(self, path: str | Path) -> Path:
        """Write an HTML report of what has been run here, with the selection on screen."""
        with whole_file(path) as temporary:
            temporary.write_bytes(self.wait()._shell.report()())
        return Path(path)

    def __panel__(self) -> Viewable:
        frame = pn.Column(**WIDE)
        app = pmui.Column(Placeholder(lambda: self._move_to(frame)), frame, theme_config=_THEME, **WIDE)
        return Guarded(app, refusal=refusal, **WIDE)

    def _move_to(self, frame: pn.Column) -> None:
        """A Bokeh figure lives in one document, so the app leaves its earlier output."""
        shell, earlier, self._frame = self._shell, self._frame, frame
        before_sending_to_notebook(frame, _pack)
        if earlier is None:
            self._follow()
        else:
            earlier.objects = [Html("This app has moved to a later output.")]
        frame.objects = [*([shell.tabs] if self._tabs else []), pn.Row(shell.sidebar, shell.main, **WIDE)]

    def _follow(self) -> None:
        state = self.state
        if pn.state.curdoc and pn.state.curdoc.session_context:
            self._shell.pump()
            self._shell.main.append(Connection(margin=0))
            pn.state.on_session_destroyed(lambda _: state.close())
            return
        # In a notebook, a change to a bare Bokeh source travels only when it is pushed, so each change earns a tick.
        # A tick goes as one message, to stay under Jupyter's limit on their rate.
        self._shell.pump(hold=block_comm, push=lambda: pn.io.push_notebook(self._frame))
        for owner in state.watched:
            owner.param.watch(lambda *_: state.jobs.on_start(), list(owner.param), onlychanged=False)


def explore(data: Dataset | Source | None = None, page: str | None = None, **choices: object) -> Explorer:
    """The app, or one page of it: "train", "error_ratio", "compare", "data", "ensembles" or "decide".

    `data` is anything that `load` takes, and `choices` such as `target` go to `load`.

    Returns
    -------
    The app, which shows itself at the end of a notebook's cell or in a Panel layout.

    Raises
    ------
    InputError
        If there is no such page, or the data cannot be loaded.
    """
    look_up(PAGES, page or "train", "page")
    state = AppState()
    state.page = page or "train"
    if data is not None:
        caller = inspect.currentframe().f_back  # type: ignore[union-attr]
        named = (name for name, value in caller.f_locals.items() if value is data and name[0] != "_")  # type: ignore[union-attr]
        state.data.use(data, choices, variable=next(named, ""))  # so that a copied script runs in the same notebook
    _prepare()
    return Explorer(state, tabs=page is None)


def show(*figures: object) -> pn.Column:
    """Display what `imbalance_explorer.figures` makes. Figures that follow each other share a row."""
    _prepare()
    rows: list[Viewable] = []
    for is_text, items in groupby(_flat(figures), lambda item: isinstance(item, str)):
        if is_text:
            rows.extend(map(Html, items))
        else:
            rows.append(grid(*(drawn(*item) if isinstance(item, tuple) else drawn(item) for item in items), least=320))
    return pn.Column(*rows, **WIDE)


def _flat(items: Iterable[object]) -> Iterator[object]:
    for item in items:
        yield from _flat(item) if isinstance(item, list) else [item]


def _pack(model: Model) -> None:
    """Fit a model that joins a notebook's output after its first drawing for the way there."""
    if isinstance(model, ImportedStyleSheet) and model.url.startswith(CDN_DIST):  # even with inline resources
        path = DIST_DIR / model.url.removeprefix(CDN_DIST).partition("?")[0]
        model.url = f"data:text/css;base64,{b64encode(path.read_bytes()).decode()}"
    elif isinstance(model, ReactiveESM) and model.bundle not in (None, "url"):
        model.esm = ""  # each widget would bring the 1.4 MB bundle that the browser already has from the frame


def _prepare() -> None:
    if not (extension_is_loaded() and pn.config.inline) and not pn.state.curdoc:
        pn.extension(inline=True)  # inline, so that the notebook works offline
