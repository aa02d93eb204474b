"""pluck and the memory limits as contenders."""

import ctypes
import functools
import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import pluck
from pluck_race.idiom import Idiom
from pluck_race.workloads import LINE, Array, Inputs


def aligned(size: int) -> Array:
    """Bytes at a multiple of 64, already paged in. Every reused output is one."""
    raw = np.ones(size + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size]


def output_like(expected: Array) -> Array:
    return aligned(expected.nbytes).view(expected.dtype).reshape(expected.shape)


def pluck_idioms(inputs: Inputs, expected: Array, threads: int) -> Iterator[Idiom]:
    data, selector, axis = inputs.data, inputs.selector, inputs.axis
    out = output_like(expected)
    flat = out.reshape(-1)
    layout: Any = inputs.layout
    to_numpy: Callable[[Any], Array] = np.asarray if layout == "onnx" else np.transpose
    if layout == "tensors":
        yield from _idioms_on_tensors(inputs, out)
        return
    calls: tuple[Callable[[], Any], Callable[[], Any]]
    match inputs.operator:
        case "nonzero":
            calls = (
                lambda: pluck.nonzero(data, layout=layout),
                lambda: pluck.nonzero(data, layout=layout, out=flat),
            )
            if layout == "onnx":
                calls = (lambda: pluck.nonzero(data), calls[1])
        case "where":
            t = inputs.threshold
            calls = (
                lambda: pluck.find_where(data, ">", t),
                lambda: pluck.find_where(data, ">", t, layout=layout, out=flat),
            )
        case operator:
            function = getattr(pluck, operator)
            to = flat if operator == "compress" else out
            calls = (
                lambda: function(data, selector, axis),
                lambda: function(data, selector, axis, out=to),
            )
    yield Idiom("allocating", calls[0], to_numpy=to_numpy)
    yield Idiom("out=", calls[1], reuses_output=True, to_numpy=to_numpy)


def _idioms_on_tensors(inputs: Inputs, out: Array) -> Iterator[Idiom]:
    import torch

    data, selector, to = map(torch.from_numpy, (inputs.data, inputs.selector, out))
    function, axis = getattr(pluck, inputs.operator), inputs.axis
    yield Idiom("allocating", lambda: function(data, selector, axis))
    yield Idiom("out=", lambda: function(data, selector, axis, out=to), reuses_output=True)


def row_limit_idioms(inputs: Inputs, expected: Array, threads: int) -> Iterator[Idiom]:
    rows = inputs.random_rows()
    if rows is None:
        return
    offsets, row_bytes = rows
    read = ctypes.CDLL(os.environ["PLUCK_MEMORY_LIMIT"]).ReadRows
    pointers = [a.ctypes.data_as(ctypes.c_void_p) for a in (inputs.data, offsets)]
    sizes = [ctypes.c_size_t(n) for n in (offsets.size, row_bytes)]
    # No prefetching, and then about 16 and 64 cache lines ahead.
    distances = {0, *(max(1, lines * LINE // max(LINE, row_bytes)) for lines in (16, 64))}
    for count in sorted({1, threads}):
        for ahead in sorted(distances):
            yield Idiom(
                f"{ahead} rows ahead on {count}",
                functools.partial(read, *pointers, *sizes, ahead, count),
                reuses_output=True,
            )


def memory_limit_idioms(inputs: Inputs, expected: Array, threads: int) -> Iterator[Idiom]:
    move = ctypes.CDLL(os.environ["PLUCK_MEMORY_LIMIT"]).MoveMemory
    source, out = aligned(inputs.touched_bytes()), aligned(expected.nbytes)
    buffers = [
        value
        for a in (source, out)
        for value in (a.ctypes.data_as(ctypes.c_void_p), ctypes.c_size_t(a.size))
    ]
    for count in sorted({1, threads}):
        for way in range(4):
            yield Idiom(
                f"way {way} on {count}",
                functools.partial(move, *buffers, way, count),
                reuses_output=True,
            )
