import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from imbalance_explorer.app.state import settings as saved
from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.workflow.fields import SettingsError
from imbalance_explorer.workflow.settings_file import from_json, to_json

VERSION_1 = (Path(__file__).parents[3] / "examples/settings_v1.json").read_bytes()


def restored(values):
    state = AppState()
    saved.apply(values, state)
    state.jobs.wait()
    return state


def test_a_version_1_file_opens_whole():
    state = restored(from_json(VERSION_1))
    now = saved.settings_of(state)
    for section, values in from_json(VERSION_1).items():
        assert {name: now[section][name] for name in values} == values
    assert state.data.dataset.name == "breast_cancer_prognosis" and "time" not in state.data.dataset.X


def test_a_link_restores_every_setting():
    state = restored(from_json(VERSION_1))
    again = restored(saved.from_query("?" + saved.to_query(state) + "&utm_source=mail", AppState()))
    assert saved.settings_of(again) == saved.settings_of(state)
    assert saved.to_query(AppState()) == ""


@pytest.mark.parametrize(
    "query, message",
    [
        ("train.hidden=100000", "train.hidden must be a whole number from 1 to 64"),
        ("train.hidden=true", "whole number"),
        ("train.l2=NaN", "train.l2 must be a number"),
        ("data.source=/etc/passwd", "data.source must be one of"),
        ('train.losses=["os.system"]', "a list from"),
        ("train.losses=g_mean", "cannot be read"),
        ("train.losses=" + "[" * 20_000, "cannot be read"),
        ("train.formula=" + "T" * 2000, "at most 1,000 characters"),
        ("train.run=1", "no setting"),
        ("jobs.inline=true", "no setting"),
        ("page=" + "x" * 70_000, "64 kB"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_value_is_named_and_nothing_is_applied(query, message):
    state = AppState()
    with pytest.raises(SettingsError, match=message):
        saved.apply(saved.from_query("train.epochs=7&" + query, state), state)
    assert saved.to_query(state) == ""


@pytest.mark.parametrize(
    "contents, message", [(b'{"version": 2}', "version"), (b"[]", "not a settings"), (b"\xff\x00x", "JSON")]
)
def test_another_file_is_refused(contents, message):
    with pytest.raises(SettingsError, match=message):
        from_json(contents)


KEYS = [(section, name) for section, values in saved.settings_of(AppState()).items() for name in values]
VALUES = st.recursive(st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.sampled_from(KEYS), VALUES)
def test_any_value_is_refused_or_saved_back_as_it_came(key, value):
    with contextlib.suppress(SettingsError):
        state = restored({key[0]: {key[1]: value}})
        assert json.loads(to_json(saved.settings_of(state)))[key[0]][key[1]] == value
