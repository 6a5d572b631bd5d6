"""The commands that tell of a dataset or a model: `describe`, `report` and `compare`."""

import json
from typing import Any

import click

from imbalance_explorer.cli.options import (
    Options,
    data_options,
    decision_options,
    json_option,
    output_option,
    refuse_beside_model,
    settings_option,
)
from imbalance_explorer.cli.output import csv_output
from imbalance_explorer.errors import InputError


@click.command()
@click.argument("data", metavar="DATA|MODEL")
@data_options
@json_option
def describe(data: str, choices: Options, as_json: bool) -> None:
    """Show how DATA is read, or a MODEL's card.

    DATA is a file or the name of a sample, such as satimage.
    """
    from imbalance_explorer.model.saving.archive import is_model_file

    if is_model_file(data):
        from imbalance_explorer.model.saving.file import read_model

        refuse_beside_model(choices)
        card = read_model(data).card
        click.echo(json.dumps(card.as_json(), indent=2) if as_json else repr(card))
        return
    from imbalance_explorer.data.loading import load
    from imbalance_explorer.report import description

    dataset = load(data, **choices)
    click.echo(json.dumps(description.as_json(dataset), indent=2) if as_json else description.as_text(dataset))


@click.command()
@click.argument("data")
@data_options
@decision_options
@settings_option
@output_option(default="report.html", show_default=True, help="The file to write.")
def report(data: str, choices: Options, settings: str | None, output: str) -> None:
    """Train on DATA and write an HTML report that opens offline.

    DATA is a file or the name of a sample. The report holds scores and labels, never feature values.
    """
    from imbalance_explorer.report.writing import write_report

    click.echo(write_report(data, output, settings, progress=True, **choices))


@click.command()
@click.argument("data", nargs=-1)
@data_options
@click.option("--metric", default="g_mean", show_default=True, help="A name such as f1 or roc_auc, or a formula.")
@click.option(
    "--method", "methods", multiple=True, help="A method's name or a formula. Repeat for several; by default eight."
)
@click.option("--preset", default="standard", show_default=True, help="quick, standard, chapter_3 or chapter_4.")
@click.option("--repeats", type=int, help="70/30 splits, instead of the preset's.")
@click.option("--folds", type=int, help="Inner folds, instead of the preset's.")
@click.option("--hidden", type=int, multiple=True, help="A hidden size to try. Repeat for several.")
@click.option("--l2", type=float, multiple=True, help="A penalty to try. Repeat for several.")
@click.option("--seed", default=0, show_default=True, help="Decides the splits and the starting weights.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")
@output_option(help="Write every run to this CSV file.")
def compare(
    data: tuple[str, ...],
    choices: Options,
    metric: str,
    methods: tuple[str, ...],
    seed: int,
    scheduler: str | None,
    output: str | None,
    **protocol: Any,
) -> None:
    """Compare ways to train a network on each DATA.

    Without DATA, it takes the thesis's 14 samples. Ctrl-C keeps the datasets that are finished.
    """
    from imbalance_explorer.data.loading import load
    from imbalance_explorer.data.samples import THESIS_SAMPLES
    from imbalance_explorer.parallel import on_dask
    from imbalance_explorer.studies.comparison import Comparison
    from imbalance_explorer.studies.protocol import protocol_from
    from imbalance_explorer.studies.ranks import rank_methods

    with csv_output(output, data) as write, on_dask(scheduler):
        sources = data or THESIS_SAMPLES
        plan = protocol_from(**{name: value for name, value in protocol.items() if value != ()})
        datasets = [load(source, **choices) for source in sources]
        study = Comparison(datasets, [metric], plan, methods or None, random_state=seed).finish()[metric]
        if study.runs.empty and study.stopped:
            raise KeyboardInterrupt
        if study.runs.empty:
            raise InputError(" ".join(study.omissions))
        if output:
            write([study.runs])
    click.echo(study)
    if study.means.shape[1] > 1:
        click.echo(f"\n{rank_methods(study.means, higher_is_better=study.higher_is_better)}")
    if study.stopped:
        raise KeyboardInterrupt
