"""Who may visit. Strangers are mocks, or visitors of a server on this computer who send a proxy's header."""

import socket
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

import pytest
from bokeh.document import Document
from bokeh.models import Div

import imbalance_explorer as ie
from imbalance_explorer.app.views import guard, server
from tests.browser import app_server

REFUSED = "only its own computer"
EMBEDDED = "import panel as pn\nimport imbalance_explorer as ie\npn.Column('# Mine', ie.explore('glass')).servable()"


@pytest.fixture(autouse=True)
def not_shared(monkeypatch):
    monkeypatch.setenv(guard.SHARE, "")


@pytest.mark.parametrize(
    "address, header, allowed",
    [
        *((address, "Host", True) for address in ("127.0.0.1", "::1", "::ffff:127.0.0.1")),
        *((address, "Host", False) for address in ("192.0.2.7", "::ffff:192.0.2.7")),
        *(
            ("127.0.0.1", name, False)
            for name in ("Forwarded", "X-Forwarded-For", "x-forwarded-host", "X-Real-Ip", "Via")
        ),
    ],
)
def test_only_this_computer_may_visit_until_sharing_is_on(address, header, allowed, monkeypatch):
    assert guard.may_visit(address, [header]) == allowed
    monkeypatch.setenv(guard.SHARE, "1")
    assert guard.may_visit(address, [header])


def test_one_embedded_app_refuses_a_stranger_and_serves_its_owner():
    layout = ie.explore("glass").__panel__()
    for address, refused in ("127.0.0.1", False), ("192.0.2.7", True):
        with patch.object(guard, "visitor_of", return_value=(address, [])):
            root = layout.get_root(Document())
        assert (isinstance(root, Div) and REFUSED in root.text) == refused


@pytest.mark.parametrize("embedded", [False, True])
@pytest.mark.parametrize("shared", ["", "1"])
def test_a_proxy_s_visitor_is_refused_unless_the_app_is_shared(open_tab, tmp_path, embedded, shared):
    (tmp_path / "mine.py").write_text(EMBEDDED)
    script = tmp_path / "mine.py" if embedded else "apps/explorer.py"
    with app_server(script=script, environment={guard.SHARE: shared}) as served:
        tab = open_tab(served.url, headers={"X-Forwarded-For": "192.0.2.7"})
        tab.sees("Hidden units" if shared else REFUSED)
        tab.never_sees(REFUSED if shared else "Hidden units")
        tab.page.goto("about:blank")


def test_sharing_prints_an_address_that_others_can_type(capsys):
    def interface(address):
        return [SimpleNamespace(family=socket.AF_INET, address=address)]

    addresses = {"lo": interface("127.0.0.1"), "wifi": interface("192.0.2.7"), "cable": interface("192.0.2.8")}
    states = {name: SimpleNamespace(isup=name != "cable") for name in addresses}
    with (
        patch("psutil.net_if_addrs", return_value=addresses),
        patch("psutil.net_if_stats", return_value=states),
        patch.multiple(server, _tune_process=MagicMock(), _warm_up=MagicMock()),
        patch("panel.serve") as serve,
    ):
        server.serve(None, 5006, browser=True, share=True)
    assert capsys.readouterr().out.splitlines()[-1] == "Others can open http://192.0.2.7:5006"
    assert serve.return_value.io_loop.add_callback.call_args.args[1] == "http://localhost:5006"
