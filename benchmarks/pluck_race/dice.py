"""The random choices from which each operator draws its calls."""

import math
import zlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from pluck_race.idiom import Array

LAYOUTS = ("contiguous", "sliced", "stepped", "reversed", "transposed", "broadcast")
MODES = ("error", "clip", "wrap", "fill")

# A choice that is listed twice is twice as likely.
ORDERED_DTYPES = (
    "uint8",
    "int8",
    "float16",
    "int16",
    "int32",
    "int64",
    "float64",
    *["float32"] * 4,
)
DTYPES = (*ORDERED_DTYPES, "bool", "complex128")
_INDEX_TYPES = (*["int64"] * 5, "int32", "int32", "uint32", "int16", "uint16", "int8", "uint8")
_DENSITIES = (0.001, 0.01, 0.1, 0.3, 0.5, 0.9, 0.99)

Shape = Sequence[int]
T = TypeVar("T")


class Dice:
    """Makes the choices for one call, and notes them for its description.

    They depend only on the seed, the operator and the call's number. An operator that changes the
    order of its choices changes every call that it draws.
    """

    # The range of the data's number of elements. No output is much larger than the largest data.
    SMALLEST, LARGEST = 100, 4_000_000

    def __init__(self, seed: int, operator: str, number: int) -> None:
        self.rng = np.random.default_rng([seed, zlib.crc32(operator.encode()), number])
        self.notes: list[str] = []

    def description(self) -> str:
        return "; ".join(self.notes)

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
        size = self.log_uniform(self.SMALLEST, self.LARGEST)
        shares = self.rng.dirichlet([1] * self.choose((1, 2, 2, 3, 4)))
        dims: list[int] = []
        # The largest dimension is chosen last, to make up for the rounding of the others.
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
                order = self.rng.permutation(len(shape)).tolist()
                if order == sorted(order):
                    order = order[::-1]
                return np.zeros([shape[k] for k in order], dtype).transpose(*np.argsort(order))
        return np.zeros(dims, dtype)[tuple(key)]

    def data(self, plain: float = 0.5) -> Array:
        dtype = self.choose(DTYPES)
        end = 2 if dtype == "bool" else 128
        return self.tensor(
            "data",
            self.shape(),
            lambda s: self.rng.integers(0, end, s, np.uint8).astype(dtype),
            plain,
        )

    def hits(self) -> Callable[[Shape], Array]:
        """Chooses a density and a run length, and returns a function that makes such masks."""
        density = self.noted("density", _DENSITIES)
        run = self.noted("runs of", (1, 1, 1, 8, 100))

        def make(shape: Shape) -> Array:
            size = math.prod(shape)
            starts = self.rng.random(size // run + 1, np.float32) < density
            return starts.repeat(run)[:size].reshape(shape)

        return make

    def indices(self, shape: Shape, sizes: Shape, mode: str = "error") -> tuple[Array, bool]:
        """Indices for one axis, or tuples for several; and whether some may be negative."""
        # The mode "clip" treats a negative index as out of range, so it gets none.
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
        """A shape for indices into `rows` rows: from 0.01 to 100 indices for each row."""
        count = self.log_uniform(rows / 100, rows * min(100, self.LARGEST / data.size))
        if count < 4 or self.rng.random() < 0.75:
            return [count]
        lines = self.log_uniform(2, count / 2)
        return [lines, count // lines]
