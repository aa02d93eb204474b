"""A few picks from a long column convert only their rows. tests/checks/libraries runs these."""

import tracemalloc
import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from columns import StrictLibrary

import pluck
from pluck import _long_columns

N = 300_000
NUMBERS = np.arange(N) % 1000
IS_NULL = np.arange(N) == 5


def arrow(dtype="i8", mask=IS_NULL):
    return pa.array(NUMBERS.astype(dtype), mask=mask)


def halves(x):
    return pa.chunked_array([x[: N // 2], x[:0], x[N // 2 :]])


def lists(elements, **options):
    return pa.FixedSizeListArray.from_arrays(pa.concat_arrays([elements] * 2), 2, **options)


def polars(x):
    return pl.from_arrow(x, rechunk=False)


LONG = {
    "arrow integers": arrow,
    "arrow floats": lambda: arrow("f4"),
    "arrow bools": lambda: arrow("?", None),
    "arrow bools with a null": lambda: arrow("?"),
    "arrow zoned times": lambda: arrow().cast(pa.timestamp("s", "UTC")),
    "arrow dates": lambda: arrow("M8[D]", None),
    "arrow chunks": lambda: halves(arrow(mask=None)),
    "arrow chunks with a null": lambda: halves(arrow()),
    "arrow dictionary": lambda: halves(arrow().dictionary_encode()),
    "arrow lists": lambda: halves(lists(arrow("f4", None))),
    "arrow null elements": lambda: lists(arrow()),
    "arrow null lists": lambda: lists(arrow(mask=None), mask=pa.array(IS_NULL)),
    "arrow tensors": lambda: halves(
        pa.FixedShapeTensorArray.from_numpy_ndarray(np.arange(N * 2.0).reshape(N, 2))
    ),
    "arrow table": lambda: pa.table({"a": arrow("i2", None), "b": arrow("f4", None)}),
    "arrow table with a null": lambda: pa.table({"a": arrow("i2"), "b": arrow("i4", None)}),
    "polars": lambda: polars(arrow("i2")),
    "polars chunks": lambda: polars(halves(arrow(mask=None))),
    "polars arrays": lambda: polars(halves(lists(arrow("i2")))),
    "polars frame": lambda: polars(pa.table({"a": arrow("i2"), "b": arrow("i1", None)})),
    "pandas integers": lambda: pd.Series(pd.arrays.IntegerArray(NUMBERS, IS_NULL)),
    "pandas arrow": lambda: pd.Series(pd.arrays.ArrowExtensionArray(halves(arrow()))),
    "pandas categories": lambda: pd.Series(np.where(IS_NULL, np.nan, NUMBERS), dtype="category"),
    "pandas frame": lambda: pd.DataFrame({"a": NUMBERS, "b": NUMBERS / 2}),
    "other": lambda: StrictLibrary(arrow()),
}
each_column = pytest.mark.parametrize("make", LONG.values(), ids=LONG)

PICKS = np.array([N - 1, 7, -N // 2, 7])
OUTSIDE = np.array([N, 1, -N - 3, -1, 3 * N + 2])
CALLS = [
    lambda x: pluck.gather(x, PICKS),
    lambda x: pluck.gather(x, PICKS.reshape(2, 2), None),
    lambda x: pluck.gather(x, [0], 1),
    lambda x: pluck.gather(x, 5),
    lambda x: pluck.gather(x, [9, 1, -1, 8], padding_index=1),
    lambda x: pluck.gather(x, []),
    lambda x: pluck.gather(x, np.array([-3, 100], "i1")),
    lambda x: pluck.gather(x, np.array([2**64 - 1], "u8"), mode="wrap"),
    lambda x: pluck.gather(x, PICKS, out=np.zeros(3)),
    *(
        lambda x, mode=mode: pluck.gather(x, OUTSIDE, mode=mode)
        for mode in ("error", "clip", "wrap", "fill")
    ),
    lambda x: pluck.gather(x, OUTSIDE, mode="fill", fill=np.datetime64("2031-01-01")),
    lambda x: pluck.gather_elements(x, PICKS),
    lambda x: pluck.gather_elements(x, PICKS.reshape(2, 2)),
    lambda x: pluck.gather_nd(x, (PICKS,)),
    lambda x: pluck.gather_nd(x, (PICKS, -1)),
    lambda x: pluck.gather_nd(x, (PICKS, 2)),
    *(
        lambda x, padding=padding: pluck.gather_reduce(x, [9, 1, -1, 8], padding_index=padding)
        for padding in (None, 0, 1, 2, 4, -1)
    ),
    lambda x: pluck.GatherDouble(0).compute(x, PICKS),
]


def outcome(call, x):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = call(x)
        except (IndexError, TypeError, ValueError) as error:
            return repr(error)
    return result.dtype, result.shape, result.tobytes(), [str(w.message) for w in caught]


@each_column
def test_the_outcome_is_that_of_converting_the_whole_column(make, monkeypatch):
    x = make()
    assert _long_columns.long_column(x) is not None
    outcomes = [outcome(call, x) for call in CALLS]
    monkeypatch.setattr(_long_columns, "_LONG", N + 1)
    assert outcomes == [outcome(call, x) for call in CALLS]


@each_column
def test_memory_follows_the_picks(make):
    x, pool = make(), pa.default_memory_pool()
    outcome(CALLS[0], x)  # Which imports what it needs.
    before = pool.total_bytes_allocated()
    tracemalloc.start()
    try:
        outcome(CALLS[0], x)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak + pool.total_bytes_allocated() - before < N // 8


@pytest.mark.filterwarnings("ignore:the data has 1 nulls")
def test_only_a_picked_integer_must_fit_the_float():
    x = pa.array(np.where(NUMBERS == 9, 2**53 + 1, NUMBERS), mask=IS_NULL)
    assert pluck.gather(x, [8]).tolist() == [8]
    with pytest.raises(TypeError, match=r"1 nulls.*round"):
        pluck.gather(x, [8, 9])
