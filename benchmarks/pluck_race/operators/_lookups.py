"""One call of gather_reduce or gather_dequantize, with its answer."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race.workloads import Array


@dataclasses.dataclass(frozen=True)
class Codes:
    """A quantised table: PyTorch's fused rows or, with scales, onnxruntime's blocks."""

    rows: Array
    bits: int
    scales: Array | None = None
    block_size: int = 0

    @classmethod
    def draw(
        cls, rng: np.random.Generator, rows: int, width: int, bits: int, block_size: int = 0
    ) -> "Codes":
        """Scales are powers of two, so a fused multiply-add gives the same sums."""
        codes = rng.integers(0, 256, (rows, width * bits // 8), np.uint8)
        if block_size:
            scales = rng.choice(np.array([0.5, 1, 2], np.float32), (rows, -(-width // block_size)))
            return cls(codes, bits, scales, block_size)
        ends = rng.choice(np.array([0.5, 1, 2], np.float32 if bits == 8 else np.float16), (rows, 2))
        return cls(np.hstack([codes, ends.view(np.uint8)]), bits)

    def for_pluck(self) -> pluck.QuantizedTable:
        if self.scales is None:
            return pluck.QuantizedTable.from_fused_rows(self.rows, self.bits)
        zero = 1 << (self.bits - 1)
        return pluck.QuantizedTable(
            self.rows, self.scales, bits=self.bits, block_size=self.block_size, zero_point=zero
        )

    def take(self, indices: Array) -> Array:
        """Those rows as float32, by NumPy."""
        rows = self.rows.take(indices, 0)
        if self.scales is None:
            tail = 8 if self.bits == 8 else 4
            ends = np.ascontiguousarray(rows[..., -tail:]).view(f"f{tail // 2}").astype(np.float32)
            return self._unpacked(rows[..., :-tail]) * ends[..., :1] + ends[..., 1:]
        steps = self._unpacked(rows) - (1 << (self.bits - 1))
        scales = self.scales.take(indices, 0).repeat(self.block_size, -1)
        return np.asarray(steps * scales[..., : steps.shape[-1]])

    def _unpacked(self, packed: Array) -> Array:
        if self.bits == 8:
            return packed.astype(np.float32)
        codes = [packed >> shift & ((1 << self.bits) - 1) for shift in range(0, 8, self.bits)]
        return np.stack(codes, -1, dtype=np.float32).reshape(*packed.shape[:-1], -1)


@dataclasses.dataclass(frozen=True)
class LookupCall:
    operator: str
    description: str
    table: Array | Codes
    indices: Array
    offsets: Array | None = None
    reduce: str = "sum"
    weights: Array | None = None
    padding_index: int | None = None

    def reset(self) -> None:
        """No contender writes to its inputs."""

    def for_pluck(self) -> Callable[[], Any]:
        table: Any = self.table.for_pluck() if isinstance(self.table, Codes) else self.table
        indices, offsets = self.indices, self.offsets
        reduce: Any = self.reduce
        weights, padding = self.weights, self.padding_index
        if self.operator == "gather_dequantize":
            return lambda: pluck.gather_dequantize(table, indices)
        return lambda: pluck.gather_reduce(
            table, indices, offsets, reduce=reduce, weights=weights, padding_index=padding
        )

    @functools.cached_property
    def starts(self) -> Array:
        """The offsets, also where bags are the lines of the indices."""
        if self.offsets is not None:
            return self.offsets
        return np.arange(0, self.indices.size + 1, self.indices.shape[-1]).astype(
            self.indices.dtype
        )

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(np.float32) if isinstance(self.table, Codes) else self.table.dtype

    def rows(self, indices: Array) -> Array:
        return (
            self.table.take(indices)
            if isinstance(self.table, Codes)
            else self.table.take(indices, 0)
        )

    def by_numpy(self) -> Array:
        """Writes the rows out, and then reduces them."""
        if self.operator == "gather_dequantize":
            return self.rows(self.indices)
        indices, starts = self.indices.ravel(), self.starts
        weights = None if self.weights is None else self.weights.ravel()
        if self.padding_index is not None:
            kept = np.flatnonzero(indices != self.padding_index)
            indices, starts = indices[kept], np.searchsorted(kept, starts)
            weights = None if weights is None else weights[kept]
        rows = self.rows(indices).astype(np.promote_types(self.dtype, np.float32), copy=False)
        if weights is not None:
            rows *= weights[:, None]
        counts = np.diff(starts)
        totals = np.zeros((counts.size, rows.shape[1]), rows.dtype)
        ufunc: np.ufunc = {"min": np.minimum, "max": np.maximum}.get(self.reduce, np.add)
        totals[counts > 0] = ufunc.reduceat(rows, starts[:-1][counts > 0])
        if self.reduce == "mean":
            totals /= np.maximum(counts, 1)[:, None]
        return totals.astype(self.dtype, copy=False)

    @functools.cached_property
    def expected(self) -> Array:
        return self.by_numpy()

    def is_answer(self, result: Any) -> bool:
        """A peer may round a mean, or a total of 16 bits, in its own way."""
        got = np.asarray(result.double() if hasattr(result, "double") else result, np.float64)
        tolerance = 0.02 if self.dtype.itemsize == 2 else 1e-6
        expected = self.expected.astype(np.float64)
        return got.size == expected.size and np.allclose(
            got.reshape(expected.shape), expected, tolerance, tolerance
        )
