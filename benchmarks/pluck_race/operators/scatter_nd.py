"""scatter_nd: updates for the parts of the data at tuples of coordinates."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.arithmetic import row_numbers
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idioms
from pluck_race.operators._scatters import Destination, ScatterCall, Writers
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    to = Destination(dice, has_axis=False)
    sizes, rest = to.data.shape[: to.depth], to.data.shape[to.depth :]
    indices, negative = dice.indices([*dice.picks(math.prod(sizes), to.data), to.depth], sizes)
    return to.finish(ScatterND, indices, [*indices.shape[:-1], *rest], negative=negative)


def build(w: Workload) -> Call:
    *picks, depth = w.index_shape
    return ScatterND.listed(w, w.make_indices(depth=depth), (*picks, *w.shape[depth:]))


class ScatterND(ScatterCall):
    def for_pluck(self) -> Callable[[], Any]:
        function: Any = pluck.scatter_nd
        data, indices, updates = self.data, self.selector, self.updates
        reduce, mode, out = self.reduce, self.mode, data if self.in_place else None
        return lambda: function(data, indices, updates, reduce=reduce, mode=mode, out=out)

    def key(self, selector: Array) -> tuple[Any, ...]:
        return tuple(np.moveaxis(selector, -1, 0))

    def numpy_writers(self, put: Any) -> Writers:
        key, shape, updates = self.key(self.selector), self.start.shape, self.updates
        table = (-1, *shape[len(key) :])

        def by_rows(to: Array) -> None:
            rows = row_numbers([k.astype(np.intp, copy=False) for k in key], shape)
            put(to.reshape(table), rows, updates)

        return self.numpy_put() if self.negative else {"row numbers": by_rows}

    def torch_writers(self, selector: Any, updates: Any) -> Writers:
        (*picks, depth), shape = selector.shape, self.start.shape
        (sizes,) = peers.tensors(np.array(shape[:depth]))

        def rows() -> Any:
            wide = selector.long() % sizes if self.negative else selector.long()
            return row_numbers(wide.unbind(-1), shape).reshape(-1)

        return self.torch_row_writers(
            updates, picks, depth, rows, lambda: selector.long().unbind(-1)
        )

    def onnxruntime_idioms(self) -> Idioms:
        return self.onnxruntime_node("ScatterND", self.selector)
