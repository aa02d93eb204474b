"""A program that uses pluck.explain, --explain and the environment variables.

Later releases must pass it unedited, so it counts the lines of a trace and does not read them.
"""

import os
import subprocess
import sys

import numpy as np
import pytest

import pluck

X = np.array([2, 0, 1])


def test_explain():
    out = np.empty(3, np.int64)
    assert len(pluck.explain(pluck.gather, X, X, out=out).splitlines()) == 1
    assert out.tolist() == [1, 2, 0]
    assert pluck.explain(lambda: None) == ""
    with pytest.raises(IndexError):
        pluck.explain(pluck.gather, X, [3])


@pytest.mark.parametrize(("command", "files"), [("gather", 2), ("nonzero", 1)])
def test_the_command_explains(tmp_path, command, files):
    np.save(tmp_path / "x.npy", X)
    words = ["tools/pluck", command, *[tmp_path / "x.npy"] * files, "--explain"]
    assert subprocess.check_output(words, text=True).count("\nplan: ") == 1


def test_the_environment():
    variables = {
        "PLUCK_TARGET": pluck.targets()[-1],
        "PLUCK_PROFILE": "tests/data/version_1.profile",
        "PLUCK_NUM_THREADS": "1",
        "PLUCK_TRACE": "1",
    }
    code = "import pluck as p; p.gather([1], [0]); print(p.get_target(), p.get_num_threads())"
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.split() == [pluck.targets()[-1], "1"]
    assert len(done.stderr.splitlines()) == 1
