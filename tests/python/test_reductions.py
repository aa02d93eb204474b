"""Reductions of times, and totals that are wider than their elements."""

import numpy as np
import pytest

import pluck

UFUNCS = {"add": np.add, "mul": np.multiply, "min": np.minimum, "max": np.maximum}


def times(random, shape, dtype):
    values = random.integers(-5, 6, shape).astype(dtype)
    if values.dtype.kind in "mM":
        values[random.random(shape) < 0.1] = "NaT"
    return values


@pytest.mark.parametrize("target", pluck.targets())
@pytest.mark.parametrize(
    ("data", "reduce", "updates"),
    [
        *((kind, name, kind) for kind in ("M8[ns]", "m8[s]") for name in ("min", "max")),
        ("m8[ms]", "add", "m8[ms]"),
        ("m8[ms]", "add", "m8[s]"),
        ("M8[s]", "add", "m8[s]"),
        ("m8[s]", "mul", "i8"),
    ],
)
def test_times_reduce_as_by_ufunc_at(target, data, reduce, updates):
    before, random = pluck.get_target(), np.random.default_rng(0)
    pluck.set_target(target)
    try:
        for row, count in [((), 20), ((), 900), ((3,), 30), ((21,), 30)]:
            x, picks = (
                times(random, (count // 2, *row), data),
                random.integers(0, count // 2, count),
            )
            values = times(random, (count, *row), updates)
            expected = x.copy()
            UFUNCS[reduce].at(expected, picks, values)
            pluck.scatter(x, picks, values, reduce=reduce, out=x)
            np.testing.assert_array_equal(x, expected, strict=True)
    finally:
        pluck.set_target(before)


@pytest.mark.parametrize("reduce", ["add", "mul"])
def test_dates_do_not_add_or_multiply(reduce):
    dates = np.array(["2020-01-01"], "M8[D]")
    with pytest.raises(TypeError):
        pluck.scatter(dates, [0], dates, reduce=reduce)


def test_a_total_of_int32_is_never_wrapped():
    data, bag = np.array([2**30] * 3, "i4"), [[0, 1, 2]]
    with pytest.raises(ValueError, match=r"3221225472 .* does not fit int32"):
        pluck.gather_reduce(data, bag)
    assert pluck.gather_reduce(data, bag, dtype="i8").tolist() == [3221225472]
    assert pluck.gather_reduce(data, bag, weights=[[4, 1, -5]]).dtype == np.int32


def test_a_duration_is_multiplied_only_by_whole_numbers():
    data = np.array([4], "m8[s]")
    assert pluck.scatter(data, [0], 2.0, reduce="mul")[0] == np.timedelta64(8, "s")
    with pytest.raises(ValueError, match=r"cannot hold the value 0\.5"):
        pluck.scatter(data, [0], 0.5, reduce="mul")


def test_the_weights_of_int32_are_int32_for_any_result():
    with pytest.raises(ValueError, match="weights: int32 cannot hold"):
        pluck.gather_reduce(np.ones(1, "i4"), [0], weights=[2**40], dtype="i8")
