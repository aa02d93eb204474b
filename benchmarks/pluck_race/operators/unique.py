"""unique: the sorted values, with the inverse and the counts."""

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

_WANTED: dict[str, Any] = {"return_inverse": True, "return_counts": True}


def _as(kind: str, ids: Array) -> Array:
    """Wide keys are spread over all 64 bits."""
    if kind == "wide":
        return ids.astype(np.int64) * -0x29170147_99A6026D
    return np.sin(ids).astype(kind) if kind.startswith("float") else ids


def draw(dice: Dice) -> Call:
    ids, _ = drawn_keys(dice, sparsest=100)
    kind = dice.noted("as", ("ids", "ids", "wide", "wide", "float32", "float64"))
    return Unique(dice.description(), _as(kind, ids))


def build(w: Workload) -> Call:
    """The row's dtype is "ids", "wide" or that of floats."""
    ids, _, description = listed_keys(w)
    return Unique(f"{description}, as {w.dtype}", _as(w.dtype, ids))


class Unique(KeysCall):
    def for_pluck(self) -> Callable[[], Any]:
        return functools.partial(pluck.unique, self.keys, **_WANTED)

    def answer(self) -> Array:
        return np.concatenate(np.unique(self.keys, **_WANTED))

    def numpy_idioms(self) -> Idioms:
        yield Idiom("unique", functools.partial(np.unique, self.keys, **_WANTED))

    def torch_idioms(self) -> Idioms:
        (keys,) = peers.tensors(self.keys)
        yield Idiom("unique", functools.partial(keys.unique, **_WANTED))

    def pandas_idioms(self) -> Idioms:
        factorize = peers.pandas().factorize

        def unique() -> tuple[Array, ...]:
            inverse, values = factorize(self.keys, sort=True)
            return values, inverse, np.bincount(inverse)

        yield Idiom("factorize", unique)

    def polars_idioms(self) -> Idioms:
        keys = peers.polars().Series(self.keys)

        def unique() -> tuple[Any, ...]:
            inverse = (keys.rank("dense") - 1).to_numpy()
            return keys.unique().sort(), inverse, np.bincount(inverse)

        yield Idiom("rank", unique)
