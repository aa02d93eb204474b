"""Reads workloads.txt, and makes the arrays that its rows describe."""

import dataclasses
import math
from pathlib import Path
from typing import Any

import numpy as np

from pluck_race import generator
from pluck_race.idiom import Array

MAIN = "main"  # The suite that the race runs by default.


@dataclasses.dataclass(frozen=True)
class Workload:
    """A row of workloads.txt. The fields before `options` are its columns."""

    group: str
    name: str
    operator: str
    dtype: str = "-"
    data: str = "-"
    axis: str = "-"
    indices: str = "-"
    index_type: str = "-"
    draw: str = "-"
    density: str = "-"
    layout: str = "-"
    options: dict[str, str] = dataclasses.field(default_factory=dict)

    @property
    def shape(self) -> tuple[int, ...]:
        return _dims(self.data)

    @property
    def index_shape(self) -> tuple[int, ...]:
        return _dims(self.indices)

    def make_data(self) -> Array:
        data = np.empty(self.shape, self.dtype)
        pattern = np.tile(np.arange(113, dtype=np.uint8), data.nbytes // 113 + 1)
        data.reshape(-1).view(np.uint8)[:] = pattern[: data.nbytes]
        return data

    def make_mask(self, shape: tuple[int, ...], stream: int = 0) -> Array:
        size, run = math.prod(shape), 100 if self.draw == "runs" else 1
        hits = generator.units(stream, size // run + 1) < float(self.density)
        return np.repeat(hits, run)[:size].reshape(shape)

    def make_indices(self, dims: tuple[int, ...] | None = None, depth: int = 1) -> Array:
        """Indices into `depth` axes, from the row's axis on. `dims` overrides the row's shape."""
        dims, axis = dims or self.index_shape, int(self.axis)
        stored = (*dims[:-1], 1) if self.draw == "repeated" else dims
        drawn = generator.indices(self.draw, stored, self.shape[axis : axis + depth])
        indices = drawn.astype(self.index_type).reshape(stored)
        return indices if stored == dims else np.broadcast_to(indices, dims)


@dataclasses.dataclass(frozen=True)
class Suite:
    peers: list[str]
    workloads: list[Workload]


def _dims(text: str) -> tuple[int, ...]:
    return () if text == "()" else tuple(int(part) for part in text.split("x"))


def read_suites() -> dict[str, Suite]:
    """The suites by name, in the order of the file."""
    suites: dict[str, Suite] = {}
    for line in (Path(__file__).parent.parent / "workloads.txt").read_text().splitlines():
        words = line.split()
        if line.startswith("["):
            suite = suites[words[0].strip("[]")] = Suite(words[1:], [])
        elif words and not line.startswith("#"):
            columns: list[Any] = [word for word in words if "=" not in word]
            options = dict(word.split("=") for word in words if "=" in word)
            suite.workloads.append(dataclasses.replace(Workload(*columns), options=options))
    return suites
