"""The user's own table, and which of the earlier choices it takes over when it arrives."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from pathlib import Path

from imbalance_explorer.data.checks.target import find_column, guess_target, read_labels
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.reading.files import read_table
from imbalance_explorer.data.table import Table
from imbalance_explorer.errors import ChoiceNeeded, DataError, listed, quoted
from imbalance_explorer.workflow.data import READING, DataRecipe


@dataclass(frozen=True, eq=False)
class OwnTable:
    table: Table
    expression: str  # how a script gets it: its path in quotes, or its variable
    source: bytes | Path | None = None  # to read it again, if the user overrules a guess
    reading: Choices = field(default_factory=Choices)  # what `table` was read under

    def read(self, recipe: DataRecipe) -> Table:
        if self.source is None or recipe.reading == self.reading:
            return self.table
        return read_table(self.source, self.table.name, recipe.reading)

    @property
    def key(self) -> Hashable:
        """The same when the same file is uploaded again."""
        return self.table.name, *self.table.frame


@dataclass(frozen=True)
class Attempt:
    """What came of loading a table under a recipe: a dataset, or an error."""

    recipe: DataRecipe
    table: Table
    data: Dataset | None = None
    error: DataError | None = None
    notice: str = ""
    unlike_the_last: bool = False  # the earlier table's target has no two classes here

    @classmethod
    def of(cls, recipe: DataRecipe, table: Table) -> "Attempt":
        try:
            return cls(recipe, table, recipe.load(table))
        except DataError as error:
            return cls(recipe, table, error=error)

    @property
    def question(self) -> str | None:
        """The setting that the user has to choose."""
        return self.error.setting if isinstance(self.error, ChoiceNeeded) else None

    @property
    def target(self) -> str:
        """The column that was chosen or guessed, even if its positive class is still open."""
        if self.data is not None:
            return self.data.target
        if self.question == "positive" and not self.recipe.target:
            return self.table.target or guess_target(self.table, [*self.recipe.drop, self.recipe.groups])
        return self.recipe.target


def fitted(recipe: DataRecipe, table: Table) -> Attempt:
    """Load a table under choices that may have been made for another."""
    recipe, absent = recipe.within(list(table.frame))
    notice = f"{quoted(table.name)} lacks {listed(list(map(quoted, absent)))}, so the choices about that are set aside."
    return replace(Attempt.of(recipe, table), notice=notice * bool(absent))


def first_attempt(earlier: DataRecipe, table: Table, foretold: bool) -> Attempt:
    """A new table keeps the `earlier` choices if it has their target, or if a link has `foretold` it."""
    reading = {name: getattr(earlier, name) for name in READING}
    fresh, columns = earlier.changed(**(DataRecipe().choices | reading)), list(table.frame)
    target = earlier.within(columns)[0].target
    if not (target or foretold):
        return Attempt.of(fresh, table)
    attempt = fitted(earlier, table)
    if target and len(read_labels(table.frame[find_column(columns, target)])[1]) < 2:
        return replace(attempt, unlike_the_last=True)
    if attempt.question == "positive" and earlier.positive:  # its classes go by other names
        attempt = fitted(earlier.changed(positive=()), table)
    return attempt if attempt.data or attempt.question == "positive" else Attempt.of(fresh, table)
