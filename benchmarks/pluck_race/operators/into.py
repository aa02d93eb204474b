"""Calls that write to a view of a larger buffer, or that convert floats on the way.

The workload's option `op` names the call, `out` the layout of what it writes to, and `to` the
dtype that it converts to. The peer "contiguous" is pluck writing to a contiguous array, and
"two_passes" is pluck with PyTorch's cast before or after it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.call import Call, Step
from pluck_race.idiom import Array, Idiom, Idioms, aligned
from pluck_race.operators._lookups import Codes
from pluck_race.workloads import Workload

Ways = dict[str, Callable[[], object]]
_BAG = 8  # The indices in a bag.


def _dtype(name: str) -> np.dtype[Any]:
    import ml_dtypes

    return np.dtype(getattr(ml_dtypes, name, name))


def _view(layout: str, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """A matrix in a buffer of its own, which is aligned to a cache line."""
    rows, width = shape

    def buffer(*dims: int) -> Array:
        return aligned(int(np.prod(dims)) * dtype.itemsize).view(dtype).reshape(dims)

    views: dict[str, Callable[[], Array]] = {
        "whole": lambda: buffer(rows, width),
        "columns": lambda: buffer(rows, 3 * width)[:, width : 2 * width],
        "padded": lambda: buffer(rows, width + 5)[:, :width],
        "stepped": lambda: buffer(rows, 2 * width)[:, ::2],
        "reversed": lambda: buffer(rows, width)[::-1, ::-1],
        "transposed": lambda: buffer(width, rows).T,
    }
    return views[layout]()


class Into(Step):
    """Every contender writes to the same view, except for "contiguous"."""

    def __init__(self, w: Workload) -> None:
        self.description = f"{w.options['op']} of {w.dtype} {list(w.shape)} by {w.indices}"
        self._op, self._axis = w.options["op"], int(w.axis)
        self._indices = w.make_indices()
        given, written = _dtype(w.dtype), _dtype(w.options.get("to", w.dtype))
        self._scatters = self._op in ("assign", "add")
        shape = (self._indices.size, w.shape[1]) if self._scatters else w.shape
        self._source = aligned(shape[0] * shape[1] * given.itemsize).view(given).reshape(shape)
        self._source[...] = np.random.default_rng(0).integers(-3, 4, shape, np.int8)
        self._mask = w.make_mask(w.shape[:1]) if self._op == "compress" else self._indices
        if self._op == "dequantize":
            self._codes = Codes.draw(
                np.random.default_rng(0), w.shape[0], w.shape[1], 8
            ).for_pluck()
        shape = w.shape if self._scatters else np.shape(self._by_pluck(None, self._source)())
        self._out = _view(w.options.get("out", "whole"), shape, written)
        self._contiguous = _view("whole", shape, written)
        self.reset()
        self._expected = np.array(self._by_pluck(self._contiguous, self._source)())

    def for_pluck(self) -> Callable[[], Any]:
        return self._by_pluck(self._out, self._source)

    def reset(self) -> None:
        self._out[...] = self._contiguous[...] = 0

    def is_answer(self, result: Any) -> bool:
        return any(np.array_equal(x, self._expected) for x in (self._out, self._contiguous))

    def idioms(self, peer: str) -> Idioms:
        peers.prepare("torch" if peer == "two_passes" else peer)
        return (Idiom(name, call) for name, call in getattr(self, f"_{peer}_ways")().items())

    def _by_pluck(self, out: Any, source: Array) -> Callable[[], Any]:
        ids, axis, mask = self._indices, self._axis, self._mask
        dtype = None if out is None or out.dtype == source.dtype else out.dtype
        bags = ids.reshape(-1, _BAG) if self._op == "bags" else ids
        return {
            "gather": lambda: pluck.gather(source, ids, axis, out=out, dtype=dtype),
            "elements": lambda: pluck.gather_elements(source, ids, axis, out=out),
            "compress": lambda: pluck.compress(source, mask, 0, out=out),
            "bags": lambda: pluck.gather_reduce(source, bags, out=out),
            "dequantize": lambda: pluck.gather_dequantize(self._codes, ids, out=out),
            "assign": lambda: pluck.scatter(out, ids, source, out=out),
            "add": lambda: pluck.scatter(out, ids, source, reduce="add", out=out),
        }[self._op]

    def _contiguous_ways(self) -> Ways:
        return {"out": self._by_pluck(self._contiguous, self._source)}

    def _two_passes_ways(self) -> Ways:
        source, out = self._source, self._out
        if self._scatters:
            between = _view("whole", source.shape, out.dtype)
            (to, start), move = peers.tensors(between, source), self._by_pluck(out, between)
            return {"cast, scatter": lambda: (to.copy_(start), move())}
        between = _view("whole", out.shape, source.dtype)
        (to, start), move = peers.tensors(out, between), self._by_pluck(between, source)
        return {"gather, cast": lambda: (move(), to.copy_(start))}

    def _numpy_ways(self) -> Ways:
        out, source, ids, axis = self._out, self._source, self._indices, self._axis
        ways: dict[str, Ways] = {
            "gather": {"take, assign": lambda: np.copyto(out, source.take(ids, axis), "unsafe")},
            "elements": {"assign": lambda: np.copyto(out, np.take_along_axis(source, ids, axis))},
            "compress": {"assign": lambda: np.copyto(out, source.compress(self._mask, 0))},
            "assign": {"setitem": lambda: out.__setitem__(ids, source)},
            "add": {"add.at": lambda: np.add.at(out, ids, source)},
        }
        if out.dtype == source.dtype:
            ways["gather"]["take"] = lambda: source.take(ids, axis, out, "wrap")
        return ways.get(self._op, {})

    def _torch_ways(self) -> Ways:
        import torch

        out, source, ids, mask = peers.tensors(self._out, self._source, self._indices, self._mask)
        axis, bag = self._axis, torch.nn.functional.embedding_bag
        ways: dict[str, Ways] = {
            "gather": {"index_select, copy_": lambda: out.copy_(source.index_select(axis, ids))},
            "elements": {"gather": lambda: torch.gather(source, axis, ids, out=out)},
            "compress": {"index, copy_": lambda: out.copy_(source[mask])},
            "bags": {"bag, copy_": lambda: out.copy_(bag(ids.view(-1, _BAG), source, mode="sum"))},
            "assign": {
                "index_copy_": lambda: out.index_copy_(0, ids, source.to(out.dtype)),
                "index_put_": lambda: out.index_put_((ids,), source.to(out.dtype)),
            },
            "add": {"index_add_": lambda: out.index_add_(0, ids, source)},
        }
        if out.dtype == source.dtype:
            ways["gather"]["index_select"] = lambda: torch.index_select(source, axis, ids, out=out)
        return ways.get(self._op, {})


def build(w: Workload) -> Call:
    return Into(w)
