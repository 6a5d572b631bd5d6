"""The command line: arguments in, library calls out.

Each command imports what it needs, so that --help is instant.
"""

import errno
import functools
import io
import json
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from imbalance_explorer.data.findings import Finding
from imbalance_explorer.errors import DataError, InputError

if TYPE_CHECKING:
    import pandas as pd

Options = dict[str, Any]  # by name, of whatever types click gives
Command = Callable[..., None]


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            _exit_now(130)
        except OSError as error:
            raise _BadInput(f'"{error.filename}": {error.strerror}.' if error.filename else str(error)) from error
        except InputError as error:
            setting = getattr(error, "setting", None)
            raise _BadInput(f"{error} Use --{setting}." if setting else str(error)) from error


def _exit_now(status: int) -> NoReturn:
    """Python would wait for the worker threads, and nothing can interrupt a compiled loop in one."""
    sys.stdout.flush()
    os._exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="imbalance-explorer", prog_name="imbalance-explorer")
def main() -> None:
    """See what class imbalance does to a classifier, then build a good one."""
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"  # without a line of our source
    warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")  # its count of the work that Ctrl-C dropped
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a column name's letters


def _cost(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


_DATA_OPTIONS: dict[str, Options] = {
    "target": {"metavar": "COLUMN", "help": "The column of labels, by name or by position from 0."},
    "positive": {
        "metavar": "LABEL",
        "multiple": True,
        "help": "The class to find; by default the rarer of two. Repeat for several.",
    },
    "drop": {"metavar": "COLUMN", "multiple": True, "help": "A column not to learn from. Repeat for several."},
    "keep": {"metavar": "COLUMN", "multiple": True, "help": "Keep a column that is left out by default."},
    "groups": {"metavar": "COLUMN", "help": "A column whose rows stay on one side of every split. By default guessed."},
    "no-groups": {"is_flag": True, "help": "Treat every row as a different person."},
    "time": {"metavar": "COLUMN", "help": "When a row happened: the latest rows are the test. By default guessed."},
    "no-time": {"is_flag": True, "help": "Split without regard to time."},
    "encoding": {"metavar": "NAME", "help": "Of text files, such as cp1250. By default guessed."},
    "decimal": {"metavar": "point|comma", "help": "The decimal mark, where cells like 1,234 leave it open."},
    "date-order": {"metavar": "day_first|month_first", "help": "Where dates like 01/02/2024 leave it open."},
    "class-names": {"metavar": "POSITIVE NEGATIVE", "nargs": 2, "help": "What sentences call the two classes."},
}
_READING = "encoding", "decimal", "date_order"
_DECISION_OPTIONS: dict[str, Options] = {
    "miss-cost": {"metavar": "COST", "type": _cost, "help": "Of a missed positive: a number, or a formula of columns."},
    "alarm-cost": {"metavar": "COST", "type": _cost, "help": "Of a false alarm: a number, or a formula of columns."},
    "flag-rate": {"metavar": "SHARE", "type": float, "help": "The share of rows that can be reviewed, from 0 to 1."},
}


def _with_options(options: dict[str, Options], command: Command) -> Command:
    """Add options to a command, which gets them in one dict, `choices`. `--no-groups` makes "groups" False."""

    @functools.wraps(command)
    def with_choices(choices: Options | None = None, **arguments: object) -> None:
        given = {name: arguments.pop(name) for name in (option.replace("-", "_") for option in options)}
        for name in [name.removeprefix("no_") for name in given if name.startswith("no_")]:
            if given.pop(f"no_{name}"):
                if given[name] is not None:
                    raise click.UsageError(f"Give --{name} or --no-{name}, not both.")
                given[name] = False
        command(choices=(choices or {}) | given, **arguments)

    for name, settings in reversed(options.items()):
        click.option(f"--{name.replace('_', '-')}", **settings)(with_choices)
    return with_choices


data_options = functools.partial(_with_options, _DATA_OPTIONS)
decision_options = functools.partial(_with_options, _DECISION_OPTIONS)


def _given(options: Options) -> list[str]:
    return [f"--{name.replace('_', '-')}" for name, value in options.items() if value not in (None, ())]


def _refuse_beside_model(options: Options) -> None:
    if given := _given(options):
        raise InputError(f"{given[0]} is for training, and this model is trained already. Give it to train.")


_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@main.command()
@click.argument("data", metavar="DATA|MODEL")
@data_options
@_json
def describe(data: str, choices: Options, as_json: bool) -> None:
    """Show how DATA is read, or a MODEL's card.

    DATA is a file or the name of a sample, such as satimage.
    """
    from imbalance_explorer.model.saving.archive import is_model_file

    if is_model_file(data):
        from imbalance_explorer.model.saving.file import read_model

        _refuse_beside_model(choices)
        card = read_model(data).card
        click.echo(json.dumps(card.as_json(), indent=2) if as_json else repr(card))
        return
    from imbalance_explorer.data.loading import load
    from imbalance_explorer.report import description

    dataset = load(data, **choices)
    click.echo(json.dumps(description.as_json(dataset), indent=2) if as_json else description.as_text(dataset))


_output = functools.partial(click.option, "-o", "--output", metavar="FILE")
_settings = click.option("--settings", metavar="FILE", help="Settings saved from the app. Options here override them.")


@main.command()
@click.argument("data", required=False)
@data_options
@click.option("--port", type=click.IntRange(1, 65535), default=5006, show_default=True, help="The port to listen on.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--share", is_flag=True, help="Serve other computers too. Anyone who reaches the port can use the app and see DATA."
)
def serve(data: str | None, choices: Options, port: int, no_browser: bool, share: bool) -> None:
    """Start the app, on DATA if it is given.

    DATA is a file or the name of a sample. Ctrl-C stops the app.
    """
    from imbalance_explorer.app.views import server
    from imbalance_explorer.data.loading import load

    if data is None and _given(choices):
        raise click.UsageError("Options such as --target need DATA.")
    try:
        server.serve(None if data is None else load(data, **choices), port, not no_browser, share)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise InputError(f"Port {port} is in use. Choose another with --port.") from error
    _exit_now(0)  # a visitor's pool may still be training


@main.command()
@click.argument("data")
@data_options
@decision_options
@_settings
@_output(default="report.html", show_default=True, help="The file to write.")
def report(data: str, choices: Options, settings: str | None, output: str) -> None:
    """Train on DATA and write an HTML report that opens offline.

    DATA is a file or the name of a sample. The report holds scores and labels, never feature values.
    """
    from imbalance_explorer.report.writing import write_report

    click.echo(write_report(data, output, settings, progress=True, **choices))


@main.command()
@click.argument("data")
@data_options
@decision_options
@_settings
@_output(default="model.iem", show_default=True, help="The file to write.")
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


@main.command()
@click.argument("source", metavar="MODEL|DATA")
@click.argument("new_rows")
@click.option("--reasons", type=click.IntRange(0), default=0, metavar="N", help="Add each row's top N reasons.")
@click.option("--top", type=click.IntRange(0), metavar="N", help="Flag just the N rows that are most worth it.")
@click.option("--allow-unknown", is_flag=True, help="Go on even if a column has only values that training never saw.")
@_output(help="The CSV file to write. By default, standard output.")
@data_options
@decision_options
@_settings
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

    reading = Choices(**{name: choices[name] for name in _READING})
    with _csv_output(output, [source, new_rows, settings]) as write:
        if is_model_file(source):
            _refuse_beside_model(choices | dict.fromkeys(_READING) | {"settings": settings})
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


@main.command()
@click.argument("model")
@click.argument("new_rows")
@_json
@functools.partial(_with_options, {name: _DATA_OPTIONS[name.replace("_", "-")] for name in _READING})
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


@main.command()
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
@_output(help="Write every run to this CSV file.")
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

    with _csv_output(output, data) as write, on_dask(scheduler):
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


@contextmanager
def _csv_output(path: str | None, inputs: Iterable[str | None]) -> Iterator[Callable[[Iterable["pd.DataFrame"]], None]]:
    """Check the path before the work, and write it whole or not at all."""
    from imbalance_explorer.export import whole_file, write_chunks

    if path is None:
        yield lambda chunks: write_chunks(chunks, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    if path.lower().endswith((".xlsx", ".xls", ".ods", ".parquet", ".gz", ".zip")):
        raise InputError(f'Cannot write "{path}": the output is CSV, which Excel opens too. End its name in .csv.')
    with whole_file(path, filter(None, inputs)) as temporary:

        def write(chunks: Iterable["pd.DataFrame"]) -> None:
            with temporary.open("wb") as file:
                write_chunks(chunks, file, temporary.parent)

        yield write
