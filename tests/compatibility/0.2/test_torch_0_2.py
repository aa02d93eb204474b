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


def test_the_other_keywords():
    d, i = torch.tensor([[0.0, 4], [5, 6]]), torch.tensor([1])
    assert pt.gather(d[0], 0, i, out=None).tolist() == pt.take(d, i, out=None).tolist() == [4]
    assert pt.nonzero(i, out=None).tolist() == [[0]]
    assert pt.masked_select(i, i > 0, out=None).tolist() == [1]
    plain = {"max_norm": None, "norm_type": 2.0, "scale_grad_by_freq": False, "sparse": False}
    bags = {"offsets": torch.tensor([0, 1]), "include_last_offset": True, "padding_idx": 0}
    assert pt.embedding(i, d, **plain).tolist() == [[5, 6]]
    rows = pt.embedding_bag(
        i, d, mode="sum", per_sample_weights=torch.tensor([2.0]), **bags, **plain
    )
    assert rows.tolist() == [[10, 12]]
