"""PyTorch's functions of the same names, on pluck's kernels.

    from pluck.torch import index_select

Each tries a kernel if its arguments are plain CPU tensors that need no gradient. Anything else
goes to PyTorch, as does a call that the kernel refuses. So the errors are PyTorch's own.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch import argmax as _argmax
from torch import argmin as _argmin
from torch import gather as _gather
from torch import index_add as _index_add
from torch import index_select as _index_select
from torch import masked_select as _masked_select
from torch import nonzero as _nonzero
from torch import scatter_reduce as _scatter_reduce
from torch import take as _take
from torch import topk as _topk
from torch import unique as _unique
from torch.nn.functional import embedding as _embedding
from torch.nn.functional import embedding_bag as _embedding_bag

from pluck import _torch_calls as _calls
from pluck._native import _overlaps
from pluck._native import infer_argmax_shape as _argmax_shape
from pluck._native import infer_gather_shape as _gather_shape
from pluck._native import infer_top_k_shape as _top_k_shape
from pluck._torch_calls import REFUSALS as _REFUSALS
from pluck._torch_calls import arrays as _arrays
from pluck._torch_calls import has_negatives as _has_negatives
from pluck._torch_calls import is_recorded as _is_recorded
from pluck._torch_calls import to_fill as _to_fill

__all__ = [
    "argmax",
    "argmin",
    "embedding",
    "embedding_bag",
    "gather",
    "index_add",
    "index_add_",
    "index_select",
    "masked_select",
    "nonzero",
    "scatter_add_",
    "scatter_reduce",
    "take",
    "topk",
    "unique",
]

_index_add_, _scatter_add_ = Tensor.index_add_, Tensor.scatter_add_
_INDICES = (torch.int64, torch.int32)
_FLOATS = (torch.float32, torch.float64, torch.float16, torch.bfloat16)
_REDUCTIONS: dict[str, Any] = {
    "sum": "add",
    "prod": "mul",
    "mean": "mean",
    "amax": "max",
    "amin": "min",
}
# PyTorch is done with fewer single elements than this before pluck has read the tensors.
_FEW = 256


def _are_few(x: Any) -> bool:
    return type(x) is Tensor and not _is_recorded() and x.numel() < _FEW


def _output(
    input: Tensor, shape: tuple[int, ...], out: Tensor | None, *inputs: NDArray[Any]
) -> tuple[Tensor, Any]:
    """A result, and a kernel's `out` for it. Raises TypeError if PyTorch must resize or refuse."""
    if out is None:
        result = input.new_empty(shape)
        return result, _to_fill(result)
    (view,) = _arrays(out)
    if view.shape != shape or out.dtype is not input.dtype or _shares(view, *inputs):
        raise TypeError("out needs PyTorch")
    return out, out


def _shares(written: NDArray[Any], *inputs: NDArray[Any]) -> bool:
    """pluck would copy an input that overlaps what is written, and PyTorch refuses it."""
    return any(_overlaps(written, x) for x in inputs)


@_calls.with_numpy_names
def index_select(input: Tensor, dim: int, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """torch.index_select."""
    try:
        data, picks = _arrays(input, index)
        is_plain = type(dim) is int and picks.ndim == 1 and index.dtype in _INDICES
        if is_plain and not _has_negatives(picks):
            shape = _gather_shape(data.shape, picks.shape, dim)
            result, memory = _output(input, shape, out, data, picks)
            _calls.gather(data, picks, dim, out=memory)
            return result
    except _REFUSALS:
        pass
    return _index_select(input, dim, index, out=out)


@_calls.with_numpy_names
def gather(
    input: Tensor, dim: int, index: Tensor, *, sparse_grad: bool = False, out: Tensor | None = None
) -> Tensor:
    """torch.gather, which is pluck.gather_elements."""
    if _are_few(index):
        return _gather(input, dim, index, sparse_grad=sparse_grad, out=out)
    try:
        data, picks = _arrays(input, index)
        is_plain = type(dim) is int and type(sparse_grad) is bool and index.dtype is torch.int64
        if is_plain and not _has_negatives(picks):
            result, memory = _output(input, picks.shape, out, data, picks)
            _calls.gather_elements(data, picks, dim, out=memory)
            return result
    except _REFUSALS:
        pass
    return _gather(input, dim, index, sparse_grad=sparse_grad, out=out)


@_calls.with_numpy_names
def take(input: Tensor, index: Tensor, *, out: Tensor | None = None) -> Tensor:
    """torch.take. Here alone PyTorch counts a negative index from the end."""
    if _are_few(index):
        return _take(input, index, out=out)
    try:
        data, picks = _arrays(input, index)
        # Other strides would be flattened by a copy.
        if index.dtype is torch.int64 and (data.ndim == 1 or data.flags.c_contiguous):
            result, memory = _output(input, picks.shape, out, data, picks)
            _calls.gather(data, picks, None, out=memory)
            return result
    except _REFUSALS:
        pass
    return _take(input, index, out=out)


@_calls.with_numpy_names
def nonzero(input: Tensor, *, out: Tensor | None = None, as_tuple: bool = False) -> Any:
    """torch.nonzero."""
    if out is not None:
        return _nonzero(input, out=out, as_tuple=as_tuple)
    try:
        (data,) = _arrays(input)
        if type(as_tuple) is bool and data.ndim:
            scan = _calls.scan_nonzero(data)
            # As in PyTorch, the coordinates of each dimension are contiguous.
            result = torch.empty_strided(
                (scan.count, data.ndim), (1, scan.count), dtype=torch.int64, device="cpu"
            )
            _calls.nonzero(scan, layout="onnx", out=_to_fill(result).T.reshape(-1))
            return result.unbind(1) if as_tuple else result
    except _REFUSALS:
        pass
    return _nonzero(input, as_tuple=as_tuple)


@_calls.with_numpy_names
def masked_select(input: Tensor, mask: Tensor, *, out: Tensor | None = None) -> Tensor:
    """torch.masked_select."""
    try:
        data, hits = _arrays(input, mask)
        if mask.dtype is torch.bool:
            if data.shape != hits.shape:
                data, hits = _arrays(*torch.broadcast_tensors(input, mask))
            scan = _calls.scan_nonzero(hits)
            result, memory = _output(input, (scan.count,), out, data, hits)
            _calls.compress(data, scan, out=memory)
            return result
    except _REFUSALS:
        pass
    return _masked_select(input, mask, out=out)


@_calls.with_numpy_names
def topk(
    input: Tensor,
    k: int,
    dim: int = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    out: tuple[Tensor, Tensor] | None = None,
) -> Any:
    """torch.topk, which leaves the order of equal elements open. pluck's kernel takes the first."""
    are_plain = {type(k), type(dim)} <= {int, np.int64} and type(largest) is type(sorted) is bool
    if are_plain and out is None:
        try:
            (data,) = _arrays(input)
            if input.dtype is not torch.bool:
                shape = _top_k_shape(data.shape, k, dim)
                values, indices = input.new_empty(shape), input.new_empty(shape, dtype=torch.int64)
                memory = _to_fill(values), _to_fill(indices)
                _calls.top_k(data, k, dim, largest=largest, sorted=sorted, out=memory)
                return torch.return_types.topk((values, indices))
        except _REFUSALS:
            pass
    return _topk(input, k, dim, largest, sorted, out=out)


def _best(kernel: Any, input: Tensor, dim: Any, keepdim: Any) -> Tensor | None:
    """None if PyTorch must answer."""
    if _are_few(input) or type(keepdim) is not bool or not (dim is None or type(dim) is int):
        return None
    try:
        (data,) = _arrays(input)
        if input.dtype is torch.bool:
            return None
        shape = _argmax_shape(data.shape, dim, keepdims=keepdim)
        result = input.new_empty(shape, dtype=torch.int64)
        kernel(data, dim, keepdims=keepdim, out=_to_fill(result))
    except _REFUSALS:
        return None
    return result


@_calls.with_numpy_names
def argmax(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """torch.argmax."""
    result = _best(_calls.argmax, input, dim, keepdim) if out is None else None
    return _argmax(input, dim, keepdim, out=out) if result is None else result


@_calls.with_numpy_names
def argmin(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """torch.argmin."""
    result = _best(_calls.argmin, input, dim, keepdim) if out is None else None
    return _argmin(input, dim, keepdim, out=out) if result is None else result


def _is_table(table: NDArray[Any], padding_idx: Any) -> bool:
    return table.ndim == 2 and (
        padding_idx is None
        or (type(padding_idx) is int and -len(table) <= padding_idx < len(table))
    )


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """torch.nn.functional.embedding."""
    try:
        picks, table = _arrays(input, weight)
        is_plain = max_norm is None and input.dtype in _INDICES and _is_table(table, padding_idx)
        are_flags = type(scale_grad_by_freq) is type(sparse) is bool
        if is_plain and are_flags and not _has_negatives(picks):
            result = weight.new_empty(picks.shape + table.shape[1:])
            _calls.gather(table, picks, out=_to_fill(result))
            return result
    except _REFUSALS:
        pass
    return _embedding(input, weight, padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse)


def _bags(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None,
    mode: Any,
    factors: Tensor | None,
    include_last_offset: bool,
    padding_idx: int | None,
) -> Tensor | None:
    """None if PyTorch must answer."""
    picks, table = _arrays(input, weight)
    is_plain = input.dtype in _INDICES and weight.dtype in _FLOATS and _is_table(table, padding_idx)
    if not is_plain or mode not in ("sum", "mean", "max") or _has_negatives(picks):
        return None
    starts = weights = None
    if offsets is None:
        if picks.ndim != 2 or picks.size == 0:
            return None
    else:
        (starts,) = _arrays(offsets)
        if picks.ndim != 1 or starts.ndim != 1 or offsets.dtype is not input.dtype:
            return None
        if not include_last_offset:
            starts = np.concatenate([starts, [picks.size]])
    if factors is not None:
        (weights,) = _arrays(factors)
        if factors.dtype is not weight.dtype or weights.shape != picks.shape:
            return None
    padding = None if padding_idx is None else padding_idx % len(table)
    result = weight.new_empty((len(picks) if starts is None else len(starts) - 1, table.shape[1]))
    rows = _calls.gather_reduce(
        table,
        picks,
        starts,
        reduce=mode,
        weights=weights,
        padding_index=padding,
        out=_to_fill(result),
    )
    # In PyTorch, whether a NaN is the maximum depends on its place in the bag.
    return None if mode == "max" and _calls.count_where(rows, "isnan") else result


def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """torch.nn.functional.embedding_bag. A float may differ from PyTorch's by its rounding."""
    last = (per_sample_weights, include_last_offset, padding_idx)
    are_flags = type(scale_grad_by_freq) is type(sparse) is type(include_last_offset) is bool
    if are_flags and max_norm is None and not (mode == "max" and (scale_grad_by_freq or sparse)):
        try:
            rows = _bags(input, weight, offsets, mode, *last)
            if rows is not None:
                return rows
        except _REFUSALS:
            pass
    return _embedding_bag(
        input, weight, offsets, max_norm, norm_type, scale_grad_by_freq, mode, sparse, *last
    )


def _can_add(input: Tensor, dim: object, source: Tensor) -> bool:
    """PyTorch totals 16-bit floats in float32 for some shapes, and rounds each step for others."""
    return (
        type(dim) is int
        and source.dtype is input.dtype
        and input.dtype not in (torch.float16, torch.bfloat16)
    )


def _added(input: Tensor, dim: int, index: Tensor, source: Tensor, in_place: bool) -> Tensor | None:
    """index_add by a kernel, or None if the call is for PyTorch."""
    try:
        data, picks, updates = _arrays(input, index, source)
        is_plain = picks.ndim == 1 and index.dtype in _INDICES and _can_add(input, dim, source)
        if not is_plain or _has_negatives(picks) or (in_place and _shares(data, picks, updates)):
            return None
        shape = list(data.shape)
        shape[dim] = picks.size
        if updates.shape != tuple(shape):
            return None
        if in_place:
            _calls.scatter(input, picks, updates, dim, reduce="add", out=input)
            return input
        result = input.new_empty(data.shape)
        _calls.scatter(data, picks, updates, dim, reduce="add", out=_to_fill(result))
    except _REFUSALS:
        return None
    return result


@_calls.with_numpy_names
def index_add_(input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Any = 1) -> Tensor:
    """input.index_add_(dim, index, source, alpha=alpha)."""
    is_plain = type(alpha) is int and alpha == 1 and not _are_few(source)
    result = _added(input, dim, index, source, in_place=True) if is_plain else None
    return _index_add_(input, dim, index, source, alpha=alpha) if result is None else result


@_calls.with_numpy_names
def index_add(
    input: Tensor,
    dim: int,
    index: Tensor,
    source: Tensor,
    *,
    alpha: Any = 1,
    out: Tensor | None = None,
) -> Tensor:
    """torch.index_add."""
    is_plain = type(alpha) is int and alpha == 1 and out is None and not _are_few(source)
    result = _added(input, dim, index, source, in_place=False) if is_plain else None
    return _index_add(input, dim, index, source, alpha=alpha, out=out) if result is None else result


def _elements_to_scatter(
    input: Tensor, dim: int, index: Tensor, src: Tensor
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """The data, the indices and the updates. Raises TypeError if the call is for PyTorch."""
    data, picks, whole = _arrays(input, index, src)
    # The source may be larger than the indices, but no part of it may overlap the input.
    updates = whole if whole.shape == picks.shape else whole[tuple(map(slice, picks.shape))]
    fits = updates.shape == picks.shape and not _shares(data, picks, whole)
    if (
        fits
        and index.dtype is torch.int64
        and _can_add(input, dim, src)
        and not _has_negatives(picks)
    ):
        return data, picks, updates
    raise TypeError("the call needs PyTorch")


@_calls.with_numpy_names
def scatter_add_(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """input.scatter_add_(dim, index, src)."""
    if not _are_few(index):
        try:
            _, picks, updates = _elements_to_scatter(input, dim, index, src)
            _calls.scatter_elements(input, picks, updates, dim, reduce="add", out=input)
            return input
        except _REFUSALS:
            pass
    return _scatter_add_(input, dim, index, src)


@_calls.with_numpy_names
def scatter_reduce(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor,
    reduce: str,
    *,
    include_self: bool = True,
    out: Tensor | None = None,
) -> Tensor:
    """torch.scatter_reduce."""
    if (
        type(reduce) is str
        and reduce in _REDUCTIONS
        and type(include_self) is bool
        and out is None
        and not _are_few(index)
    ):
        try:
            data, picks, updates = _elements_to_scatter(input, dim, index, src)
            # PyTorch's total for a mean of integers wraps, and pluck's does not.
            if input.is_floating_point() or (reduce != "mean" and not input.is_complex()):
                result = input.new_empty(data.shape)
                options = {"reduce": _REDUCTIONS[reduce], "include_self": include_self}
                _calls.scatter_elements(data, picks, updates, dim, **options, out=_to_fill(result))
                return result
        except _REFUSALS:
            pass
    return _scatter_reduce(input, dim, index, src, reduce, include_self=include_self, out=out)


def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """torch.unique. As on PyTorch's CPU, the values are sorted whatever `sorted` is."""
    if dim is None and type(sorted) is type(return_inverse) is type(return_counts) is bool:
        try:
            (data,) = _arrays(input)
            found = _calls.unique(data, return_inverse=return_inverse, return_counts=return_counts)
            values, *others = found if return_inverse or return_counts else (found,)
            # PyTorch keeps each NaN apart. pluck makes them one value, which comes last.
            if values.size and values[-1] == values[-1]:
                results = [input.new_empty(values.shape)]
                results += [input.new_empty(other.shape, dtype=torch.int64) for other in others]
                for result, array in zip(results, (values, *others), strict=True):
                    _to_fill(result)[...] = array
                return tuple(results) if others else results[0]
        except _REFUSALS:
            pass
    return _unique(input, sorted, return_inverse, return_counts, dim)
