import pytest

from imbalance_explorer.app.state import shared


@pytest.fixture(autouse=True)
def no_earlier_visitor():
    shared.forget()
