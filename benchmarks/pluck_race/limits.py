"""The memory limit and the row limit as contenders. memory_limit.h describes their loops."""

import ctypes
import functools
import math
import os

import numpy as np

import pluck
from pluck_race.idiom import Array, Idiom, Idioms, aligned
from pluck_race.main_call import LINE, MainCall


def _random_rows(call: MainCall) -> tuple[Array, int] | None:
    """The byte offset of each picked row, and the bytes of a row.

    None unless the call picks rows out of order from one table that is too large for the L1 cache.
    """
    if not (picked := call.picked_rows()):
        return None
    rows, depth = picked
    steps = np.diff(rows.reshape(-1))
    in_order = np.all(steps >= 0) or np.mean(steps == 1) > 0.5
    if in_order or rows.size < 64 or call.data.nbytes < 1 << 16:
        return None
    row_bytes = math.prod(call.data.shape[depth:]) * call.data.itemsize
    return rows.reshape(-1) * row_bytes, row_bytes


def row_idioms(call: MainCall) -> Idioms:
    rows = _random_rows(call)
    if rows is None:
        return
    offsets, row_bytes = rows
    read = ctypes.CDLL(os.environ["PLUCK_MEMORY_LIMIT"]).ReadRows
    pointers = [a.ctypes.data_as(ctypes.c_void_p) for a in (call.data, offsets)]
    sizes = [ctypes.c_size_t(n) for n in (offsets.size, row_bytes)]
    # No prefetching, and then about 16 and 64 cache lines ahead.
    distances = {0, *(max(1, lines * LINE // max(LINE, row_bytes)) for lines in (16, 64))}
    for count in sorted({1, pluck.get_num_threads()}):
        for ahead in sorted(distances):
            yield Idiom(
                f"{ahead} rows ahead on {count}",
                functools.partial(read, *pointers, *sizes, ahead, count),
                reuses_output=True,
            )


def memory_idioms(call: MainCall) -> Idioms:
    move = ctypes.CDLL(os.environ["PLUCK_MEMORY_LIMIT"]).MoveMemory
    source, out = aligned(call.touched_bytes()), aligned(call.expected.nbytes)
    buffers = [
        value
        for a in (source, out)
        for value in (a.ctypes.data_as(ctypes.c_void_p), ctypes.c_size_t(a.size))
    ]
    for count in sorted({1, pluck.get_num_threads()}):
        for way in range(4):
            yield Idiom(
                f"way {way} on {count}",
                functools.partial(move, *buffers, way, count),
                reuses_output=True,
            )
