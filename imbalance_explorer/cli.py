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
from typing import Any, NoReturn

import click

from imbalance_explorer.errors import DataError, InputError


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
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


_DATA_OPTIONS: dict[str, dict[str, Any]] = {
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
}


def data_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that `load` takes, and hand them to the command as one dict, `choices`."""

    @functools.wraps(command)
    def with_choices(**arguments: Any) -> None:
        choices = {name: arguments.pop(name) for name in (option.replace("-", "_") for option in _DATA_OPTIONS)}
        for name in "groups", "time":
            if choices.pop(f"no_{name}"):
                if choices[name] is not None:
                    raise click.UsageError(f"Give --{name} or --no-{name}, not both.")
                choices[name] = False
        command(choices=choices, **arguments)

    for name, settings in reversed(_DATA_OPTIONS.items()):
        click.option(f"--{name}", **settings)(with_choices)
    return with_choices


@main.command()
@click.argument("data")
@data_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def describe(data: str, choices: dict[str, Any], as_json: bool) -> None:
    """Show how DATA is read and what is wrong with it.

    DATA is a file or the name of a sample, such as satimage.
    """
    from imbalance_explorer.data import description
    from imbalance_explorer.data.loading import load
    from imbalance_explorer.validation.partition import Partition

    dataset = load(data, **choices)
    try:
        how = Partition.of(dataset, 3, 0.25, 0).how()
    except DataError as error:
        how = str(error)
    click.echo(
        json.dumps(description.as_json(dataset, how), indent=2) if as_json else description.as_text(dataset, how)
    )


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
def serve(data: str | None, choices: dict[str, Any], port: int, no_browser: bool, share: bool) -> None:
    """Start the app, on DATA if it is given.

    DATA is a file or the name of a sample. Ctrl-C stops the app.
    """
    from imbalance_explorer.app.views import server
    from imbalance_explorer.data.loading import load

    if data is None and any(value not in (None, ()) for value in choices.values()):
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
@_settings
@_output(default="report.html", show_default=True, help="The file to write.")
def report(data: str, choices: dict[str, Any], settings: str | None, output: str) -> None:
    """Train on DATA and write an HTML report that opens offline.

    DATA is a file or the name of a sample. The report holds scores and labels, never feature values.
    """
    from imbalance_explorer.report.writing import write_report

    click.echo(write_report(data, output, settings, progress=True, **choices))


@main.command()
@click.argument("data")
@click.argument("new_rows")
@data_options
@_settings
@_output(help="The CSV file to write. By default, standard output.")
@click.option("--allow-unknown", is_flag=True, help="Go on even if a column has only values that training never saw.")
def predict(
    data: str, new_rows: str, choices: dict[str, Any], settings: str | None, output: str | None, allow_unknown: bool
) -> None:
    """Train on DATA, and give NEW_ROWS a probability and a label.

    Columns are matched by name. The ensemble is the one that report describes for the same options.
    """
    from imbalance_explorer.data import loading
    from imbalance_explorer.data.choices import Choices
    from imbalance_explorer.data.schema import ALL_UNKNOWN
    from imbalance_explorer.plots.scorecard import in_words
    from imbalance_explorer.workflow.running import chosen_ensemble, prepare

    with _csv_output(output, [data, new_rows, settings]) as write:
        recipe, dataset = prepare(data, settings, **choices)
        reading = {name: choices[name] for name in ("encoding", "decimal", "date_order")}
        with warnings.catch_warnings(action="ignore"):  # a bad file is refused before the training
            findings = loading.new_rows(new_rows, dataset, Choices(**reading))[1].attrs["findings"]
        if not allow_unknown:
            _ask_about([finding.message for finding in findings if finding.kind == ALL_UNKNOWN])
        chosen = chosen_ensemble(recipe, dataset, progress=True)
        write(chosen.score_rows(new_rows, **reading))
    card = chosen.test or chosen.validation
    click.echo(f"{in_words(card)} {card.how}", err=True)


def _ask_about(unknown: list[str]) -> None:
    """Stop at columns that hold nothing known, unless someone at a terminal says to go on."""
    said = " ".join(unknown)
    if unknown and not (sys.stdin.isatty() and click.confirm(f"{said}\nScore the rows anyway?", err=True)):
        raise DataError(f"{said} Spell them as in training, or give --allow-unknown.")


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
    choices: dict[str, Any],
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
            write(study.runs)
    click.echo(study)
    if study.means.shape[1] > 1:
        click.echo(f"\n{rank_methods(study.means, higher_is_better=study.higher_is_better)}")
    if study.stopped:
        raise KeyboardInterrupt


@contextmanager
def _csv_output(path: str | None, inputs: Iterable[str | None]) -> Iterator[Callable[[Any], object]]:
    """Check the path before the work, and write it whole or not at all."""
    from imbalance_explorer.export import whole_file, write_csv

    if path is None:
        yield lambda frame: click.echo(write_csv(frame), nl=False)
        return
    if path.lower().endswith((".xlsx", ".xls", ".ods", ".parquet", ".gz", ".zip")):
        raise InputError(f'Cannot write "{path}": the output is CSV, which Excel opens too. End its name in .csv.')
    with whole_file(path, filter(None, inputs)) as temporary:
        yield lambda frame: temporary.write_bytes(write_csv(frame))
