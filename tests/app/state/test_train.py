import pytest

from imbalance_explorer.app.state import settings
from imbalance_explorer.app.state.app import AppState


@pytest.fixture
def state():
    state = AppState()
    state.train.speed = "full"
    state.start()
    state.jobs.wait()
    return state


def finish(state):
    state.train.play()
    state.jobs.wait()
    return state.train


def test_a_run_never_stands_beyond_its_end(state):
    state.train.epochs = 3
    for _ in range(5):
        state.train.step()
    state.jobs.wait()
    assert state.train.epoch == 3
    state.train.epochs = 2
    assert state.train.epoch == 0
    state.train.epochs = 20_000
    state.jobs.wait()
    state.train.play()
    state.train.epochs = 10
    state.jobs.wait()
    assert (state.train.epoch, state.train.playing) == (10, False)


def test_looking_at_a_run_in_another_way_never_trains_it_again(state):
    state.data.source = "glass"
    state.jobs.wait()
    train = finish(state)
    run, last = train.run, train.readings[-1]
    for change in {"threshold": 0.1}, {"surface": True}, {"view": "price"}, {"recalibrate": True}, {"view": "rarity"}:
        train.param.update(**change)
        state.jobs.wait()
        assert train.run is run and train.frame.reading is last and train.is_current
        assert (train.frame.calibrations is not None) == ("recalibrate" in change)


def test_too_few_rows_to_recalibrate_on_is_said_and_keeps_the_run(state):
    state.train.param.update(ratio=5000, view="price", recalibrate=True)
    train = finish(state)
    assert train.epoch == 300 and "too few to recalibrate" in train.notice and train.frame.calibrations is None
    train.recalibrate = False
    state.jobs.wait()
    assert train.notice == ""


def test_strokes_are_undone_whole_stop_at_the_limit_and_travel_in_a_link(state):
    train = state.train
    train.draw("p", [(0.1, 0.1)])
    train.draw("n", [(0.9, 0.9)] * 300)
    state.jobs.wait()
    other = AppState()
    settings.apply(settings.from_query(settings.to_query(state), other), other)
    other.start()
    other.jobs.wait()
    assert other.train.run.sizes == train.run.sizes == [(96, 1905 + 199), (48, 952)]
    train.undo()
    other.train.undo()
    assert (train.edits, len(other.train.edits)) == ("p1010", 995)
    state.data.source = "moons"
    state.jobs.wait()
    assert train.edits == ""


def test_the_bayes_lines_hold_when_the_classes_are_swapped(state):
    lines = state.train.boundaries
    state.data.positive = ["negative"]
    state.jobs.wait()
    assert state.train.boundaries == pytest.approx(lines)
