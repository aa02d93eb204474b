"""Turns any input into indices. The extension calls this, unless they suit as they are."""

from __future__ import annotations

import collections
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pluck._inputs import REMEDY, in_native_order, needs_readers, read


def _integer_for(least: int, most: int) -> type[np.integer[Any]]:
    for dtype in (np.int64, np.uint64):
        if np.iinfo(dtype).min <= least and most <= np.iinfo(dtype).max:
            return dtype
    raise TypeError(f"indices from {least} to {most} fit no integer of 64 bits")


def _listed_integers(x: Any) -> NDArray[Any] | None:
    """NumPy gives floats for a list that is empty, or mixes signed integers with uint64."""
    items = np.array([read(i).values.tolist() for i in x] if needs_readers(x) else x, object)
    try:
        numbers = [operator.index(item) for item in items.flat]
    except TypeError:
        return None
    dtype = _integer_for(min(numbers, default=0), max(numbers, default=0))
    return np.array(numbers, dtype).reshape(items.shape)


def _integers(x: object, role: str) -> NDArray[Any]:
    column = read(x)
    values = column.values
    if column.nulls is not None:
        raise TypeError(f"the {role} have {column.null_count} nulls; {REMEDY}")
    if values.dtype.kind in "iu":
        return in_native_order(values)
    if values.dtype.kind in "fO" and isinstance(x, (list, tuple, range)):
        integers = _listed_integers(x)
        if integers is not None:
            return integers
    raise TypeError(f"{role} must be integers of 8 to 64 bits, not {values.dtype}")


def _arrays_in(x: tuple[Any, ...]) -> list[NDArray[Any]] | None:
    """Each item of a tuple as indices. None if they are all scalars."""
    kinds = set(map(type, x))
    if any(issubclass(kind, (list, tuple, range, collections.deque)) for kind in kinds):
        raise TypeError(
            "a tuple of sequences is ambiguous as indices: write list(indices) for one array of"
            " indices, or tuple(map(np.asarray, indices)) for an array for each dimension, which"
            " gather_nd and scatter_nd take"
        )
    if all(issubclass(kind, (int, np.generic)) for kind in kinds):
        return None
    arrays = [_integers(item, "indices") for item in x]
    return arrays if any(array.ndim for array in arrays) else None


def as_indices(x: object, role: str = "indices") -> NDArray[Any]:
    """Indices along one axis, or offsets."""
    if role != "indices" or not isinstance(x, tuple) or (arrays := _arrays_in(x)) is None:
        return _integers(x, role)
    if len(arrays) > 1:
        raise TypeError(
            f"a tuple of {len(arrays)} index arrays has one for each dimension: use gather_nd or"
            " scatter_nd. For indices along one axis, write np.stack(indices)"
        )
    return arrays[0][np.newaxis]


def _shared_integer(arrays: Sequence[NDArray[Any]]) -> np.dtype[Any]:
    dtype = np.result_type(*{array.dtype for array in arrays})
    if dtype.kind in "iu":
        return dtype
    least = min(int(array.min(initial=0)) for array in arrays)
    return np.dtype(_integer_for(least, max(int(array.max(initial=0)) for array in arrays)))


def as_coordinates(x: object) -> NDArray[Any]:
    """The indices of gather_nd and scatter_nd, whose last dimension holds the coordinates.

    A tuple has an array for each dimension, and they are broadcast, as in NumPy.
    """
    if not isinstance(x, tuple) or (arrays := _arrays_in(x)) is None:
        return _integers(x, "indices")
    if len(arrays) == 1:
        return arrays[0][..., np.newaxis]
    shapes = [array.shape for array in arrays]
    try:
        shape = np.broadcast_shapes(*shapes)
    except ValueError:
        raise ValueError(f"index arrays of the shapes {shapes} cannot be broadcast") from None
    coordinates = np.empty((*shape, len(arrays)), _shared_integer(arrays))
    for dimension, array in enumerate(arrays):
        coordinates[..., dimension] = array
    return coordinates
