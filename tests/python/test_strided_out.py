"""`out=` takes any writable view, and Gather and the scatters convert floats on the way."""

import ml_dtypes
import numpy as np
import pytest

import pluck
import pluck.numpy as pn

RNG = np.random.default_rng(0)
TABLE = RNG.standard_normal((300, 32), "f4")
IDS = RNG.integers(0, 300, 200)
MASK = RNG.random(300) < 0.5
FUSED = pluck.QuantizedTable.from_fused_rows(
    np.hstack([RNG.integers(0, 256, (300, 32), "u1"), TABLE[:, :2].copy().view("u1")]), 8
)
SHORT_FLOATS = [np.float16, ml_dtypes.bfloat16]

VIEWS = {
    "columns": lambda whole, n, m: whole[:n, 2 : m + 2],
    "reversed": lambda whole, n, m: whole[n:0:-1, m:0:-1],
    "stepped": lambda whole, n, m: whole[: 2 * n : 2, : 3 * m : 3],
    "transposed": lambda whole, n, m: whole[:m, :n].T,
}

CALLS = {
    "gather": lambda **out: pluck.gather(TABLE, IDS, **out),
    "gather on axis 1": lambda **out: pluck.gather(TABLE, IDS % 32, 1, **out),
    "gather_elements": lambda **out: pluck.gather_elements(TABLE, IDS.reshape(25, 8), **out),
    "gather_nd": lambda **out: pluck.gather_nd(TABLE, IDS[:, None], **out),
    "gather_reduce": lambda **out: pluck.gather_reduce(TABLE, IDS.reshape(50, 4), **out),
    "gather_dequantize": lambda **out: pluck.gather_dequantize(FUSED, IDS, **out),
    "compress": lambda **out: pluck.compress(TABLE, MASK, 0, **out),
    "boolean_mask": lambda **out: pluck.boolean_mask(TABLE, MASK, **out),
    "argwhere": lambda **out: pluck.argwhere(TABLE[:9] > 0, **out),
    "scatter": lambda **out: pluck.scatter(TABLE, IDS, TABLE[:200], reduce="add", **out),
    "masked_scatter": lambda **out: pluck.masked_scatter(TABLE, MASK, 7, **out),
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_only_the_view_is_written(call, view):
    expected = call()
    whole = np.full((700, 700), -5, expected.dtype)
    wanted = whole.copy()
    view(wanted, *expected.shape)[...] = expected
    out = view(whole, *expected.shape)
    assert call(out=out) is out
    np.testing.assert_array_equal(whole, wanted)


@pytest.mark.parametrize("out_view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("data_view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("axis", [0, 1])
def test_any_view_of_the_data_goes_to_any_view_of_the_output(axis, data_view, out_view):
    data = data_view(RNG.standard_normal((300, 300), "f4"), 96, 96)
    kept = np.arange(96) % 4 != 0
    expected = data.compress(kept, axis)
    wanted = np.zeros((300, 300), "f4")
    out_view(wanted, *expected.shape)[...] = expected
    for call, picks in [(pluck.gather, np.flatnonzero(kept)), (pluck.compress, kept)]:
        whole = np.zeros_like(wanted)
        call(data, picks, axis, out=out_view(whole, *expected.shape))
        np.testing.assert_array_equal(whole, wanted)


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_tuple_of_coordinates_views_its_out(view):
    mask = TABLE[:3] > 0
    expected = np.nonzero(mask)
    out = view(np.zeros((200, 200), int), 2, len(expected[0]))
    np.testing.assert_array_equal(pluck.nonzero(mask, out=out), expected)
    flat = np.zeros(400, int)[::-2]
    np.testing.assert_array_equal(pluck.find_where(TABLE[:3], ">", 0, out=flat), expected)


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_scatter_in_place_is_numpy_s(view):
    ours = RNG.standard_normal((700, 700), "f4")
    theirs = ours.copy()
    pluck.scatter(view(ours, 300, 32), IDS, TABLE[:200], reduce="add", out=view(ours, 300, 32))
    np.add.at(view(theirs, 300, 32), IDS, TABLE[:200])
    np.testing.assert_array_equal(ours, theirs)


def test_a_flat_buffer_may_have_a_stride():
    buffer = np.zeros(12, int)
    kept = pluck.boolean_mask(np.arange(1, 7).reshape(3, 2), [1, 0, 1], out=buffer[::-2])
    assert kept.tolist() == [[1, 2], [5, 6]]
    assert buffer.tolist() == [0, 0, 0, 0, 0, 6, 0, 5, 0, 2, 0, 1]
    assert pluck.flatnonzero([0, 1, 1], out=buffer[::5]).tolist() == [1, 2] == list(buffer[:6:5])


def test_an_out_that_overlaps_itself_is_refused():
    out = np.lib.stride_tricks.as_strided(np.zeros(4), (2, 2), (8, 8))
    with pytest.raises(ValueError, match="overlap each other"):
        pluck.gather(np.eye(2), [1, 0], out=out)
    with pytest.raises(ValueError, match="overlap each other"):
        pluck.scatter(out, [0], 1, out=out)
    assert not out.any()


def test_an_input_that_overlaps_out_is_read_as_it_was():
    x = np.arange(2000)
    pluck.gather(x, x[::-1], out=x)
    assert x.tolist() == list(range(2000))[::-1]
    pluck.scatter(x, x, x[::-1], out=x)
    assert x.tolist() == list(range(2000))[::-1]
    pluck.scatter(x[1:], [0], 5, out=x[:-1])
    assert x[:3].tolist() == [5, 1997, 1996]
    m = RNG.random(2000) < 0.5
    assert not pluck.masked_scatter(m, m, False, out=m).any()
    x = np.arange(6)
    assert pluck.compress(x, x % 2, out=x).tolist() == [1, 3, 5] == x[:3].tolist()


def test_a_failed_scatter_with_an_overlap_changes_nothing():
    x = np.arange(5)
    with pytest.raises(IndexError):
        pluck.scatter(x[1:], [0, 9], x[:2], out=x[:-1])
    assert x.tolist() == [0, 1, 2, 3, 4]


def test_a_broadcast_input_that_overlaps_stays_broadcast():
    x = np.array([1, 5])
    pluck.scatter(x, np.broadcast_to(x[0], 2**40), np.broadcast_to(x[0], 2**40), out=x)
    assert x.tolist() == [1, 1]


def test_the_numpy_module_keeps_strided_calls(monkeypatch):
    monkeypatch.setattr(pn, "_take", None)
    monkeypatch.setattr(pn, "_put_along_axis", None)
    x = np.zeros((2, 4), int)
    pn.take(np.array([7, 8, 9]), [2, 0], out=x[:, 0])
    pn.put_along_axis(x[:, 1::2], np.array([[1], [0]]), 5, 1)
    assert x.tolist() == [[9, 0, 0, 5], [7, 5, 0, 0]]


@pytest.mark.parametrize("short", SHORT_FLOATS)
def test_every_short_float_is_widened_and_narrowed(short):
    values = np.arange(2**16, dtype="u2").view(short)
    ids = np.arange(2**16)
    with np.errstate(all="ignore"):
        wide = values.astype("f4")
        # Each is halfway between two neighbours, or a step to either side of that.
        middles = (wide[:-1] / 2 + wide[1:] / 2).view("u4")
        near = np.concatenate([middles - 1, middles, middles + 1]).view("f4")
        narrow = near.astype(short).astype("f4")
    for target in pluck.targets():
        pluck.set_target(target)
        np.testing.assert_array_equal(pluck.gather(values, ids, dtype="f4"), wide)
        np.testing.assert_array_equal(pluck.scatter(np.zeros(2**16, "f4"), ids, values), wide)
        got = pluck.gather(near.reshape(-1, 15), np.arange(len(near) // 15), dtype=short)
        np.testing.assert_array_equal(got.astype("f4").ravel(), narrow)
    pluck.set_target(pluck.targets()[0])


@pytest.mark.parametrize("short", SHORT_FLOATS)
def test_a_scatter_converts_in_its_kernel(short):
    cache, rows = np.zeros((300, 32), short), TABLE[:2].copy()
    rows[0, :3] = 1e-44, np.inf, -np.inf
    pluck.scatter(cache, [4, 2], rows, out=cache)
    np.testing.assert_array_equal(cache[[4, 2]], rows.astype(short))
    many = pluck.explain(pluck.scatter, cache, np.tile(IDS, 50), np.tile(TABLE[:200], (50, 1)))
    assert "converts" in many


@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("short", SHORT_FLOATS)
def test_an_update_that_would_become_infinite_is_refused(short, step):
    largest = float(ml_dtypes.finfo(short).max)
    tie = np.float32(largest + (largest - float(np.nextafter(short(largest), short(0)))) / 2)
    cache, rows = np.zeros(37, short), np.ones(37 * step, "f4")[::step]
    for at in (0, 20, 36):
        rows[at] = -tie
        with pytest.raises(ValueError, match="cannot hold"):
            pluck.scatter(cache, np.arange(37), rows, out=cache)
        assert not cache.any()
        rows[at] = np.nextafter(tie, np.float32(0))
        assert pluck.scatter(cache, np.arange(37), rows)[at] == largest


def test_the_fill_has_the_result_s_dtype():
    halves = np.ones(2, "f2")
    assert pluck.gather(halves, [0, 5], mode="fill", fill=1e6, dtype="f4").tolist() == [1, 1e6]


@pytest.mark.parametrize(("data", "dtype"), [("f8", "f4"), ("i2", "f4"), (">f2", "f4")])
def test_other_conversions_are_refused(data, dtype):
    with pytest.raises(TypeError, match="only float32 converts"):
        pluck.gather(np.ones(2, data), [0], dtype=dtype)
