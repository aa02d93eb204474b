"""Padding indices, and the padding of coordinates."""

import numpy as np
import pytest

import pluck


@pytest.mark.parametrize("dtype", ["i4", "i8"])
def test_the_padding_of_coordinates_is_no_row(dtype):
    hits, count = pluck.nonzero_padded([0, 1, 0, 0], 3, layout="flat", dtype=dtype)
    assert (hits.tolist(), count) == ([1, np.iinfo(dtype).min, np.iinfo(dtype).min], 1)
    zeros = np.zeros(4, int)
    assert pluck.scatter(zeros, hits, 1, reduce="add", mode="drop").tolist() == [0, 1, 0, 0]
    assert pluck.gather([6, 7, 8, 9], hits, mode="fill").tolist() == [7, 0, 0]
    with pytest.raises(IndexError):
        pluck.gather(zeros, hits)
    assert pluck.nonzero_padded([0, 1], 2, layout="flat", fill=-1)[0].tolist() == [1, -1]


@pytest.mark.parametrize("mode", ["error", "clip", "wrap", "drop"])
def test_a_scatter_skips_the_unused_slots_of_a_cache(mode):
    cache, options = np.zeros((3, 2), int), {"mode": mode, "padding_index": -1}
    rows, expected = [[1, 2], [3, 4]], [[1, 2], [0, 0], [0, 0]]
    assert pluck.scatter(cache, [0, -1], rows, **options).tolist() == expected
    assert pluck.scatter_nd(cache, [[0], [-1]], rows, **options).tolist() == expected
    assert pluck.scatter_elements(cache, [[0, 0], [-1, -1]], rows, **options).tolist() == expected


def test_a_gather_fills_a_padding_index():
    assert pluck.gather([7, 8, 9], [0, -1, -2], padding_index=-1).tolist() == [7, 0, 8]
    assert pluck.gather([7, 8, 9], [5, -1], padding_index=5, fill=4).tolist() == [4, 9]
    with pytest.raises(IndexError, match="index 3"):
        pluck.gather([7, 8, 9], [5, 3], padding_index=5)
    codes, scales = np.array([[1, 2]], "u1"), np.ones((1, 1), "f4")
    table = pluck.QuantizedTable(codes, scales, bits=8, block_size=32, zero_point=0)
    assert pluck.gather_dequantize(table, [-1, 0], padding_index=-1).tolist() == [[0, 0], [1, 2]]
