"""Gather, Scatter, NonZero and their relatives, on SIMD and threads.

Inputs are NumPy arrays, anything with `__dlpack__`, the columns of Arrow, Polars
and pandas, lists and scalars. Results are NumPy arrays.

`pluck.numpy` and `pluck.torch` offer functions with NumPy's and PyTorch's own names and
parameters. Each needs its own import.
"""

import typing as _typing

# The extension calls into these modules. Importing them now keeps that cost out of a first call.
from pluck import _casts, _indices, _inputs, _picks, _reductions, _scalars  # noqa: F401

# "import x as x" tells type checkers that x is public.
from pluck._explain import explain as explain
from pluck._mlprodict import GatherDouble as GatherDouble
from pluck._mlprodict import GatherFloat as GatherFloat
from pluck._mlprodict import GatherInt64 as GatherInt64
from pluck._native import *  # noqa: F403
from pluck._native import __version__ as __version__
from pluck._quantized import QuantizedTable as QuantizedTable
from pluck._scans import Scan as Scan

# Type checkers cannot evaluate this list, and would take it to export nothing.
if not _typing.TYPE_CHECKING:
    __all__ = sorted(
        name
        for name, value in globals().items()
        if name == "__version__" or (callable(value) and not name.startswith("_"))
    )
