"""Scan: the hits of an input, at one bit an element."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pluck import _libraries, _native


class Scan:
    """The hits that scan_nonzero, scan_where or scan_bits found. It never changes.

    It is accepted wherever a mask is. `&`, `|` and `~` make new scans, and numpy.asarray gives
    the mask as bools.

    A scan of a column with nulls keeps which elements are null. A null is never a hit, and the
    operators follow Kleene's logic, as Arrow's do: `~null` is null, `null & False` is False, and
    `null | True` is True.
    """

    __slots__ = ("_capsule", "_count", "_shape", "_valid")
    _capsule: object
    # The capsule of a scan of the elements that are not null. None if there is no null.
    _valid: object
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
        hits = _native._scan_and(self._capsule, other._capsule)
        if self._valid is None and other._valid is None:
            return hits
        return _with_valid(hits, hits | _misses(self) | _misses(other))

    def __or__(self, other: Scan) -> Scan:
        if not isinstance(other, Scan):
            return NotImplemented
        hits = _native._scan_or(self._capsule, other._capsule)
        if self._valid is None and other._valid is None:
            return hits
        return _with_valid(hits, hits | (_misses(self) & _misses(other)))

    def __invert__(self) -> Scan:
        if self._valid is None:
            return _native._scan_not(self._capsule)
        misses = _misses(self)
        misses._valid = self._valid
        return misses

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
        nulls = nulls_of(self)
        if nulls is None:
            return _native.scan_nonzero, (np.asarray(self),)
        return _from_masks, (np.asarray(self), nulls)


def _misses(scan: Scan) -> Scan:
    """A new scan, with no nulls, of the elements that are neither hits nor nulls."""
    others = _native._scan_not(scan._capsule)
    return others if scan._valid is None else _native._scan_and(others._capsule, scan._valid)


def _with_valid(hits: Scan, valid: Scan) -> Scan:
    """Completes `hits`, which is new, with the elements that are not null."""
    hits._valid = None if valid.count == math.prod(valid.shape) else valid._capsule
    return hits


def _from_masks(hits: NDArray[np.bool_], nulls: NDArray[np.bool_]) -> Scan:
    """Pickles name this function."""
    return _with_valid(_native.scan_nonzero(hits), _native.scan_nonzero(~nulls))


def nulls_of(scan: Scan) -> NDArray[np.bool_] | None:
    return None if scan._valid is None else np.asarray(_native._scan_not(scan._valid))


def wrap(capsule: object, count: int, shape: tuple[int, ...], valid: object) -> Scan:
    """For the extension. `valid` is as in a Scan, or an array of bools."""
    scan = Scan.__new__(Scan)
    scan._capsule, scan._count, scan._shape = capsule, count, shape
    scan._valid = _native.scan_nonzero(valid)._capsule if isinstance(valid, np.ndarray) else valid
    return scan


def _scan_polars(x: Any) -> Scan:
    return _native._scan_arrow_stream(x.rechunk().__arrow_c_stream__())  # Its first chunk.


def scan_of_bits(x: Any, reader: Callable[[Any], object]) -> Scan | None:
    """The scan of a column of Arrow or Polars, if it has a bit for each value."""
    if reader is _libraries.from_arrow and str(getattr(x, "type", None)) == "bool" and len(x):
        x = _libraries.one_chunk(x)
        validity, values = x.buffers()
        scan = _native.scan_bits(values, len(x), x.offset)
        if x.null_count == 0:
            return scan
        valid = _native.scan_bits(validity, len(x), x.offset)
        return _with_valid(scan & valid, valid)
    is_polars = reader is _libraries.from_polars and hasattr(x, "__arrow_c_stream__")
    if is_polars and str(getattr(x, "dtype", None)) == "Boolean" and len(x):
        scan = _scan_polars(x)
        if scan.shape == (len(x),):
            return _with_valid(scan, _scan_polars(x.is_not_null())) if x.null_count() else scan
    return None
