"""Converts a vector to another dtype, and tells which of its values that changes.

To round a float to the nearest is no change. To make it infinite is one. So is to make it zero,
except from float32 to 16 bits: real activations often hold a value that small.
"""

from __future__ import annotations

import decimal
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pluck import _times

# The new values, and where they differ from the old ones.
Converted: TypeAlias = tuple[NDArray[Any], NDArray[np.bool_]]


def _is_extended(dtype: np.dtype[Any]) -> bool:
    return dtype.type.__module__.startswith("ml_dtypes")


def is_inexact(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "fc" or (_is_extended(dtype) and "int" not in dtype.type.__name__)


def is_number(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "biufc" or _is_extended(dtype)


def _widened(numbers: NDArray[Any]) -> NDArray[Any]:
    """The same values, in one of NumPy's own dtypes."""
    if not _is_extended(numbers.dtype):
        return numbers
    if "complex" in numbers.dtype.type.__name__:
        return numbers.astype(np.complex64)
    return numbers.astype(np.float32 if is_inexact(numbers.dtype) else np.int8)


def _differ(a: NDArray[Any], b: NDArray[Any]) -> NDArray[np.bool_]:
    """a != b. NumPy itself would first round a 64-bit integer to a double."""
    differ: NDArray[np.bool_] = a != b
    integers, floats = (a, b) if a.dtype.kind in "iu" else (b, a)
    if integers.dtype.kind in "iu" and integers.itemsize == 8 and floats.dtype.kind in "fc":
        large = np.abs(floats.real) >= 2.0**53
        differ[large] = integers[large].astype(np.longdouble) != floats[large]
    return differ


def _saturates(old: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[np.bool_]:
    """Where a value is too large to round to `dtype`, which may have no infinity to show that."""
    import ml_dtypes

    limits = ml_dtypes.finfo(dtype)
    half_ulp = math.ldexp(float(limits.eps), math.frexp(float(limits.max))[1] - 2)
    return np.asarray(np.isfinite(old) & (np.abs(old) > float(limits.max) + half_ulp))


def _numbers(old: NDArray[Any], dtype: np.dtype[Any]) -> Converted:
    old = _widened(old)
    if old.dtype.kind == "c" and _widened(np.zeros(0, dtype)).dtype.kind != "c":
        kept, changed = _numbers(old.real, dtype)
        return kept, changed | (old.imag != 0)
    kept = old.astype(dtype)
    new = _widened(kept)
    if old.dtype.kind not in "fc" or new.dtype.kind not in "fc":
        return kept, _differ(old, new)
    changed = np.isfinite(old) != np.isfinite(new)
    if old.dtype.char != "f" or dtype.itemsize != 2:
        changed |= (old == 0) != (new == 0)
    if old.dtype.kind == "c":
        changed |= (old.imag != 0) & (new.imag == 0)
    elif dtype.itemsize == 1:  # Such a float may lack infinity or NaN.
        changed |= (np.isnan(old) != np.isnan(new)) | _saturates(old, dtype)
    return kept, changed


def _is_integer(number: Any) -> bool:
    """Whether it is written as one: Decimal("1e30") is a float."""
    if isinstance(number, decimal.Decimal):
        return number.as_tuple().exponent == 0
    return getattr(number, "denominator", None) == 1


def _nearest(number: Any, dtype: np.dtype[Any]) -> Any:
    """A stand-in that NumPy has. A long double holds every integer of 64 bits."""
    try:
        if _is_integer(number) or (not is_inexact(dtype) and math.isfinite(number)):
            return np.longdouble(int(number))
        has_more_digits = dtype.char in "gG" and isinstance(number, decimal.Decimal)
        return np.longdouble(str(number)) if has_more_digits else float(number)
    except (OverflowError, ValueError):
        return math.nan


def _exact_numbers(numbers: Sequence[Any], dtype: np.dtype[Any]) -> Converted:
    """Integers of any size, decimals and fractions."""
    kept, changed = _numbers(np.array([_nearest(n, dtype) for n in numbers], np.longdouble), dtype)
    rounds = is_inexact(dtype)
    for i, (old, new) in enumerate(zip(numbers, _widened(kept).real.tolist(), strict=True)):
        if new != new or abs(new) == math.inf:
            changed[i] |= old == old and old != float(new)
        elif not rounds or new == 0 or _is_integer(old):
            changed[i] |= old != int(new)
    return kept, changed


def _counts(old: NDArray[Any], dtype: np.dtype[Any]) -> Converted:
    """A number is a count of the time's unit, and NaN is NaT."""
    counts, changed = _numbers(old, np.dtype(np.int64))
    missing = old != old
    kept = counts.astype(dtype)
    kept[missing] = "NaT"
    return kept, changed & ~missing


def _number_in(text: str) -> Any:
    try:
        return complex(text) if "j" in text else decimal.Decimal(text)
    except (decimal.InvalidOperation, ValueError):
        raise ValueError(f"{text!r} is not a number") from None


def _scalar(item: Any, dtype: np.dtype[Any]) -> tuple[Any, bool]:
    """What a Python object means as an element of `dtype`, and whether it has a time zone."""
    if hasattr(item, "as_py"):
        item = item.as_py()
    is_time = dtype.kind in "mM"
    if is_time and (item is None or type(item).__name__ == "NAType"):
        return math.nan, False
    if item is None:
        if not is_inexact(dtype):
            raise TypeError(f"{dtype} cannot hold None")
        return math.nan, False
    if isinstance(item, (str, bytes)) and (is_time or is_number(dtype)):
        text = item.decode() if isinstance(item, bytes) else str(item)
        if dtype.kind == "M":
            return _times.parse(text)
        return math.nan if is_time and text.lower() in ("", "nat") else _number_in(text), False
    return _times.for_numpy(item) if is_time else (item, False)


def _of_one_type(items: Sequence[Any], dtype: np.dtype[Any], zoned: bool, to: bool) -> Converted:
    is_int = isinstance(items[0], int)
    values = np.array(items, getattr(items[0], "dtype", None) if dtype.kind in "mM" else None)
    if values.ndim != 1:
        raise ValueError(f"an element of {dtype} cannot hold the sequence {items[0]!r}")
    if values.dtype != object and not (is_int and values.dtype.kind == "f"):
        return convert(values, dtype, zoned, to)
    if is_number(dtype):
        return _exact_numbers(items, dtype)
    if dtype.kind in "mM":
        counts, changed = _exact_numbers(items, np.dtype(np.int64))
        return counts.astype(dtype), changed
    if dtype.kind in "SU":
        return convert(np.array([str(item) for item in items]), dtype)
    raise TypeError(f"{dtype} cannot hold this {type(items[0]).__name__}")


def convert_objects(items: Sequence[Any], dtype: np.dtype[Any], to_zoned: bool) -> Converted:
    """Scalars of any types. Each type is converted apart, as a shared dtype could change them."""
    scalars = [_scalar(item, dtype) for item in items]
    groups = defaultdict(list)
    for place, (value, zoned) in enumerate(scalars):
        unit = value.dtype if isinstance(value, (np.datetime64, np.timedelta64)) else None
        groups[type(value), unit, zoned].append(place)
    kept, changed = np.zeros(len(items), dtype), np.zeros(len(items), bool)
    for (_, _, zoned), places in groups.items():
        group = [scalars[place][0] for place in places]
        kept[places], changed[places] = _of_one_type(group, dtype, zoned, to_zoned)
    return kept, changed


def convert(
    old: NDArray[Any], dtype: np.dtype[Any], zoned: bool = False, to_zoned: bool = False
) -> Converted:
    """`zoned` and `to_zoned` tell whether the old and the new values are times with a zone."""
    source, target = old.dtype.kind, dtype.kind
    if is_number(old.dtype) and is_number(dtype):
        return _numbers(old, dtype)
    if source == "U" and target == "M" and (times := _times.parse_plain(old)) is not None:
        return convert(times, dtype, False, to_zoned)
    if source in "OT" or (source in "SU" and (target in "mM" or is_number(dtype))):
        return convert_objects(old.tolist(), dtype, to_zoned)
    if source == "M" and target in "MSU" and zoned != to_zoned and not np.isnat(old).all():
        raise TypeError(
            "times that have a time zone cannot be written into data that has none"
            if zoned
            else "times that have no time zone cannot be written into data that has one"
        )
    if target in "mM" and source in "mM":
        return _times.in_unit(old, dtype)
    if target in "mM" and is_number(old.dtype):
        return _counts(old, dtype)
    if source in "mM" and is_number(dtype):
        kept, changed = _numbers(old.astype(np.int64), dtype)
        return kept, changed | np.isnat(old)
    if target in "SU":
        text = _widened(old).astype(target)
        kept = text.astype(dtype)
        return kept, kept != text
    if target == "V" and not is_number(dtype):  # Raw bytes, which may be padded with zeros.
        raw = np.ascontiguousarray(old).view(np.uint8).reshape(old.size, old.itemsize)
        return old.astype(dtype), np.asarray(raw[:, dtype.itemsize :].any(axis=1))
    raise TypeError(f"{dtype} cannot hold values of {old.dtype}")
