"""The listed workloads of the scatters: float32 in place, with int64 indices.

Indices and masks are drawn by the rules at the top of workloads.txt.
"""

import dataclasses
import math

import numpy as np

from pluck_race import generator
from pluck_race.scatter_call import ScatterCall
from pluck_race.workloads import Array, draw_indices


@dataclasses.dataclass(frozen=True)
class ScatterWorkload:
    operator: str
    name: str
    data: tuple[int, ...]
    indices: tuple[int, ...] = ()
    draw: str = "uniform"
    reduce: str = "none"
    axis: int = 0
    density: float = 0

    @property
    def group(self) -> str:
        return self.operator

    def make_call(self) -> ScatterCall:
        data = small_numbers(self.data)
        selector: Array
        if self.operator == "masked_scatter":
            selector = (generator.units(0, data.size) < self.density).reshape(self.data)
            picked: tuple[int, ...] = (int(selector.sum()),)
        else:
            depth = self.indices[-1] if self.operator == "scatter_nd" else 1
            stored = (*self.indices[:-1], 1) if self.draw == "repeated" else self.indices
            drawn = draw_indices(self.draw, stored, self.data[self.axis : self.axis + depth])
            selector = drawn.astype(np.int64).reshape(stored)
            if stored != self.indices:
                selector = np.broadcast_to(selector, self.indices)
            picked = self.indices[:-1] if self.operator == "scatter_nd" else self.indices
            if self.operator != "scatter_elements":
                picked += self.data[depth:]
        description = f"{self.reduce} {list(picked)} into {list(self.data)}"
        updates = small_numbers(picked)
        return ScatterCall(
            self.operator, description, data, selector, updates, self.axis, self.reduce
        )


def small_numbers(shape: tuple[int, ...]) -> Array:
    """Their sums are exact, so a peer may add them in any order."""
    return np.resize(np.arange(-3, 4, dtype=np.float32), math.prod(shape)).reshape(shape)


_W = ScatterWorkload
WORKLOADS = [
    _W("scatter", "graph_messages", (169343, 128), (400_000,), "zipf", "add"),
    _W("scatter", "graph_edges", (200_000, 16), (1_000_000,), "uniform", "add"),
    _W("scatter", "vertex_normals", (100_000, 3), (1_000_000,), "uniform", "add"),
    _W("scatter", "embedding_gradient", (30522, 768), (4096,), "zipf", "add"),
    _W("scatter", "expert_combine", (2048, 1024), (4096,), "uniform", "add"),
    _W("scatter", "histogram", (4096,), (2_000_000,), "uniform", "add"),
    _W("scatter", "sparse_gradient", (4_000_000,), (2_000_000,), "uniform", "add"),
    _W("scatter", "cache_rows", (32768, 256), (2048,), "permutation"),
    _W("scatter", "permutation", (2_000_000,), (2_000_000,), "permutation"),
    _W("scatter_elements", "node_features", (556416, 80), (481385, 80), "repeated", "add"),
    _W("scatter_elements", "pooling", (128, 64, 128), (128, 256, 128), "uniform", "max", axis=1),
    _W("scatter_nd", "voxel_counts", (256, 256, 256), (500_000, 3), "uniform", "add"),
    _W("masked_scatter", "2pct", (4_194_304,), density=0.02),
    _W("masked_scatter", "50pct", (4_194_304,), density=0.5),
]
