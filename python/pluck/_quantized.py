"""QuantizedTable: a view of the bytes that a quantiser wrote."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pluck import _native
from pluck._inputs import as_numbers


def _as_bytes(x: object, role: str) -> NDArray[Any]:
    if isinstance(x, bytes):
        raise TypeError(f"the {role} must be an array: view the bytes with numpy.frombuffer")
    array = as_numbers(x)
    if array.dtype.name not in ("uint8", "int8"):
        hint = "; give an ONNX tensor's raw_data, and width=" if "int4" in array.dtype.name else ""
        raise TypeError(
            f"the {role} must be packed in bytes of uint8 or int8, not {array.dtype}{hint}"
        )
    return array


def _as_zero_point(given: object) -> Any:
    zero: Any = given
    if given is not None and not isinstance(given, int):
        zero = as_numbers(given)
        if zero.ndim:
            return _as_bytes(zero, "zero points")
        zero = zero.item()
    if not isinstance(zero, int):
        raise TypeError(
            f"zero_point must be an integer or an array, not {zero!r}. Where a model has none,"
            " onnxruntime uses 2 ** (bits - 1) for codes in uint8, and 0 for int4 and uint4"
        )
    return zero


def _rows_and_type(tensor: Any) -> tuple[NDArray[Any], Any]:
    """For a tensor of gguf's GGUFReader, which leaves quantised blocks in the file's byte order."""
    if not all(part.dtype.isnative for part in tensor.field.parts):
        raise ValueError(f"{tensor.name} is from a file of the other byte order; convert the file")
    rows = tensor.data.view("u1")
    return rows.reshape(math.prod(rows.shape[:-1]), rows.shape[-1]), tensor.tensor_type


def _own(x: Any) -> Any:
    """A PyTorch tensor may be given other memory, as by `module.half()`. An alias keeps this."""
    return x.detach() if hasattr(x, "data_ptr") else x


def _inside_gate(function: Callable[..., object], *arguments: object) -> None:
    """Makes a call that may reach PyTorch, which is safe at exit only inside the extension."""
    _native._traced(function, arguments, {})


class QuantizedTable:
    """A table of floats that is stored as small integers, for gather_dequantize and gather_reduce.

    It views the caller's arrays, and keeps them alive. The constructor takes the layout of
    onnxruntime's GatherBlockQuantized, where an element is (code - zero point) * scale.

    `codes` is [rows, bytes] of 2, 4 or 8 `bits`, the first in the low bits. `width` is the
    elements in a row, if they do not fill its bytes; with it, `codes` may be the flat bytes of
    an ONNX int4 tensor. `scales` is [rows, blocks]. `zero_point` is a number, or has one for
    each block, packed as the codes are. onnxruntime's default is 2 ** (bits - 1) for codes in
    uint8, and 0 for int4 and uint4.
    """

    __slots__ = ("_capsule", "_pluck_sources", "_recipe", "_shape", "_tensors")
    # The caller's own inputs, which tell whether they need a gradient. An alias does not.
    _pluck_sources: tuple[object, ...]
    _capsule: object
    _recipe: tuple[Any, ...]
    _shape: tuple[int, int]
    _tensors: list[tuple[Any, int]]

    def __init__(
        self,
        codes: object,
        scales: object,
        *,
        bits: int,
        block_size: int,
        zero_point: object,
        signed: bool = False,
        width: int | None = None,
    ) -> None:
        layout = (bits, block_size, bool(signed), width)
        _inside_gate(self._view_blocks, (codes, scales, zero_point), layout)

    def __del__(self, traced: Callable[..., object] = _native._traced) -> None:
        # To free a tensor calls PyTorch too. At exit, this module's globals may be gone.
        traced(self._release, (), {})

    def _release(self) -> None:
        self._tensors, self._pluck_sources, self._recipe = [], (), ()
        self._capsule = None

    def _view_blocks(self, sources: tuple[object, ...], layout: tuple[object, ...]) -> None:
        codes, scales, zero_point = given = tuple(map(_own, sources))
        planes = (_as_bytes(codes, "codes"), as_numbers(scales), _as_zero_point(zero_point))
        self._view(_native._table_from_blocks, *planes, *layout)
        self._watch(*given)
        self._pluck_sources = sources

    @classmethod
    def from_fused_rows(cls, rows: object, bits: int) -> QuantizedTable:
        """The uint8 rows of PyTorch's embedding_bag_byte_prepack, or its 4bit and 2bit forms."""
        return cls._of_rows(_native._table_from_fused_rows, rows, bits)

    @classmethod
    def from_table_batched_rows(cls, rows: object, bits: int, width: int) -> QuantizedTable:
        """The uint8 rows of one table of FBGEMM's table-batched embeddings.

        Each row has a float16 scale, a float16 bias, `width` codes and any padding. The index -1
        is a pruned id: it gives zeros, and adds nothing to a bag.
        """
        return cls._of_rows(_native._table_from_table_batched_rows, rows, bits, width)

    @classmethod
    def from_ggml(cls, rows: object, type: int | str | None = None) -> QuantizedTable:
        """A tensor of gguf's GGUFReader; or uint8 rows of blocks, and their GGMLQuantizationType.

        All the dimensions of a reader's tensor but the last count its rows.
        """
        kind = getattr(type, "name", type)
        if hasattr(rows, "tensor_type"):
            rows, own = _rows_and_type(rows)
            if kind not in (None, own.name, own.value):
                raise ValueError(f"the tensor's ggml type is {own.name}, not {kind}")
            kind = own.name
        elif kind is None:
            raise TypeError("from_ggml needs a GGUFReader's tensor, or rows and their type")
        elif not isinstance(kind, (str, int, np.integer)):
            raise TypeError(f"a ggml type is a name or a number, not {kind!r}")
        return cls._of_rows(_native._table_from_ggml, rows, kind)

    @property
    def shape(self) -> tuple[int, int]:
        """The rows, and the elements in each."""
        return self._shape

    def __repr__(self) -> str:
        return f"<pluck.QuantizedTable of shape {self._shape}>"

    def __reduce__(self) -> tuple[Any, ...]:
        _inside_gate(lambda: self._pluck_table)  # Raises if the arrays can no longer be read.
        return self._made_by, self._recipe

    @classmethod
    def _made_by(cls, make: Callable[..., Any], *arguments: object) -> QuantizedTable:
        table = cls.__new__(cls)
        table._view(make, *arguments)
        return table

    @classmethod
    def _of_rows(cls, make: Callable[..., Any], rows: object, *layout: object) -> QuantizedTable:
        table = cls.__new__(cls)
        _inside_gate(table._view_rows, make, rows, *layout)
        return table

    def _view_rows(self, make: Callable[..., Any], rows: object, *layout: object) -> None:
        rows = _own(rows)
        self._view(make, _as_bytes(rows, "rows"), *layout)
        self._watch(rows)

    def _watch(self, *inputs: Any) -> None:
        self._tensors = [(x, x.data_ptr()) for x in inputs if hasattr(x, "data_ptr")]

    @property
    def _pluck_table(self) -> object:
        """For the extension. `resize_` and `share_memory_` move a tensor's aliases too."""
        for tensor, address in self._tensors:
            if tensor.data_ptr() != address:
                raise ValueError(
                    "a tensor of this QuantizedTable has moved in memory: make the table again"
                )
        return self._capsule

    def _view(self, make: Callable[..., Any], *arguments: object) -> None:
        if hasattr(self, "_recipe"):
            raise TypeError("a QuantizedTable cannot be changed, since a call may be reading it")
        self._capsule, self._shape = make(*arguments)
        self._watch()
        self._pluck_sources = ()
        self._recipe = (make, *arguments)
