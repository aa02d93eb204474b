"""group_indices: the positions of the keys in the order of a stable sort, and the offsets."""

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
from pluck_race.operators._keys import KeysCall, drawn_keys, listed_keys
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    keys, groups = drawn_keys(dice)
    return GroupIndices(dice.description(), keys, groups)


def build(w: Workload) -> Call:
    keys, groups, description = listed_keys(w)
    return GroupIndices(description, keys, groups)


@dataclasses.dataclass
class GroupIndices(KeysCall):
    groups: int

    def for_pluck(self) -> Callable[[], Any]:
        return functools.partial(pluck.group_indices, self.keys, self.groups)

    def _with_offsets(self, order: Any) -> tuple[Any, Array]:
        offsets = np.zeros(self.groups + 1, np.int64)
        np.bincount(self.keys, minlength=self.groups).cumsum(out=offsets[1:])
        return order, offsets

    def answer(self) -> Array:
        return np.concatenate(self._with_offsets(self.keys.argsort(kind="stable")))

    def numpy_idioms(self) -> Idioms:
        keys, narrow = self.keys, np.min_scalar_type(self.groups - 1)
        positions = np.arange(len(keys))

        def packed() -> Array:
            pairs = keys.astype(np.int64) << 32
            pairs |= positions
            pairs.sort()
            pairs &= 0xFFFFFFFF
            return pairs

        # NumPy has a radix sort for keys of up to 16 bits.
        yield Idiom(
            "argsort", lambda: self._with_offsets(keys.astype(narrow).argsort(kind="stable"))
        )
        yield Idiom("sort of packed pairs", lambda: self._with_offsets(packed()))

    def torch_idioms(self) -> Idioms:
        (keys,) = peers.tensors(self.keys)
        yield Idiom("argsort", lambda: self._with_offsets(keys.int().argsort(stable=True)))

    def polars_idioms(self) -> Idioms:
        keys = peers.polars().Series(self.keys)
        yield Idiom("arg_sort", lambda: self._with_offsets(keys.arg_sort()))

    def pandas_idioms(self) -> Idioms:
        keys = peers.pandas().Series(self.keys)
        yield Idiom("argsort", lambda: self._with_offsets(keys.argsort(kind="stable")))
