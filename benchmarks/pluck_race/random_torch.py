"""PyTorch's idioms for a random call. What follows from the shapes alone is prepared beforehand."""

import math
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import torch

from pluck_race.arithmetic import row_numbers, split_positions
from pluck_race.call import COMPARISONS, Call
from pluck_race.idiom import Idiom
from pluck_race.workloads import Array


def idioms(call: Call, threads: int) -> Iterator[Idiom]:
    """Raises ValueError for a reversed input, which a tensor cannot be."""
    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    data = _tensor(call.data)
    if call.selector is None:
        return _hits(call, data)
    by_operator = {
        "gather": _gather,
        "gather_elements": _gather_elements,
        "gather_nd": _gather_nd,
        "compress": _compress,
    }
    return by_operator[call.operator](call, data, _tensor(call.selector))


def _tensor(array: Array) -> Any:
    with warnings.catch_warnings(action="ignore"):  # Read-only arrays are only read.
        return torch.from_numpy(array)


def _from_start(call: Call, indices: Any, sizes: Any) -> Any:
    """Indices that every function takes: wide, and not negative."""
    wide = indices.long()
    return wide + (wide < 0) * sizes if call.negative else wide


def _gather(call: Call, data: Any, indices: Any) -> Iterator[Idiom]:
    axis, size, out_shape = call.axis, data.shape[call.axis], call.expected.shape
    arrays, shape = call.outer_grid()
    grid = [_tensor(a) for a in arrays]
    rest = data.shape[axis + 1 :]
    ready = indices.dtype in (torch.int32, torch.int64) and not call.negative

    def inside() -> Any:
        if call.mode == "clip":
            return indices.long().clamp(0, size - 1)
        if call.mode != "error":
            return indices.long() % size
        return indices if ready else _from_start(call, indices, size)

    def idiom(name: str, pick: Callable[[], Any]) -> Idiom:
        def fill() -> Any:
            outside = (indices.long() >= size).reshape(*shape, *[1] * len(rest))
            return pick().masked_fill_(outside, 0)

        return Idiom(name, fill if call.mode == "fill" else pick)

    def for_indexing() -> Any:
        return indices.long() if call.mode == "error" else inside()

    def by_gather() -> Any:
        lines = inside().long().reshape(*shape[:axis], -1, *[1] * len(rest))
        return data.gather(axis, lines.expand(*data.shape[:axis], -1, *rest)).view(out_shape)

    yield idiom("gather", by_gather)
    if call.batch_dims:
        starts = row_numbers(grid, data.shape) * size

        def by_rows() -> Any:
            rows = (starts + inside().reshape(shape)).reshape(-1)
            return data.reshape(-1, *rest).index_select(0, rows).view(out_shape)

        yield idiom("indexing", lambda: data[(*grid, for_indexing().reshape(shape))])
        yield idiom("row numbers, index_select", by_rows)
        return
    before = (slice(None),) * axis
    yield idiom("indexing", lambda: data[(*before, for_indexing())])
    if indices.dim() == 1:
        yield idiom("index_select", lambda: data.index_select(axis, inside()))
    else:
        yield idiom(
            "index_select", lambda: data.index_select(axis, inside().reshape(-1)).view(out_shape)
        )


def _gather_elements(call: Call, data: Any, indices: Any) -> Iterator[Idiom]:
    axis, size = call.axis, data.shape[call.axis]
    yield Idiom("gather", lambda: data.gather(axis, _from_start(call, indices, size)))
    if 0 in indices.stride():
        # Converts only the indices that are stored, and broadcasts them again.
        stored = indices[tuple(slice(None if step else 1) for step in indices.stride())]
        yield Idiom(
            "expand, gather",
            lambda: data.gather(axis, _from_start(call, stored, size).expand(indices.shape)),
        )


def _gather_nd(call: Call, data: Any, indices: Any) -> Iterator[Idiom]:
    grid = [_tensor(a) for a in call.batch_grid()]
    depth, out_shape = call.batch_dims + indices.shape[-1], call.expected.shape
    sizes = torch.tensor(data.shape[call.batch_dims : depth])
    table_shape = (math.prod(data.shape[:depth]), *data.shape[depth:])

    def by_rows() -> Any:
        rows = row_numbers([*grid, *_from_start(call, indices, sizes).unbind(-1)], data.shape)
        return data.reshape(table_shape).index_select(0, rows.reshape(-1)).view(out_shape)

    yield Idiom("indexing", lambda: data[(*grid, *indices.long().unbind(-1))])
    yield Idiom("row numbers, index_select", by_rows)


def _compress(call: Call, data: Any, mask: Any) -> Iterator[Idiom]:
    axis = call.axis
    key = (*[slice(None)] * (axis or 0), mask)
    yield Idiom("indexing", lambda: data[key])
    if axis is None or data.dim() == 1:
        yield Idiom("masked_select", lambda: data.masked_select(mask))
    if axis is not None:
        yield Idiom("nonzero, index_select", lambda: data.index_select(axis, mask.nonzero()[:, 0]))


def _hits(call: Call, data: Any) -> Iterator[Idiom]:
    compare, value = COMPARISONS[call.comparison], call.value
    mask: Callable[[], Any] = (
        (lambda: data) if call.operator.endswith("nonzero") else (lambda: compare(data, value))
    )

    def flat() -> Any:
        return mask().reshape(-1).nonzero().view(-1)

    if call.operator.startswith("count"):
        yield Idiom("count_nonzero", lambda: mask().count_nonzero())
    elif call.operator == "compress_where":
        yield Idiom("indexing", lambda: data[mask()])
        yield Idiom("masked_select", lambda: data.masked_select(mask()))
    elif call.layout == "flat":
        yield Idiom("flat", flat)
    elif call.layout == "torch":
        yield Idiom("nonzero", lambda: mask().nonzero())
    elif call.layout == "onnx":
        yield Idiom("nonzero", lambda: mask().nonzero().T)
    else:
        yield Idiom("nonzero", lambda: mask().nonzero(as_tuple=True))
        yield Idiom("flat, divide", lambda: split_positions(flat(), data.shape))
