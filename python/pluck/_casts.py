"""Casts a fill value, updates or weights to a dtype. A float may be rounded, and no more.

The extension calls this before it writes anything, unless the values suit as they are.
"""

from __future__ import annotations

import collections
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pluck._columns import Column
from pluck._conversions import Converted, convert, convert_objects, is_inexact, is_number
from pluck._inputs import check_floats_hold, converted, read, warn_of_nulls


def _unchanged(old: Any, result: Converted) -> NDArray[Any]:
    kept, changed = result
    if changed.any():
        value = old[changed.argmax()]
        shown = repr(str(value)) if isinstance(value, str) else str(value)
        is_outside = kept.dtype.kind in "iu" and isinstance(value, (int, np.integer))
        reason = ", which is out of bounds" if is_outside else "; to change it, cast it first"
        raise ValueError(f"{kept.dtype} cannot hold the value {shown}{reason}")
    return kept


def _from_column(column: Column, dtype: np.dtype[Any], zoned: bool) -> NDArray[Any]:
    def checked(values: NDArray[Any]) -> NDArray[Any]:
        old = values.reshape(-1)
        return _unchanged(old, convert(old, dtype, column.zoned, zoned)).reshape(values.shape)

    values, nulls = column.values, column.nulls
    column.check_exact()
    if values.dtype.names is not None:
        if len(values.dtype.names) != 1:
            raise TypeError(f"{dtype} cannot hold values of {values.dtype}")
        return _cast(values[values.dtype.names[0]], dtype, zoned)
    if is_inexact(dtype):
        for integers in column.integers:
            _from_column(Column(integers), dtype, zoned)
    if nulls is None:
        suits = values.dtype == dtype and column.zoned == zoned
        return np.asarray(values) if suits else converted(values, checked)
    is_time = dtype.kind in "mM"
    if not is_time:
        if not is_inexact(dtype) or not np.isnan(np.array(np.nan).astype(dtype)):
            raise TypeError(f"{dtype} cannot hold the {column.null_count} nulls; fill or drop them")
        check_floats_hold(column, dtype if dtype.char in "gG" else np.dtype(np.float64))
    kept = np.full(values.shape, "NaT" if is_time else np.nan, dtype)
    kept[~nulls] = checked(values[~nulls])
    if not is_time:
        warn_of_nulls(column, dtype)
    return kept


def _from_floats(column: Column, dtype: np.dtype[Any]) -> NDArray[Any] | None:
    """For a list that NumPy read as floats. None if an integer among them may have changed."""
    if column.loss is not None:
        return None
    if column.nulls is not None:
        return _from_column(column, dtype, False)
    old = column.values.reshape(-1)
    kept, changed = convert(old, dtype)
    rounded = old.real[kept != old]
    if changed.any() or (rounded == np.trunc(rounded)).any():
        return None
    return kept.reshape(column.values.shape)


def _is_nested(kind: type) -> bool:
    is_array = hasattr(kind, "__len__") and not hasattr(kind, "as_py")
    return is_array and not issubclass(kind, (str, bytes, np.generic))


def _from_list(items: Sequence[Any], dtype: np.dtype[Any], zoned: bool) -> NDArray[Any]:
    if is_number(dtype):
        column = read(items)
        if column.values.dtype.kind in "biu":
            return _from_column(column, dtype, zoned)
        if column.values.dtype.kind in "fc" and (kept := _from_floats(column, dtype)) is not None:
            return kept
    kinds = set(map(type, items))
    if kinds == {str} or kinds == {bytes}:
        return _from_column(Column(np.array(items)), dtype, zoned)
    if any(map(_is_nested, kinds)):
        return np.array([_cast(item, dtype, zoned) for item in items], dtype)
    return _unchanged(items, convert_objects(items, dtype, zoned))


def _fields_of(given: Any, dtype: np.dtype[Any]) -> tuple[tuple[int, ...], Sequence[Any]] | None:
    """The shape of records, and the values of each field. None for a list of mixed items."""
    count = len(dtype.names or ())
    if isinstance(given, list):
        are_flat = all(dtype[k].shape == () for k in range(count))
        if are_flat and given and all(type(i) is tuple and len(i) == count for i in given):
            return (len(given),), [list(field) for field in zip(*given, strict=True)]
        return None
    if isinstance(given, tuple) and not isinstance(given, Column):
        return (), given
    column = read(given)
    names = column.values.dtype.names
    fields = [column] * count if names is None else [column.values[name] for name in names]
    return column.values.shape, fields


def _records(given: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    """As in NumPy, a tuple is one record, and fields are matched by their position."""
    if isinstance(given, np.ndarray) and given.dtype == object:
        given = given.tolist()
    parts = _fields_of(given, dtype)
    if parts is None:
        return np.array([_records(item, dtype) for item in given], dtype)
    shape, fields = parts
    names = dtype.names or ()
    if len(fields) != len(names):
        error = ValueError if isinstance(given, tuple) else TypeError
        raise error(f"{dtype} cannot hold records of {len(fields)} fields")
    kept = np.zeros(shape, dtype)
    for name, field in zip(names, fields, strict=True):
        values = _cast(field, dtype[name].base, False)
        padding = (1,) * (kept[name].ndim - values.ndim)
        kept[name] = values.reshape(shape + padding + values.shape[len(shape) :])
    return kept


def _cast(given: Any, dtype: np.dtype[Any], zoned: bool) -> NDArray[Any]:
    if hasattr(given, "as_py"):
        given = given.as_py()
    if dtype.names is not None:
        return _records(given, dtype)
    if isinstance(given, (list, tuple, range, collections.deque)) and type(given) is not Column:
        return _from_list(given, dtype, zoned)
    return _from_column(read(given), dtype, zoned)


def _plainly(array: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any] | None:
    """The commonest casts, with no pass over the values to check them. Otherwise None."""
    old = array.dtype
    if not all(array.strides):  # It may be broadcast to any size.
        return None
    if old.char in "fd" and dtype.char in "fd":
        try:
            with np.errstate(all="raise"):
                return array.astype(dtype)
        except FloatingPointError:
            return None
    widens = old.kind in "biu" and dtype.kind in "if" and old.itemsize < dtype.itemsize
    return array.astype(dtype) if widens and dtype.isbuiltin == 1 else None


def cast(given: Any, dtype: np.dtype[Any], role: str, zoned: bool = False) -> NDArray[Any]:
    """`given` as an array of `dtype`, whose times have a zone if `zoned`.

    Messages call it `role`.
    """
    if type(given) is np.ndarray and (kept := _plainly(given, dtype)) is not None:
        return kept
    try:
        with np.errstate(all="ignore"):
            return _cast(given, dtype, zoned)
    except (OverflowError, ValueError) as error:
        raise ValueError(f"{role}: {error}") from None
    except TypeError as error:
        raise TypeError(f"{role}: {error}") from None
