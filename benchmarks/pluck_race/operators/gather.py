"""gather: the slices of the data at some indices along an axis."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.arithmetic import from_start, row_numbers
from pluck_race.call import Call
from pluck_race.dice import MODES, Dice
from pluck_race.idiom import Array, Idiom, Idioms, output_like
from pluck_race.main_call import MainCall
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    data = dice.data()
    axis = dice.noted("axis", range(data.ndim))
    batch_dims = dice.noted("batch_dims", (0, 0, 0, dice.choose(range(axis + 1)), axis))
    mode = dice.noted("mode", ("error",) * 4 + MODES)
    shape = [*data.shape[:batch_dims], *dice.picks(data.shape[axis], data)]
    indices, negative = dice.indices(shape, [data.shape[axis]], mode)
    return Gather(dice.description(), data, indices, axis, batch_dims, mode, negative)


def build_main(w: Workload) -> list[MainCall]:
    return [MainGather(w.make_data(), w.make_indices(), int(w.axis), w.layout)]


@dataclasses.dataclass
class Gather(Call):
    description: str
    data: Array
    indices: Array
    axis: int
    batch_dims: int
    mode: str
    negative: bool  # Whether some indices may count from the end.

    def for_pluck(self) -> Callable[[], Any]:
        function: Any = pluck.gather
        data, indices, axis = self.data, self.indices, self.axis
        batch_dims, mode = self.batch_dims, self.mode
        if (batch_dims, mode) == (0, "error"):
            return lambda: function(data, indices, axis)
        return lambda: function(data, indices, axis, batch_dims=batch_dims, mode=mode)

    def _outer_grid(self) -> tuple[tuple[Array, ...], tuple[int, ...]]:
        """The coordinates before the axis, and a shape that makes the indices broadcast to them."""
        outer, batches = self.data.shape[: self.axis], self.indices.shape[: self.batch_dims]
        picks = self.indices.shape[self.batch_dims :]
        grid = np.indices((*outer, *picks), sparse=True)[: self.axis]
        return tuple(grid), (*batches, *[1] * (len(outer) - len(batches)), *picks)

    def answer(self) -> Array:
        size = self.data.shape[self.axis]
        grid, shape = self._outer_grid()
        indices = self.indices.astype(np.int64).reshape(shape)
        inside = indices.clip(0, size - 1) if self.mode == "clip" else indices % size
        result: Array = self.data[(*grid, inside)]
        if self.mode == "fill":
            outside = (indices < -size) | (indices >= size)
            result[np.broadcast_to(outside, result.shape[: outside.ndim])] = 0
        return result

    def numpy_idioms(self) -> Idioms:
        data, indices, axis = self.data, self.indices, self.axis
        size, before = data.shape[axis], (slice(None),) * axis
        grid, shape = self._outer_grid()
        mode: Any = {"error": "raise", "fill": "wrap"}.get(self.mode, self.mode)

        def inside() -> Any:
            if self.mode == "error":
                return indices
            wide = indices.astype(np.intp, copy=False)
            return wide.clip(0, size - 1) if self.mode == "clip" else wide - wide // size * size

        def idiom(name: str, pick: Callable[[], Any]) -> Idiom:
            def fill() -> Any:
                result, outside = pick(), indices >= size
                if self.batch_dims:
                    result[np.broadcast_to(outside.reshape(shape), result.shape[: len(shape)])] = 0
                else:
                    result[(*before, outside)] = 0
                return result

            return Idiom(name, fill if self.mode == "fill" else pick)

        if not self.batch_dims:
            key: Any = (*before, indices)
            yield idiom("take", lambda: data.take(indices, axis, None, mode))
            if self.mode == "error":
                yield idiom("indexing", lambda: data[key])
            else:
                yield idiom("bound, take", lambda: data.take(inside(), axis))
                yield idiom("bound, indexing", lambda: data[(*before, inside())])
            return

        starts = row_numbers(grid, data.shape) * size
        table_shape = (-1, *data.shape[axis + 1 :])

        def by_rows() -> Array:
            wide = from_start(inside().astype(np.intp, copy=False), size, self.negative)
            rows = starts + wide.reshape(shape)
            return np.asarray(data.reshape(table_shape).take(rows, 0))

        def by_batches() -> Array:
            result = np.empty(self.expected.shape, data.dtype)
            for at in np.ndindex(data.shape[: self.batch_dims]):
                result[at] = data[at].take(indices[at], axis - self.batch_dims, None, mode)
            return result

        yield idiom("indexing", lambda: data[(*grid, inside().reshape(shape))])
        yield idiom("row numbers, take", by_rows)
        if self.expected.size > 1000 * np.prod(data.shape[: self.batch_dims]):
            yield idiom("take for each batch", by_batches)

    def torch_idioms(self) -> Idioms:
        import torch

        data, indices = peers.tensors(self.data, self.indices)
        axis, size, out_shape = self.axis, data.shape[self.axis], self.expected.shape
        arrays, shape = self._outer_grid()
        grid = peers.tensors(*arrays)
        rest = data.shape[axis + 1 :]
        ready = indices.dtype in (torch.int32, torch.int64) and not self.negative

        def inside() -> Any:
            if self.mode == "clip":
                return indices.long().clamp(0, size - 1)
            if self.mode != "error":
                return indices.long() % size
            return indices if ready else from_start(indices.long(), size, self.negative)

        def idiom(name: str, pick: Callable[[], Any]) -> Idiom:
            def fill() -> Any:
                outside = (indices.long() >= size).reshape(*shape, *[1] * len(rest))
                return pick().masked_fill_(outside, 0)

            return Idiom(name, fill if self.mode == "fill" else pick)

        def for_indexing() -> Any:
            return indices.long() if self.mode == "error" else inside()

        def by_gather() -> Any:
            lines = inside().long().reshape(*shape[:axis], -1, *[1] * len(rest))
            return data.gather(axis, lines.expand(*data.shape[:axis], -1, *rest)).view(out_shape)

        yield idiom("gather", by_gather)
        if self.batch_dims:
            starts = row_numbers(grid, data.shape) * size

            def by_rows() -> Any:
                rows = (starts + inside().reshape(shape)).reshape(-1)
                return data.reshape(-1, *rest).index_select(0, rows).view(out_shape)

            yield idiom("indexing", lambda: data[(*grid, for_indexing().reshape(shape))])
            yield idiom("row numbers, index_select", by_rows)
            return
        before = (slice(None),) * axis
        yield idiom("indexing", lambda: data[(*before, for_indexing())])
        if indices.dim() == 1:
            yield idiom("index_select", lambda: data.index_select(axis, inside()))
        else:
            yield idiom(
                "index_select",
                lambda: data.index_select(axis, inside().reshape(-1)).view(out_shape),
            )


class MainGather(MainCall):
    function, onnx = "gather", ("Gather", "axis")

    def select(self, data: Array) -> Array:
        return np.asarray(np.take(data, self.selector, self.axis))

    def picked_rows(self) -> tuple[Array, int] | None:
        if math.prod(self.data.shape[: self.axis]) != 1:
            return None
        return self.selector.astype(np.int64) % self.data.shape[self.axis], self.axis + 1

    def numpy_idioms(self) -> Idioms:
        data, indices, axis, out = self.data, self.selector, self.axis, output_like(self.expected)
        key: Any = (*[slice(None)] * axis, indices)
        yield Idiom("take", lambda: np.take(data, indices, axis))
        yield Idiom("take method", lambda: data.take(indices, axis))
        yield Idiom("take out=", lambda: data.take(indices, axis, out, "clip"), reuses_output=True)
        yield Idiom("indexing", lambda: data[key])

    def torch_idioms(self) -> Idioms:
        import torch

        data, indices, out = peers.tensors(self.data, self.selector, output_like(self.expected))
        flat, axis = indices.reshape(-1), self.axis
        if flat.dtype == torch.uint8:
            # PyTorch reads 8-bit indices as a mask, so widening them is part of its work.
            yield Idiom("index_select", lambda: torch.index_select(data, axis, flat.int()))
            if data.dim() == 1:
                yield Idiom("gather", lambda: torch.gather(data, 0, flat.long()))
            return
        key = (*[slice(None)] * axis, flat)
        to = out.reshape(*data.shape[:axis], len(flat), *data.shape[axis + 1 :])
        line = [-1 if k == axis else 1 for k in range(data.dim())]
        spread = flat.long().reshape(line).expand(to.shape)
        yield Idiom("index_select", lambda: torch.index_select(data, axis, flat))
        yield Idiom("index_select out=", lambda: torch.index_select(data, axis, flat, out=to), True)
        yield Idiom("indexing", lambda: data[key])
        yield Idiom("gather out=", lambda: torch.gather(data, axis, spread, out=to), True)

    def pyarrow_idioms(self) -> Idioms:
        import pyarrow as pa
        import pyarrow.compute as pc

        if rows := peers.arrow_rows(self.data, self.axis):
            (column, values), indices = rows, pa.array(self.selector.reshape(-1))
            yield Idiom("take", lambda: pc.take(column, indices, boundscheck=False), False, values)

    def polars_idioms(self) -> Idioms:
        if self.data.ndim == 1 and self.selector.ndim > 0:
            pl = peers.polars()
            column = pl.Series(self.data)
            indices = pl.Series(self.selector.reshape(-1)).cast(pl.get_index_type())
            yield Idiom("gather", lambda: column.gather(indices))

    def opencv_idioms(self) -> Idioms:
        """The table is padded beforehand to the 256 entries that LUT needs."""
        import cv2

        data, indices = self.data, self.selector
        # LUT only copies, so any type of the right size will do.
        stand_in = {1: "u1", 2: "u2", 4: "i4", 8: "f8"}.get(data.itemsize)
        if indices.dtype != np.uint8 or data.ndim != 1 or not stand_in:
            return
        table = np.zeros(256, stand_in)
        table[: len(data)] = data[:256].view(stand_in)
        # OpenCV divides an image among its threads by rows.
        image = indices.reshape(-1, math.gcd(indices.size, 16384))
        out = output_like(self.expected).view(stand_in).reshape(image.shape)

        def values(result: Array) -> Array:
            return result.view(data.dtype)

        yield Idiom("LUT", lambda: cv2.LUT(image, table), to_numpy=values)
        yield Idiom("LUT dst=", lambda: cv2.LUT(image, table, out), True, values)
