from collections.abc import Callable, Sequence
from datetime import date, timedelta
from os import PathLike
from typing import Any, Literal, Protocol, SupportsFloat, TypeAlias, TypeVar, overload

from numpy import generic
from numpy.typing import ArrayLike, DTypeLike, NDArray

from pluck._quantized import QuantizedTable
from pluck._scans import Scan

class _HasDLPack(Protocol):
    def __dlpack__(self) -> object: ...

_Function = TypeVar("_Function", bound=Callable[..., object])
_Input: TypeAlias = ArrayLike | _HasDLPack | Scan
_Coordinates: TypeAlias = _Input | tuple[_Input, ...]
_Out: TypeAlias = _HasDLPack | None
_Dtype: TypeAlias = DTypeLike | None
_Array: TypeAlias = NDArray[Any]
_Rows: TypeAlias = tuple[_Array, ...]
_Layout: TypeAlias = Literal["onnx", "torch", "flat"]
_Scalar: TypeAlias = SupportsFloat | date | timedelta | generic
_Value: TypeAlias = _Scalar | tuple[_Scalar, _Scalar] | None
_Shape: TypeAlias = Sequence[int]
_Axes: TypeAlias = int | Sequence[int]
_Op: TypeAlias = Literal["==", "!=", "<", "<=", ">", ">=", "between", "isnan"]
_Reduce: TypeAlias = Literal["none", "add", "sum", "mul", "min", "max"]
_Mode: TypeAlias = Literal["error", "raise", "clip", "wrap", "fill"]
_Table: TypeAlias = tuple[object, tuple[int, int]]
_ScatterMode: TypeAlias = Literal["error", "raise", "clip", "wrap", "drop"]

__version__: str

def gather(
    data: _Input,
    indices: _Input,
    axis: int | None = 0,
    *,
    out: _Out = None,
    batch_dims: int = 0,
    mode: _Mode = "error",
    fill: object = None,
    padding_index: int | None = None,
) -> _Array: ...
def gather_elements(
    data: _Input, indices: _Input, axis: int = 0, *, out: _Out = None
) -> _Array: ...
def gather_nd(
    data: _Input, indices: _Coordinates, batch_dims: int = 0, *, out: _Out = None
) -> _Array: ...
def gather_reduce(
    data: _Input | QuantizedTable,
    indices: _Input | None,
    offsets: _Input | None = None,
    *,
    reduce: Literal["sum", "add", "mean", "min", "max"] = "sum",
    weights: _Input | None = None,
    padding_index: int | None = None,
    dtype: _Dtype = None,
    out: _Out = None,
) -> _Array: ...
def gather_dequantize(
    table: QuantizedTable,
    indices: _Input,
    *,
    dtype: _Dtype = None,
    mode: _Mode = "error",
    out: _Out = None,
    padding_index: int | None = None,
) -> _Array: ...
def compress(
    data: _Input, condition: _Input, axis: int | None = None, *, out: _Out = None
) -> _Array: ...
@overload
def nonzero(
    x: _Input, *, layout: Literal["numpy"] = "numpy", dtype: _Dtype = None, out: _Out = None
) -> _Rows: ...
@overload
def nonzero(x: _Input, *, layout: _Layout, dtype: _Dtype = None, out: _Out = None) -> _Array: ...
def argwhere(x: _Input, *, dtype: _Dtype = None, out: _Out = None) -> _Array: ...
def flatnonzero(x: _Input, *, dtype: _Dtype = None, out: _Out = None) -> _Array: ...
@overload
def count_nonzero(x: _Input, axis: None = None, *, keepdims: Literal[False] = False) -> int: ...
@overload
def count_nonzero(x: _Input, axis: _Axes, *, keepdims: bool = False) -> _Array: ...
@overload
def count_nonzero(x: _Input, axis: _Axes | None = None, *, keepdims: Literal[True]) -> _Array: ...
@overload
def count_nonzero(x: _Input, axis: _Axes | None = None, *, keepdims: bool) -> int | _Array: ...
def boolean_mask(data: _Input, mask: _Input, *, out: _Out = None) -> _Array: ...
def scan_nonzero(x: _Input) -> Scan: ...
def scan_where(x: _Input, op: _Op, value: _Value = None) -> Scan: ...
def scan_bits(buffer: object, length: int, offset: int = 0) -> Scan: ...
@overload
def nonzero_padded(
    x: _Input,
    capacity: int,
    *,
    fill: int | None = None,
    layout: Literal["numpy"] = "numpy",
    dtype: _Dtype = None,
    out: _Out = None,
) -> tuple[_Rows, int]: ...
@overload
def nonzero_padded(
    x: _Input,
    capacity: int,
    *,
    fill: int | None = None,
    layout: _Layout,
    dtype: _Dtype = None,
    out: _Out = None,
) -> tuple[_Array, int]: ...
@overload
def find_where(
    x: _Input,
    op: _Op,
    value: _Value = None,
    *,
    layout: Literal["numpy"] = "numpy",
    dtype: _Dtype = None,
    out: _Out = None,
) -> _Rows: ...
@overload
def find_where(
    x: _Input,
    op: _Op,
    value: _Value = None,
    *,
    layout: _Layout,
    dtype: _Dtype = None,
    out: _Out = None,
) -> _Array: ...
def count_where(x: _Input, op: _Op, value: _Value = None) -> int: ...
def compress_where(x: _Input, op: _Op, value: _Value = None, *, out: _Out = None) -> _Array: ...
def scatter(
    data: _Input,
    indices: _Input,
    updates: _Input,
    axis: int = 0,
    *,
    reduce: _Reduce = "none",
    mode: _ScatterMode = "error",
    out: _Out = None,
    padding_index: int | None = None,
) -> _Array: ...
def scatter_elements(
    data: _Input,
    indices: _Input,
    updates: _Input,
    axis: int = 0,
    *,
    reduce: _Reduce = "none",
    mode: _ScatterMode = "error",
    out: _Out = None,
    padding_index: int | None = None,
) -> _Array: ...
def scatter_nd(
    data: _Input,
    indices: _Coordinates,
    updates: _Input,
    *,
    reduce: _Reduce = "none",
    mode: _ScatterMode = "error",
    out: _Out = None,
    padding_index: int | None = None,
) -> _Array: ...
def masked_scatter(data: _Input, mask: _Input, values: _Input, *, out: _Out = None) -> _Array: ...
def infer_gather_shape(
    data: _Shape, indices: _Shape, axis: int | None = 0, *, batch_dims: int = 0
) -> tuple[int, ...]: ...
def infer_gather_elements_shape(
    data: _Shape, indices: _Shape, axis: int = 0
) -> tuple[int, ...]: ...
def infer_gather_nd_shape(
    data: _Shape, indices: _Shape, batch_dims: int = 0
) -> tuple[int, ...]: ...
def infer_gather_reduce_shape(
    data: _Shape, indices: _Shape | None, offsets: _Shape | None = None
) -> tuple[int, ...]: ...
def infer_gather_dequantize_shape(table: _Shape, indices: _Shape) -> tuple[int, ...]: ...
def infer_scatter_shape(
    data: _Shape, indices: _Shape, updates: _Shape, axis: int = 0
) -> tuple[int, ...]: ...
def infer_scatter_elements_shape(
    data: _Shape, indices: _Shape, updates: _Shape, axis: int = 0
) -> tuple[int, ...]: ...
def infer_scatter_nd_shape(data: _Shape, indices: _Shape, updates: _Shape) -> tuple[int, ...]: ...
def infer_masked_scatter_shape(data: _Shape, mask: _Shape, values: _Shape) -> tuple[int, ...]: ...
def infer_compress_shape(
    data: _Shape, condition: _Shape, axis: int | None = None
) -> tuple[int, ...]: ...
def infer_boolean_mask_shape(data: _Shape, mask: _Shape) -> tuple[int, ...]: ...
def infer_nonzero_shape(
    x: _Shape, capacity: int | None = None, *, layout: _Layout | Literal["numpy"] = "numpy"
) -> tuple[int, ...]: ...
def infer_count_nonzero_along_shape(
    x: _Shape, axis: _Axes | None = None, *, keepdims: bool = False
) -> tuple[int, ...]: ...
def InferShapeGather(
    data_shape: Sequence[int], indices_shape: Sequence[int], axis: int
) -> list[int]: ...
def targets() -> list[str]: ...
def get_target() -> str: ...
def set_target(name: str) -> None: ...
def get_num_threads() -> int: ...
def set_num_threads(n: int) -> None: ...
def release_spare_memory() -> int: ...
def _traced(
    function: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, object]
) -> str: ...
def _table_from_blocks(
    codes: _Array,
    scales: _Array,
    zero_point: int | _Array,
    bits: int,
    block_size: int,
    signed: bool,
    width: int | None,
) -> _Table: ...
def _table_from_fused_rows(rows: _Array, bits: int) -> _Table: ...
def _table_from_ggml(rows: _Array, type: str) -> _Table: ...
def _scan_and(a: object, b: object) -> Scan: ...
def _scan_or(a: object, b: object) -> Scan: ...
def _scan_not(a: object) -> Scan: ...
def _scan_arrow_stream(stream: object) -> Scan: ...
def _find_openmp(library: str) -> bool: ...
def _on_openmp(function: _Function) -> _Function: ...
def _advise_huge_pages(array: _Array) -> None: ...
def _has_kernels(array: _Array) -> bool: ...
def _from_capsule(capsule: object) -> _Array: ...
def _from_exchange_api(tensor: object, to_write: bool = False) -> _Array | None: ...
def load_profile(path: str | PathLike[str]) -> None: ...
