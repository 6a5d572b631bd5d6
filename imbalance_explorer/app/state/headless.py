"""The app's work without a screen, for Python and the command line."""

import os
from pathlib import Path

from tqdm import tqdm

from imbalance_explorer.app.state import settings as saved
from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.state.page import PageState
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source
from imbalance_explorer.errors import InputError
from imbalance_explorer.model.ensemble import Ensemble

PathLike = str | os.PathLike[str]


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
        raise InputError(section.fault)


def chosen_ensemble(state: AppState, progress: bool) -> Ensemble:
    finish(state, state.ensembles, "Pool", progress)
    if (chosen := state.ensembles.chosen) is None:
        raise InputError(state.ensembles.empty or state.data.fault)
    if missing := set(state.ensembles.picks or ()).difference(chosen.members):
        raise InputError(f"The settings pick members that are not in the pool: {', '.join(sorted(missing))}.")
    return chosen
