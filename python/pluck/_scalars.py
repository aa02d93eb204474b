"""What an array is compared with.

The extension calls this, and has shortcuts of its own for plain numbers.
"""

from __future__ import annotations

import functools
import numbers
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pluck._columns import Column
from pluck._inputs import converted, in_native_order, read
from pluck._native import _has_kernels, scan_where
from pluck._times import for_numpy

_UFUNCS: dict[str, np.ufunc] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


def _check_ordered(name: str, array: NDArray[Any]) -> None:
    if array.dtype.kind in "cOT" or issubclass(array.dtype.type, np.flexible):
        raise TypeError(f"cannot compare {name} of dtype {array.dtype}")


def _check_time_fits(value: NDArray[Any], dtype: np.dtype[Any]) -> None:
    """NumPy compares times in the finer unit, and may overflow silently on the way."""
    try:
        fits = value.astype(np.result_type(value.dtype, dtype)).astype(value.dtype) == value
    except OverflowError:
        fits = False
    if not fits and not np.isnat(value):
        raise ValueError(f"the value {value} is out of range for {dtype}")


def _scalar_beside(x: NDArray[Any], value: Any) -> Any:
    """A Python number, or else an array of rank 0."""
    if isinstance(value, int) and x.dtype.kind in "biu":
        return int(value)
    is_exact = isinstance(value, numbers.Number) and not isinstance(
        value, (int, float, complex, np.generic)
    )
    if type(value) in (int, float) or is_exact:  # NumPy compares fractions and decimals as objects.
        return value
    value = read(value).values
    _check_ordered("a value", value)
    if value.ndim != 0:
        raise ValueError(f"value must be a scalar, not of shape {value.shape}")
    if value.dtype.kind == x.dtype.kind and x.dtype.kind in "mM":
        _check_time_fits(value, x.dtype)
    return value


def _number_for_kernels(x: NDArray[Any], ufunc: np.ufunc, value: Any) -> int | float | None:
    """The value as NumPy would compare it with x, unless that is in a type that pluck lacks."""
    is_weak = type(value) in (int, float)
    if not _has_kernels(x) or not (is_weak or isinstance(value, np.ndarray)):
        return None
    if x.dtype.kind in "biu" and (type(value) is int or np.asarray(value).dtype.kind in "biu"):
        return int(value)
    native = x.dtype.newbyteorder("=")
    dtypes = ufunc.resolve_dtypes((native, type(value) if is_weak else value.dtype, None))
    rounded = np.asarray(value, dtypes[1])
    return float(rounded) if _has_kernels(rounded) else None


def _terms(op: str, value: Any) -> list[tuple[str, Any]]:
    """The comparisons with one value that a hit must all pass."""
    if op == "isnan":
        if value is not None:
            raise TypeError(f"'isnan' takes no value, but got this {type(value).__name__}")
        return []
    if op != "between":
        if value is None:
            raise TypeError(f"{op!r} needs a value")
        return [(op, value)]
    is_listed = isinstance(value, (tuple, list)) or getattr(value, "ndim", 0) == 1
    if not is_listed or len(value) != 2:
        raise TypeError(f"'between' needs the pair (low, high), not {reprlib.repr(value)}")
    return [(">=", value[0]), ("<=", value[1])]


def _scalar_for(column: Column, given: Any) -> Any:
    given = given.as_py() if hasattr(given, "as_py") else given
    value, zoned = for_numpy(given)
    x = column.values
    value = _scalar_beside(x, value)
    if x.dtype.kind in "mM" and np.asarray(value).dtype.kind == "M" and np.isnat(value):
        return np.array("NaT", x.dtype)  # pandas' one NaT is a duration too, and has no zone.
    if zoned and not column.zoned:
        raise TypeError(f"cannot compare x, which has no time zone, with {given}, which has one")
    if column.zoned and not zoned:
        raise TypeError(f"cannot compare x, which has a time zone, with {given}, which has none")
    return value


def _in_unit_of(x: NDArray[Any], op: str, value: Any) -> tuple[str, Any]:
    """The same test, by a time no finer than x's. NumPy would convert x, which may overflow."""
    is_time = x.dtype.kind in "mM" and np.asarray(value).dtype.kind == x.dtype.kind
    if not is_time or np.result_type(value.dtype, x.dtype) == x.dtype:
        return op, value
    floor = value.astype(x.dtype)
    if floor == value:
        return op, floor
    if op in ("==", "!="):
        return op, np.array("NaT", x.dtype)
    return "<=" if op in ("<", "<=") else ">", floor


def _mask_by_numpy(x: NDArray[Any], terms: list[tuple[str, Any]]) -> Any:
    if not terms:
        return np.isnan(x)
    return functools.reduce(np.logical_and, [_UFUNCS[op](x, value) for op, value in terms])


def as_test(
    x: Any, op: Any, value: Any
) -> tuple[NDArray[Any], NDArray[Any], list[Any] | None, NDArray[np.bool_] | None]:
    """`x op value`, in four parts. A null is never a hit.

    They are the values of x, what the kernels test, the numbers to test it against, and which
    elements are not null, or None if all of them. With None for the numbers, the second is a mask.
    """
    terms = _terms(op, value)
    column = read(x)
    column.check_exact()
    values = column.values
    is_complex = values.dtype.kind == "c"
    if terms or not is_complex:
        _check_ordered("x", values)
    terms = [_in_unit_of(values, symbol, _scalar_for(column, term)) for symbol, term in terms]
    limits = [_number_for_kernels(values, _UFUNCS[symbol], term) for symbol, term in terms]
    if None in limits or is_complex or not _has_kernels(values):
        mask = converted(values, lambda a: _mask_by_numpy(a, terms))
    elif column.nulls is None:
        return values, in_native_order(values), limits, None
    else:
        mask = np.asarray(scan_where(values, op, value))
    if column.nulls is None:
        return values, mask, None, None
    valid = ~column.nulls
    return values, np.asarray(mask & valid), None, valid
