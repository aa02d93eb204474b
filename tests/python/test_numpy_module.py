"""Each function of pluck.numpy does what its namesake does, errors included."""

import inspect
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from drawing import (
    SHAPES,
    arrays,
    axes_of,
    indices_for,
    masks_for,
    near,
    rarely,
    resized,
    seeded,
    size_along,
)
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import pluck
import pluck.numpy as pn

pytestmark = pytest.mark.filterwarnings("ignore")

DTYPES = ["?", "u1", "i4", ">i4", "i8", "f2", "f4", "f8", "g", "c8", "S3", "U2", "M8[s]", "u1,f4"]
INDICES = ["i8", "i4", "i1", ">i2", "u1", "u8", "?", "f8"]
CONTAINERS = [np.ndarray.tolist, np.ma.masked_array, lambda x: x.astype(object)]


def held(data, x):
    """Now and then in something that pluck has no kernel for."""
    return data.draw(st.sampled_from(CONTAINERS))(x) if rarely(data.draw) else x


def described(x):
    if isinstance(x, tuple):
        return [described(item) for item in x]
    if isinstance(x, np.ndarray):
        return type(x), x.dtype, x.shape, repr(x.tolist())
    return type(x), repr(x)


def agree(name, *args, written=None, **kwargs):
    """`written` is the argument that the call may change."""
    before = None if written is None else written.copy()
    outcomes = []
    for module in (np, pn):
        try:
            result = getattr(module, name)(*args, **kwargs)
            outcome = described(result), result is written
        except (IndexError, TypeError, ValueError, AttributeError, OverflowError) as error:
            outcome = type(error), str(error)
        outcomes.append((outcome, described(written)))
        if written is not None:
            written[...] = before
    assert outcomes[1] == outcomes[0]


def out_for(data, function, *args, **kwargs):
    try:
        like = np.asarray(function(*args, **kwargs))
    except (IndexError, TypeError, ValueError):
        like = np.zeros(2)
    if data.draw(st.booleans()) or like.dtype.hasobject:
        return None
    return data.draw(arrays([like.dtype, like.dtype, "f8"], near(like.shape)))


@seeded
@given(st.data(), arrays(DTYPES), st.sampled_from(["raise", "raise", "wrap", "clip", "fill"]))
def test_take(data, x, mode):
    axis = data.draw(st.none() | axes_of(x))
    size = x.size if axis is None else size_along(x, axis)
    indices = data.draw(indices_for(size, SHAPES, INDICES))
    out = out_for(data, np.take, x, indices, axis, mode="clip")
    agree("take", held(data, x), held(data, indices), axis, out, mode, written=out)


def along_axis(data, x):
    if rarely(data.draw):
        return data.draw(indices_for(x.size, near((3,)), INDICES)), None
    axis = data.draw(axes_of(x))
    return data.draw(indices_for(size_along(x, axis), resized(x.shape, axis), INDICES)), axis


@seeded
@given(st.data(), arrays(DTYPES))
def test_take_along_axis(data, x):
    agree("take_along_axis", held(data, x), *along_axis(data, x))


@seeded
@given(st.data(), arrays(DTYPES))
def test_put_along_axis(data, x):
    indices, axis = along_axis(data, x)
    values = data.draw(arrays([x.dtype, x.dtype, "i1"], near(indices.shape) | st.just(())))
    agree("put_along_axis", x, indices, held(data, values), axis, written=x)


@seeded
@given(st.data(), arrays(DTYPES))
def test_compress(data, x):
    axis = data.draw(st.none() | axes_of(x))
    shape = near((x.size if axis is None else size_along(x, axis),))
    condition = data.draw(masks_for(shape) | arrays(DTYPES, shape))
    out = out_for(data, np.compress, condition, x, axis)
    agree("compress", held(data, condition), held(data, x), axis, out, written=out)


@seeded
@given(st.data(), arrays(DTYPES))
def test_extract(data, x):
    condition = data.draw(masks_for(near(x.shape)) | arrays(DTYPES, near(x.shape)))
    agree("extract", held(data, condition), held(data, x))


@seeded
@given(st.data(), arrays(DTYPES))
def test_the_coordinates(data, x):
    for name in ("nonzero", "argwhere", "flatnonzero"):
        agree(name, held(data, x))


@seeded
@given(st.data(), arrays(DTYPES), st.booleans())
def test_count_nonzero(data, x, keepdims):
    axes = hnp.valid_tuple_axes(x.ndim) | st.tuples(axes_of(x), axes_of(x))
    axis = data.draw(st.none() | axes_of(x) | axes)
    agree("count_nonzero", held(data, x), axis, keepdims=keepdims)


@seeded
@given(st.data(), arrays(DTYPES), st.sampled_from([{}, {"keepdims": True}, {"keepdims": False}]))
def test_argmax_and_argmin(data, x, keepdims):
    axis = data.draw(st.none() | axes_of(x))
    for name in ("argmax", "argmin"):
        out = out_for(data, getattr(np, name), x, axis, **keepdims)
        agree(name, held(data, x), axis, out, written=out, **keepdims)


def test_a_scan_is_not_unpacked():
    x = np.arange(4)
    scan = pluck.scan_nonzero(x % 2)
    calls = [(name, scan) for name in ("nonzero", "argwhere", "flatnonzero", "count_nonzero")]
    for name, *args in [*calls, ("compress", scan, x), ("extract", scan, x)]:
        agree(name, *args)
        assert "MaskedScatter" not in pluck.explain(getattr(pn, name), *args)


def test_an_odd_mode_and_argwhere_s_order():
    agree("take", np.arange(3), [0], mode=np.array([1, 2]))
    assert pn.argwhere(np.ones((2, 3))).strides == np.argwhere(np.ones((2, 3))).strides


def test_an_out_that_overlaps():
    x = np.arange(6)
    agree("take", x, np.array([2, 1, 0]), out=(out := x[1:4]), written=out)
    agree("put_along_axis", x, np.array([2, 1, 0]), x[:3], 0, written=x)


@pytest.mark.parametrize("name", pn.__all__)
def test_signatures(name):
    def parameters(module):
        listed = inspect.signature(getattr(module, name)).parameters.values()
        return [(p.name, p.kind, p.default) for p in listed]

    assert parameters(pn) == parameters(np)


def test_plain_calls_run_on_the_kernels():
    x, i = np.arange(6).reshape(2, 3), np.array([[1], [0]])
    for function, args, kernel in (
        (pn.take, (x, i), "Gather"),
        (pn.take_along_axis, (x, i, 1), "GatherElements"),
        (pn.put_along_axis, (x, i, 1, 1), "ScatterElements"),
        (pn.compress, (x[0], x, 1), "Compress"),
        (pn.extract, (x, x), "Compress"),
        (pn.nonzero, (x,), "NonZero"),
        (pn.argwhere, (x,), "NonZero"),
        (pn.flatnonzero, (x,), "NonZero"),
        (pn.count_nonzero, (x, 1), "CountNonZeroAlong"),
        (pn.argmax, (x, 0), "ArgMax"),
        (pn.argmin, (x,), "ArgMin"),
    ):
        assert kernel in pluck.explain(function, *args)


def test_numpy_s_own_tests_pass(tmp_path):
    """In another process, where a plugin has put these functions in the places of NumPy's."""
    (tmp_path / "replace.py").write_text(
        "import numpy, pluck.numpy as ours\n"
        "for name in ours.__all__: setattr(numpy, name, getattr(ours, name))\n"
    )
    modules = [
        f"numpy._core.tests.test_{name}"
        for name in ("numeric", "multiarray", "item_selection", "regression")
    ]
    modules += [f"numpy.lib.tests.test_{name}" for name in ("shape_base", "function_base")]
    paths = [tmp_path, Path(pluck.__file__).parent.parent]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "replace", "-p", "no:cacheprovider"]
    command += [
        "-k",
        "take or alongaxis or compress or extins or nonzero or argwhere or argmax or argmin",
        "--pyargs",
        *modules,
    ]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths))}
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout[-3000:]
    assert int(done.stdout.split(" passed")[0].split()[-1]) >= 64
