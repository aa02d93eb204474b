"""What a Python process may count on. Each test runs a fresh one."""

import os
import pickle
import subprocess
import sys
import textwrap

import pytest

import pluck


def run(code, **variables):
    program = "import os, sys, threading, time\nimport numpy as np, pluck\n" + textwrap.dedent(code)
    done = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.mark.parametrize(
    "call",
    [
        "pluck.gather(x, i)",
        "pluck.nonzero(x)",
        "pluck.count_where(x, '>', 0)",
        "pluck.gather(x, swapped)",
        "pluck.gather(x.reshape(1024, -1).T, [0], None)",
        "pluck.count_where(x.astype('g'), '>', 0)",
        "pluck.explain(time.sleep, 0.001)",
        "pluck.gather(Slow(), [0])",
        "pluck.gather([Slow()], [0])",
    ],
)
def test_daemon_threads_are_in_a_call_at_exit(call):
    run(f"""
        x, i = np.ones(1 << 20, "f4"), np.arange(1 << 20)
        swapped = i.astype(">i8")
        class Slow:
            def __array__(self, dtype=None, copy=None):
                time.sleep(0.001)
                return x
        class Lingers:  # So that the threads do ask for the GIL after the end has begun.
            def __del__(self, sleep=time.sleep):
                sleep(0.2)
        sys.modules["lingers"] = Lingers()
        def work():
            while True:
                {call}
        for _ in range(3):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.1)
    """)


def test_tiny_calls_on_a_stack_of_32_kib():
    assert run("""
        base = np.ones((4, 6, 4), "i8")
        views = [base[:2, :3, :2].copy(), base[::2, ::2, ::2], base[:2, :3, :2].copy().T]
        def work():
            for x in views:
                pluck.nonzero(x), pluck.argwhere(x), pluck.compress_where(x, ">", 0)
                for picks in views:
                    pluck.compress(x, picks), pluck.gather_nd(x, picks)
                    for axis in range(3):
                        pluck.gather(x, picks, axis), pluck.gather_elements(x, picks, axis)
            print("done")
        threading.stack_size(32768)
        threading.Thread(target=work).start()
    """) == ["done"]


@pytest.mark.parametrize(("mebibytes", "count"), [(0.26, 400), (2.02, 100), (4.1, 50), (17, 12)])
def test_kept_results_take_no_more_than_their_size(mebibytes, count):
    (ratio,) = run(f"""
        def resident():
            return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE")
        row = np.ones((1, int({mebibytes} * 2**20)), "u1")
        kept = [pluck.gather(row, [0])]
        before = resident()
        kept += [pluck.gather(row, [0]) for _ in range({count})]
        print((resident() - before) / ({count} * row.size))
    """)
    assert float(ratio) < 1.08


FREE_TWO = """
    row = np.ones((1, 1 << 20), "u1")
    def free_two(mebibytes):
        [pluck.gather(row, [0] * mebibytes) for _ in range(2)]
        print(pluck.release_spare_memory() >> 20)
"""


def test_spare_memory_has_a_limit_and_can_be_released():
    code = FREE_TWO + "    free_two(40), free_two(100), free_two(250), free_two(1)"
    assert run(code) == ["80", "100", "0", "0"]
    assert run(code, PLUCK_SPARE_MIB="0") == ["0"] * 4
    assert run(code, PLUCK_SPARE_MIB="512") == ["80", "200", "500", "0"]


def test_nothing_is_kept_under_a_limit_on_memory():
    code = (
        "    import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 40, -1)); free_two(40)"
    )
    assert run(FREE_TWO + code) == ["0"]


@pytest.mark.skipif(pluck.get_num_threads() < 2, reason="There is one core.")
def test_the_count_of_threads_follows_the_process():
    report = "print(pluck.get_num_threads())"
    for value in ("1", "1,4", " 1 "):
        assert run(report, OMP_NUM_THREADS=value) == ["1"]
    assert run(report, OMP_NUM_THREADS="many") == run(report)
    assert run(report, OMP_NUM_THREADS="1", PLUCK_NUM_THREADS="2") == ["2"]
    assert run(f"pluck.set_num_threads(2); {report}", OMP_NUM_THREADS="1") == ["2"]
    assert run(f"""
        cpus = os.sched_getaffinity(0)
        for allowed in ({{min(cpus)}}, cpus, {{min(cpus)}}):
            os.sched_setaffinity(0, allowed)
            pluck.set_num_threads(2)
            {report}
    """) == ["1", "2", "1"]


def test_every_function_can_go_to_another_process():
    for name in set(pluck.__all__) - {"__version__"}:
        assert pickle.loads(pickle.dumps(getattr(pluck, name))) is getattr(pluck, name)
    assert run("""
        import multiprocessing
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            print(*pool.map(pluck.flatnonzero, [[0, 1], [1]]))
    """) == ["[1]", "[0]"]
