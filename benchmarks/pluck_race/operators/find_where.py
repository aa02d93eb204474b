"""find_where: the coordinates of the elements that pass a comparison."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import generator, peers
from pluck_race.call import Call, Step
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idioms, output_like
from pluck_race.main_call import MainCall
from pluck_race.operators._hits import Coordinates, MainCoordinates, draw_comparison, draw_layout
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    comparison, layout = draw_comparison(dice), draw_layout(dice)
    return FindWhere(dice.description(), *comparison, layout)


def build(w: Workload) -> Call:
    """The flat positions of the integers in a range, which holds the share `density` of them."""
    x = np.random.default_rng(0).integers(-1000, 2000, w.shape).astype(w.dtype)
    high = 99 + round(3000 * float(w.density))
    return Step(
        f"the positions of {float(w.density):.0%} of {w.dtype} {list(w.shape)}",
        lambda: pluck.find_where(x, "between", (100, high), layout="flat"),
        {"numpy": {"compare twice, flatnonzero": lambda: np.flatnonzero((x >= 100) & (x <= high))}},
    )


def build_main(w: Workload) -> list[MainCall]:
    x = generator.units(0, math.prod(w.shape)).astype(np.float32).reshape(w.shape)
    return [MainFindWhere(x, x, 0, w.layout, float(np.float32(1 - float(w.density))))]


class FindWhere(Coordinates):
    def for_pluck(self) -> Callable[[], Any]:
        function: Any = pluck.find_where
        data, comparison, value, layout = self.data, self.comparison, self.value, self.layout
        return lambda: function(data, comparison, value, layout=layout)


@dataclasses.dataclass
class MainFindWhere(MainCoordinates):
    threshold: float = 0  # The hits are the elements above it.

    def select(self, data: Array) -> Array:
        return self.coordinates(data > self.threshold)

    def pluck_idioms(self) -> Idioms:
        data, t, out = self.data, self.threshold, output_like(self.expected).reshape(-1)
        layout: Any = self.layout
        return self.pluck_forms(
            lambda: pluck.find_where(data, ">", t),
            lambda: pluck.find_where(data, ">", t, layout=layout, out=out),
        )

    def onnx_model(self) -> tuple[bytes, dict[str, Array]]:
        feeds, t = {"data": self.data}, np.array(self.threshold, self.data.dtype)
        nodes = [peers.node("Greater", ["data", "t"], "mask"), peers.node("NonZero", ["mask"])]
        return peers.model(nodes, feeds, self.expected, t=t), feeds

    def numpy_idioms(self) -> Idioms:
        data, t = self.data, self.threshold
        return self.numpy_by_mask(lambda: data > t)

    def torch_idioms(self) -> Idioms:
        (data,), t = peers.tensors(self.data), self.threshold
        return self.torch_by_mask(lambda: data > t)
