"""One call of a scatter, with its answer."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race.workloads import Array

UFUNCS: dict[str, np.ufunc] = {
    "add": np.add,
    "mul": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
}


@dataclasses.dataclass(frozen=True)
class ScatterCall:
    operator: str
    description: str
    start: Array  # The data, which stays as it is.
    selector: Array  # The indices or the mask.
    updates: Array
    axis: int = 0
    reduce: str = "none"
    mode: str = "error"
    negative: bool = False  # Whether indices may count from the end.
    in_place: bool = True

    @functools.cached_property
    def data(self) -> Array:
        """What every contender is given. In place, they all write to this one array."""
        return self.start.copy() if self.in_place else self.start

    def reset(self) -> None:
        if self.in_place:
            self.data[...] = self.start

    def for_pluck(self) -> Callable[[], Any]:
        function = getattr(pluck, self.operator)
        data, selector, updates = self.data, self.selector, self.updates
        axis, reduce, mode = self.axis, self.reduce, self.mode
        out = data if self.in_place else None
        if self.operator == "masked_scatter":
            return lambda: function(data, selector, updates, out=out)
        if self.operator == "scatter_nd":
            return lambda: function(data, selector, updates, reduce=reduce, mode=mode, out=out)
        return lambda: function(data, selector, updates, axis, reduce=reduce, mode=mode, out=out)

    def key(self, selector: Array) -> tuple[Any, ...]:
        """What stands between NumPy's brackets."""
        if self.operator == "scatter_nd":
            return tuple(np.moveaxis(selector, -1, 0))
        if self.operator == "scatter_elements":
            grid = np.indices(selector.shape, sparse=True)
            return (*grid[: self.axis], selector, *grid[self.axis + 1 :])
        return (*[slice(None)] * self.axis, selector)

    @functools.cached_property
    def expected(self) -> Array:
        """The answer, by a serial loop over flat positions."""
        selector, size = self.selector, self.start.shape[self.axis]
        if self.mode != "error":
            selector = selector.astype(np.int64)
            selector = selector.clip(0, size - 1) if self.mode == "clip" else selector % size
        positions = np.arange(self.start.size).reshape(self.start.shape)[self.key(selector)]
        updates = np.broadcast_to(self.updates, positions.shape).ravel()
        result = self.start.copy()
        if self.reduce == "none":
            result.reshape(-1)[positions.ravel()] = updates
        else:
            UFUNCS[self.reduce].at(result.reshape(-1), positions.ravel(), updates)
        return result

    def is_answer(self, result: Any) -> bool:
        got = np.asarray(result)
        return got.dtype == self.expected.dtype and np.array_equal(got, self.expected)
