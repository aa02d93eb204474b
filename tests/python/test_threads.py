"""Calls go on with the threads that the system allows. Each runs in a process of 16 mocked CPUs."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

HOST = str(Path("tests/python/limited_host.so").resolve())
PROBE = "tests/python/threads_probe"
CANNOT_LIMIT = 77
GATHER = """
import os, numpy as np, pluck
table = np.arange(6 << 20, dtype="i4").reshape(-1, 1024)
ids, rows = np.arange(len(table)), np.empty_like(table)
{}
for _ in range(3):
    assert memoryview(pluck.gather(table, ids, out=rows)) == memoryview(table)
print(pluck.get_num_threads(), len(os.listdir("/proc/self/task")))
"""
PYTHON = [sys.executable, "-c", GATHER.format("")]
WAYS = {"own": [PROBE, "own"], "default": [PROBE, "default"], "arena": [PROBE, "arena"]}


def start(command, **variables):
    # A chosen count overrides any CPU quota that the real machine has.
    settings = {"LD_PRELOAD": HOST, "OPENBLAS_NUM_THREADS": "1", "PLUCK_NUM_THREADS": "16"}
    env = os.environ | settings | {name: str(value) for name, value in variables.items()}
    return subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def finish(process):
    output, errors = process.communicate(timeout=120)
    if process.returncode == CANNOT_LIMIT:
        pytest.skip("This user cannot make a limit on threads that counts one process alone.")
    assert (process.returncode, errors) == (0, "")
    return output


def counts(command, **variables):
    """The concurrency after the calls, and the threads in the process."""
    return tuple(map(int, finish(start(command, **variables)).split()))


@pytest.mark.parametrize("room", [0, 1, 2, 3, 5])
@pytest.mark.parametrize("command", [*WAYS.values(), PYTHON], ids=[*WAYS, "python"])
def test_a_call_uses_the_threads_that_it_can_get(command, room):
    assert counts(command, ROOM_FOR_THREADS=room) == (1 + room, 1 + room)


@pytest.mark.parametrize(("way", "threads"), [("own", 16), ("default", 16)])
def test_with_just_enough_room_a_call_has_all_its_threads(way, threads):
    assert counts(WAYS[way], ROOM_FOR_THREADS=threads - 1) == (threads, threads)


def test_a_small_arena_keeps_its_size():
    assert counts(WAYS["arena"], ROOM_FOR_THREADS=15) == (12, 16)


@pytest.mark.parametrize("room", [3, 4, 6])
def test_several_arenas_in_turn(room):
    assert counts([PROBE, "arenas"], ROOM_FOR_THREADS=room)[-2:] == (4, 1 + min(room, 3))


@pytest.mark.parametrize("room", [0, 1, 3, 5])
def test_the_command(tmp_path, room):
    table = np.arange(6 << 20, dtype="i4").reshape(-1, 1024)
    data, ids, out = (tmp_path / name for name in ("data.npy", "ids.npy", "out.npy"))
    np.save(data, table)
    np.save(ids, np.arange(len(table))[::-1])
    finish(start(["tools/pluck", "gather", data, ids, f"--out={out}"], ROOM_FOR_THREADS=room))
    np.testing.assert_array_equal(np.load(out), table[::-1])


@pytest.mark.skipif(os.getuid() != 0, reason="Only root can give processes one new user.")
@pytest.mark.parametrize("way", WAYS)
def test_processes_that_compete_for_the_room(way):
    limit = {"ROOM_FOR_THREADS": 24, "SHARED_USER": 2_000_000 + os.getpid()}
    for _ in range(5):
        for process in [start(WAYS[way], **limit) for _ in range(4)]:
            assert len(finish(process).split()) == 2


@pytest.mark.parametrize("mebibytes", [2, 5, 9, 13, 40, 110, 200, 400])
def test_a_limit_on_the_address_space(mebibytes):
    limit = f"""
import resource
pluck.gather([1], [0])
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + ({mebibytes} << 20), -1))
"""
    assert 1 <= counts([sys.executable, "-c", GATHER.format(limit)])[0] <= 16


@pytest.mark.parametrize("threads", [1, 3])
def test_the_variable_limits_the_caller_s_arena(threads):
    assert counts(WAYS["default"], PLUCK_NUM_THREADS=threads) == (threads, threads)
    assert counts(WAYS["arena"], PLUCK_NUM_THREADS=threads)[0] == threads


@pytest.mark.parametrize("way", ["own_of_3", "default_of_3"])
def test_a_global_control_limits_every_context(way):
    assert counts([PROBE, way]) == (3, 3)
