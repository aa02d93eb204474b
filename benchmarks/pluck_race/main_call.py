"""The idioms of NumPy, PyTorch and Arrow."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pluck_race.arithmetic import row_numbers, split_positions
from pluck_race.idiom import Idiom
from pluck_race.limits import output_like
from pluck_race.workloads import Array, Inputs


def numpy_idioms(inputs: Inputs, expected: Array, threads: int) -> Iterator[Idiom]:
    data, selector, axis = inputs.data, inputs.selector, inputs.axis
    out = output_like(expected)
    match inputs.operator:
        case "gather":
            key: Any = (*[slice(None)] * axis, selector)
            yield Idiom("take", lambda: np.take(data, selector, axis))
            yield Idiom("take method", lambda: data.take(selector, axis))
            yield Idiom(
                "take out=", lambda: data.take(selector, axis, out, "clip"), reuses_output=True
            )
            yield Idiom("indexing", lambda: data[key])
        case "compress":
            yield Idiom("indexing", lambda: data[selector])
            yield Idiom("compress", lambda: data.compress(selector, axis))
            yield Idiom(
                "take out=",
                lambda: data.take(selector.nonzero()[0], axis, out, "clip"),
                reuses_output=True,
            )
        case "gather_elements":
            yield Idiom("take_along_axis", lambda: np.take_along_axis(data, selector, axis))
            if data.ndim == 3 and axis == 1 and selector.strides[-1] == 0:
                batch = np.arange(len(data))[:, None]
                yield Idiom("row indexing", lambda: data[batch, selector[..., 0]])
                yield from _numpy_rows(data, (batch, selector[..., 0]), out)
        case "gather_nd":
            at = inputs.coordinates()
            rows = data.reshape(-1, *data.shape[len(at) :])
            dims = data.shape[: len(at)]
            yield Idiom("indexing", lambda: data[at])
            yield Idiom("ravel, take", lambda: rows.take(np.ravel_multi_index(at, dims), 0))
            yield from _numpy_rows(data, at, out)
        case _:
            yield from _numpy_coordinates(inputs)


def _numpy_rows(data: Array, at: tuple[Array, ...], out: Array) -> Iterator[Idiom]:
    table, shape = data.reshape(-1, *data.shape[len(at) :]), data.shape
    yield Idiom("row numbers, take", lambda: table.take(row_numbers(at, shape), 0))
    yield Idiom(
        "row numbers, take out=",
        lambda: table.take(row_numbers(at, shape), 0, out, "clip"),
        reuses_output=True,
    )


def _torch_rows(data: Any, at: tuple[Any, ...], out: Any) -> Iterator[Idiom]:
    import torch

    table, shape = data.reshape(-1, *data.shape[len(at) :]), data.shape
    to = out.reshape(-1, *table.shape[1:])
    yield Idiom(
        "row numbers, index_select",
        lambda: torch.index_select(table, 0, row_numbers(at, shape).reshape(-1)),
    )
    yield Idiom(
        "row numbers, index_select out=",
        lambda: torch.index_select(table, 0, row_numbers(at, shape).reshape(-1), out=to),
        reuses_output=True,
    )


def _numpy_coordinates(inputs: Inputs) -> Iterator[Idiom]:
    data, t = inputs.data, inputs.threshold
    mask: Callable[[], Array] = (
        (lambda: data > t) if inputs.operator == "where" else (lambda: data != 0)
    )
    if inputs.operator == "nonzero":
        yield Idiom("nonzero", lambda: np.nonzero(data))
        yield Idiom("mask.nonzero()", lambda: data.nonzero())
        if data.dtype == bool:
            mask = data.view
    yield Idiom("mask, nonzero", lambda: mask().nonzero())
    if data.ndim > 1:
        yield Idiom("flat, divide", lambda: split_positions(np.flatnonzero(mask()), data.shape))
        yield Idiom("flat, unravel", lambda: np.unravel_index(np.flatnonzero(mask()), data.shape))


def torch_idioms(inputs: Inputs, expected: Array, threads: int) -> Iterator[Idiom]:
    import torch

    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    with warnings.catch_warnings(action="ignore"):  # Read-only arrays are only read.
        data, selector = torch.from_numpy(inputs.data), torch.from_numpy(inputs.selector)
    out = torch.from_numpy(output_like(expected))
    axis = inputs.axis
    match inputs.operator:
        case "gather" if selector.dtype == torch.uint8:
            # PyTorch reads bytes as a mask, so widening them is part of its work.
            narrow = selector.reshape(-1)
            yield Idiom("index_select", lambda: torch.index_select(data, axis, narrow.int()))
            if data.dim() == 1:
                yield Idiom("gather", lambda: torch.gather(data, 0, narrow.long()))
        case "gather":
            flat, key = selector.reshape(-1), (*[slice(None)] * axis, selector.reshape(-1))
            rows = out.reshape(*data.shape[:axis], len(flat), *data.shape[axis + 1 :])
            yield Idiom("index_select", lambda: torch.index_select(data, axis, flat))
            yield Idiom(
                "index_select out=",
                lambda: torch.index_select(data, axis, flat, out=rows),
                reuses_output=True,
            )
            yield Idiom("indexing", lambda: data[key])
            spread = (
                flat.long()
                .reshape([-1 if k == axis else 1 for k in range(data.dim())])
                .expand(rows.shape)
            )
            yield Idiom(
                "gather out=",
                lambda: torch.gather(data, axis, spread, out=rows),
                reuses_output=True,
            )
        case "compress":
            yield Idiom("indexing", lambda: data[selector])
            yield Idiom(
                "index_select out=",
                lambda: torch.index_select(data, 0, selector.nonzero()[:, 0], out=out),
                reuses_output=True,
            )
            if data.dim() == 1:
                yield Idiom("masked_select", lambda: torch.masked_select(data, selector))
        case "gather_elements":
            yield Idiom("gather", lambda: torch.gather(data, axis, selector))
            yield Idiom(
                "gather out=",
                lambda: torch.gather(data, axis, selector, out=out),
                reuses_output=True,
            )
            if data.dim() == 3 and axis == 1 and selector.stride(-1) == 0:
                batch = torch.arange(len(data))[:, None]
                yield from _torch_rows(data, (batch, selector[..., 0]), out)
        case "gather_nd":
            at = tuple(torch.from_numpy(a) for a in inputs.coordinates())
            yield Idiom("indexing", lambda: data[at])
            yield from _torch_rows(data, at, out)
            if axis == 1 and data.dim() == 3 and selector.shape[-1] == 1:
                wide = selector.expand(out.shape)
                yield Idiom(
                    "gather out=", lambda: torch.gather(data, 1, wide, out=out), reuses_output=True
                )
        case operator:
            t = inputs.threshold
            mask: Callable[[], Any] = (lambda: data > t) if operator == "where" else (lambda: data)
            to = torch.nonzero(mask())
            yield Idiom("nonzero", lambda: torch.nonzero(mask()), to_numpy=lambda r: r.numpy().T)
            yield Idiom(
                "nonzero out=", lambda: torch.nonzero(mask(), out=to), True, lambda r: r.numpy().T
            )


def arrow_idioms(inputs: Inputs, expected: Array, threads: int) -> Iterator[Idiom]:
    """Inputs are converted beforehand, so masks are already Arrow's bitmaps."""
    import pyarrow as pa
    import pyarrow.compute as pc

    pa.set_cpu_count(threads)
    data = inputs.data
    if inputs.operator == "nonzero" and data.ndim == 1:
        mask = pa.array(data)
        yield Idiom(
            "indices_nonzero",
            lambda: pc.indices_nonzero(mask),
            to_numpy=lambda r: r.to_numpy().view(np.int64),
        )
    if inputs.operator not in ("gather", "compress") or np.prod(data.shape[: inputs.axis]) != 1:
        return
    rows = data.shape[inputs.axis]
    column = pa.Array.from_buffers(pa.binary(data.nbytes // rows), rows, [None, pa.py_buffer(data)])
    if data.ndim == 1:
        column = pa.array(data)
    selector = pa.array(inputs.selector.reshape(-1))

    def values(result: Any) -> Array:
        return np.frombuffer(result.buffers()[1], data.dtype, expected.size)

    if inputs.operator == "gather":
        yield Idiom("take", lambda: pc.take(column, selector, boundscheck=False), to_numpy=values)
    else:
        yield Idiom("filter", lambda: pc.filter(column, selector), to_numpy=values)
