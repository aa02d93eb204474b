"""The interface of mlprodict's Gather runtime."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from pluck._inputs import as_data
from pluck._native import gather

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray


class _TypedGather:
    _dtype: type[np.generic]

    def __init__(self, axis: int) -> None:
        self._axis = operator.index(axis)

    def compute(self, data: ArrayLike, indices: ArrayLike) -> NDArray[Any]:
        """Gathers along the axis. Data of another dtype is converted to the class's."""
        if type(data) is not np.ndarray or data.dtype != self._dtype:
            data = as_data(data, self._dtype)
        return gather(data, indices, self._axis)


class GatherFloat(_TypedGather):
    """Gather along one axis of float32 data."""

    _dtype = np.float32


class GatherDouble(_TypedGather):
    """Gather along one axis of float64 data."""

    _dtype = np.float64


class GatherInt64(_TypedGather):
    """Gather along one axis of int64 data."""

    _dtype = np.int64
