"""A program that uses pluck.torch of 0.2. Later releases must pass it unedited."""

import torch

import pluck.torch as pt


def test_the_names_of_pytorch():
    d, i = torch.tensor([[0.0, 4], [5, 6]]), torch.tensor([1])
    assert pt.index_select(input=d, dim=0, index=i, out=None).tolist() == [[5, 6]]
    assert pt.gather(input=d, dim=1, index=i[None], sparse_grad=False).tolist() == [[4]]
    assert pt.take(input=d, index=i).tolist() == [4]
    assert pt.nonzero(input=d[0], as_tuple=False).tolist() == [[1]]
    assert pt.masked_select(input=d, mask=d > 4).tolist() == [5, 6]
    assert pt.embedding(input=i, weight=d, padding_idx=None).tolist() == [[5, 6]]
    assert pt.embedding_bag(input=torch.tensor([[0, 1]]), weight=d, mode="sum").tolist() == [
        [5, 10]
    ]
    assert pt.index_add_(input=d, dim=0, index=i, source=torch.ones(1, 2), alpha=1) is d
    assert pt.scatter_add_(input=d, dim=1, index=i[None], src=torch.ones(1, 1)) is d
    assert d.tolist() == [[0, 5], [6, 7]]
