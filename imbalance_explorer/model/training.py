"""Training a pool."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from tqdm import tqdm

from imbalance_explorer.arrays import IntArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source, load
from imbalance_explorer.ensembles.folds import FoldTrainer, Split
from imbalance_explorer.ensembles.members import REFERENCE_MEMBER, Member, members_from
from imbalance_explorer.ensembles.scored import Scored, whole_scores
from imbalance_explorer.model.pool import Pool
from imbalance_explorer.parallel import Stopped, never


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

    Examples
    --------
    >>> pool = train_pool("glass", members=["random_forest", "logistic_regression"])
    >>> len(pool.table), pool.select("PB").validation["g_mean"] > 0.85
    (10, True)
    """
    data = data if isinstance(data, Dataset) else load(data)
    planned = members_from(members, samplings)
    split = Split.of(data.X, data.y, data.groups, folds, test_size, random_state)
    with tqdm(total=len(planned), unit="member", disable=not progress) as bar:
        for pool in grow_pool(split, planned, n_jobs, data=data):
            bar.update(pool.finished - bar.n)
    return pool


def grow_pool(
    split: Split, members: list[Member], n_jobs: int | None, stopped: Stopped = never, data: Dataset | None = None
) -> Iterator[Pool]:
    """Yield the pool so far, at the start and whenever members have finished all their folds."""
    parts: dict[str, dict[int, IntArray]] = {}
    scored: dict[str, Scored] = {}
    failures: dict[str, str] = {}

    def so_far() -> Pool:
        done = [scored[member.name] for member in members if member.name in scored]
        failed = {member.name: failures[member.name] for member in members if member.name in failures}
        return Pool(split, done, failed, scored.get(REFERENCE_MEMBER.name), len(members), data)

    yield so_far()
    trainer = FoldTrainer(split, n_jobs, stopped)
    # The cheapest need no resampling, so they show before any of that is done.
    first = [m for m in (*members, REFERENCE_MEMBER) if m.sampling == REFERENCE_MEMBER.sampling and m.learner.cost <= 2]
    for wave in first, [member for member in members if member not in first]:
        for fitted in trainer.fit(wave, lambda k: partial(whole_scores, trainer.unseen[k])):
            for member in fitted.members:
                if fitted.failure:
                    failures.setdefault(member.name, fitted.failure)
                    continue
                parts.setdefault(member.name, {})[fitted.fold] = fitted.result[member.learner.row]
                if len(parts[member.name]) == split.folds:
                    by_fold = parts.pop(member.name)
                    scored[member.name] = Scored.of(member, split, [by_fold[k] for k in range(split.folds)])
            if fitted.failure or fitted.members[0].name in scored:
                yield so_far()
