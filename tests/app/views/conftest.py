import pytest

from tests.browser import app_server, logged_errors


@pytest.fixture(scope="module")
def url(browser):
    with app_server() as server:
        yield server.url
        assert logged_errors(server) == []


@pytest.fixture
def open_app(open_tab):
    """A tab on the served app, once it has loaded. Until then a veil takes the mouse, but not keys and uploads."""

    def loaded(url, **settings):
        tab = open_tab(url, **settings)
        tab.until("Bokeh.documents[0].is_idle")
        return tab

    return loaded
