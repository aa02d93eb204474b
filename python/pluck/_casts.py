"""Casts a fill value or updates to the data's dtype: as NumPy 2 does, but never silently.

The extension calls this, unless they suit as they are.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pluck._inputs import converted, read, values_of
from pluck._scalars import for_numpy
from pluck._warn import warn


def _is_inexact(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "fc" or "float" in dtype.name  # The second is for ml_dtypes.


def _changes(old: NDArray[Any], new: NDArray[Any]) -> Any:
    """Where a cast did more than round a float to the nearest."""
    kinds = old.dtype.kind + new.dtype.kind
    if new.dtype.kind in "SU":
        return old.astype(new.dtype.kind) != new
    if new.dtype.kind in "mM":
        if old.dtype.kind not in "SU" + new.dtype.kind:
            return False
        old = old.astype(new.dtype.kind + "8")
        return ~np.isnat(old) & ((new.astype(old.dtype) != old) | (new != old))
    if old.dtype.kind in "SUmM" or (kinds == "VV" and not _is_inexact(new.dtype)):
        return False
    if _is_inexact(old.dtype) and _is_inexact(new.dtype):
        lost_imaginary = np.iscomplex(old) & ~np.iscomplex(new)
        return (np.isfinite(old) != np.isfinite(new)) | ((old == 0) != (new == 0)) | lost_imaginary
    # Between a signed and an unsigned integer, the way back undoes the change.
    return (new.astype(old.dtype) != old) | ((old.real < 0) != (new.real < 0))


def _first_change(given: Any, kept: NDArray[Any]) -> str | None:
    if kept.dtype.names is not None:
        if isinstance(given, list):
            return next(filter(None, map(_first_change, given, kept)), None)
        if names := getattr(getattr(given, "dtype", None), "names", None):
            given = tuple(given[name] for name in names)
        parts = given if isinstance(given, tuple) else [given] * len(kept.dtype.names)
        fields = zip(parts, kept.dtype.names, strict=False)
        return next(filter(None, (_first_change(part, kept[name]) for part, name in fields)), None)
    old = np.broadcast_to(np.asarray(given), kept.shape)
    if old.dtype == object:  # Integers beyond 64 bits, fractions and decimals.
        old = old.astype(float) if _is_inexact(kept.dtype) else old
    if old.dtype == kept.dtype or (old.dtype == object and kept.dtype.kind in "SUmM"):
        return None
    changes = np.asarray(old != kept if old.dtype == object else _changes(old, kept))
    if not changes.any():
        return None
    first = np.unravel_index(changes.argmax(), changes.shape)
    return f"{old[first]} was changed to {kept[first]}"


def _check_bounds(numbers: Any, dtype: np.dtype[Any]) -> None:
    """Before version 2, NumPy would wrap a Python number that an integer cannot hold."""
    limits = np.iinfo(dtype)
    items = np.array(numbers, object).flat if isinstance(numbers, (list, tuple)) else [numbers]
    for item in items:
        if type(item) in (int, float) and not limits.min <= int(item) <= limits.max:
            raise OverflowError(f"{item} is out of bounds for {dtype}")


def cast(given: Any, dtype: np.dtype[Any], role: str) -> NDArray[Any]:
    """`given` as an array of `dtype`. Messages call it `role`."""
    changes = []

    def convert(values: Any) -> NDArray[Any]:
        kept = np.array(values, dtype)
        changes.append(_first_change(values, kept))
        return kept

    if dtype.kind in "mM":
        given = for_numpy(given)
    is_plain = np.isscalar(given) or isinstance(given, (list, tuple))
    if not is_plain or (
        isinstance(given, list) and dtype.names is None and read(given).nulls is not None
    ):
        column = read(given)
        if column.nulls is not None and not (_is_inexact(dtype) or dtype.kind in "mM"):
            count = np.count_nonzero(column.nulls)
            raise TypeError(f"{role}: {dtype} cannot hold the {count} nulls; fill or drop them")
        given, is_plain = values_of(column), False
        if given.dtype == dtype:
            return np.asarray(given)
    try:
        if is_plain and dtype.kind in "iu":
            _check_bounds(given, dtype)
        with np.errstate(all="ignore"):
            kept = convert(given) if is_plain else converted(given, convert)
    except OverflowError as error:
        raise ValueError(f"{role}: {error}") from None
    if changes[0] is not None:
        warn(f"{role}: {changes[0]} to fit {dtype}")
    return kept
