"""gather_reduce: one row for each bag of a table's rows."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import ml_dtypes
import numpy as np

import pluck
from pluck_race import generator, peers
from pluck_race.call import Call
from pluck_race.dice import Dice, Shape
from pluck_race.idiom import Array, Idiom, Idioms
from pluck_race.operators._lookups import Codes, Lookup, build_codes, draw_codes, draw_sizes
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    rows, width, picks = draw_sizes(dice)

    def small(shape: Shape) -> Array:  # Sums of these values are exact, in any order.
        return dice.rng.integers(-2, 3, shape, np.int8).astype(dtype)

    table: Array | Codes
    if dice.choose(range(3)) == 0:
        dtype, table = "float32", draw_codes(dice, rows, width)
    else:
        dtype = dice.choose(("float32", "float32", "float32", "float16", "float64"))
        table = dice.tensor("table", (rows, width), small, plain=0.8)
    index_type = dice.noted("indices", ("int64", "int64", "int32"))
    length = dice.log_uniform(1, min(picks, 500))
    indices: Array = dice.rng.integers(0, rows, (picks // length, length)).astype(index_type)
    dice.notes.append(f"{len(indices)} bags of {length}")
    offsets = None
    if dice.noted("offsets", (True, True, False)):
        cuts = np.sort(dice.rng.integers(0, indices.size + 1, len(indices) - 1))
        indices, offsets = indices.ravel(), np.array([0, *cuts, indices.size], index_type)
    reduce = dice.noted("reduce", ("sum", "sum", "sum", "mean", "mean", "max", "min"))
    weighted = reduce == "sum" and dice.noted("weights", (False, False, True))
    padding = dice.noted("padding", (None, None, None, 0))
    if padding is not None:
        indices[dice.rng.random(indices.shape) < 0.3] = padding
    weights = small(indices.shape) if weighted else None
    return GatherReduce(dice.description(), table, indices, offsets, reduce, weights, padding)


def build(w: Workload) -> Call:
    table: Array | Codes
    if w.dtype.endswith("-bit"):
        table = build_codes(w)
    else:
        table = generator.small_numbers(w.shape).astype(getattr(ml_dtypes, w.dtype, w.dtype))
    (bags, length), reduce = w.index_shape, w.options.get("reduce", "sum")
    source = f"{w.draw} rows of {w.dtype} {list(w.shape)}"
    description = f"{reduce} of {bags} bags of about {length} {source}"
    lengths = 1 + (generator.units(1, bags) * (2 * length - 1)).astype(np.int64)
    if "padding_index" in w.options:
        indices, padding = w.make_indices((bags, 2 * length)), int(w.options["padding_index"])
        indices[np.arange(2 * length) >= lengths[:, None]] = padding
        return GatherReduce(description, table, indices, None, reduce, None, padding)
    offsets = np.concatenate([[0], lengths.cumsum()])
    indices = w.make_indices((offsets[-1],))
    weights = generator.small_numbers(indices.shape) if "weights" in w.options else None
    return GatherReduce(description, table, indices, offsets, reduce, weights)


@dataclasses.dataclass
class GatherReduce(Lookup):
    description: str
    table: Array | Codes
    indices: Array
    offsets: Array | None = None
    reduce: str = "sum"
    weights: Array | None = None
    padding_index: int | None = None

    def for_pluck(self) -> Callable[[], Any]:
        table: Any = self.table.for_pluck() if isinstance(self.table, Codes) else self.table
        indices, offsets = self.indices, self.offsets
        reduce: Any = self.reduce
        weights, padding = self.weights, self.padding_index
        return lambda: pluck.gather_reduce(
            table, indices, offsets, reduce=reduce, weights=weights, padding_index=padding
        )

    @functools.cached_property
    def starts(self) -> Array:
        """The offsets. For a call without offsets, each row of the indices is a bag."""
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

    def answer(self) -> Array:
        """Gathers the rows into a temporary array, and then reduces them."""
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

    def numpy_idioms(self) -> Idioms:
        yield Idiom("take, arithmetic", self.answer)
        if self.offsets is None and self.weights is None and self.padding_index is None:
            reduce = getattr(np, self.reduce)
            yield Idiom(f"take, {self.reduce}", lambda: reduce(self.rows(self.indices), -2))

    def torch_idioms(self) -> Idioms:
        import torch

        indices, starts = peers.tensors(self.indices, self.starts)
        weights = None if self.weights is None else peers.tensors(self.weights)[0].reshape(-1)
        if isinstance(self.table, Codes):
            if self.reduce == "sum" and self.padding_index is None:
                yield from self.table.torch_idioms(indices, starts, weights)
        elif self.reduce != "min":
            (table,), flat = peers.tensors(self.table), indices.reshape(-1)
            mode = ("sum", "mean", "max").index(self.reduce)
            # torch.nn.functional.embedding_bag calls this function, after checks of its own.
            arguments = (starts, False, mode, False, weights, True, self.padding_index)
            yield Idiom("embedding_bag", lambda: torch.embedding_bag(table, flat, *arguments)[0])

    def scipy_idioms(self) -> Idioms:
        """The sparse matrix is built beforehand."""
        from scipy import sparse

        table = self.table
        if isinstance(table, Codes) or table.itemsize < 4 or self.reduce in ("min", "max"):
            return
        indices, counts = self.indices.ravel(), np.diff(self.starts)
        factors = np.ones(indices.size) if self.weights is None else self.weights.ravel()
        if self.padding_index is not None:
            factors = factors * (indices != self.padding_index)
        matrix = sparse.csr_array(
            (factors, indices, self.starts), (counts.size, len(table)), table.dtype, copy=True
        )
        matrix.eliminate_zeros()
        divisors = np.maximum(np.diff(matrix.indptr), 1).astype(table.dtype)[:, None]
        yield Idiom(
            "CSR product",
            lambda: matrix @ table / divisors if self.reduce == "mean" else matrix @ table,
        )
