"""gather_elements: one element of the data for each index."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.arithmetic import from_start, row_numbers
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idiom, Idioms, output_like
from pluck_race.main_call import MainCall
from pluck_race.operators._gathers import numpy_rows, torch_rows
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    data = dice.data()
    axis = dice.noted("axis", range(data.ndim))
    shape, size = list(data.shape), data.shape[axis]
    shape[axis] = dice.choose((size, math.prod(dice.picks(size, data))))
    indices, negative = dice.indices(shape, [size])
    return GatherElements(dice.description(), data, indices, axis, negative)


def build_main(w: Workload) -> list[MainCall]:
    return [MainGatherElements(w.make_data(), w.make_indices(), int(w.axis), w.layout)]


@dataclasses.dataclass
class GatherElements(Call):
    description: str
    data: Array
    indices: Array
    axis: int
    negative: bool  # Whether some indices may count from the end.

    def for_pluck(self) -> Callable[[], Any]:
        function, data, indices, axis = pluck.gather_elements, self.data, self.indices, self.axis
        return lambda: function(data, indices, axis)

    def answer(self) -> Array:
        return np.take_along_axis(self.data, self.indices, self.axis)

    def numpy_idioms(self) -> Idioms:
        data, indices, axis = self.data, self.indices, self.axis
        yield Idiom("take_along_axis", lambda: np.take_along_axis(data, indices, axis))
        if data.ndim == 1:
            yield Idiom("take", lambda: data.take(indices))
            yield Idiom("indexing", lambda: data[indices])
            return
        grid: list[Any] = list(np.indices(indices.shape, sparse=True))
        grid[axis] = np.zeros((), np.intp)
        starts = row_numbers(grid, data.shape)
        size, step = data.shape[axis], int(np.prod(data.shape[axis + 1 :]))

        def by_positions() -> Any:
            wide = from_start(indices.astype(np.intp, copy=False), size, self.negative)
            return data.take(starts + (wide if step == 1 else wide * step))

        yield Idiom("flat positions, take", by_positions)

    def torch_idioms(self) -> Idioms:
        data, indices = peers.tensors(self.data, self.indices)
        axis, size, negative = self.axis, data.shape[self.axis], self.negative
        yield Idiom("gather", lambda: data.gather(axis, from_start(indices.long(), size, negative)))
        if 0 in indices.stride():
            # Converts only the indices that are stored, and broadcasts them again.
            stored = indices[tuple(slice(None if step else 1) for step in indices.stride())]
            yield Idiom(
                "expand, gather",
                lambda: data.gather(
                    axis, from_start(stored.long(), size, negative).expand(indices.shape)
                ),
            )


class MainGatherElements(MainCall):
    function, onnx = "gather_elements", ("GatherElements", "axis")

    def select(self, data: Array) -> Array:
        return np.take_along_axis(data, self.selector, self.axis)

    def _picks_whole_rows(self) -> bool:
        return self.data.ndim == 3 and self.axis == 1 and self.selector.strides[-1] == 0

    def numpy_idioms(self) -> Idioms:
        data, indices, axis = self.data, self.selector, self.axis
        yield Idiom("take_along_axis", lambda: np.take_along_axis(data, indices, axis))
        if self._picks_whole_rows():
            batch = np.arange(len(data))[:, None]
            yield Idiom("row indexing", lambda: data[batch, indices[..., 0]])
            yield from numpy_rows(data, (batch, indices[..., 0]), output_like(self.expected))

    def torch_idioms(self) -> Idioms:
        import torch

        data, indices, out = peers.tensors(self.data, self.selector, output_like(self.expected))
        axis = self.axis
        yield Idiom("gather", lambda: torch.gather(data, axis, indices))
        yield Idiom("gather out=", lambda: torch.gather(data, axis, indices, out=out), True)
        if self._picks_whole_rows():
            yield from torch_rows(data, (torch.arange(len(data))[:, None], indices[..., 0]), out)
