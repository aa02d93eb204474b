"""Gather, Scatter, NonZero and their relatives, on SIMD and threads.

Inputs are NumPy arrays, anything with `__dlpack__`, the columns of Arrow, Polars
and pandas, lists and scalars. Results are NumPy arrays.

`pluck.numpy` and `pluck.torch`, which are imported apart, have those libraries' own names.
"""

# The extension calls into these. Importing them now keeps that out of a first call.
from pluck import _casts, _inputs, _scalars  # noqa: F401
from pluck._explain import explain
from pluck._mlprodict import GatherDouble, GatherFloat, GatherInt64
from pluck._native import (
    InferShapeGather,
    __version__,
    argwhere,
    boolean_mask,
    compress,
    compress_where,
    count_nonzero,
    count_where,
    find_where,
    flatnonzero,
    gather,
    gather_dequantize,
    gather_elements,
    gather_nd,
    gather_reduce,
    get_num_threads,
    get_target,
    load_profile,
    masked_scatter,
    nonzero,
    nonzero_padded,
    release_spare_memory,
    scan_bits,
    scan_nonzero,
    scan_where,
    scatter,
    scatter_elements,
    scatter_nd,
    set_num_threads,
    set_target,
    targets,
)
from pluck._quantized import QuantizedTable
from pluck._scans import Scan

__all__ = [
    "GatherDouble",
    "GatherFloat",
    "GatherInt64",
    "InferShapeGather",
    "QuantizedTable",
    "Scan",
    "__version__",
    "argwhere",
    "boolean_mask",
    "compress",
    "compress_where",
    "count_nonzero",
    "count_where",
    "explain",
    "find_where",
    "flatnonzero",
    "gather",
    "gather_dequantize",
    "gather_elements",
    "gather_nd",
    "gather_reduce",
    "get_num_threads",
    "get_target",
    "load_profile",
    "masked_scatter",
    "nonzero",
    "nonzero_padded",
    "release_spare_memory",
    "scan_bits",
    "scan_nonzero",
    "scan_where",
    "scatter",
    "scatter_elements",
    "scatter_nd",
    "set_num_threads",
    "set_target",
    "targets",
]
