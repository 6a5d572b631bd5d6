"""The app in a browser: a state for each visitor."""

import gc
import os
import threading
import webbrowser
from functools import cache, partial

import numpy as np
import panel as pn
from bokeh.application.application import SessionContext
from panel.viewable import Viewable
from threadpoolctl import threadpool_limits

from imbalance_explorer.app.views.components import Connection
from imbalance_explorer.app.views.frame import TITLE, framed
from imbalance_explorer.app.views.guard import SHARE, own_addresses, refusal
from imbalance_explorer.app.views.link import Link
from imbalance_explorer.app.views.shell import Shell
from imbalance_explorer.app.views.visits import Visit
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import train_network


def served_app(data: Dataset | None = None) -> Viewable:
    """One visitor's page."""
    if refused := refusal(pn.state.curdoc):
        return pn.pane.Str(refused)
    if ticket := _argument("probe"):  # a tab that was cut off asks whether it can come back
        pn.state.curdoc.title = Connection.kept if Visit.find(ticket) else "Gone"
        return pn.Spacer()
    _tune_process()
    return framed(partial(_visit, data))


def _argument(name: str) -> str:
    return pn.state.session_args.get(name, [b""])[0].decode(errors="replace")


def _visit(data: Dataset | None) -> Shell:
    session, earlier = pn.state.curdoc.session_context, Visit.find(_argument("resume"))
    visit = earlier or Visit()
    state = visit.state
    if data is not None and not earlier:
        state.data.use(data)
    link = Link(state, pn.state.location, is_resumed=bool(earlier))
    if not earlier:
        state.jobs.inline = data is None and not link.query  # so that the first paint has its figures
        state.start()
        state.jobs.inline = False
    visit.show_in(session)
    state.jobs.drain()
    shell, connection = Shell(state), Connection(ticket=visit.ticket, margin=0)
    shell.main.append(connection)
    link.follow(shell)
    connection.param.watch(lambda _: visit.close(), "is_leaving")
    # Panel drops the changes made while a page is still loading, so results wait until it has loaded.
    pn.state.onload(lambda: shell.pump(partial(_is_connected, visit, session)))
    _warm_up()
    pn.state.on_session_destroyed(partial(_cut_off, visit))
    return shell


def _cut_off(visit: Visit, session: SessionContext) -> None:
    visit.cut_off(session)


def _is_connected(visit: Visit, session: SessionContext) -> bool:
    """Notice a lost connection at once. Bokeh would only say so some twenty seconds later."""
    if not session.session.connection_count:
        visit.cut_off(session)
    return visit.is_shown_in(session)


@cache
def _tune_process() -> None:
    threadpool_limits(1, "blas")  # visitors' jobs share the cores, and BLAS's own threads would only spin
    gc.freeze()  # each full collection would walk the libraries' objects, and stall every visitor meanwhile


@cache
def _warm_up() -> None:
    """Compile or load the training loop while the first visitor is still reading."""
    warm = partial(train_network, Tiles(np.eye(2), np.array([True, False])), "cross_entropy", epochs=1)
    threading.Thread(target=warm, daemon=True).start()


def serve(data: Dataset | None, port: int, browser: bool, share: bool) -> None:
    if share:
        os.environ[SHARE] = "1"
    _tune_process()
    _warm_up()
    server = pn.serve(
        {"/": lambda: served_app(data)},
        port=port,
        address="0.0.0.0" if share else "127.0.0.1",
        websocket_origin=["*"] if share else [f"localhost:{port}", f"127.0.0.1:{port}"],
        title=TITLE,
        show=False,
        start=False,
        verbose=False,
    )
    here = f"http://localhost:{port}"
    print(f"{TITLE} is at {here}", flush=True)
    if share:
        others = " or ".join(f"http://{address}:{port}" for address in own_addresses())
        print(f"Others can open {others}" if others else "This computer is on no network yet.", flush=True)
    if browser:
        server.io_loop.add_callback(webbrowser.open, here)
    server.start()
    server.io_loop.start()
