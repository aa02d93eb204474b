"""gather_dequantize: rows of a quantised table, as floats."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import ggml, peers
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idiom, Idioms
from pluck_race.operators._lookups import Codes, Lookup, build_codes, draw_codes, draw_sizes
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    rows, width, picks = draw_sizes(dice)
    table = draw_codes(dice, rows, width)
    index_type = dice.noted("indices", ("int64", "int64", "int32"))
    indices = dice.rng.integers(0, rows, picks).astype(index_type)
    return GatherDequantize(f"{dice.description()}; {picks} rows", table, indices)


def build(w: Workload) -> Call:
    description = f"{w.indices} {w.draw} rows of {w.dtype} {list(w.shape)}"
    if "Q" in w.dtype:
        floats = np.random.default_rng(0).standard_normal((64, w.shape[1]), np.float32)
        return OfGgml(description, ggml.GetRows(w.dtype, floats, w.shape[0], w.make_indices()))
    return GatherDequantize(description, build_codes(w), w.make_indices())


@dataclasses.dataclass
class OfGgml(Call):
    """pluck reads ggml's own tensors, and writes to ggml's own result."""

    description: str
    graph: ggml.GetRows

    def for_pluck(self) -> Callable[[], Any]:
        table = pluck.QuantizedTable.from_ggml(self.graph.rows, self.graph.type)
        indices, out = self.graph.indices, self.graph.out
        return lambda: pluck.gather_dequantize(table, indices, out=out)

    def answer(self) -> Array:
        return self.graph.planned(1)().copy()

    def reset(self) -> None:
        self.graph.out[...] = self.expected + 1

    def ggml_idioms(self) -> Idioms:
        yield Idiom("get_rows", self.graph.planned(pluck.get_num_threads()))


@dataclasses.dataclass
class GatherDequantize(Lookup):
    description: str
    table: Codes
    indices: Array

    def for_pluck(self) -> Callable[[], Any]:
        table, indices = self.table.for_pluck(), self.indices
        return lambda: pluck.gather_dequantize(table, indices)

    def answer(self) -> Array:
        return self.table.take(self.indices)

    def numpy_idioms(self) -> Idioms:
        yield Idiom("take, arithmetic", self.answer)

    def torch_idioms(self) -> Idioms:
        """Each index is a bag of its own."""
        starts = np.arange(self.indices.size + 1, dtype=self.indices.dtype)
        return self.table.torch_idioms(*peers.tensors(self.indices, starts))

    def onnxruntime_idioms(self) -> Idioms:
        table = self.table
        if table.scales is not None:
            feeds = {"codes": table.rows, "indices": self.indices, "scales": table.scales}
            sizes: dict[str, Any] = {"bits": table.bits, "block_size": table.block_size}
            node = peers.node("GatherBlockQuantized", list(feeds), domain="com.microsoft", **sizes)
            yield peers.bound_node(node, feeds, np.empty_like(self.expected))
