"""Give each column of cells its type: numbers, dates, times or text."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy as np
import pandas as pd
from pandas.api import types

from imbalance_explorer.arrays import TEXT, BoolArray
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.reading import categories, dates, numerals
from imbalance_explorer.data.reading.cells import GAP_WORDS, as_text, is_like, stripped, without_gaps
from imbalance_explorer.data.reading.frames import TEXT_COLUMNS, with_plain_type
from imbalance_explorer.data.table import Form, Grid, Kind, Table
from imbalance_explorer.errors import counted, look_up, quoted

# The settings that overrule a guess, each with its values and their words.
NOTATIONS = {
    "decimal": {numerals.POINT: "with a decimal point", numerals.COMMA: "with a decimal comma"},
    "date_order": {dates.MONTH_FIRST: "with the month first", dates.DAY_FIRST: "with the day first"},
}
SETTINGS = {"number": "decimal", "date": "date_order"}
_NUMBER, _DATE, _TIME, _TEXT = Form("number"), Form("date"), Form("time"), Form("text")


@dataclass(frozen=True, eq=False)
class _Column:
    values: pd.Series
    form: Form
    findings: tuple[Finding, ...] = ()
    doubt: pd.Series = field(default_factory=pd.Series)  # cells that the other notation reads differently


def typed(grid: Grid, name: str, known: Mapping[str, Form] | None = None, choices: Choices | None = None) -> Table:
    """Type every column, or hold it to the form that it is `known` to have had in another table.

    A column's own cells settle its notation. Failing them, the user's `choices` do, then the other columns, then
    what is known.
    """
    known, chosen = known or {}, chosen_notations(choices or Choices())
    cells = grid.cells.rename_axis(grid.place)
    columns = {
        label: _text(column, None) if label in grid.nominal and label not in known else _read(column, known.get(label))
        for label, column in cells.items()
    }
    proven = {(column.form.kind, column.form.notation) for column in columns.values() if column.form.notation}
    guesses = dict(chosen)
    for label, column in columns.items():
        if len(column.doubt):
            setting, before = SETTINGS[column.form.kind], known.get(label)
            others = [notation for kind, notation in proven if kind == column.form.kind]
            notation = chosen.get(setting) or (others[0] if len(others) == 1 else None)
            columns[label] = column = _settle(cells[label], column, before, notation, grid.delimiter)
            if column.form.notation and any(finding.kind == "ambiguous" for finding in column.findings):
                guesses[setting] = column.form.notation
    columns = {label: _finite(column, label) for label, column in columns.items()}
    frame = pd.DataFrame({label: column.values.array for label, column in columns.items()}, copy=False)
    findings = (*grid.findings, *(finding for column in columns.values() for finding in column.findings))
    forms = {label: column.form for label, column in columns.items()}
    if not known and (text := [label for label, form in forms.items() if form == _TEXT]):
        frame.attrs[TEXT_COLUMNS] = "\n".join(text)
    return Table(name, frame, findings, forms, cells.index, grid.has_header, grid.target, grid.encoding, guesses)


def chosen_notations(choices: Choices) -> dict[str, str]:
    """The notations that the user has set, by setting. An unknown one raises `InputError`."""
    chosen = {}
    for setting, words in NOTATIONS.items():
        if given := getattr(choices, setting):
            value = {".": numerals.POINT, ",": numerals.COMMA}.get(given, str(given).replace("-", "_"))
            look_up(words, value, setting.replace("_", " "))
            chosen[setting] = value
    return chosen


def _read(given: pd.Series, known: Form | None = None, notation: str | None = None) -> _Column:
    kind = known.kind if known else None
    cells = with_plain_type(given)
    if cells.dtype == object:
        cells = cells.infer_objects()
        if cells.dtype == float:  # a workbook keeps whole numbers as floats
            cells = whole_numbers(cells)
    if kind == "text" or (kind is None and _are_numbered_categories(given)):
        return _text(cells, known)
    if column := _native(cells, kind):
        return column
    may_be_plain = kind != "date" and notation != numerals.COMMA
    if may_be_plain and cells.dtype == TEXT and (column := _plain(cells, cells)):
        return column
    words = stripped(cells)
    text = without_gaps(words)
    if may_be_plain and (column := _plain(cells, text)):
        return column
    if known:
        column = _written(cells, text, known.kind, known, notation)
        assert column is not None
        if known.kind == "number" and not column.values.count():  # the training rows may have come as hours
            return _written(cells, text, "time", None, None) or column
        return column
    for form in (_TIME, _NUMBER, _DATE):
        if column := _written(cells, text, form.kind, None, notation):
            return column
    return _text(words, None)


def _are_numbered_categories(cells: pd.Series) -> bool:
    if not isinstance(cells.dtype, pd.CategoricalDtype):
        return False
    return bool(is_like(as_text(pd.Series(cells.cat.categories)).dropna(), r"-?\d+").all())


def _native(cells: pd.Series, kind: Kind | None) -> _Column | None:
    """Take a column whose type already says what it holds."""
    if types.is_datetime64_any_dtype(cells):
        return _Column(dates.without_zone(cells), _DATE) if kind in (None, "date") else None
    if kind == "date":
        return None
    if types.is_timedelta64_dtype(cells):
        return _Column(cells / pd.Timedelta(hours=1), _TIME)
    return _Column(cells, _NUMBER) if types.is_any_real_numeric_dtype(cells) else None


def _text(cells: pd.Series, known: Form | None) -> _Column:
    """For a known column, it is the schema that spells the categories and knows what NA means."""
    text = without_gaps(stripped(cells), spare=categories.NAMIBIA)
    if known:
        return _Column(text, _TEXT)
    if (is_na := text == categories.NAMIBIA).any() and not categories.are_codes(text[~is_na]):
        text = text.mask(is_na)
    text, findings = categories.one_spelling(text, str(cells.name))
    return _Column(text, _TEXT, findings)


def _plain(cells: pd.Series, text: pd.Series) -> _Column | None:
    values = numerals.plain_numbers(text)
    if values is None:
        return None
    notation, doubt = numerals.plain_notation(text[_typed_in(cells)] if cells.dtype == object else text)
    return _Column(whole_numbers(values), Form("number", notation), doubt=doubt)


def _typed_in(cells: pd.Series) -> BoolArray:
    """Mark the cells that are text. A workbook's true numbers have no notation to doubt."""
    if cells.dtype == object:
        return np.array([not isinstance(cell, float | Decimal) for cell in cells], dtype=bool)
    return np.ones(len(cells), dtype=bool)


def _written(cells: pd.Series, text: pd.Series, kind: Kind, known: Form | None, notation: str | None) -> _Column | None:
    """Read cells in people's notations, or return None if a column that is not `known` is of another kind."""
    typed_in = _typed_in(cells) if kind == "number" else np.ones(len(cells), bool)
    codes, values = text.where(typed_in).factorize()
    distinct = pd.Series(values, dtype=TEXT)
    if not known and typed_in.all() and not distinct.str.contains("[0-9０-９]").any():
        return None
    readings, unit = _readings(distinct, kind, known)
    fits = {name: values.count() for name, values in readings.items()}
    if max(fits.values()) > min(fits.values()):
        notation = max(fits, key=lambda name: fits[name])
    order = sorted(readings, key=lambda name: name != notation)
    other = readings[order[-1]]
    values = readings[order[0]].fillna(other)
    if not known and typed_in.all() and not values.count():
        return None

    def by_row(of_distinct: pd.Series) -> pd.Series:
        return of_distinct.reindex(codes).set_axis(text.index)

    column = by_row(values)
    if not typed_in.all():
        column = column.where(typed_in, cells.mask(typed_in).astype(float))
    strays = text[column.isna() & text.notna()]
    words = strays[~strays.str.lower().isin(GAP_WORDS)]
    if known:
        strays = words
    elif not _mostly(count := column.nunique(), column.count(), words if count > 1 else strays):
        return None
    doubt = text[by_row(other.where(other != values)).notna()]
    name = str(cells.name)
    findings = [_strays(name, kind, strays)] if len(strays) else []
    if unit and not (known and unit in (known.unit, "%")):
        findings.append(_unit(name, unit))
    return _Column(
        whole_numbers(column) if kind == "number" else column,
        Form(kind, notation, unit),
        tuple(findings),
        doubt if notation is None else doubt.iloc[:0],
    )


def _readings(distinct: pd.Series, kind: Kind, known: Form | None) -> tuple[dict[str, pd.Series], str]:
    """The values of the cells in each notation, and their unit."""
    if kind == "time":
        return {"": dates.hours(distinct)}, ""
    if kind == "date":
        return dates.readings(distinct), ""
    if known:
        distinct = distinct.str.lower().map(categories.TRUTHS).astype(TEXT).fillna(distinct)
    distinct, unit = numerals.strip_unit(distinct.mask(distinct.str.lower().isin(GAP_WORDS)))
    return numerals.readings(distinct), unit


def _mostly(distinct: int, count: int, strays: pd.Series) -> bool:
    """Tell numbers with a few words among them from categories such as 2, 3, 4 and "5more"."""
    if strays.empty:
        return True
    rare = len(strays) <= max(1, count / 100) and distinct >= 2 and count >= 4
    return rare or distinct > max(10, 4 * strays.nunique())


def _strays(name: str, kind: Kind, strays: pd.Series) -> Finding:
    said = (
        f"Column {quoted(name)} holds {kind}s, apart from {counted(len(strays), 'cell')} "
        f"read as missing, starting on {strays.index.name} {strays.index[0]:,}"
    )
    return Finding("stray", f"{said} ({quoted(strays.iloc[0])}).", name, f"{said}.")


def _unit(name: str, unit: str) -> Finding:
    if unit == "%":
        return Finding("unit", f"Column {quoted(name)} holds percentages, which are read as fractions of 1.", name)
    said = f"Column {quoted(name)} is read as numbers, without the unit"
    return Finding("unit", f"{said} {quoted(unit)}.", name, f"{said} in its cells.")


def _settle(
    cells: pd.Series, column: _Column, known: Form | None, notation: str | None, delimiter: str | None
) -> _Column:
    """Read cells like 1,234 or 01/02/2024 in the given notation or the known one. Without one, guess and say so."""
    doubt, name = column.doubt, str(cells.name)
    example = doubt.iloc[0]
    if column.form.kind == "date":
        guess, customary = (dates.DAY_FIRST, True) if "." in example[:3] else (dates.MONTH_FIRST, False)
    else:
        guess = numerals.COMMA if delimiter == ";" and "," in example else numerals.POINT
        customary = "," not in example and delimiter in (",", " ", None)
    # Between commas, 1.234 is a decimal however the training file wrote its numbers.
    if known and not (customary and guess == numerals.POINT and delimiter == ","):
        notation = notation or known.notation
    chosen = notation or guess
    if chosen not in (numerals.POINT, dates.MONTH_FIRST):  # these two are how it has been read so far
        column = _read(cells, known, chosen)
    column = replace(column, form=replace(column.form, notation=chosen))
    if notation or customary:
        return column
    setting = SETTINGS["date" if guess in NOTATIONS["date_order"] else "number"]
    (other,) = NOTATIONS[setting].keys() - {guess}
    where = f"Column {quoted(name)} can be read in two ways, starting on {doubt.index.name} {doubt.index[0]:,}"
    how = f"and is read {NOTATIONS[setting][guess]}; if that is wrong, set the {setting.replace('_', ' ')} to {other}."
    finding = Finding("ambiguous", f"{where} ({quoted(example)}), {how}", name, f"{where}, {how}")
    return replace(column, findings=(*column.findings, finding))


def whole_numbers(values: pd.Series) -> pd.Series:
    """Make whole numbers integers, so that 6 and 6.0 give the same table."""
    for part in (values.to_numpy()[:100], values.to_numpy()):
        if not ((part == np.rint(part)) & (np.abs(part) < 2**53)).all():
            return values
    return values.astype(np.int64)


def _finite(column: _Column, name: str) -> _Column:
    if not types.is_float_dtype(column.values) or not (infinite := np.isinf(column.values)).any():
        return column
    message = (
        f"Column {quoted(name)} has {counted(infinite.sum(), 'infinite value')}, read as missing, "
        f"starting on {infinite.index.name} {infinite.idxmax():,}."
    )
    findings = (*column.findings, Finding("infinite", message, name))
    return replace(column, values=column.values.mask(infinite), findings=findings)
