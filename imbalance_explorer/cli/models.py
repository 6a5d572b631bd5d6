"""The commands that make a model file and use it."""

import json
import sys
from pathlib import Path

import click

from imbalance_explorer.cli.options import (
    READING,
    Options,
    data_options,
    decision_options,
    json_option,
    output_option,
    reading_options,
    refuse_beside_model,
    settings_option,
)
from imbalance_explorer.cli.output import csv_output
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.errors import DataError


@click.command()
@click.argument("data")
@data_options
@decision_options
@settings_option
@output_option(default="model.iem", show_default=True, help="The file to write.")
def train(data: str, choices: Options, settings: str | None, output: str) -> None:
    """Train on DATA and write a model file, for predict and check.

    The ensemble is the one that report describes for the same options, trained at last on all the rows.
    """
    from imbalance_explorer.export import whole_file
    from imbalance_explorer.model.saving.file import to_bytes
    from imbalance_explorer.workflow.running import chosen_ensemble, prepare

    with whole_file(output, filter(None, [data, settings])) as temporary:
        model = chosen_ensemble(*prepare(data, settings, **choices), progress=True).fitted
        temporary.write_bytes(to_bytes(model))
    click.echo(f"{model.card.worth} {model.card.validation} {model.card.decision}", err=True)
    click.echo(output)


@click.command()
@click.argument("source", metavar="MODEL|DATA")
@click.argument("new_rows")
@click.option("--reasons", type=click.IntRange(0), default=0, metavar="N", help="Add each row's top N reasons.")
@click.option("--top", type=click.IntRange(0), metavar="N", help="Flag just the N rows that are most worth it.")
@click.option("--allow-unknown", is_flag=True, help="Go on even if a column has only values that training never saw.")
@output_option(help="The CSV file to write. By default, standard output.")
@data_options
@decision_options
@settings_option
def predict(
    source: str,
    new_rows: str,
    reasons: int,
    top: int | None,
    allow_unknown: bool,
    output: str | None,
    choices: Options,
    settings: str | None,
) -> None:
    """Give NEW_ROWS a probability and a label.

    Given DATA in place of a MODEL, it trains first. Columns are matched by name. It warns as check would.
    """
    from imbalance_explorer.data.choices import Choices
    from imbalance_explorer.model.saving.archive import is_model_file
    from imbalance_explorer.model.saving.file import read_model
    from imbalance_explorer.model.scoring.batch import Batch
    from imbalance_explorer.model.scoring.new_rows import NewRows

    reading = Choices(**{name: choices[name] for name in READING})
    with csv_output(output, [source, new_rows, settings]) as write:
        if is_model_file(source):
            refuse_beside_model(choices | dict.fromkeys(READING) | {"settings": settings})
            model = read_model(source)
        else:
            from imbalance_explorer.workflow.running import chosen_ensemble, prepare

            recipe, dataset = prepare(source, settings, **choices)
            if Path(new_rows).is_file() or not Path(new_rows).exists():  # a pipe can be read only once
                next((rows := NewRows(new_rows, dataset.schema, reading)).read())  # refused before the training
                allow_unknown = allow_unknown or _go_on_despite(rows.wholly_unknown)
            model = chosen_ensemble(recipe, dataset, progress=True).fitted
        batch = Batch(model, new_rows, reading)
        if not allow_unknown:
            _go_on_despite(batch.rows.wholly_unknown)
        write(batch.scored(reasons, top))
    batch.warn()
    if batch.changes:
        click.echo(batch.check().verdict, err=True)
    elif top is None:  # the card's scores are those of the model's own cut
        click.echo(f"{model.card.headline} {model.card.validation}", err=True)


def _go_on_despite(unknown: list[Finding]) -> bool:
    """Stop at columns that hold nothing known, unless someone at a terminal says to go on."""
    said = " ".join(finding.message for finding in unknown)
    if unknown and not (sys.stdin.isatty() and click.confirm(f"{said}\nScore the rows anyway?", err=True)):
        raise DataError(f"{said} Spell them as in training, or give --allow-unknown.")
    return bool(unknown)


@click.command()
@click.argument("model")
@click.argument("new_rows")
@json_option
@reading_options
def check(model: str, new_rows: str, as_json: bool, choices: Options) -> None:
    """Compare NEW_ROWS with the rows that MODEL learned from.

    It exits with 1 if they have changed. If they carry labels, it also gives their true scores.
    """
    from imbalance_explorer.data.choices import Choices
    from imbalance_explorer.model.saving.file import read_model
    from imbalance_explorer.model.scoring.batch import Batch

    result = Batch(read_model(model), new_rows, Choices(**choices)).check()
    click.echo(json.dumps(result.as_json(), indent=2) if as_json else repr(result))
    sys.exit(0 if result.passed else 1)
