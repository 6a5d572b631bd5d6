from unittest.mock import MagicMock, patch

import panel as pn
import pytest

from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.views import server


@pytest.mark.parametrize(
    "address, allowed",
    [("127.0.0.1", True), ("::1", True), ("::ffff:127.0.0.1", True), ("192.0.2.7", False), ("::ffff:192.0.2.7", False)],
)
def test_only_this_computer_may_visit_until_sharing_is_on(address, allowed, monkeypatch):
    monkeypatch.delenv(server.SHARE, raising=False)
    assert server.may_visit(address) == allowed
    monkeypatch.setenv(server.SHARE, "1")
    assert server.may_visit(address)


def test_a_stranger_gets_a_sentence_and_no_app(monkeypatch):
    monkeypatch.delenv(server.SHARE, raising=False)
    visit = MagicMock()
    visit.session_context.request.remote_ip = "192.0.2.7"
    with patch.object(type(pn.state), "curdoc", visit):
        page = server.served_app()
    assert "only its own computer" in page.object


@pytest.mark.parametrize("connections", [0, 1])
def test_a_run_stops_once_its_tab_has_no_connection(connections):
    state = AppState()
    state.start()
    state.train.play()
    server._stop_if_gone(state, MagicMock(**{"session.connection_count": connections}))
    assert state.train.playing == state.jobs.busy == bool(connections)
    state.close()
