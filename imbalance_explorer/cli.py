"""The command line: arguments in, library calls out.

Each command imports what it needs, so that --help is instant.
"""

import functools
import io
import json
import sys
from collections.abc import Callable
from typing import Any

import click


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a reader such as `head` has had enough
        except (ValueError, OSError) as error:
            setting = getattr(error, "setting", None)
            raise _BadInput(f"{error} Use --{setting}." if setting else str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="imbalance-explorer", prog_name="imbalance-explorer")
def main() -> None:
    """See what class imbalance does to a classifier, then build a good one."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a column name's letters


_DATA_OPTIONS: dict[str, dict[str, Any]] = {
    "target": {"metavar": "COLUMN", "help": "The column of labels, by name or by position from 0."},
    "positive": {
        "metavar": "LABEL",
        "multiple": True,
        "help": "The class to find; by default the rarer of two. Repeat for several.",
    },
    "drop": {
        "metavar": "COLUMN",
        "multiple": True,
        "help": "A column not to learn from. Repeat for several.",
    },
    "keep": {"metavar": "COLUMN", "multiple": True, "help": "Keep a column that is left out by default."},
    "groups": {"metavar": "COLUMN", "help": "A column whose rows stay on one side of every split."},
}


def data_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that `load` takes, and hand them to the command as one dict, `choices`."""

    @functools.wraps(command)
    def with_choices(**arguments: Any) -> None:
        choices = {name: arguments.pop(name) for name in _DATA_OPTIONS}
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

    dataset = load(data, **choices)
    click.echo(json.dumps(description.as_json(dataset), indent=2) if as_json else description.as_text(dataset))
