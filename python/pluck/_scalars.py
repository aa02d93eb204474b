"""The single values that go with an array: what it is compared with, and its fill.

The extension calls these, and has shortcuts of its own for plain numbers.
"""

from __future__ import annotations

import cmath
import datetime
import numbers
import operator
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pluck._inputs import as_mask, converted, in_native_order, read, refuse_rounded
from pluck._native import _has_kernels

_OPERATORS = {
    "==": (np.equal, operator.eq),
    "!=": (np.not_equal, operator.ne),
    "<": (np.less, operator.lt),
    "<=": (np.less_equal, operator.le),
    ">": (np.greater, operator.gt),
    ">=": (np.greater_equal, operator.ge),
}


def _for_numpy(value: Any) -> Any:
    """A scalar of Arrow, pandas or `datetime` as NumPy's own, if it has one."""
    if hasattr(value, "as_py"):
        value = value.as_py()
    if not isinstance(value, (datetime.date, datetime.timedelta)) or getattr(value, "tzinfo", None):
        return value
    if hasattr(value, "to_numpy"):  # Which keeps nanoseconds.
        return value.to_numpy()
    return np.datetime64(value) if isinstance(value, datetime.date) else np.timedelta64(value)


def _check_ordered(name: str, array: NDArray[Any]) -> None:
    if array.dtype.kind in "cOT" or issubclass(array.dtype.type, np.flexible):
        raise TypeError(f"cannot compare {name} of dtype {array.dtype}")


def _number_for_kernels(x: NDArray[Any], ufunc: np.ufunc, value: Any) -> int | float | None:
    """The value as NumPy would compare it with x, unless that is in a type that pluck lacks."""
    is_weak = type(value) in (int, float)
    if x.dtype.kind in "biu" and (type(value) is int or np.asarray(value).dtype.kind in "biu"):
        return int(value)
    dtypes = ufunc.resolve_dtypes((x.dtype, type(value) if is_weak else value.dtype, None))
    rounded = np.asarray(value, dtypes[1])
    return float(rounded) if _has_kernels(rounded) else None


def as_test(x: Any, op: str, value: Any) -> tuple[NDArray[Any], NDArray[Any], int | float | None]:
    """`x op value` as: the values of x, what the kernels test, and the number to test it against.

    With no number, the second is a mask. A null is never a hit.
    """
    ufunc, compare = _OPERATORS[op]
    column = read(x)
    refuse_rounded(column)
    values = column.values
    value = _for_numpy(value)
    if isinstance(value, int):
        value = int(value)
    # Time zones, fractions and decimals: only their own operators know them.
    is_foreign = isinstance(value, (datetime.date, numbers.Number)) and not isinstance(
        value, (int, float, complex, np.generic)
    )
    if is_foreign and isinstance(value, datetime.date):
        mask = as_mask(compare(x, value))
    else:
        _check_ordered("x", values)
        if type(value) not in (int, float) and not is_foreign:
            value = read(value).values
            _check_ordered("a value", value)
            if value.ndim != 0:
                raise ValueError(f"value must be a scalar, not of shape {value.shape}")
        if column.nulls is None and _has_kernels(values) and not is_foreign:
            tested = in_native_order(values)
            number = _number_for_kernels(tested, ufunc, value)
            if number is not None:
                return values, tested, number
        mask = converted(values, lambda a: ufunc(a, value))
    return values, mask if column.nulls is None else mask & ~column.nulls, None


def _is_changed(given: Any, kept: NDArray[Any]) -> bool:
    """Whether a conversion did more than round a float to the nearest."""
    if kept.dtype.names is not None:
        parts = given if isinstance(given, tuple) else [given] * len(kept.dtype.names)
        return not isinstance(given, (np.ndarray, np.void)) and any(
            _is_changed(part, kept[name])
            for part, name in zip(parts, kept.dtype.names, strict=False)
        )
    given = np.asarray(_for_numpy(given))
    if given.size != 1 or kept.size != 1 or given.dtype == kept.dtype:
        return False
    if kept.dtype.kind in "mM":
        is_time = given.dtype.kind in "SU" or given.dtype.kind == kept.dtype.kind
        return is_time and not np.isnat(kept) and bool(given.astype(kept.dtype.kind + "8") != kept)
    if kept.dtype.kind in "SU":
        return bool(given.astype(kept.dtype.kind) != kept)
    old, new = given.item(), kept.item()
    if not isinstance(old, numbers.Number) and not isinstance(old, np.floating):
        return False
    if isinstance(old, int) or isinstance(new, int):
        return bool(old != new)
    old, new = complex(old), complex(new)  # type: ignore[arg-type]
    tests = (cmath.isnan, cmath.isinf, lambda z: z.real == 0, lambda z: z.imag == 0)
    return any(test(old) != test(new) for test in tests)


def as_fill(fill: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    """One element of `dtype`, converted as NumPy 2 does, but never silently changed."""
    try:
        item = fill[0] if isinstance(fill, (list, tuple)) and len(fill) == 1 else fill
        if dtype.kind in "iu" and type(item) in (int, float):
            # Before version 2, NumPy would wrap it.
            bits = 8 * dtype.itemsize
            least = -(1 << bits - 1) if dtype.kind == "i" else 0
            if not least <= int(item) < least + (1 << bits):
                raise OverflowError(f"{item} is out of bounds for {dtype}")
        kept = np.array(fill, dtype)
    except OverflowError as error:
        raise ValueError(f"fill: {error}") from None
    is_same_number = type(fill) in (int, float) and dtype.kind in "iuf" and kept.item() == fill
    if not is_same_number and _is_changed(fill, kept):
        warnings.warn(f"the fill value {fill!r} was changed to {kept} to fit {dtype}", stacklevel=2)
    return kept
