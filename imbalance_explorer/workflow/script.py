"""“Copy as Python”: a recipe as a script. Values go through `repr`, so that users' text stays a string."""

from imbalance_explorer.data.synthetic import SHAPES
from imbalance_explorer.ensembles.result import label_of
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.workflow.data import OWN, SHAPE_SETTINGS
from imbalance_explorer.workflow.fields import Values
from imbalance_explorer.workflow.recipe import Recipe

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
    training = {"test_size": recipe.pool.test_size, "random_state": recipe.pool.seed}
    if recipe.pool.folds or not pool.is_complete:
        training["folds"] = len(pool.partition.folds)
    decision = recipe.decision.stated()
    measure = (decision and decision.measure) or "g_mean"
    return "\n".join(
        [
            *lines,
            "data = " + _call("ie.load", source, **data.arguments),
            "pool = " + _call("ie.train_pool", "data", **_members(recipe, pool), **training),
            "chosen = " + _call("pool.select", **recipe.selection()),
            f"print({f'{part.capitalize()} {label_of(measure)}:'!r}, chosen.{part}.text({measure!r}))",
            f"print(chosen.{part}.worth, chosen.{part}.how)",
            "model = chosen.estimator()  # then model.score_rows(new_rows), or model.save(path)\n",
        ]
    )


def _members(recipe: Recipe, pool: Pool) -> Values:
    if not pool.is_complete:
        return {"members": list(pool.table.index)}
    ticked = recipe.pool.values()
    wanted = [recipe.pool.preset] if ticked["learners"] is None else ticked["learners"]
    wanted += sorted(set(pool.table.index) - recipe.pool.names())  # picked by hand
    return ({} if wanted == ["default"] else {"members": wanted}) | (
        {} if ticked["samplings"] is None else {"samplings": ticked["samplings"]}
    )


def _call(function: str, *source: str, **values: object) -> str:
    arguments = [*source, *(f"{name}={value!r}" for name, value in values.items())]
    if len(line := ", ".join(arguments)) < 80:
        return f"{function}({line})"
    return "\n".join([f"{function}(", *(f"    {argument}," for argument in arguments), ")"])
