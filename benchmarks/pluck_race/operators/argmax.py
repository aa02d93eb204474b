"""argmax and argmin: the index of the best element along an axis, or of all."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idiom, Idioms
from pluck_race.operators._ranks import drawn_input, graph_idioms, listed_input
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    x, axis = drawn_input(dice)
    name, along = dice.noted("by", ("max", "min")), dice.noted("axis", (axis, axis, axis, None))
    return ArgMax(dice.description(), x, along, name)


def build(w: Workload) -> Call:
    x, description = listed_input(w)
    return ArgMax(description, x, int(w.axis), "max")


@dataclasses.dataclass
class ArgMax(Call):
    description: str
    x: Array
    axis: int | None
    name: str  # "max" or "min".

    def _method_of(self, owner: Any, *arguments: Any) -> Callable[[], Any]:
        return functools.partial(getattr(owner, f"arg{self.name}"), *arguments, self.axis)

    def for_pluck(self) -> Callable[[], Any]:
        return self._method_of(pluck, self.x)

    def answer(self) -> Array:
        return np.asarray(self._method_of(self.x)())

    def is_answer(self, result: Any) -> bool:
        return super().is_answer(result[-1] if isinstance(result, tuple) else result)

    def numpy_idioms(self) -> Idioms:
        yield Idiom("argmax", self._method_of(self.x))

    def torch_idioms(self) -> Idioms:
        (x,) = peers.tensors(self.x)
        yield Idiom("argmax", self._method_of(x))
        if self.axis is not None:
            yield Idiom("max", functools.partial(getattr(x, self.name), self.axis))

    def _graph_idioms(self, peer: str) -> Idioms:
        if self.axis is not None:
            node = peers.node(f"Arg{self.name.title()}", ["x"], axis=self.axis, keepdims=0)
            yield from graph_idioms(peer, [node], self.x, self.expected)

    def onnxruntime_idioms(self) -> Idioms:
        return self._graph_idioms("onnxruntime")

    def openvino_idioms(self) -> Idioms:
        return self._graph_idioms("openvino")
