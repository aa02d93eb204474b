"""The `pluck` command, on files as NumPy writes them, and the examples."""

import io
import pickle
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pluck

COMMAND = Path("tools/pluck").absolute()
X = np.arange(24).reshape(2, 3, 4) % 5


def run(*words, status=0):
    done = subprocess.run([COMMAND, *words], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asarray(array), version)
    return file.getvalue()


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", X)
    np.save("i.npy", np.array([[-1, 0]], ">i2"))


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["?", "u1", ">i4", "f2", ">f8", ">c8", ">U2", "S2", ">M8[s]"])
def test_files(files, dtype, order, version):
    x = np.asarray(X.astype(dtype), order=order)
    x[0, 1] = np.zeros((), dtype)
    Path("x.npy").write_bytes(npy(x, version))
    run("gather", "x.npy", "i.npy", "--axis=-2", "--out=o.npy")
    assert np.array_equal(np.load("o.npy"), np.take(x, [[-1, 0]], -2))
    run("nonzero", "x.npy", "--layout=torch", "--out=o.npy")
    assert np.array_equal(np.load("o.npy"), np.argwhere(x))


def test_structured_scalar_and_empty_files(files):
    records = np.array([(1, [2, 3]), (4, [5, 6])], [("größe", ">i2"), ("b", "f4", 2)])
    np.save("x.npy", records)
    run("gather", "x.npy", "i.npy", "--out=o.npy")
    assert np.array_equal(np.load("o.npy"), records[[[-1, 0]]])
    nested = np.zeros(2, [("c", ("<f4", (3,)), (2,)), ("d", [("e", "u1", 2)], 3)])
    nested["c"][1] = 7
    np.save("x.npy", nested)
    run("gather", "x.npy", "i.npy", "--out=o.npy")
    assert np.array_equal(np.load("o.npy"), nested[[[-1, 0]]])
    for array, layout, shape in (
        (5, "onnx", (0, 1)),
        (np.zeros((3, 0, 2)), "onnx", (3, 0)),
        (X, "flat", (19,)),
    ):
        np.save("x.npy", array)
        run("nonzero", "x.npy", f"--layout={layout}", "--out=o.npy")
        assert np.load("o.npy").shape == shape


def test_reports(files):
    target = pluck.targets()[-1]
    report = run("nonzero", "x.npy", f"--target={target.lower()}", "--threads=1")
    assert re.fullmatch(
        rf"result: int64 \{{3,19\}}\ntarget: {target}\nthreads: 1\ntime: [\d.]+ ms\n", report
    )
    assert f"targets: {' '.join(pluck.targets())}\n" in run("info")
    assert run("--version") == f"pluck {pluck.__version__}\n"


@pytest.mark.parametrize(
    ("words", "name"), [("gather x.npy i.npy", "Gather"), ("nonzero x.npy", "NonZero")]
)
def test_explain(files, words, name):
    target = pluck.targets()[-1]
    report = run(*words.split(), "--explain", f"--target={target}")
    assert re.search(rf"\nthreads: \d+\nplan: {name} .*: {target}.*\ntime: ", report)


def test_info_shows_the_caches_and_the_tuning_in_force(files):
    Path("profile").write_text("version = 1\nprefetch_rows = 7\n")
    report = run("info", "--profile=profile")
    assert re.match(r"version: .*\ncpu: .*\ntargets: .*\ntarget: .*\nthreads: \d+\n", report)
    assert ("AVX3 is AVX-512" in report) == (platform.machine() == "x86_64")
    assert re.search(r"\nL2 cache: \d+ KiB\nlast cache: \d+ KiB\n", report)
    tuning = report.partition("\ntuning:\n")[2]
    assert "  prefetch_rows = 7\n" in tuning
    Path("profile").write_text(f"version = 1\n{tuning}")
    assert run("info", "--profile=profile") == report


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (npy(X)[:-1], "cut off"),
        (npy(X)[:30], "cut off"),
        (b"", "empty"),
        (pickle.dumps(X), "pickle"),
        (npy(np.array([None])), "pickle"),
        (b"PK\3\4", "zip"),
        (b"1,2,3\n", "not a .npy file"),
        (npy([]), "index -1 at position [0,0]"),
    ],
    ids=range(8),
)
def test_a_failure_leaves_the_output_alone(files, content, message):
    Path("x.npy").write_bytes(content)
    Path("o.npy").write_text("precious")
    assert message in run("gather", "x.npy", "i.npy", "--out=o.npy", status=1)
    assert Path("o.npy").read_text() == "precious"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "pluck gather"),
        ("gather x.npy", "pluck gather"),
        ("nonzero missing.npy", "missing.npy: No such file"),
        ("nonzero x.npy --layout=rows", "onnx, torch or flat"),
        ("nonzero x.npy --axis=1", "only for gather"),
        ("nonzero x.npy --out=no/o.npy", "no/o.npy"),
        ("info --explain", "--explain is only for gather and nonzero"),
        ("tune --explain", "--explain is only for gather and nonzero"),
        ("tune --out=no/profile", "cannot write no/profile"),
        ("tune --out=.", "Is a directory"),
        ("tune missing.npy", "missing.npy: No such file"),
        ("tune x.npy --out=./x.npy", "would replace the input x.npy"),
        ("tune i.npy x.npy", "i.npy by x.npy: "),
        ("tune x.npy --axis=1", "tune with two files"),
        ("tune --verify=missing", "missing: No such file"),
        ("tune --verify=", "needs the path"),
        ("tune --verify=p --out=q", "neither --out nor --profile"),
        ("info --verify=p", "only for tune"),
        ("info --target=MMX", "choices"),
        ("info --threads=-1", "negative"),
        ("info --profile=x.npy", "x.npy"),
    ],
)
def test_bad_arguments(files, words, message):
    assert message in run(*words.split(), status=1)


@pytest.mark.parametrize(
    ("descr", "shape", "message"),
    [
        ("'<f4'", "(" + "2," * 400_000 + ")", "rank 400000 is above the limit of 64"),
        ("[('a', '<f4', (" + "9," * 400_000 + "))]", "()", "rank 400000 is above the limit of 64"),
        ("'<x4'", "()", "the type '<x4' is not valid"),
        ("'" + "x" * 9000 + "'", "()", "the type '" + "x" * 79 + "... is not valid"),
    ],
    ids=range(4),
)
def test_a_bad_header_gives_a_short_plain_message(files, descr, shape, message):
    header = f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}".encode()
    Path("x.npy").write_bytes(b"\x93NUMPY\2\0" + len(header).to_bytes(4, "little") + header)
    assert run("nonzero", "x.npy", status=1) == f"pluck: x.npy: {message}\n"


def test_tune_writes_a_profile_that_loads(files):
    run("tune", "--seconds=0", "--out=profile")
    text = Path("profile").read_text()
    assert "prefetch_rows = " in text
    assert re.search(r"^# cpu: .+\n# threads: \d+$", text, re.MULTILINE)
    (target,) = re.findall(r"target = (\w+)", text)
    assert f"target: {target}\n" in run("nonzero", "x.npy", "--profile=profile")


def test_examples():
    digits = subprocess.check_output("examples/digits", text=True)
    assert f"183 images of a three, with 5983 non-zero pixels, on {pluck.targets()[0]}" in digits
    assert "ink: {5983,3}" in subprocess.check_output("examples/operations", text=True)
    pooled = subprocess.check_output("examples/recommender", text=True)
    assert pooled == "6 8 0 0 100 200\n3 4 30 40 300 400\n"


@pytest.mark.parametrize(
    "command", [[sys.executable, "examples/mixture_of_experts.py"], ["examples/mixture_of_experts"]]
)
def test_the_mixture_of_experts_checks_itself(command):
    report = subprocess.check_output(command, text=True)
    assert "512 tokens through 2 of 8 experts" in report


@pytest.mark.parametrize("name", ["first", "c_first"])
def test_the_manual_s_first_programs(name):
    assert subprocess.check_output([f"examples/{name}"], text=True) == "20 21 0 1 "


def test_bazelw_runs_bazelisk_where_there_is_no_installer(tmp_path):
    for tool in ("bash", "cksum", "cut", "dirname", "readlink"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    (tmp_path / "bazelisk").symlink_to(shutil.which("echo"))
    environment = {"PATH": str(tmp_path), "HOME": str(tmp_path)}
    assert (
        subprocess.check_output(["./bazelw", "test", "//..."], env=environment) == b"test //...\n"
    )
