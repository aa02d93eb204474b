"""Inputs that need converting. tests/checks/wheel also runs these under NumPy 1.24."""

import collections
import datetime
import decimal
import fractions

import ml_dtypes
import numpy as np
import pytest

import pluck

V = np.array([7, 8, 9])
D = np.array([[11, 12, 13], [21, 22, 23]])
DATES = np.array(["2031-01-01", "NaT", "2032-01-01"], "M8[ns]")

pytestmark = pytest.mark.filterwarnings("error")


def test_gather_takes_numpys_spellings():
    for data in (D, D.T, D[:, ::2], np.array(5)):
        picks = [data.size - 1, 0]
        assert pluck.gather(data, picks, axis=None).tolist() == np.take(data, picks).tolist()
    with pytest.raises(IndexError):
        pluck.gather(V, [3], mode="raise")


def test_lists_of_mixed_integers():
    assert pluck.gather(V, [np.uint64(2), 0]).tolist() == [9, 7]
    assert pluck.gather(V, [(np.uint64(2),), (np.int8(-3),)]).tolist() == [[9], [7]]
    assert pluck.gather(V, [np.uint64(2**63 + 1), np.int8(0)], mode="wrap").tolist() == [7, 7]
    with pytest.raises(TypeError, match=f"-1 to {2**63}"):
        pluck.gather(V, [2**63, -1])


@pytest.mark.parametrize("dtype", ["U", "S", ">U2"])
def test_a_string_is_a_hit_unless_it_is_empty(dtype):
    assert pluck.flatnonzero(np.array(["0", "", "00", " "], dtype)).tolist() == [0, 2, 3]


def filled(dtype, fill):
    return pluck.gather(np.zeros(1, dtype), [1], mode="fill", fill=fill)[0]


@pytest.mark.parametrize(
    ("dtype", "fill"),
    [
        ("i8", 1.5),
        ("u1", np.int64(-1)),
        ("i2", np.array([70000])),
        ("?", 2),
        ("f4", 2**24 + 1),
        ("f2", 1e9),
        ("f4", 1e-60),
        ("f8", np.complex64(1 + 2j)),
        ("U2", "abc"),
        ("M8[D]", np.datetime64("2031-01-01T12")),
        ("i8", np.uint64(2**63)),
        ("i4,i4", (1, 2.5)),
    ],
)
def test_a_fill_value_that_would_change_is_refused(dtype, fill):
    with pytest.raises(ValueError, match=r"fill: .* cannot hold the value"):
        filled(dtype, fill)


@pytest.mark.parametrize(
    ("dtype", "fill"),
    [
        ("i8", 2.0),
        ("u8", 2**64 - 1),
        ("?", 1),
        ("f4", 0.1),
        ("f4", np.nan),
        ("f2", -np.inf),
        ("g", 0.1),
        ("c8", 0.1),
        (ml_dtypes.bfloat16, 0.1),
        ("U3", "ab"),
        ("S3", "ab"),
        ("M8[s]", "2031-01-01"),
        ("M8[s]", "NaT"),
        ("m8[s]", 5),
        ("i4,f4", (1, 0.1)),
    ],
)
def test_a_fill_value_that_only_rounds_is_kept(dtype, fill):
    assert str(filled(dtype, fill)) == str(np.array(fill, dtype)[()])


@pytest.mark.parametrize("fill", [300, -1, 256.0, [300], float("inf")])
def test_a_python_number_out_of_range_is_no_fill_value(fill):
    with pytest.raises(ValueError, match="fill"):
        filled("u1", fill)


def test_values_that_numpy_lacks():
    for value in (datetime.date(2031, 6, 1), datetime.datetime(2031, 6, 1, 12)):
        assert pluck.find_where(DATES, "<", value, layout="flat").tolist() == [0]
    assert pluck.count_where(DATES - DATES[0], ">", datetime.timedelta(days=1)) == 1
    for value in (decimal.Decimal("7.5"), fractions.Fraction(15, 2)):
        assert pluck.compress_where(V, ">", value).tolist() == [8, 9]


def test_a_time_that_would_overflow_is_refused():
    with pytest.raises(ValueError, match="out of range"):
        pluck.count_where(DATES, "<", datetime.date(9999, 1, 1))
    with pytest.raises(ValueError, match="too long"):
        pluck.count_where(np.ones(2, "m8[s]"), "<", datetime.timedelta.max)


def test_a_broadcast_input_is_converted_once():
    def huge(value, dtype):
        return np.broadcast_to(np.array(value, dtype), 2**44)

    assert pluck.gather(np.zeros((0, 3)), huge(1, ">i8"), axis=1).shape == (0, 2**44)
    for dtype in (">f4", "g", "U1", "M8[s]"):
        assert pluck.count_nonzero(huge(1, dtype)) == 2**44
    assert pluck.GatherFloat(0).compute(huge(1, "f8"), [5]).tolist() == [1]
    assert pluck.count_where(huge(1, "g"), ">", 0) == 2**44
    assert pluck.find_where(huge(1, ">f8"), "<", 0, layout="flat").size == 0


def test_bad_arguments_are_refused_before_the_scan():
    too_large = np.broadcast_to(True, 2**50)  # To scan it would be a MemoryError.
    with pytest.raises(ValueError, match="layout"):
        pluck.nonzero(too_large, layout="rows")
    with pytest.raises(TypeError, match="dtype int64"):
        pluck.flatnonzero(too_large, out=np.zeros(1))
    with pytest.raises(ValueError, match="axis 1"):
        pluck.compress(too_large, too_large, 1)


@pytest.mark.parametrize("sequence", [list, tuple, collections.deque, collections.UserList])
@pytest.mark.parametrize("dtype", ["?", "i8", "f4", "M8[s]", "U1"])
def test_a_masked_array_is_refused_inside_a_sequence(sequence, dtype):
    plain = np.ones(2, dtype)
    masked = np.ma.array(plain, mask=[False, True])
    for x in (sequence([plain, masked]), sequence([[masked]]), sequence([plain[0], masked[1]])):
        with pytest.raises(TypeError, match="would lose its mask"):
            pluck.gather(x, [0])
        with pytest.raises(TypeError, match="would lose its mask"):
            pluck.count_nonzero(x)
        with pytest.raises(TypeError, match="would lose its mask"):
            pluck.scatter(np.zeros((2, 2), dtype), [0, 1], x)


def test_a_list_that_holds_itself_is_refused():
    x = []
    x.append(x)
    with pytest.raises(ValueError, match="nested"):
        pluck.gather(x, [0])
