"""group_indices, bincount and unique, against NumPy."""

import ml_dtypes
import numpy as np
import pytest

import pluck

EVERYTHING = {"return_index": True, "return_inverse": True, "return_counts": True}


@pytest.mark.parametrize("dtype", ["i1", "u2", "i4", "i8", "u8", ">i4"])
@pytest.mark.parametrize("size", [0, 7, 5000, 300_000])
def test_group_indices_and_bincount(dtype, size):
    keys = np.random.default_rng(size).integers(0, 100, (size, 2)).astype(dtype)
    for view in keys, keys.T, keys[:, 0]:
        counts = np.bincount(view.ravel().astype(int), minlength=103)
        order, offsets = pluck.group_indices(view, 103)
        assert np.array_equal(order, np.argsort(view, None, kind="stable"))
        assert offsets.tolist() == [0, *counts.cumsum()]
        assert np.array_equal(pluck.bincount(view, length=103), counts)
        assert np.array_equal(pluck.bincount(view), np.trim_zeros(counts, "b"))


def test_the_groups_are_bags():
    rows = np.array([[1.0], [10], [100], [1000]])
    groups = pluck.group_indices([2, -1, 2, 0], 3, padding_index=-1, index_dtype="i4")
    assert groups[0].dtype == groups[1].dtype == np.int32
    assert pluck.gather_reduce(rows, *groups).tolist() == [[1000], [0], [101]]


def test_the_order_may_go_to_a_longer_buffer():
    out = np.full(5, 9), np.zeros(3, int)
    order, offsets = pluck.group_indices([1, 7, 0], 2, mode="drop", out=out)
    assert (order.tolist(), out[0].tolist()) == ([2, 0], [2, 0, 9, 9, 9])
    assert offsets is out[1]


@pytest.mark.parametrize("last", [3, 40_000])
def test_the_largest_key_may_come_last(last):
    keys = np.append(np.arange(20_000) % 3, last)
    assert np.array_equal(pluck.bincount(keys), np.bincount(keys))


@pytest.mark.parametrize("dtype", ["?", "i1", "u2", "i4", "i8", "u8", "f2", "f4", "f8"])
@pytest.mark.parametrize("distinct", [5, 3000, 10**9])
@pytest.mark.parametrize("shift", [0, 32])
def test_unique(dtype, distinct, shift):
    with np.errstate(over="ignore"):
        x = (np.random.default_rng(0).integers(-distinct, distinct, (400, 300)) << shift).astype(
            dtype
        )
    expected = np.unique(x.T.ravel(), **EVERYTHING)
    for got, wanted in zip(pluck.unique(x.T, **EVERYTHING), expected, strict=True):
        np.testing.assert_array_equal(got.ravel(), wanted, strict=True)
    values, first, inverse, counts = pluck.unique(x.T, **EVERYTHING, sorted=False)
    assert np.array_equal(first, np.sort(expected[1]))
    assert np.array_equal(values[inverse], x.T)
    assert np.array_equal(counts, np.bincount(inverse.ravel()))


def test_unique_gives_only_what_is_asked_for():
    assert pluck.unique(np.array([2, 1, 2], ml_dtypes.bfloat16)).tolist() == [1, 2]
    assert [a.tolist() for a in pluck.unique([2, 1, 2], return_counts=True)] == [[1, 2], [1, 2]]
    assert [a.shape for a in pluck.unique(np.zeros((0, 3)), return_inverse=True)] == [(0,), (0, 3)]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: pluck.group_indices([0, 4], 4), IndexError, r"4 at position \[1\]"),
        (lambda: pluck.group_indices([0.5], 4), TypeError, "keys"),
        (lambda: pluck.group_indices([0], -1), ValueError, "groups is -1"),
        (lambda: pluck.bincount([3, -2]), IndexError, "one is -2"),
        (lambda: pluck.bincount([2**62]), IndexError, f"one is {2**62}"),
        (lambda: pluck.bincount([3], mode="drop"), ValueError, "give a length"),
        (lambda: pluck.unique(["a"]), TypeError, "not <U1"),
        (lambda: pluck.unique(np.broadcast_to(1, 2**40)), ValueError, r"2\^32"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()
