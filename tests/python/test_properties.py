"""Seeded properties against NumPy, on every target."""

import functools
import operator

import ml_dtypes
import numpy as np
import pytest
from drawing import laid_out as laid_out_unchanged
from drawing import seeded
from hypothesis import given
from hypothesis import strategies as st

import pluck

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

INTEGERS = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", ">i4", ">u8"]
EXTENDED = [
    "bfloat16",
    "float8_e4m3fn",
    "float8_e4m3fnuz",
    "float8_e5m2",
    "float8_e5m2fnuz",
    "float8_e8m0fnu",
    "float8_e3m4",
]
REALS = [
    *INTEGERS,
    "?",
    "f2",
    "f4",
    "f8",
    ">f4",
    "g",
    *(getattr(ml_dtypes, name) for name in EXTENDED),
]
NUMBERS = [*REALS, "c8", "c16", ">c8"]
PLAIN = [*NUMBERS, "M8[s]", "S3", "U5", np.dtype([("a", "u1"), ("b", ">f8")])]
OPS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def shapes(least=1, most=4):
    return st.lists(st.sampled_from([1, 2, 3, 5, 19]), min_size=least, max_size=most).map(tuple)


@st.composite
def laid_out(draw, x):
    """The same kind of array, as people really have them."""
    match draw(st.integers(0, 6)) if x.ndim and x.size else 0:
        case 1:
            return np.asfortranarray(x)
        case 2:
            return x[..., ::-1]
        case 3:
            return np.repeat(x, 2, 0)[::2]
        case 4:
            return np.broadcast_to(x[..., :1], x.shape)
        case 5:
            return np.frombuffer(b"." + x.tobytes(), x.dtype, offset=1).reshape(x.shape)
    return x


@st.composite
def arrays(draw, dtypes, shape=None):
    dtype = np.dtype(draw(st.sampled_from(dtypes)))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    values = [0, 0, 0, 1, 2, 100, -1]
    if dtype.kind in "fcV" and not dtype.names:
        values += [-0.0, 0.1, -2.5, np.nan, np.inf, 1e-42]
    x = np.asarray(rng.choice(values, draw(shapes()) if shape is None else shape)).astype(dtype)
    return draw(laid_out(x))


def indices_laid_out(x, size):
    """`laid_out` may move the indices of a tuple to axes that they do not fit."""
    return laid_out_unchanged(x) if np.ndim(size) else laid_out(x)


@st.composite
def indices(draw, shape, size):
    dtype = np.dtype(draw(st.sampled_from(INTEGERS)))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    size = np.asarray(size)
    values = np.asarray(rng.integers(-size * (dtype.kind == "i"), size, shape))
    return draw(indices_laid_out(values.astype(dtype), size))


def check(call, expected):
    expected = np.asarray(expected)
    for target in pluck.targets():
        pluck.set_target(target)
        got = np.asarray(call())
        assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
        # A long double has padding that copies need not keep.
        assert got.tobytes() == expected.tobytes() or (
            got.dtype == "g" and np.array_equal(got, expected, equal_nan=True)
        )
    pluck.set_target(pluck.targets()[0])


@seeded
@given(arrays(PLAIN), st.data())
def test_gather(x, data):
    axis = data.draw(st.integers(-x.ndim, x.ndim - 1))
    mode = data.draw(st.sampled_from(["error", "clip", "wrap"]))
    i = data.draw(indices(data.draw(shapes(0, 2)), x.shape[axis] * (1 if mode == "error" else 3)))
    expected = np.asarray(
        np.take(x, i.astype("i8"), axis, mode=mode.replace("error", "raise")), x.dtype
    )
    check(lambda: pluck.gather(x, i, axis, mode=mode), expected)
    check(
        lambda: pluck.gather(x, i, axis, mode=mode, out=np.empty(expected.shape, x.dtype)), expected
    )


@seeded
@given(arrays(PLAIN), st.data())
def test_gather_elements_and_nd(x, data):
    axis = data.draw(st.integers(0, x.ndim - 1))
    i = data.draw(indices((*x.shape[:axis], 4, *x.shape[axis + 1 :]), x.shape[axis]))
    check(lambda: pluck.gather_elements(x, i, axis), np.take_along_axis(x, i.astype("i8"), axis))
    at = np.stack([data.draw(indices((6,), n)).astype("i8") for n in x.shape[: axis + 1]], -1)
    check(lambda: pluck.gather_nd(x, at), x[tuple(at.T)])


@seeded
@given(arrays([*NUMBERS, "m8[s]", "S3", "U5"]))
def test_nonzero(x):
    hits = np.argwhere(x.astype(bool))
    check(lambda: pluck.argwhere(x), hits)
    check(lambda: pluck.nonzero(x), hits.T)
    check(lambda: pluck.nonzero(x, layout="onnx", out=np.empty(hits.size + 3, "i8")), hits.T)
    check(lambda: pluck.flatnonzero(x, dtype="i4"), np.flatnonzero(x.astype(bool)).astype("i4"))
    check(lambda: pluck.count_nonzero(x), len(hits))


@seeded
@given(arrays(PLAIN), st.data())
def test_compress(x, data):
    axis = data.draw(st.integers(-x.ndim, x.ndim - 1))
    keep = data.draw(arrays(["?", "i4", "f4"], (x.shape[axis],)))
    check(lambda: pluck.compress(x, keep, axis), np.compress(keep, x, axis))
    mask = data.draw(arrays(["?"], x.shape))
    check(lambda: pluck.compress(x, mask, out=np.empty(x.size, x.dtype)), x[mask])


VALUES = [
    0,
    1,
    -1,
    100,
    300,
    2**64 - 1,
    2**64,
    True,
    0.1,
    0.5,
    -0.0,
    1e-42,
    1e300,
    np.nan,
    -np.inf,
    np.float32(0.1),
    np.float64(0.1),
    np.float16(0.1),
    np.uint64(2**64 - 1),
    np.int8(-1),
]


@functools.partial(seeded, examples=1500)
@given(arrays(REALS, (3, 25)), st.sampled_from(sorted(OPS)), st.sampled_from(VALUES))
def test_comparisons(x, op, value):
    try:
        mask = OPS[op](x, value)
    except (OverflowError, TypeError):
        return  # NumPy has no answer for this integer.
    check(lambda: pluck.find_where(x, op, value), np.nonzero(mask))
    check(lambda: pluck.count_where(x, op, value), int(mask.sum()))
    check(lambda: pluck.compress_where(x, op, value), x[mask])
