"""The recipe's first part: which table, and what the user has said about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

from imbalance_explorer.data.checks.target import find_column
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source, load
from imbalance_explorer.data.reading.columns import NOTATIONS
from imbalance_explorer.data.reading.decoding import ENCODINGS
from imbalance_explorer.data.samples import SAMPLES, sample_table
from imbalance_explorer.data.synthetic import SHAPES, synthetic
from imbalance_explorer.data.table import Table
from imbalance_explorer.errors import DataError
from imbalance_explorer.workflow.fields import Choice, Flag, Names, Number, Part, Text, Values, setting

OWN = "own"
SOURCES = {key: item.title for key, item in (SHAPES | SAMPLES).items()} | {OWN: "Your own file"}
SHAPE_SETTINGS = ("rows", "ratio", "separation", "seed")
GUESSABLE = ("groups", "time")
READING = ("encoding", "decimal", "date_order")
_sample_table = cache(sample_table)


@dataclass(frozen=True)
class DataRecipe(Part):
    """What is empty is guessed. `source` is only ever a name from a list, so no stranger's text becomes a path."""

    source: str = setting(Choice("Dataset", "gaussians", SOURCES))
    rows: int = setting(Number("Rows", 3000, 100, 20_000, 100))
    ratio: int = setting(Number("Negatives for each positive", 20, 1, 100))
    separation: float = setting(Number("Separation", 1.5, 0, 6, 0.1))
    seed: int = setting(Number("Seed", 0, 0, 9999))
    target: str = setting(Text("Target column"))
    positive: tuple[str, ...] = setting(Names("Positive class"))
    drop: tuple[str, ...] = setting(Names("Columns to drop"))
    keep: tuple[str, ...] = setting(Names("Columns to keep"))
    groups: str = setting(Text("Groups (rows that belong together)"))
    no_groups: bool = setting(Flag("No groups"))
    time: str = setting(Text("Time (when a row happened)"))
    no_time: bool = setting(Flag("No time"))
    encoding: str = setting(Text("Encoding"))
    decimal: str = setting(Choice("Decimal mark", "", {"": "As guessed"} | NOTATIONS["decimal"]))
    date_order: str = setting(Choice("Date order", "", {"": "As guessed"} | NOTATIONS["date_order"]))

    @property
    def reading(self) -> Choices:
        """What overrules the reader's guesses."""
        return Choices(encoding=self.encoding or None, decimal=self.decimal or None, date_order=self.date_order or None)

    @property
    def choices(self) -> Values:
        """The settings that are about one table, and mean nothing for another."""
        return {name: value for name, value in self.values().items() if name not in ("source", *SHAPE_SETTINGS)}

    @property
    def arguments(self) -> Values:
        """The arguments of `load` that are not left to be guessed."""
        arguments = {name: value for name, value in self.choices.items() if value}
        for name in GUESSABLE:
            if arguments.pop(f"no_{name}", False):
                arguments.setdefault(name, False)
        if self.source in SHAPES:
            arguments.setdefault("positive", ["positive"])  # at 1 : 1, neither class is the rarer
        return arguments

    def named_table(self) -> Table:
        """The sample or the shape that `source` names."""
        if self.source in SHAPES:
            return synthetic(self.source, self.rows, self.ratio, self.separation, self.seed).table
        return _sample_table(self.source)

    def load(self, table: Table) -> Dataset:
        return load(table, **self.arguments)

    def opened(self, source: Dataset | Source, **overrides: object) -> tuple[Self, Dataset]:
        """Load data given in Python or on the command line, and give the recipe that would load it again.

        `source` may be a path, so no visitor's text may reach this. `overrides` are arguments of `load`, and
        replace the settings. A loaded dataset keeps its own choices.
        """
        named = source if isinstance(source, str) and source in SHAPES | SAMPLES else OWN
        recipe = self.changed(source=named)
        if isinstance(source, Dataset):
            if not overrides:
                return recipe.describing(source), source
            recipe, table = recipe.describing(source), source.table
        else:
            table = source if named == OWN else recipe.named_table()  # type: ignore[assignment]
        if overrides.get("target", recipe.target) != recipe.target:
            recipe = recipe.changed(positive=())
        arguments: Values = recipe.arguments | overrides
        data = load(table, **arguments)
        return recipe.describing(data), data

    def describing(self, data: Dataset) -> Self:
        """With the choices that make `load` give this dataset again from its table."""
        choices = data.choices
        roles: Values = {name: getattr(choices, name) or "" for name in READING}
        for name in GUESSABLE:
            roles |= {name: getattr(choices, name) or "", f"no_{name}": getattr(choices, name) is False}
        return self.changed(target=data.target, positive=data.positive, drop=choices.drop, keep=choices.keep, **roles)

    def within(self, columns: Sequence[str]) -> tuple[Self, list[str]]:
        """Without the choices about columns that a table lacks, and those columns."""
        named = dict.fromkeys(filter(None, (self.target, *self.drop, *self.keep, self.groups, self.time)))
        absent = [name for name in named if not _is_among(columns, name)]
        lists = {key: [name for name in getattr(self, key) if name not in absent] for key in ("drop", "keep")}
        singles = {key: "" for key in ("target", *GUESSABLE) if getattr(self, key) in absent}
        return self.changed(**lists, **singles, positive=() if "target" in singles else self.positive), absent


def reading_options(name: str, guess: str | None = None) -> dict[str, str]:
    """The values of one of the `READING` settings, by their labels."""
    words = (
        {codec: f"{codec} ({script})" for codec, script in ENCODINGS.items()} if name == "encoding" else NOTATIONS[name]
    )
    return {f"{words.get(guess, guess)} (guessed)" if guess else "As guessed": ""} | {
        text: key for key, text in words.items()
    }


def _is_among(columns: Sequence[str], name: str) -> bool:
    try:
        find_column(columns, name)
    except DataError:
        return False
    return True
