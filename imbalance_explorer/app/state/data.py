"""The Data page's state: where the table comes from, and what is learned from it."""

import os
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path
from threading import Lock

import param

from imbalance_explorer.app.state.jobs import Jobs
from imbalance_explorer.app.state.page import Activity, PageState, parameter
from imbalance_explorer.app.state.uploads import Attempt, OwnTable, first_attempt, fitted
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.loading import Source
from imbalance_explorer.data.reading.files import read_table
from imbalance_explorer.ensembles.growing import divided
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.errors import DataError, quoted
from imbalance_explorer.parallel import Stopped
from imbalance_explorer.validation.partition import Partition
from imbalance_explorer.workflow.data import GUESSABLE, OWN, READING, SOURCES, DataRecipe
from imbalance_explorer.workflow.fields import Values
from imbalance_explorer.workflow.recipe import PoolRecipe
from imbalance_explorer.workflow.script import UNNAMED_TABLE

_LOADING = Lock()
NO_CHOICES = DataRecipe().choices
# A column has one role, and the latest wins. It can be dropped and still group the rows or give the time.
_RIVALS = {
    "target": ("drop", "keep", *GUESSABLE),
    "drop": ("keep",),
    "keep": ("drop",),
    "groups": ("keep", "time"),
    "time": ("keep", "groups"),
}


@lru_cache(maxsize=32)
def _bundled(recipe: DataRecipe) -> Attempt:
    """Visitors who ask for the same sample get the same dataset, and so can share the work on it."""
    return Attempt.of(recipe, recipe.named_table())


@cache
def _opening() -> Dataset:
    return DataRecipe().load(DataRecipe().named_table())


class DataState(PageState):
    """The settings say what is asked for. `dataset` is the last request that worked, and stays after a fault.

    Choices belong to their table: each is remembered, and comes back with it.
    """

    SAVED = tuple(DataRecipe.fields())

    source = parameter(DataRecipe, "source")
    rows = parameter(DataRecipe, "rows")
    ratio = parameter(DataRecipe, "ratio")
    separation = parameter(DataRecipe, "separation")
    seed = parameter(DataRecipe, "seed")
    target = parameter(DataRecipe, "target")
    positive = parameter(DataRecipe, "positive")
    drop = parameter(DataRecipe, "drop")
    keep = parameter(DataRecipe, "keep")
    groups = parameter(DataRecipe, "groups")
    no_groups = parameter(DataRecipe, "no_groups")
    time = parameter(DataRecipe, "time")
    no_time = parameter(DataRecipe, "no_time")
    encoding = parameter(DataRecipe, "encoding")
    decimal = parameter(DataRecipe, "decimal")
    date_order = parameter(DataRecipe, "date_order")

    attempt = param.Parameter(None, doc="What came of the settings, or None while their table is still to come.")
    dataset = param.Parameter(None)
    findings = param.List([])
    pool = param.Parameter(PoolRecipe(), doc="The Ensembles page's settings, on which `how` depends.")
    how = param.String("", doc="How `dataset` will be validated.")
    refused = param.Parameter(None, doc="An upload that was turned back, and could be opened with another target.")
    replaced = param.Event(doc="Other data was chosen by hand, and not along with the other pages' settings.")

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.uploading = Activity(jobs)
        self.awaited = False  # `dataset` is only the opening one, and another has been asked for
        self.dataset = _opening()
        self.attempt = self._in_use = Attempt(DataRecipe(), self.dataset.table, self.dataset)
        self.first = self.saved()  # the settings that an address stands for when it names no data
        self._own: OwnTable | None = None
        self._own_in_use: OwnTable | None = None
        self._remembered: dict[Hashable, Values] = {}
        self._adjusting = False
        self.param.watch(self._changed, list(self.SAVED))

    @property
    def recipe(self) -> DataRecipe:
        """The settings behind `dataset`."""
        return self._in_use.recipe

    @property
    def made_from(self) -> Values:
        return self.recipe.values()

    @property
    def key(self) -> Hashable:
        """Names the table behind `dataset`, whatever is chosen about it."""
        return _key(self.recipe.source, self._own_in_use)

    @property
    def columns(self) -> list[str]:
        """Of the table behind `dataset`."""
        return list(self._in_use.table.frame)

    @property
    def expression(self) -> str:
        """How a script gets the user's own table."""
        return self._own_in_use.expression if self._own_in_use else ""

    @property
    def title(self) -> str:
        return self.dataset.name if self.recipe.source == OWN else SOURCES[self.recipe.source]

    @property
    def is_bundled(self) -> bool:
        """Whether `dataset` is a sample or a shape, and so nobody's own."""
        return self.recipe.source != OWN

    @property
    def can_read_again(self) -> bool:
        return self.source == OWN and self._own is not None and self._own.source is not None

    @property
    def is_settled(self) -> bool:
        """Whether `dataset` is what the settings ask for."""
        return self._asked == self.recipe and (self.source != OWN or self._own is self._own_in_use)

    def use(self, source: Dataset | Source, choices: Values | None = None, variable: str = "") -> None:
        """Take data from Python, at once. It may be a path, so no visitor's text may reach this.

        `choices` for `load` override the settings. `variable` is the name that `source` has in the user's program.
        """
        recipe, data = self._asked.opened(source, **(choices or {}))
        if recipe.source == OWN:
            path = Path(source).expanduser().resolve() if isinstance(source, str | os.PathLike) else None
            self._own = OwnTable(data.table, _expression(source, variable), path, recipe.reading)
        self.dismiss()
        self._take(Attempt(recipe, data.table, data), by_hand=False)
        self.first = self.saved()

    def upload(self, contents: bytes, name: str) -> None:
        """A file that cannot be used changes nothing."""
        earlier, remembered, foretold = self._last_own_recipe(), dict(self._remembered), self._own is None
        by_hand = not (foretold and self.source == OWN)  # else a link has brought the other pages' settings for it

        def work(_: Stopped) -> Iterator[tuple[OwnTable, Attempt]]:
            # How an earlier file was written says nothing of this one, unless a link or its own past says so.
            recipe = earlier if foretold else earlier.changed(**dict.fromkeys(READING, ""))
            own = OwnTable(read_table(contents, name, recipe.reading), repr(name), contents, recipe.reading)
            recipe = recipe.changed(**remembered.get(own.key, {}))
            yield own, first_attempt(recipe, own.read(recipe), foretold or own.key in remembered)

        def adopt(result: tuple[OwnTable, Attempt]) -> None:
            own, attempt = result
            if attempt.error and (attempt.unlike_the_last or not attempt.question):
                self.uploading.fault = f"{quoted(name)} was not opened. {attempt.error}"
                self.refused = own if attempt.question else None
            else:
                self._own = own
                self.dismiss()
                self._take(attempt, by_hand)

        self.refused = None
        self.uploading.start("Reading the file…", work, adopt)

    def open_refused(self) -> None:
        if self.refused is not None:
            self._own = self.refused
            self._set(source=OWN, **NO_CHOICES)
            self._load(by_hand=True)

    def revert(self) -> None:
        """Give up a request that did not work, and ask again for the dataset in use."""
        self._own = self._own_in_use or self._own
        self._set(**self.made_from)
        self._load(by_hand=False)

    def restore(self, values: Values) -> None:
        """Set all the settings as one, without the resets that follow a change by hand."""
        before = self._asked
        self._set(**values)
        if self._asked != before:
            self._load(by_hand=False)

    def refresh(self) -> None:
        """Work out the split and the findings, which read every row."""
        data, pool = self.dataset, self.pool
        split = partial(Partition.of, data, test_size=pool.test_size, seed=pool.seed)

        def work(_: Stopped) -> Iterator[tuple[str, list[Finding]]]:
            try:
                partition = divided(split, members_from(pool.ticked or None), pool.folds or None)
                how = partition.how("test" if pool.test_size else "validation")
            except DataError as error:
                how = str(error)
            yield how, list(data.notes)
            yield how, list(data.findings)

        self.jobs.start((self, "findings"), work, self._set_findings, self._set_fault)

    @property
    def _asked(self) -> DataRecipe:
        return DataRecipe.of(self.saved())

    def _last_own_recipe(self) -> DataRecipe:
        """The choices about the user's latest table, with its target named even if it was guessed."""
        recipe = self._asked.changed(source=OWN, **self._remembered.get(_key(OWN, self._own), NO_CHOICES))
        in_use = self.recipe.source == OWN and self._own is self._own_in_use
        return recipe.changed(target=recipe.target or self.dataset.target) if in_use else recipe

    @contextmanager
    def _adjusted(self) -> Iterator[None]:
        self._adjusting = True
        try:
            yield
        finally:
            self._adjusting = False

    def _set(self, **values: object) -> None:
        with self._adjusted():
            self.param.update(**values)

    def _changed(self, *events: param.parameterized.Event) -> None:
        if self._adjusting:
            return
        names, following = {event.name for event in events}, {}
        if "source" in names:
            following = dict(self._remembered.get(_key(self.source, self._own), NO_CHOICES))
        else:
            following = {"positive": []} if "target" in names else {}
            for name in names & _RIVALS.keys():
                following |= self._giving_way_to(name)
        self._set(**{name: value for name, value in following.items() if name not in names})
        self._load(by_hand=True)

    def _giving_way_to(self, name: str) -> Values:
        taken = value if isinstance(value := getattr(self, name), list) else [value]
        rest: Values = {f"no_{name}": False} if name in GUESSABLE and value else {}
        for rival in _RIVALS[name]:
            held = getattr(self, rival)
            rest[rival] = [c for c in held if c not in taken] if isinstance(held, list) else held * (held not in taken)
        return rest

    def _load(self, by_hand: bool) -> None:
        recipe, own = self._asked, self._own
        self._remembered[_key(recipe.source, own)] = recipe.choices
        self.refused = None
        self.uploading.fault = ""
        if self.is_settled:
            self.dismiss()
            self._take(self._in_use, by_hand=False)
            return
        self.awaited = self.dataset is _opening()

        def work(_: Stopped) -> Iterator[Attempt]:
            if recipe.source != OWN:
                with _LOADING:
                    attempt = _bundled(recipe)
                yield attempt
            elif own is None:
                raise DataError("Upload your file on the Data page to go on. Links and settings never hold data.")
            else:
                yield fitted(recipe, own.read(recipe))

        if recipe.source == OWN and own is None:
            self.attempt = None
        self.start("Loading…", work, lambda attempt: self._take(attempt, by_hand))

    def _take(self, attempt: Attempt, by_hand: bool) -> None:
        self._set(**attempt.recipe.values())
        self._remembered[_key(self.source, self._own)] = attempt.recipe.choices
        if attempt.data is None:
            self.awaited = self.dataset is _opening()
            control = attempt.question and f" Choose under “{self.param[attempt.question].label}” on the Data page."
            self.param.update(attempt=attempt, fault=f"{attempt.error}{control or ''}", notice=attempt.notice)
        elif attempt is self._in_use and not self.awaited:
            self.attempt = attempt
        else:
            self._in_use, self._stale, self.awaited = attempt, True, False
            self._own_in_use = self._own if self.source == OWN else self._own_in_use
            self.jobs.cancel((self, "findings"))
            self.replaced = by_hand
            notes = list(attempt.data.notes)
            self.param.update(attempt=attempt, dataset=attempt.data, findings=notes, how="", notice=attempt.notice)
            self._catch_up()

    @param.depends("pool", watch=True)
    def _plan_again(self) -> None:
        self.jobs.cancel((self, "findings"))
        self.how, self._stale = "", True
        self._catch_up()

    def _set_findings(self, result: tuple[str, list[Finding]]) -> None:
        self.param.update(how=result[0], findings=result[1])

    def _set_fault(self, fault: str) -> None:
        self.fault = fault or self.fault


def _key(source: str, own: OwnTable | None) -> Hashable:
    return own.key if source == OWN and own else source


def _expression(source: Dataset | Source, variable: str) -> str:
    if isinstance(source, str | os.PathLike):
        return repr(os.fspath(source))
    if isinstance(source, Dataset):
        from_file = "." in source.name or source.name in SOURCES
        return f"{variable}.table" if variable else repr(source.name) if from_file else UNNAMED_TABLE
    return variable or UNNAMED_TABLE
