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

ROOM = 350_000_000  # bytes of one route's rows; folds that need more take turns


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
        """Route by route, the shortest first, and on each the cheapest members first."""
        routes: dict[Route, dict[Fit, list[Member]]] = {}
        for member in sorted(members, key=lambda member: (len(route_of(member)), member.learner.cost)):
            routes.setdefault(route_of(member), {}).setdefault(member.learner.fit, []).append(member)
        while routes:
            route = next(iter(routes))
            groups = list(routes.pop(route).values())
            forks = {_common_start(route, later) for later in routes}
            for folds in self._turns(route, forks):
                yield from self._fit_groups(route, groups, folds, keep)
                self._forget(list(routes), folds)

    def _turns(self, route: Route, forks: set[Route]) -> Iterator[list[int]]:
        """Prepare as many folds at a time as there is room for, going by the size of the first."""
        self._prepare(route, forks, self._fits[:1])
        at_once = max(ROOM // max(_size(self._ready.get((route, self._fits[0]))), 1), 1)
        for start in range(0, len(self._fits), at_once):
            folds = self._fits[start : start + at_once]
            self._prepare(route, forks, folds)
            if not self._stopped():
                yield folds

    def _prepare(self, route: Route, forks: set[Route], folds: list[int]) -> None:
        """Of the stages on the way, only the `forks` are kept, where later routes leave this one."""
        tasks, kept = [], {len(stop) for stop in (route, *forks)}
        for k in folds:
            done = max((n for n in range(len(route) + 1) if (route[:n], k) in self._ready), default=0)
            if done < len(route):
                start = self._ready.get((route[:done], k))
                tasks.append(partial(_follow, self._partition, k, start, route, done, kept))
        for k, stages in self._run(tasks) if tasks else ():
            self._ready |= {(route[:n], k): prepared for n, prepared in stages.items()}

    def _forget(self, later: list[Route], folds: list[int]) -> None:
        """Drop these folds' rows, unless a later route starts from them and every fold's would fit."""
        for route, k in [key for key in self._ready if key[1] in folds]:
            is_wanted = any(other[: len(route)] == route for other in later)
            if not is_wanted or _size(self._ready[route, k]) * len(self._fits) > ROOM:
                del self._ready[route, k]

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


def _common_start(first: Route, second: Route) -> Route:
    return max((first[:n] for n in range(len(first) + 1) if first[:n] == second[:n]), key=len)


def _size(prepared: Prepared | str | None) -> int:
    return prepared.rows.X.nbytes + prepared.scored.nbytes if isinstance(prepared, Prepared) else 0


def _follow(
    partition: Partition, k: int, prepared: Prepared | str | None, route: Route, done: int, kept: set[int]
) -> tuple[int, dict[int, Prepared | str]]:
    """The rows after those further stages that are `kept`, by how many stages they have been through."""
    stages = {}
    for count, stage in enumerate(route[done:], done + 1):
        prepared = advance(partition, k, prepared, stage)
        if count in kept:
            stages[count] = prepared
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
