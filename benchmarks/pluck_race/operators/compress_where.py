"""compress_where: the elements that pass a comparison."""

from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array
from pluck_race.operators._hits import Hits, Mask, Uses, draw_comparison


def draw(dice: Dice) -> Call:
    comparison = draw_comparison(dice)
    return CompressWhere(dice.description(), *comparison)


class CompressWhere(Hits):
    def for_pluck(self) -> Callable[[], Any]:
        function: Any = pluck.compress_where
        data, comparison, value = self.data, self.comparison, self.value
        return lambda: function(data, comparison, value)

    def answer(self) -> Array:
        return np.asarray(self.data[self.hits()])

    def numpy_uses(self, mask: Mask) -> Uses:
        data = self.data
        return {
            "indexing": lambda: data[mask()],
            "nonzero, take": lambda: data.take(mask().ravel().nonzero()[0]),
        }

    def torch_uses(self, data: Any, mask: Mask) -> Uses:
        return {
            "indexing": lambda: data[mask()],
            "masked_select": lambda: data.masked_select(mask()),
        }
