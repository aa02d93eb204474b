"""scatter of picked, weighted rows, as in a graph's message passing."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idiom, Idioms


def draw(dice: Dice) -> Call:
    width = dice.noted("width", [dice.log_uniform(1, 1024)])
    nodes, edges = (
        dice.noted(name, [dice.log_uniform(least, 8 * dice.LARGEST / width)])
        for name, least in (("nodes", 16), ("edges", 256))
    )
    to, source = dice.rng.integers(0, nodes, (2, edges), np.int64).astype(
        dice.noted("by", ("int64", "int32"))
    )
    if dice.noted("sorted", (False, False, True)):
        to.sort()
    # Small whole numbers have exact sums in any order.
    x = dice.rng.integers(-3, 4, (nodes, width), np.int8).astype(np.float32)
    weights = dice.rng.integers(1, 4, edges).astype(np.float32)
    return Messages(dice.description(), x, to, source, weights, np.zeros_like(x))


@dataclasses.dataclass
class Messages(Call):
    description: str
    x: Array
    to: Array
    source: Array
    weights: Array
    sums: Array

    def reset(self) -> None:
        self.sums[...] = 0

    def for_pluck(self) -> Callable[[], Any]:
        sums, to, x, weights, source = self.sums, self.to, self.x, self.weights, self.source
        return lambda: pluck.scatter(
            sums, to, x, reduce="add", weights=weights, update_indices=source, out=sums
        )

    def _by_numpy(self, sums: Array) -> Array:
        np.add.at(sums, self.to, self.x.take(self.source, 0) * self.weights[:, None])
        return sums

    def answer(self) -> Array:
        return self._by_numpy(np.zeros_like(self.x))

    def numpy_idioms(self) -> Idioms:
        yield Idiom("add.at", lambda: self._by_numpy(self.sums))

    def torch_idioms(self) -> Idioms:
        sums, to, x, source, weights = peers.tensors(
            self.sums, self.to, self.x, self.source, self.weights[:, None]
        )
        yield Idiom(
            "index_add_", lambda: sums.index_add_(0, to, x.index_select(0, source).mul_(weights))
        )

    def unfused_idioms(self) -> Idioms:
        """pluck's own gather into a buffer that is reused, and then its scatter."""
        sums, to, x, weights, source = self.sums, self.to, self.x, self.weights, self.source
        rows, column = pluck.gather(x, source), weights[:, None]

        def weighted() -> Array:
            return pluck.scatter(
                sums, to, pluck.gather(x, source, out=rows), reduce="add", weights=weights, out=sums
            )

        def multiplied() -> Array:
            np.multiply(pluck.gather(x, source, out=rows), column, out=rows)
            return pluck.scatter(sums, to, rows, reduce="add", out=sums)

        yield Idiom("gather, weighted scatter", weighted)
        yield Idiom("gather, multiply, scatter", multiplied)
