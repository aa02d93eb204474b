"""Reads and writes other libraries' tensors in place, by way of DLPack."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pluck._columns import SEQUENCES, levels_of
from pluck._native import _from_capsule, _from_exchange_api


def without_repeats(x: Any, strides: Sequence[int], convert: Callable[[Any], Any]) -> NDArray[Any]:
    """convert(x), but a broadcast dimension is converted once, and stays broadcast."""
    if all(strides):
        return np.asarray(convert(x))
    distinct = x[tuple(slice(None) if stride else slice(1) for stride in strides)]
    return np.broadcast_to(convert(distinct), tuple(x.shape))


def copy_of(x: NDArray[Any]) -> NDArray[Any]:
    """For the extension, when an input of a scatter overlaps its destination."""
    return without_repeats(x, x.strides, np.array)


def extended_dtype(name: str) -> np.dtype[Any]:
    """For the extension, when a tensor has a dtype that NumPy itself lacks."""
    import ml_dtypes

    scalar: type[np.generic] = getattr(ml_dtypes, name)
    return np.dtype(scalar)


def _export(x: Any) -> object:
    try:
        return x.__dlpack__(max_version=(1, 3))
    except TypeError:
        return x.__dlpack__()


def _by_numpy(x: Any, cause: Exception) -> NDArray[Any]:
    """Some tensors that cannot share their memory, or their dtype, can be converted."""
    try:
        array = np.asarray(x)
    except Exception:
        raise TypeError(f"cannot read the tensor: {cause}") from None
    if array.dtype == object:
        raise TypeError(f"cannot read the tensor: {cause}")
    return array


def from_dlpack(x: Any) -> NDArray[Any]:
    try:
        return _from_capsule(_export(x))
    except Exception as error:
        return _by_numpy(x, error)


def _pending(x: Any) -> str | None:
    """What PyTorch has yet to do to the elements, and leaves out of an export."""
    for method, name in (("is_neg", "negation"), ("is_conj", "conjugation")):
        if hasattr(x, method) and getattr(x, method)():
            return name
    return None


def from_torch(x: Any) -> NDArray[Any]:
    """A result is a NumPy array, so no gradient is implied."""
    if x.requires_grad:
        x = x.data
    if _pending(x):
        return without_repeats(x, x.stride(), lambda t: from_dlpack(t.resolve_conj().resolve_neg()))
    array = _from_exchange_api(x)
    return from_dlpack(x) if array is None else array


def _torch_of(x: Any) -> Any:
    """The module torch, if x is one of its tensors. Otherwise None."""
    torch = sys.modules.get("torch")
    return torch if torch is not None and isinstance(x, torch.Tensor) else None


def _numpy_may_only_read(x: Any) -> bool:
    if _torch_of(x):  # It is always writable, and could not grow once NumPy had viewed it.
        return False
    try:
        return not np.asarray(x).flags.writeable
    except Exception:
        return False


def _has_tangent(torch: Any, x: Any) -> bool:
    return torch.autograd.forward_ad.unpack_dual(x).tangent is not None


def _tensors_in(torch: Any, arguments: Sequence[Any]) -> Iterator[Any]:
    """The tensors among the arguments, in their sequences, and behind a QuantizedTable."""
    for x in arguments:
        if isinstance(x, torch.Tensor):
            yield x
        elif isinstance(x, SEQUENCES):
            for items, kinds in levels_of(x):
                if any(issubclass(kind, torch.Tensor) for kind in kinds):
                    yield from (item for item in items if isinstance(item, torch.Tensor))
        elif hasattr(type(x), "_pluck_sources"):
            yield from _tensors_in(torch, x._pluck_sources)


def check_out(out: Any, arguments: tuple[Any, ...]) -> Any:
    """Applies PyTorch's rules for `out=`, and returns an alias of `out` with no gradient.

    `arguments` are all those of the call, `out` among them.
    """
    torch = _torch_of(out)
    if torch is None:
        return out
    for x in _tensors_in(torch, arguments):
        if (x.requires_grad and torch.is_grad_enabled()) or _has_tangent(torch, x):
            raise TypeError(
                f"{'out' if x is out else 'an input'} needs a gradient, which writing to out would"
                " not record; detach it, or make the call under torch.no_grad()"
            )
    if out.is_inference() and not torch.is_inference_mode_enabled():
        raise ValueError("out is an inference tensor, which is read-only outside inference mode")
    return out.detach() if out.requires_grad or type(out) is torch.nn.Parameter else out


def mark_written(x: Any) -> None:
    """PyTorch then refuses a gradient that would use the tensor's old values."""
    if torch := _torch_of(x):
        torch.autograd.graph.increment_version(x)


def to_write(x: Any) -> NDArray[Any]:
    """The tensor's own memory. It is read-only if writing would break a rule of its library."""
    if pending := _pending(x):
        raise ValueError(f"out has a pending {pending}, so it cannot be written in place")
    if getattr(x, "requires_grad", False):
        raise TypeError("out needs a gradient, which writing to it would not record; detach it")
    try:
        capsule = _export(x)
        array = _from_capsule(capsule)
    except Exception as error:
        array = _by_numpy(x, error)
        if array.base is None and array.size != 0:
            raise ValueError(f"out is read-only: it cannot share its memory ({error})") from None
        return array
    # A capsule from before DLPack 1.0 cannot say that it is read-only.
    if '"dltensor"' in repr(capsule) and _numpy_may_only_read(x):
        array.flags.writeable = False
    return array
