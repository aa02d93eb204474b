"""Gather, NonZero and their relatives, on SIMD and threads.

Inputs are NumPy arrays, anything with `__dlpack__`, lists and scalars. Results
are NumPy arrays.
"""

from pluck._mlprodict import GatherDouble, GatherFloat, GatherInt64
from pluck._native import (
    InferShapeGather,
    __version__,
    argwhere,
    compress,
    compress_where,
    count_nonzero,
    count_where,
    explain,
    find_where,
    flatnonzero,
    gather,
    gather_elements,
    gather_nd,
    get_num_threads,
    get_target,
    load_profile,
    nonzero,
    nonzero_padded,
    set_num_threads,
    set_target,
    targets,
)

__all__ = [
    "GatherDouble",
    "GatherFloat",
    "GatherInt64",
    "InferShapeGather",
    "__version__",
    "argwhere",
    "compress",
    "compress_where",
    "count_nonzero",
    "count_where",
    "explain",
    "find_where",
    "flatnonzero",
    "gather",
    "gather_elements",
    "gather_nd",
    "get_num_threads",
    "get_target",
    "load_profile",
    "nonzero",
    "nonzero_padded",
    "set_num_threads",
    "set_target",
    "targets",
]
