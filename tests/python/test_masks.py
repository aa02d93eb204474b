"""Scans, boolean_mask, "between", "isnan" and counts along axes."""

import copy
import pickle

import numpy as np
import pytest
from drawing import arrays, masks_for, seeded
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import pluck

REALS = ["?", "i1", "u2", ">i4", "i8", "u8", "f2", "f4", ">f8", "g"]
same = np.testing.assert_array_equal


@seeded
@given(st.data(), arrays([*REALS, "c8", "S3", "M8[s]"]))
def test_boolean_mask_is_indexing(data, x):
    mask = data.draw(masks_for(x.shape[: data.draw(st.integers(0, x.ndim))]))
    for by in (mask, pluck.scan_nonzero(mask)):
        same(pluck.boolean_mask(x, by), x[mask], strict=True)


@seeded
@given(st.data(), arrays([*REALS, "c8", "U2"]), st.booleans())
def test_counts_along_axes(data, x, keepdims):
    axes = data.draw(hnp.valid_tuple_axes(x.ndim))
    expected = np.asarray(np.count_nonzero(x, axes, keepdims=keepdims))
    for by in (x, pluck.scan_nonzero(x)):
        same(pluck.count_nonzero(by, axes, keepdims=keepdims), expected, strict=True)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@seeded
@given(arrays(REALS), *[st.integers(-3, 300) | st.floats()] * 2)
def test_between_and_isnan(x, low, high):
    for test, mask in (
        (("between", (low, high)), (low <= x) & (x <= high)),
        (("isnan",), np.isnan(x)),
    ):
        same(np.asarray(pluck.scan_where(x, *test)), mask, strict=True)
        same(pluck.find_where(x, *test, layout="flat"), np.flatnonzero(mask))
        same(pluck.compress_where(x, *test), x[mask])
        assert pluck.count_where(x, *test) == np.count_nonzero(mask)


@seeded
@given(st.data(), st.binary(max_size=80))
def test_bits_and_their_algebra(data, buffer):
    bits = np.unpackbits(np.frombuffer(buffer, "u1"), bitorder="little").astype(bool)
    offset = data.draw(st.integers(0, len(bits)))
    a = bits[offset : data.draw(st.integers(offset, len(bits)))]
    b = data.draw(masks_for(a.shape))
    p, q = pluck.scan_bits(buffer, len(a), offset), pluck.scan_nonzero(b)
    for scan, mask in ((p, a), (p & q, a & b), (p | q, a | b), (~p, ~a)):
        same(np.asarray(scan), mask, strict=True)
        assert scan.count == mask.sum()


def test_a_scan_is_accepted_wherever_a_mask_is():
    x = np.array([[0, 4, 0], [5, 0, 6]])
    scan = pluck.scan_nonzero(x)
    for call in (
        pluck.nonzero,
        pluck.argwhere,
        pluck.flatnonzero,
        pluck.count_nonzero,
        lambda m: pluck.nonzero_padded(m, 5)[0],
        lambda m: pluck.compress(x + 1, m),
        lambda m: pluck.masked_scatter(x, m, -1),
        lambda m: pluck.scan_nonzero(m).count,
    ):
        same(call(scan), call(x))


def test_a_scan_outlives_its_input_and_can_be_copied():
    buffer = bytearray(b"\xb4\x01")
    scan = pluck.scan_bits(buffer, 7, 2)
    buffer.clear()
    for kept in (scan, copy.deepcopy(scan), pickle.loads(pickle.dumps(scan))):
        assert pluck.flatnonzero(kept).tolist() == [0, 2, 3, 5, 6]


def test_between_on_dates():
    days = np.array(["2020-01-01", "NaT", "2020-03-01"], "M8[D]")
    assert pluck.count_where(days, "between", (days[0], np.datetime64("2020-02"))) == 1
    assert pluck.find_where(days, "isnan", layout="flat").tolist() == [1]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda s: pluck.boolean_mask([7, 8, 9], s), ValueError, r"\{2\}.*\{3\}|\{3\}.*\{2\}"),
        (lambda s: s & pluck.scan_nonzero([1]), ValueError, "shapes"),
        (lambda s: s and s, TypeError, "use &"),
        (lambda s: pluck.Scan(), TypeError, "scan_nonzero"),
        (lambda s: pluck.scan_bits(b"a", 8, 1), ValueError, "8 bits from offset 1"),
        (lambda s: pluck.scan_bits(np.ones(8, bool), 8), TypeError, "scan_nonzero"),
        (lambda s: pluck.scan_bits(np.ones(8, "u1")[::2], 8), ValueError, "contiguous"),
        (lambda s: pluck.scan_where([1], "between", 1), TypeError, "pair"),
        (lambda s: pluck.scan_where([1], "isnan", 1), TypeError, "no value"),
        (lambda s: pluck.scan_where([1], ">"), TypeError, "needs a value"),
        (lambda s: pluck.count_nonzero(s, (0, -1)), ValueError, "twice"),
        (lambda s: pluck.count_nonzero(s, 1), ValueError, "axis 1"),
    ],
)
def test_errors(call, error, words):
    with pytest.raises(error, match=words):
        call(pluck.scan_nonzero([1, 0]))


def test_an_integer_that_meets_a_float_is_rounded_to_a_double():
    x = np.array([2**53 + 1])
    assert [pluck.count_where(x, "==", value) for value in (2**53, 2.0**53)] == [0, 1]
    assert pluck.count_where(np.float32([0.1]), "==", 0.1) == 1
