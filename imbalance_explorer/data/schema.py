"""The one way from cells to features: learned from the training table, and applied to every later one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.limits import MAX_CATEGORIES
from imbalance_explorer.data.reading.categories import MOST_SPELLINGS, NAMIBIA, respellings
from imbalance_explorer.data.reading.cells import label_key
from imbalance_explorer.data.reading.columns import typed, whole_numbers
from imbalance_explorer.data.table import Form, Grid, Table
from imbalance_explorer.errors import DataError, counted, listed, quoted

# The kinds of finding that mean that a whole column of new rows is of no use to the model.
ALL_UNKNOWN, WRONG_TYPE, OTHER_UNIT = "all unknown", "wrong type", "other unit"
UNKNOWN = "unknown"  # the kind where only some rows have values that training never saw
_CHANCE = 0.001  # unknown values are news when so many would come less often than this


@dataclass(frozen=True)
class Feature:
    """What one column was like in training."""

    name: str
    form: Form
    is_empty: bool = False
    is_whole: bool = False
    sizes: tuple[float, ...] = ()  # of numbers: about the least and the greatest magnitude, zeros aside
    categories: tuple[str, ...] = ()  # commonest first
    unlisted: float = 0.0  # the share of the training values that were too rare to be among `categories`

    @classmethod
    def of(cls, values: pd.Series, form: Form) -> Self:
        name = str(values.name)
        if not values.count():
            return cls(name, form, is_empty=True)
        if form.kind == "text":
            counts = values.value_counts()
            # Among many, a value that only one row has may be a name or a number that identifies it.
            kept = counts if len(counts) <= MAX_CATEGORIES else counts[counts > 1].iloc[:MOST_SPELLINGS]
            return cls(name, form, categories=tuple(kept.index), unlisted=float(1 - kept.sum() / counts.sum()))
        if form.kind != "number":
            return cls(name, form)
        sizes = _magnitudes(values.iloc[:: 1 + len(values) // 10_000])
        ends = tuple(float(f"{end:.2g}") for end in np.quantile(sizes, [0.01, 0.99])) if len(sizes) else ()
        return cls(name, form, is_whole=values.dtype.kind in "iu", sizes=ends)

    def fitted(self, values: pd.Series, form: Form) -> tuple[pd.Series, Finding | None]:
        """New values, read as `form`, in the training rows' spelling, scale and type, and what does not fit."""
        if self.is_empty:  # nothing was learned from it
            return values.where(np.zeros(len(values), bool)), None
        if self.form.kind == "text":
            return self._categories(values)
        if self.form.kind != "number":
            return values, None
        finding = None
        if form.unit and self.form.unit and form.unit != self.form.unit:
            said = f"Column {quoted(self.name)} is in {quoted(form.unit)}, not {quoted(self.form.unit)} as before."
            finding = Finding(OTHER_UNIT, said, self.name)
        elif (form.unit == "%") != (self.form.unit == "%"):
            values, finding = self._percentages(values, has_sign=form.unit == "%")
        if values.dtype.kind == "f":
            return whole_numbers(values) if self.is_whole else values, finding
        return values if self.is_whole else values.astype(float), finding

    def _percentages(self, values: pd.Series, has_sign: bool) -> tuple[pd.Series, Finding | None]:
        """Beside 12.5%, a bare number is a fraction, as in a spreadsheet, unless only 12.5 fits the training rows."""
        other = values * 100 if has_sign else values / 100
        if not self.sizes or self._share_of_usual_size(other) <= self._share_of_usual_size(values) + 0.5:
            return values, None
        how = "without their % signs" if has_sign else "as percentages"
        said = f"The numbers in column {quoted(self.name)} are read {how}, since only so do they fit the training rows."
        return other.round(12), Finding("percentages", said, self.name)

    def _share_of_usual_size(self, values: pd.Series) -> float:
        sizes = _magnitudes(values)
        return float(np.mean((self.sizes[0] / 2 <= sizes) & (sizes <= 2 * self.sizes[-1]))) if len(sizes) else 0.0

    def _categories(self, text: pd.Series) -> tuple[pd.Series, Finding | None]:
        is_new = text.notna() & ~text.isin(self.categories)
        if not is_new.any():
            return text, None
        spellings = respellings(text[is_new].unique(), self.categories) | {NAMIBIA: ""}
        is_respelt = is_new & text.isin(spellings.keys())
        if is_respelt.any():
            text = text.mask(is_respelt, text[is_respelt].map(spellings)).replace("", np.nan)
        return text, self.unknown(*self.count_unknown(text))

    def count_unknown(self, text: pd.Series) -> tuple[int, int, list[str]]:
        """Of typed values: how many training never saw, how many there are, and the commonest unknown ones."""
        unknown = text[text.notna() & ~text.isin(self.categories)]
        return len(unknown), int(text.count()), list(unknown.value_counts().index[:3])

    def unknown(self, count: int, filled: int, examples: list[str]) -> Finding | None:
        """The finding for such counts, unless training leads one to expect them."""
        expected = min(1.0, 1.5 * self.unlisted)
        if count <= expected * filled:
            return None
        if expected:
            from scipy.special import bdtrc  # few tables need it, and it is slow to import

            if bdtrc(count - 1, filled, expected) > _CHANCE:
                return None
        said = f"Column {quoted(self.name)} has values that training never saw in {count:,} of {counted(filled, 'row')}"
        new = listed([quoted(value) for value in examples[:3]])
        old = listed([quoted(value) for value in self.categories], 3)
        message = f"{said}, such as {new}, where training had {old}. They count as none of the known ones."
        return Finding(ALL_UNKNOWN if count == filled else UNKNOWN, message, self.name, f"{said}.")


@dataclass(frozen=True)
class Schema:
    """The features of a model, and how the training table wrote them. It holds no row."""

    features: tuple[Feature, ...]
    columns: tuple[str, ...]  # all of the training table's, for files without a header
    target: str | None = None
    has_header: bool = True
    encoding: str | None = None

    @classmethod
    def of(cls, table: Table, X: pd.DataFrame | None = None, target: str | None = None) -> Self:
        """Learn from `X`, the rows and columns of `table` that train the model: by default all."""
        X = table.frame if X is None else X
        features = tuple(Feature.of(values, table.forms[name]) for name, values in X.items())
        return cls(features, tuple(table.frame), target, table.has_header, table.encoding)

    @classmethod
    def of_numbers(cls, count: int) -> Self:
        """The schema of an array of numbers, whose columns are named by their positions."""
        names = tuple(map(str, range(count)))
        return cls(tuple(Feature(name, Form("number")) for name in names), names, has_header=False)

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def apply(self, grid: Grid, choices: Choices | None = None) -> Table:
        """Type the features among new cells. The table's findings report whatever does not fit.

        Raises
        ------
        DataError
            If a feature's column is missing.
        """
        cells = grid.cells[self.matching_columns(grid)].set_axis(self.names, axis=1)
        forms = {feature.name: feature.form for feature in self.features}
        table = typed(replace(grid, cells=cells), "new rows", forms, choices)
        empty = {feature.name for feature in self.features if feature.is_empty}
        findings = [f for f in table.findings if f.kind != "no header" and f.column not in empty]
        columns = {}
        for feature in self.features:
            name = feature.name
            columns[name], finding = feature.fitted(table.frame[name], table.forms[name])
            if any((f.kind, f.column) == ("stray", name) for f in findings) and not columns[name].count():
                said = f"Column {quoted(name)} held {feature.form.kind}s in training, but has none in the new rows."
                finding = Finding(WRONG_TYPE, said, name)
            if finding:
                findings.append(finding)
        return replace(
            table, frame=pd.DataFrame(columns, pd.RangeIndex(len(cells)), copy=False), findings=tuple(findings)
        )

    def target_column(self, grid: Grid) -> str | None:
        """The grid's column of labels, if it has one."""
        names = list(grid.cells)
        if self.target not in self.columns:
            return None
        if not (grid.has_header or self.has_header):
            return names[self.columns.index(self.target)] if len(names) == len(self.columns) else None
        alike = (name for name in names if name not in self.columns and label_key(name) == label_key(self.target))
        return self.target if self.target in names else next(alike, None)

    def matching_columns(self, grid: Grid) -> list[str]:
        """The grid's column for each feature."""
        names, wanted = list(grid.cells), self.names
        if not (grid.has_header or self.has_header):
            # Positions are all there is, and they shift when the target is absent.
            for layout in (list(self.columns), [name for name in self.columns if name != self.target], wanted):
                if len(layout) == len(names):
                    return [names[layout.index(name)] for name in wanted]
            raise DataError(
                f"The new rows have no header and {len(names)} columns. "
                f"Give the {len(self.columns)} columns of the training file, with or without its target."
            )
        given, trained = set(names), set(self.columns)
        spare = {label_key(name): name for name in names if name not in trained}
        found = {name: name if name in given else spare.get(label_key(name)) for name in wanted}
        if missing := [quoted(name) for name, match in found.items() if match is None]:
            why = "" if grid.has_header else " The file seems to have no header."
            raise DataError(f"The new rows lack these columns of the training data: {listed(missing)}.{why}")
        return [match for match in found.values() if match is not None]


def _magnitudes(values: pd.Series) -> np.ndarray:
    sizes = np.abs(values.to_numpy(float))
    return sizes[sizes > 0]
