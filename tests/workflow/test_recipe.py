import json
import subprocess
import sys

import pytest

import imbalance_explorer as ie
from imbalance_explorer.app.state import settings
from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.errors import InputError
from imbalance_explorer.workflow.recipe import Recipe
from imbalance_explorer.workflow.running import chosen_ensemble, prepare
from tests.tables import customers, saved

BY_HAND = {"tuning": "threshold", "threshold": 0.3}


def test_a_stored_threshold_keeps_the_members_and_the_plain_mean_that_it_was_set_on(tmp_path):
    (tmp_path / "old.json").write_text(json.dumps({"version": 1, "ensembles": BY_HAND}))
    chosen = chosen_ensemble(*prepare("glass", tmp_path / "old.json"))
    expected = ie.train_pool("glass", "classic", folds=3).select("top_ten", threshold=0.3)
    assert (chosen.members, dict(chosen.test)) == (expected.members, dict(expected.test))
    assert set(chosen.weights) == {0.1}


@pytest.mark.parametrize("handwork", [BY_HAND, {"picks": ["splines+none"]}])
def test_an_old_link_is_told_from_a_new_one_and_both_survive_being_saved_again(handwork):
    def reopened(state):
        settings.apply(settings.from_query(settings.to_query(state), state), again := AppState())
        return again.ensembles.recipe

    new, old = AppState(), AppState()
    new.ensembles.param.update(**handwork)
    settings.apply({"ensembles": handwork}, old)
    assert (reopened(new), reopened(old)) == (new.ensembles.recipe, old.ensembles.recipe)
    assert (reopened(new).rule.rule, reopened(old).rule.rule, len(reopened(old).pool.names())) == (
        "auto",
        "top_ten",
        75,
    )
    assert Recipe.of(new.ensembles.recipe.settings()) == new.ensembles.recipe


def test_costs_on_the_command_line_decide_and_a_bad_one_is_refused_before_training(tmp_path):
    (tmp_path / "saved.json").write_text(json.dumps({"version": 1, "ensembles": {"tuning": "f1"}}))
    recipe, _ = prepare("glass", tmp_path / "saved.json", miss_cost="2 * Na", alarm_cost=3, flag_rate=None)
    assert recipe.selection() == {"rule": "auto", "miss_cost": "2 * Na", "alarm_cost": "3"}
    for options, message in ({"miss_cost": 1}, "both costs"), ({"miss_cost": "Nb", "alarm_cost": 1}, "no column"):
        with pytest.raises(InputError, match=message):
            prepare("glass", **options)


@pytest.mark.parametrize("command", ["report data.csv", "predict data.csv data.csv"])
def test_the_command_line_does_without_the_app_s_libraries(tmp_path, command):
    saved(customers(), tmp_path / "data.csv")
    (tmp_path / "small.json").write_text(json.dumps({"version": 1, "ensembles": {"learners": ["quantiles"]}}))
    arguments = [*command.split(), "--target", "churn", "--settings", "small.json", "-o", "out"]
    code = (
        f"import sys; from imbalance_explorer.cli import main; main({arguments}, standalone_mode=False); "
        "print({'param', 'panel'} & set(sys.modules))"
    )
    ran = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ran.stdout.splitlines()[-1] == "set()" and (tmp_path / "out").exists()
