"""Whatever a visitor does, in whatever order and at whatever pace, each result shown belongs to the settings."""

import time

import numpy as np
import pytest

from imbalance_explorer.app.state import settings
from imbalance_explorer.app.state.app import PAGES, AppState
from imbalance_explorer.workflow.data import OWN
from imbalance_explorer.workflow.running import chosen_ensemble
from tests.tables import customers

FILES = {
    "first.csv": customers().drop(columns="sex"),
    "second.csv": customers(300, 1).drop(columns=["sex", "age"]),
    "one_class.csv": customers().assign(churn="no"),
    "question.csv": customers().rename(columns={"churn": "left", "region": "class"}).drop(columns=["left", "sex"]),
}
NEW_ROWS = customers(30, 2).to_csv(index=False).encode()


def actions(state, rng, history):
    data, ensembles = state.data, state.ensembles

    def pick(options):
        return list(options)[rng.integers(len(options))]

    def setter(owner, name, *options):
        return lambda: setattr(owner, name, pick(options))

    def column():
        return pick(data.attempt.table.frame.columns if data.attempt else ["age"])

    return [
        setter(state, "page", *PAGES),
        setter(state, "page", "ensembles", "decide"),
        setter(state, "page", "decide", "train"),
        setter(state, "study", "sweep", "comparison"),
        setter(data, "source", "glass", "moons", OWN, OWN),
        lambda: data.upload(FILES[name := pick(FILES)].to_csv(index=False).encode(), name),
        lambda: data.param.update(drop=[column()]),
        lambda: data.param.update(target=pick(["", "", column()])),
        data.revert,
        data.open_refused,
        setter(ensembles, "samplings", ["none"], ["none", "undersampling"], ["undersampling", "tomek"]),
        setter(ensembles, "seed", 0, 1),
        lambda: ensembles.use_rule(pick(["auto", "PB", "FS", "TB"])),
        lambda: ensembles.toggle(f"logistic_regression+{pick(['none', 'undersampling', 'tomek'])}"),
        setter(ensembles, "tuning", "rule", "f1", "max_fpr", "cost_ratio"),
        setter(ensembles, "miss_cost", "", "5", "spend"),
        setter(ensembles, "alarm_cost", "", "1"),
        setter(ensembles, "positive_name", "", "gone"),
        ensembles.cancel,
        lambda: state.decide.scoring.param.update(rows=NEW_ROWS),
        state.train.step,
        setter(state.train, "formula", "", "TPR+TNR"),
        setter(state.sweep, "loss", "f1", "g_mean"),
        state.sweep.stop,
        setter(state.comparison, "metric", "f1", "g_mean"),
        state.comparison.run,
        state.comparison.stop,
        lambda: settings.apply(settings.from_query(pick(history), state), state),  # Back
    ]


def check(state):
    data, ensembles, recipe = state.data.dataset, state.ensembles, state.ensembles.recipe
    assert state.data.is_settled or state.data.fault or state.data.status
    assert set(recipe.data.drop).isdisjoint(data.X) and recipe.data.target in ("", data.target)
    if (pool := ensembles.pool) is not None:
        assert pool.data.X is data.X and pool.partition.seed == recipe.pool.seed
        assert recipe.pool.names() <= set(pool.table.index) | set(pool.failures) or not pool.is_complete
    if (chosen := ensembles.chosen) is not None and pool.is_complete and len(recipe.decision.costs) != 1:
        assert (chosen.validation.class_names[0] == "gone") == (ensembles.positive_name == "gone")
        expected = pool.select(**recipe.selection())
        assert (chosen.members, chosen.threshold) == (expected.members, expected.threshold)
        assert recipe.rule.picks is not None or set(pool.table.index) == recipe.pool.names()
    if (scored := state.decide.scoring.scored) is not None:
        assert scored.equals(chosen.score_rows(NEW_ROWS, reasons=3))
    if (drivers := state.decide.why.drivers) is not None:
        assert set(drivers.importance.index) == set(data.X)
    if (run := state.train.run) is not None:
        assert ("TPR+TNR" in run.remedies) == bool(state.train.formula)
    if (sweep := state.sweep.sweep) is not None:
        assert (sweep.dataset, sweep.loss) == (data.name, state.sweep.loss)
    if (study := state.comparison.study) is not None and not state.comparison.outdated:
        assert study.metric == state.comparison.metric


@pytest.mark.filterwarnings("ignore::imbalance_explorer.errors.DataWarning")
@pytest.mark.parametrize("seed", range(4))
def test_every_result_belongs_to_the_present_settings(seed, caplog):
    state, rng, compared = AppState(), np.random.default_rng(seed), 0
    state.ensembles.param.update(learners=["logistic_regression"], samplings=["none", "undersampling"])
    state.sweep.param.update(source="current", seeds=1, ratios="1")
    state.comparison.param.update(datasets=["glass"], methods=["cross_entropy"], repeats=2)
    state.start()
    history = [settings.to_query(state)]
    moves = actions(state, rng, history)
    for _ in range(150):
        moves[rng.integers(len(moves))]()
        history.append(settings.to_query(state))
        check(state)
        if rng.random() < 0.4:
            state.jobs.wait()
            assert not any(part.status for part in state.watched[1:])
        else:
            time.sleep(rng.random() / 100)
            state.jobs.drain()
        check(state)
        if (
            state.ensembles.chosen
            and state.ensembles.pool.is_complete
            and compared < 10
            and not state.ensembles.miss_cost
            and not state.ensembles.alarm_cost
        ):
            recipe, compared = state.ensembles.recipe, compared + 1
            afresh = chosen_ensemble(recipe, recipe.data.load(state.data.dataset.table))
            assert afresh.test["g_mean"] == state.ensembles.chosen.test["g_mean"]
    state.close()
    assert compared and not [record for record in caplog.records if record.levelname == "ERROR"]
