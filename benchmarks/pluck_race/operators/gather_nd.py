"""gather_nd: the parts of the data at tuples of coordinates."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.arithmetic import from_start, row_numbers
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idiom, Idioms, output_like
from pluck_race.main_call import MainCall
from pluck_race.operators._gathers import numpy_rows, torch_rows
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    data = dice.data()
    batch_dims = dice.noted("batch_dims", (0, 0, dice.choose(range(data.ndim))))
    sizes = data.shape[batch_dims : dice.choose(range(batch_dims, data.ndim)) + 1]
    shape = [*data.shape[:batch_dims], *dice.picks(math.prod(sizes), data), len(sizes)]
    indices, negative = dice.indices(shape, sizes)
    return GatherND(dice.description(), data, indices, batch_dims, negative)


def build_main(w: Workload) -> list[MainCall]:
    indices = w.make_indices(depth=w.index_shape[-1])
    return [MainGatherND(w.make_data(), indices, int(w.axis), w.layout)]


def _key(indices: Array, batch_dims: int) -> tuple[Array, ...]:
    """NumPy's index for the call: an array for each batch dimension and each part of a tuple."""
    batches = np.indices(indices.shape[:-1], sparse=True)[:batch_dims]
    return (*batches, *np.moveaxis(indices, -1, 0))


@dataclasses.dataclass
class GatherND(Call):
    description: str
    data: Array
    indices: Array
    batch_dims: int
    negative: bool  # Whether some indices may count from the end.

    def for_pluck(self) -> Callable[[], Any]:
        function, data, indices, batches = pluck.gather_nd, self.data, self.indices, self.batch_dims
        return lambda: function(data, indices, batches)

    def answer(self) -> Array:
        return np.asarray(self.data[_key(self.indices, self.batch_dims)])

    def numpy_idioms(self) -> Idioms:
        data, indices, key = self.data, self.indices, _key(self.indices, self.batch_dims)
        grid, depth, parts = key[: self.batch_dims], len(key), range(indices.shape[-1])
        sizes, table = np.array(data.shape[self.batch_dims : depth]), (-1, *data.shape[depth:])

        def by_rows() -> Any:
            wide = from_start(indices.astype(np.intp, copy=False), sizes, self.negative)
            rows = row_numbers([*grid, *(wide[..., k] for k in parts)], data.shape)
            return data.reshape(table).take(rows, 0)

        yield Idiom("indexing", lambda: data[key])
        yield Idiom("row numbers, take", by_rows)
        if depth == 1:
            yield Idiom("take", lambda: data.take(key[0], 0))

    def torch_idioms(self) -> Idioms:
        key, out_shape = _key(self.indices, self.batch_dims), self.expected.shape
        data, indices, *grid = peers.tensors(self.data, self.indices, *key[: self.batch_dims])
        (sizes,) = peers.tensors(np.array(data.shape[self.batch_dims : len(key)]))
        table = (math.prod(data.shape[: len(key)]), *data.shape[len(key) :])

        def by_rows() -> Any:
            wide = from_start(indices.long(), sizes, self.negative)
            rows = row_numbers([*grid, *wide.unbind(-1)], data.shape)
            return data.reshape(table).index_select(0, rows.reshape(-1)).view(out_shape)

        yield Idiom("indexing", lambda: data[(*grid, *indices.long().unbind(-1))])
        yield Idiom("row numbers, index_select", by_rows)


class MainGatherND(MainCall):
    """Its `axis` is batch_dims."""

    function, onnx = "gather_nd", ("GatherND", "batch_dims")

    def select(self, data: Array) -> Array:
        return np.asarray(data[_key(self.selector, self.axis)])

    def picked_rows(self) -> tuple[Array, int]:
        at = _key(self.selector, self.axis)
        return np.asarray(np.ravel_multi_index(at, self.data.shape[: len(at)])), len(at)

    def numpy_idioms(self) -> Idioms:
        data, at = self.data, _key(self.selector, self.axis)
        rows, dims = data.reshape(-1, *data.shape[len(at) :]), data.shape[: len(at)]
        yield Idiom("indexing", lambda: data[at])
        yield Idiom("ravel, take", lambda: rows.take(np.ravel_multi_index(at, dims), 0))
        yield from numpy_rows(data, at, output_like(self.expected))

    def torch_idioms(self) -> Idioms:
        import torch

        data, indices, out = peers.tensors(self.data, self.selector, output_like(self.expected))
        at = tuple(peers.tensors(*_key(self.selector, self.axis)))
        yield Idiom("indexing", lambda: data[at])
        yield from torch_rows(data, at, out)
        if self.axis == 1 and data.dim() == 3 and indices.shape[-1] == 1:
            wide = indices.expand(out.shape)
            yield Idiom("gather out=", lambda: torch.gather(data, 1, wide, out=out), True)
