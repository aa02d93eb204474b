"""count_nonzero: how many elements are not zero, in all or along an axis."""

from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race.call import Call, Step
from pluck_race.dice import Dice
from pluck_race.idiom import Idiom, Idioms
from pluck_race.operators._hits import Count, draw_nonzero
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    data = draw_nonzero(dice)
    return CountNonZero(dice.description(), data)


def build(w: Workload) -> Call:
    x = (np.random.default_rng(0).random(w.shape) < float(w.density)).astype(w.dtype)
    axis = int(w.axis)

    def by_narrow_sum() -> Any:
        return x.astype(bool, copy=False).view(np.uint8).sum(axis, np.uint16).astype(np.int64)

    return Step(
        f"axis {axis} of {w.dtype} {list(w.shape)}",
        lambda: pluck.count_nonzero(x, axis),
        {"numpy": {"count_nonzero": lambda: np.count_nonzero(x, axis), "sum": by_narrow_sum}},
    )


class CountNonZero(Count):
    def for_pluck(self) -> Callable[[], Any]:
        function, data = pluck.count_nonzero, self.data
        return lambda: function(data)

    def numpy_idioms(self) -> Idioms:
        yield from super().numpy_idioms()
        data = self.data
        yield Idiom("count_nonzero alone", lambda: np.count_nonzero(data))
