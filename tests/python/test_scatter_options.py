"""Means, weights, picked updates and `include_self`, as Python takes them."""

import numpy as np
import pytest

import pluck

V = np.array([7, 8, 9])


def test_every_form_has_the_mean():
    for scatter, indices in [
        (pluck.scatter, [1, 1]),
        (pluck.scatter_elements, [1, 1]),
        (pluck.scatter_nd, [[1], [1]]),
    ]:
        assert scatter(V, indices, [1, 3], reduce="mean").tolist() == [7, 4, 9]
        assert scatter(V, indices, [1, 3], reduce="mean", include_self=False).tolist() == [7, 2, 9]


@pytest.mark.parametrize("edges", [10, 100_000])
@pytest.mark.parametrize("width", [1, 5, 64])
def test_messages_along_edges(edges, width):
    rng = np.random.default_rng(0)
    x = rng.standard_normal((3000, width), np.float32)
    to, source = rng.integers(0, len(x), (2, edges))
    weights = rng.random(edges, np.float32)
    expected = x.copy()
    np.add.at(expected, to, x[source] * weights[:, None])
    # The updates are the data itself, so they count as they were before the call.
    pluck.scatter(x, to, x, reduce="add", weights=weights, update_indices=source, out=x)
    assert np.array_equal(x, expected)


def test_weights_are_cast_and_broadcast():
    assert pluck.scatter(V, [1, 1], [1, 3], reduce="add", weights=2.0).tolist() == [7, 16, 9]
    with pytest.raises(ValueError, match=r"weights: int64 cannot hold the value 0\.5"):
        pluck.scatter(V, [1], 1, reduce="add", weights=[0.5])


def test_times_take_none_of_them():
    times = V.astype("m8[s]")
    for options in {"reduce": "mean"}, {"reduce": "max", "include_self": False}:
        with pytest.raises(ValueError, match="times take no"):
            pluck.scatter(times, [0], times[:1], **options)
    with pytest.raises(TypeError, match="times take no"):
        pluck.scatter(times, [0], times[:1], reduce="add", weights=[1])
