"""Shared by the operators that find hits: elements that are not zero, or that pass a comparison."""

import abc
import dataclasses
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from pluck_race import peers
from pluck_race.arithmetic import split_positions
from pluck_race.call import Call
from pluck_race.dice import DTYPES, ORDERED_DTYPES, Dice
from pluck_race.idiom import Array, Idiom, Idioms
from pluck_race.main_call import MainCall

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

# A function that makes the mask, as part of an idiom's work.
Mask = Callable[[], Any]
Uses = dict[str, Callable[[], Any]]


def draw_nonzero(dice: Dice) -> Array:
    dtype, hits = dice.choose(("bool", dice.choose(DTYPES))), dice.hits()
    return dice.tensor("data", dice.shape(), lambda shape: hits(shape).astype(dtype))


def draw_comparison(dice: Dice) -> tuple[Array, str, int]:
    """The data, the comparison, and the value to compare with."""
    dtype, hits, value = dice.choose(ORDERED_DTYPES), dice.hits(), 50
    # For each comparison, what to add to the value to get a hit, and to get a miss.
    offsets = {"==": (0, 1), "!=": (1, 0), "<": (-1, 0), "<=": (0, 1), ">": (1, 0), ">=": (0, -1)}
    comparison = dice.noted(f"against {value} by", list(offsets))
    hit, miss = (np.array(value + offset, dtype) for offset in offsets[comparison])
    data = dice.tensor("data", dice.shape(), lambda shape: np.where(hits(shape), hit, miss))
    return data, comparison, value


def draw_layout(dice: Dice) -> str:
    return dice.noted("coordinates", ("numpy", "onnx", "torch", "flat"))


@dataclasses.dataclass
class Hits(Call):
    """A peer first makes a mask of the hits. A subclass says what the peer then does with it."""

    description: str
    data: Array
    comparison: str | None = None  # With None, the hits are the elements that are not zero.
    value: int = 0
    layout: str = "numpy"  # The layout of coordinates, for the operators that return them.

    @abc.abstractmethod
    def numpy_uses(self, mask: Mask) -> Uses: ...

    @abc.abstractmethod
    def torch_uses(self, data: Any, mask: Mask) -> Uses: ...

    def hits(self) -> Array:
        return np.asarray(COMPARISONS[self.comparison or "!="](self.data, self.value))

    def numpy_idioms(self) -> Idioms:
        data, compare, value = self.data, COMPARISONS[self.comparison or "!="], self.value
        masks: dict[str, Mask] = {} if self.comparison else {"": lambda: data}
        if data.dtype != bool:
            masks["mask, "] = lambda: compare(data, value)
        for prefix, mask in masks.items():
            yield from (Idiom(prefix + name, use) for name, use in self.numpy_uses(mask).items())

    def torch_idioms(self) -> Idioms:
        (data,), value = peers.tensors(self.data), self.value
        compare = COMPARISONS[self.comparison or "!="]
        mask: Mask = (lambda: compare(data, value)) if self.comparison else (lambda: data)
        yield from (Idiom(name, use) for name, use in self.torch_uses(data, mask).items())


class Count(Hits):
    """A call that returns the number of hits."""

    def answer(self) -> Array:
        return np.asarray(np.count_nonzero(self.hits()))

    def numpy_uses(self, mask: Mask) -> Uses:
        return {"count_nonzero": lambda: np.count_nonzero(mask())}

    def torch_uses(self, data: Any, mask: Mask) -> Uses:
        return {"count_nonzero": lambda: mask().count_nonzero()}


class Coordinates(Hits):
    """A call that returns the coordinates of the hits."""

    def answer(self) -> Array:
        if self.layout == "flat":
            return np.flatnonzero(self.hits())
        return np.argwhere(self.hits()) if self.layout == "torch" else np.argwhere(self.hits()).T

    def numpy_uses(self, mask: Mask) -> Uses:
        data = self.data

        def flat() -> Any:
            return mask().ravel().nonzero()[0]

        if self.layout == "flat":
            return {"flat": flat}
        if self.layout == "numpy":
            return {
                "nonzero": lambda: mask().nonzero(),
                "flat, divide": lambda: split_positions(flat(), data.shape),
            }
        if data.ndim == 1:
            shape = (-1, 1) if self.layout == "torch" else (1, -1)
            return {"nonzero": lambda: mask().nonzero()[0].reshape(shape)}
        join: Any = np.column_stack if self.layout == "torch" else np.array
        return {
            "nonzero": lambda: join(mask().nonzero()),
            "flat, divide": lambda: join(split_positions(flat(), data.shape)),
        }

    def torch_uses(self, data: Any, mask: Mask) -> Uses:
        def flat() -> Any:
            return mask().reshape(-1).nonzero().view(-1)

        if self.layout == "flat":
            return {"flat": flat}
        if self.layout == "torch":
            return {"nonzero": lambda: mask().nonzero()}
        if self.layout == "onnx":
            return {"nonzero": lambda: mask().nonzero().T}
        return {
            "nonzero": lambda: mask().nonzero(as_tuple=True),
            "flat, divide": lambda: split_positions(flat(), data.shape),
        }


class MainCoordinates(MainCall):
    """A call of the main suite that returns the coordinates of the hits."""

    def coordinates(self, hits: Array) -> Array:
        at = np.argwhere(hits)
        return at if self.layout == "torch" else np.ascontiguousarray(at.T)

    def touched_bytes(self) -> int:
        return self.data.nbytes

    def pluck_forms(self, allocating: Callable[[], Any], into: Callable[[], Any]) -> Idioms:
        to_numpy: Any = np.transpose if self.layout == "torch" else np.asarray
        yield Idiom("allocating", allocating, False, to_numpy)
        yield Idiom("out=", into, True, to_numpy)

    def numpy_by_mask(self, mask: Mask) -> Idioms:
        data = self.data
        yield Idiom("mask, nonzero", lambda: mask().nonzero())
        if data.ndim > 1:
            yield Idiom("flat, divide", lambda: split_positions(np.flatnonzero(mask()), data.shape))
            yield Idiom(
                "flat, unravel", lambda: np.unravel_index(np.flatnonzero(mask()), data.shape)
            )

    def torch_by_mask(self, mask: Mask) -> Idioms:
        import torch

        to = torch.nonzero(mask())
        yield Idiom("nonzero", lambda: torch.nonzero(mask()), False, lambda r: r.numpy().T)
        yield Idiom(
            "nonzero out=", lambda: torch.nonzero(mask(), out=to), True, lambda r: r.numpy().T
        )
