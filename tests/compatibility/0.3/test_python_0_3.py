"""A program that follows the docs of release 0.3."""

import numpy as np

import pluck
import pluck.numpy

X = np.array([[1, -9, 3, 3], [4, 0, 0, 8]], np.float32)


def test_top_k():
    values, indices = pluck.top_k(X, 2)
    assert values.tolist() == [[3, 3], [8, 4]]
    assert indices.shape == pluck.infer_top_k_shape(X.shape, 2, axis=-1)
    out = values, indices.astype(np.int32)
    pluck.top_k(X, 2, 1, largest=False, sorted=False, magnitude=True, index_dtype="i4", out=out)
    assert out[1].tolist() == [[0, 2], [1, 2]]


def test_argmax_and_argmin():
    assert pluck.argmax(X) == pluck.numpy.argmax(X) == 7
    assert pluck.argmin(X) == pluck.numpy.argmin(X) == 1
    assert pluck.argmax(X, axis=1, keepdims=True, last=True).tolist() == [[3], [3]]
    assert pluck.infer_argmax_shape(X.shape, 1, keepdims=True) == (2, 1)
    assert pluck.infer_argmin_shape(X.shape) == ()
