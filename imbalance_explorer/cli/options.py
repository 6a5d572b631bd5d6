"""The options that several commands share."""

import functools
from collections.abc import Callable
from typing import Any

import click

from imbalance_explorer.errors import InputError

Options = dict[str, Any]  # by name, of whatever types click gives
Command = Callable[..., None]


DATA_OPTIONS: dict[str, Options] = {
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
READING = "encoding", "decimal", "date_order"
_DECISION_OPTIONS: dict[str, Options] = {
    "miss-cost": {"metavar": "COST", "help": "Of a missed positive: a number, or a formula of columns."},
    "alarm-cost": {"metavar": "COST", "help": "Of a false alarm: a number, or a formula of columns."},
    "flag-rate": {"metavar": "SHARE", "type": float, "help": "The share of rows that can be reviewed, from 0 to 1."},
}


def with_options(options: dict[str, Options], command: Command) -> Command:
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


data_options = functools.partial(with_options, DATA_OPTIONS)
decision_options = functools.partial(with_options, _DECISION_OPTIONS)
reading_options = functools.partial(with_options, {name: DATA_OPTIONS[name.replace("_", "-")] for name in READING})


def given_flags(options: Options) -> list[str]:
    return [f"--{name.replace('_', '-')}" for name, value in options.items() if value not in (None, ())]


def refuse_beside_model(options: Options) -> None:
    if given := given_flags(options):
        raise InputError(f"{given[0]} is for training, and this model is trained already. Give it to train.")


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
output_option = functools.partial(click.option, "-o", "--output", metavar="FILE")
settings_option = click.option(
    "--settings", metavar="FILE", help="Settings saved from the app. Options here override them."
)
