"""A tuple of index arrays has one for each dimension, as in NumPy."""

import collections

import numpy as np
import pytest

import pluck
import pluck.numpy

G = np.arange(9).reshape(3, 3)
CUBE = np.arange(60).reshape(3, 4, 5)
ROWS, COLUMNS = np.array([0, 2]), np.array([1, -1])
TABLE = pluck.QuantizedTable.from_ggml(np.zeros((3, 34), "u1"), "Q8_0")

pytestmark = pytest.mark.filterwarnings("error")

TUPLES = [
    (ROWS,),
    (ROWS, COLUMNS),
    (ROWS, COLUMNS, ROWS),
    (ROWS, 1),
    (np.int8(-1), ROWS, np.array(2)),
    (1, 2),
    (np.array(1), np.array(2)),
    np.ix_([0, 2], [3, 1, 0]),
    (ROWS.astype("u1"), COLUMNS.astype("i1")),
    (ROWS.astype("u8"), COLUMNS),
    (ROWS.astype(">i4"), np.uint64(3)),
    (ROWS[:0], COLUMNS[:0]),
    (ROWS[:0].astype("u8"), -1),
    collections.namedtuple("Places", "rows columns")(ROWS, COLUMNS),
]

ALONG_AN_AXIS = {
    "gather": lambda i: pluck.gather(G, i),
    "gather_elements": lambda i: pluck.gather_elements(G, i),
    "gather_reduce": lambda i: pluck.gather_reduce(G, i),
    "gather_dequantize": lambda i: pluck.gather_dequantize(TABLE, i),
    "scatter": lambda i: pluck.scatter(G, i, 0),
    "scatter_elements": lambda i: pluck.scatter_elements(G, i, 0),
    "mlprodict": lambda i: pluck.GatherFloat(0).compute(G, i),
}
BY_COORDINATES = {
    "gather_nd": lambda i: pluck.gather_nd(G, i),
    "scatter_nd": lambda i: pluck.scatter_nd(G, i, 0),
}


def test_nonzero_s_result_is_read_as_it_is_meant():
    assert pluck.gather_nd(G, pluck.nonzero((G == 1) | (G == 2))).tolist() == [1, 2]
    assert pluck.gather_nd(G[1], pluck.nonzero(G[1] > 3)).tolist() == [4, 5]


@pytest.mark.parametrize("indices", TUPLES)
def test_the_nd_forms_index_as_numpy_does(indices):
    np.testing.assert_array_equal(pluck.gather_nd(CUBE, indices), CUBE[indices], strict=True)
    expected = CUBE.copy()
    expected[indices] = updates = -CUBE[indices]
    np.testing.assert_array_equal(pluck.scatter_nd(CUBE, indices, updates), expected)


def test_with_batch_dims_each_array_starts_with_the_batch():
    rows, columns = np.array([[0, 1], [2, 3], [1, 1]]), np.array([[4], [0], [2]])
    expected = CUBE[np.arange(3)[:, None], rows, columns]
    np.testing.assert_array_equal(pluck.gather_nd(CUBE, (rows, columns), 1), expected)


def test_a_large_uint64_stays_out_of_range():
    huge = np.array([2**64 - 1, 1], "u8")
    with pytest.raises(IndexError, match=str(2**64 - 1)):
        pluck.gather_nd(G, (huge, ROWS))
    assert pluck.scatter_nd(G, (huge, ROWS), -1, mode="drop")[1:, 2].tolist() == [-1, 8]
    with pytest.raises(TypeError, match="fit no integer"):
        pluck.gather_nd(G, (huge, COLUMNS))


@pytest.mark.parametrize("call", BY_COORDINATES.values(), ids=BY_COORDINATES)
def test_tuples_that_are_no_coordinates(call):
    for indices in ((), (ROWS, ROWS, ROWS), (ROWS, np.arange(3))):
        with pytest.raises(ValueError, match=r"last dimension|broadcast"):
            call(indices)
    for item in (ROWS > 0, ROWS / 2, True, slice(None), None):
        with pytest.raises(TypeError, match="must be integers"):
            call((ROWS, item))


@pytest.mark.parametrize("call", ALONG_AN_AXIS.values(), ids=ALONG_AN_AXIS)
def test_the_other_operators_point_to_the_nd_forms(call):
    for indices in (pluck.nonzero(G == 2), (ROWS, 1)):
        with pytest.raises(TypeError, match="gather_nd or scatter_nd"):
            call(indices)
    np.testing.assert_array_equal(call((ROWS,)), call(ROWS[None]), strict=True)


def test_a_tuple_of_integers_is_a_vector():
    for indices in ((2, 0), (np.int8(2), np.array(0)), (np.uint64(2), 0)):
        assert pluck.gather(G[0], indices).tolist() == [2, 0]
    assert pluck.gather(G, ()).shape == (0, 3)


@pytest.mark.parametrize("call", {**ALONG_AN_AXIS, **BY_COORDINATES}.values())
def test_a_tuple_of_sequences_is_ambiguous(call):
    for indices in (([0, 1], [1, 2]), ((0, 1), (1, 2)), (range(2), ROWS), ([0, 1],), (0, [1])):
        with pytest.raises(TypeError, match=r"list\(indices\).*tuple\(map\(np.asarray"):
            call(indices)


def test_pluck_numpy_stacks_a_tuple_as_numpy_does():
    for indices in ((ROWS, COLUMNS), ([0, 1], [1, 2])):
        np.testing.assert_array_equal(pluck.numpy.take(G, indices), np.take(G, indices))
