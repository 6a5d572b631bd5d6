"""The app's work without a screen, for Python and the command line; and what a report takes from a state."""

import os
from pathlib import Path

from tqdm import tqdm

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.export import whole_file
from imbalance_explorer.data.loading import Source
from imbalance_explorer.ensembles.ensemble import Ensemble
from imbalance_explorer.report.document import Contents, report_html
from imbalance_explorer.state import settings as saved
from imbalance_explorer.state.app import AppState
from imbalance_explorer.state.page import PageState
from imbalance_explorer.studies.study import Study

PathLike = str | os.PathLike[str]


def contents_of(state: AppState) -> Contents:
    """What the user has run so far, with their own selection."""
    train, ensembles = state.train, state.ensembles
    settings = saved.settings_of(state) | {"data": state.data.made_from}  # not a request that awaits a choice
    if ensembles.chosen and not ensembles.pool.whole:
        settings["ensembles"]["picks"] = ensembles.chosen.members  # from the whole pool, a rule would choose others
    return Contents(
        state.data.dataset,
        saved.to_json(settings),
        losses=train.run.losses if train.epoch else (),
        readings=train.readings if train.epoch else (),
        metric=train.metric,
        experiment=state.error_ratio.experiment,
        pool=ensembles.pool if ensembles.summary else None,
        chosen=ensembles.chosen,
        t=ensembles.t,
        size=ensembles.size or None,
        sweep=state.sweep.sweep,
        study=state.comparison.study,
    )


def prepared(data: Dataset | Source, settings: PathLike | None = None, **choices: object) -> AppState:
    """The state for this data under a settings file. `choices` for `load` override the file's."""
    state = AppState()
    if settings is not None:
        with Path(settings).expanduser().open("rb") as file:
            saved.apply(saved.from_json(file.read(saved.MAX_BYTES + 1)), state)
        state.jobs.cancel_all()  # the file's own source gives way to `data`
    state.data.use(data, {name: value for name, value in choices.items() if value not in (None, ())})
    return state


def finish(state: AppState, section: PageState, label: str, progress: bool) -> None:
    """Do one page's work to its end, and raise what the page would show as a fault."""
    layout = "{l_bar}{bar}| {elapsed} spent, {remaining} left"
    with tqdm(total=100, desc=label, bar_format=layout, leave=False, disable=not progress) as bar:

        def show(*_: object) -> None:
            share = state.train.epoch / state.train.epochs if section is state.train else section.progress or 0
            bar.update(max(int(100 * share) - bar.n, 0))

        section.param.watch(show, "readings" if section is state.train else "progress")
        section.shown = True
        state.jobs.wait()
    if section.fault:
        raise ValueError(section.fault)


def chosen_ensemble(state: AppState, progress: bool) -> Ensemble:
    finish(state, state.ensembles, "Pool", progress)
    if (chosen := state.ensembles.chosen) is None:
        raise ValueError(state.ensembles.empty or state.data.fault)
    if missing := set(state.ensembles.picks or ()).difference(chosen.members):
        raise ValueError(f"The settings pick members that are not in the pool: {', '.join(sorted(missing))}.")
    return chosen


def write_report(
    data: Dataset | Source,
    path: PathLike,
    settings: PathLike | None = None,
    *,
    study: Study | None = None,
    progress: bool = False,
    **choices: object,
) -> Path:
    """Train the networks and the pool on `data`, and write one HTML file that opens offline.

    `settings` is a file saved from the app. `study` adds a comparison. `choices`, such as `target`, go to `load`.
    For a report of what you ran and picked yourself, use `explore(...).report(path)`.
    """
    inputs = [source for source in (data, settings) if isinstance(source, str | os.PathLike)]
    with whole_file(path, inputs) as temporary:
        state = prepared(data, settings, **choices)
        chosen_ensemble(state, progress)
        with state.train.param.update(speed="full", playing=True):
            finish(state, state.train, "Networks", progress)
        finish(state, state.error_ratio, "Error ratio", progress=False)
        state.comparison.study = study
        temporary.write_text(report_html(contents_of(state)), "utf-8")
    return Path(path)
