"""From a state to a report."""

import os
from pathlib import Path

from imbalance_explorer.app.state import settings as saved
from imbalance_explorer.app.state.app import AppState
from imbalance_explorer.app.state.headless import PathLike, chosen_ensemble, finish, prepared
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source
from imbalance_explorer.export import whole_file
from imbalance_explorer.report.document import Contents, report_html
from imbalance_explorer.studies.study import Study


def contents_of(state: AppState) -> Contents:
    """What the user has run so far, with their own selection."""
    train, ensembles = state.train, state.ensembles
    settings = saved.settings_of(state) | {"data": state.data.made_from}  # not a request that awaits a choice
    if ensembles.chosen and not ensembles.pool.is_complete:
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
