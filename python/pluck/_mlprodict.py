"""The interface of mlprodict's Gather runtime."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from pluck._casts import cast
from pluck._native import gather
from pluck._picks import ToCast

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class _TypedGather:
    _dtype: np.dtype[Any]

    def __init__(self, axis: int) -> None:
        self._axis = operator.index(axis)

    def compute(self, data: ArrayLike, indices: ArrayLike) -> NDArray[Any]:
        """Gathers along the axis. Data of another dtype is cast to the class's.

        A float may be rounded. Any other change of a value raises ValueError.
        """
        if type(data) is not np.ndarray:
            to_cast: Any = ToCast(data, self._dtype)
            return gather(to_cast, indices, self._axis)
        if data.dtype == self._dtype:
            return gather(data, indices, self._axis)
        return gather(cast(data, self._dtype, "data"), indices, self._axis)


class GatherFloat(_TypedGather):
    """Gather along one axis of float32 data."""

    _dtype = np.dtype(np.float32)


class GatherDouble(_TypedGather):
    """Gather along one axis of float64 data."""

    _dtype = np.dtype(np.float64)


class GatherInt64(_TypedGather):
    """Gather along one axis of int64 data."""

    _dtype = np.dtype(np.int64)
