"""Lets a few picks from a long column cost what they pick.

Each function takes the arguments of its operator, and returns data and indices that give the
same result. If the column would have to be converted, they are the rows that are picked, and
indices into those rows. Otherwise, and for any call that will fail, they are as they were given.
"""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pluck._casts import cast
from pluck._indices import as_coordinates, as_indices
from pluck._long_columns import LongColumn, long_column

# To sort and take one pick costs as much as to convert about this many rows.
_ROWS_FOR_A_PICK = 128


class ToCast(NamedTuple):
    """Data for a gather, which casts it to `dtype`.

    So a tensor is read inside the extension's exit gate, and only the picked rows of a long
    column are cast.
    """

    data: object
    dtype: np.dtype[Any]


def _renumbered(
    column: LongColumn, indices: NDArray[Any], mode: str = "error", padding_index: Any = None
) -> tuple[object, NDArray[Any]] | None:
    """The picked rows, and int64 indices into them. Padding and what is filled stay so."""
    length = column.shape[0]
    if indices.size > length // _ROWS_FOR_A_PICK or indices.max(initial=0) >= 2**63:
        return None
    given = indices.astype(np.int64).reshape(-1)
    padding = -1 if padding_index is None else operator.index(padding_index)
    is_padding = (given == padding) & (padding_index is not None)
    rows = given.clip(0, length - 1) if mode == "clip" else given
    rows = rows % length if mode == "wrap" else rows
    is_outside = ((rows < -length) | (rows >= length)) & ~is_padding
    if mode != "fill" and is_outside.any():
        return None
    is_read = ~(is_outside | is_padding)
    # Row 0 is always taken, so that the data is never empty.
    rows, places = np.unique(np.append(rows[is_read] % length, 0), return_inverse=True)
    if 0 <= padding < len(rows):  # No pick may have the padding's number.
        rows = np.insert(rows, padding, rows[padding])
        places += places >= padding
    given[is_read] = places[:-1]  # The others are outside these rows too, or are padding.
    return column.take(rows), given.reshape(indices.shape)


def _is_first(axis: Any, column: LongColumn) -> bool:
    return len(column.shape) == 1 if axis is None else axis in (0, -len(column.shape))


def for_gather(
    data: object,
    indices: object,
    axis: Any,
    batch_dims: Any = 0,
    mode: str = "error",
    padding_index: Any = None,
) -> tuple[Any, Any]:
    if type(data) is ToCast:
        rows, indices = for_gather(data.data, indices, axis, batch_dims, mode, padding_index)
        return cast(rows, data.dtype, "data"), indices
    column = long_column(data)
    if column is None or batch_dims != 0 or not _is_first(axis, column):
        return data, indices
    picks = as_indices(indices)
    return _renumbered(column, picks, mode, padding_index) or (data, picks)


def for_gather_elements(data: object, indices: object, axis: Any) -> tuple[Any, Any]:
    column = long_column(data)
    if column is None or not _is_first(axis, column):
        return data, indices
    picks = as_indices(indices)
    fits = picks.ndim == len(column.shape) and all(
        map(operator.le, picks.shape[1:], column.shape[1:])
    )
    return (_renumbered(column, picks) if fits else None) or (data, picks)


def for_gather_nd(data: object, indices: object, batch_dims: Any) -> tuple[Any, Any]:
    column = long_column(data)
    if column is None or batch_dims != 0:
        return data, indices
    picks = as_coordinates(indices)
    if picks.ndim == 0 or not 1 <= picks.shape[-1] <= len(column.shape):
        return data, picks
    rest, sizes = picks[..., 1:], np.array(column.shape[1 : picks.shape[-1]])
    few = _renumbered(column, picks[..., :1]) if ((-sizes <= rest) & (rest < sizes)).all() else None
    if few is None:
        return data, picks
    return few[0], np.concatenate([few[1], rest.astype(np.int64)], axis=-1)


def for_gather_reduce(data: object, indices: object, padding_index: Any) -> tuple[Any, Any]:
    if indices is None:
        return data, indices
    return for_gather(data, indices, 0, padding_index=padding_index)
