"""The benchmarks run and add up rightly. No time is asserted."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from pluck_race import tables
from pluck_race.__main__ import main
from pluck_race.results import LIMIT, Run
from pluck_race.workloads import Inputs

ONE_OF_EACH = "lookup_table|expert_routing|detector_rows|class_scores|head_select|batched_rows"
SAVED = Path(__file__).with_name("race_version_1.json")


@pytest.fixture(autouse=True)
def _memory_limit(monkeypatch):
    monkeypatch.setenv("PLUCK_MEMORY_LIMIT", str(Path("benchmarks/libyardstick.so").absolute()))


def race(out, *words):
    main(["--peers", "numpy", "--rounds=1", "--threads=1", f"--out={out}", *map(str, words)])
    return Run.load(out / "race.json")


def test_every_operator_races(tmp_path):
    run = race(
        tmp_path,
        f"--only={ONE_OF_EACH}",
    )
    assert len({result.group for result in run.results}) == 6
    assert all(result.peers == {"numpy"} and result.ratio([LIMIT]) for result in run.results)
    table = (tmp_path / "race.md").read_text()
    assert "| share of limit | plan |" in table
    for result in run.results:
        assert f": {run.setup['target']}" in result.plan
        assert f"| {result.plan.split()[0]} " in table


def test_own_files_whose_names_stay_text(tmp_path):
    data = tmp_path / "<b>|[x](y).npy"
    np.save(data, np.eye(4, dtype=">f4"))
    np.save(tmp_path / "i.npy", [3, 1])
    run = race(tmp_path, "--gather", data, tmp_path / "i.npy", "--axis=-1", "--nonzero", data)
    assert [result.group for result in run.results] == ["gather", "nonzero"]
    assert r"gather/&lt;b&gt;\|\[x\](y).npy" in (tmp_path / "race.md").read_text()
    with pytest.raises(SystemExit, match="not a saved race"):
        main(["--compare", str(data), str(SAVED)])


def test_a_saved_run_of_version_1_loads_and_ratios_are_paired():
    run = Run.load(SAVED)
    (result,) = run.results
    assert (result.ratio(), result.ratio(allocating=True), result.ratio([LIMIT])) == (4, 3, 0.5)
    assert "| gather | 1 | 4 | 4 | 3 |  | 50% | 8 |" in tables.summary(run)
    assert "| 4 | 4 | +0% |" in tables.comparison(run, run)


def test_plans_are_saved_where_the_first_readers_of_version_1_do_not_look(tmp_path):
    run = Run.load(SAVED)
    assert run.results[0].plan == ""
    run.results[0].plan = "scan\nwrite"
    run.save(tmp_path / "race.json")
    saved = json.loads((tmp_path / "race.json").read_text())
    assert saved == {**json.loads(SAVED.read_text()), "plans": ["scan\nwrite"]}
    assert Run.load(tmp_path / "race.json") == run
    assert "| scan; write |" in tables.details(run)


def test_touched_bytes_count_whole_lines_once():
    table = np.zeros((100, 8), "f4")
    assert Inputs("gather", table, np.array([0, 1, 1, 99])).touched_bytes() == 2 * 64 + 4 * 8


def test_google_benchmark_runs_and_checks_its_results():
    only = f"({ONE_OF_EACH})/.*(reference|into|limit|share)"
    command = [
        "benchmarks/kernels",
        f"--benchmark_filter={only}",
        "--benchmark_min_time=1x",
        "--benchmark_format=json",
    ]
    rows = json.loads(subprocess.check_output(command))["benchmarks"]
    assert len({row["name"].split("/")[0] for row in rows}) == 6
    assert all(row.get("bytes_per_second") for row in rows)
    for row in rows:
        contender = row["name"].split("/")[2]
        if contender == "serial_share":
            assert row["label"]
        elif contender not in ("reference", "memory_limit"):
            assert f": {contender}" in row["label"]
