"""top_k, argmax and argmin, as Python sees them."""

import ml_dtypes
import numpy as np
import pytest

import pluck

RNG = np.random.default_rng(0)
DTYPES = ["?", "u1", "i2", ">i4", "u8", "f2", ml_dtypes.bfloat16, "f4", ">f8"]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_the_results_are_those_of_a_stable_sort(dtype, axis):
    x = RNG.integers(0, 50, (40, 9, 300)).astype(dtype)
    order = np.argsort(-x.astype(int), axis, kind="stable").take(range(7), axis)
    values, indices = pluck.top_k(x, 7, axis)
    np.testing.assert_array_equal(indices, order, strict=True)
    np.testing.assert_array_equal(values, np.take_along_axis(x, order, axis))
    np.testing.assert_array_equal(pluck.argmax(x, axis), x.argmax(axis), strict=True)
    np.testing.assert_array_equal(pluck.argmin(x.T, axis), x.T.argmin(axis), strict=True)


def test_with_no_axis_the_index_is_a_scalar():
    assert repr(pluck.argmax([[1, 5], [5, 0]])) == repr(np.int64(1))
    assert repr(pluck.argmin(3.5, index_dtype="i4")) == repr(np.int32(0))


@pytest.mark.parametrize("axis", [1, 2, 3])
@pytest.mark.parametrize("shape", [(40, 5, 3, 2), (3, 40, 6, 4), (40, 4, 20, 3)])
def test_many_tiny_matrices(shape, axis):
    whole = np.random.default_rng(0).integers(0, 9, shape)
    for x in whole, whole[:, :, :2], whole[..., :2]:
        expected = np.argsort(-x, axis, kind="stable").take([0, 1], axis)
        values, indices = pluck.top_k(x, 2, axis)
        assert np.array_equal(indices, expected)
        assert np.array_equal(values, np.take_along_axis(x, expected, axis))
        assert np.array_equal(pluck.argmin(x, axis), x.argmin(axis))


def test_out_may_be_any_view_or_the_input():
    x = np.array([[1.0, 7, 3], [9, 2, 4]])
    indices = np.zeros((2, 4), int)
    out = x[:, :2], indices[:, ::-2]
    assert pluck.top_k(x, 2, out=out)[1] is out[1]
    assert x.tolist() == [[7, 3, 3], [9, 4, 4]]
    assert indices.tolist() == [[0, 2, 0, 1], [0, 2, 0, 0]]
    assert pluck.argmin(x, 1, out=indices[:, 0]).tolist() == [1, 1] == list(indices[:, 0])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: pluck.top_k([1, 2], 3), ValueError, "k .*3"),
        (lambda: pluck.top_k([1, 2], 1, 1), ValueError, "axis 1"),
        (lambda: pluck.top_k([1j], 1), TypeError, "not complex128"),
        (lambda: pluck.top_k([1], 1, out=np.zeros(1)), TypeError, "tuple of values and indices"),
        (lambda: pluck.top_k([1], 1, out=(np.zeros(1, int),) * 2), ValueError, "indices overlap"),
        (lambda: pluck.argmax(["a"]), TypeError, "not <U1"),
        (lambda: pluck.argmax([]), ValueError, "empty"),
        (lambda: pluck.argmin([1], index_dtype="i2"), TypeError, "int64 or int32, not int16"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()
