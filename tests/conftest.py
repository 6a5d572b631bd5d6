import os

import pytest

from tests import browser as driver


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="module")
def browser():
    if driver.CHROMIUM is None:
        # CI installs one, so there its absence is a failure.
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need chromium on PATH.")
    with driver.chromium() as chromium:
        yield chromium


@pytest.fixture
def open_tab(browser):
    """Opens tabs, and fails the test if any of them met a console error or asked for another host."""
    tabs = []

    def opened(url, **settings):
        tabs.append(driver.Tab(browser, url, **settings))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
