"""Settings, threads and forks."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pluck

X = np.random.default_rng(0).integers(0, 3, 1 << 20)


def works():
    return np.array_equal(pluck.gather(X, X), X[X]) and np.array_equal(
        pluck.flatnonzero(X), np.flatnonzero(X)
    )


@pytest.fixture(autouse=True)
def _restore_settings():
    target, threads = pluck.get_target(), pluck.get_num_threads()
    yield
    pluck.set_target(target)
    pluck.set_num_threads(threads)


def test_defaults_and_settings():
    assert pluck.get_target() == pluck.targets()[0]
    assert 1 <= pluck.get_num_threads() <= len(os.sched_getaffinity(0))
    pluck.set_target(pluck.targets()[-1].lower())
    pluck.set_num_threads(1)
    assert (pluck.get_target(), pluck.get_num_threads()) == (pluck.targets()[-1], 1)
    with pytest.raises(ValueError, match=pluck.targets()[0]):
        pluck.set_target("MMX")
    with pytest.raises(ValueError, match="at least 1"):
        pluck.set_num_threads(0)


def test_profile(tmp_path):
    path = tmp_path / "profile"
    path.write_text(f"version = 1\ntarget = {pluck.targets()[-1]}\nold = 1\n")
    with pytest.warns(UserWarning, match="line 3: old"):
        pluck.load_profile(path)
    assert pluck.get_target() == pluck.targets()[-1]
    path.write_text("version = 1\nprefetch_rows = many\n")
    with pytest.raises(ValueError, match="line 2"):
        pluck.load_profile(str(path))


def test_many_threads_while_the_settings_change():
    def work(i):
        pluck.set_num_threads(1 + i % 3)
        return works()

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(work, range(24)))


def test_large_work_releases_the_gil():
    """With no switching by time, the other thread can run only if pluck lets go."""
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    go.set()
    for _ in range(5000):
        if not ran:
            pluck.count_nonzero(X)
    seen = list(ran)
    sys.setswitchinterval(interval)
    other.join()
    assert seen == [True]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_forked_child():
    assert works()
    if (child := os.fork()) == 0:
        signal.alarm(30)
        before = works()
        pluck.set_num_threads(2)
        os._exit(0 if before and works() else 1)
    assert os.waitpid(child, 0)[1] == 0


def test_calls_leak_no_references():
    dtype = np.dtype("U3")
    data, out = np.zeros(9, dtype), np.zeros(9, "i8")
    before = [sys.getrefcount(x) for x in (dtype, data, out, X)]
    for _ in range(10):
        pluck.gather(data, X[:9000])
        pluck.nonzero(data, out=out)
        with pytest.raises(IndexError):
            pluck.gather(data, [9])
    assert [sys.getrefcount(x) for x in (dtype, data, out, X)] == before
