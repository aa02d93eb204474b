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


def test_groups():
    order, offsets = pluck.group_indices([2, -1, 0, 2], 3, mode="drop", padding_index=-1)
    assert (order.tolist(), offsets.tolist()) == ([2, 0, 3], [0, 1, 1, 3])
    assert pluck.bincount([2, 0, 2]).tolist() == [1, 0, 2]
    assert pluck.bincount([2, 0, 2], length=4, index_dtype="i4").tolist() == [1, 0, 2, 0]
    wanted = {"return_index": True, "return_inverse": True, "return_counts": True}
    results = pluck.unique([5, 3, 5], **wanted, sorted=False)
    assert [result.tolist() for result in results] == [[5, 3], [0, 1], [0, 1, 0], [2, 1]]


def test_more_of_scatter():
    means = pluck.scatter([7, 8], [0, 0], [10, 20], reduce="mean", include_self=False)
    assert means.tolist() == [15, 8]
    sums = pluck.scatter(
        [7, 8], [0, 0], [10, 20], reduce="add", weights=[2, 3], update_indices=[1, 0]
    )
    assert sums.tolist() == [77, 8]
