"""Turns any input into an array that the kernels take.

Every input passes through `read`, whose cases are the rows of `_READERS`. The
`as_` functions, here and in `_indices`, then say what each role makes of nulls
and of rare dtypes. The extension calls them, unless an input suits as it is.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from pluck import _columns, _libraries, _tensors
from pluck._columns import Column
from pluck._native import _has_kernels
from pluck._scans import Scan, nulls_of, scan_of_bits
from pluck._warn import warn

REMEDY = "fill or drop them first (fill_null, fillna)"


def _from_numpy(x: Any) -> Column:
    if hasattr(x, "_mask") and hasattr(x, "filled"):
        raise TypeError("a masked array would lose its mask: pass its filled() or its data")
    return Column(np.asanyarray(x))


def _from_scan(x: Scan) -> Column:
    return Column(np.asarray(x), nulls_of(x))


@functools.lru_cache
def _needs_reader(kind: type) -> bool:
    """Whether NumPy would mishandle such an item of a sequence.

    It drops masks and nulls. It refuses a tensor that needs a gradient, and stops any other
    tensor from growing.
    """
    reader = reader_of(kind)
    if reader is _from_numpy:
        return hasattr(kind, "filled")
    return reader not in (_from_sequence, _from_other)


def needs_readers(x: Any, kinds: set[type] | None = None) -> bool:
    """Whether the items of a sequence must be read one at a time, and not by NumPy."""
    found = [kind for _, level in _columns.levels_of(x, kinds) for kind in level]
    return any(map(_needs_reader, found))


def _rounds_integers(x: Any, values: NDArray[Any]) -> bool:
    """Whether NumPy rounded an integer of a sequence, to give it the dtype of the floats."""
    if not _columns.has_large_floats(values):
        return False
    large = np.abs(values.real) >= np.float64(2**53)
    for item, value in zip(np.array(x, object)[large], values.real[large], strict=True):
        number = item.item() if hasattr(item, "item") else item
        if isinstance(number, int) and number != int(value):
            return True
    return False


def _from_items(x: Any) -> Column:
    parts = [read(item) for item in x]
    return _columns.stacked([part.values for part in parts], parts, axis=0)


def _from_sequence(x: Any) -> Column:
    """Its items may be any inputs, at any depth."""
    if isinstance(x, range):
        kinds: set[type] = set()
    elif (kinds := set(map(type, x))) == {float}:
        return Column(np.fromiter(x, np.float64, len(x)))
    elif kinds == {int}:
        with contextlib.suppress(OverflowError):
            return Column(np.fromiter(x, np.int64, len(x)))
    if needs_readers(x, kinds):
        return _from_items(x)
    values = np.asarray(x)
    if values.dtype.kind in "mM" and any(getattr(i, "dtype", None) != values.dtype for i in x):
        return _from_items(x)  # Their units may differ.
    loss = _columns.rounding(values.dtype) if _rounds_integers(x, values) else None
    return Column(values, loss=loss)


def _from_quantized(x: Any) -> NoReturn:
    raise TypeError(
        "a QuantizedTable is not an array: read its rows with gather_dequantize, or its bags with"
        " gather_reduce"
    )


def _from_other(x: Any) -> Column:
    if hasattr(x, "__dlpack__"):
        return Column(_tensors.from_dlpack(x))
    return _libraries.from_arrow_interface(x) if _is_arrow(x) else Column(np.asarray(x))


def _is_arrow(x: object) -> bool:
    return hasattr(x, "__arrow_c_stream__") or hasattr(x, "__arrow_c_array__")


# The first row that names the input's class, or a base of it, applies. Naming
# the classes spares importing their libraries.
_READERS: list[tuple[str, str, Callable[[Any], Column]]] = [
    ("numpy", "ndarray generic", _from_numpy),
    ("pluck", "Column", lambda x: x),
    ("pluck", "Scan", _from_scan),
    ("pluck", "QuantizedTable", _from_quantized),
    ("builtins", "list tuple range", _from_sequence),
    ("collections", "deque UserList", _from_sequence),
    ("torch", "Tensor", lambda x: Column(_tensors.from_torch(x))),
    ("pyarrow", "Array ChunkedArray RecordBatch Table", _libraries.from_arrow),
    ("polars", "Series DataFrame", _libraries.from_polars),
    ("pandas", "Series Index ExtensionArray DataFrame", _libraries.from_pandas),
    ("builtins", "object", _from_other),
]


@functools.lru_cache
def reader_of(kind: type) -> Callable[[Any], Column]:
    bases = {(str(base.__module__).partition(".")[0], base.__name__) for base in kind.__mro__}
    reader = next(
        reader
        for library, names, reader in _READERS
        if any((library, name) in bases for name in names.split())
    )
    is_column = reader is _from_other and _is_arrow(kind) and not hasattr(kind, "__dlpack__")
    return _libraries.from_arrow_interface if is_column else reader


def read(x: object) -> Column:
    """The input as an array, which shares its memory if it can."""
    kind: type = type(x)
    return reader_of(kind)(x)


def converted(array: NDArray[Any], convert: Callable[[NDArray[Any]], Any]) -> NDArray[Any]:
    return _tensors.without_repeats(np.asarray(array), array.strides, convert)


def in_native_order(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype.isnative:
        return array
    return converted(array, lambda a: a.astype(a.dtype.newbyteorder("=")))


def check_floats_hold(column: Column, dtype: np.dtype[Any]) -> None:
    """For a column whose nulls become NaN."""
    if _columns.rounds(column.values, dtype):
        raise TypeError(
            f"the data has {column.null_count} nulls, and {dtype}, which could hold them as NaN,"
            f" would round some of its integers; {REMEDY}"
        )


def warn_of_nulls(column: Column, dtype: np.dtype[Any]) -> None:
    warn(
        f"the data has {column.null_count} nulls, which become NaN in {dtype}; to keep it as it"
        f" is, {REMEDY}"
    )


def as_data(x: object, for_arithmetic: bool = False) -> tuple[NDArray[Any], bool]:
    """Elements that are moved, and whether they are times with a zone.

    An array has no nulls, so they become NaN or NaT. Integers never become floats for arithmetic.
    """
    column = read(x)
    column.check_exact()
    values, nulls, dtype = column.values, column.nulls, column.values.dtype
    if nulls is None:
        return values, column.zoned
    if dtype.kind in "mM":
        return np.where(nulls, np.array("NaT", dtype), values), column.zoned
    if dtype.kind in "iu":
        if for_arithmetic:
            raise TypeError(
                f"the integers have {column.null_count} nulls, and arithmetic on them as floats"
                f" could round; {REMEDY}, or cast them to floats"
            )
        dtype = np.result_type(dtype, column.least_float)
    if dtype.kind not in "fc":
        raise TypeError(
            f"the data has {column.null_count} nulls, which {dtype} cannot hold; {REMEDY}"
        )
    check_floats_hold(column, dtype)
    warn_of_nulls(column, dtype)
    return np.where(nulls, np.array(np.nan, dtype), values.astype(dtype, copy=False)), False


def as_numbers(x: object) -> NDArray[Any]:
    """Elements that take part in arithmetic."""
    return in_native_order(as_data(x, for_arithmetic=True)[0])


def as_ranked(x: object) -> NDArray[Any]:
    """Elements that are put in order, where a null has no place."""
    column = read(x)
    column.check_exact()
    if column.nulls is not None:
        raise TypeError(f"x has {column.null_count} nulls, which have no rank; {REMEDY}")
    return in_native_order(column.values)


def as_dtype(given: Any) -> np.dtype[Any]:
    """The dtype of a result. NumPy knows "bfloat16" only once ml_dtypes is imported."""
    if type(given).__module__ == "torch":
        given = str(given).removeprefix("torch.")
    dtype = _tensors.extended_dtype("bfloat16") if str(given) == "bfloat16" else np.dtype(given)
    if not dtype.isnative:
        raise TypeError(f"dtype must be in this machine's byte order, not {dtype}")
    return dtype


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


def as_mask(x: object) -> tuple[object, object]:
    """What to test for zero, and which of its elements are not null, or None if all of them.

    Each is an array or the capsule of a scan. A null is never a hit.
    """
    kind: type = type(x)
    scan = x if isinstance(x, Scan) else scan_of_bits(x, reader_of(kind))
    if scan is not None:
        return scan._capsule, scan._valid
    values, nulls = read(x)[:2]
    if nulls is not None:
        valid = ~nulls
        return np.asarray(_is_not_zero(values) & valid), valid
    if not _has_kernels(values):
        return _is_not_zero(values), None
    # An integer is zero in either byte order.
    return values if values.dtype.kind in "iu" else in_native_order(values), None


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
