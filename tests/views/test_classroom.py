import asyncio

from tests.browser import app_server
from tests.visitor import Visitor, a_class


def test_thirty_visitors_each_see_their_own_curves_while_a_pool_trains():
    with app_server() as server:
        pupils, analyst, _ = asyncio.run(a_class(server.url, 30, frames=10))
        assert "imbalance_explorer/" not in server.log.read_text()
    assert not [error for visitor in (analyst, *pupils) for error in visitor.errors]
    assert all([frame["epoch"] for _, frame in pupil.frames[:10]] == [[n] for n in range(1, 11)] for pupil in pupils)
    assert len({pupil.frames[9][1]["loss_0_training"][0] for pupil in pupils}) == 30


def test_a_second_pool_queues_until_the_first_tab_closes():
    def said(words):
        return lambda visitor: any(words in text for text in visitor.texts)

    async def visits(url):
        # Ten folds of the large sample would keep the queue busy for longer than `until` waits.
        first = await Visitor().arrive(f"{url}?page=ensembles&data.source=credit_card_default&ensembles.folds=10")
        await first.until(said("Trained"))
        second = await Visitor().arrive(f"{url}?page=ensembles&data.source=glass")
        await second.until(said("Queued"))
        await first.leave()
        await second.until(said("Your ensemble of 10"))
        await second.leave()
        return second

    with app_server() as server:
        assert not asyncio.run(visits(server.url)).errors
