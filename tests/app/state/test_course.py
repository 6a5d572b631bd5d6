"""Every claim of the lessons and of the exercises' answers, on several seeds."""

import re

import numpy as np
import pytest

import imbalance_explorer as ie
from imbalance_explorer.app.state import settings
from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.state.course import Course
from imbalance_explorer.studies.race.picture import Picture
from imbalance_explorer.workflow.course import LESSONS
from tests.browser import ROOT

SEEDS = range(6)


def answered(number, seed=0):
    state = AppState()
    state.data.seed = seed
    state.train.param.update(seed=seed, speed="full")
    state.start()
    course = Course(state.train)
    course.go(number)
    state.jobs.wait()
    assert course.finding is None and state.train.epoch == 0
    course.predict(0)
    state.jobs.wait()
    return state, course


def opening(seed, shape="gaussians"):
    return ie.synthetic(shape, 3000, 20, 1.5, seed)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("number", range(1, len(LESSONS) + 1))
def test_the_run_bears_out_the_lesson(number, seed):
    _, course = answered(number, seed)
    option, figures = course.finding
    assert option == course.lesson.usual, figures


def test_the_answer_is_the_run_s_own_and_goes_when_the_scene_is_changed():
    state, course = answered(1)
    found, _, missed, _ = state.train.readings[-1].counts()[0, 1]
    state.train.threshold = 0.05
    assert course.finding[1].startswith(f"It finds {found} of {found + missed},")
    state.train.ratio = 1
    state.train.play()
    state.jobs.wait()
    assert course.finding is None
    state.train.ratio = 0
    state.data.separation = 6.0
    state.train.play()
    state.jobs.wait()
    assert course.finding is None and course.lesson.find(state.train.result)[0] != course.lesson.usual


def test_the_manual_s_links_are_the_scenes():
    links = re.findall(
        r"\[(.*)\]\(http://localhost:5006/explorer\?(.*)\) .* \| (.*) \|", (ROOT / "docs/lessons.md").read_text("utf-8")
    )
    state, expected = AppState(), []
    for number, lesson in enumerate(LESSONS, 1):
        Course(state.train).go(number)
        expected.append((lesson.title, settings.to_query(state), lesson.options[lesson.usual]))
    state.close()
    assert links == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_the_exercises_answers_hold(seed):
    balanced = ie.remedies(opening(seed), ["none", "weights"], ratio=1, random_state=seed)
    assert np.ptp(balanced.table["g_mean"]) < 0.08
    assert balanced.readings[0].loss[1, 0] == pytest.approx(2 * balanced.readings[0].loss[0, 0])
    moved = ie.remedies(opening(seed), "none", threshold=0.1, random_state=seed).table
    typed = ie.remedies(opening(seed), ["9*FN + FP", "TPR", "TPR - FPR"], random_state=seed).table
    assert typed["fpr"].iloc[0] == pytest.approx(moved["fpr"].item(), abs=0.05)
    assert typed["fpr"]["TPR"] == 1 and typed["fpr"]["TPR - FPR"] < 0.4
    run = ie.remedies(opening(seed, "noisy"), ["smote", "adasyn"], epochs=1, random_state=seed).run
    smote, adasyn = ((change.made_up.sum(axis=1) < 0).sum() for change in Picture.of(run, run.plane).changes)
    assert adasyn > smote
