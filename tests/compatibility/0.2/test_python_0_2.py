"""A program that uses the Python names of 0.2. Later releases must pass it unedited."""

import os
import subprocess
import sys

import numpy as np

import pluck
import pluck.numpy as pn


def test_hosting():
    pluck.release_spare_memory()
    assert pluck.release_spare_memory() == 0
    assert pluck.gather([[7, 8], [9, 10]], [2], axis=None, mode="raise").tolist() == [9]


def test_the_limit_on_spare_memory():
    code = (
        "import pluck as p; p.gather([[0.0] * 1000], [0] * 4000); print(p.release_spare_memory())"
    )
    for limit, keeps in (("0", False), ("64", True)):
        environment = {**os.environ, "PLUCK_SPARE_MIB": limit}
        assert (
            int(subprocess.check_output([sys.executable, "-c", code], env=environment)) > 0
        ) == keeps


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
    assert pluck.scatter(v, [0], [1], mode="raise").tolist() == [1, 8, 9]
    assert pluck.masked_scatter(v, [True, False, True], [1, 2]).tolist() == [1, 8, 2]


def test_scatters_in_place_and_by_name():
    x = np.zeros(4, int)
    options = {"reduce": "add", "mode": "error", "out": x}
    assert pluck.scatter(data=x, indices=[0], updates=1, axis=0, **options) is x
    assert pluck.scatter_elements(data=x, indices=[1], updates=2, axis=0, **options) is x
    assert pluck.scatter_nd(data=x, indices=[[2]], updates=3, **options) is x
    assert pluck.masked_scatter(data=x, mask=x == 0, values=4, out=x) is x
    assert x.tolist() == [1, 2, 3, 4]


def test_masks():
    v = np.array([7, np.nan, 9])
    ends = pluck.scan_bits(buffer=b"\x0a", length=3, offset=1)
    assert isinstance(ends, pluck.Scan)
    assert (ends.count, ends.shape, np.asarray(ends).tolist()) == (2, (3,), [True, False, True])
    small = pluck.scan_where(x=v, op="between", value=(7, 8))
    assert pluck.boolean_mask(data=v, mask=ends & small, out=None).tolist() == [7]
    assert pluck.compress(v, ~pluck.scan_where(v, "isnan")).tolist() == [7, 9]
    assert pluck.flatnonzero(small | pluck.scan_nonzero(x=[0, 1, 0])).tolist() == [0, 1]
    assert pluck.find_where(v, "isnan", layout="flat").tolist() == [1]
    assert pluck.count_where(v, "between", (7, 9)) == 2
    assert pluck.compress_where(v, "between", (8, 9)).tolist() == [9]
    assert pluck.count_nonzero([[0, 4], [5, 6]], axis=1, keepdims=True).tolist() == [[1], [2]]


def test_shapes():
    d = (-1, 4)
    assert pluck.infer_gather_shape(data=(2, 4), indices=(2, 5), axis=1, batch_dims=1) == (2, 5)
    assert pluck.infer_gather_shape((2, 4), (5,), None) == (5,)
    assert pluck.infer_gather_elements_shape(data=d, indices=(2, 9), axis=1) == (2, 9)
    assert pluck.infer_gather_nd_shape(data=d, indices=(5, 1), batch_dims=0) == (5, 4)
    assert pluck.infer_gather_reduce_shape(data=d, indices=None, offsets=(3,)) == (2, 4)
    assert pluck.infer_gather_dequantize_shape(table=(9, 4), indices=(5,)) == (5, 4)
    assert pluck.infer_scatter_shape(data=d, indices=(5,), updates=(5, 4), axis=0) == d
    assert pluck.infer_scatter_elements_shape(data=d, indices=(5, 4), updates=(), axis=0) == d
    assert pluck.infer_scatter_nd_shape(data=d, indices=(5, 2), updates=(5,)) == d
    assert pluck.infer_masked_scatter_shape(data=(3, 4), mask=(3,), values=(4,)) == (3, 4)
    assert pluck.infer_compress_shape(data=(3, 4), condition=(4,), axis=1) == (3, -1)
    assert pluck.infer_boolean_mask_shape(data=(3, 4), mask=(3,)) == (-1, 4)
    assert pluck.infer_nonzero_shape(x=d) == (2, -1)
    assert pluck.infer_nonzero_shape(d, layout="torch", capacity=7) == (7, 2)
    assert pluck.infer_count_nonzero_along_shape(x=d, axis=0, keepdims=True) == (1, 4)
    assert pluck.infer_count_nonzero_along_shape(d) == ()


def test_the_names_of_numpy():
    d, first = np.array([[0, 4], [5, 6]]), np.array([[0], [0]])
    assert pn.take(a=d, indices=[2], axis=None, out=None, mode="raise").tolist() == [5]
    assert pn.take_along_axis(arr=d, indices=first, axis=1).tolist() == [[0], [5]]
    assert pn.compress(condition=[0, 1], a=d, axis=0, out=None).tolist() == [[5, 6]]
    assert pn.extract(condition=d > 4, arr=d).tolist() == [5, 6]
    pn.put_along_axis(arr=d, indices=first, values=0, axis=1)
    assert [rows.tolist() for rows in pn.nonzero(a=d)] == [[0, 1], [1, 1]]
    assert pn.argwhere(a=d).tolist() == [[0, 1], [1, 1]]
    assert pn.flatnonzero(a=d).tolist() == [1, 3]
    assert pn.count_nonzero(a=d, axis=0, keepdims=False).tolist() == [0, 2]


def test_bags():
    d = np.array([[11, 12], [21, 22]], "f4")
    for reduce, first in {"sum": 32, "add": 32, "mean": 16, "min": 11, "max": 21}.items():
        assert pluck.gather_reduce(d, [0, 1, 1], [0, 2, 3], reduce=reduce)[:, 0].tolist() == [
            first,
            21,
        ]
    out = np.empty(2, "f2")
    options = {"weights": [2, 1], "padding_index": -1, "dtype": "f2", "out": out}
    assert pluck.gather_reduce(data=d, indices=[0, -1], offsets=None, **options) is out
    assert out.tolist() == [22, 24]
    assert pluck.gather_reduce(d, None, [0, 2]).tolist() == [[32, 34]]


def test_quantized_tables():
    table = pluck.QuantizedTable(
        codes=np.array([[0x21, 0x43]], "u1"),
        scales=np.array([[0.5]], "f4"),
        bits=4,
        block_size=32,
        zero_point=8,
        signed=False,
        width=3,
    )
    assert table.shape == (1, 3)
    assert pluck.gather_reduce(table, [0, 0]).tolist() == [-7, -6, -5]
    out = np.empty((2, 3), "f2")
    assert (
        pluck.gather_dequantize(table=table, indices=[0, 1], dtype="f2", mode="fill", out=out)
        is out
    )
    assert out.tolist() == [[-3.5, -3, -2.5], [0, 0, 0]]
    fused = pluck.QuantizedTable.from_fused_rows(
        rows=np.array([[0x21, 0, 0x40, 0, 0x3C]], "u1"), bits=4
    )
    assert pluck.gather_dequantize(fused, 0).tolist() == [3, 5]
    block = np.array([[0, 0x40, *[0x79] * 16]], "u1")
    ggml = pluck.QuantizedTable.from_ggml(rows=block, type="Q4_0")
    assert pluck.gather_dequantize(ggml, 0).tolist() == [2] * 16 + [-2] * 16
    assert pluck.QuantizedTable.from_ggml(np.zeros((1, 34), "u1"), "Q8_0").shape == (1, 32)
