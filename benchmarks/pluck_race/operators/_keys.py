"""What the races of the operators that group keys share."""

import dataclasses
from typing import Any

import numpy as np

from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array
from pluck_race.workloads import Workload


def _keys(rng: np.random.Generator, count: int, limit: int, draw: str) -> Array:
    if draw == "zipf":
        ranks = ((limit + 1) ** rng.random(count)).astype(np.int64) - 1
        return ranks * 2654435761 % limit
    keys = rng.integers(0, limit, count)
    return np.sort(keys) if draw == "sorted" else keys


def drawn_keys(dice: Dice, sparsest: int = 1) -> tuple[Array, int]:
    """Keys, and the number that they are below: up to `sparsest` times their count."""
    count = dice.noted("keys", [dice.log_uniform(10 * dice.SMALLEST, dice.LARGEST)])
    limit = dice.noted("below", [dice.log_uniform(4, sparsest * count)])
    draw = dice.noted("draw", ("uniform", "uniform", "zipf", "sorted"))
    dtype = dice.noted("of", ("int64", "int64", "int32"))
    return _keys(dice.rng, count, limit, draw).astype(dtype), limit


def listed_keys(w: Workload) -> tuple[Array, int, str]:
    """The row's indices are the count of keys, and its data is the number that they are below."""
    keys = _keys(np.random.default_rng(0), int(w.indices), int(w.data), w.draw)
    return keys.astype(w.index_type), int(w.data), f"{w.indices} {w.draw} keys below {w.data}"


@dataclasses.dataclass
class KeysCall(Call):
    """A call with several results. The answer is all of them, one after another."""

    description: str
    keys: Array

    def is_answer(self, result: Any) -> bool:
        parts = [np.asarray(part).astype(self.expected.dtype) for part in result]
        return np.array_equal(np.concatenate(parts), self.expected)
