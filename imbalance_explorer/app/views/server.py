"""The app in a browser: who may visit, and a state for each visitor."""

import gc
import ipaddress
import os
import threading
from functools import cache, partial
from typing import Any

import panel as pn
from threadpoolctl import threadpool_limits

from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.views.frame import TITLE, framed
from imbalance_explorer.app.views.link import Link
from imbalance_explorer.app.views.shell import Shell
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.network.classifier import NetworkClassifier

SHARE = "IMBALANCE_EXPLORER_SHARE"
_PRIVATE = f"This app serves only its own computer. To share it, start it with --share, or with {SHARE}=1."


def may_visit(address: str) -> bool:
    """`panel serve` listens on every interface, so the app checks each visitor itself."""
    if os.environ.get(SHARE) == "1":
        return True
    visitor = ipaddress.ip_address(address)
    return (getattr(visitor, "ipv4_mapped", None) or visitor).is_loopback


def served_app(data: Dataset | None = None) -> Any:
    """One visitor's page."""
    if not may_visit(pn.state.curdoc.session_context.request.remote_ip):
        return pn.pane.Str(_PRIVATE)
    _tune_process()
    return framed(partial(_visit, data))


def _visit(data: Dataset | None) -> Shell:
    state, context = AppState(), pn.state.curdoc.session_context
    if data is not None:
        state.data.use(data)
    link = Link(state, pn.state.location)
    state.jobs.inline = data is None and not link.query  # so that the first paint has its figures
    state.start()
    state.jobs.inline = False
    state.jobs.drain()
    shell = Shell(state)
    link.follow(shell)
    # Panel drops the changes made while a page is still loading, so results wait until it has loaded.
    pn.state.onload(lambda: shell.pump(partial(_stop_if_gone, state, context)))
    _warm_up()
    pn.state.on_session_destroyed(partial(_close, state))
    return shell


def _close(state: AppState, _: Any) -> None:
    state.close()


def _stop_if_gone(state: AppState, context: Any) -> None:
    """Stop a closed tab's work at once. Bokeh would only say so some twenty seconds later."""
    if not context.session.connection_count:
        state.close()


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
        title=TITLE,
    )
