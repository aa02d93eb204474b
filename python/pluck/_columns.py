"""Reads the columns and frames of Arrow, Polars and pandas, with their nulls.

NumPy's own conversion turns a null into NaN, and so integers into floats. These
readers keep the values exact, and the nulls apart.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Column(NamedTuple):
    """Any input as an array, and what an array cannot hold."""

    values: NDArray[Any]
    # Where the values mean nothing. None if there is no such place.
    nulls: NDArray[np.bool_] | None = None
    # Whether integers were rounded, so that a frame's columns share a dtype.
    rounded: bool = False
    # The narrowest float that the library gives integers that have nulls.
    least_float: type[np.floating[Any]] = np.float64
    # Whether the values are times in UTC, from a column that has a time zone.
    zoned: bool = False


def rounds(values: NDArray[Any], dtype: np.dtype[Any]) -> bool:
    """Whether `values` has an integer that `dtype` would round."""
    if values.dtype.kind not in "iu" or dtype.kind not in "fc" or values.size == 0:
        return False
    exact_up_to = 2 ** (np.finfo(dtype).nmant + 1)
    if max(int(values.max()), -int(values.min())) <= exact_up_to:
        return False
    return bool((values.astype(dtype) != values.astype(np.longdouble)).any())


def stacked(whole: object, parts: Sequence[Column], axis: int) -> Column:
    """The array that `parts` make along a new axis. NumPy converts `whole` if it can."""
    has_nulls = any(part.nulls is not None for part in parts)
    values = None if has_nulls else np.asarray(whole)
    are_numbers = parts and all(part.values.dtype.kind in "biufc" for part in parts)
    if values is None or (values.dtype == object and are_numbers):
        values = np.stack([part.values for part in parts], axis)
    rounded = any(part.rounded or rounds(part.values, values.dtype) for part in parts)
    if not has_nulls:
        return Column(values, None, rounded)
    nulls = [np.zeros(p.values.shape, bool) if p.nulls is None else p.nulls for p in parts]
    least_float = next(part.least_float for part in parts if part.nulls is not None)
    return Column(values, np.stack(nulls, axis), rounded, least_float)


def from_arrow(x: Any) -> Column:
    import pyarrow as pa

    if isinstance(x, (pa.Table, pa.RecordBatch)):
        return stacked(x, [from_arrow(column) for column in x.columns], axis=1)
    # Encoded columns hide nulls from null_count, and NumPy gets a value in their place.
    if pa.types.is_dictionary(x.type):
        return from_arrow(x.cast(x.type.value_type))
    if pa.types.is_run_end_encoded(x.type):
        import pyarrow.compute as pc

        return from_arrow(pc.run_end_decode(x))
    zoned = getattr(x.type, "tz", None) is not None
    if x.null_count == 0:
        return Column(np.asarray(x), zoned=zoned)
    if isinstance(x.type, pa.BaseExtensionType):
        stored = x.cast(x.type.storage_type)
        return from_arrow(stored.cast("bool") if x.type.extension_name == "arrow.bool8" else stored)
    nulls = np.asarray(x.is_null())
    if pa.types.is_null(x.type):
        return Column(np.zeros(len(x)), nulls)
    if pa.types.is_integer(x.type) or pa.types.is_boolean(x.type):
        x = x.fill_null(pa.scalar(False).cast(x.type))
    return Column(np.asarray(x), nulls, zoned=zoned)


def _through_arrow(x: Any) -> Column:
    import pyarrow as pa

    column = pa.chunked_array(x if hasattr(x, "__arrow_c_stream__") else [pa.array(x)])
    if not pa.types.is_struct(column.type):
        return from_arrow(column)
    return from_arrow(pa.table(column.flatten(), [field.name for field in column.type]))


def from_arrow_interface(x: Any) -> Column:
    """For another library's object that has Arrow's PyCapsule interface.

    Its own conversion comes first. Arrow is asked only where that may hide nulls.
    """
    values = np.asarray(x) if hasattr(x, "__array__") else None
    if values is not None:
        has_nan = values.dtype.kind in "fmM" and np.isnan(values).any()
        if values.dtype != object and not has_nan:
            return Column(values)
    try:
        column = _through_arrow(x)
    except Exception as error:
        if values is None or isinstance(error, ImportError):
            raise TypeError(f"cannot read the nulls of this {type(x).__name__}: {error}") from None
        return Column(values)
    # An export may add columns, such as the index of a pandas frame.
    return column if values is None or column.values.shape == values.shape else Column(values)


def from_polars(x: Any) -> Column:
    import polars as pl

    if isinstance(x, pl.DataFrame):
        return stacked(x, [from_polars(column) for column in x.get_columns()], axis=1)
    if x.dtype == pl.Struct:
        return from_polars(x.struct.unnest())
    elements = x
    while elements.dtype == pl.Array and elements.null_count() == 0:
        elements = elements.explode()
    zoned = getattr(x.dtype, "time_zone", None) is not None
    if elements.null_count() == 0 or x.is_empty():
        return Column(np.asarray(x), zoned=zoned)
    if x.dtype == pl.Array:
        return stacked(x, [from_polars(x.arr.get(i)) for i in range(x.dtype.size)], axis=1)
    nulls = np.asarray(x.is_null())
    if x.dtype.is_integer() or x.dtype == pl.Boolean:
        x = x.fill_null(strategy="zero")
    return Column(np.asarray(x), nulls, least_float=np.float32, zoned=zoned)


def from_pandas(x: Any) -> Column:
    """NaN and NaT are values, unless the dtype keeps its missing ones apart."""
    import pandas as pd

    if isinstance(x, pd.DataFrame):
        dtypes = set(x.dtypes)
        if len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype):
            return Column(np.asarray(x))
        return stacked(x, [from_pandas(column) for _, column in x.items()], axis=1)
    if isinstance(x.dtype, (np.dtype, pd.SparseDtype)) or isinstance(
        x, pd.arrays.NumpyExtensionArray
    ):
        return Column(np.asarray(x))
    array = x.array if isinstance(x, (pd.Series, pd.Index)) else x
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        return from_arrow(array.__arrow_array__())
    if isinstance(array, pd.arrays.DatetimeArray):
        return Column(np.asarray(array.tz_convert(None)), zoned=True)
    nulls = np.asarray(array.isna())
    if not nulls.any():
        return Column(np.asarray(array))
    if isinstance(array, (pd.arrays.IntegerArray, pd.arrays.FloatingArray, pd.arrays.BooleanArray)):
        return Column(array.to_numpy(array.dtype.numpy_dtype, na_value=False), nulls)
    present = np.asarray(array[~nulls]) if not nulls.all() else np.zeros(0)
    values = np.zeros(nulls.shape, present.dtype)
    values[~nulls] = present
    return Column(values, nulls)
