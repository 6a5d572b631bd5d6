"""From data and a settings file to a report, with no app."""

import os
from dataclasses import replace
from pathlib import Path

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source
from imbalance_explorer.data.samples import SAMPLES
from imbalance_explorer.data.synthetic import SHAPES
from imbalance_explorer.export import whole_file
from imbalance_explorer.report.document import Contents, report_html
from imbalance_explorer.studies.study import Study
from imbalance_explorer.workflow.fields import check
from imbalance_explorer.workflow.lessons import ErrorRatioRecipe, TrainRecipe
from imbalance_explorer.workflow.recipe import ViewRecipe
from imbalance_explorer.workflow.running import prepare, trained_pool
from imbalance_explorer.workflow.settings_file import PathLike, read_settings, to_json


def write_report(
    data: Dataset | Source,
    path: PathLike,
    settings: PathLike | None = None,
    *,
    study: Study | None = None,
    progress: bool = False,
    **options: object,
) -> Path:
    """Train the pool on `data`, and write one HTML file that opens offline.

    `settings` is a file saved from the app. `study` adds a comparison. `options` are arguments of `load`, such as
    `target`, or `miss_cost`, `alarm_cost` and `flag_rate`.
    A report on a sample also runs the two teaching experiments. For a report of what you ran and picked yourself,
    use `explore(...).report(path)`.

    Returns
    -------
    `path`.

    Raises
    ------
    InputError
        If the data, the settings or the path cannot be used. No file is changed then.
    """
    inputs = [source for source in (data, settings) if isinstance(source, str | os.PathLike)]
    with whole_file(path, inputs) as temporary:
        saved = read_settings(settings)
        for section, part in ("train", TrainRecipe), ("error_ratio", ErrorRatioRecipe), ("decide", ViewRecipe):
            check(part.fields(), section, saved.get(section, {}))
        recipe, dataset = prepare(data, settings, **options)
        pool = trained_pool(recipe, dataset, progress)
        contents = Contents(
            dataset,
            to_json(saved | recipe.settings()),
            pool=pool,
            chosen=pool.select(**recipe.selection()),
            t=recipe.rule.t,
            size=recipe.rule.size or None,
            segment=ViewRecipe.of(saved.get("decide", {})).segment,
            study=study,
        )
        if dataset.name in SHAPES | SAMPLES:
            train, errors = TrainRecipe.of(saved.get("train", {})), ErrorRatioRecipe.of(saved.get("error_ratio", {}))
            contents = replace(contents, remedies=train.run(dataset), metric=train.metric, experiment=errors.run())
        temporary.write_text(report_html(contents), "utf-8")
    return Path(path)
