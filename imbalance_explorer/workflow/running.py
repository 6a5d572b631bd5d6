"""Running a recipe."""

from collections.abc import Iterator
from dataclasses import replace

from tqdm import tqdm

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source
from imbalance_explorer.model.ensemble import Ensemble
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.model.training import grow_pool
from imbalance_explorer.parallel import Stopped, never
from imbalance_explorer.workflow.recipe import COSTS, Recipe
from imbalance_explorer.workflow.settings_file import PathLike, read_settings


def prepare(source: Dataset | Source, settings: PathLike | None = None, **options: object) -> tuple[Recipe, Dataset]:
    """Load `source` under a settings file.

    `options` are arguments of `load`, or `miss_cost`, `alarm_cost` and `flag_rate`. They override the file's,
    unless they are None or ().
    """
    recipe = Recipe.of(read_settings(settings))
    given = {name: value for name, value in options.items() if value is not None and value != ()}
    decision = recipe.decision.overridden(**{name: given.pop(name) for name in (*COSTS, "flag_rate") if name in given})
    choices, data = recipe.data.opened(source, **given)
    if names := data.choices.class_names:
        decision = decision.changed(positive_name=names[0], negative_name=names[1])
    recipe = replace(recipe, data=choices, decision=decision)
    _check_decision(recipe, data)
    return recipe, decision.worded(data)


def _check_decision(recipe: Recipe, data: Dataset) -> None:
    """Refuse a decision that makes no sense before the pool is trained, and not after."""
    decision = recipe.decision.stated()
    if decision and decision.costs:
        decision.costs.stakes(data.frame)


def growing_pool(recipe: Recipe, data: Dataset, stopped: Stopped = never) -> Iterator[Pool]:
    """The pool so far, at the start and whenever members finish."""
    pool = recipe.pool
    return grow_pool(data, recipe.members(), pool.folds or None, pool.test_size, pool.seed, -1, stopped)


def trained_pool(recipe: Recipe, data: Dataset, progress: bool = False) -> Pool:
    with tqdm(total=len(recipe.members()), desc="Pool", unit="member", leave=False, disable=not progress) as bar:
        for pool in growing_pool(recipe, data):
            bar.update(pool.finished - bar.n)
    return pool


def chosen_ensemble(recipe: Recipe, data: Dataset, progress: bool = False) -> Ensemble:
    return trained_pool(recipe, data, progress).select(**recipe.selection())
