"""The rows of workloads.txt, and inputs for them."""

import dataclasses
import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
LINE = 64


@dataclasses.dataclass(frozen=True)
class Inputs:
    """One call. For "where", the hits are the elements above `threshold`."""

    operator: str
    data: Array
    selector: Array  # The indices or the condition; otherwise the data again.
    axis: int = 0
    layout: str = "onnx"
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
        return [self._draw(np.random.default_rng(seed)) for seed in range(16 if small_mask else 1)]

    def _draw(self, rng: np.random.Generator) -> Inputs:
        shape = _dims(self.data)
        if self.operator == "nonzero":
            mask = self._mask(rng, shape).astype(self.dtype)
            return Inputs("nonzero", mask, mask, layout=self.layout)
        if self.operator == "where":
            x = rng.random(shape, np.float32)
            return Inputs(
                "where",
                x,
                x,
                layout=self.layout,
                threshold=float(np.float32(1 - float(self.density))),
            )
        axis = int(self.axis)
        data = np.empty(shape, self.dtype)
        data.reshape(-1)[:] = np.resize(rng.integers(0, 251, 100_003).astype(self.dtype), data.size)
        if self.operator == "compress":
            return Inputs("compress", data, self._mask(rng, (shape[axis],)), axis)
        dims = _dims(self.indices)
        if self.operator == "gather_nd":
            return Inputs(
                "gather_nd", data, rng.integers(0, shape[axis : axis + dims[-1]], dims), axis
            )
        indices = self._indices(rng, dims, shape[axis])
        return Inputs(self.operator, data, indices.astype(self.index_type, copy=False), axis)

    def _mask(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Array:
        size, run = math.prod(shape), 100 if self.draw == "runs" else 1
        return np.repeat(rng.random(size // run + 1) < float(self.density), run)[:size].reshape(
            shape
        )

    def _indices(self, rng: np.random.Generator, dims: tuple[int, ...], size: int) -> Array:
        count = math.prod(dims)
        flat: Array = rng.integers(0, size, count)
        match self.draw:
            case "zipf":
                flat = rng.permutation(size)[(size ** rng.random(count)).astype(np.int64) - 1]
            case "permutation":
                flat = rng.permutation(size)
            case "reversed":
                flat = np.arange(size)[::-1].copy()
            case "sorted":
                flat.sort()
            case "consecutive":
                flat = np.arange(count) % size
            case "windows":
                flat = np.arange(dims[0])[:, None] * ((size - dims[1]) // dims[0]) + np.arange(
                    dims[1]
                )
            case "repeated":
                return np.broadcast_to(rng.integers(0, size, (*dims[:-1], 1)), dims)
        return flat.reshape(dims)


def _dims(text: str) -> tuple[int, ...]:
    return () if text == "()" else tuple(int(part) for part in text.split("x"))


def read_workloads() -> list[Workload]:
    lines = (Path(__file__).parent.parent / "workloads.txt").read_text().splitlines()
    return [Workload(*line.split()) for line in lines if line and not line.startswith("#")]
