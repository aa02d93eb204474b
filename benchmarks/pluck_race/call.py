"""One call of any operator, with its answer."""

import dataclasses
import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race.workloads import Array

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclasses.dataclass(frozen=True)
class Call:
    operator: str
    description: str
    data: Array
    selector: Any = None  # The indices or the condition.
    axis: Any = 0  # None makes Compress flatten its data.
    batch_dims: int = 0
    mode: str = "error"
    negative: bool = False  # Whether indices may count from the end.
    layout: str = "numpy"  # Of coordinates.
    comparison: str = "!="
    value: int = 0

    def for_pluck(self) -> Callable[[], Any]:
        function = getattr(pluck, self.operator)
        data, selector, axis, op, value = (
            self.data,
            self.selector,
            self.axis,
            self.comparison,
            self.value,
        )
        batch_dims, mode, layout = self.batch_dims, self.mode, self.layout
        plain_gather = (batch_dims, mode) == (0, "error")
        match self.operator:
            case "gather" if not plain_gather:
                return lambda: function(data, selector, axis, batch_dims=batch_dims, mode=mode)
            case "gather" | "gather_elements" | "compress":
                return lambda: function(data, selector, axis)
            case "gather_nd":
                return lambda: function(data, selector, batch_dims)
            case "nonzero" if layout != "numpy":
                return lambda: function(data, layout=layout)
            case "nonzero" | "count_nonzero":
                return lambda: function(data)
            case "find_where":
                return lambda: function(data, op, value, layout=layout)
        return lambda: function(data, op, value)

    @functools.cached_property
    def expected(self) -> Array:
        """The answer, by NumPy's plainest idiom. A tuple of coordinates is stacked."""
        match self.operator:
            case "gather":
                return self._gathered()
            case "gather_elements":
                return np.take_along_axis(self.data, self.selector, self.axis)
            case "gather_nd":
                key = (*self.batch_grid(), *np.moveaxis(self.selector, -1, 0))
                return np.asarray(self.data[key])
            case "compress":
                return np.compress(self.selector.reshape(-1), self.data, self.axis)
        hits = COMPARISONS[self.comparison](self.data, self.value)
        if self.operator == "compress_where":
            return np.asarray(self.data[hits])
        if self.operator.startswith("count"):
            return np.asarray(np.count_nonzero(hits))
        if self.layout == "flat":
            return np.flatnonzero(hits)
        return np.argwhere(hits) if self.layout == "torch" else np.argwhere(hits).T

    def reset(self) -> None:
        """It changes none of its inputs."""

    def is_answer(self, result: Any) -> bool:
        got = np.asarray([np.asarray(row) for row in result] if type(result) is tuple else result)
        return got.dtype == self.expected.dtype and np.array_equal(got, self.expected)

    def batch_grid(self) -> tuple[Array, ...]:
        """For GatherND, the batches' coordinates, which broadcast against the indices."""
        return tuple(np.indices(self.selector.shape[:-1], sparse=True)[: self.batch_dims])

    def outer_grid(self) -> tuple[tuple[Array, ...], tuple[int, ...]]:
        """For Gather, the coordinates before the axis, and a shape for indices beside them."""
        outer, batches = self.data.shape[: self.axis], self.selector.shape[: self.batch_dims]
        picks = self.selector.shape[self.batch_dims :]
        grid = np.indices((*outer, *picks), sparse=True)[: self.axis]
        return tuple(grid), (*batches, *[1] * (len(outer) - len(batches)), *picks)

    def _gathered(self) -> Array:
        size = self.data.shape[self.axis]
        grid, shape = self.outer_grid()
        indices = self.selector.astype(np.int64).reshape(shape)
        inside = indices.clip(0, size - 1) if self.mode == "clip" else indices % size
        result: Array = self.data[(*grid, inside)]
        if self.mode == "fill":
            outside = (indices < -size) | (indices >= size)
            result[np.broadcast_to(outside, result.shape[: outside.ndim])] = 0
        return result
