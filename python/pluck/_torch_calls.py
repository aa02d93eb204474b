"""What the functions of pluck.torch share: tensors as arrays, results, and PyTorch's threads."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import torch
from numpy.typing import NDArray
from torch import Tensor, is_grad_enabled
from torch._C import _are_functorch_transforms_active, _len_torch_dispatch_stack
from torch.autograd import forward_ad
from torch.compiler import is_compiling
from torch.nn import Parameter
from torch.overrides import has_torch_function

from pluck import _native
from pluck._native import _advise_huge_pages, _from_exchange_api, _on_openmp
from pluck._tensors import from_torch, to_write

_P = ParamSpec("_P")
_R = TypeVar("_R")
_NUMPY_NAMES = (
    ("axis", "dim"),
    ("keepdims", "keepdim"),
    ("x", "input"),
    ("a", "input"),
    ("x1", "input"),
)

# RuntimeError is for the calls of PyTorch that are made on the way.
REFUSALS = (IndexError, MemoryError, RuntimeError, TypeError, ValueError)

# PyTorch lacks some of its functions for other dtypes, such as float8 and uint32.
_NAMES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128"
_DTYPES = frozenset(getattr(torch, name) for name in _NAMES.split())

# PyTorch 2.16 has no TorchScript tracer. torch.jit.is_tracing is ten times as slow as this.
_tracing_state: Callable[[], object] = getattr(torch._C, "_get_tracing_state", lambda: None)

# PyTorch's threads spin for a while after each of its calls, and would take the cores from pluck's.
_native._find_openmp(torch._C.__file__)
argmax = _on_openmp(_native.argmax)
argmin = _on_openmp(_native.argmin)
compress = _on_openmp(_native.compress)
count_where = _on_openmp(_native.count_where)
gather = _on_openmp(_native.gather)
gather_elements = _on_openmp(_native.gather_elements)
gather_reduce = _on_openmp(_native.gather_reduce)
nonzero = _on_openmp(_native.nonzero)
scan_nonzero = _on_openmp(_native.scan_nonzero)
scatter = _on_openmp(_native.scatter)
scatter_elements = _on_openmp(_native.scatter_elements)
top_k = _on_openmp(_native.top_k)
unique = _on_openmp(_native.unique)


def with_numpy_names(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Lets `function` take NumPy's names for its arguments, as PyTorch's own functions do."""

    def renaming(*args: Any, **kwargs: Any) -> _R:
        if kwargs:
            for alias, name in _NUMPY_NAMES:
                if alias in kwargs and name not in kwargs:
                    kwargs[name] = kwargs.pop(alias)
        return function(*args, **kwargs)

    # torch.compile keeps its graphs in the code object, and allows only a few for each.
    renaming.__code__ = renaming.__code__.replace(co_name=function.__name__)
    return functools.wraps(function)(renaming)


def is_recorded() -> bool:
    """Whether PyTorch is compiling, exporting or tracing, so that sizes may be symbolic.

    A test of such a size would become a guard of the graph.
    """
    return is_compiling() or _len_torch_dispatch_stack() != 0 or _tracing_state() is not None


def arrays(*tensors: Any) -> list[NDArray[Any]]:
    """Views of the tensors. Raises TypeError if PyTorch itself must see the call."""
    if (
        is_recorded()
        or has_torch_function(tensors)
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


def has_negatives(indices: NDArray[Any]) -> bool:
    """pluck would count them from the end, and PyTorch refuses them."""
    return count_where(indices, "<", 0) != 0


def to_fill(result: Tensor) -> NDArray[Any]:
    """The memory of a new tensor, for a kernel's `out`.

    PyTorch allocates every result, because only then can `resize_` or `out=` grow it.
    """
    view = _from_exchange_api(result, True)
    if view is None:
        view = to_write(result)
    _advise_huge_pages(view)
    return view
