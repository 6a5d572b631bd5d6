"""Tables that are already in memory: pandas and polars frames, and Arrow tables."""

from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
import pyarrow as pa

from imbalance_explorer.data.limits import check_shape
from imbalance_explorer.data.reading.layout import unique_names
from imbalance_explorer.data.table import Grid
from imbalance_explorer.errors import DataError

# A typed frame names its text columns under this key of its `attrs`, a line each. Codes such as "1" and "2" then
# stay text when the frame, or some of its rows, come back to an estimator.
TEXT_COLUMNS = "text_columns"


@runtime_checkable
class ArrowStream(Protocol):
    """What polars, Arrow and other libraries' tables have in common."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


Frame: TypeAlias = pd.DataFrame | ArrowStream


def as_pandas(frame: Frame) -> pd.DataFrame:
    if isinstance(frame, pd.DataFrame):
        return frame
    try:
        table = pa.table(frame)
    except pa.ArrowException as error:
        raise DataError(f"This {type(frame).__name__} is not a table: {error}") from None
    # pandas's notes are left behind, so a saved index comes back as the column that it is.
    columns = {j: _from_arrow(column) for j, column in enumerate(table.columns)}
    return pd.DataFrame(columns, copy=False).set_axis(table.column_names, axis=1)


def read_frame(source: Frame) -> Grid:
    frame = as_pandas(source)
    check_shape(*frame.shape)
    if frame.empty:
        raise DataError("The table has no rows of data.")
    return as_grid(frame)


def as_grid(frame: pd.DataFrame) -> Grid:
    """Give the columns unique names, and number the rows from 1."""
    names, findings = unique_names(
        " ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns
    )
    cells = frame.set_axis(names, axis=1).set_axis(range(1, len(frame) + 1))
    marked, cells.attrs = str(frame.attrs.get(TEXT_COLUMNS, "")).split("\n"), {}
    nominal = frozenset(name for name in marked if name in cells and cells[name].dtype == "str")
    return Grid(cells, tuple(findings), nominal=nominal)


def with_plain_type(cells: pd.Series) -> pd.Series:
    """Give Arrow, nullable, sparse and categorical columns the NumPy or text type that holds the same values."""
    if isinstance(cells.dtype, pd.ArrowDtype):
        cells = _from_arrow(pa.chunked_array(pa.array(cells))).set_axis(cells.index).rename(cells.name)
    if isinstance(cells.dtype, pd.SparseDtype):
        cells = cells.sparse.to_dense()
    if isinstance(cells.dtype, pd.CategoricalDtype):
        distinct = with_plain_type(pd.Series(cells.cat.categories))
        return distinct.reindex(cells.cat.codes).set_axis(cells.index).rename(cells.name)
    if isinstance(cells.dtype, pd.PeriodDtype):
        return cells.dt.start_time
    if isinstance(cells.dtype, pd.StringDtype):
        return cells.astype("str")
    if not isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iuf":
        return cells.astype(float if cells.hasnans else cells.dtype.numpy_dtype)
    return cells


def _from_arrow(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_dictionary(column.type) and pa.types.is_string_view(column.type.value_type):
        column = column.cast(pa.dictionary(pa.int32(), pa.large_string()))  # polars's categories
    if pa.types.is_time64(column.type):
        column = column.cast(pa.time64("us"), safe=False)  # Python's times have no nanoseconds
    return column.to_pandas(date_as_object=False)
