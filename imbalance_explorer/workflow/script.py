"""“Copy as Python”: a recipe as a script. Values go through `repr`, so that users' text stays a string."""

from imbalance_explorer.data.synthetic import SHAPES
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.workflow.data import OWN, SHAPE_SETTINGS
from imbalance_explorer.workflow.recipe import PoolRecipe, Recipe

UNNAMED_TABLE = "table"  # stands for data that came from Python under no variable's name


def as_python(recipe: Recipe, pool: Pool, own_source: str, part: str = "validation") -> str:
    """A script that rebuilds the ensemble and prints its `part`'s scores.

    `own_source` is the Python expression for the user's own table: its path in quotes, or its variable.
    """
    data, lines = recipe.data, ["import imbalance_explorer as ie\n"]
    if data.source in SHAPES:
        shape = {name: getattr(data, name) for name in SHAPE_SETTINGS}
        source = _call("ie.synthetic", repr(data.source), **shape) + ".table"
    else:
        source = own_source if data.source == OWN else repr(data.source)
    if source == UNNAMED_TABLE:
        lines.append(f"# First set `{UNNAMED_TABLE}` to the DataFrame that the app was given, or to its file's path.")
    training = {"folds": recipe.pool.folds, "test_size": recipe.pool.test_size, "random_state": recipe.pool.seed}
    return "\n".join(
        [
            *lines,
            "data = " + _call("ie.load", source, **data.arguments),
            "pool = " + _call("ie.train_pool", "data", **_members(recipe, pool), **training),
            "chosen = " + _call("pool.select", **recipe.selection()),
            f'print("{part.capitalize()} G-mean:", chosen.{part}.text("g_mean"))',
            "model = chosen.estimator()  # for new rows: model.predict_proba(X), or chosen.score_rows(path)\n",
        ]
    )


def _members(recipe: Recipe, pool: Pool) -> dict[str, list[str]]:
    if recipe.rule.picks is not None:
        return {"members": list(recipe.rule.picks)}  # a member scores the same without the rest
    if not pool.is_complete:
        return {"members": list(pool.table.index)}
    ticked, usual = recipe.pool.values(), PoolRecipe().values()
    names = {"members": "learners", "samplings": "samplings"}
    return {argument: ticked[name] for argument, name in names.items() if ticked[name] != usual[name]}


def _call(function: str, *source: str, **values: object) -> str:
    arguments = [*source, *(f"{name}={value!r}" for name, value in values.items())]
    if len(line := ", ".join(arguments)) < 80:
        return f"{function}({line})"
    return "\n".join([f"{function}(", *(f"    {argument}," for argument in arguments), ")"])
