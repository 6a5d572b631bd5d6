"""Fairness between visitors."""

import threading
import time

import pytest

from imbalance_explorer.app.state import ensembles, page
from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.state.jobs import Jobs, report_progress
from imbalance_explorer.app.state.page import Activity
from imbalance_explorer.data.samples import sample_path
from imbalance_explorer.parallel import checkpoint


def visitor(source="glass"):
    state = AppState()
    state.page, state.ensembles.learners = "ensembles", ["logistic_regression"]
    state.data.upload(sample_path("glass").read_bytes(), "glass.csv") if source == "upload" else state.data.restore(
        {"source": source}
    )
    state.jobs.wait()
    state.start()
    return state


def until(jobs, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)
        jobs.drain()


@pytest.fixture
def hold():
    """Keeps a lane busy with another visitor's job, which ignores a stop."""
    release, started, other = threading.Event(), threading.Event(), Jobs()

    def holding(lane):
        other.start("busy", lambda _: [started.set(), release.wait(60)], print, print, lane)
        started.wait(60)
        return other, release

    yield holding
    release.set()


def test_a_small_pool_does_not_wait_for_a_large_one(hold):
    other, _ = hold("heavy")
    state = visitor()
    state.jobs.wait()
    other.drain()
    assert state.ensembles.chosen and other.busy


def test_a_pool_says_that_it_waits_even_for_a_job_that_was_stopped(hold):
    other, release = hold("small")
    other.cancel_all()
    state = visitor()
    until(state.jobs, lambda: "with 1 ahead" in state.ensembles.status)
    release.set()
    state.jobs.wait()
    assert state.ensembles.chosen and not state.ensembles.status


@pytest.mark.parametrize("source, times", [("glass", 1), ("upload", 5)])
def test_visitors_share_the_work_on_a_sample_and_never_on_an_upload(monkeypatch, source, times):
    trained, real = [], ensembles.growing_pool
    monkeypatch.setattr(ensembles, "growing_pool", lambda *given: trained.append(1) or real(*given))
    states = [visitor(source) for _ in range(5)]
    for state in states:
        state.jobs.wait()
    assert len(trained) == times and all(state.ensembles.chosen for state in states)


def test_work_goes_on_for_a_visitor_who_is_cut_off_until_another_needs_the_lane():
    rounds, away = [], Activity(Jobs())

    def endless(_):
        while True:
            rounds.append(time.sleep(0.001))
            checkpoint()

    away.jobs.away = True
    away.start("Working…", endless, print, lane="small")
    until(away.jobs, lambda: len(rounds) > 20)
    assert away.status
    visitor().jobs.wait()
    away.jobs.wait()
    assert "others were waiting" in away.fault


def test_long_work_says_how_long_is_left(monkeypatch):
    monkeypatch.setattr(page, "_LONG_SECONDS", 0)
    activity, steps = Activity(Jobs()), threading.Semaphore(0)
    activity.start("Working…", lambda _: [(report_progress(f), steps.acquire()) for f in (0.1, 0.5)], print)
    until(activity.jobs, lambda: activity.progress == 0.1)
    steps.release()
    until(activity.jobs, lambda: activity.progress == 0.5)
    assert activity.status.startswith("Working… About 00:") and activity.status.endswith("left.")
    steps.release()
    activity.jobs.wait()
