"""One way in which a contender can do a workload."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclasses.dataclass(frozen=True)
class Idiom:
    name: str
    call: Callable[[], Any]
    reuses_output: bool = False
    # In the main suite, turns the result of `call` into the values, or [rank, N] coordinates.
    to_numpy: Callable[[Any], Array] = np.asarray


Idioms = Iterator[Idiom]


def aligned(size: int) -> Array:
    """`size` bytes that are aligned to 64 bytes and already paged in."""
    raw = np.ones(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size]


def output_like(expected: Array) -> Array:
    """A buffer for an idiom that reuses its output."""
    return aligned(expected.nbytes).view(expected.dtype).reshape(expected.shape)
