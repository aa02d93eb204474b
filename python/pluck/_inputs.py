"""Turns any input into an array that the kernels take.

Every input passes through `read`, whose cases are the rows of `_READERS`. The
`as_` functions then say what each role makes of nulls and of rare dtypes. The
extension calls them, unless an input already suits as it is.
"""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pluck import _columns, _tensors
from pluck._columns import Column
from pluck._native import _has_kernels
from pluck._scans import Scan, scan_of_bits
from pluck._warn import warn

_REMEDY = "fill or drop them first (fill_null, fillna)"


def _from_numpy(x: Any) -> Column:
    if hasattr(x, "_mask") and hasattr(x, "filled"):
        raise TypeError("a masked array would lose its mask: pass its filled() or its data")
    return Column(np.asanyarray(x))


def _from_sequence(x: Any) -> Column:
    """Its items may be columns, at any depth."""
    values = np.asarray(x)
    level = [x]
    for _ in range(0 if values.dtype.kind in "biu" else values.ndim - 1):
        level = list(itertools.chain.from_iterable(level))
        readers = set(map(_reader_of, set(map(type, level))))
        if not readers.isdisjoint(_NULLABLE):
            return _columns.stacked(x, [read(item) for item in x], axis=0)
        level = [item for item in level if isinstance(item, (list, tuple))]
    return Column(values)


def _from_other(x: Any) -> Column:
    if hasattr(x, "__dlpack__"):
        return Column(_tensors.from_dlpack(x))
    if hasattr(x, "__arrow_c_stream__") or hasattr(x, "__arrow_c_array__"):
        return _columns.from_arrow_interface(x)
    return Column(np.asarray(x))


# The first row that names the input's class, or a base of it, applies. Naming
# the classes spares importing their libraries.
_READERS: list[tuple[str, str, Callable[[Any], Column]]] = [
    ("numpy", "ndarray generic", _from_numpy),
    ("builtins", "list tuple", _from_sequence),
    ("collections", "deque", _from_sequence),
    ("torch", "Tensor", lambda x: Column(_tensors.from_torch(x))),
    ("pyarrow", "FixedShapeTensorArray", lambda x: Column(_tensors.from_arrow_tensors(x))),
    ("pyarrow", "Array ChunkedArray RecordBatch Table", _columns.from_arrow),
    ("polars", "Series DataFrame", _columns.from_polars),
    ("pandas", "Series Index ExtensionArray DataFrame", _columns.from_pandas),
    ("builtins", "object", _from_other),
]
_NULLABLE = (_columns.from_arrow, _columns.from_polars, _columns.from_pandas)


@functools.lru_cache
def _reader_of(kind: type) -> Callable[[Any], Column]:
    bases = {(str(base.__module__).partition(".")[0], base.__name__) for base in kind.__mro__}
    return next(
        reader
        for library, names, reader in _READERS
        if any((library, name) in bases for name in names.split())
    )


def read(x: object) -> Column:
    """The input as an array, which shares its memory if it can."""
    kind: type = type(x)
    return _reader_of(kind)(x)


def converted(array: NDArray[Any], convert: Callable[[NDArray[Any]], Any]) -> NDArray[Any]:
    return _tensors.without_repeats(np.asarray(array), array.strides, convert)


def in_native_order(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.isnative:
        return array
    return converted(array, lambda a: a.astype(a.dtype.newbyteorder("=")))


def warn_if_rounded(column: Column) -> None:
    if column.rounded:
        warn(
            f"the columns share the dtype {column.values.dtype}, which rounds some of their"
            " integers; pass the columns one at a time"
        )


def as_data(x: object, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """Elements that are moved."""
    return values_of(read(x), dtype)


def values_of(column: Column, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """An array has no nulls, so they become NaN or NaT."""
    values, nulls = column.values, column.nulls
    if nulls is None:
        if dtype is not None:
            return converted(values, lambda a: np.asarray(a, dtype))
        warn_if_rounded(column)
        return values
    count = np.count_nonzero(nulls)
    if dtype is None:
        is_integer = values.dtype.kind in "iu"
        dtype = np.result_type(values.dtype, column.least_float) if is_integer else values.dtype
    dtype = np.dtype(dtype)
    if dtype.kind not in "fcmM":
        raise TypeError(f"the data has {count} nulls, which {dtype} cannot hold; {_REMEDY}")
    if column.rounded or _columns.rounds(values, dtype):
        raise TypeError(
            f"the data has {count} nulls, and {dtype}, which could hold them as NaN, would round"
            f" some of its integers; {_REMEDY}"
        )
    if dtype.kind in "mM":
        return np.where(nulls, np.array("NaT", dtype), values)
    warn(f"the data has {count} nulls, which become NaN in {dtype}; to keep it as it is, {_REMEDY}")
    return np.where(nulls, np.array(np.nan, dtype), values.astype(dtype, copy=False))


def as_numbers(x: object) -> NDArray[Any]:
    """Elements that take part in arithmetic."""
    return in_native_order(as_data(x))


def as_dtype(given: Any) -> np.dtype[Any]:
    """The dtype of a result. NumPy knows "bfloat16" only once ml_dtypes is imported."""
    if type(given).__module__ == "torch":
        given = str(given).removeprefix("torch.")
    dtype = _tensors.extended_dtype("bfloat16") if str(given) == "bfloat16" else np.dtype(given)
    if not dtype.isnative:
        raise TypeError(f"dtype must be in this machine's byte order, not {dtype}")
    return dtype


def _listed_integers(x: Any) -> NDArray[Any] | None:
    """NumPy gives floats for a list that is empty, or mixes signed integers with uint64."""
    items = np.array(x, object)
    try:
        numbers = [operator.index(item) for item in items.flat]
    except TypeError:
        return None
    least, most = min(numbers, default=0), max(numbers, default=0)
    for dtype in (np.int64, np.uint64):
        if np.iinfo(dtype).min <= least and most <= np.iinfo(dtype).max:
            return np.array(numbers, dtype).reshape(items.shape)
    raise TypeError(f"indices from {least} to {most} fit no integer of 64 bits")


def as_indices(x: object, role: str = "indices") -> NDArray[Any]:
    column = read(x)
    values = column.values
    if column.nulls is not None:
        raise TypeError(f"the {role} have {np.count_nonzero(column.nulls)} nulls; {_REMEDY}")
    if values.dtype.kind in "iu":
        return in_native_order(values)
    if values.dtype.kind in "fO" and isinstance(x, (list, tuple, range)):
        integers = _listed_integers(x)
        if integers is not None:
            return integers
    raise TypeError(f"{role} must be integers of 8 to 64 bits, not {values.dtype}")


def _is_not_zero(values: NDArray[Any]) -> NDArray[Any]:
    dtype = values.dtype
    if dtype.hasobject or dtype.kind == "T" or dtype.itemsize == 0:
        raise TypeError(
            f"dtype {dtype} is not supported: its elements are not plain bytes of a fixed,"
            " positive size"
        )
    if dtype.names is not None:
        raise TypeError(f"the structured dtype {dtype} has no zero to test for")
    # Before version 2, NumPy casts a string to bool by reading it as a number.
    if dtype.kind in "SU":
        return converted(values, lambda a: a != dtype.type())
    return converted(values, lambda a: a.astype(bool))


def as_mask(x: object) -> object:
    """An array to test for zero, or the capsule of a scan. A null is never a hit."""
    kind: type = type(x)
    scan = x if isinstance(x, Scan) else scan_of_bits(x, _reader_of(kind))
    if scan is not None:
        return scan._capsule
    values, nulls = read(x)[:2]
    if nulls is not None:
        return np.asarray(_is_not_zero(values) & ~nulls)
    if not _has_kernels(values):
        return _is_not_zero(values)
    # An integer is zero in either byte order.
    return values if values.dtype.kind in "iu" else in_native_order(values)


def as_bytes(buffer: Any) -> NDArray[np.uint8]:
    """Memory that holds packed bits."""
    try:
        view = memoryview(buffer)
    except (TypeError, ValueError):
        raise TypeError(f"buffer must be bytes-like, not {type(buffer).__name__}") from None
    if view.format.lstrip("@=<") not in tuple("cbBhHiIlLqQ"):
        raise TypeError(
            f"buffer must hold packed bits in bytes or little-endian integers, not items of"
            f" format {view.format!r}; for an array of bools, use scan_nonzero"
        )
    if not view.c_contiguous:
        raise ValueError("buffer must be C-contiguous")
    return np.frombuffer(view, np.uint8)


def as_out(x: object) -> NDArray[Any]:
    """Memory that is written, which must be the caller's own."""
    if isinstance(x, np.ndarray):
        return read(x).values
    if not hasattr(x, "__dlpack__"):
        raise TypeError(f"out must be an array, not {type(x).__name__}")
    return _tensors.to_write(x)
