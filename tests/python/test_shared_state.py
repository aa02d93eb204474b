"""Threads that share pluck's settings and their inputs. tests/checks/free_threaded has no GIL."""

import itertools
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pluck

X = np.arange(1000)


def together(call, meddle, calls=5000):
    """Makes many calls on each of two threads, while a third keeps meddling."""
    is_done = threading.Event()

    def keep_meddling():
        for i in itertools.takewhile(lambda _: not is_done.is_set(), itertools.count()):
            meddle(i)

    with ThreadPoolExecutor(3) as pool:
        meddler = pool.submit(keep_meddling)
        try:
            for caller in [pool.submit(lambda: [call() for _ in range(calls)]) for _ in range(2)]:
                caller.result()
        finally:
            is_done.set()
        meddler.result()


@pytest.fixture
def _settings_are_restored():
    target, threads = pluck.get_target(), pluck.get_num_threads()
    yield
    pluck.set_target(target)
    pluck.set_num_threads(threads)


@pytest.mark.usefixtures("_settings_are_restored")
def test_settings_may_change_during_calls():
    def call():
        assert pluck.gather(X, [3, 1]).tolist() == [3, 1]
        assert pluck.explain(pluck.count_nonzero, X).count("CountNonZero") == 1

    def meddle(i):
        pluck.set_target(pluck.targets()[i % len(pluck.targets())])
        pluck.set_num_threads(1 + i % 2)

    together(call, meddle)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.usefixtures("_settings_are_restored")
def test_a_child_that_is_forked_while_the_settings_change_can_call():
    def call():
        child = os.fork()
        if child == 0:
            signal.alarm(20)
            os._exit(int(pluck.gather(X, [7])[0]))
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7

    together(call, lambda _: pluck.set_target(pluck.get_target()), calls=20)


def test_a_list_may_change_while_it_is_read():
    ids = [300] * 500

    def call():
        assert set(pluck.gather(X, ids).tolist()) <= {300, 999}

    def meddle(i):
        # The integers are new objects, which the next change frees.
        ids[:] = [int("999") for _ in range(1 + i % 7 * 300)]

    together(call, meddle)
