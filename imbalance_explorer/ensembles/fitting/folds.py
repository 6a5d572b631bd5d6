"""Fitting members fold by fold, with no more of the folds' matrices in memory than is needed."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from imbalance_explorer.arrays import IntArray
from imbalance_explorer.ensembles.blend import integer_scores
from imbalance_explorer.ensembles.fitting.preparing import Prepared, Route, advance, route_of, seed_for
from imbalance_explorer.ensembles.members import Member, seed_key
from imbalance_explorer.ensembles.scored import Scored
from imbalance_explorer.learners.pipeline import Model, Pipeline
from imbalance_explorer.learners.table import Fit
from imbalance_explorer.parallel import Stopped, never, run_tasks
from imbalance_explorer.validation.partition import Partition

ROOM = 400_000_000  # bytes of encoded rows; folds that need more take turns, and are encoded anew for each route


class Failure(NamedTuple):
    member: Member
    reason: str


@dataclass(frozen=True)
class Fitted:
    """One member on one of a partition's `fits`. It has a `pipeline` only if that was to be kept."""

    member: Member
    fold: int
    scores: IntArray
    pipeline: Pipeline | None


def cross_validate(
    partition: Partition,
    members: list[Member],
    n_jobs: int | None,
    stopped: Stopped = never,
    keep: Container[Member] = (),
) -> Iterator[Scored | Failure]:
    """Each member as it finishes all its fits, or fails one. Those to `keep` come with their `voters`."""
    fits = [k for k, fit in enumerate(partition.fits) if len(fit.scored) or any(m in keep for m in members)]
    parts: dict[str, dict[int, Fitted]] = {member.name: {} for member in members}
    for outcome in FoldTrainer(partition, fits, n_jobs, stopped).fit(members, keep):
        name = outcome.member.name
        if isinstance(outcome, Failure):
            if parts.pop(name, None) is not None:
                yield outcome
        elif name in parts:
            parts[name][outcome.fold] = outcome
            if len(parts[name]) == len(fits):
                by_fit = parts.pop(name)
                voters = tuple(pipeline for k in partition.voters if k in fits and (pipeline := by_fit[k].pipeline))
                yield Scored.of(outcome.member, partition, {k: fit.scores for k, fit in by_fit.items()}, voters)


class FoldTrainer:
    """Fits members on some of a partition's `fits`. Members with the same route share its rows."""

    def __init__(self, partition: Partition, fits: list[int], n_jobs: int | None, stopped: Stopped = never) -> None:
        self._partition, self._fits, self._stopped = partition, fits, stopped
        self._run = partial(run_tasks, n_jobs=n_jobs, stopped=stopped)
        self._ready: dict[tuple[Route, int], Prepared | str] = {}

    def fit(self, members: list[Member], keep: Container[Member] = ()) -> Iterator[Fitted | Failure]:
        """Route by route, and the cheapest members first."""
        routes: dict[Route, dict[Fit, list[Member]]] = {}
        for member in sorted(members, key=lambda member: member.learner.cost):
            routes.setdefault(route_of(member), {}).setdefault(member.learner.fit, []).append(member)
        while routes:
            route = next(iter(routes))
            groups = list(routes.pop(route).values())
            for folds in self._turns(route):
                yield from self._fit_groups(route, groups, folds, keep)
                wanted = {later[:n] for later in routes for n in range(len(later) + 1) if folds == self._fits}
                self._ready = {key: rows for key, rows in self._ready.items() if key[0] in wanted}

    def _turns(self, route: Route) -> Iterator[list[int]]:
        """Prepare as many folds as there is room for, going by the size of the first."""
        self._prepare(route, self._fits[:1])
        held = [p for (_, k), p in self._ready.items() if k == self._fits[0] and isinstance(p, Prepared)]
        size = sum({id(X): X.nbytes for prepared in held for X in (prepared.rows.X, prepared.scored)}.values())
        del held
        at_once = max(ROOM // max(size, 1), 1)
        for start in range(0, len(self._fits), at_once):
            folds = self._fits[start : start + at_once]
            self._prepare(route, folds)
            if not self._stopped():
                yield folds

    def _prepare(self, route: Route, folds: list[int]) -> None:
        tasks = []
        for k in folds:
            done = max((n for n in range(len(route) + 1) if (route[:n], k) in self._ready), default=0)
            if done < len(route):
                tasks.append(partial(_follow, self._partition, k, self._ready.get((route[:done], k)), route, done))
        for k, stages in self._run(tasks) if tasks else ():
            self._ready |= {(route[:n], k): prepared for n, prepared in stages.items()}

    def _fit_groups(
        self, route: Route, groups: list[list[Member]], folds: list[int], keep: Container[Member]
    ) -> Iterator[Fitted | Failure]:
        """The members of a group share one fit."""
        tasks = []
        for place, group in enumerate(groups):
            learner, sampling = group[0].learner, group[0].sampling
            for k in folds:
                seed = seed_for(self._partition, learner.seed_key, seed_key(sampling), k)
                kept = any(member in keep for member in group)
                tasks.append(partial(_fit, (place, k), learner.fit, self._ready[route, k], seed, kept))
        for (place, k), scores, model in self._run(tasks):
            prepared = self._ready[route, k]
            for member in groups[place]:
                if isinstance(scores, str) or isinstance(prepared, str):
                    yield Failure(member, str(scores))
                else:
                    row = member.learner.row
                    pipeline = None if model is None else Pipeline(prepared.steps, model, row)
                    yield Fitted(member, k, scores[row if scores.size else 0], pipeline)


def _follow(
    partition: Partition, k: int, prepared: Prepared | str | None, route: Route, done: int
) -> tuple[int, dict[int, Prepared | str]]:
    """The rows after each further stage, by how many stages they have been through."""
    stages = {}
    for count, stage in enumerate(route[done:], done + 1):
        prepared = stages[count] = advance(partition, k, prepared, stage)
    return k, stages


def _fit(
    task: tuple[int, int], fit: Fit, prepared: Prepared | str, seed: int, kept: bool
) -> tuple[tuple[int, int], IntArray | str, Model | None]:
    if isinstance(prepared, str):
        return task, prepared, None
    try:
        model = fit(prepared.rows, seed)
        scores = np.atleast_2d(prepared.scores(model) if len(prepared.scored) else np.zeros(0))
        return task, integer_scores(scores), model if kept else None
    except Exception as error:  # it may be the user's own estimator, and must not sink the pool
        return task, str(error) or type(error).__name__, None
