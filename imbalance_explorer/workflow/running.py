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
from imbalance_explorer.workflow.recipe import Recipe
from imbalance_explorer.workflow.settings_file import PathLike, read_settings


def prepare(source: Dataset | Source, settings: PathLike | None = None, **options: object) -> tuple[Recipe, Dataset]:
    """Load `source` under a settings file. `options` override the file's, unless they are None or ()."""
    recipe = Recipe.of(read_settings(settings))
    given = {name: value for name, value in options.items() if value is not None and value != ()}
    choices, data = recipe.data.opened(source, **given)
    return replace(recipe, data=choices), data


def growing_pool(recipe: Recipe, data: Dataset, stopped: Stopped = never) -> Iterator[Pool]:
    """The pool so far, at the start and whenever members finish."""
    pool = recipe.pool
    return grow_pool(data, recipe.members(), pool.folds, pool.test_size, pool.seed, -1, stopped)


def trained_pool(recipe: Recipe, data: Dataset, progress: bool = False) -> Pool:
    with tqdm(total=len(recipe.members()), desc="Pool", unit="member", leave=False, disable=not progress) as bar:
        for pool in growing_pool(recipe, data):
            bar.update(pool.finished - bar.n)
    return pool


def chosen_ensemble(recipe: Recipe, data: Dataset, progress: bool = False) -> Ensemble:
    return trained_pool(recipe, data, progress).select(**recipe.selection())
