import asyncio

from tests.browser import app_server
from tests.visitor import a_class, a_queue


def test_thirty_visitors_each_see_their_own_curves_while_a_pool_trains():
    with app_server() as server:
        pupils, analyst, _ = asyncio.run(a_class(server.url, 30, frames=10))
        assert "imbalance_explorer/" not in server.log.read_text()
    assert not [error for visitor in (analyst, *pupils) for error in visitor.errors]
    assert all([frame["epoch"] for _, frame in pupil.frames[:10]] == [[n] for n in range(1, 11)] for pupil in pupils)
    assert len({pupil.frames[9][1]["loss_0_training"][0] for pupil in pupils}) == 30


def test_a_second_pool_queues_and_says_so():
    with app_server() as server:
        assert not asyncio.run(a_queue(server.url))[0].errors
