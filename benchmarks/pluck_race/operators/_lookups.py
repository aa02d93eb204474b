"""What gather_reduce and gather_dequantize share: tables, which may be quantised."""

import dataclasses
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idiom, Idioms
from pluck_race.workloads import Workload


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
        """The rows at `indices`, dequantised to float32 by NumPy."""
        rows = self.rows.take(indices, 0)
        if self.scales is None:
            tail = 8 if self.bits == 8 else 4
            ends = np.ascontiguousarray(rows[..., -tail:]).view(f"f{tail // 2}").astype(np.float32)
            return np.asarray(self._unpacked(rows[..., :-tail]) * ends[..., :1] + ends[..., 1:])
        steps = self._unpacked(rows) - (1 << (self.bits - 1))
        scales = self.scales.take(indices, 0).repeat(self.block_size, -1)
        return np.asarray(steps * scales[..., : steps.shape[-1]])

    def _unpacked(self, packed: Array) -> Array:
        if self.bits == 8:
            return packed.astype(np.float32)
        codes = [packed >> shift & ((1 << self.bits) - 1) for shift in range(0, 8, self.bits)]
        return np.stack(codes, -1, dtype=np.float32).reshape(*packed.shape[:-1], -1)

    def torch_idioms(self, indices: Any, starts: Any, weights: Any = None) -> Idioms:
        """PyTorch's sum of each bag, which takes only fused rows."""
        import torch

        if self.scales is None:
            name = (
                f"embedding_bag_{'byte' if self.bits == 8 else f'{self.bits}bit'}_rowwise_offsets"
            )
            function, (rows,) = getattr(torch.ops.quantized, name).default, peers.tensors(self.rows)
            options = (False, 0, False, weights, None, True)
            yield Idiom(name, lambda: function(rows, indices.reshape(-1), starts, *options))


def draw_sizes(dice: Dice) -> tuple[int, int, int]:
    """The table's number of rows, its width, and the number of indices."""
    width = dice.choose((dice.log_uniform(1, 2000), 1 << dice.choose(range(2, 11))))
    rows = dice.log_uniform(10, 4 * dice.LARGEST / width)
    return rows, width, dice.log_uniform(4, dice.LARGEST / max(width, 8))


def draw_codes(dice: Dice, rows: int, width: int) -> Codes:
    bits = dice.noted("bits", (8, 8, 4, 4, 2))
    width = -(-width * bits // 8) * 8 // bits  # Rounded up to whole bytes.
    codes = Codes.draw(dice.rng, rows, width, bits, dice.noted("block", (0, 0, 32, 128)))
    dice.notes.append(f"table {[rows, width]}")
    return codes


def build_codes(w: Workload) -> Codes:
    (rows, width), bits = w.shape, int(w.dtype.removesuffix("-bit"))
    return Codes.draw(np.random.default_rng(0), rows, width, bits, int(w.options.get("block", 0)))


class Lookup(Call):
    def is_answer(self, result: Any) -> bool:
        """There is a tolerance, because peers round means and 16-bit totals in their own ways."""
        got = np.asarray(result.double() if hasattr(result, "double") else result, np.float64)
        tolerance = 0.02 if self.expected.itemsize == 2 else 1e-6
        expected = self.expected.astype(np.float64)
        return got.size == expected.size and np.allclose(
            got.reshape(expected.shape), expected, tolerance, tolerance
        )
