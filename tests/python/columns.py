"""Every way to make a column from a list, and a frame from a dict of lists."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc


class OtherLibrary:
    def __init__(self, column):
        self.__arrow_c_stream__ = column.__arrow_c_stream__


class StrictLibrary:
    """As arro3's arrays, whose own conversion takes only numbers with no nulls."""

    def __init__(self, array):
        self._array, self.null_count = array, array.null_count

    def __len__(self):
        return len(self._array)

    def __arrow_c_array__(self, requested_schema=None):
        return self._array.__arrow_c_array__(requested_schema)

    def __array__(self, dtype=None, copy=None):
        if self.null_count or pa.types.is_nested(self._array.type):
            raise ValueError("Cannot create numpy array from this arrow array.")
        return np.asarray(self._array)


def chunked(values):
    return pa.chunked_array([values[:1], [], values[1:]], pa.array(values).type)


COLUMNS = {
    "arrow": pa.array,
    "arrow sliced": lambda v: pa.array([None] * 9 + v + [None])[9:-1],
    "arrow chunked": chunked,
    "arrow dictionary": lambda v: chunked(v).dictionary_encode(),
    "arrow null in dictionary": lambda v: pa.array(v).dictionary_encode("encode"),
    "arrow run ends": lambda v: pc.run_end_encode(pa.array(v)),
    "arrow extension": lambda v: pa.opaque(pa.array(v).type, "a", "b").wrap_array(pa.array(v)),
    "polars": pl.Series,
    "polars sliced": lambda v: pl.Series([None] * 9 + v)[9:],
    "polars chunked": lambda v: pl.from_arrow(chunked(v), rechunk=False),
    "pandas array": pd.array,
    "pandas series": lambda v: pd.Series(pd.array([None, *v]))[1:],
    "pandas index": lambda v: pd.Index(pd.array(v)),
    "pandas arrow": lambda v: pd.Series(pd.arrays.ArrowExtensionArray(chunked(v))),
    "pandas categories": lambda v: pd.Series(pd.array(v)).astype("category"),
    "other": lambda v: OtherLibrary(chunked(v)),
    "other strict": lambda v: StrictLibrary(pa.array(v)),
}

FRAMES = {
    "arrow table": pa.table,
    "arrow batch": pa.record_batch,
    "polars": pl.DataFrame,
    "polars struct": lambda columns: pl.DataFrame(columns).to_struct(),
    "pandas": lambda columns: pd.DataFrame({k: pd.array(v) for k, v in columns.items()}),
    "other": lambda columns: OtherLibrary(pa.table(columns)),
}
