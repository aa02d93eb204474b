"""top_k: the best k elements along an axis, and their indices."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Array, Idiom, Idioms
from pluck_race.operators._ranks import drawn_input, graph_idioms, listed_input
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    x, axis = drawn_input(dice)
    k = dice.noted("k", [dice.log_uniform(1, x.shape[axis] / 16)])
    largest, is_sorted = (dice.noted(name, (True, True, False)) for name in ("largest", "sorted"))
    return TopK(dice.description(), x, k, axis, largest, is_sorted)


def build(w: Workload) -> Call:
    """The row's indices are k. It may have the options sorted=no and magnitude=yes."""
    x, description = listed_input(w)
    flags = w.options.get("sorted") != "no", "magnitude" in w.options
    return TopK(f"{description}; k {w.indices}", x, int(w.indices), int(w.axis), True, *flags)


@dataclasses.dataclass
class TopK(Call):
    description: str
    x: Array
    k: int
    axis: int
    largest: bool
    sorted: bool
    magnitude: bool = False

    def for_pluck(self) -> Callable[[], Any]:
        function, x, k, axis = pluck.top_k, self.x, self.k, self.axis
        largest, is_sorted, magnitude = self.largest, self.sorted, self.magnitude
        return lambda: function(x, k, axis, largest=largest, sorted=is_sorted, magnitude=magnitude)

    def _keys(self, x: Array) -> Array:
        """They fall as the elements get better."""
        keys = np.abs(x) if self.magnitude else x
        if not self.largest:
            return keys
        return ~keys if keys.dtype.kind in "iu" else -keys

    def _exact_keys(self, x: Array) -> Array:
        return self._keys(x if x.dtype.kind in "iuf" else x.astype(np.float32))

    def answer(self) -> Array:
        """The keys of the best elements, in order."""
        return np.sort(self._exact_keys(self.x), self.axis).take(range(self.k), self.axis)

    def is_answer(self, result: Any) -> bool:
        """Only the indices are judged, and a peer may choose any of equal elements."""
        indices = np.asarray(result[1]).astype(np.intp)
        keys = self._exact_keys(np.take_along_axis(self.x, indices, self.axis))
        are_distinct = bool(np.diff(np.sort(indices, self.axis), axis=self.axis).all())
        in_order = keys if self.sorted else np.sort(keys, self.axis)
        return are_distinct and np.array_equal(in_order, self.expected)

    def numpy_idioms(self) -> Idioms:
        x, k, axis, step = self.x, self.k, self.axis, -1 if self.largest else 1
        before = (slice(None),) * axis
        best = (*before, slice(-k, None) if self.largest else slice(k))

        def with_values(indices: Array) -> tuple[Array, Array]:
            return np.take_along_axis(x, indices, axis), indices

        def partition() -> tuple[Array, Array]:
            keys = np.abs(x) if self.magnitude else x
            indices = keys.argpartition(-k if self.largest else k - 1, axis)[best]
            if self.sorted and k > 1:
                order = np.take_along_axis(keys, indices, axis).argsort(axis)
                indices = np.take_along_axis(
                    indices, np.flip(order, axis) if step < 0 else order, axis
                )
            return with_values(indices)

        yield Idiom("argpartition", partition)
        if self.magnitude:
            return
        if 4 * k >= x.shape[axis] or x.shape[axis] <= 256:
            from_best = (*before, slice(None, step * k - (step < 0), step))
            yield Idiom("argsort", lambda: with_values(x.argsort(axis)[from_best]))
        if k == 1:
            find = x.argmax if self.largest else x.argmin
            yield Idiom("argmax", lambda: with_values(find(axis, keepdims=True)))

    def torch_idioms(self) -> Idioms:
        (x,), k, axis = peers.tensors(self.x), self.k, self.axis
        largest, is_sorted = self.largest, self.sorted

        def by_magnitude() -> tuple[Any, Any]:
            indices = x.abs().topk(k, axis, largest, is_sorted)[1]
            return x.gather(axis, indices), indices

        if self.magnitude:
            yield Idiom("abs, topk, gather", by_magnitude)
            return
        yield Idiom("topk", lambda: x.topk(k, axis, largest, is_sorted))
        if k == 1:
            find = x.max if largest else x.min
            yield Idiom("max", lambda: find(axis, keepdim=True))

    def _graph_idioms(self, peer: str) -> Idioms:
        from onnx import helper

        flags = {"axis": self.axis, "largest": int(self.largest), "sorted": int(self.sorted)}
        nodes = [helper.make_node("TopK", ["x", "k"], ["values", "indices"], **flags)]
        if self.magnitude:
            nodes = [
                peers.node("Abs", ["x"], "sizes"),
                helper.make_node("TopK", ["sizes", "k"], ["best", "indices"], **flags),
                peers.node("GatherElements", ["x", "indices"], "values", axis=self.axis),
            ]
        k = np.array([self.k])
        return graph_idioms(peer, nodes, self.x, {"values": self.x, "indices": k}, k=k)

    def onnxruntime_idioms(self) -> Idioms:
        return self._graph_idioms("onnxruntime")

    def openvino_idioms(self) -> Idioms:
        return self._graph_idioms("openvino")
