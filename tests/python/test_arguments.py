"""Kinds of input, outputs, errors and settings."""

import tracemalloc

import numpy as np
import pytest

import pluck

V = np.array([7, 8, 9])
D = np.array([[11, 12, 13], [21, 22, 23]])


class Exporter:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


class OldExporter(Exporter):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


def read_only(array):
    array.flags.writeable = False
    return array


def test_lists_and_scalars():
    assert pluck.gather([7, 8, 9], [-1, 0]).tolist() == [9, 7]
    assert pluck.gather(V, []).shape == (0,)
    scalar = pluck.gather(V, 1)
    assert (type(scalar), scalar.shape, scalar) == (np.ndarray, (), 8)
    assert pluck.nonzero(5, layout="onnx").shape == (0, 1)
    assert pluck.argwhere(0).shape == (0, 0)
    assert pluck.argwhere(np.zeros((3, 0, 2))).shape == (0, 3)
    assert [row.tolist() for row in pluck.nonzero([[0, 0]])] == [[], []]
    assert pluck.count_nonzero([0.0, -0.0, float("nan")]) == 1


def test_nonzero_gives_rows_of_one_array_that_index():
    rows = pluck.nonzero(D > 12)
    assert isinstance(rows, tuple)
    assert rows[1].ctypes.data - rows[0].ctypes.data == 4 * 8
    assert D[rows].tolist() == [13, 21, 22, 23]


def test_options():
    assert pluck.gather(V, [-1, 4], mode="fill", fill=5).tolist() == [9, 5]
    assert pluck.gather(V, [4], mode="fill").tolist() == [0]
    assert pluck.gather(D, [[2, 0], [1, 1]], 1, batch_dims=1).tolist() == [[13, 11], [22, 22]]
    assert pluck.gather_nd(D, [[2], [0]], 1).tolist() == [13, 21]
    for capacity, expected in ((2, [1, 2]), (5, [1, 2, 3, -(2**63), -(2**63)])):
        hits, count = pluck.nonzero_padded([0, 1, 1, 1], capacity, layout="flat")
        assert (hits.tolist(), count) == (expected, 3)


@pytest.mark.parametrize("wrap", [Exporter, OldExporter])
def test_dlpack(wrap):
    assert pluck.gather(wrap(D.T), wrap(np.array([2]))).tolist() == [[13, 23]]
    assert pluck.flatnonzero(wrap(D[:, ::2] > 12)).tolist() == [1, 2, 3]
    out = np.zeros(1, "i8")
    pluck.gather(V, [1], out=wrap(out))
    assert out[0] == 8


class ImmutableExporter(OldExporter):
    def __array__(self, dtype=None, copy=None):
        return read_only(self.array.view())


def test_a_call_with_out_takes_no_scratch():
    x, ids = np.ones((200, 300), "f4").T, np.arange(900) % 300
    assert "scratch" in pluck.explain(pluck.gather, x, ids)
    assert "scratch" not in pluck.explain(pluck.gather, x, ids, out=np.empty((900, 200), "f4"))


def test_large_inputs_are_not_copied(tmp_path):
    table = np.memmap(tmp_path / "table", "f4", "w+", shape=(2000, 2000))
    table[3, 5] = 1
    tracemalloc.start()
    for x in (
        table.T,
        table[::-1, ::2],
        np.broadcast_to(table[0], (9000, 2000)),
        Exporter(np.asarray(table).T),
    ):
        pluck.gather(x, [1, 5])
        pluck.nonzero(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000
    assert pluck.gather(table.T, 5)[3] == 1


def test_out_is_the_result():
    out = np.full(9, -5)
    assert pluck.gather(V, [0] * 9, out=out) is out
    result = pluck.argwhere(D > 21, out=out)
    assert out.tolist() == [1, 1, 1, 2, 7, 7, 7, 7, 7]
    assert result.base is out


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (
            IndexError,
            r"index 3 at position \[1\] is outside \[-3, 2\]",
            lambda: pluck.gather(V, [0, 3]),
        ),
        (IndexError, "18446744073709551615", lambda: pluck.gather(V, [2**64 - 1])),
        (IndexError, "index 5", lambda: pluck.gather(np.zeros((0, 3)), [5], 1)),
        (IndexError, "position 3", lambda: pluck.compress(V, [1, 0, 0, 1])),
        (ValueError, "axis 2", lambda: pluck.gather(D, [0], 2)),
        (ValueError, "rank 0", lambda: pluck.gather(5, [0])),
        (ValueError, "'rows'", lambda: pluck.nonzero(V, layout="rows")),
        (ValueError, "'skip'", lambda: pluck.gather(V, [0], mode="skip")),
        (ValueError, "300", lambda: pluck.gather(V.astype("u1"), [0], mode="fill", fill=300)),
        (ValueError, "'=>'", lambda: pluck.count_where(V, "=>", 1)),
        (ValueError, "scalar", lambda: pluck.count_where(V, ">", V)),
        (ValueError, "read-only", lambda: pluck.gather(V, [0], out=read_only(np.zeros(1, "i8")))),
        (
            ValueError,
            "read-only",
            lambda: pluck.gather(V, [0], out=Exporter(read_only(np.zeros(1, "i8")))),
        ),
        (
            ValueError,
            "read-only",
            lambda: pluck.gather(V, [0], out=ImmutableExporter(np.zeros(1, "i8"))),
        ),
        (ValueError, "must be int64 {1}", lambda: pluck.gather(V, [0], out=np.zeros(2, "i8"))),
        (ValueError, "room for 11 .* needs 12", lambda: pluck.nonzero(D, out=np.zeros(11, "i8"))),
        (ValueError, "must be int64 .2,6.", lambda: pluck.nonzero(D, out=np.zeros((3, 6), "i8"))),
        (TypeError, "int64, not float64", lambda: pluck.nonzero(V, out=np.zeros(3))),
        (TypeError, "list", lambda: pluck.nonzero(V, out=[0, 0, 0])),
        (TypeError, "float64", lambda: pluck.gather(V, [0.0])),
        (TypeError, "bool", lambda: pluck.gather(V, True)),
        (TypeError, "int16", lambda: pluck.nonzero(V, dtype="i2")),
        (TypeError, "object", lambda: pluck.gather(np.array([None]), [0])),
        (TypeError, "object", lambda: pluck.nonzero(None)),
        (TypeError, "plain bytes", lambda: pluck.gather(np.zeros(1, "i4,O"), [0])),
        (TypeError, "plain bytes", lambda: pluck.gather(np.array(["a"], "T"), [0])),
        (TypeError, "masked", lambda: pluck.nonzero(np.ma.masked_equal(V, 8))),
        (TypeError, "complex", lambda: pluck.count_where([1j], ">", 0)),
        (TypeError, "compare", lambda: pluck.count_where(V, ">", "7")),
        (
            MemoryError,
            "cannot allocate",
            lambda: pluck.gather(np.broadcast_to(1.0, (2, 2**44)), [0]),
        ),
        (MemoryError, "scratch", lambda: pluck.nonzero(np.broadcast_to(True, 2**50))),
    ],
)
def test_errors(error, message, call):
    with pytest.raises(error, match=message):
        call()


def test_mlprodict_interface():
    for runtime, dtype in (
        (pluck.GatherFloat, "f4"),
        (pluck.GatherDouble, "f8"),
        (pluck.GatherInt64, "i8"),
    ):
        for data in (D.astype(dtype), D.astype("i2")):
            result = runtime(1).compute(data, np.array([2]))
            assert (result.tolist(), result.dtype) == ([[13], [23]], dtype)
    assert pluck.InferShapeGather([5, 6, 7], [2, -1], 1) == [5, 2, -1, 7]


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("needs the argument 'indices'", lambda: pluck.gather(V)),
        ("at most 3 positional", lambda: pluck.gather(V, [0], 0, None)),
        ("unexpected keyword argument 'axes'", lambda: pluck.gather(V, [0], axes=0)),
        ("two values for 'data'", lambda: pluck.gather(V, [0], data=V)),
        ("integer of 64 bits for 'axis'", lambda: pluck.gather(V, [0], 0.5)),
        ("integer of 64 bits for 'axis'", lambda: pluck.gather(V, [0], 2**70)),
        ("integer of 64 bits for 'fill'", lambda: pluck.nonzero_padded(V, 4, fill=np.float32(1.5))),
        ("integer of 64 bits for 'n'", lambda: pluck.set_num_threads(1.5)),
        ("string for 'name'", lambda: pluck.set_target(None)),
        ("integers of 64 bits for 'data_shape'", lambda: pluck.InferShapeGather(3, [1], 0)),
        ("string for 'layout'", lambda: pluck.nonzero(V, layout=1)),
    ],
)
def test_a_wrong_argument_is_named(message, call):
    with pytest.raises(TypeError, match=message):
        call()


def test_arguments_in_any_spelling():
    built = {"".join(["ax", "is"]): np.int8(1), "mode": "".join(["err", "or"])}
    assert pluck.gather(indices=[2], data=D, **built).tolist() == D[:, [2]].tolist()
