"""NumPy's functions of the same names, on pluck's kernels.

    from pluck.numpy import take

Each tries a kernel if its arguments are plain arrays. Anything else goes to NumPy, as does a call
that the kernel refuses. So the errors are NumPy's own.
"""

from __future__ import annotations

from typing import Any, Literal, SupportsIndex

import numpy as np
from numpy import argmax as _argmax
from numpy import argmin as _argmin
from numpy import argwhere as _argwhere
from numpy import compress as _compress
from numpy import count_nonzero as _count_nonzero
from numpy import extract as _extract
from numpy import flatnonzero as _flatnonzero
from numpy import ndarray as _ndarray
from numpy import nonzero as _nonzero
from numpy import put_along_axis as _put_along_axis
from numpy import take as _take
from numpy import take_along_axis as _take_along_axis
from numpy.typing import ArrayLike, NDArray

from pluck import _native
from pluck._native import _has_kernels
from pluck._scans import Scan

__all__ = [
    "argmax",
    "argmin",
    "argwhere",
    "compress",
    "count_nonzero",
    "extract",
    "flatnonzero",
    "nonzero",
    "put_along_axis",
    "take",
    "take_along_axis",
]

# NumPy's functions are bound above, so that a program may put these in their places.

_REFUSALS = (IndexError, OverflowError, TypeError, ValueError)
_INTEGERS = frozenset({int, np.int32, np.int64})
_MODES = ("raise", "wrap", "clip")
_AXES = _INTEGERS | {type(None)}
# The dtypes that NumPy takes as indices as they are. It would wrap a large uint64.
_INDEX_DTYPES = frozenset(map(np.dtype, ["i1", "i2", "i4", "i8", "u1", "u2", "u4"]))
# A count is an int before NumPy 2.3, and then an intp. Adding to this is the fastest conversion.
_NO_HITS: Any = _count_nonzero(np.zeros(1))

# NumPy's default for `keepdims`, which it does not pass on to the methods of other classes.
_NO_VALUE: Any = vars(np)["_NoValue"]


def _are_indices(x: Any) -> bool:
    return type(x) is _ndarray and x.dtype in _INDEX_DTYPES


def _is_mask(x: Any) -> bool:
    return _has_kernels(x) if type(x) is _ndarray else type(x) is Scan


def _unlisted(x: Any) -> Any:
    return np.asarray(x) if type(x) is list or type(x) in _INTEGERS else x


def _fits(a: NDArray[Any], indices: NDArray[Any], axis: Any) -> bool:
    size = a.size if axis is None else a.shape[axis]
    return _native.count_where(indices, "between", (-size, size - 1)) == indices.size


def take(
    a: ArrayLike,
    indices: ArrayLike,
    axis: SupportsIndex | None = None,
    out: NDArray[Any] | None = None,
    mode: Literal["raise", "wrap", "clip"] = "raise",
) -> Any:
    """numpy.take."""
    if type(a) is _ndarray and type(axis) in _AXES and type(mode) is str and mode in _MODES:
        dim: Any = axis
        try:
            picks = _unlisted(indices)
            if _are_indices(picks):
                if out is None:
                    result = _native.gather(a, picks, dim, mode=mode)
                    return result if result.ndim else result[()]
                # NumPy leaves `out` as it was if an index is bad.
                if type(out) is _ndarray and (mode != "raise" or _fits(a, picks, dim)):
                    return _native.gather(a, picks, dim, mode=mode, out=out)
        except _REFUSALS:
            pass
    return _take(a, indices, axis, out, mode)  # type: ignore[arg-type]


def _broadcast(x: NDArray[Any], other: NDArray[Any], axis: int) -> NDArray[Any]:
    """x, with the other's size in each dimension where it has 1, but for the axis."""
    shape = [n if m == 1 else m for m, n in zip(x.shape, other.shape, strict=True)]
    shape[axis] = x.shape[axis]
    return x if tuple(shape) == x.shape else np.broadcast_to(x, shape)


def _agree(a: NDArray[Any], b: NDArray[Any], axis: int) -> bool:
    """Whether the shapes are equal, but for the axis."""
    shape = list(a.shape)
    shape[axis] = b.shape[axis]
    return tuple(shape) == b.shape


def take_along_axis(arr: NDArray[Any], indices: NDArray[Any], axis: int | None = -1) -> Any:
    """numpy.take_along_axis."""
    if type(arr) is _ndarray and _are_indices(indices) and type(axis) in _AXES:
        try:
            if axis is None:
                if indices.ndim == 1:
                    return _native.gather(arr, indices, None)
            elif _agree(arr, indices, axis):
                return _native.gather_elements(arr, indices, axis)
            else:
                data, picks = _broadcast(arr, indices, axis), _broadcast(indices, arr, axis)
                if _agree(data, picks, axis):
                    return _native.gather_elements(data, picks, axis)
        except _REFUSALS:
            pass
    return _take_along_axis(arr, indices, axis)


def put_along_axis(
    arr: NDArray[Any], indices: NDArray[Any], values: ArrayLike, axis: int | None
) -> None:
    """numpy.put_along_axis."""
    is_plain = type(arr) is _ndarray and _has_kernels(arr)
    if is_plain and _are_indices(indices) and axis is not None and type(axis) in _INTEGERS:
        try:
            picks = indices if _agree(arr, indices, axis) else _broadcast(indices, arr, axis)
            if _agree(arr, picks, axis):
                _native.scatter_elements(arr, picks, np.asarray(values, arr.dtype), axis, out=arr)
                return
        except _REFUSALS:
            pass
    _put_along_axis(arr, indices, values, axis)


def compress(
    condition: ArrayLike,
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    out: NDArray[Any] | None = None,
) -> Any:
    """numpy.compress. The condition comes first, unlike in pluck.compress."""
    if type(a) is _ndarray and type(axis) in _AXES:
        dim: Any = axis
        try:
            mask = _unlisted(condition)
            if _is_mask(mask) and len(mask.shape) == 1:
                if out is None:
                    return _native.compress(a, mask, dim)
                return take(a, _native.flatnonzero(mask), axis, out)
        except _REFUSALS:
            pass
    return _compress(condition, a, axis, out)  # type: ignore[arg-type]


def extract(condition: ArrayLike, arr: ArrayLike) -> NDArray[Any]:
    """numpy.extract."""
    mask: Any = condition
    if type(arr) is _ndarray and _is_mask(mask):
        try:
            return _native.compress(arr, mask if mask.shape == arr.shape else np.ravel(mask))
        except _REFUSALS:
            pass
    return _extract(condition, arr)


def nonzero(a: ArrayLike) -> tuple[NDArray[np.intp], ...]:
    """numpy.nonzero."""
    if _is_mask(a) and a.shape:  # type: ignore[union-attr]
        return _native.nonzero(a)
    return _nonzero(a)  # type: ignore[arg-type]


def argwhere(a: ArrayLike) -> NDArray[np.intp]:
    """numpy.argwhere."""
    # NumPy's is such a transpose too.
    return _native.nonzero(a, layout="onnx").T if _is_mask(a) else _argwhere(a)


def flatnonzero(a: ArrayLike) -> NDArray[np.intp]:
    """numpy.flatnonzero."""
    return _native.flatnonzero(a) if _is_mask(a) else _flatnonzero(a)


def count_nonzero(
    a: ArrayLike, axis: int | tuple[int, ...] | None = None, *, keepdims: bool = False
) -> Any:
    """numpy.count_nonzero."""
    if _is_mask(a):
        if axis is None and keepdims is False:
            return _NO_HITS + _native.count_nonzero(a)
        are_axes = (
            _INTEGERS.issuperset(map(type, axis)) if type(axis) is tuple else type(axis) in _AXES
        )
        if are_axes and type(keepdims) is bool:
            try:
                counts: Any = _native.count_nonzero(a, axis, keepdims=keepdims)
                return counts if counts.ndim else counts[()]
            except _REFUSALS:
                pass
    return _count_nonzero(a, axis, keepdims=keepdims)


def _best(ours: Any, theirs: Any, a: Any, axis: Any, out: Any, keepdims: Any) -> Any:
    keeps = keepdims is True
    is_flag = keeps or keepdims is False or keepdims is _NO_VALUE
    if type(a) is _ndarray and type(axis) in _AXES and out is None and is_flag:
        try:
            return ours(a, axis, keepdims=keeps)
        except _REFUSALS:
            pass
    return theirs(a, axis, out, keepdims=keepdims)


def argmax(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    out: NDArray[Any] | None = None,
    *,
    keepdims: bool = _NO_VALUE,
) -> Any:
    """numpy.argmax."""
    return _best(_native.argmax, _argmax, a, axis, out, keepdims)


def argmin(
    a: ArrayLike,
    axis: SupportsIndex | None = None,
    out: NDArray[Any] | None = None,
    *,
    keepdims: bool = _NO_VALUE,
) -> Any:
    """numpy.argmin."""
    return _best(_native.argmin, _argmin, a, axis, out, keepdims)
