"""What the functions of pluck.torch share: tensors as arrays and back, and PyTorch's threads."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, from_numpy, is_grad_enabled
from torch._C import _are_functorch_transforms_active, _get_tracing_state, _len_torch_dispatch_stack
from torch.autograd import forward_ad
from torch.compiler import is_compiling
from torch.nn import Parameter
from torch.overrides import has_torch_function

from pluck import _native
from pluck._native import _from_exchange_api, _on_openmp
from pluck._tensors import from_torch

# RuntimeError is for the calls of PyTorch that are made on the way.
REFUSALS = (IndexError, MemoryError, RuntimeError, TypeError, ValueError)

# PyTorch lacks some of its functions for other dtypes, such as float8 and uint32.
_NAMES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
_DTYPES = frozenset(getattr(torch, name) for name in _NAMES.split())

# PyTorch's threads spin for a while after each of its calls, and would take the cores from pluck's.
_native._find_openmp(torch._C.__file__)
compress = _on_openmp(_native.compress)
count_where = _on_openmp(_native.count_where)
gather = _on_openmp(_native.gather)
gather_elements = _on_openmp(_native.gather_elements)
gather_reduce = _on_openmp(_native.gather_reduce)
nonzero = _on_openmp(_native.nonzero)
scatter = _on_openmp(_native.scatter)
scatter_elements = _on_openmp(_native.scatter_elements)


def arrays(*tensors: Any) -> list[NDArray[Any]]:
    """Views of the tensors. Raises TypeError if PyTorch itself must see the call."""
    if (
        is_compiling()
        or has_torch_function(tensors)
        or _get_tracing_state() is not None
        or _len_torch_dispatch_stack()
        or _are_functorch_transforms_active()
        or forward_ad._current_level >= 0
    ):
        raise TypeError("the call is being recorded or transformed")
    views = []
    for x in tensors:
        if type(x) is not Tensor and type(x) is not Parameter:
            raise TypeError("not a plain tensor")
        if not x.is_cpu or x.dtype not in _DTYPES or (x.requires_grad and is_grad_enabled()):
            raise TypeError("the tensor needs PyTorch")
        view = _from_exchange_api(x if type(x) is Tensor else x.data)
        views.append(from_torch(x) if view is None else view)
    return views


def writable(x: Tensor) -> Tensor:
    """The same memory and version counter, where no gradient is being recorded."""
    return x.detach() if x.requires_grad or type(x) is not Tensor else x


def has_negatives(indices: NDArray[Any]) -> bool:
    """pluck would count them from the end, and PyTorch refuses them."""
    return count_where(indices, "<", 0) != 0


def tensor(result: NDArray[Any]) -> Tensor:
    """The same memory. Of PyTorch's dtypes, NumPy lacks only bfloat16."""
    if result.dtype.kind == "V":
        return from_numpy(result.view(np.int16)).view(torch.bfloat16)
    return from_numpy(result)
