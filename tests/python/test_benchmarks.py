"""The benchmarks run and add up rightly. No time is asserted."""

import json
import re
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest

import pluck
from pluck_race import dice as random_draw
from pluck_race import limits as ours
from pluck_race import random_measure, random_tables, tables
from pluck_race.__main__ import main
from pluck_race.call import Call
from pluck_race.operators import _scatters as scatter_peers
from pluck_race.operators import gather as random_numpy
from pluck_race.operators import gather_reduce as lookup_peers
from pluck_race.results import LIMIT, PLUCK, ROW_LIMIT, Result, Run, Timing
from pluck_race.workloads import Inputs, read_workloads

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
    assert "| share of limit | share of row limit | plan |" in table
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


def test_both_programs_make_the_same_inputs():
    # Every operator, draw and index type, and masks of every width.
    sample = (
        f"({ONE_OF_EACH}|top_boxes|audio_frames|rgb_to_bgr|box_coordinate|channel_shuffle"
        "|bert_embedding|attention_mask|float32_16|int32_sorted|int32_consecutive"
        "|sweep_element_bytes/[0-9]+)/"
    )
    command = [
        "benchmarks/kernels",
        f"--benchmark_filter={sample}(reference|{pluck.get_target()}/threads:1/into)",
        "--benchmark_min_time=1x",
        "--benchmark_format=json",
    ]
    rows = json.loads(subprocess.check_output(command))["benchmarks"]
    workloads = {f"{w.group}/{w.name}": w for w in read_workloads()}
    draws = set()
    for reference, into in zip(rows[::2], rows[1::2], strict=True):
        name = reference["name"].split("/reference")[0]
        draws.add(workloads[name].draw)
        inputs = workloads[name].make_inputs()[0]
        checksum = zlib.adler32(inputs.data.tobytes())
        if inputs.selector is not inputs.data:
            stored = tuple(slice(None if step else 1) for step in inputs.selector.strides)
            checksum = zlib.adler32(inputs.selector[stored].tobytes(), checksum)
        assert reference["checksum"] == checksum, name
        assert reference["touched_bytes"] == inputs.touched_bytes(), name
        *_, into_buffer = ours.pluck_idioms(inputs, inputs.expected(), 1)
        plan = pluck.explain(into_buffer.call)
        assert into["label"].split(": ")[0] == plan.split(": ")[0], name
    assert draws == {w.draw for w in workloads.values()}


def test_random_rows_have_a_second_limit_and_targets_a_table(tmp_path):
    run = race(tmp_path, "--only=batched_rows|byte_indices/int32_8", "--targets")
    assert [bool(result.ratio([ROW_LIMIT])) for result in run.results] == [False, True]
    for result in run.results:
        assert result.peers == {"numpy"}
        forced = {t.contender for t in result.timings if t.contender.startswith(PLUCK)}
        assert len(forced) == len(pluck.targets())
    assert f"| {pluck.get_target()} (default) |" in (tmp_path / "race.md").read_text()
    # The first readers of version 1 would take the new contenders for peers.
    saved = json.loads((tmp_path / "race.json").read_text())
    seen = {t["contender"] for result in saved["results"] for t in result["timings"]}
    assert seen <= {PLUCK, "pluck AVX2", LIMIT, "numpy"}


@pytest.fixture
def _small_calls(monkeypatch):
    monkeypatch.setattr(random_draw, "LARGEST", 5000)


@pytest.mark.usefixtures("_small_calls")
@pytest.mark.parametrize("operator", random_draw.READERS)
def test_random_calls_repeat_cover_every_kind_and_agree_with_numpy(operator):
    calls = [random_draw.draw(3, operator, number) for number in range(200)]
    for number, call in enumerate(calls):
        again = random_draw.draw(3, operator, number)
        assert again.description == call.description
        assert np.array_equal(again.data, call.data)
        assert np.array_equal(again.selector, call.selector)
        assert call.is_answer(call.for_pluck()()), call.description
        for idiom in random_numpy.idioms(call):
            right = random_measure.checked(idiom, call)
            assert right, (idiom.name, call.description)
            result = right.call()
            for part in result if isinstance(result, tuple) else [result]:
                assert np.asarray(part).flags.c_contiguous
    assert random_draw.draw(4, operator, 0).description != calls[0].description
    for layout in random_draw.LAYOUTS:
        assert any(re.search(rf"data \S+\[[^]]*\] {layout}", call.description) for call in calls)
    assert {call.data.ndim for call in calls} == {1, 2, 3, 4}
    widths = {1, 2, 4, 8} if "where" in operator else {1, 2, 4, 8, 16}
    assert {call.data.itemsize for call in calls} == widths
    if operator == "gather":
        assert {call.mode for call in calls} == set(random_draw.MODES)
    if operator in ("gather", "gather_nd"):
        assert any(call.batch_dims for call in calls)
    if operator in ("nonzero", "find_where"):
        assert {call.layout for call in calls} == {"numpy", "onnx", "torch", "flat"}


@pytest.mark.usefixtures("_small_calls")
@pytest.mark.parametrize("operator", random_draw.SCATTERS)
def test_random_scatters_repeat_and_agree_with_numpy(operator):
    calls = [random_draw.draw(3, operator, number) for number in range(100)]
    for number, call in enumerate(calls):
        assert random_draw.draw(3, operator, number).description == call.description
        assert call.is_answer(call.for_pluck()()), call.description
        for idiom in scatter_peers.idioms("numpy", call, 1):
            assert random_measure.checked(idiom, call), (idiom.name, call.description)
    assert {call.in_place for call in calls} == {False, True}
    assert len({call.reduce for call in calls}) == (1 if operator == "masked_scatter" else 5)


@pytest.mark.usefixtures("_small_calls")
@pytest.mark.parametrize("operator", random_draw.LOOKUPS)
def test_random_lookups_agree_with_numpy(operator):
    for number in range(100):
        call = random_draw.draw(3, operator, number)
        result = call.for_pluck()()
        assert call.is_answer(result), call.description
        assert not call.is_answer(result * 2 + 0.75), call.description
        for idiom in lookup_peers.idioms("numpy", call, 1):
            assert random_measure.checked(idiom, call), (idiom.name, call.description)


@pytest.mark.usefixtures("_small_calls")
def test_a_random_call_is_the_same_alone(tmp_path):
    run = race(tmp_path, "--random=0", "--calls=2")
    assert len(run.results) == 2 * len(random_draw.OPERATORS)
    assert f"| all | 1 | {len(run.results)} |" in (tmp_path / "race.md").read_text()
    (alone,) = race(tmp_path, "--random=0", "--only=random_gather/1").results
    assert (alone.description, alone.plan) == (run.results[1].description, run.results[1].plan)
    with pytest.raises(SystemExit, match="no random call matches"):
        race(tmp_path, "--random=0", "--only=sort")


def test_a_loss_is_timed_again(monkeypatch):
    # pluck's one turn of the first look is slow, and its two turns of the second are not.
    call = Call("count_nonzero", "", np.ones(4, bool))
    function, times = call.for_pluck(), iter([9, 1, 1])
    monkeypatch.setattr(Call, "for_pluck", lambda _: function)
    monkeypatch.setattr(
        "pluck_race.clock.median_time", lambda calls, *_: next(times) if calls == [function] else 1
    )
    options = {"threads": 1, "peers": ["numpy"], "rounds": 1, "idle": 0, "every_target": False}
    assert random_measure.race("g", "0", call, **options).ratio() == 1


def test_a_loss_is_listed_with_its_plan():
    def result(name, seconds):
        timings = [Timing(PLUCK, "", False, [seconds]), Timing("numpy", "take", False, [1])]
        return Result("random_gather", name, 1, timings, {}, "scan\nwrite", "x[2] < 5")

    report = random_tables.report(Run({}, [result("0", 0.125), result("1", 2)]))
    assert "| all | 1 | 2 | 2 | 1 | 0.5 |" in report
    assert r"| numpy take | x\[2\] &lt; 5 | scan; write |" in report
    assert "random_gather/1" in report and "random_gather/0" not in report


def test_the_listed_masks_race(tmp_path):
    arguments = ["--masks", "--only", "small_numpy|count_along/bool_0", "--peers", "numpy"]
    main([*arguments, "--threads", "1", "--rounds", "1", "--out", str(tmp_path)])
    results = Run.load(tmp_path / "race.json").results
    assert len(results) == 10
    assert all(result.ratio() > 0 for result in results)
