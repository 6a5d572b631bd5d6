"""The method comparison of Aurelio (2017): the same splits for every method, on any datasets and metrics."""

import warnings
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from time import monotonic

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from tqdm import tqdm

from imbalance_explorer.errors import DataWarning, InputError
from imbalance_explorer.parallel import Stopped, never, run_tasks
from imbalance_explorer.studies.arguments import whole_number
from imbalance_explorer.studies.datasets import Datasets, by_name, expected_work, thesis_percent
from imbalance_explorer.studies.methods import default_methods, method_named
from imbalance_explorer.studies.protocol import Candidate, Protocol, protocol_from
from imbalance_explorer.studies.selection import choose, protocol_splits
from imbalance_explorer.studies.study import RUN_COLUMNS, Study
from imbalance_explorer.studies.trials import Outcomes, Round, Trials, Wanted, any_metric

_Choices = dict[tuple[str, str], list[Candidate]]  # by metric and method: each repeat's
_Finished = dict[tuple[int, int | None], Outcomes]  # by repeat and fold


@dataclass(frozen=True)
class Progress:
    """Where a comparison stands. `studies`, by metric, is a new object only when a dataset has ended."""

    fraction: float  # of the expected work
    seconds_left: float | None  # None until some work is done
    dataset: str  # the one being worked on, or just ended
    studies: dict[str, Study]

    @property
    def study(self) -> Study:
        """The first metric's."""
        return next(iter(self.studies.values()))


class Comparison:
    """A comparison whose settings have been checked. `run` shows it unfolding, and `finish` waits for it.

    Several metrics share one set of fits, and each gets the study that it would have got alone.
    `smote_percent`, by dataset name, overrides the thesis's figure for a sample and balance for other data.
    """

    def __init__(
        self,
        datasets: Datasets,
        metrics: str | Sequence[str] = "g_mean",
        protocol: str | Protocol = "standard",
        methods: Sequence[str] | None = None,
        n_jobs: int | None = -1,
        random_state: int = 0,
        smote_percent: Mapping[str, int] | None = None,
    ) -> None:
        self.protocol = protocol_from(protocol)
        self._signs = {name: 1 if any_metric(name).higher_is_better else -1 for name in _names("metric", metrics)}
        self.methods = {
            metric: default_methods(metric) if methods is None else _names("method", methods) for metric in self._signs
        }
        self._methods = {name: method_named(name) for names in self.methods.values() for name in names}
        effective_n_jobs(n_jobs)  # refuses 0 now, not once for every dataset
        self._n_jobs, self._random_state = n_jobs, whole_number("random_state", random_state, least=0)
        self.datasets = by_name(datasets)
        self._how: dict[str, str] = {}
        self._percents = {name: thesis_percent(data) for name, data in self.datasets.items()}
        self._percents |= {name: whole_number("smote_percent", n) for name, n in (smote_percent or {}).items()}

    def run(self, stopped: Stopped = never) -> Generator[Progress, None, None]:
        """Yield at the start, after every split and after every dataset. The last `Progress` has the result.

        Once `stopped()`, the unfinished datasets are left out. The worker threads call it too.
        """
        start = monotonic()
        work = {name: expected_work(data) for name, data in self.datasets.items()}
        runs: list[tuple[object, ...]] = []
        skipped: dict[str, str] = {}
        studies, done = self._studies(runs, skipped), 0.0

        def progress(name: str, share: float = 0) -> Progress:
            total = sum(work.values())
            fraction = (done + share * work[name]) / total if total else 1
            left = (monotonic() - start) * (1 - fraction) / fraction if fraction else None
            return Progress(fraction, left, name, studies)

        yield progress(next(iter(work)))
        for name in self.datasets:
            try:
                with closing(self._run_dataset(name, stopped, runs)) as shares:  # after Ctrl-C, no thread trains on
                    for share in shares:
                        yield progress(name, share)
                done += work[name]
            except _Stopped:
                studies = self._marked_stopped(studies)
                yield progress(name)
                return
            except InputError as error:  # the settings were checked, so this is about the dataset
                skipped[name], work[name] = str(error), 0
            studies = self._studies(runs, skipped)
            yield progress(name)

    def finish(self, progress: bool = True) -> dict[str, Study]:
        """The studies by metric, with a bar on standard error. Ctrl-C keeps the finished datasets."""
        studies = self._studies([], {})
        try:
            for step in self.shown(progress):
                studies = step.studies
        except KeyboardInterrupt:
            return self._marked_stopped(studies)
        return studies

    def shown(self, progress: bool = True, stopped: Stopped = never) -> Iterator[Progress]:
        """`run`, with a bar on standard error."""
        layout = "{percentage:3.0f}%|{bar}| {elapsed} spent{desc}"
        with tqdm(total=1, bar_format=layout, disable=not progress) as bar, closing(self.run(stopped)) as steps:
            for step in steps:
                left = "?" if step.seconds_left is None else tqdm.format_interval(step.seconds_left)
                bar.set_description_str(f", {left} left, {step.dataset}", refresh=False)
                bar.miniters = 0
                bar.update(step.fraction - bar.n)
                yield step

    def _run_dataset(self, name: str, stopped: Stopped, runs: list[tuple[object, ...]]) -> Generator[float, None, None]:
        """Yield the share done after each split, then add the dataset's rows to `runs`."""
        data, protocol = self.datasets[name], self.protocol
        inner, outer = protocol_splits(data, protocol, self._random_state)
        trials = Trials(self._percents[name], list(self.methods), protocol.epochs)
        finished: _Finished = {}
        if data.group_column or data.time_column or data.leaks or data.remarks():
            self._how[name] = outer[0].partition.how()

        def spread(jobs: list[tuple[Round, Wanted]]) -> Iterator[float]:
            size = len(protocol.candidates)
            for split, outcomes in run_tasks((partial(trials.run, *job) for job in jobs), self._n_jobs, stopped):
                finished[split.repeat, split.fold] = outcomes
                fits = sum(1 if fold is None else size for _, fold in finished)
                yield fits / (len(inner) * size + len(outer))
            if any((split.repeat, split.fold) not in finished for split, _ in jobs):
                raise _Stopped

        yield from spread([(split, dict.fromkeys(self._methods, protocol.candidates)) for split in inner])
        choices = {
            (metric, method): self._choose(metric, method, finished)
            for metric, methods in self.methods.items()
            for method in methods
        }
        yield from spread([(split, _chosen_in(split.repeat, choices)) for split in outer])
        for (metric, method), candidates in choices.items():
            for repeat, candidate in enumerate(candidates):
                scores, counts, seconds = finished[repeat, None][method, candidate]
                runs.append((name, method, repeat, metric, scores[metric], *candidate, seconds, *counts))

    def _choose(self, metric: str, method: str, finished: _Finished) -> list[Candidate]:
        protocol, candidates = self.protocol, self.protocol.candidates
        scores = np.zeros((protocol.repeats, protocol.folds, len(candidates)))
        for place, outcomes in finished.items():
            scores[place] = [outcomes[method, candidate].scores[metric] for candidate in candidates]
        return [candidates[i] for i in choose(self._signs[metric] * scores, protocol.mode_across_repeats)]

    def _studies(self, runs: list[tuple[object, ...]], skipped: dict[str, str]) -> dict[str, Study]:
        frame = pd.DataFrame(runs, columns=RUN_COLUMNS)
        return {
            name: Study(
                name,
                self.protocol,
                frame[frame["metric"] == name].reset_index(drop=True),
                {**skipped},
                how={**self._how},
            )
            for name in self.methods
        }

    def _marked_stopped(self, studies: dict[str, Study]) -> dict[str, Study]:
        ended = set(next(iter(studies.values())).runs["dataset"])
        rest = {name: "The study was stopped before it finished." for name in self.datasets if name not in ended}
        return {name: replace(study, skipped=rest | study.skipped, stopped=True) for name, study in studies.items()}


def compare(
    datasets: Datasets,
    metric: str = "g_mean",
    repeats: int | None = None,
    folds: int | None = None,
    n_jobs: int | None = -1,
    random_state: int = 0,
    *,
    methods: Sequence[str] | None = None,
    preset: str | Protocol = "standard",
    hidden: int | Sequence[int] | None = None,
    l2: float | Sequence[float] | None = None,
    epochs: int | None = None,
    progress: bool = True,
) -> Study:
    """Compare ways to train a network on imbalanced data. Ctrl-C returns the datasets that are finished.

    Parameters
    ----------
    datasets : loaded datasets, samples' names or paths; or a mapping from your own names to them.
    metric : a metric's name, "roc_auc", "average_precision", "brier" (of the raw outputs), or a formula such as
        "5*FN + FP".
    repeats, folds, hidden, l2, epochs : changes to the preset. The inner folds choose among the hidden
        sizes and penalties. The standard preset has 10 repeats and 5 folds.
    n_jobs : threads. The scores do not depend on it.
    methods : names from `METHODS`, or formulas to use as losses. By default the five baselines, the moved
        threshold, weighted cross-entropy and the metric's own loss.
    preset : "quick", "standard", "chapter_3", "chapter_4", or a `Protocol`.
    progress : show a bar with the time left on standard error.

    Returns
    -------
    A `Study`. A dataset that cannot be split is left out of it, with a `DataWarning`.

    Raises
    ------
    InputError : if a name is unknown, a number is out of range, or a dataset cannot be loaded.

    Examples
    --------
    >>> study = compare(["glass"], methods=["smote", "g_mean"], preset="quick", progress=False)
    >>> study.means.columns.tolist()
    ['smote', 'g_mean']
    """
    protocol = protocol_from(preset, repeats=repeats, folds=folds, hidden=hidden, l2=l2, epochs=epochs)
    study = Comparison(datasets, [metric], protocol, methods, n_jobs, random_state).finish(progress)[metric]
    for note in study.omissions:
        warnings.warn(note, DataWarning, stacklevel=2)
    return study


class _Stopped(Exception):
    pass


def _names(kind: str, names: str | Sequence[str]) -> list[str]:
    if not (distinct := [names] if isinstance(names, str) else list(dict.fromkeys(names))):
        raise InputError(f"Give at least one {kind}.")
    return distinct


def _chosen_in(repeat: int, choices: _Choices) -> Wanted:
    wanted: dict[str, list[Candidate]] = {}
    for (_, method), candidates in choices.items():
        wanted.setdefault(method, []).append(candidates[repeat])
    return wanted
