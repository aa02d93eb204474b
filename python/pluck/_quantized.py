"""QuantizedTable: a view of the bytes that a quantiser wrote."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from numpy.typing import NDArray

from pluck import _native
from pluck._inputs import as_numbers


def _as_bytes(x: object, role: str) -> NDArray[Any]:
    array = as_numbers(x)
    if array.dtype.name not in ("uint8", "int8"):
        raise TypeError(f"the {role} must be packed in bytes of uint8 or int8, not {array.dtype}")
    return array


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

    __slots__ = ("_pluck_table", "_recipe", "_shape")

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
        zero: Any = zero_point
        if zero is not None and not isinstance(zero, int):
            zero = as_numbers(zero)
            zero = zero.item() if zero.ndim == 0 else _as_bytes(zero, "zero points")
        planes = (_as_bytes(codes, "codes"), as_numbers(scales), zero)
        self._view(_native._table_from_blocks, *planes, bits, block_size, bool(signed), width)

    @classmethod
    def from_fused_rows(cls, rows: object, bits: int) -> QuantizedTable:
        """The uint8 rows of PyTorch's embedding_bag_byte_prepack, or its 4bit and 2bit forms."""
        return cls._made_by(_native._table_from_fused_rows, _as_bytes(rows, "rows"), bits)

    @classmethod
    def from_ggml(cls, rows: object, type: Literal["Q8_0", "Q4_0"]) -> QuantizedTable:
        """The uint8 rows of a GGUF tensor. `type` may also be gguf's GGMLQuantizationType."""
        name = getattr(type, "name", type)
        return cls._made_by(_native._table_from_ggml, _as_bytes(rows, "rows"), name)

    @property
    def shape(self) -> tuple[int, int]:
        """The rows, and the elements in each."""
        return self._shape

    def __repr__(self) -> str:
        return f"<pluck.QuantizedTable of shape {self._shape}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._made_by, self._recipe

    @classmethod
    def _made_by(cls, make: Callable[..., Any], *arguments: object) -> QuantizedTable:
        table = cls.__new__(cls)
        table._view(make, *arguments)
        return table

    def _view(self, make: Callable[..., Any], *arguments: object) -> None:
        if hasattr(self, "_recipe"):
            raise TypeError("a QuantizedTable cannot be changed, since a call may be reading it")
        self._pluck_table, self._shape = make(*arguments)
        self._recipe = (make, *arguments)
