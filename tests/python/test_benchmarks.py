"""The benchmarks run and add up rightly. No time is asserted."""

import importlib
import json
import pkgutil
import re
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest

import pluck
import pluck.numpy
from pluck_race import dice, operators, random_measure, random_tables, tables
from pluck_race.__main__ import main
from pluck_race.operators.count_nonzero import CountNonZero
from pluck_race.operators.gather import MainGather
from pluck_race.results import LIMIT, PLUCK, ROW_LIMIT, Result, Run, Timing
from pluck_race.workloads import MAIN, read_suites

ONE_OF_EACH = "lookup_table|expert_routing|detector_rows|class_scores|head_select|batched_rows"
SAVED = Path(__file__).with_name("race_version_1.json")  # It has no lists beside the results.
SCATTERS = [name for name in operators.DRAWN if "scatter" in name]
LOOKUPS = ["gather_reduce", "gather_dequantize"]
READERS = [
    *("gather", "gather_elements", "gather_nd", "nonzero", "count_nonzero", "compress"),
    *("find_where", "count_where", "compress_where"),
]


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


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["listed", "random"])
def test_a_saved_run_of_release_0_2_loads_whole_and_compares_with_a_new_one(kind, tmp_path, capsys):
    path = Path(f"benchmarks/testdata/release_0.2_{kind}.json")
    saved, run = json.loads(path.read_text()), Run.load(path)
    further = saved["further_timings"] if kind == "listed" else [[], []]
    assert run.setup == saved["setup"]
    assert [result.plan for result in run.results] == saved["plans"]
    assert [result.description for result in run.results] == saved.get("descriptions", ["", ""])
    for result, fields, more in zip(run.results, saved["results"], further, strict=True):
        assert result.timings == [Timing(**timing) for timing in fields["timings"] + more]
    assert bool(run.results[0].ratio([ROW_LIMIT])) == (kind == "listed")

    run.save(tmp_path / "race.json")
    assert Run.load(tmp_path / "race.json") == run
    main(["--compare", str(path), str(tmp_path / "race.json")])
    printed = capsys.readouterr()
    assert (printed.out.count("| +0% |"), printed.err) == (2, "")


def test_a_plan_is_saved_in_its_result_and_a_later_version_is_refused(tmp_path):
    run, path = Run.load(SAVED), tmp_path / "race.json"
    assert run.results[0].plan == ""
    run.results[0].plan = "scan\nwrite"
    run.save(path)
    saved = json.loads(path.read_text())
    assert list(saved) == ["version", "setup", "results"]
    assert saved["results"][0]["plan"] == "scan\nwrite"
    assert "| scan; write |" in tables.details(Run.load(path))
    path.write_text(json.dumps({**saved, "version": saved["version"] + 1}))
    with pytest.raises(ValueError, match="version 3 is not"):
        Run.load(path)


def test_every_module_is_raced_and_every_workload_has_a_builder():
    found = [m.name for m in pkgutil.iter_modules(operators.__path__) if m.name[0] != "_"]
    modules = {name: importlib.import_module(f"pluck_race.operators.{name}") for name in found}

    def having(function):
        return {name for name, module in modules.items() if hasattr(module, function)}

    suites = read_suites()
    in_main = {w.operator for w in suites.pop(MAIN).workloads}
    others = [w for suite in suites.values() for w in suite.workloads]
    assert having("draw") == set(operators.DRAWN)
    assert having("build_main") == {"find_where" if name == "where" else name for name in in_main}
    assert having("build") == {w.operator for w in others}
    assert [w.name for w in others if w.group == "small_numpy"] == pluck.numpy.__all__


def test_touched_bytes_count_whole_lines_once():
    table = np.zeros((100, 8), "f4")
    assert MainGather(table, np.array([0, 1, 1, 99])).touched_bytes() == 2 * 64 + 4 * 8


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
        if contender not in ("reference", "memory_limit"):
            assert f": {contender}" in row["label"]


def test_a_call_is_cut_into_tasks_for_simulated_cores():
    command = ["benchmarks/many_cores/many_cores", "--only=Gather 4,096 rows"]
    (row,) = re.findall(r"^\| Gather.*", subprocess.check_output(command, text=True), re.MULTILINE)
    assert row.endswith(" tasks |")


def race_the_loops(*words):
    small = ["--calls=3", "--table_bytes=100-100000", "--picks=1-3000"]
    return subprocess.run(
        ["benchmarks/loops/loops", *small, *words], capture_output=True, text=True, check=False
    )


def test_every_operator_agrees_with_its_plain_loop():
    result = race_the_loops()
    assert result.returncode == 0, result.stderr
    raced = re.findall(r"^\| ([A-Z]\w+) \|", result.stdout, re.MULTILINE)
    assert {"Gather", "Scatter", "GatherReduce", "NonZero", "MaskedScatter"} < set(raced)


def test_the_calls_of_the_loops_follow_their_seed():
    def calls(seed):
        output = race_the_loops("--only=Gather,GatherReduce", "--every_call", f"--seed={seed}")
        return re.findall(r"^x\S+ (.*?):", output.stdout, re.MULTILINE)

    assert len(calls(1)) == 6
    assert calls(1) == calls(1) != calls(2)


@pytest.mark.parametrize(
    ("flag", "message"),
    [("--only=Sort", "Sort is not one of Gather"), ("--picks=9-3", "a range is LEAST-MOST")],
)
def test_the_loops_refuse_a_bad_flag(flag, message):
    result = race_the_loops(flag)
    assert result.returncode != 0
    assert message in result.stderr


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
    workloads = {f"{w.group}/{w.name}": w for w in read_suites()[MAIN].workloads}
    draws = set()
    for reference, into in zip(rows[::2], rows[1::2], strict=True):
        name = reference["name"].split("/reference")[0]
        draws.add(workloads[name].draw)
        inputs = operators.build_main(workloads[name])[0]
        checksum = zlib.adler32(inputs.data.tobytes())
        if inputs.selector is not inputs.data:
            stored = tuple(slice(None if step else 1) for step in inputs.selector.strides)
            checksum = zlib.adler32(inputs.selector[stored].tobytes(), checksum)
        assert reference["checksum"] == checksum, name
        assert reference["touched_bytes"] == inputs.touched_bytes(), name
        *_, into_buffer = inputs.pluck_idioms()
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


@pytest.fixture
def _small_calls(monkeypatch):
    monkeypatch.setattr(dice.Dice, "LARGEST", 5000)


@pytest.mark.usefixtures("_small_calls")
@pytest.mark.parametrize("operator", operators.DRAWN)
def test_random_calls_repeat_and_agree_with_numpy(operator):
    for number in range(200):
        call, again = (operators.draw(3, operator, number) for _ in range(2))
        assert again.description == call.description
        for name, value in vars(call).items():
            assert not isinstance(value, np.ndarray) or np.array_equal(value, getattr(again, name))
        assert call.is_answer(call.for_pluck()()), call.description
        idioms = list(call.idioms("numpy"))
        assert idioms
        for idiom in idioms:
            right = random_measure.checked(idiom, call)
            assert right, (idiom.name, call.description)
            result = right.call()
            for part in result if isinstance(result, tuple) else [result]:
                assert np.asarray(part).flags.c_contiguous
    assert operators.draw(4, operator, 0).description != operators.draw(3, operator, 0).description


@pytest.mark.usefixtures("_small_calls")
@pytest.mark.parametrize("operator", READERS)
def test_random_readers_cover_every_kind(operator):
    calls = [operators.draw(3, operator, number) for number in range(200)]
    for layout in dice.LAYOUTS:
        assert any(re.search(rf"data \S+\[[^]]*\] {layout}", call.description) for call in calls)
    assert {call.data.ndim for call in calls} == {1, 2, 3, 4}
    widths = {1, 2, 4, 8} if "where" in operator else {1, 2, 4, 8, 16}
    assert {call.data.itemsize for call in calls} == widths
    if operator == "gather":
        assert {call.mode for call in calls} == set(dice.MODES)
    if operator in ("gather", "gather_nd"):
        assert any(call.batch_dims for call in calls)
    if operator in ("nonzero", "find_where"):
        assert {call.layout for call in calls} == {"numpy", "onnx", "torch", "flat"}


@pytest.mark.usefixtures("_small_calls")
@pytest.mark.parametrize("operator", SCATTERS)
def test_random_scatters_cover_every_kind(operator):
    calls = [operators.draw(3, operator, number) for number in range(100)]
    assert {call.in_place for call in calls} == {False, True}
    assert len({call.reduce for call in calls}) == (1 if operator == "masked_scatter" else 5)


@pytest.mark.usefixtures("_small_calls")
@pytest.mark.parametrize("operator", LOOKUPS)
def test_the_tolerance_of_lookups_refuses_a_wrong_answer(operator):
    for number in range(100):
        call = operators.draw(3, operator, number)
        assert not call.is_answer(call.for_pluck()() * 2 + 0.75), call.description


@pytest.mark.usefixtures("_small_calls")
def test_a_random_call_is_the_same_alone(tmp_path):
    run = race(tmp_path, "--random=0", "--calls=2")
    assert len(run.results) == 2 * len(operators.DRAWN)
    assert f"| all | 1 | {len(run.results)} |" in (tmp_path / "race.md").read_text()
    (alone,) = race(tmp_path, "--random=0", "--only=random_gather/1").results
    assert (alone.description, alone.plan) == (run.results[1].description, run.results[1].plan)
    with pytest.raises(SystemExit, match="no random call matches"):
        race(tmp_path, "--random=0", "--only=sort")


def test_a_loss_is_timed_again(monkeypatch):
    # pluck's one turn of the first look is slow, and its two turns of the second are not.
    call = CountNonZero("", np.ones(4, bool))
    function, times = call.for_pluck(), iter([9, 1, 1])
    monkeypatch.setattr(CountNonZero, "for_pluck", lambda _: function)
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


@pytest.mark.parametrize(
    ("suite", "name"), [("scatters", "scatter/histogram"), ("lookups", "bag_others/sentences")]
)
def test_a_listed_suite_races(tmp_path, suite, name):
    (result,) = race(tmp_path, f"--{suite}", f"--only={name}").results
    assert (f"{result.group}/{result.name}", result.peers) == (name, {"numpy"})


@pytest.mark.parametrize(
    ("suite", "only", "peer"),
    [("slices", "hot_16|elements", "contiguous"), ("strides", "^[^b].*reversed_narrow", "numpy")],
)
def test_calls_into_views_race(tmp_path, suite, only, peer):
    once = ["--threads", "1", "--rounds", "1", "--out", str(tmp_path)]
    main([f"--{suite}", f"--only={only}", "--peers", peer, *once])
    results = Run.load(tmp_path / "race.json").results
    assert len(results) >= 4
    assert all(result.peers == {peer} for result in results)


def test_the_listed_masks_race(tmp_path):
    arguments = ["--masks", "--only", "small_numpy|count_along/bool_0", "--peers", "numpy"]
    main([*arguments, "--threads", "1", "--rounds", "1", "--out", str(tmp_path)])
    results = Run.load(tmp_path / "race.json").results
    assert len(results) == len(pluck.numpy.__all__) + 1
    assert all(result.ratio() > 0 for result in results)
