"""The app in a browser: one state for each visitor, tied to the address bar."""

import gc
import ipaddress
import os
import threading
import time
from functools import cache, partial
from typing import Any

import panel as pn
import panel_material_ui as pmui
from panel.util import edit_readonly
from threadpoolctl import threadpool_limits

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.network.classifier import NetworkClassifier
from imbalance_explorer.plots.style import ACCENT
from imbalance_explorer.state import settings
from imbalance_explorer.state.app import AppState
from imbalance_explorer.views.shell import THEME, Shell

SHARE = "IMBALANCE_EXPLORER_SHARE"
_TITLE = "Imbalance Explorer"
_PRIVATE = f"This app serves only its own computer. To share it, start it with --share, or with {SHARE}=1."


def may_visit(address: str) -> bool:
    """`panel serve` listens on every interface, so the app checks each visitor itself."""
    if os.environ.get(SHARE) == "1":
        return True
    visitor = ipaddress.ip_address(address)
    return (getattr(visitor, "ipv4_mapped", None) or visitor).is_loopback


def served_app(data: Dataset | None = None) -> Any:
    """One visitor's page."""
    document = pn.state.curdoc
    if not may_visit(document.session_context.request.remote_ip):
        return pn.pane.Str(_PRIVATE)
    _tune_process()
    state = AppState()
    if data is not None:
        state.data.use(data)
    link = _Link(state, pn.state.location)
    state.jobs.inline = data is None and not link.query  # so that the first paint has its figures
    state.start()
    state.jobs.inline = False
    state.jobs.drain()
    shell = Shell(state)
    link.follow(shell)
    # Panel drops the changes made while a page is still loading, so results wait until it has loaded.
    pn.state.onload(lambda: shell.pump(partial(_stop_if_gone, state, document.session_context)))
    _warm_up()
    pn.state.on_session_destroyed(partial(_close, state))
    shell.tabs.param.update(
        sx={
            "& .MuiTab-root, & .MuiTab-root.Mui-selected": {"color": "white", "fontSize": "15px"},
            "& .MuiTabs-indicator": {"backgroundColor": "white", "height": 3},
        },
        margin=(0, 30),
    )
    page = pmui.Page(
        title=_TITLE,
        header=[shell.tabs],
        sidebar=[shell.sidebar],
        main=[shell.main],
        sidebar_width=290,
        theme_config=THEME,
        sx={"& .MuiAppBar-root": {"background": ACCENT, "color": "white"}},
        busy_indicator=None,
        site_url="",
    )
    # A page follows the whole server's busy flag, and walks all its models each time that any visitor flips it.
    with edit_readonly(page):
        page.busy = False
    return page


def _close(state: AppState, _: Any) -> None:
    state.close()


def _stop_if_gone(state: AppState, context: Any) -> None:
    """Stop a closed tab's work at once. Bokeh would only say so some twenty seconds later."""
    if not context.session.connection_count:
        state.close()


class _Link:
    """Keeps the address bar and the settings in step."""

    def __init__(self, state: AppState, location: Any) -> None:
        self._state, self._location = state, location
        self.query = location.search.removeprefix("?")
        self._fault = self._read() if self.query else ""

    def follow(self, shell: Shell) -> None:
        shell.say(self._fault)
        self._shell = shell
        self._location.param.watch(self._navigated, "search")
        for owner in settings.owners(self._state).values():
            owner.param.watch(self._changed, list(owner.SAVED))

    def _read(self) -> str:
        try:
            settings.apply(settings.from_query(self.query, self._state), self._state)
        except settings.SettingsError as error:
            return f"The link was not followed. {error}"
        return ""

    def _navigated(self, event: Any) -> None:
        if (query := event.new.removeprefix("?")) != self.query:
            self.query = query
            self._shell.say(self._read())

    def _changed(self, *_: Any) -> None:
        # A moment later, so that a dragged slider makes one entry in the browser's history.
        self._state.jobs.start(self, lambda _: map(time.sleep, [0.1]), self._write, lambda _: None)

    def _write(self, _: None) -> None:
        self.query = settings.to_query(self._state)
        self._location.search = f"?{self.query}" if self.query else ""


@cache
def _tune_process() -> None:
    threadpool_limits(1, "blas")  # visitors' jobs share the cores, and BLAS's own threads would only spin
    gc.freeze()  # each full collection would walk the libraries' objects, and stall every visitor meanwhile


@cache
def _warm_up() -> None:
    """Compile or load the training loop while the first visitor is still reading."""
    warm = partial(NetworkClassifier(epochs=1).fit, [[0], [1]], [False, True])
    threading.Thread(target=warm, daemon=True).start()


def serve(data: Dataset | None, port: int, browser: bool, share: bool) -> None:
    if share:
        os.environ[SHARE] = "1"
    _tune_process()
    _warm_up()
    pn.serve(
        {"/": lambda: served_app(data)},
        port=port,
        address="0.0.0.0" if share else "127.0.0.1",
        websocket_origin=["*"] if share else [f"localhost:{port}", f"127.0.0.1:{port}"],
        show=browser,
        title=_TITLE,
    )
