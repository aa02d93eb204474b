"""bincount: how many keys have each value."""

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
from pluck_race.operators._keys import drawn_keys, listed_keys
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    keys, length = drawn_keys(dice)
    given = dice.noted("length", (length, None))
    return BinCount(dice.description(), keys, given)


def build(w: Workload) -> Call:
    keys, _, description = listed_keys(w)
    return BinCount(description, keys, None)


@dataclasses.dataclass
class BinCount(Call):
    description: str
    keys: Array
    length: int | None

    def for_pluck(self) -> Callable[[], Any]:
        function, keys, length = pluck.bincount, self.keys, self.length
        return lambda: function(keys, length=length)

    def answer(self) -> Array:
        return np.bincount(self.keys, minlength=self.length or 0)

    def numpy_idioms(self) -> Idioms:
        yield Idiom("bincount", functools.partial(np.bincount, self.keys, None, self.length or 0))

    def torch_idioms(self) -> Idioms:
        (keys,) = peers.tensors(self.keys)
        yield Idiom("bincount", functools.partial(keys.bincount, None, self.length or 0))
