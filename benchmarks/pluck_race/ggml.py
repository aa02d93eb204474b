"""ggml's get_rows, from the libraries of llama.cpp in the directory $PLUCK_GGML."""

import ctypes
import functools
import os
import weakref
from collections.abc import Callable
from ctypes import c_bool, c_char, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from pluck_race.idiom import Array

_INT32 = 26  # In enum ggml_type.


class _InitParams(ctypes.Structure):
    _fields_ = (("mem_size", c_size_t), ("mem_buffer", c_void_p), ("no_alloc", c_bool))


class _Opaque(ctypes.Structure):
    """Room for a struct that only ggml reads and writes."""

    _fields_ = (("bytes", c_char * 4096),)


# Each function's result and arguments.
_FUNCTIONS: dict[str, list[Any]] = {
    "version": [c_char_p],
    "type_name": [c_char_p, c_int],
    "type_size": [c_size_t, c_int],
    "blck_size": [c_int64, c_int],
    "init": [c_void_p, _InitParams],
    "free": [None, c_void_p],
    "new_tensor_2d": [c_void_p, c_void_p, c_int, c_int64, c_int64],
    "get_data": [c_void_p, c_void_p],
    "get_rows": [c_void_p, c_void_p, c_void_p, c_void_p],
    "quantize_chunk": [c_size_t, c_int, c_void_p, c_void_p, c_int64, c_int64, c_int64, c_void_p],
    "new_graph": [c_void_p, c_void_p],
    "build_forward_expand": [None, c_void_p, c_void_p],
    "threadpool_params_init": [None, c_void_p, c_int],
    "threadpool_new": [c_void_p, c_void_p],
    "graph_plan": [_Opaque, c_void_p, c_int, c_void_p],
    "graph_compute": [c_int, c_void_p, c_void_p],
}


@functools.cache
def _library() -> Any:
    if "PLUCK_GGML" not in os.environ:
        raise ImportError("ggml's workloads need $PLUCK_GGML, which benchmarks/race sets")
    library = ctypes.CDLL(str(Path(os.environ["PLUCK_GGML"], "libggml-cpu.so")))
    for name, (result, *arguments) in _FUNCTIONS.items():
        function = getattr(library, f"ggml_{name}")
        function.restype, function.argtypes = result, arguments
    return library


@functools.cache
def _threadpool(threads: int) -> int:
    options = _Opaque()
    _library().ggml_threadpool_params_init(ctypes.byref(options), threads)
    return int(_library().ggml_threadpool_new(ctypes.byref(options)))


def version() -> str | None:
    return str(_library().ggml_version().decode()) if "PLUCK_GGML" in os.environ else None


class GetRows:
    """A table that ggml has quantised, and a graph that picks its rows into `out`."""

    def __init__(self, type_name: str, floats: Array, rows: int, indices: Array) -> None:
        """The table repeats `floats` until it has `rows` rows."""
        g = _library()
        self.type = next(t for t in range(21) if g.ggml_type_name(t).decode().upper() == type_name)
        width = floats.shape[1]
        row_bytes = width // g.ggml_blck_size(self.type) * g.ggml_type_size(self.type)
        room = rows * row_bytes + indices.size * (4 * width + 4) + (4 << 20)
        context = g.ggml_init(_InitParams(room, None, False))
        weakref.finalize(self, g.ggml_free, context)

        def array(tensor: int, dtype: str, *shape: int) -> Array:
            memory = c_char * (int(np.prod(shape)) * np.dtype(dtype).itemsize)
            return np.frombuffer(memory.from_address(g.ggml_get_data(tensor)), dtype).reshape(shape)

        table = g.ggml_new_tensor_2d(context, self.type, width, rows)
        ids = g.ggml_new_tensor_2d(context, _INT32, indices.size, 1)
        result = g.ggml_get_rows(context, table, ids)
        self.rows = array(table, "u1", rows, row_bytes)
        self.indices = array(ids, "i4", indices.size)
        self.out = array(result, "f4", indices.size, width)
        some = np.empty((len(floats), row_bytes), np.uint8)
        g.ggml_quantize_chunk(
            self.type, floats.ctypes.data, some.ctypes.data, 0, len(floats), width, None
        )
        self.rows[...] = np.resize(some, self.rows.shape)
        self.indices[...] = indices
        self._graph = g.ggml_new_graph(context)
        g.ggml_build_forward_expand(self._graph, result)

    def planned(self, threads: int) -> Callable[[], Array]:
        plan = ctypes.byref(_library().ggml_graph_plan(self._graph, threads, _threadpool(threads)))
        compute, graph, out = _library().ggml_graph_compute, self._graph, self.out

        def run() -> Array:
            compute(graph, plan)
            return out

        return run
