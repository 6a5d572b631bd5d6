import time
from dataclasses import replace

import numpy as np
import pytest

import imbalance_explorer as ie
from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.state.reporting import contents_of
from imbalance_explorer.app.state.settings import apply
from imbalance_explorer.data.samples import sample_path
from imbalance_explorer.report.document import report_html
from imbalance_explorer.workflow.running import chosen_ensemble, prepare
from tests.tables import customers


def opened(page, source=None):
    state = AppState()
    state.page, state.ensembles.learners = page, ["logistic_regression", "bagging"]
    if source:
        state.data.use(source)
    state.start()
    return state


def until(state, condition):
    for _ in range(60_000):
        state.jobs.drain()
        if condition():
            return
        time.sleep(0.001)
    pytest.fail("It never happened.")


@pytest.mark.parametrize("speed", ["fast", "full"])
def test_the_live_run_is_the_same_training_at_any_pace(speed):
    state = opened("train", "glass")
    state.train.param.update(speed=speed, epochs=77)
    state.train.play()
    state.jobs.wait()
    whole = ie.explore("glass").wait().train.run
    (expected,) = whole.readings([77])
    assert (state.train.epoch, state.train.playing) == (77, False)
    np.testing.assert_array_equal(state.train.readings[-1].loss, expected.loss)


def test_mashing_buttons_and_switching_data_leaves_one_clean_run():
    state, rng = opened("train"), np.random.default_rng(0)
    train = state.train
    switch = [lambda name=name: state.data.param.update(source=name) for name in ("glass", "moons", "car")]
    for action in rng.choice([train.play, train.pause, train.step, train.reset, *switch], 300):
        action()
        time.sleep(rng.random() / 500)
        state.jobs.drain()
    state.data.source, train.speed = "vowel", "full"
    until(state, lambda: state.data.dataset.name == "vowel")
    train.play()
    state.jobs.wait()
    epochs = [reading.epoch for reading in train.readings]
    assert epochs == sorted(set(epochs)) and (epochs[0], epochs[-1]) == (0, 300)
    assert {int(reading.counts()[0].sum()) for reading in train.readings} == {988}


def test_a_pool_never_outlives_its_dataset():
    state = opened("ensembles", "satimage")
    until(state, lambda: state.ensembles.pool and state.ensembles.pool.scored)
    seen = []
    state.ensembles.param.watch(lambda event: event.new and seen.append(event.new.data is state.data.dataset), "pool")
    state.data.source = "glass"
    state.jobs.wait()
    assert all(seen) and state.ensembles.chosen.data.name == "glass"


def test_rules_thresholds_and_pages_never_retrain():
    state = opened("ensembles", "glass")
    state.jobs.wait()
    pool = state.ensembles.pool
    state.ensembles.param.update(rule="PB", tuning="cost_ratio")
    for state.page in "data", "ensembles":
        state.jobs.wait()
    assert state.ensembles.pool is pool and state.ensembles.chosen.rule == "PB"


@pytest.mark.parametrize(
    "source, settings",
    [
        ("moons", {"rule": "TB", "t": 0.6}),
        ("glass", {"picks": ["bagging+smote"], "tuning": "max_fpr", "seed": 3}),
        (
            "glass",
            {
                "picks": ["bagging+smote", "adaboost+none"],
                "miss_cost": "2 * Na",
                "alarm_cost": "3",
                "tuning": "flag_rate",
            },
        ),
    ],
)
def test_the_copied_script_gives_the_same_scores(source, settings):
    state = opened("ensembles", source)
    state.ensembles.param.update(**settings)
    state.jobs.wait()
    exec(state.ensembles.script(), names := {})
    for part in "validation", "test":
        assert dict(getattr(names["chosen"], part)) == dict(getattr(state.ensembles.chosen, part))


@pytest.mark.parametrize("contents", [b"", b"\x89PNG\r\n\x1a\n" + bytes(99), b"a,class\n1,x\n2,x\n3,x\n"])
def test_a_bad_upload_leaves_the_dataset_and_results(contents):
    state = opened("ensembles", "glass")
    state.jobs.wait()
    data, chosen = state.data.dataset, state.ensembles.chosen
    state.data.upload(contents, "bad.csv")
    state.jobs.wait()
    assert state.data.uploading.fault and state.data.dataset is data and state.ensembles.chosen is chosen


def test_a_link_to_an_own_file_shows_no_results_until_the_file_comes():
    state = AppState()
    apply({"app": {"page": "ensembles"}, "data": {"source": "own", "drop": ["RI"]}}, state)
    state.start()
    state.jobs.wait()
    assert state.ensembles.pool is None and "Upload your file" in state.data.fault
    state.data.upload(sample_path("glass").read_bytes(), "mine.csv")
    state.jobs.wait()
    assert state.ensembles.chosen.data.X.shape == (214, 8)


def test_an_upload_that_awaits_its_target_starts_no_pool_on_the_opening_data():
    state = opened("data")
    state.data.upload(b"a,b,c\n" + b"0,1,2.5\n1,0,3.5\n" * 20, "mine.csv")
    state.jobs.wait()
    state.page = "ensembles"
    state.jobs.wait()
    assert state.ensembles.pool is None and "Which column" in state.data.fault


def test_handwork_stays_with_its_data_unless_a_link_brings_both():
    state, by_hand = opened("ensembles", "glass"), {"picks": ["bagging+smote"], "tuning": "threshold", "threshold": 0.9}
    apply(
        {"app": {"page": "ensembles"}, "data": {"source": "moons"}, "ensembles": by_hand | {"learners": ["bagging"]}},
        state,
    )
    state.train.ratio = 50
    state.data.upload(b"a,class\n1,x\n2,x\n3,x\n", "bad.csv")
    state.jobs.wait()
    assert state.ensembles.picks == ["bagging+smote"]
    state.data.source = "vowel"
    state.jobs.wait()
    assert (state.ensembles.chosen.rule, state.ensembles.tuning, state.train.ratio) == ("auto", "rule", 0)
    state.data.source = "moons"
    state.jobs.wait()
    assert (state.ensembles.chosen.members, state.ensembles.chosen.threshold) == (["bagging+smote"], 0.9)


def test_the_settings_in_a_cancelled_pools_report_repeat_its_ensemble(tmp_path):
    state = opened("ensembles", "german_credit")
    state.ensembles.rule = "FS"
    state.jobs.wait()
    state.ensembles.param.update(
        pool=replace(state.ensembles.pool, scored=state.ensembles.pool.scored[:4]), training=True
    )
    state.ensembles.cancel()
    contents = contents_of(state)
    assert "Only 4 of 10 members" in report_html(contents)
    (tmp_path / "saved.json").write_text(contents.settings)
    again = chosen_ensemble(*prepare("german_credit", tmp_path / "saved.json"))
    assert len(again.members) == 4 and dict(again.test) == dict(contents.chosen.test)


def test_a_lost_worker_leaves_a_message_and_a_page_that_can_try_again(monkeypatch):
    def dies(*_):
        raise BrokenPipeError

    with monkeypatch.context() as patched:
        patched.setattr("imbalance_explorer.app.state.ensembles.growing_pool", dies)
        state = opened("ensembles", "glass")
        state.jobs.wait()
    assert "BrokenPipeError" in state.ensembles.fault and not state.ensembles.training
    state.ensembles.invalidate()
    state.jobs.wait()
    assert state.ensembles.chosen and not state.ensembles.fault


def test_a_stopped_study_keeps_its_finished_datasets():
    state = opened("data")
    state.comparison.param.update(datasets=["glass", "satimage"], preset="standard", repeats=2)
    state.comparison.run()
    until(state, lambda: state.comparison.study and not state.comparison.study.runs.empty)
    state.comparison.stop()
    state.jobs.wait()
    assert list(state.comparison.study.means.index) == ["glass"] and state.comparison.study.stopped


def test_costs_pass_to_a_file_with_the_same_columns_and_otherwise_wait_for_their_own():
    state, costs = opened("data"), []
    for name, frame in (
        ("may", customers()),
        ("june", customers(300, 1)),
        ("other", customers()[["age", "churn"]]),
        ("may", customers()),
    ):
        state.data.upload(frame.drop(columns="sex", errors="ignore").to_csv(index=False).encode(), name)
        state.jobs.wait()
        costs.append((state.data.title, state.ensembles.miss_cost))
        state.ensembles.miss_cost = "spend" if name == "may" else state.ensembles.miss_cost
    assert costs == [("may", ""), ("june", "spend"), ("other", ""), ("may", "spend")]
