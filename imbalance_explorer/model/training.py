"""Training a pool."""

from collections.abc import Iterator
from dataclasses import fields

from tqdm import tqdm

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source, load
from imbalance_explorer.ensembles.growing import divided, grow_scores
from imbalance_explorer.ensembles.members import Member, Wanted, members_from
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.parallel import Stopped, never
from imbalance_explorer.validation.partition import Partition


def train_pool(
    data: Dataset | Source,
    members: Wanted = None,
    folds: int | None = None,
    test_size: float = 0.25,
    n_jobs: int | None = -1,
    random_state: int = 0,
    *,
    samplings: Wanted = None,
    progress: bool = False,
) -> Pool:
    """Set a test part aside, then cross-validate every member on the rest.

    Parameters
    ----------
    members : "default", or "paper" for its 70. Or a list, or a dict by name, of those, learners
        ("random_forest"), single members ("random_forest+smote") and scikit-learn classifiers.
    folds : by default 5 with the default pool's learners, and 3 without them or with very few positives.
    samplings : names and imbalanced-learn samplers to cross the learners with. By default the paper's
        learners take all five, and most others none.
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
    folds: int | None = None,
    test_size: float = 0.25,
    seed: int = 0,
    n_jobs: int | None = -1,
    stopped: Stopped = never,
) -> Iterator[Pool]:
    """Yield the pool so far, at the start and whenever members have finished all their folds."""
    partition = divided(lambda count: Partition.of(data, count, test_size, seed), members, folds)
    for scores in grow_scores(partition, members, n_jobs, stopped):
        yield Pool(**{field.name: getattr(scores, field.name) for field in fields(scores) if field.init})
