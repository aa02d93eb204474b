"""Reads the columns and frames of Arrow, Polars and pandas, with their nulls.

NumPy's own conversion turns a null into NaN, and so integers into floats. These
readers keep the values exact, and the nulls apart.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from pluck._columns import Column, has_large_floats, rounding, rounds, stacked


def one_chunk(x: Any) -> Any:
    if not hasattr(x, "chunks"):
        return x
    return x.chunk(0) if x.num_chunks == 1 else x.combine_chunks()


def elements_of(lists: Any) -> Any:
    """The elements of Arrow's fixed-size lists. Unlike flatten(), it keeps those of null rows."""
    size = lists.type.list_size
    return lists.values.slice(lists.offset * size, len(lists) * size)


def _from_arrow_lists(x: Any) -> Column:
    """Each list is a row, and all the elements of a null list are null."""
    column = from_arrow(elements_of(x))
    shape = (len(x), x.type.list_size, *column.values.shape[1:])
    nulls = None if column.nulls is None else column.nulls.reshape(shape)
    if x.null_count:
        rows = np.asarray(x.is_null()).reshape(-1, *[1] * (len(shape) - 1))
        nulls = np.broadcast_to(rows, shape) if nulls is None else nulls | rows
    return column._replace(values=column.values.reshape(shape), nulls=nulls)


def _from_arrow_tensors(x: Any) -> Column:
    """Each tensor is stored flat and row-major, and is seen with its dimensions permuted."""
    column = _from_arrow_lists(one_chunk(x.cast(x.type.storage_type)))
    if column.nulls is not None:
        raise TypeError("an Arrow column of tensors cannot have nulls; fill or drop them")
    stored = column.values.reshape(len(x), *x.type.shape)
    order = x.type.permutation or range(len(x.type.shape))
    return column._replace(values=stored.transpose(0, *(k + 1 for k in order)))


def from_arrow(x: Any) -> Column:
    import pyarrow as pa

    if isinstance(x, (pa.Table, pa.RecordBatch)):
        return stacked(x, [from_arrow(column) for column in x.columns], axis=1)
    kind = x.type
    if pa.types.is_fixed_size_list(kind):
        return _from_arrow_lists(one_chunk(x))
    # Encoded columns hide nulls from null_count, and NumPy gets a value in their place.
    if pa.types.is_dictionary(kind):
        return from_arrow(x.cast(kind.value_type))
    if pa.types.is_run_end_encoded(kind):
        import pyarrow.compute as pc

        return from_arrow(pc.run_end_decode(x))
    if isinstance(kind, pa.BaseExtensionType):
        if kind.extension_name == "arrow.fixed_shape_tensor":
            return _from_arrow_tensors(x)
        stored = x.cast(kind.storage_type)
        return from_arrow(stored.cast("bool") if kind.extension_name == "arrow.bool8" else stored)
    zoned = getattr(kind, "tz", None) is not None
    if x.null_count == 0:
        return Column(np.asarray(x), zoned=zoned)
    nulls = np.asarray(x.is_null())
    if pa.types.is_null(kind):
        return Column(np.zeros(len(x)), nulls)
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        x = x.fill_null(pa.scalar(False).cast(kind))
    return Column(np.asarray(x), nulls, zoned=zoned)


def as_pyarrow(x: Any) -> Any:
    """Another library's column or frame, over the same memory."""
    import pyarrow as pa

    column = pa.chunked_array(x if hasattr(x, "__arrow_c_stream__") else [pa.array(x)])
    if not pa.types.is_struct(column.type):
        return column
    return pa.table(column.flatten(), [field.name for field in column.type])


def from_arrow_interface(x: Any) -> Column:
    """For another library's object that has Arrow's PyCapsule interface.

    Its own conversion comes first. Arrow is asked only where that fails, or may hide nulls, a
    time zone or integers that it rounded.
    """
    try:
        values = np.asarray(x) if hasattr(x, "__array__") else None
    except Exception:
        values = None
    may_have_nulls = True
    if values is not None:
        kind = values.dtype.kind
        may_have_nulls = kind == "O" or (kind in "fmM" and bool(np.isnan(values).any()))
        if not may_have_nulls and kind != "M" and not has_large_floats(values):
            return Column(values)
    try:
        column = from_arrow(as_pyarrow(x))
    except Exception as error:
        needs_arrow = may_have_nulls and isinstance(error, ImportError)
        if values is None or values.dtype == object or needs_arrow:
            message = f"cannot read this {type(x).__name__} through pyarrow: {error}"
            raise TypeError(message) from None
        return Column(values)
    if values is None:
        return column
    # An export may add columns, such as the index of a pandas frame.
    rank = values.ndim
    is_same = column.values.shape[: rank if values.dtype == object else None] == values.shape
    return column if is_same else Column(values)


def polars_element_type(x: Any) -> Any:
    import polars as pl

    kind = x.dtype
    while kind == pl.Array:
        kind = kind.inner
    return kind


def polars_elements(arrays: Any) -> Any:
    try:
        return arrays.explode(empty_as_null=False)
    except TypeError:  # Older versions have no such option, and newer ones warn without it.
        return arrays.explode()


def _check_polars_type(kind: Any) -> None:
    """Polars panics when it converts an integer of 128 bits, at any depth."""
    if hasattr(kind, "inner"):
        _check_polars_type(kind.inner)
    elif hasattr(kind, "fields"):
        for field in kind.fields:
            _check_polars_type(field.dtype)
    elif type(kind).__name__ in ("Int128", "UInt128"):
        raise TypeError(f"Polars' dtype {kind} is not supported; cast it to 64 bits first")


def from_polars(x: Any) -> Column:
    import polars as pl

    if isinstance(x, pl.DataFrame):
        return stacked(x, [from_polars(column) for column in x.get_columns()], axis=1)
    _check_polars_type(x.dtype)
    if x.dtype == pl.Struct:
        return from_polars(x.struct.unnest())
    elements = x
    while elements.dtype == pl.Array and elements.null_count() == 0:
        elements = polars_elements(elements)
    zoned = getattr(polars_element_type(x), "time_zone", None) is not None
    if elements.null_count() == 0 or x.is_empty():
        return Column(np.asarray(x), zoned=zoned)
    if x.dtype == pl.Array:
        return stacked(x, [from_polars(x.arr.get(i)) for i in range(x.dtype.size)], axis=1)
    nulls = np.asarray(x.is_null())
    if x.dtype.is_integer() or x.dtype == pl.Boolean:
        x = x.fill_null(strategy="zero")
    return Column(np.asarray(x), nulls, least_float=np.float32, zoned=zoned)


def has_one_numpy_dtype(frame: Any) -> bool:
    dtypes = set(frame.dtypes)
    return len(dtypes) == 1 and isinstance(dtypes.pop(), np.dtype)


def from_pandas(x: Any) -> Column:
    """NaN and NaT are values, unless the dtype keeps its missing ones apart."""
    import pandas as pd

    if isinstance(x, pd.DataFrame):
        if has_one_numpy_dtype(x):
            return Column(np.asarray(x))
        return stacked(x, [from_pandas(column) for _, column in x.items()], axis=1)
    if isinstance(x.dtype, np.dtype) or isinstance(x, pd.arrays.NumpyExtensionArray):
        return Column(np.asarray(x))
    array = x.array if isinstance(x, (pd.Series, pd.Index)) else x
    if isinstance(array, pd.arrays.SparseArray):
        dense = np.asarray(array)
        loss = rounding(dense.dtype) if rounds(array.sp_values, dense.dtype) else None
        return Column(dense, loss=loss)
    if isinstance(array, pd.arrays.ArrowExtensionArray):
        return from_arrow(array.__arrow_array__())
    if isinstance(array, pd.arrays.DatetimeArray):
        return Column(np.asarray(array.tz_convert(None)), zoned=True)
    nulls = np.asarray(array.isna())
    if isinstance(array, pd.Categorical) and len(array.categories) != 0:
        categories = from_pandas(array.categories)
        if categories.values.dtype != object or not nulls.all():
            values = categories.values[array.codes]
            return Column(values, nulls if nulls.any() else None, zoned=categories.zoned)
    if not nulls.any():
        return Column(np.asarray(array))
    if isinstance(array, (pd.arrays.IntegerArray, pd.arrays.FloatingArray, pd.arrays.BooleanArray)):
        return Column(array.to_numpy(array.dtype.numpy_dtype, na_value=False), nulls)
    present = np.asarray(array[~nulls]) if not nulls.all() else np.zeros(0)
    values = np.zeros(nulls.shape, present.dtype)
    values[~nulls] = present
    return Column(values, nulls)
