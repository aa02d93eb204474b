"""Hypothesis's settings, and strategies for small arrays in any layout."""

import functools
import os

import numpy as np
from hypothesis import HealthCheck, note, seed, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

SEED = int(os.environ.get("PLUCK_SEED") or 1)

SHAPES = hnp.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=4) | hnp.array_shapes(
    max_dims=3, max_side=5
)


def seeded(test, examples=200):
    """Makes a test of `@given` draw its cases from PLUCK_SEED, and print the seed if one fails."""
    check = test.hypothesis.inner_test

    @functools.wraps(check)
    def noting(*args, **kwargs):
        note(f"PLUCK_SEED={SEED}")
        return check(*args, **kwargs)

    test.hypothesis.inner_test = noting
    with_settings = settings(
        derandomize=False,
        database=None,
        deadline=None,
        max_examples=examples,
        suppress_health_check=list(HealthCheck),
    )
    return seed(SEED)(with_settings(test))


def rarely(draw):
    return draw(st.integers(0, 7)) == 5


@st.composite
def laid_out(draw, x):
    """The same elements: as they are, in Fortran's order, reversed or with gaps."""
    layouts = [x, x.copy("F")]
    if x.ndim:
        layouts += [x[::-1].copy()[::-1], x.repeat(2, -1)[..., ::2]]
    return draw(st.sampled_from(layouts))


def arrays(dtypes, shape=SHAPES):
    return hnp.arrays(st.sampled_from(dtypes).map(np.dtype), shape).flatmap(laid_out)


def masks_for(shape):
    return hnp.arrays(bool, shape, fill=st.nothing()).flatmap(laid_out)


@st.composite
def axes_of(draw, x):
    """Now and then out of range."""
    reach = x.ndim + (x.ndim == 0 or rarely(draw))
    return draw(st.integers(-reach, reach - 1))


def size_along(x, axis):
    return x.shape[axis] if -x.ndim <= axis < x.ndim else 1


@st.composite
def indices_for(draw, size, shape, dtypes, negative=True):
    """Now and then out of range, or of the last dtype, which is the unusual one."""
    low, high = (-size - 2, size + 1) if rarely(draw) or size == 0 else (-size * negative, size - 1)
    dtype = dtypes[-1] if rarely(draw) else draw(st.sampled_from(dtypes[:-1]))
    values = draw(hnp.arrays("i8", shape, elements=st.integers(low, high), fill=st.nothing()))
    return draw(laid_out(values.astype(dtype)))


@st.composite
def near(draw, shape):
    """The shape, or now and then one that may broadcast or not fit."""
    if not rarely(draw):
        return tuple(shape)
    return draw(SHAPES | st.tuples(*(st.sampled_from([n, 1, n + 1]) for n in shape)))


@st.composite
def resized(draw, shape, axis):
    """Near the shape, with any size on the axis."""
    dims = list(shape)
    if -len(dims) <= axis < len(dims):
        dims[axis] = draw(st.integers(0, 6))
    return draw(near(dims))
