"""Scan: the hits of an input, at one bit an element."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pluck import _columns, _native


class Scan:
    """The hits that scan_nonzero, scan_where or scan_bits found. It never changes.

    It is accepted wherever a mask is. `&`, `|` and `~` make new scans, and numpy.asarray gives
    the mask as bools.
    """

    __slots__ = ("_capsule", "_count", "_shape")
    _capsule: object
    _count: int
    _shape: tuple[int, ...]

    def __init__(self) -> None:
        raise TypeError("make a Scan with scan_nonzero, scan_where or scan_bits")

    @property
    def count(self) -> int:
        """The number of hits."""
        return self._count

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the input."""
        return self._shape

    def __and__(self, other: Scan) -> Scan:
        if not isinstance(other, Scan):
            return NotImplemented
        return _native._scan_and(self._capsule, other._capsule)

    def __or__(self, other: Scan) -> Scan:
        if not isinstance(other, Scan):
            return NotImplemented
        return _native._scan_or(self._capsule, other._capsule)

    def __invert__(self) -> Scan:
        return _native._scan_not(self._capsule)

    def __bool__(self) -> NoReturn:
        raise TypeError("a Scan is not true or false: use &, | and ~, or its count")

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a Scan has bits, so it cannot be an array without a copy")
        mask = np.zeros(self._shape, bool)
        return np.asarray(_native.masked_scatter(mask, self, True, out=mask), dtype)

    def __repr__(self) -> str:
        return f"<pluck.Scan of shape {self._shape} with count {self._count}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _native.scan_nonzero, (np.asarray(self),)


def wrap(capsule: object, count: int, shape: tuple[int, ...]) -> Scan:
    """For the extension."""
    scan = Scan.__new__(Scan)
    scan._capsule, scan._count, scan._shape = capsule, count, shape
    return scan


def scan_of_bits(x: Any, reader: Callable[[Any], object]) -> Scan | None:
    """The scan of a column of Arrow or Polars, if it has a bit for each value."""
    if reader is _columns.from_arrow and str(getattr(x, "type", None)) == "bool" and len(x):
        if hasattr(x, "chunks"):
            x = x.chunk(0) if x.num_chunks == 1 else x.combine_chunks()
        valid, values = x.buffers()
        scan = _native.scan_bits(values, len(x), x.offset)
        return scan & _native.scan_bits(valid, len(x), x.offset) if x.null_count else scan
    is_polars = reader is _columns.from_polars and hasattr(x, "__arrow_c_stream__")
    if is_polars and str(getattr(x, "dtype", None)) == "Boolean" and len(x):
        scan = _native._scan_arrow_stream(x.rechunk().__arrow_c_stream__())  # Its first chunk.
        return scan if scan.shape == (len(x),) else None
    return None
