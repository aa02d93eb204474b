"""Time zones, and lists of times. tests/checks/libraries runs these."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from columns import OtherLibrary, StrictLibrary, chunked

import pluck

NAIVE = datetime.datetime(2031, 1, 1, 9)
ZONED = pd.Timestamp(NAIVE, tz="Asia/Tokyo").to_pydatetime()

pytestmark = pytest.mark.filterwarnings("error")

SCALARS = {"datetime": lambda t: t, "pandas": pd.Timestamp, "arrow": pa.scalar}
# Each is made of a list of times, and has one row for each.
CONTAINERS = {
    "arrow": pa.array,
    "arrow chunked": chunked,
    "arrow dictionary": lambda v: pa.array(v).dictionary_encode(),
    "arrow lists": lambda v: pa.FixedSizeListArray.from_arrays(pa.array(v), 1),
    "arrow table": lambda v: pa.table({"a": v, "b": v}),
    "polars": pl.Series,
    "polars arrays": lambda v: pl.Series(v).reshape((-1, 1)),
    "polars frame": lambda v: pl.DataFrame({"a": v, "b": v}),
    "pandas": pd.Series,
    "pandas index": pd.DatetimeIndex,
    "pandas categories": lambda v: pd.Series(v).astype("category"),
    "pandas frame": lambda v: pd.DataFrame({"a": v, "b": v}),
    "list of columns": lambda v: [pa.array([t], pa.array(v).type) for t in v],
    "other": lambda v: OtherLibrary(chunked(v)),
    "other strict": lambda v: StrictLibrary(pa.array(v)),
}
each_container = pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
both_ways = pytest.mark.parametrize(("own", "other"), [(NAIVE, ZONED), (ZONED, NAIVE)])


def in_utc(time):
    return np.datetime64("2031-01-01T00" if time.tzinfo else "2031-01-01T09")


@each_container
@both_ways
@pytest.mark.parametrize("scalar", SCALARS.values(), ids=SCALARS)
def test_only_times_of_one_kind_are_compared(container, own, other, scalar):
    for x in (container([own, own]), container([own, None])):
        assert pluck.count_where(x, "==", scalar(own)) >= 1
        assert pluck.count_where(x, "==", pd.NaT) == 0
        for op, value in (("<", scalar(other)), ("between", (scalar(own), scalar(other)))):
            with pytest.raises(TypeError, match="time zone"):
                pluck.count_where(x, op, value)


@each_container
@both_ways
def test_only_times_of_one_kind_are_written(container, own, other):
    x = container([own, None])
    writes = (
        lambda t: pluck.scatter(x, [1], t)[1],
        lambda t: pluck.scatter(x, [1], [t])[1],
        lambda t: pluck.scatter(x, [1], np.array([t], object))[1],
        lambda t: pluck.scatter(x, [1], pa.scalar(t))[1],
        lambda t: pluck.scatter(x, [1], t.isoformat())[1],
        lambda t: pluck.scatter(x, [1, 0], container([t, None]))[1],
        lambda t: pluck.masked_scatter(x, [0, 1], pd.Timestamp(t))[1],
        lambda t: pluck.gather(x, [9], None, mode="fill", fill=t),
    )
    for write in writes:
        assert (write(own) == in_utc(own)).all()
        with pytest.raises(TypeError, match="time zone"):
            write(other)
    assert np.isnat(pluck.scatter(x, [0], pd.NaT)).all()


@each_container
def test_numpy_s_times_have_no_zone(container):
    x = container([ZONED, ZONED])
    naive = pluck.gather(x, [0, 1])
    assert (naive == in_utc(ZONED)).all()
    for call in (
        lambda: pluck.count_where(x, "==", naive.flat[0]),
        lambda: pluck.count_where(x, "==", datetime.date(2031, 1, 1)),
        lambda: pluck.scatter(x, [0, 1], naive),
        lambda: pluck.scatter(x, [0], naive.flat[0]),
        lambda: pluck.scatter(naive, [0, 1], x, out=naive),
    ):
        with pytest.raises(TypeError, match="time zone"):
            call()


@pytest.mark.parametrize("frame", [pa.table, pl.DataFrame, pd.DataFrame])
def test_a_frame_s_times_must_share_a_dtype(frame):
    far, fine = np.array(["9999-01-01"], "M8[us]"), np.array([7], "M8[ns]")
    for columns, reason in (
        ({"a": [NAIVE], "b": [ZONED]}, "time zone"),
        ({"a": far, "b": fine}, "cannot hold 9999"),
        ({"a": np.array([1], "m8[ns]"), "b": [1]}, "another kind"),
    ):
        with pytest.raises(TypeError, match=reason):
            pluck.gather(frame(columns), [0])
    result = pluck.gather(frame({"a": np.array([1], "M8[us]"), "b": fine}), [0])
    np.testing.assert_array_equal(result, np.array([[1000, 7]], "M8[ns]"), strict=True)


@pytest.mark.parametrize(
    ("dtype", "make", "far"),
    [
        ("M8[ns]", pd.Timestamp, datetime.datetime(9999, 1, 1)),
        ("m8[ns]", pd.Timedelta, datetime.timedelta(days=365 * 9999)),
    ],
)
@pytest.mark.parametrize("sequence", [list, tuple, lambda v: pd.Series(v, dtype=object)])
def test_lists_of_times_are_stored_exactly(dtype, make, far, sequence):
    data = np.zeros(2, dtype)
    for missing in (pd.NaT, None, pd.NA, np.nan):
        result = pluck.scatter(data, [0, 1], sequence([make(7), missing]))
        np.testing.assert_array_equal(result, np.array([7, "NaT"], dtype), strict=True)
    nested = pluck.scatter(data[:, None], [0, 1], [[make(7)], [pa.scalar(make(1000))]])
    assert nested.view("i8").tolist() == [[7], [1000]]
    with pytest.raises(ValueError, match="cannot hold the value"):
        pluck.scatter(data, [0, 1], sequence([make(7), far]))
    with pytest.raises(ValueError, match="cannot hold the value"):
        pluck.scatter(data.astype(dtype.replace("ns", "us")), [0], sequence([make(7)]))


def test_a_fine_time_is_compared_with_days_that_its_unit_cannot_hold():
    days = np.array(["1500-01-01", "2031-01-01", "9999-01-01", "NaT"], "M8[D]")
    midnight = np.datetime64("2031-01-01", "ns")
    ops = ("<", "<=", "==", "!=", ">=", ">")
    assert [pluck.count_where(days, op, midnight) for op in ops] == [1, 2, 1, 3, 2, 1]
    later = midnight + np.timedelta64(7, "ns")
    assert [pluck.count_where(days, op, later) for op in ops] == [2, 2, 0, 4, 1, 1]
