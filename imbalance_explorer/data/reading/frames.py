"""Tables whose columns come with types: pandas and polars frames, Arrow tables and Parquet files."""

from collections.abc import Iterator
from functools import partial
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.parquet
from pandas.api.types import infer_dtype

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.limits import check_bytes, check_shape
from imbalance_explorer.data.reading.layout import unique_names
from imbalance_explorer.data.table import Grid
from imbalance_explorer.errors import DataError

# A typed frame names its text columns under this key of its `attrs`, a line each. Codes such as "1" and "2" then
# stay text when the frame, or some of its rows, come back to an estimator.
TEXT_COLUMNS = "text_columns"
_TEXT_TYPES = pa.string(), pa.large_string(), pa.binary(), pa.large_binary()
_UNPACKED, _BATCH_ROWS, _BYTES_A_CELL = "Once unpacked, the file", 65_536, 20


@runtime_checkable
class ArrowStream(Protocol):
    """What polars, Arrow and other libraries' tables have in common."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


Frame: TypeAlias = pd.DataFrame | ArrowStream


class Parquet:
    """Text that repeats is stored once, so it is measured in that form before it is spelt out."""

    def __init__(self, file: pa.NativeFile) -> None:
        # In nanoseconds, a date after 2262 would wrap round.
        opened = partial(pyarrow.parquet.ParquetFile, file, coerce_int96_timestamp_unit="us")
        plain = opened()
        self._metadata, self._schema = plain.metadata, plain.schema_arrow
        self._groups = [self._metadata.row_group(i) for i in range(self._metadata.num_row_groups)]
        parts = [group.column(j) for group in self._groups for j in range(group.num_columns)]
        text = {part.path_in_schema for part in parts if part.physical_type == "BYTE_ARRAY"}
        deltas = {part.path_in_schema for part in parts if any("DELTA" in name for name in part.encodings)}
        self._file = opened(metadata=self._metadata, read_dictionary=list(text - deltas))

    def whole(self) -> pa.Table:
        check_shape(self._metadata.num_rows, self._metadata.num_columns)
        check_bytes(sum(group.total_byte_size for group in self._groups), _UNPACKED)
        batches, size = [], 0
        for batch in self._file.iter_batches(_BATCH_ROWS):
            check_bytes(size := size + sum(map(_text_bytes, batch.columns)), _UNPACKED)
            batches.append(batch)
        return pa.Table.from_batches([batch.cast(self._schema) for batch in batches], self._schema)

    def batches(self, cells: int) -> Iterator[pa.RecordBatch]:
        for batch in self._file.iter_batches(max(cells // max(self._metadata.num_columns, 1), 1)):
            rows = max(len(batch) // (1 + sum(map(_text_bytes, batch.columns)) // (_BYTES_A_CELL * cells)), 1)
            yield from (batch.slice(start, rows).cast(self._schema) for start in range(0, len(batch), rows))


def _text_bytes(array: pa.Array) -> int:
    """What an array's text takes once it is spelt out."""
    if isinstance(array, pa.StructArray):
        return sum(map(_text_bytes, array.flatten()))
    if isinstance(array, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return _text_bytes(array.values)
    is_coded = isinstance(array, pa.DictionaryArray)
    if (values := array.dictionary if is_coded else array).type not in _TEXT_TYPES:
        return 0
    lengths = pyarrow.compute.binary_length(values)
    return pyarrow.compute.sum(lengths.take(array.indices) if is_coded else lengths).as_py() or 0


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
    nominal = frozenset(name for name in marked if name in cells and cells[name].dtype == TEXT)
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
    if isinstance(cells.dtype, pd.StringDtype) or (cells.dtype == object and infer_dtype(cells) == "string"):
        return cells.astype(TEXT)
    if not isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "iuf":
        return cells.astype(float if cells.hasnans else cells.dtype.numpy_dtype)
    return cells


def _from_arrow(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_dictionary(column.type) and pa.types.is_string_view(column.type.value_type):
        column = column.cast(pa.dictionary(pa.int32(), pa.large_string()))  # polars's categories
    if pa.types.is_time64(column.type):
        column = column.cast(pa.time64("us"), safe=False)  # Python's times have no nanoseconds
    return column.to_pandas(
        date_as_object=False, types_mapper=dict.fromkeys((pa.string(), pa.large_string()), TEXT).get
    )
