"""nonzero: the coordinates of the elements that are not zero."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idiom, Idioms, output_like
from pluck_race.main_call import MainCall
from pluck_race.operators._hits import Coordinates, MainCoordinates, draw_layout, draw_nonzero
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    data, layout = draw_nonzero(dice), draw_layout(dice)
    return NonZero(dice.description(), data, layout=layout)


def build_main(w: Workload) -> list[MainCall]:
    """A small mask comes in 16 versions, because a branch predictor could learn a single one."""
    streams = range(16 if math.prod(w.shape) <= 1 << 16 else 1)
    masks = [w.make_mask(w.shape, stream).astype(w.dtype) for stream in streams]
    return [MainNonZero(mask, mask, layout=w.layout) for mask in masks]


class NonZero(Coordinates):
    def for_pluck(self) -> Callable[[], Any]:
        function: Any = pluck.nonzero
        data, layout = self.data, self.layout
        if layout == "numpy":
            return lambda: function(data)
        return lambda: function(data, layout=layout)

    def numpy_idioms(self) -> Idioms:
        yield from super().numpy_idioms()
        data = self.data
        if self.layout == "numpy":
            yield Idiom("nonzero method", lambda: data.nonzero())


class MainNonZero(MainCoordinates):
    """Arrow and Polars convert the mask beforehand, so they are given a bitmap."""

    def select(self, data: Array) -> Array:
        return self.coordinates(data)

    def pluck_idioms(self) -> Idioms:
        data, out = self.data, output_like(self.expected).reshape(-1)
        layout: Any = self.layout
        return self.pluck_forms(
            (lambda: pluck.nonzero(data))
            if layout == "onnx"
            else (lambda: pluck.nonzero(data, layout=layout)),
            lambda: pluck.nonzero(data, layout=layout, out=out),
        )

    def onnx_model(self) -> tuple[bytes, dict[str, Array]]:
        feeds = {"data": self.data}
        return peers.model([peers.node("NonZero", ["data"])], feeds, self.expected), feeds

    def numpy_idioms(self) -> Idioms:
        data = self.data
        yield Idiom("nonzero", lambda: np.nonzero(data))
        yield Idiom("mask.nonzero()", lambda: data.nonzero())
        yield from self.numpy_by_mask(data.view if data.dtype == bool else lambda: data != 0)

    def torch_idioms(self) -> Idioms:
        (data,) = peers.tensors(self.data)
        return self.torch_by_mask(lambda: data)

    def pyarrow_idioms(self) -> Idioms:
        import pyarrow as pa
        import pyarrow.compute as pc

        if self.data.ndim == 1:
            mask = pa.array(self.data)
            yield Idiom(
                "indices_nonzero",
                lambda: pc.indices_nonzero(mask),
                to_numpy=lambda r: r.to_numpy().view(np.int64),
            )

    def polars_idioms(self) -> Idioms:
        if self.data.ndim == 1 and self.data.dtype == bool:
            pl = peers.polars()
            mask = pl.Series(self.data)
            # Polars returns 32-bit positions, and the answer has 64-bit ones.
            yield Idiom("arg_true", lambda: mask.arg_true().cast(pl.Int64))
