"""scatter_elements: an update for one element of the data for each index."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idioms
from pluck_race.operators._scatters import Destination, ScatterCall, Writers
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    to = Destination(dice)
    picked, size = list(to.data.shape), to.data.shape[to.axis]
    picked[to.axis] = dice.choose((size, math.prod(dice.picks(size, to.data))))
    indices, negative = dice.indices(picked, [size])
    return to.finish(ScatterElements, indices, picked, negative=negative)


def build(w: Workload) -> Call:
    return ScatterElements.listed(w, w.make_indices(), w.index_shape)


class ScatterElements(ScatterCall):
    def for_pluck(self) -> Callable[[], Any]:
        return self.on_axis(pluck.scatter_elements)

    def key(self, selector: Array) -> tuple[Any, ...]:
        grid = np.indices(selector.shape, sparse=True)
        return (*grid[: self.axis], selector, *grid[self.axis + 1 :])

    def numpy_writers(self, put: Any) -> Writers:
        if self.negative:
            return self.numpy_put()
        data, selector, updates = self.data, self.selector, self.updates
        step = math.prod(data.shape[self.axis + 1 :])
        bases = np.arange(data.size).reshape(data.shape).take([0], self.axis)

        def by_positions(to: Array) -> None:
            """Only a flat index reaches the fast path of ufunc.at."""
            positions = bases + selector.astype(np.intp, copy=False) * step
            put(to.reshape(-1), positions.ravel(), updates.ravel())

        return {"flat positions": by_positions}

    def torch_writers(self, selector: Any, updates: Any) -> Writers:
        def at() -> Any:
            return self.in_range(selector.long(), False)

        writers: Writers = {
            "scatter_": lambda to: self.torch_by_elements(to, at(), updates.expand(selector.shape))
        }
        if selector.dim() == 2 and self.axis == 0 and selector.stride(1) == 0:
            writers["index_add_ and its kin"] = lambda to: self.torch_by_rows(
                to, at()[:, 0], updates
            )
        return writers

    def onnxruntime_idioms(self) -> Idioms:
        return self.onnxruntime_node("ScatterElements", self.selector, axis=self.axis)
