"""Takes rows from a long column or frame of Arrow, Polars or pandas, and converts only those.

A column's dtype depends on whether it has a null anywhere. So the rows come with the count of
the whole column's nulls, which Arrow and Polars keep.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pluck import _columns, _libraries, _native
from pluck._columns import Column
from pluck._inputs import read, reader_of

# A shorter column is converted whole in less time than its rows are taken.
_LONG = 1 << 16


class _Part(NamedTuple):
    """One column, which may be a frame's."""

    row_shape: tuple[int, ...]
    null_count: int
    # Whether NumPy can view it as it is.
    is_viewed: bool
    # Given sorted rows, returns a column of the same library.
    take: Callable[[NDArray[np.int64]], Any]


class LongColumn(NamedTuple):
    shape: tuple[int, ...]
    # Given sorted rows, returns them as they are in the conversion of the whole.
    take: Callable[[NDArray[np.int64]], Column]


def _by_chunk(chunks: Sequence[Any], rows: NDArray[np.int64]) -> list[tuple[Any, Any]]:
    """The chunks that have some of the rows, and those rows. The libraries may join all chunks."""
    starts = np.cumsum([0, *map(len, chunks)])
    cuts = np.searchsorted(rows, starts)
    picked = np.flatnonzero(np.diff(cuts)).tolist()
    return [(chunks[k], rows[cuts[k] : cuts[k + 1]] - starts[k]) for k in picked]


def _arrow_layout(chunk: Any) -> tuple[tuple[int, ...], int, bool] | None:
    """The first three fields of a _Part. None for a type whose rows are not taken."""
    import pyarrow as pa

    kind = chunk.type
    if isinstance(kind, pa.BaseExtensionType):
        layout = _arrow_layout(chunk.storage)
        if layout is None or not isinstance(kind, pa.FixedShapeTensorType):
            return layout
        order = kind.permutation or range(len(kind.shape))
        return None if layout[1] else (tuple(kind.shape[k] for k in order), 0, layout[2])
    if pa.types.is_fixed_size_list(kind):
        layout = _arrow_layout(_libraries.elements_of(chunk))
        if layout is None:
            return None
        shape = (kind.list_size, *layout[0])
        # The elements of a null row may be null themselves, so this may be too few.
        null_count = max(layout[1], chunk.null_count * math.prod(shape))
        return shape, null_count, layout[2] and null_count == 0
    if pa.types.is_dictionary(kind):
        layout = _arrow_layout(chunk.dictionary)
        return ((), chunk.null_count, False) if layout and layout[:2] == ((), 0) else None
    if not pa.types.is_primitive(kind):
        return None
    is_viewed = not (pa.types.is_boolean(kind) or pa.types.is_date32(kind))
    return (), chunk.null_count, is_viewed and chunk.null_count == 0


def _arrow_part(x: Any) -> _Part | None:
    import pyarrow as pa

    chunks = x.chunks if isinstance(x, pa.ChunkedArray) else [x]
    layouts = [layout for layout in map(_arrow_layout, chunks) if layout is not None]
    if len(layouts) != len(chunks):
        return None

    def take(rows: NDArray[np.int64]) -> Any:
        return pa.chunked_array([chunk.take(some) for chunk, some in _by_chunk(chunks, rows)])

    row_shape, _, is_viewed = layouts[0]
    null_count = sum(layout[1] for layout in layouts)
    return _Part(row_shape, null_count, is_viewed and len(chunks) == 1, take)


def _polars_nulls(chunk: Any) -> int:
    import polars as pl

    if chunk.dtype != pl.Array or chunk.is_empty():
        return int(chunk.null_count())
    if chunk.null_count() == 0:
        return _polars_nulls(_libraries.polars_elements(chunk))
    return int(chunk.null_count()) * math.prod(chunk.dtype.shape)


def _polars_part(x: Any) -> _Part | None:
    import polars as pl

    kind = _libraries.polars_element_type(x)
    if not (kind.is_integer() or kind.is_float() or kind.is_temporal() or kind == pl.Boolean):
        return None
    chunks = x.get_chunks()

    def take(rows: NDArray[np.int64]) -> Any:
        return pl.concat([chunk.gather(some) for chunk, some in _by_chunk(chunks, rows)])

    null_count = sum(map(_polars_nulls, chunks))
    is_viewed = len(chunks) == 1 and null_count == 0 and kind not in (pl.Boolean, pl.Date)
    return _Part(getattr(x.dtype, "shape", ()), null_count, is_viewed, take)


def _pandas_part(x: Any) -> _Part | None:
    """pandas keeps no count of its nulls, so counting them reads a byte for each row."""
    import pandas as pd

    array = x.array if isinstance(x, (pd.Series, pd.Index)) else x
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        part = _arrow_part(array.__arrow_array__())
        return part and part._replace(take=lambda r: pd.arrays.ArrowExtensionArray(part.take(r)))
    if isinstance(array, (pd.arrays.IntegerArray, pd.arrays.FloatingArray, pd.arrays.BooleanArray)):
        # isna() would copy the mask.
        null_count = _native.count_nonzero(array._mask if hasattr(array, "_mask") else array.isna())
        return _Part((), null_count, null_count == 0, array.take)
    if isinstance(array, pd.Categorical):
        return _Part((), _native.count_where(array.codes, "<", 0), False, array.take)
    if isinstance(x.dtype, (np.dtype, pd.DatetimeTZDtype)):
        return _Part((), 0, True, array.take)
    return None


def _take_with_nulls(part: _Part, rows: NDArray[np.int64], least_float: Any) -> Column:
    column = read(part.take(rows))
    if part.null_count == 0:
        return column
    nulls = np.zeros(column.values.shape, bool) if column.nulls is None else column.nulls
    unseen = max(0, part.null_count - int(np.count_nonzero(nulls)))
    return column._replace(nulls=nulls, unseen_nulls=unseen, least_float=least_float)


def _long_series(length: int, part: _Part | None, least_float: Any) -> LongColumn | None:
    if part is None or part.is_viewed:
        return None
    shape = (length, *part.row_shape)
    return LongColumn(shape, lambda rows: _take_with_nulls(part, rows, least_float))


def _long_frame(
    length: int, given: Sequence[_Part | None], make: Callable[[Any], Any], least_float: Any
) -> LongColumn | None:
    """`make` turns a dict of columns into a frame, whose library chooses the dtype they share."""
    parts = [part for part in given if part is not None and part.row_shape == ()]
    if not parts or len(parts) != len(given):
        return None

    def take(rows: NDArray[np.int64]) -> Column:
        if not any(part.null_count for part in parts):
            return read(make({str(k): part.take(rows) for k, part in enumerate(parts)}))
        columns = [_take_with_nulls(part, rows, least_float) for part in parts]
        return _columns.stacked(None, columns, axis=1)

    return LongColumn((length, len(parts)), take)


def _of_arrow(x: Any) -> LongColumn | None:
    import pyarrow as pa

    if isinstance(x, (pa.Table, pa.RecordBatch)):
        return _long_frame(len(x), list(map(_arrow_part, x.columns)), pa.table, np.float64)
    return _long_series(len(x), _arrow_part(x), np.float64)


def _of_polars(x: Any) -> LongColumn | None:
    import polars as pl

    if isinstance(x, pl.DataFrame):
        parts = list(map(_polars_part, x.get_columns()))
        return _long_frame(len(x), parts, pl.DataFrame, np.float32)
    if x.dtype == pl.Struct:
        return _of_polars(x.struct.unnest())
    return _long_series(len(x), _polars_part(x), np.float32)


def _of_pandas(x: Any) -> LongColumn | None:
    import pandas as pd

    if not isinstance(x, pd.DataFrame):
        return _long_series(len(x), _pandas_part(x), np.float64)
    head = x.iloc[:2]
    if _libraries.has_one_numpy_dtype(x) and np.may_share_memory(head, head):  # It is one block.
        return None
    parts = [_pandas_part(column) for _, column in x.items()]
    return _long_frame(len(x), parts, pd.DataFrame, np.float64)


def _of_other(x: Any) -> LongColumn | None:
    """Another library's Arrow column, such as arro3's."""
    try:
        column = _libraries.as_pyarrow(x)
    except ImportError:
        return None
    return _of_arrow(column)


_LIBRARIES: dict[object, Callable[[Any], LongColumn | None]] = {
    _libraries.from_arrow: _of_arrow,
    _libraries.from_polars: _of_polars,
    _libraries.from_pandas: _of_pandas,
}


def long_column(x: Any) -> LongColumn | None:
    """None unless x is a long column or frame that NumPy cannot view as it is."""
    kind: type = type(x)
    reader = reader_of(kind)
    of_library = _LIBRARIES.get(reader)
    if reader is _libraries.from_arrow_interface and hasattr(x, "__len__"):
        of_library = _of_other if isinstance(getattr(x, "null_count", None), int) else None
    return of_library(x) if of_library is not None and len(x) >= _LONG else None
