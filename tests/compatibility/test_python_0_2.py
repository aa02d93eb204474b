"""A program that uses the Python names of 0.2. Later releases must pass it unedited."""

import numpy as np

import pluck


def test_hosting():
    pluck.release_spare_memory()
    assert pluck.release_spare_memory() == 0
    assert pluck.gather([[7, 8], [9, 10]], [2], axis=None, mode="raise").tolist() == [9]


def test_scatters():
    v, d = [7, 8, 9], [[11, 12, 13], [21, 22, 23]]
    reduced = {"none": 2, "add": 11, "sum": 11, "mul": 16, "min": 1, "max": 8}
    for reduce, middle in reduced.items():
        assert pluck.scatter(v, [1, 1], [1, 2], reduce=reduce).tolist() == [7, middle, 9]
    for mode, result in {"clip": [1, 8, 2], "wrap": [7, 2, 1], "drop": [7, 8, 1]}.items():
        assert pluck.scatter(v, [-1, 4], [1, 2], mode=mode).tolist() == result
    assert pluck.scatter_elements(d, [[2], [0]], [[1], [2]], 1).tolist() == [
        [11, 12, 1],
        [2, 22, 23],
    ]
    assert pluck.scatter_nd(d, [[1, -1], [0, 0]], [1, 2]).tolist() == [[2, 12, 13], [21, 22, 1]]
    assert pluck.masked_scatter(v, [True, False, True], [1, 2]).tolist() == [1, 8, 2]


def test_scatters_in_place_and_by_name():
    x = np.zeros(4, int)
    options = {"reduce": "add", "mode": "error", "out": x}
    assert pluck.scatter(data=x, indices=[0], updates=1, axis=0, **options) is x
    assert pluck.scatter_elements(data=x, indices=[1], updates=2, axis=0, **options) is x
    assert pluck.scatter_nd(data=x, indices=[[2]], updates=3, **options) is x
    assert pluck.masked_scatter(data=x, mask=x == 0, values=4, out=x) is x
    assert x.tolist() == [1, 2, 3, 4]
