"""The peers' idioms for a scatter. What follows from the shapes alone is prepared beforehand."""

import math
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pluck_race.arithmetic import row_numbers
from pluck_race.idiom import Idiom
from pluck_race.peers import bound_node
from pluck_race.scatter_call import UFUNCS, ScatterCall
from pluck_race.workloads import Array

# Each updates the destination that it is given, in place.
Writers = dict[str, Callable[[Any], object]]


def idioms(peer: str, call: ScatterCall, threads: int) -> Iterator[Idiom]:
    """Raises ValueError if the peer cannot hold the inputs."""
    if peer == "onnxruntime":
        yield from _onnxruntime(call, threads)
        return
    data, copy, writers = _numpy(call) if peer == "numpy" else _torch(call, threads)

    def idiom(name: str, write: Callable[[Any], object]) -> Idiom:
        def in_place() -> Any:
            write(data)
            return data

        def on_a_copy() -> Any:
            result = copy()
            write(result)
            return result

        return Idiom(name, in_place if call.in_place else on_a_copy)

    yield from (idiom(name, write) for name, write in writers.items())


def _repaired(call: ScatterCall, indices: Any, wraps_negatives: bool) -> Callable[[], Any]:
    """Indices that the peer takes, as part of its work."""
    size = call.start.shape[call.axis]
    if call.mode == "clip":
        return lambda: indices.clip(0, size - 1)
    if call.mode == "wrap" or (call.negative and not wraps_negatives):
        return lambda: indices % size
    return lambda: indices


def _numpy(call: ScatterCall) -> tuple[Array, Callable[[], Array], Writers]:
    data, selector, updates, axis = call.data, call.selector, call.updates, call.axis
    at = _repaired(call, selector, wraps_negatives=True)
    before = (slice(None),) * axis
    put: Any = np.ndarray.__setitem__ if call.reduce == "none" else UFUNCS[call.reduce].at
    key = call.key(selector)
    writers: Writers = {}
    if call.mode == "error":
        index = key[0] if len(key) == 1 else key
        writers["indexing"] = lambda to: put(to, index, updates)
    else:
        writers["indexing"] = lambda to: put(to, (*before, at()), updates)
    if call.operator == "masked_scatter":
        rows = (-1, *data.shape[selector.ndim :])
        writers["nonzero, indexing"] = lambda to: put(
            to.reshape(rows), selector.ravel().nonzero()[0], updates
        )
        if selector.ndim == data.ndim and updates.ndim == 0:
            writers["putmask"] = lambda to: np.putmask(to, selector, updates)
            writers["copyto"] = lambda to: np.copyto(to, updates, where=selector)
        elif selector.ndim == data.ndim:
            writers["place"] = lambda to: np.place(to, selector, updates)
    elif call.operator == "scatter_nd" and not call.negative:
        rows = (-1, *data.shape[len(key) :])
        writers["row numbers"] = lambda to: put(
            to.reshape(rows),
            row_numbers([k.astype(np.intp, copy=False) for k in key], data.shape),
            updates,
        )
    elif call.operator == "scatter_elements" and not call.negative:
        # Only a flat index reaches the fast path of ufunc.at.
        step = math.prod(data.shape[axis + 1 :])
        bases = np.arange(data.size).reshape(data.shape).take([0], axis)
        writers["flat positions"] = lambda to: put(
            to.reshape(-1),
            (bases + selector.astype(np.intp, copy=False) * step).ravel(),
            updates.ravel(),
        )
    elif data.ndim == 1 and call.reduce == "none":
        mode: Any = "raise" if call.mode == "error" else call.mode
        writers["put"] = lambda to: to.put(selector, updates, mode)
    return data, data.copy, writers


def _torch(call: ScatterCall, threads: int) -> tuple[Any, Callable[[], Any], Writers]:
    import torch

    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    warnings.filterwarnings("ignore", "index_reduce.. is in beta")
    with warnings.catch_warnings(action="ignore"):  # Read-only arrays are only read.
        data, selector, updates = map(torch.from_numpy, (call.data, call.selector, call.updates))

    def copy() -> Any:
        return data.clone(memory_format=torch.contiguous_format)

    if call.operator != "masked_scatter":
        return data, copy, _torch_by_indices(call, data, selector, updates)
    rows = (-1, *data.shape[selector.dim() :])
    wide = selector.reshape(*selector.shape, *[1] * (len(rows) - 1))
    writers: Writers = {"index_put_": lambda to: to.index_put_((selector,), updates)}
    if updates.dim() == 0:
        writers["masked_fill_"] = lambda to: to.masked_fill_(wide, updates)
    else:
        writers["masked_scatter_"] = lambda to: to.masked_scatter_(wide, updates)
        writers["nonzero, index_copy_"] = lambda to: to.view(rows).index_copy_(
            0, selector.reshape(-1).nonzero().view(-1), updates
        )
    return data, copy, writers


def _torch_by_indices(call: ScatterCall, data: Any, selector: Any, updates: Any) -> Writers:
    import torch

    axis, reduce = call.axis, call.reduce
    how = {"add": "sum", "mul": "prod", "min": "amin", "max": "amax"}.get(reduce)

    def by_elements(to: Any, index: Any, values: Any) -> object:
        if reduce == "add":
            return to.scatter_add_(axis, index, values)
        return (
            to.scatter_reduce_(axis, index, values, how)
            if how
            else to.scatter_(axis, index, values)
        )

    def by_rows(to: Any, index: Any, values: Any) -> object:
        if reduce == "add":
            return to.index_add_(axis, index, values)
        return (
            to.index_reduce_(axis, index, values, how)
            if how
            else to.index_copy_(axis, index, values)
        )

    def at() -> Any:
        return _repaired(call, selector.long(), wraps_negatives=False)()

    if call.operator == "scatter_elements":
        writers: Writers = {
            "scatter_": lambda to: by_elements(to, at(), updates.expand(selector.shape))
        }
        if selector.dim() == 2 and axis == 0 and selector.stride(1) == 0:
            writers["index_add_ and its kin"] = lambda to: by_rows(to, at()[:, 0], updates)
        return writers

    depth = selector.shape[-1] if call.operator == "scatter_nd" else 1
    picks = selector.shape[:-1] if call.operator == "scatter_nd" else selector.shape
    before, after = data.shape[:axis], data.shape[axis + depth :]
    values = updates.expand(*before, *picks, *after).reshape(*before, -1, *after)
    table, column = (*before, -1, *after), (*[1] * axis, -1, *[1] * len(after))
    sizes = torch.tensor(data.shape[:depth])

    def rows() -> Any:
        if call.operator == "scatter":
            return at().reshape(-1)
        wide = selector.long() % sizes if call.negative else selector.long()
        return row_numbers(wide.unbind(-1), data.shape).reshape(-1)

    writers = {
        "index_add_ and its kin": lambda to: by_rows(to.view(table), rows(), values),
        "scatter_": lambda to: by_elements(
            to.view(table), rows().view(column).expand(values.shape), values
        ),
    }
    if reduce in ("none", "add") and axis == 0 and call.mode == "error":
        writers["index_put_"] = lambda to: to.index_put_(
            selector.long().unbind(-1) if call.operator == "scatter_nd" else (selector.long(),),
            updates,
            reduce == "add",
        )
    if updates.dim() == 0 and reduce == "none":
        writers["index_fill_"] = lambda to: to.view(table).index_fill_(axis, rows(), updates)
    return writers


def _onnxruntime(call: ScatterCall, threads: int) -> Iterator[Idiom]:
    """Its output is bound to its input, which spares it the copy."""
    from onnx import helper

    if call.operator == "masked_scatter" or not call.in_place or call.mode != "error":
        return
    indices = np.ascontiguousarray(call.selector, np.int64)
    if call.operator == "scatter_elements":
        node = helper.make_node("ScatterElements", list("diu"), ["out"], axis=call.axis)
    else:
        node = helper.make_node("ScatterND", list("diu"), ["out"])
        indices = indices[..., None] if call.operator == "scatter" else indices
    node.attribute.append(helper.make_attribute("reduction", call.reduce))
    feeds = {"d": call.data, "i": indices, "u": np.ascontiguousarray(call.updates)}
    yield bound_node(node, feeds, call.data, threads)
