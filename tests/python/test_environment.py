"""The PLUCK_* variables, in a fresh process for each language."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest

import pluck

BEST, WORST = pluck.targets()[0], pluck.targets()[-1]
CORES = pluck.get_num_threads()
CPP, C = "tests/python/environment_probe", "tests/python/environment_probe_c"
COMMAND = "tools/pluck"
REPORT = """
pluck.gather([1], [0])
print("target:", pluck.get_target())
print("threads:", pluck.get_num_threads())
"""


def run(words, **variables):
    """The `name: value` and `name = value` lines of the output, and the lines of the errors."""
    env = os.environ | {f"PLUCK_{name.upper()}": str(value) for name, value in variables.items()}
    done = subprocess.run(words, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    report = dict(re.findall(r"^ *(\w[\w ]*?)(?::| =) (.*)$", done.stdout, re.MULTILINE))
    return report, done.stderr.splitlines()


def python(code=""):
    return [sys.executable, "-c", f"import pluck\n{code}\n{REPORT}"]


@pytest.fixture
def profile(tmp_path):
    def write(**keys):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.profile"
        path.write_text("".join(f"{k} = {v}\n" for k, v in {"version": 1, **keys}.items()))
        return path

    return write


@pytest.fixture
def gather(tmp_path):
    np.save(tmp_path / "x.npy", [0])
    return [COMMAND, "gather", tmp_path / "x.npy", tmp_path / "x.npy"]


@pytest.fixture(params=["c++", "c", "python", "command"])
def program(request, profile, gather):
    return {"c++": [CPP, profile()], "c": [C], "python": python(), "command": gather}[request.param]


def test_empty_values_are_unset(program):
    report, errors = run(program, target="", profile="", num_threads="", trace="")
    assert (report["target"], errors) == (BEST, [])


def test_the_target_wins_over_the_profile(program, profile):
    assert run(program, profile=profile(target=WORST))[0]["target"] == WORST
    report, errors = run(program, target=WORST.lower(), profile=profile(target=BEST))
    assert (report["target"], errors) == (WORST, [])


def test_the_trace_is_whole_lines_on_standard_error(program):
    _, errors = run(program, trace=1, target=WORST)
    assert len(errors) == (200 if program[0] == CPP else 1)
    (line,) = set(errors)
    assert line.startswith("Gather ")
    assert f": {WORST}" in line


def test_each_bad_value_is_ignored_with_one_warning(program):
    report, errors = run(program, target="MMX", profile="missing", num_threads=0, trace="yes")
    assert (report["target"], report.get("threads", str(CORES))) == (BEST, str(CORES))
    assert [line.partition(" is ignored: ")[0] for line in errors] == [
        'pluck: warning: PLUCK_TARGET="MMX"',
        'pluck: warning: PLUCK_PROFILE="missing"',
        'pluck: warning: PLUCK_NUM_THREADS="0"',
        'pluck: warning: PLUCK_TRACE="yes"',
    ]
    assert ", ".join(pluck.targets()) in errors[0]


def test_cpp(profile):
    report, _ = run(
        [CPP, profile(target=BEST, prefetch_rows=9)],
        target=WORST,
        profile=profile(prefetch_rows=7),
        num_threads=1,
        trace=1,
    )
    assert report.pop("line").startswith("Gather ")
    assert report == {
        "allocations": "0",
        "early target": WORST,
        "target": WORST,
        "best": BEST,
        "prefetch_rows": "7",
        "threads": "1",
        "serial threads": "1",
        "arena threads": "1",
        "two threads": str(min(2, CORES)),
        "loaded target": WORST,
        "loaded prefetch_rows": "9",
        "explicit target": BEST,
        "explicit then loaded target": BEST,
    }


def test_cpp_with_no_forced_target_and_too_many_threads(profile):
    report, errors = run([CPP, profile(target=WORST)], num_threads=100_000)
    assert (report["threads"], report["serial threads"], errors) == (str(CORES), "1", [])
    assert report["loaded target"] == report["explicit then loaded target"] == WORST


def test_c_options_win():
    report, errors = run([C, BEST], target=WORST, trace=1)
    assert (report["target"], errors) == (BEST, [])
    assert report["line"].startswith("Gather ")


@pytest.mark.parametrize(
    ("code", "target", "threads"),
    [
        ("", WORST, 1),
        ("pluck.set_num_threads(2)", WORST, min(2, CORES)),
        ("pluck.load_profile({path!r})", WORST, 1),
        (f"pluck.set_target({BEST!r})", BEST, 1),
        (f"pluck.set_target({BEST!r}); pluck.set_num_threads(1)", BEST, 1),
        ("assert pluck.explain(pluck.gather, [1], [0])", WORST, 1),
    ],
)
def test_python_calls_win_and_keep_the_rest(profile, code, target, threads):
    program = python(code.format(path=str(profile(target=BEST))))
    report, errors = run(program, target=WORST, num_threads=1, trace=1)
    assert report == {"target": target, "threads": str(threads)}
    assert len(errors) == 1


def test_flags_win(profile, gather):
    variables = {"target": WORST, "num_threads": 1, "profile": profile(prefetch_rows=7), "trace": 1}

    def info(*flags):
        report, _ = run([COMMAND, "info", *flags], **variables)
        return report["target"], int(report["threads"]), int(report["prefetch_rows"])

    assert info() == (WORST, 1, 7)
    assert info(f"--target={BEST}", "--threads=2") == (BEST, min(2, CORES), 7)
    assert info(f"--profile={profile(target=BEST, prefetch_rows=9)}") == (WORST, 1, 9)
    report, errors = run([*gather, "--explain"], **variables)
    assert (report["plan"].split()[0], errors) == ("Gather", [])


def test_tune_takes_the_target_but_neither_the_trace_nor_the_profile(profile):
    # None of these is among tune's candidates, so only the profile could bring one in.
    old = {"prefetch_rows": 63, "prefetch_bytes": 4095, "sparse_word_bits": 3}
    report, errors = run(
        [COMMAND, "tune", "--seconds=0"], target=WORST, profile=profile(**old), trace=1
    )
    assert report["target"] == WORST
    assert [key for key, value in old.items() if int(report[key]) == value] == []
    assert [line for line in errors if line.startswith(("Gather", "NonZero"))] == []
