"""Column: any input as an array and its nulls. Several columns make a frame, in one dtype."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pluck import _times

SEQUENCES = (list, tuple, collections.deque, collections.UserList)
_MOST_DIMENSIONS = 64  # NumPy's limit.


class Column(NamedTuple):
    """Any input as an array, and what an array cannot hold."""

    values: NDArray[Any]
    # Where the values mean nothing. None if there is no such place.
    nulls: NDArray[np.bool_] | None = None
    # What was changed so that the parts of a frame or a list share a dtype, if anything.
    loss: str | None = None
    # The narrowest float that the library gives integers that have nulls.
    least_float: type[np.floating[Any]] = np.float64
    # Whether the values are times in UTC, from a column that has a time zone.
    zoned: bool = False
    # The columns of a frame that were integers, and are floats in `values`.
    integers: tuple[NDArray[Any], ...] = ()
    # The nulls in the other rows of a column, if these are only the rows that were picked.
    unseen_nulls: int = 0

    @property
    def null_count(self) -> int:
        return 0 if self.nulls is None else int(np.count_nonzero(self.nulls)) + self.unseen_nulls

    def check_exact(self) -> None:
        """For a role that needs the values, and not only which of them are zero."""
        if self.loss is not None:
            raise TypeError(f"{self.loss}; pass the parts one at a time, or cast them first")


def levels_of(x: Any, kinds: set[type] | None = None) -> Iterator[tuple[Any, set[type]]]:
    """The items of nested sequences, and their types, one depth at a time.

    `kinds` are the types of the items of x, if the caller has them.
    """
    kinds = set(map(type, x)) if kinds is None else kinds
    for _ in range(_MOST_DIMENSIONS):
        yield x, kinds
        nested = {kind for kind in kinds if issubclass(kind, SEQUENCES)}
        if not nested:
            return
        rows = x if nested == kinds else [item for item in x if type(item) in nested]
        x = list(itertools.chain.from_iterable(rows))
        kinds = set(map(type, x))
    raise ValueError(f"a sequence is nested more than {_MOST_DIMENSIONS} deep")


def rounds(values: NDArray[Any], dtype: np.dtype[Any]) -> bool:
    """Whether `values` has an integer that `dtype` would round."""
    if values.dtype.kind not in "iu" or dtype.kind not in "fc" or values.size == 0:
        return False
    exact_up_to = 2 ** (np.finfo(dtype).nmant + 1)
    if max(int(values.max()), -int(values.min())) <= exact_up_to:
        return False
    return bool((values.astype(dtype) != values.astype(np.longdouble)).any())


def has_large_floats(values: NDArray[Any]) -> bool:
    """Whether any of them may be an integer that was rounded to a double."""
    return values.dtype.kind in "fc" and bool((np.abs(values.real) >= np.float64(2**53)).any())


def rounding(dtype: np.dtype[Any]) -> str:
    return f"the values share the dtype {dtype}, which would round some of their integers"


def _stacked_times(parts: Sequence[Column], axis: int) -> Column:
    """They share the finest of their units."""
    dtype = np.result_type(*{part.values.dtype for part in parts})
    arrays, loss = [], None
    for part in parts:
        times, changed = _times.in_unit(part.values.reshape(-1), dtype)
        arrays.append(times.reshape(part.values.shape))
        if changed.any():
            first = part.values.flat[changed.argmax()]
            loss = loss or f"the values share the dtype {dtype}, which cannot hold {first}"
    zones = {part.zoned for part in parts if not np.isnat(part.values).all()}
    if len(zones) > 1:
        loss = "some of the times have a time zone, and others have none"
    zoned = True in (zones or {part.zoned for part in parts})
    return Column(np.stack(arrays, axis), loss=loss, zoned=zoned)


def _stacked_values(whole: object, parts: Sequence[Column], axis: int) -> Column:
    kinds = {part.values.dtype.kind for part in parts}
    if len({part.values.shape for part in parts}) > 1:
        raise TypeError("the columns differ in shape; pass them one at a time")
    if kinds in ({"m"}, {"M"}):
        return _stacked_times(parts, axis)
    # Polars would round a column of decimals to the floats beside it.
    values = None if whole is None or "O" in kinds else np.asarray(whole)
    if values is None or (values.dtype == object and parts and kinds <= set("biufc")):
        values = np.stack([part.values for part in parts], axis)
    if kinds & {"m", "M"}:
        return Column(values, loss="times share no dtype with values of another kind")
    if values.dtype.kind not in "fc":
        return Column(values)
    integers = [part.values for part in parts if part.values.dtype.kind in "iu"]
    loss = rounding(values.dtype) if any(rounds(part, values.dtype) for part in integers) else None
    nested = [array for part in parts for array in part.integers]
    return Column(values, loss=loss, integers=(*integers, *nested))


def stacked(whole: object, parts: Sequence[Column], axis: int) -> Column:
    """The array that `parts` make along a new axis. NumPy converts `whole`, unless it is None."""
    nullable = [part for part in parts if part.nulls is not None]
    column = _stacked_values(None if nullable else whole, parts, axis)
    column = column._replace(loss=next((p.loss for p in parts if p.loss), column.loss))
    if not nullable:
        return column
    nulls = [np.zeros(p.values.shape, bool) if p.nulls is None else p.nulls for p in parts]
    return column._replace(
        nulls=np.stack(nulls, axis),
        least_float=nullable[0].least_float,
        unseen_nulls=sum(part.unseen_nulls for part in nullable),
    )
