"""One call of an operator: what a random draw or a listed workload gives the race to time."""

import abc
import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pluck_race import peers
from pluck_race.idiom import Array, Idiom, Idioms


class Call(abc.ABC):
    """The inputs of a call, its answer, and each contender's ways to compute the answer.

    A subclass gives a peer's idioms in a method that is named after the peer, such as
    `numpy_idioms`. An idiom does the work that depends on the inputs' values. Work that depends
    only on their shapes is done beforehand, and is not timed.
    """

    description: str

    @abc.abstractmethod
    def for_pluck(self) -> Callable[[], Any]:
        """A function that makes the call with pluck."""

    @abc.abstractmethod
    def answer(self) -> Array:
        """The right result, by NumPy's plainest idiom."""

    @functools.cached_property
    def expected(self) -> Array:
        return self.answer()

    def is_answer(self, result: Any) -> bool:
        """A tuple of coordinate arrays is stacked before it is compared."""
        got = np.asarray([np.asarray(row) for row in result] if type(result) is tuple else result)
        return got.dtype == self.expected.dtype and np.array_equal(got, self.expected)

    def reset(self) -> None:  # noqa: B027
        """Restores any input that the contenders write to."""

    def idioms(self, peer: str) -> Idioms:
        """Raises ValueError if the peer cannot hold the inputs, such as reversed arrays."""
        peers.prepare(peer)
        yield from getattr(self, f"{peer}_idioms", tuple)()


@dataclasses.dataclass
class Step(Call):
    """A step of a program, written out once for pluck and once for each idiom of each peer."""

    description: str
    ours: Callable[[], Any]
    # The idioms by peer and then by name. The very first idiom gives the answer.
    theirs: dict[str, dict[str, Callable[[], Any]]]
    # pluck's array and the peer's, which are compared too, for a step that works in place.
    written: tuple[Any, Any] = (None, None)

    def for_pluck(self) -> Callable[[], Any]:
        return self.ours

    def answer(self) -> Array:
        first = next(iter(next(iter(self.theirs.values())).values()))
        return np.asarray(first())

    def is_answer(self, result: Any) -> bool:
        return np.array_equal(np.asarray(result), self.answer()) and np.array_equal(*self.written)

    def idioms(self, peer: str) -> Idioms:
        # Gradients stay on, because checking them is part of pluck.torch's cost.
        peers.prepare(peer, gradients=True)
        return (Idiom(name, call) for name, call in self.theirs.get(peer, {}).items())
