"""“Copy as Python”: a script that rebuilds the ensemble on screen."""

from typing import Any

from imbalance_explorer.app.state.data import OWN, SHAPE_SETTINGS, choices_of
from imbalance_explorer.app.state.ensembles import EnsemblesState
from imbalance_explorer.data.synthetic import SHAPES


def as_python(state: EnsemblesState) -> str:
    made, data, pool, selection = state.data.made_from, state.data.dataset, state.pool, state.selection
    choices = {name: value for name, value in choices_of(data).items() if value}
    if made["source"] in SHAPES:
        source = _call("ie.synthetic", repr(made["source"]), **{name: made[name] for name in SHAPE_SETTINGS}) + ".table"
    else:
        source = repr(data.name if made["source"] == OWN else made["source"])
    members: dict[str, Any]
    if state.picks is not None:
        members = {"members": selection["rule"]}  # a member scores the same without the rest
    elif not pool.is_complete:
        members = {"members": list(pool.table.index)}
    else:
        ticked = {"members": "learners", "samplings": "samplings"}
        members = {
            key: getattr(state, name)
            for key, name in ticked.items()
            if getattr(state, name) != state.param[name].default
        }
    training = {"folds": state.folds, "test_size": state.test_size, "random_state": state.seed}
    return "\n".join(
        [
            "import imbalance_explorer as ie\n",
            "data = " + _call("ie.load", source, **choices),
            "pool = " + _call("ie.train_pool", "data", **members, **training),
            "chosen = " + _call("pool.select", **selection),
            'print(chosen.validation.text("g_mean"))',
            "model = chosen.estimator()  # for new rows: model.predict_proba(X), or chosen.score_rows(path)\n",
        ]
    )


def _call(function: str, *source: str, **values: Any) -> str:
    """Values go through `repr`, so that users' text stays a string."""
    arguments = [*source, *(f"{name}={value!r}" for name, value in values.items())]
    if len(line := ", ".join(arguments)) < 80:
        return f"{function}({line})"
    return "\n".join([f"{function}(", *(f"    {argument}," for argument in arguments), ")"])
