"""A cast rounds a float, and changes no other value. These also run under NumPy 1.24."""

import collections
import datetime
import sys
from decimal import Decimal
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

import pluck
import pluck.numpy

BIG = 2**53

pytestmark = pytest.mark.filterwarnings("error")


def stored(dtype, updates, size=2):
    return pluck.scatter(np.zeros(size, dtype), np.arange(size), updates)


CHANGED = [
    ("u1", np.array([1, 300])),
    ("u1", [1, -1]),
    ("u8", [2**63, -1]),
    ("i8", [1, 2**63]),
    ("i8", [1, 2**70]),
    ("i8", 2.0**63),
    ("i8", np.float16("-inf")),
    ("i8", [BIG + 1, 0.5]),
    ("i8", Decimal("1.5")),
    ("i8", Fraction(2**60 + 1, 2)),
    ("i4", np.nan),
    ("i4", np.array([1, np.nan])),
    ("i4", np.array([1, 0.5], object)),
    ("i4", "1.5"),
    ("i1", np.array(["1", "300"])),
    ("i8", np.datetime64("NaT", "s")),
    ("i4", np.timedelta64(2**40, "s")),
    ("?", [True, 2]),
    ("?", 0.5),
    ("f8", BIG + 1),
    ("f8", np.array([2**63 - 1])),
    ("f8", np.array([2**64 - 1], "u8")),
    ("f8", [0.5, BIG + 1]),
    ("f8", (0.5, np.int64(BIG + 1))),
    ("f8", [0.5, np.array(BIG + 1)]),
    ("f8", 2**70 + 1),
    ("f8", 10**400),
    ("f8", str(BIG + 1)),
    ("f8", "1e400"),
    ("f8", Decimal(BIG + 1)),
    ("f8", Decimal("1e-400")),
    ("f8", [1, 2j]),
    ("f4", [0.5, 2**24 + 1]),
    ("f4", [1.0, 1e300]),
    ("c8", [1j, 2**24 + 1]),
    ("c8", 1 + 1e300j),
    (ml_dtypes.bfloat16, 257),
    (ml_dtypes.float8_e4m3fn, np.inf),
    (ml_dtypes.float8_e4m3fn, 1000.0),
    (ml_dtypes.float4_e2m1fn, 100.0),
    (ml_dtypes.float4_e2m1fn, np.nan),
    (ml_dtypes.int4, 8),
    (ml_dtypes.uint4, np.array(-1, ml_dtypes.int4)),
    ("i4", np.array(0.5, ml_dtypes.bfloat16)),
    ("U2", ["a", "abc"]),
    ("U2", np.array(["a", "abc"], object)),
    ("U2", 123),
    ("U9", 2**70),
    ("S2", b"abc"),
    ("U4", np.datetime64("2031-01-01")),
    ("V2", b"abc"),
    ("m8[s]", 1.5),
    ("m8[s]", np.array([2**63], "u8")),
    ("m8[s]", 2**70),
    ("m8[s]", np.timedelta64(1500, "ms")),
    ("m8[ns]", np.array([1, 2**40], "m8[s]")),
    ("m8[ns]", [np.timedelta64(1, "ns"), np.timedelta64(2**40, "s")]),
    ("m8[ns]", [datetime.timedelta(days=200_000)]),
    ("M8[s]", np.array([0.5])),
    ("M8[D]", "2031-01-01T12"),
    ("M8[D]", [datetime.datetime(2031, 1, 1, 12)]),
    ("M8[ns]", [datetime.date(9999, 1, 1)]),
    ("M8[ns]", np.array(["2031", "9999"], "M8[D]")),
    ("M8[ns]", ["9999-01-01", "2031-01-01T00:00:00.000000001"]),
    ("M8[ns]", "9999-01-01T00:00:00.000000000"),
    ("i4,f8", [(1, 0.5), (1, BIG + 1)]),
    ("i4,U2", np.array([(1, "abc")], "i4,U3")),
    ("i4,2i1", [(1, [2, 300])]),
    ([("a", "i4,i1")], ((1, 300),)),
    ("i4,i1", 300),
    ("i1", np.array([(300,)], [("a", "i4")])),
]


@pytest.mark.parametrize(("dtype", "updates"), CHANGED, ids=lambda x: str(x)[:30])
def test_a_changed_value_is_refused_before_any_write(dtype, updates):
    data = np.zeros(2, dtype)
    with pytest.raises(ValueError, match=r"^updates: .* cannot hold the value"):
        pluck.scatter(data, [0, 1], updates, out=data)
    assert not any(data.tobytes())


@pytest.mark.parametrize(
    ("dtype", "updates", "expected"),
    [
        ("i8", [BIG + 1, 2.0], [BIG + 1, 2]),
        ("u8", [2**64 - 1, 1], [2**64 - 1, 1]),
        ("u8", (2**64 - 1, np.int8(1)), [2**64 - 1, 1]),
        ("i8", [True, 2], [1, 2]),
        ("i8", range(2), [0, 1]),
        ("i8", [Decimal(BIG + 1), Fraction(4, 2)], [BIG + 1, 2]),
        ("i8", [str(BIG + 1), b"2"], [BIG + 1, 2]),
        ("i8", np.array([1, 2], "M8[ns]"), [1, 2]),
        ("?", ["0", "1"], [False, True]),
        ("f8", [2**70, 0.5], [2**70, 0.5]),
        ("f8", [Decimal("0.1"), Fraction(1, 3)], [0.1, 1 / 3]),
        ("f8", ["1e30", "-inf"], [1e30, -np.inf]),
        ("f8", [None, 1], [np.nan, 1]),
        ("f8", np.array([1 + 0j]), [1, 1]),
        ("f4", [2.0**24 + 1, 3], [2**24, 3]),
        ("g", [2**63 + 1, 0], np.array([2**63 + 1, 0], "u8")),
        ("c8", [0.1j, 2], [0.1j, 2]),
        (ml_dtypes.float4_e2m1fn, [6.5, 0.6], [6, 0.5]),
        (ml_dtypes.uint4, np.array([7, 0], ml_dtypes.int4), [7, 0]),
        ("U20", [BIG + 1, 0.5], [str(BIG + 1), "0.5"]),
        ("V2", [b"a", b"ab"], [b"a\0", b"ab"]),
        ("m8[ms]", [np.timedelta64(1, "s"), 5], [1000, 5]),
        ("m8[s]", [None, np.nan], ["NaT", "NaT"]),
        ("M8[s]", ["9999-01-01T00:00:00.000000000", ""], ["9999-01-01", "NaT"]),
        ("i8,f4", [(BIG + 1, 0.1), (2, 3)], [(BIG + 1, 0.1), (2, 3)]),
        ("i4,2i1", [(1, 2), (3, [4, 5])], [(1, [2, 2]), (3, [4, 5])]),
        ("i4,i1", np.array([(1, 2), (3, 4)], "i8,i8").astype(object), [(1, 2), (3, 4)]),
        ("i4,2i1", np.array([1, 2]), [(1, [1, 1]), (2, [2, 2])]),
        ("i4,f4", [np.array((1, 2), "i8,i8")[()], (3, 4)], [(1, 2), (3, 4)]),
    ],
    ids=lambda x: str(x)[:30],
)
def test_a_value_that_the_dtype_holds_is_stored(dtype, updates, expected):
    np.testing.assert_array_equal(stored(dtype, updates), np.array(expected, dtype), strict=True)


@pytest.mark.parametrize(
    ("dtype", "updates"),
    [
        ("m8[s]", np.timedelta64(1, "Y")),
        ("m8[s]", np.array([1], "M8[s]")),
        ("M8[s]", [datetime.timedelta(1)]),
        ("U4", [None]),
        ("?", None),
        ("i4,i4", np.zeros(1, "i4,i4,i4")),
    ],
)
def test_a_value_of_another_kind_is_refused(dtype, updates):
    with pytest.raises(TypeError, match=r"^updates: .* cannot hold"):
        stored(dtype, updates)


def test_the_error_names_the_first_value():
    for updates in ([1, 300, 0.5, 400], np.array([1, 300, 0.5, 400], object), [1, 300, 2, 400]):
        with pytest.raises(ValueError, match="uint8 cannot hold the value 300,"):
            stored("u1", updates, 4)
    days = np.array(["2031", "NaT", "2032", "8888", "9999"], "M8[D]")
    with pytest.raises(ValueError, match="the value 8888-01-01;"):
        stored("M8[ns]", days, 5)


def test_a_reduction_s_updates_are_cast_by_the_same_rule():
    with pytest.raises(ValueError, match=r"int64 cannot hold the value 0\.5"):
        pluck.scatter(np.array([4]), [0], 0.5, reduce="mul")


@pytest.mark.parametrize(
    ("dtype", "weights"),
    [("f4", [2**24 + 1, 1]), ("f4", [2**24 + 1, 0.5]), ("f4", [1e300, 1.0]), ("i8", [2**63] * 2)],
)
def test_weights_that_would_change_are_refused(dtype, weights):
    with pytest.raises(ValueError, match=r"^weights: .* cannot hold the value"):
        pluck.gather_reduce(np.ones((1, 1), dtype), [0, 0], weights=weights)


def test_mlprodict_s_classes_cast_by_the_same_rule():
    for kind, data in (
        (pluck.GatherInt64, np.array([1.9])),
        (pluck.GatherInt64, [2**63]),
        (pluck.GatherDouble, np.array([BIG + 1])),
        (pluck.GatherFloat, [[0.5, 2**24 + 1]]),
    ):
        with pytest.raises(ValueError, match=r"^data: .* cannot hold the value"):
            kind(0).compute(data, [0])
    assert pluck.GatherInt64(0).compute([BIG + 1, 2.0], [0]).tolist() == [BIG + 1]
    assert pluck.GatherFloat(0).compute(np.array([0.1]), [0]) == np.float32(0.1)


def test_pluck_numpy_casts_as_numpy_does():
    data = np.zeros(1, "u1")
    pluck.numpy.put_along_axis(data, np.array([0]), np.array([300]), 0)
    assert data.tolist() == [44]


@pytest.mark.parametrize(
    "items",
    [
        [BIG + 1, 0.5],
        [[0.5], [BIG + 1]],
        [2**63 + 1, -1],
        range(2**63 - 1, 2**63 + 1),
        collections.UserList([BIG + 1, 0.5]),
        [np.array([BIG + 1]), np.array([0.5])],
        [np.datetime64("9999-01-01"), np.datetime64(1, "ns")],
    ],
)
def test_a_list_whose_shared_dtype_would_change_a_value_is_no_data(items):
    with pytest.raises(TypeError, match="share the dtype"):
        pluck.gather(items, [0])
    with pytest.raises(TypeError, match="share the dtype"):
        pluck.count_where(items, "isnan")
    assert pluck.count_nonzero(items) == 2


@pytest.mark.parametrize(
    "items", [[1, 2], [0.5, 1.0], [True, False], [1, True], [True, 1], [0.5, 1], [2**60, 0.5], []]
)
def test_other_lists_are_read_as_numpy_reads_them(items):
    result = pluck.gather(items, np.arange(len(items)))
    np.testing.assert_array_equal(result, np.asarray(items), strict=True)


@pytest.mark.parametrize("dtype", ["i8", "u8", "i4", "f4", "f8"])
@pytest.mark.parametrize("make", [list, tuple, lambda numbers: [[n] for n in numbers]])
def test_no_python_code_runs_for_each_integer_of_a_list(dtype, make):
    updates = make(range(5000))
    data, lines = np.zeros(np.shape(updates), dtype), []

    def count(frame, event, argument):
        lines.append(event)
        return count

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        result = pluck.scatter(data, np.arange(5000), updates)
    finally:
        sys.settrace(tracer)
    assert result.ravel().tolist() == list(range(5000))
    assert len(lines) < 1000


def test_an_operator_on_arrays_names_the_one_for_a_quantized_table():
    table = pluck.QuantizedTable.from_ggml(np.zeros((1, 34), "u1"), "Q8_0")
    for call in (
        lambda: pluck.gather(table, [0]),
        lambda: pluck.gather_elements(table, [[0]]),
        lambda: pluck.gather_nd(table, [[0]]),
        lambda: pluck.compress(table, [1], 0),
        lambda: pluck.boolean_mask(table, [1]),
        lambda: pluck.scatter(table, [0], 0),
        lambda: pluck.scatter(np.zeros((1, 32)), [0], table),
        lambda: pluck.nonzero(table),
        lambda: pluck.count_where(table, ">", 0),
        lambda: pluck.GatherFloat(0).compute(table, [0]),
    ):
        with pytest.raises(TypeError, match="gather_dequantize"):
            call()
