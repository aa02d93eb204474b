"""One call of the main suite, which also races reused outputs and the memory limit."""

import abc
import dataclasses
import functools
import math
from typing import ClassVar

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.idiom import Array, Idiom, Idioms, output_like

LINE = 64  # The bytes of a cache line.


@dataclasses.dataclass
class MainCall(abc.ABC):
    """As in a Call, a peer's idioms come from a method that is named after the peer.

    The methods here suit an operator that is called as `function(data, selector, axis)`.
    """

    function: ClassVar[str]  # The operator's name in pluck.
    onnx: ClassVar[tuple[str, str]]  # Its name in ONNX, and the attribute that `axis` sets.

    data: Array
    selector: Array  # The indices or the condition. An operator with neither has the data here.
    axis: int = 0
    layout: str = "onnx"  # The layout of coordinates; or "tensors", to give pluck PyTorch tensors.

    @abc.abstractmethod
    def select(self, data: Array) -> Array:
        """The right result if `data` were the data, by NumPy's plainest idiom."""

    @functools.cached_property
    def expected(self) -> Array:
        return self.select(self.data)

    def idioms(self, peer: str) -> Idioms:
        peers.prepare(peer)
        yield from getattr(self, f"{peer}_idioms", tuple)()

    def pluck_idioms(self) -> Idioms:
        data, selector, axis, out = self.data, self.selector, self.axis, self.pluck_output()
        if self.layout == "tensors":
            data, selector, out = peers.tensors(data, selector, out)
        function = getattr(pluck, self.function)
        yield Idiom("allocating", lambda: function(data, selector, axis))
        yield Idiom("out=", lambda: function(data, selector, axis, out=out), reuses_output=True)

    def pluck_output(self) -> Array:
        return output_like(self.expected)

    def onnx_model(self) -> tuple[bytes, dict[str, Array]]:
        """A serialised model that makes the call, and the model's inputs."""
        feeds = {"data": self.data, "selector": np.array(self.selector, order="C")}
        node = peers.node(self.onnx[0], list(feeds), **{self.onnx[1]: self.axis})
        return peers.model([node], feeds, self.expected), feeds

    def onnxruntime_idioms(self) -> Idioms:
        return peers.onnxruntime_idioms(*self.onnx_model(), output_like(self.expected))

    def openvino_idioms(self) -> Idioms:
        return peers.openvino_idioms(*self.onnx_model())

    def picked_rows(self) -> tuple[Array, int] | None:
        """If the call copies rows of one table: their numbers, and how many axes select a row."""
        return None

    def touched_bytes(self) -> int:
        """The bytes that any method must read: the selector, and whole cache lines of the data."""
        lines: Array = np.arange(
            self.data.size, dtype=np.uint32 if self.data.nbytes < 2**32 else np.int64
        )
        lines *= self.data.itemsize
        lines //= LINE
        touched = np.zeros(self.data.nbytes // LINE + 1, bool)
        touched[self.select(lines.reshape(self.data.shape))] = True
        stored = math.prod(
            n for n, step in zip(self.selector.shape, self.selector.strides, strict=True) if step
        )
        return min(self.data.nbytes, LINE * int(touched.sum())) + stored * self.selector.itemsize
