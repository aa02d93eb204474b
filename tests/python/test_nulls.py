"""Nulls in scans, and the dtypes of frames. tests/checks/libraries runs these."""

import collections
import copy
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
import torch
from columns import COLUMNS, FRAMES, OtherLibrary, StrictLibrary

import pluck

BIG = 2**53
LEFT, RIGHT = [True] * 3 + [False] * 3 + [None] * 3, [True, False, None] * 3

pytestmark = pytest.mark.filterwarnings("error")
each_column = pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
each_frame = pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)


def truth(scan):
    """True, False, or None for a null."""
    return np.where(scan, True, np.where(~scan, False, None)).tolist()


@each_column
def test_a_null_is_no_hit_of_the_inverse(column):
    assert pluck.flatnonzero(~pluck.scan_where(column([1, None, 9]), ">", 5)).tolist() == [0]
    assert truth(pluck.scan_where(column([1.0, None]), "isnan")) == [False, None]
    assert truth(pluck.scan_where(column([1, None, 9]), "between", (0, 2))) == [True, None, False]
    assert truth(pluck.scan_nonzero(column([0, None, 9]))) == [False, None, True]


@each_column
def test_scans_combine_as_arrow_s_bools_do(column):
    known = [bool(value) for value in RIGHT]
    a, left = pluck.scan_nonzero(column(LEFT)), pa.array(LEFT)
    for right in (RIGHT, known):
        b, right = pluck.scan_nonzero(column(right)), pa.array(right)
        assert truth(a & b) == truth(b & a) == pc.and_kleene(left, right).to_pylist()
        assert truth(a | b) == truth(b | a) == pc.or_kleene(left, right).to_pylist()
        expected = pc.invert(pc.or_kleene(pc.and_kleene(left, pc.invert(right)), right))
        assert truth(~((a & ~b) | b)) == expected.to_pylist()
    assert truth(a) == LEFT


@each_frame
def test_a_scan_of_a_frame_keeps_its_nulls(frame):
    scan = pluck.scan_where(frame({"a": [1, None], "b": [9, 1]}), ">", 5)
    assert truth(scan) == [[False, True], [None, False]]


def test_copies_of_a_scan_keep_its_nulls():
    scan = pluck.scan_nonzero(pa.array(RIGHT))
    for same in (
        pickle.loads(pickle.dumps(scan)),
        copy.deepcopy(scan),
        pluck.scan_nonzero(scan),
        pluck.scan_where(scan, "!=", 0),
        ~~scan,
    ):
        assert truth(same) == RIGHT


def test_a_list_of_columns_keeps_their_nulls():
    columns = [StrictLibrary(pa.array([1, None])), pl.Series([None, 0])]
    assert truth(pluck.scan_nonzero(columns)) == [[True, None], [None, False]]


@each_frame
def test_a_frame_whose_dtype_would_round_an_integer_is_refused(frame):
    x = frame({"a": [BIG + 1, 0], "b": [0.5, 1.5]})
    for call in (
        lambda: pluck.gather(x, [0]),
        lambda: pluck.compress_where(x, ">", 0),
        lambda: pluck.scan_where(x, "==", BIG),
        lambda: pluck.gather_reduce(x, [0]),
        lambda: pluck.scatter(np.zeros((2, 2)), [0, 1], x),
        lambda: pluck.GatherDouble(0).compute(x, [0]),
        lambda: pluck.count_where(frame({"a": [BIG + 1, None], "b": [0.5, 1.5]}), ">", 0),
    ):
        with pytest.raises(TypeError, match="round"):
            call()
    assert pluck.count_nonzero(x) == 3


def test_another_library_s_frame_is_refused_though_it_converts_itself():
    class Frame(OtherLibrary):
        def __array__(self, dtype=None, copy=None):
            return np.array([[BIG + 1, 0.5]])

    with pytest.raises(TypeError, match="round"):
        pluck.gather(Frame(pa.table({"a": [BIG + 1], "b": [0.5]})), [0])


@each_frame
def test_the_integers_of_a_frame_of_updates_are_not_rounded(frame):
    with pytest.raises(ValueError, match=f"float32 cannot hold the value {2**24 + 1}"):
        pluck.scatter(np.zeros((1, 2), "f4"), [0], frame({"a": [2**24 + 1], "b": [0.1]}))


@each_column
def test_nulls_among_updates_become_nan_and_change_nothing_else(column):
    with pytest.warns(UserWarning, match="1 nulls, which become NaN in float32"):
        result = pluck.scatter(np.zeros(2, "f4"), [0, 1], column([3, None]))
    np.testing.assert_array_equal(result, [3, np.nan])
    with pytest.raises(ValueError, match="float32 cannot hold the value"):
        pluck.scatter(np.zeros(2, "f4"), [0, 1], column([2**24 + 1, None]))


@pytest.mark.parametrize("array", [*COLUMNS.values(), torch.tensor], ids=[*COLUMNS, "torch"])
def test_a_tuple_of_columns_or_tensors_has_one_for_each_dimension(array):
    data, indices = np.arange(9).reshape(3, 3), (array([0, 0]), array([1, 2]))
    assert pluck.gather_nd(data, indices).tolist() == [1, 2]
    with pytest.raises(TypeError, match="gather_nd"):
        pluck.gather(data, indices)
    with pytest.raises(TypeError, match="1 nulls"):
        pluck.gather_nd(data, (indices[0], pd.array([1, None])))


@pytest.mark.parametrize("sequence", [list, tuple, collections.deque])
def test_a_scan_keeps_its_nulls_inside_a_sequence(sequence):
    scan = pluck.scan_nonzero(pa.array([1, None, 0]))
    assert truth(pluck.scan_nonzero(sequence([scan]))) == [[True, None, False]]
    assert truth(pluck.scan_where(sequence([[scan]]), "==", 0)) == [[[False, None, True]]]


def test_a_scan_with_nulls_is_a_column_of_bools_as_data():
    scan = pluck.scan_nonzero(pa.array([1, None, 0]))
    with pytest.raises(TypeError, match="1 nulls"):
        pluck.gather(scan, [1])
    with pytest.raises(TypeError, match="1 nulls"):
        pluck.scatter(np.ones(3, bool), [0, 1, 2], scan)


@each_column
def test_a_null_does_not_turn_a_total_of_integers_into_a_float(column):
    with pytest.raises(TypeError, match=r"1 nulls.*could round"):
        pluck.gather_reduce(column([BIG, 1, None]), [0, 1])
    with pytest.raises(TypeError, match=r"1 nulls.*could round"):
        pluck.gather_reduce(np.ones(2, "f4"), [0, 1], [0, 1, 2], weights=column([2**24 + 1, None]))
    with pytest.raises(TypeError, match=r"1 nulls.*could round"):
        pluck.scatter(column([BIG, 1, None]), [0], [1], reduce="add")
    with pytest.warns(UserWarning, match="1 nulls"):
        assert pluck.gather_reduce(column([0.5, 1.0, None]), [0, 1]) == 1.5
