"""The rows of workloads.txt, and inputs for them."""

import dataclasses
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pluck_race import generator

Array = NDArray[Any]
LINE = 64


@dataclasses.dataclass(frozen=True)
class Inputs:
    """One call. For "where", the hits are the elements above `threshold`."""

    operator: str
    data: Array
    selector: Array  # The indices or the condition; otherwise the data again.
    axis: int = 0
    layout: str = "onnx"  # Of coordinates; or "tensors", to give pluck PyTorch tensors.
    threshold: float = 0.0

    def expected(self) -> Array:
        """The answer, by NumPy's plainest idiom."""
        if self.operator in ("nonzero", "where"):
            hits = np.argwhere(
                self.data > self.threshold if self.operator == "where" else self.data
            )
            return hits if self.layout == "torch" else np.ascontiguousarray(hits.T)
        return self.select(self.data)

    def select(self, data: Array) -> Array:
        if self.operator == "gather":
            return np.asarray(np.take(data, self.selector, self.axis))
        if self.operator == "compress":
            return np.compress(self.selector, data, self.axis)
        if self.operator == "gather_elements":
            return np.take_along_axis(data, self.selector, self.axis)
        return np.asarray(data[self.coordinates()])

    def coordinates(self) -> tuple[Array, ...]:
        """GatherND's indices as one array for each dimension."""
        batches = np.indices(self.selector.shape[:-1], sparse=True)[: self.axis]
        return (*batches, *np.moveaxis(self.selector, -1, 0))

    def random_rows(self) -> tuple[Array, int] | None:
        """The byte offset of each row picked, and a row's bytes.

        None unless the call jumps about in one table that is too large for the first cache.
        """
        shape = self.data.shape
        if self.operator == "gather" and math.prod(shape[: self.axis]) == 1:
            rows, depth = self.selector.astype(np.int64) % shape[self.axis], self.axis + 1
        elif self.operator == "gather_nd":
            depth = self.axis + self.selector.shape[-1]
            rows = np.asarray(np.ravel_multi_index(self.coordinates(), shape[:depth]))
        else:
            return None
        steps = np.diff(rows.reshape(-1))
        in_order = np.all(steps >= 0) or np.mean(steps == 1) > 0.5
        if in_order or rows.size < 64 or self.data.nbytes < 1 << 16:
            return None
        row_bytes = math.prod(shape[depth:]) * self.data.itemsize
        return rows.reshape(-1) * row_bytes, row_bytes

    def touched_bytes(self) -> int:
        """What any method must read: the selector, and whole lines of the data."""
        if self.operator in ("nonzero", "where"):
            return self.data.nbytes
        lines: Array = np.arange(
            self.data.size, dtype=np.uint32 if self.data.nbytes < 2**32 else np.int64
        )
        lines *= self.data.itemsize
        lines //= LINE
        touched = np.zeros(self.data.nbytes // LINE + 1, bool)
        touched[self.select(lines.reshape(self.data.shape))] = True
        stored = math.prod(
            n for n, step in zip(self.selector.shape, self.selector.strides, strict=True) if step
        )
        return min(self.data.nbytes, LINE * int(touched.sum())) + stored * self.selector.itemsize


@dataclasses.dataclass(frozen=True)
class Workload:
    group: str
    name: str
    operator: str
    dtype: str
    data: str
    axis: str
    indices: str
    index_type: str
    draw: str
    density: str
    layout: str

    def make_inputs(self) -> list[Inputs]:
        """Several where a branch predictor could learn a single small mask."""
        small_mask = self.operator == "nonzero" and math.prod(_dims(self.data)) <= 1 << 16
        return [self._draw(stream) for stream in range(16 if small_mask else 1)]

    def _draw(self, stream: int) -> Inputs:
        """Follows the rules at the top of workloads.txt, as workloads.cc does."""
        shape = _dims(self.data)
        if self.operator == "nonzero":
            mask = self._mask(stream, shape).astype(self.dtype)
            return Inputs("nonzero", mask, mask, layout=self.layout)
        if self.operator == "where":
            x = generator.units(stream, math.prod(shape)).astype(np.float32).reshape(shape)
            threshold = float(np.float32(1 - float(self.density)))
            return Inputs("where", x, x, layout=self.layout, threshold=threshold)
        axis = int(self.axis)
        data = np.empty(shape, self.dtype)
        pattern = np.tile(np.arange(113, dtype=np.uint8), data.nbytes // 113 + 1)
        data.reshape(-1).view(np.uint8)[:] = pattern[: data.nbytes]
        if self.operator == "compress":
            return Inputs("compress", data, self._mask(stream, (shape[axis],)), axis)
        dims = _dims(self.indices)
        stored = (*dims[:-1], 1) if self.draw == "repeated" else dims
        sizes = shape[axis : axis + (dims[-1] if self.operator == "gather_nd" else 1)]
        indices = draw_indices(self.draw, stored, sizes).astype(self.index_type).reshape(stored)
        if stored != dims:
            indices = np.broadcast_to(indices, dims)
        layout = "tensors" if self.layout == "tensors" else "onnx"
        return Inputs(self.operator, data, indices, axis, layout)

    def _mask(self, stream: int, shape: tuple[int, ...]) -> Array:
        size, run = math.prod(shape), 100 if self.draw == "runs" else 1
        hits = generator.units(stream, size // run + 1) < float(self.density)
        return np.repeat(hits, run)[:size].reshape(shape)


def draw_indices(draw: str, dims: tuple[int, ...], sizes: tuple[int, ...]) -> Array:
    """Index i is on an axis of size sizes[i % len(sizes)]."""
    count, n = math.prod(dims), sizes[0]
    match draw:
        case "zipf":
            ranks = (n ** generator.units(0, count)).astype(np.int64)
            return generator.shuffled(n)[ranks - 1]
        case "permutation":
            return generator.shuffled(n)[np.arange(count) % n]
        case "consecutive":
            return np.arange(count) % n
        case "reversed":
            return n - 1 - np.arange(count) % n
        case "windows":
            return np.arange(dims[0])[:, None] * ((n - dims[1]) // dims[0]) + np.arange(dims[1])
    uniform = generator.bits(0, count).reshape(-1, len(sizes)) % np.array(sizes, np.uint64)
    return np.sort(uniform, axis=None) if draw == "sorted" else uniform


def _dims(text: str) -> tuple[int, ...]:
    return () if text == "()" else tuple(int(part) for part in text.split("x"))


def read_workloads() -> list[Workload]:
    lines = (Path(__file__).parent.parent / "workloads.txt").read_text().splitlines()
    return [Workload(*line.split()) for line in lines if line and not line.startswith("#")]
