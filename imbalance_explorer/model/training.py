"""Training a pool."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from tqdm import tqdm

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source, load
from imbalance_explorer.ensembles.growing import grow_scores
from imbalance_explorer.ensembles.members import Member, members_from
from imbalance_explorer.errors import InputError
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.parallel import Stopped, never
from imbalance_explorer.validation.partition import Partition


def train_pool(
    data: Dataset | Source,
    members: Any = None,
    folds: int = 3,
    test_size: float = 0.25,
    n_jobs: int | None = -1,
    random_state: int = 0,
    *,
    samplings: Any = None,
    progress: bool = False,
) -> Pool:
    """Set a test part aside, then cross-validate every member on the rest.

    Parameters
    ----------
    members : "paper" for its 70, or by default those and five networks. Or a list, or a dict by name, of
        learners ("random_forest"), single members ("random_forest+smote") and scikit-learn classifiers.
    samplings : names and imbalanced-learn samplers to cross the learners with. By default the built-in
        learners take all five, and your own take none.
    test_size : the share set aside, or 0 for no test part.
    n_jobs : threads. The scores do not depend on it.
    progress : show a bar on standard error.

    Returns
    -------
    The `Pool`. Every split in it follows the data's groups and time.

    Raises
    ------
    InputError : for an unknown name, or too few rows of a class to validate on.

    Examples
    --------
    >>> pool = train_pool("glass", members=["random_forest", "logistic_regression"])
    >>> len(pool.table), pool.select("PB").validation["g_mean"] > 0.85
    (10, True)
    """
    data = data if isinstance(data, Dataset) else load(data)
    planned = members_from(members, samplings)
    with tqdm(total=len(planned), unit="member", disable=not progress) as bar:
        for pool in grow_pool(data, planned, folds, test_size, random_state, n_jobs):
            bar.update(pool.finished - bar.n)
    return pool


def grow_pool(
    data: Dataset,
    members: list[Member],
    folds: int = 3,
    test_size: float = 0.25,
    seed: int = 0,
    n_jobs: int | None = -1,
    stopped: Stopped = never,
) -> Iterator[Pool]:
    """Yield the pool so far, at the start and whenever members have finished all their folds."""
    if folds < 2:
        raise InputError(f"folds must be 2 or more, not {folds}.")
    for scores in grow_scores(Partition.of(data, folds, test_size, seed), members, n_jobs, stopped):
        yield Pool(**{field.name: getattr(scores, field.name) for field in fields(scores) if field.init})
