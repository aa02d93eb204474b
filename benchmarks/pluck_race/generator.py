"""The random numbers that workloads.txt specifies. workloads.cc makes the same ones."""

import numpy as np
from numpy.typing import NDArray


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
    """From 0 up to, but not including, 1."""
    return (bits(stream, count) >> np.uint64(40)).astype(np.float64) / 2**24


def shuffled(size: int) -> NDArray[np.intp]:
    return np.argsort(bits(1, size))
