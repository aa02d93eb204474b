"""A program that follows the docs of pluck.torch in release 0.3."""

import torch

import pluck.torch as pt

X = torch.arange(600.0).reshape(2, 300)


def test_ranks():
    assert pt.topk(X, 2).indices.tolist() == [[299, 298]] * 2
    assert pt.argmax(X).item() == 599
    assert pt.argmin(X, dim=1).tolist() == [0, 0]


def test_scatters_and_unique():
    assert torch.equal(pt.index_add(X, 0, torch.tensor([1, 0]), X), X + X.flip(0))
    first = torch.zeros(2, 300, dtype=torch.int64)
    means = pt.scatter_reduce(X, 0, first, X, "mean", include_self=False)
    assert torch.equal(means[0], X.mean(0))
    values, counts = pt.unique(X // 300, return_counts=True)
    assert (values.tolist(), counts.tolist()) == ([0, 1], [300, 300])
