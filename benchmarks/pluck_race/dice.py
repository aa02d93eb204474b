"""Draws calls at random. A call depends only on the seed, its operator and its number."""

import dataclasses
import math
import zlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from pluck_race.call import Call
from pluck_race.operators._lookups import Codes, LookupCall
from pluck_race.scatter_call import ScatterCall
from pluck_race.workloads import Array

READERS = (
    "gather",
    "gather_elements",
    "gather_nd",
    "nonzero",
    "count_nonzero",
    "compress",
    "find_where",
    "count_where",
    "compress_where",
)
SCATTERS = ("scatter", "scatter_elements", "scatter_nd", "masked_scatter")
LOOKUPS = ("gather_reduce", "gather_dequantize")
OPERATORS = (*READERS, *SCATTERS, *LOOKUPS)
LAYOUTS = ("contiguous", "sliced", "stepped", "reversed", "transposed", "broadcast")
MODES = ("error", "clip", "wrap", "fill")
SMALLEST, LARGEST = 100, 4_000_000  # Elements of the data. No output is much larger.

# A choice that is listed twice is twice as likely.
_ORDERED_TYPES = (
    "uint8",
    "int8",
    "float16",
    "int16",
    "int32",
    "int64",
    "float64",
    *["float32"] * 4,
)
_TYPES = (*_ORDERED_TYPES, "bool", "complex128")
_INDEX_TYPES = (*["int64"] * 5, "int32", "int32", "uint32", "int16", "uint16", "int8", "uint8")
_DENSITIES = (0.001, 0.01, 0.1, 0.3, 0.5, 0.9, 0.99)

AnyCall = Call | ScatterCall | LookupCall
Shape = Sequence[int]
T = TypeVar("T")


def draw(seed: int, operator: str, number: int) -> AnyCall:
    dice = _Dice(np.random.default_rng([seed, zlib.crc32(operator.encode()), number]))
    match operator:
        case "gather":
            return _gather(dice)
        case "gather_elements":
            return _gather_elements(dice)
        case "gather_nd":
            return _gather_nd(dice)
        case "gather_reduce" | "gather_dequantize":
            return _lookup(dice, operator)
        case "compress":
            return _compress(dice)
        case "nonzero" | "count_nonzero":
            return _nonzero(dice, operator)
    return _scatter(dice, operator) if "scatter" in operator else _where(dice, operator)


@dataclasses.dataclass
class _Dice:
    """Makes the choices, and notes them for the call's description."""

    rng: np.random.Generator
    notes: list[str] = dataclasses.field(default_factory=list)

    def choose(self, choices: Sequence[T]) -> T:
        return choices[int(self.rng.integers(len(choices)))]

    def noted(self, label: str, choices: Sequence[T]) -> T:
        choice = self.choose(choices)
        self.notes.append(f"{label} {choice}")
        return choice

    def log_uniform(self, low: float, high: float) -> int:
        low = max(1, low)
        return round(low * math.pow(max(low, high) / low, self.rng.random()))

    def shape(self) -> list[int]:
        size = self.log_uniform(SMALLEST, LARGEST)
        shares = self.rng.dirichlet([1] * self.choose((1, 2, 2, 3, 4)))
        dims: list[int] = []
        # The largest dimension comes last, and makes up for the rounding of the others.
        for share in sorted(shares)[:-1]:
            dims.append(max(2, round(size**share)))
        dims.append(max(2, size // math.prod(dims)))
        return [int(dim) for dim in self.rng.permutation(dims)]

    def tensor(
        self, role: str, shape: Shape, make: Callable[[Shape], Array], plain: float = 0.5
    ) -> Array:
        """Values from `make`: contiguous with the probability `plain`, else in another layout."""
        others = LAYOUTS[1:] if len(shape) > 1 else ("stepped", "reversed")
        layout = "contiguous" if self.rng.random() < plain else self.choose(others)
        # The last dimension of indices can be a tuple, whose parts must not be repeated.
        axis = self.choose(range(len(shape) - (layout == "broadcast" and role == "tuples")))
        if layout == "broadcast":
            array = np.broadcast_to(make([*shape[:axis], 1, *shape[axis + 1 :]]), shape)
        else:
            values = make(shape)
            array = self._room(layout, shape, axis, values.dtype)
            array[...] = values
        strides = "" if layout == "contiguous" else f" with strides {list(array.strides)}"
        self.notes.append(f"{role} {array.dtype}{list(shape)} {layout}{strides}")
        return array

    def _room(self, layout: str, shape: Shape, axis: int, dtype: Any) -> Array:
        dims, key = list(shape), [slice(None)] * len(shape)
        match layout:
            case "sliced":
                axis, margin = max(axis, 1), self.choose(range(1, 9))
                dims[axis] += margin
                key[axis] = slice(margin, None)
            case "stepped":
                step = self.choose((2, 3))
                dims[axis] *= step
                key[axis] = slice(None, None, step)
            case "reversed":
                key[axis] = slice(None, None, -1)
            case "transposed":
                order = self.rng.permutation(len(shape))
                if list(order) == sorted(order):
                    order = order[::-1]
                return np.zeros([shape[k] for k in order], dtype).transpose(np.argsort(order))
        return np.zeros(dims, dtype)[tuple(key)]

    def data(self, plain: float = 0.5) -> Array:
        dtype = self.choose(_TYPES)
        end = 2 if dtype == "bool" else 128
        return self.tensor(
            "data",
            self.shape(),
            lambda s: self.rng.integers(0, end, s, np.uint8).astype(dtype),
            plain,
        )

    def hits(self) -> Callable[[Shape], Array]:
        """What makes masks of one density and length of run."""
        density = self.noted("density", _DENSITIES)
        run = self.noted("runs of", (1, 1, 1, 8, 100))

        def make(shape: Shape) -> Array:
            size = math.prod(shape)
            starts = self.rng.random(size // run + 1, np.float32) < density
            return starts.repeat(run)[:size].reshape(shape)

        return make

    def indices(self, shape: Shape, sizes: Shape, mode: str = "error") -> tuple[Array, bool]:
        """Indices for one axis, or tuples for several; and whether they count from the end."""
        # Clip takes a negative index to be outside.
        kinds = ("uniform", "uniform", "sorted", "zipf", *["negative"] * (mode != "clip"))
        kind = self.noted("draw", kinds)
        low = -max(sizes) if kind == "negative" else 0
        high = max(sizes) * (1 if mode == "error" else 2) - 1
        dtype = self.choose(
            [t for t in _INDEX_TYPES if np.iinfo(t).min <= low and high <= np.iinfo(t).max]
        )

        def make(dims: Shape) -> Array:
            count, rows = math.prod(dims) // len(sizes), math.prod(sizes)
            flat = self.rng.integers(0, rows, count)
            if kind == "sorted":
                flat.sort()
            elif kind == "zipf":
                ranks = ((rows + 1) ** self.rng.random(count)).astype(np.int64) - 1
                flat = self.rng.permutation(rows)[ranks]
            values = np.stack(np.unravel_index(flat, sizes), -1)
            if kind == "negative":
                values -= (self.rng.random(values.shape) < 0.5) * np.array(sizes)
            if mode != "error":
                outside = self.rng.random(count) < 0.1
                values[outside, 0] = flat[outside] + rows
            return values.astype(dtype).reshape(dims)

        role = "tuples" if len(sizes) > 1 else "indices"
        return self.tensor(role, shape, make, plain=0.8), kind == "negative"

    def picks(self, rows: int, data: Array) -> list[int]:
        """The dimensions of how many to pick among `rows`: from few of them to each many times."""
        count = self.log_uniform(rows / 100, rows * min(100, LARGEST / data.size))
        if count < 4 or self.rng.random() < 0.75:
            return [count]
        lines = self.log_uniform(2, count / 2)
        return [lines, count // lines]

    def call(self, operator: str, data: Array, **options: Any) -> Call:
        return Call(operator, "; ".join(self.notes), data, **options)


def _gather(dice: _Dice) -> Call:
    data = dice.data()
    axis = dice.noted("axis", range(data.ndim))
    batch_dims = dice.noted("batch_dims", (0, 0, 0, dice.choose(range(axis + 1)), axis))
    mode = dice.noted("mode", ("error",) * 4 + MODES)
    shape = [*data.shape[:batch_dims], *dice.picks(data.shape[axis], data)]
    indices, negative = dice.indices(shape, [data.shape[axis]], mode)
    options = {"axis": axis, "batch_dims": batch_dims, "mode": mode, "negative": negative}
    return dice.call("gather", data, selector=indices, **options)


def _gather_elements(dice: _Dice) -> Call:
    data = dice.data()
    axis = dice.noted("axis", range(data.ndim))
    shape, size = list(data.shape), data.shape[axis]
    shape[axis] = dice.choose((size, math.prod(dice.picks(size, data))))
    indices, negative = dice.indices(shape, [size])
    return dice.call("gather_elements", data, selector=indices, axis=axis, negative=negative)


def _gather_nd(dice: _Dice) -> Call:
    data = dice.data()
    batch_dims = dice.noted("batch_dims", (0, 0, dice.choose(range(data.ndim))))
    sizes = data.shape[batch_dims : dice.choose(range(batch_dims, data.ndim)) + 1]
    shape = [*data.shape[:batch_dims], *dice.picks(math.prod(sizes), data), len(sizes)]
    indices, negative = dice.indices(shape, sizes)
    return dice.call("gather_nd", data, selector=indices, batch_dims=batch_dims, negative=negative)


def _compress(dice: _Dice) -> Call:
    data = dice.data()
    axis = dice.noted("axis", (None, *range(data.ndim)))
    shape = data.shape if axis is None else [data.shape[axis]]
    condition = dice.tensor("condition", shape, dice.hits(), plain=0.8)
    return dice.call("compress", data, selector=condition, axis=axis)


def _layout(dice: _Dice, operator: str) -> str:
    if operator not in ("nonzero", "find_where"):
        return "numpy"
    return dice.noted("coordinates", ("numpy", "onnx", "torch", "flat"))


def _nonzero(dice: _Dice, operator: str) -> Call:
    dtype, hits = dice.choose(("bool", dice.choose(_TYPES))), dice.hits()
    data = dice.tensor("data", dice.shape(), lambda shape: hits(shape).astype(dtype))
    return dice.call(operator, data, layout=_layout(dice, operator))


def _where(dice: _Dice, operator: str) -> Call:
    dtype, hits, value = dice.choose(_ORDERED_TYPES), dice.hits(), 50
    # How far from the value a hit lies, and how far a miss.
    offsets = {"==": (0, 1), "!=": (1, 0), "<": (-1, 0), "<=": (0, 1), ">": (1, 0), ">=": (0, -1)}
    comparison = dice.noted(f"against {value} by", list(offsets))
    hit, miss = (np.array(value + offset, dtype) for offset in offsets[comparison])
    data = dice.tensor("data", dice.shape(), lambda shape: np.where(hits(shape), hit, miss))
    layout = _layout(dice, operator)
    return dice.call(operator, data, comparison=comparison, value=value, layout=layout)


def _scatter(dice: _Dice, operator: str) -> ScatterCall:
    in_place = dice.noted("in place", (True, True, False))
    data = dice.data(plain=1 if in_place else 0.7)
    axis, reduce, mode, negative = 0, "none", "error", False
    if operator != "masked_scatter":
        orders = () if data.dtype.kind == "c" else ("min", "max")
        reduce = dice.noted("reduce", ("none", "none", "add", "add", "add", "mul", *orders))
    if operator in ("scatter", "scatter_elements"):
        axis = dice.noted("axis", range(data.ndim))
    size, depth = data.shape[axis], dice.choose(range(data.ndim)) + 1
    if operator == "scatter":
        mode = dice.noted("mode", (*["error"] * 6, "clip", "wrap"))
        selector, negative = dice.indices(dice.picks(size, data), [size], mode)
        picked = [*data.shape[:axis], *selector.shape, *data.shape[axis + 1 :]]
    elif operator == "scatter_elements":
        picked = list(data.shape)
        picked[axis] = dice.choose((size, math.prod(dice.picks(size, data))))
        selector, negative = dice.indices(picked, [size])
    elif operator == "scatter_nd":
        sizes = data.shape[:depth]
        selector, negative = dice.indices([*dice.picks(math.prod(sizes), data), depth], sizes)
        picked = [*selector.shape[:-1], *data.shape[depth:]]
    else:
        rank = dice.choose((depth, data.ndim))
        selector = dice.tensor("mask", data.shape[:rank], dice.hits(), plain=0.8)
        picked = [int(selector.sum()), *data.shape[rank:]]

    # Products of these neither overflow nor vanish, however often a call is repeated.
    choices = np.array([-1, 1] if reduce == "mul" else [0, 1, 2]).astype(data.dtype)
    if dice.noted("one update", (*[False] * 5, True)) or 0 in picked:
        updates = np.array(choices[1])
    else:
        updates = dice.tensor("updates", picked, lambda s: dice.rng.choice(choices, s), plain=0.8)
    options = (axis, reduce, mode, negative, in_place)
    return ScatterCall(operator, "; ".join(dice.notes), data, selector, updates, *options)


def _lookup(dice: _Dice, operator: str) -> LookupCall:
    width = dice.choose((dice.log_uniform(1, 2000), 1 << dice.choose(range(2, 11))))
    rows = dice.log_uniform(10, 4 * LARGEST / width)
    picks = dice.log_uniform(4, LARGEST / max(width, 8))

    def small(shape: Shape) -> Array:  # Their sums are exact, in any order.
        return dice.rng.integers(-2, 3, shape, np.int8).astype(dtype)

    table: Array | Codes
    if operator == "gather_dequantize" or dice.choose(range(3)) == 0:
        dtype, bits = "float32", dice.noted("bits", (8, 8, 4, 4, 2))
        width = -(-width * bits // 8) * 8 // bits
        table = Codes.draw(dice.rng, rows, width, bits, dice.noted("block", (0, 0, 32, 128)))
        dice.notes.append(f"table {[rows, width]}")
    else:
        dtype = dice.choose(("float32", "float32", "float32", "float16", "float64"))
        table = dice.tensor("table", (rows, width), small, plain=0.8)
    index_type = dice.noted("indices", ("int64", "int64", "int32"))
    if operator == "gather_dequantize":
        indices = dice.rng.integers(0, rows, picks).astype(index_type)
        return LookupCall(operator, "; ".join([*dice.notes, f"{picks} rows"]), table, indices)

    length = dice.log_uniform(1, min(picks, 500))
    indices = dice.rng.integers(0, rows, (picks // length, length)).astype(index_type)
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
    return LookupCall(
        operator, "; ".join(dice.notes), table, indices, offsets, reduce, weights, padding
    )
