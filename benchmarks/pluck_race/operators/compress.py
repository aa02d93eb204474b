"""compress: the slices of the data along an axis where a condition holds."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idiom, Idioms, output_like
from pluck_race.main_call import MainCall
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    data = dice.data()
    axis = dice.noted("axis", (None, *range(data.ndim)))
    shape = data.shape if axis is None else [data.shape[axis]]
    condition = dice.tensor("condition", shape, dice.hits(), plain=0.8)
    return Compress(dice.description(), data, condition, axis)


def build_main(w: Workload) -> list[MainCall]:
    axis = int(w.axis)
    return [MainCompress(w.make_data(), w.make_mask((w.shape[axis],)), axis)]


@dataclasses.dataclass
class Compress(Call):
    description: str
    data: Array
    condition: Array
    axis: int | None  # With None, the condition has the data's shape.

    def for_pluck(self) -> Callable[[], Any]:
        function, data, condition, axis = pluck.compress, self.data, self.condition, self.axis
        return lambda: function(data, condition, axis)

    def answer(self) -> Array:
        return np.compress(self.condition.reshape(-1), self.data, self.axis)

    def numpy_idioms(self) -> Idioms:
        data, mask, axis = self.data, self.condition, self.axis
        key: Any = (*[slice(None)] * (axis or 0), mask)
        yield Idiom("indexing", lambda: data[key])
        yield Idiom("compress", lambda: data.compress(mask.ravel(), axis))
        yield Idiom("nonzero, take", lambda: data.take(mask.ravel().nonzero()[0], axis))

    def torch_idioms(self) -> Idioms:
        data, mask = peers.tensors(self.data, self.condition)
        axis = self.axis
        key = (*[slice(None)] * (axis or 0), mask)
        yield Idiom("indexing", lambda: data[key])
        if axis is None or data.dim() == 1:
            yield Idiom("masked_select", lambda: data.masked_select(mask))
        if axis is not None:
            yield Idiom(
                "nonzero, index_select", lambda: data.index_select(axis, mask.nonzero()[:, 0])
            )


class MainCompress(MainCall):
    """Arrow and Polars convert the mask beforehand, so they are given a bitmap."""

    function, onnx = "compress", ("Compress", "axis")

    def select(self, data: Array) -> Array:
        return np.compress(self.selector, data, self.axis)

    def pluck_output(self) -> Array:
        return output_like(self.expected).reshape(-1)

    def numpy_idioms(self) -> Idioms:
        data, mask, axis, out = self.data, self.selector, self.axis, output_like(self.expected)
        yield Idiom("indexing", lambda: data[mask])
        yield Idiom("compress", lambda: data.compress(mask, axis))
        yield Idiom("take out=", lambda: data.take(mask.nonzero()[0], axis, out, "clip"), True)

    def torch_idioms(self) -> Idioms:
        import torch

        data, mask, out = peers.tensors(self.data, self.selector, output_like(self.expected))
        yield Idiom("indexing", lambda: data[mask])
        yield Idiom(
            "index_select out=",
            lambda: torch.index_select(data, 0, mask.nonzero()[:, 0], out=out),
            True,
        )
        if data.dim() == 1:
            yield Idiom("masked_select", lambda: torch.masked_select(data, mask))

    def pyarrow_idioms(self) -> Idioms:
        import pyarrow as pa
        import pyarrow.compute as pc

        if rows := peers.arrow_rows(self.data, self.axis):
            (column, values), mask = rows, pa.array(self.selector)
            yield Idiom("filter", lambda: pc.filter(column, mask), to_numpy=values)

    def polars_idioms(self) -> Idioms:
        if self.data.ndim == 1:
            column, mask = map(peers.polars().Series, (self.data, self.selector))
            yield Idiom("filter", lambda: column.filter(mask))
