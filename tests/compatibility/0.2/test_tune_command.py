"""A program that uses `pluck tune` with its own files, and with --verify.

Later releases must pass it unedited, so it asks nothing of the times or the wording.
"""

import subprocess

import numpy as np
import pytest


def tune(*words):
    command = ["tools/pluck", "tune", "--seconds=0", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("picks", "flags"),
    [(None, []), ([3, 0], ["--axis=1"]), ([True, False, True], []), (np.eye(3, 4) > 0, [])],
)
def test_own_files(tmp_path, picks, flags):
    paths = [tmp_path / "data.npy"]
    np.save(paths[0], np.eye(3, 4))
    if picks is not None:
        paths.append(tmp_path / "picks.npy")
        np.save(paths[1], picks)
    done = tune(*paths, *flags)
    assert done.returncode == 0, done.stderr
    assert "version = 1" in done.stdout.splitlines()


def test_verify(tmp_path):
    path = tmp_path / "profile"
    assert tune(f"--verify={path}").returncode == 1
    path.write_text("version = 1\n")
    done = tune("--verify", path)
    assert done.returncode == 0, done.stderr
    assert "verdict" in done.stdout
