"""The scatters against NumPy, on every target; their errors and their casts."""

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_properties import (
    INTEGERS,
    PLAIN,
    arrays,
    check,
    indices_laid_out,
    laid_out,
    seeded,
    shapes,
)

import pluck

UFUNCS = {"add": np.add, "sum": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}
REDUCIBLE = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]
REDUCIBLE += [ml_dtypes.bfloat16]
MODES = st.sampled_from(["error", "clip", "wrap", "drop"])

ignore_overflow = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@st.composite
def operands(draw, dtype, shape, reduce):
    """To be reduced, no NaN, infinity or zero: NumPy leaves some bits of those results open."""
    if reduce == "none":
        return draw(arrays([dtype], shape))
    is_integer = np.dtype(dtype).kind in "biu"
    values = [0, 1, 2, 100, -1] if is_integer else [0.1, 1, -2.5, 1.75, -1]
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    return draw(laid_out(np.asarray(rng.choice(values, shape)).astype(dtype)))


@st.composite
def destinations(draw):
    reduce = draw(st.sampled_from(["none", "none", *UFUNCS]))
    dtype = draw(st.sampled_from(PLAIN if reduce == "none" else REDUCIBLE))
    return draw(operands(dtype, draw(shapes(1, 3)), reduce)), reduce


@st.composite
def updates_for(draw, x, shape, reduce="none"):
    """Of that shape, or of one that broadcasts to it."""
    if draw(st.integers(0, 2)) == 0:
        shape = shape[draw(st.integers(0, len(shape))) :]
        shape = tuple(draw(st.sampled_from([n, 1])) for n in shape)
    return draw(operands(x.dtype, shape, reduce))


@st.composite
def indices_for(draw, shape, size, mode):
    dtype = np.dtype(draw(st.sampled_from(INTEGERS)))
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    limit = np.asarray(size) * (1 if mode == "error" else 2)
    indices = np.asarray(rng.integers(-limit * (dtype.kind == "i"), limit, shape))
    return draw(indices_laid_out(indices.astype(dtype), size))


def resolved(indices, size, mode):
    """The indices within [0, size), and which of them count."""
    indices, size = indices.astype("i8"), np.asarray(size)
    inside = np.clip(indices, 0, size - 1) if mode == "clip" else indices % size
    return inside, ((-size <= indices) & (indices < size)) | (mode != "drop")


def places_of(x):
    return np.arange(x.size).reshape(x.shape)


def serial(x, places, updates, reduce):
    """A copy of x with each update applied at its flat place, unless that is -1."""
    result = x.copy(order="C")
    flat, places = result.reshape(-1), np.asarray(places)
    updates = np.broadcast_to(updates, places.shape)[places >= 0]
    places = places[places >= 0]
    if reduce == "none":
        places, last = np.unique(places[::-1], return_index=True)
        flat[places] = updates[::-1][last]
    else:
        UFUNCS[reduce].at(flat, places, updates)
    return result


def check_every_form(function, x, arguments, expected, **options):
    def into(data, out):
        assert function(data, *arguments, out=out, **options) is out
        return out

    def in_place():
        data = x.copy(order="C")
        return into(data, data)

    before = x.copy()
    check(lambda: function(x, *arguments, **options), expected)
    check(lambda: into(x, np.zeros(x.shape, x.dtype)), expected)
    check(in_place, expected)
    check(lambda: x, before)


@ignore_overflow
@seeded
@given(destinations(), MODES, st.data())
def test_scatter(destination, mode, data):
    x, reduce = destination
    axis = data.draw(st.integers(-x.ndim, x.ndim - 1))
    indices = data.draw(indices_for(data.draw(shapes(0, 2)), x.shape[axis], mode))
    inside, counts = resolved(indices, x.shape[axis], mode)
    counts = np.reshape(counts, indices.shape + (1,) * (x.ndim - 1 - axis % x.ndim))
    places = np.where(counts, np.take(places_of(x), inside, axis), -1)
    updates = data.draw(updates_for(x, places.shape, reduce))
    expected = serial(x, places, updates, reduce)
    check_every_form(pluck.scatter, x, (indices, updates, axis), expected, reduce=reduce, mode=mode)


@ignore_overflow
@seeded
@given(destinations(), MODES, st.data())
def test_scatter_elements(destination, mode, data):
    x, reduce = destination
    axis = data.draw(st.integers(-x.ndim, x.ndim - 1))
    shape = [data.draw(st.integers(1, n)) for n in x.shape]
    shape[axis] = data.draw(st.sampled_from([0, 1, 3, 40]))
    indices = data.draw(indices_for(shape, x.shape[axis], mode))
    coordinates = list(np.indices(shape))
    coordinates[axis], counts = resolved(indices, x.shape[axis], mode)
    places = np.where(counts, places_of(x)[tuple(coordinates)], -1)
    updates = data.draw(updates_for(x, places.shape, reduce))
    expected = serial(x, places, updates, reduce)
    check_every_form(
        pluck.scatter_elements, x, (indices, updates, axis), expected, reduce=reduce, mode=mode
    )


@ignore_overflow
@seeded
@given(destinations(), MODES, st.data())
def test_scatter_nd(destination, mode, data):
    x, reduce = destination
    depth = data.draw(st.integers(1, x.ndim))
    indices = data.draw(indices_for((*data.draw(shapes(0, 2)), depth), x.shape[:depth], mode))
    inside, counts = resolved(indices, x.shape[:depth], mode)
    counts = np.reshape(counts.all(-1), indices.shape[:-1] + (1,) * (x.ndim - depth))
    places = np.where(counts, places_of(x)[tuple(np.moveaxis(inside, -1, 0))], -1)
    updates = data.draw(updates_for(x, places.shape, reduce))
    expected = serial(x, places, updates, reduce)
    check_every_form(pluck.scatter_nd, x, (indices, updates), expected, reduce=reduce, mode=mode)


@ignore_overflow
@seeded
@given(arrays(PLAIN), st.data())
def test_masked_scatter(x, data):
    mask = data.draw(arrays(["?", "i4", "f4"], x.shape[: data.draw(st.integers(1, x.ndim))]))
    places = places_of(x)[mask != 0]
    values = data.draw(updates_for(x, places.shape))
    check_every_form(pluck.masked_scatter, x, (mask, values), serial(x, places, values, "none"))


def test_sums_of_many_duplicates_are_the_serial_ones():
    rng = np.random.default_rng(0)
    x, indices = np.zeros((50, 16), "f4"), rng.integers(0, 50, 100_000)
    updates, expected = rng.standard_normal((indices.size, 16), "f4"), x.copy()
    np.add.at(expected, indices, updates)
    check_every_form(pluck.scatter, x, (indices, updates), expected, reduce="add")


LATE = np.append(np.zeros(300_000, int), 3)


@pytest.mark.parametrize(
    ("function", "arguments", "options", "error", "message"),
    [
        (pluck.scatter, ([0, 3], [1, 2]), {}, IndexError, r"index 3 at position \[1\]"),
        (pluck.scatter, (LATE, 1), {"reduce": "add"}, IndexError, r"\[300000\]"),
        (pluck.scatter_elements, (LATE, 1), {}, IndexError, r"\[300000\]"),
        (pluck.scatter_nd, (LATE[:, None], 1), {}, IndexError, "index 3"),
        (pluck.scatter, ([0, 1], [1, 2, 3]), {}, ValueError, "updates"),
        (pluck.scatter, ([0], [1], 1), {}, ValueError, "axis"),
        (pluck.scatter, ([0], [1]), {"reduce": "median"}, ValueError, "reduce must be"),
        (pluck.scatter, ([0], [1]), {"mode": "fill"}, ValueError, "mode must be"),
        (pluck.scatter, ([0, 1], [1, 2**70]), {}, ValueError, "out of bounds"),
        (pluck.masked_scatter, ([1, 0, 1], [1, 2, 3]), {}, ValueError, "3.*2|2.*3"),
        (pluck.masked_scatter, ([1, 0], 1), {}, ValueError, "mask"),
    ],
)
def test_an_error_changes_nothing(function, arguments, options, error, message):
    x, other = np.array([7, 8, 9]), np.array([4, 5, 6])
    for out in (None, x, other):
        with pytest.raises(error, match=message):
            function(x, *arguments, out=out, **options)
        assert (x.tolist(), other.tolist()) == ([7, 8, 9], [4, 5, 6])


def test_a_read_only_destination_is_refused():
    x = np.array([2, 1, 0])
    x.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        pluck.scatter(x, [0], 5, out=x)
    assert x.tolist() == [2, 1, 0]


@pytest.mark.parametrize("dtype", ["S3", ">M8[s]", ">f4", ml_dtypes.float8_e4m3fn])
def test_types_that_can_only_be_assigned(dtype):
    x = np.zeros(2, dtype)
    with pytest.raises((TypeError, ValueError), match="reduction"):
        pluck.scatter(x, [0], x[:1], reduce="add")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("function", "picks", "role"),
    [
        (pluck.scatter, [1], "updates"),
        (pluck.scatter_elements, [1], "updates"),
        (pluck.scatter_nd, [[1]], "updates"),
        (pluck.masked_scatter, [False, True], "values"),
    ],
)
def test_updates_are_cast_and_a_changed_value_is_refused(function, picks, role):
    small = np.zeros(2, "i1")
    for exact in (5, 5.0, [5], np.array([5.0]), np.array([5], ">u8")):
        check(lambda exact=exact: function(small, picks, exact), np.array([0, 5], "i1"))
    assert function(np.zeros(2, "f4"), picks, np.array([0.1]))[1] == np.float32(0.1)
    for changed in (2.5, np.array([2.5]), np.array([300])):
        with pytest.raises(ValueError, match=f"{role}: int8 cannot hold the value"):
            function(small, picks, changed, out=small)
    assert not small.any()


@pytest.mark.parametrize("updates", [np.array([(1, 2.5)], "i4,f8"), [(1, 2.5)]])
def test_a_field_that_the_cast_changes_is_refused(updates):
    with pytest.raises(ValueError, match=r"2\.5"):
        pluck.scatter(np.zeros(2, "i4,i4"), [0], updates)
