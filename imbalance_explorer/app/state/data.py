"""The Data page's state: where the table comes from, and what is learned from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import param

from imbalance_explorer.app.state.jobs import Jobs
from imbalance_explorer.app.state.page import PageState, choice, seed
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source, load
from imbalance_explorer.data.reading.files import read_table
from imbalance_explorer.data.samples import SAMPLES, sample_table
from imbalance_explorer.data.synthetic import SHAPES, synthetic
from imbalance_explorer.data.table import Table
from imbalance_explorer.errors import ChoiceNeeded, DataError
from imbalance_explorer.parallel import Stopped

OWN = "own"
NO_CHOICES: dict[str, Any] = {"target": "", "positive": [], "drop": [], "keep": [], "groups": ""}
SHAPE_SETTINGS = ("rows", "ratio", "separation", "seed")
_sample_table = lru_cache(maxsize=None)(sample_table)
_first_dataset = lru_cache(maxsize=1)(synthetic)


def choices_of(data: Dataset) -> dict[str, Any]:
    """The arguments that make `load` give this dataset again from its table."""
    screened = {note.column for note in data.notes if note.kind in ("identifier", "constant")}
    return {
        "target": data.target,
        "positive": list(data.positive),
        "drop": [name for name in data.left_out if name not in screened and name != data.group_column],
        "keep": [name for name in data.X if name in screened],
        "groups": data.group_column or "",
    }


def _named_table(request: dict[str, Any]) -> Table:
    if request["source"] in SHAPES:
        return synthetic(*(request[name] for name in ("source", *SHAPE_SETTINGS))).table
    return _sample_table(request["source"])


def _dataset(source: Source | Table, request: dict[str, Any]) -> Dataset:
    choices: dict[str, Any] = {name: None if request[name] in ("", []) else request[name] for name in NO_CHOICES}
    if request["source"] in SHAPES and choices["positive"] is None:
        choices["positive"] = "positive"  # at 1 : 1, neither class is the rarer
    return load(source, **choices)


class DataState(PageState):
    """The settings say what is asked for. `dataset` is the last request that worked, and stays after a fault."""

    SAVED = ("source", *SHAPE_SETTINGS, *NO_CHOICES)

    # Only names from this list: a visitor's text is never taken for a path.
    source = choice(
        {key: item.title for key, item in (SHAPES | SAMPLES).items()} | {OWN: "Your own file"}, "gaussians", "Dataset"
    )
    rows = param.Integer(3000, bounds=(100, 20_000), step=100, label="Rows")
    ratio = param.Integer(20, bounds=(1, 100), label="Negatives for each positive")
    separation = param.Number(1.5, bounds=(0, 6), step=0.1, label="Separation")
    seed = seed()
    target = param.String("", label="Target column")
    positive = param.List([], item_type=str, label="Positive class")
    drop = param.List([], item_type=str, label="Columns to drop")
    keep = param.List([], item_type=str, label="Keep, though left out by default")
    groups = param.String("", label="Rows that belong together")

    table = param.Parameter(None, doc="The table that the settings are about, even if it awaits a choice.")
    dataset = param.Parameter(None)
    findings = param.List([])
    replaced = param.Event(doc="Other data was chosen by hand, and not along with the other pages' settings.")

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._own: Table | None = None
        self._adjusting = False
        self.awaited = False  # `dataset` is only the opening one, and another has been asked for
        self.dataset = self._opening = _first_dataset(*(getattr(self, name) for name in ("source", *SHAPE_SETTINGS)))
        self.table = self.dataset.table
        self.made_from = self._request()  # the settings behind `dataset`
        self.param.watch(self._changed, list(self.SAVED))

    def use(self, source: Dataset | Source, choices: dict[str, Any] | None = None) -> None:
        """Take data from Python, at once. It may be a path, so no visitor's text may reach this.

        `choices` for `load` override the settings. A loaded dataset keeps its own.
        """
        request, choices = self._request(), choices or {}
        named = source if isinstance(source, str) and source in SHAPES | SAMPLES else OWN
        if isinstance(source, Dataset):
            data = (
                load(source.table, **(choices_of(source) | {"groups": source.group_column} | choices))
                if choices
                else source
            )
        else:
            request |= {"source": named} | (
                {"positive": []} if choices.get("target", self.target) != self.target else {}
            )
            data = _dataset(source if named == OWN else _named_table(request), request | choices)
        self.jobs.cancel(self)
        self._own = data.table if named == OWN else self._own
        with self._adjusted():
            self.param.update(source=named, table=data.table, fault="", status="", **choices_of(data))
        self._adopt(data, self._request())

    @property
    def title(self) -> str:
        named = (SHAPES | SAMPLES).get(self.made_from["source"])
        return named.title if named else self.dataset.name

    def refresh(self) -> None:
        """Work out the findings, which read every row."""
        data = self.dataset
        self.jobs.start((self, "findings"), lambda _: [list(data.findings)], self._set_findings, lambda _: None)

    def upload(self, contents: bytes, name: str) -> None:
        def adopt(table: Table) -> None:
            # A link or a settings file may have named the columns of a file that was still to come.
            foretold = self.source == OWN and self._own is None
            self._own = table
            with self._adjusted():
                self.param.update(source=OWN, **({} if foretold else NO_CHOICES))
            self._load(by_hand=not foretold)

        self._start("Reading the file…", lambda _: [read_table(contents, name)], adopt)

    def restore(self, values: dict[str, Any]) -> None:
        """Set all the settings as one, without the resets that follow a change by hand."""
        before = self._request()
        with self._adjusted():
            self.param.update(**values)
        if self._request() != before:
            self._load(by_hand=False)

    def _request(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.SAVED}

    @contextmanager
    def _adjusted(self) -> Iterator[None]:
        self._adjusting = True
        try:
            yield
        finally:
            self._adjusting = False

    def _changed(self, *events: Any) -> None:
        if self._adjusting:
            return
        names = {event.name for event in events}
        outdated = NO_CHOICES if "source" in names else {"positive": []} if "target" in names else {}
        with self._adjusted():
            self.param.update(**{name: value for name, value in outdated.items() if name not in names})
        self._load(by_hand=True)

    def _load(self, by_hand: bool) -> None:
        request, own = self._request(), self._own
        self.awaited = self.dataset is self._opening

        def work(_: Stopped) -> Iterator[tuple[Table, Dataset | None]]:
            if (table := own if request["source"] == OWN else _named_table(request)) is None:
                raise DataError("Upload your file on the Data page to go on. Links and settings never hold data.")
            yield table, None
            try:
                yield table, _dataset(table, request)
            except ChoiceNeeded as question:
                control = self.param[question.setting].label
                raise DataError(f"{question} Choose under “{control}” on the Data page.") from None

        def adopt(result: tuple[Table, Dataset | None]) -> None:
            self.table, data = result
            if data is not None:
                self.replaced = by_hand
                self._adopt(data, request)

        self._start("Loading…", work, adopt)

    def _adopt(self, data: Dataset, request: dict[str, Any]) -> None:
        self.made_from, self._stale, self.awaited = request, True, False
        self.jobs.cancel((self, "findings"))
        self.param.update(dataset=data, findings=list(data.notes))
        self._catch_up()

    def _set_findings(self, findings: list[Any]) -> None:
        self.findings = findings
