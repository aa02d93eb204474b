"""pluck.explain."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pluck

SMALL = np.array([2, 0, 1])
LARGE = np.zeros(1 << 17, np.int64)  # Enough to release the GIL.


def gathers(count, x=SMALL):
    for _ in range(count):
        pluck.gather(x, x)


def operators(text):
    return [line.split()[0] for line in text.split("\n")]


@pytest.mark.parametrize("x", [SMALL, LARGE])
def test_a_line_for_each_call(x):
    text = pluck.explain(gathers, 2, x=x)
    assert operators(text) == ["Gather", "Gather"]
    assert f": {pluck.get_target()}" in text


def test_a_scan_and_its_use_are_one_line():
    assert operators(pluck.explain(pluck.nonzero, SMALL)) == ["NonZero"]
    assert operators(pluck.explain(pluck.compress, SMALL, SMALL)) == ["Compress"]


def test_a_refused_out_is_traced_too():
    def call():
        with pytest.raises(ValueError, match="must be"):
            pluck.gather(SMALL, SMALL, out=np.zeros(99, SMALL.dtype))

    assert "failed: the output must be" in pluck.explain(call)


def test_every_keyword_goes_to_the_function():
    seen = {}
    assert pluck.explain(seen.update, function=1, args=None) == ""
    assert seen == {"function": 1, "args": None}


def test_exceptions_pass_through_and_leave_nothing_behind():
    with pytest.raises(IndexError, match="index 3"):
        pluck.explain(pluck.gather, SMALL, [3])
    with pytest.raises(TypeError, match="not callable"):
        pluck.explain(SMALL)
    assert operators(pluck.explain(gathers, 1)) == ["Gather"]


def test_an_outer_call_sees_the_lines_of_an_inner_one():
    inner = []

    def outer():
        gathers(1)
        inner.append(pluck.explain(gathers, 2))
        gathers(4)

    assert len(operators(pluck.explain(outer))) == 7
    assert len(operators(inner[0])) == 2


def test_settings_changed_inside_apply_at_once_and_stay():
    before, worst = pluck.get_target(), pluck.targets()[-1]
    try:
        assert f": {worst}" in pluck.explain(lambda: (pluck.set_target(worst), gathers(1)))
        assert pluck.get_target() == worst
    finally:
        pluck.set_target(before)


@pytest.mark.parametrize("x", [SMALL, LARGE])
def test_threads_see_only_their_own_calls(x):
    barrier = threading.Barrier(4, timeout=60)

    def together(count):
        barrier.wait()
        gathers(count, x)
        barrier.wait()

    with ThreadPoolExecutor(3) as pool:
        texts = [pool.submit(pluck.explain, together, count) for count in (0, 5, 9)]
        together(3)
    assert [len(text.result().splitlines()) for text in texts] == [0, 5, 9]
