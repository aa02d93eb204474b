"""count_where: how many elements pass a comparison."""

from collections.abc import Callable
from typing import Any

import pluck
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.operators._hits import Count, draw_comparison


def draw(dice: Dice) -> Call:
    comparison = draw_comparison(dice)
    return CountWhere(dice.description(), *comparison)


class CountWhere(Count):
    def for_pluck(self) -> Callable[[], Any]:
        function: Any = pluck.count_where
        data, comparison, value = self.data, self.comparison, self.value
        return lambda: function(data, comparison, value)
