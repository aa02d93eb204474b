"""One way in which a contender can do a workload."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pluck_race.workloads import Array, Inputs


@dataclasses.dataclass(frozen=True)
class Idiom:
    name: str
    call: Callable[[], Any]
    reuses_output: bool = False
    # Turns what `call` returns into [rank, N] coordinates or the gathered values.
    to_numpy: Callable[[Any], Array] = np.asarray


# Takes the inputs, the expected output and the number of threads.
Contender = Callable[[Inputs, Array, int], Iterator[Idiom]]
