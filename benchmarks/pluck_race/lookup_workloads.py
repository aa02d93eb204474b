"""The listed workloads of gather_reduce and gather_dequantize, with int64 indices.

Indices are drawn by the rules at the top of workloads.txt. A bag has from 1 to about twice the
mean of indices, but one that is padded has 512, of which some last ones are the padding.
"""

import dataclasses

import ml_dtypes
import numpy as np

from pluck_race import generator
from pluck_race.operators._lookups import Codes, LookupCall
from pluck_race.scatter_workloads import small_numbers
from pluck_race.workloads import Array, draw_indices


@dataclasses.dataclass(frozen=True)
class LookupWorkload:
    group: str
    name: str
    table: tuple[int, int]
    bags: int
    length: int
    draw: str = "uniform"
    element: str = "float32"  # Or the bits of a code.
    block_size: int = 0
    reduce: str = "sum"
    weighted: bool = False
    padded: bool = False

    def make_call(self) -> LookupCall:
        table: Array | Codes
        if self.element.isdigit():
            table = Codes.draw(
                np.random.default_rng(0), *self.table, int(self.element), self.block_size
            )
        else:
            table = small_numbers(self.table).astype(getattr(ml_dtypes, self.element, self.element))
        element = f"{self.element}-bit" if self.element.isdigit() else self.element
        source = f"{self.draw} rows of {element} {list(self.table)}"
        if self.group == "dequantize":
            return LookupCall(
                "gather_dequantize", f"{self.bags} {source}", table, self._indices(self.bags)
            )

        description = f"{self.reduce} of {self.bags} bags of about {self.length} {source}"
        lengths = 1 + (generator.units(1, self.bags) * (2 * self.length - 1)).astype(np.int64)
        if self.padded:
            indices = self._indices(self.bags * 2 * self.length).reshape(self.bags, -1)
            indices[np.arange(2 * self.length) >= lengths[:, None]] = 0
            return LookupCall(
                "gather_reduce", description, table, indices, None, self.reduce, None, 0
            )
        offsets = np.concatenate([[0], lengths.cumsum()])
        indices = self._indices(offsets[-1])
        weights = small_numbers(indices.shape) if self.weighted else None
        return LookupCall(
            "gather_reduce", description, table, indices, offsets, self.reduce, weights
        )

    def _indices(self, count: int) -> Array:
        return draw_indices(self.draw, (count,), self.table[:1]).astype(np.int64).ravel()


_W = LookupWorkload
_USERS = ((1_000_000, 128), 2048, 40, "zipf")
WORKLOADS = [
    _W("bag_sums", "recommender", *_USERS),
    _W("bag_sums", "long_bags", (2_000_000, 64), 2048, 80),
    _W("bag_sums", "neighbours", (200_000, 16), 200_000, 6),
    _W("bag_sums", "8_bits", (2_000_000, 128), 2048, 40, element="8"),
    _W("bag_others", "max", *_USERS, reduce="max"),
    _W("bag_others", "sentences", (29528, 256), 64, 256, "zipf", reduce="mean", padded=True),
    _W("bag_others", "float64", *_USERS, element="float64"),
    _W("bag_variants", "weighted", *_USERS, weighted=True),
    _W("bag_variants", "float16", *_USERS, element="float16"),
    _W("bag_variants", "bfloat16", *_USERS, element="bfloat16"),
    _W("bag_variants", "4_bits", (2_000_000, 128), 2048, 40, element="4"),
    _W("dequantize", "tokens", (32000, 2048), 256, 1, "zipf", "4", 32),
    _W("dequantize", "items", (500_000, 128), 4096, 1, "uniform", "4", 32),
]
