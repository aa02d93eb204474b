"""How the `pluck` command treats the files that it reads and writes."""

import os
import resource
import signal
import stat
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

COMMAND = Path("tools/pluck").absolute()
GATHER = [COMMAND, "gather", "x.npy", "i.npy"]


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", np.arange(9000))
    np.save("i.npy", np.arange(9000))


def gather(out, **options):
    options.setdefault("stdout", subprocess.DEVNULL)
    return subprocess.run([*GATHER, f"--out={out}"], check=False, **options).returncode


@pytest.mark.parametrize("target", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"])
@pytest.mark.parametrize("mode", ["ab", "r+b"])
def test_standard_output_is_added_to(target, mode):
    Path("link").symlink_to(target)
    Path("log").write_bytes(b"before")
    with Path("log").open(mode, buffering=0) as log:
        log.seek(0, os.SEEK_END)
        assert gather("link", stdout=log) == 0
        log.write(b"after")
    assert Path("log").read_bytes() == b"before" + Path("x.npy").read_bytes() + b"after"


@pytest.mark.parametrize(("mode", "kept"), [("ab", b"before"), ("r+b", b"")])
def test_a_descriptor_of_another_process_keeps_its_mode(mode, kept):
    Path("log").write_bytes(b"before")
    with Path("log").open(mode) as log:
        assert gather(f"/proc/{os.getpid()}/fd/{log.fileno()}") == 0
    assert Path("log").read_bytes() == kept + Path("x.npy").read_bytes()


def test_links_are_followed():
    Path("folder").mkdir()
    Path("folder/link").symlink_to("new.npy")
    Path("link").symlink_to("folder/link")
    for _ in ("made", "replaced"):
        assert gather("link", umask=0o027) == 0
        assert Path("link").is_symlink()
        assert Path("folder/new.npy").read_bytes() == Path("x.npy").read_bytes()
        assert stat.S_IMODE(Path("folder/new.npy").stat().st_mode) == 0o640
    Path("cycle").symlink_to("cycle")
    assert gather("cycle") == 1


def test_the_owner_and_the_permissions_are_kept():
    out = Path("o.npy")
    out.touch(0o604)
    try:
        os.chown(out, 12345, 54321)
    except OSError:
        pytest.skip("This user cannot give a file away.")
    assert gather(out) == 0
    kept = out.stat()
    assert (kept.st_uid, kept.st_gid, stat.S_IMODE(kept.st_mode)) == (12345, 54321, 0o604)


def test_a_killed_run_leaves_nothing_readable_and_blocks_no_other():
    Path("o.npy").touch(0o600)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    assert gather("o.npy", preexec_fn=limit_files, umask=0) == -signal.SIGXFSZ
    assert [stat.S_IMODE(draft.stat().st_mode) for draft in Path().glob(".pluck*")] == [0o600]
    assert gather("o.npy") == 0


@pytest.mark.parametrize("dtype", ["<f4", ">f4"])
def test_two_rows_of_a_large_file_take_little_memory(dtype):
    table = np.lib.format.open_memmap("x.npy", "w+", dtype, (128_000, 1024))
    table[-1] = 5
    table.flush()
    np.save("i.npy", [0, -1])
    # A child starts with its parent's peak, so a small process must be the parent.
    measure = (
        "import os, sys; print(os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], {}), 0)[2][2])"
    )
    report = subprocess.check_output([sys.executable, "-c", measure, *GATHER, "--out=o.npy"])
    assert int(report.split()[-1]) < 100 << 10
    assert np.array_equal(np.load("o.npy"), table[[0, -1]])


def test_a_file_that_is_cut_short_while_in_use():
    Path("i.npy").unlink()
    os.mkfifo("i.npy")
    with subprocess.Popen(GATHER, stderr=subprocess.PIPE) as process:
        with Path("i.npy").open("wb") as pipe:  # The data is mapped by now.
            indices = Path("x.npy").read_bytes()
            os.truncate("x.npy", 0)
            pipe.write(indices)
        assert b"cut short" in process.stderr.read()
    assert process.returncode == 1
