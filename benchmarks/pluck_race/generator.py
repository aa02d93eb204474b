"""The inputs that the top of workloads.txt specifies. workloads.cc makes the same ones."""

import math

import numpy as np
from numpy.typing import NDArray

from pluck_race.idiom import Array


def bits(stream: int, count: int) -> NDArray[np.uint64]:
    z = np.arange(count, dtype=np.uint64)
    z += np.uint64((stream << 40) + 1)
    z *= np.uint64(0x9E3779B97F4A7C15)
    z ^= z >> np.uint64(30)
    z *= np.uint64(0xBF58476D1CE4E5B9)
    z ^= z >> np.uint64(27)
    z *= np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return z


def units(stream: int, count: int) -> NDArray[np.float64]:
    """Uniform numbers in [0, 1)."""
    return (bits(stream, count) >> np.uint64(40)).astype(np.float64) / 2**24


def shuffled(size: int) -> NDArray[np.intp]:
    return np.argsort(bits(1, size))


def indices(draw: str, dims: tuple[int, ...], sizes: tuple[int, ...]) -> Array:
    """Index i is on an axis of size sizes[i % len(sizes)]."""
    count, n = math.prod(dims), sizes[0]
    match draw:
        case "zipf":
            ranks = (n ** units(0, count)).astype(np.int64)
            return shuffled(n)[ranks - 1]
        case "permutation":
            return shuffled(n)[np.arange(count) % n]
        case "consecutive":
            return np.arange(count) % n
        case "reversed":
            return n - 1 - np.arange(count) % n
        case "windows":
            return np.arange(dims[0])[:, None] * ((n - dims[1]) // dims[0]) + np.arange(dims[1])
    uniform = bits(0, count).reshape(-1, len(sizes)) % np.array(sizes, np.uint64)
    return np.sort(uniform, axis=None) if draw == "sorted" else uniform


def small_numbers(shape: tuple[int, ...]) -> Array:
    """float32 integers from -3 to 3. Their sums are exact, so a peer may add them in any order."""
    return np.resize(np.arange(-3, 4, dtype=np.float32), math.prod(shape)).reshape(shape)
