"""Races pluck against NumPy, PyTorch, onnxruntime, OpenVINO, Arrow, Polars and OpenCV."""

import argparse
import functools
import importlib.util
import os
import platform
import re
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import pluck
from pluck_race import charts, measure, operators, random_measure, random_tables, tables
from pluck_race.idiom import Array
from pluck_race.main_call import MainCall
from pluck_race.operators.gather import MainGather
from pluck_race.operators.nonzero import MainNonZero
from pluck_race.peers import version
from pluck_race.results import Result, Run
from pluck_race.workloads import MAIN, read_suites

# A group, a name, and a function that makes the call or calls.
Job = tuple[str, str, Callable[[], Any]]
_RANDOM_PEERS = ("numpy", "torch")
# These race random calls only on request, because they have idioms for few of the operators.
_ON_REQUEST = ("onnxruntime", "openvino", "pandas", "polars", "unfused")
_SUITES = read_suites()


def _seed(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def _positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="benchmarks/race", description=__doc__)
    add = parser.add_argument
    add("--only", default="", metavar="REGEX", help="the workloads, as group/name (default: all)")
    add("--threads", type=_positive, nargs="+", default=[1, 2], metavar="N")
    add("--rounds", type=_positive, metavar="N", help="default: 5; for random calls, 3")
    add("--random", type=_seed, metavar="SEED", help="race calls that are drawn at random")
    for name in [name for name in _SUITES if name != MAIN]:
        text = f"race the listed {name}"
        add(f"--{name}", action="store_const", dest="suite", const=name, default=MAIN, help=text)
    add("--calls", type=_positive, metavar="N", help="for each operator of --random (default: 40)")
    add("--targets", action="store_true", help="also run pluck on every other supported target")
    add(
        "--peers",
        nargs="+",
        choices=sorted({*_ON_REQUEST, *(peer for s in _SUITES.values() for peer in s.peers)}),
        help="default: all; for sweeps and random calls, numpy and torch",
    )
    add("--idle", action="store_true", help="sleep for 5 ms before each call")
    add("--profile", type=Path, help="a profile from `pluck tune`")
    add(
        "--gather", type=Path, nargs=2, metavar=("DATA", "INDICES"), help="race your own .npy files"
    )
    add("--axis", type=int, default=0, help="the axis for --gather")
    add("--nonzero", type=Path, metavar="DATA", help="race your own .npy file")
    add(
        "--out",
        type=Path,
        default=Path("race-results"),
        metavar="DIR",
        help="default: race-results",
    )
    add("--compare", type=Path, nargs=2, metavar=("OLD", "NEW"), help="compare two saved race.json")
    return parser


def _load(path: Path) -> Array:
    try:
        with path.open("rb") as file:
            array = np.lib.format.read_array(file, allow_pickle=False)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    return np.asarray(array, array.dtype.newbyteorder("="), order="C")


def _random_jobs(options: argparse.Namespace) -> list[Job]:
    if options.gather or options.nonzero:
        raise ValueError("--random cannot be combined with --gather or --nonzero")
    # A whole name means that call alone: random_gather/1 is not also random_gather/17.
    whole = re.fullmatch(r"random_\w+/\d+", options.only)
    matches = re.fullmatch if whole else re.search
    count = options.calls or (max(40, int(options.only.split("/")[1]) + 1) if whole else 40)
    jobs: list[Job] = [
        (f"random_{op}", str(i), functools.partial(operators.draw, options.random, op, i))
        for op in operators.DRAWN
        for i in range(count)
        if matches(options.only, f"random_{op}/{i}")
    ]
    if not jobs:
        raise ValueError(f"no random call matches {options.only!r}")
    return jobs


def _jobs(options: argparse.Namespace) -> list[Job]:
    chosen = [
        w
        for w in _SUITES[options.suite].workloads
        if re.search(options.only, f"{w.group}/{w.name}")
    ]
    if options.suite != MAIN:
        if options.random is not None or options.gather or options.nonzero or options.calls:
            raise ValueError(f"--{options.suite} cannot be combined with other workloads")
        if not chosen:
            raise ValueError(f"none of the {options.suite} matches {options.only!r}")
        return [(w.group, w.name, functools.partial(operators.build, w)) for w in chosen]
    if options.random is not None:
        return _random_jobs(options)
    if options.calls:
        raise ValueError("--calls needs --random")
    own: list[tuple[str, Path, MainCall]] = []
    if options.gather:
        data, indices = map(_load, options.gather)
        pluck.gather(data, indices, options.axis)  # Raises pluck's own error for bad inputs.
        own.append(
            ("gather", options.gather[0], MainGather(data, indices, options.axis % data.ndim))
        )
    if options.nonzero:
        data = _load(options.nonzero)
        own.append(("nonzero", options.nonzero, MainNonZero(data, data)))
    if own:
        return [(group, path.name, functools.partial(list, [call])) for group, path, call in own]
    if not chosen:
        raise ValueError(f"no workload in benchmarks/workloads.txt matches {options.only!r}")
    if not importlib.util.find_spec("torch"):
        chosen = [w for w in chosen if w.layout != "tensors"]
        if not chosen:
            raise ValueError(f"{options.only!r} needs PyTorch")
    return [(w.group, w.name, functools.partial(operators.build_main, w)) for w in chosen]


def _installed_peers(options: argparse.Namespace) -> list[str]:
    able: Collection[str] = _SUITES[options.suite].peers
    kind = "these workloads" if options.suite == MAIN else options.suite
    if options.random is not None:
        able, kind = _RANDOM_PEERS + (_ON_REQUEST if options.peers else ()), "random calls"
    if unable := [peer for peer in options.peers or [] if peer not in able]:
        raise ValueError(f"{unable[0]} has no idioms for {kind}")
    return [peer for peer in options.peers or able if version(peer)]


def _peers_for(group: str, inputs: Any, installed: list[str], chosen: bool) -> list[str]:
    if isinstance(inputs, list) and inputs[0].layout == "tensors":
        return [peer for peer in installed if peer == "torch"]
    if group.startswith("sweep") and not chosen:
        return [peer for peer in installed if peer in ("numpy", "torch")]
    return installed


def _setup(options: argparse.Namespace, peers: Sequence[str]) -> dict[str, str]:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    profile = options.profile or os.environ.get("PLUCK_PROFILE")
    return {
        "cpu": cpu[1] if cpu else platform.machine(),
        "target": pluck.get_target(),
        "tuning": Path(profile).name if profile else "defaults",
        "calls": "after an idle gap" if options.idle else "back to back",
        **({"targets": " ".join(pluck.targets())} if options.targets else {}),
        **({} if options.random is None else {"seed": str(options.random)}),
        "pluck": pluck.__version__,
        **{peer: str(version(peer)) for peer in peers},
    }


def _race(options: argparse.Namespace) -> None:
    if options.profile:
        pluck.load_profile(options.profile)
    jobs = _jobs(options)
    installed = _installed_peers(options)
    is_listed = options.suite != MAIN
    brief = is_listed or options.random is not None
    race: Callable[..., Result] = random_measure.race if brief else measure.race
    if is_listed:
        race = functools.partial(random_measure.race, turn=measure.TURN_SECONDS)
    run = Run(_setup(options, installed), [])
    pluck.set_num_threads(max(options.threads))
    counts = sorted({min(threads, pluck.get_num_threads()) for threads in options.threads})
    options.out.mkdir(parents=True, exist_ok=True)
    for number, (group, name, make_inputs) in enumerate(jobs, 1):
        pluck.set_num_threads(counts[0])  # Polars keeps the count that it is imported with.
        inputs = make_inputs()
        peers = _peers_for(group, inputs, installed, bool(options.peers))
        for threads in counts:
            result = race(
                group,
                name,
                inputs,
                threads=threads,
                peers=peers,
                rounds=options.rounds or (5 if options.random is None else 3),
                idle=0.005 * options.idle,
                every_target=options.targets,
            )
            run.results.append(result)
            print(
                f"[{number}/{len(jobs)}] {group}/{name} on {threads}: {result.ratio() or 0:.2f}x",
                file=sys.stderr,
            )
        # Saving takes about as long as a random call does.
        if not brief or number % 20 == 0 or number == len(jobs):
            run.save(options.out / "race.json")
    report = random_tables.report(run, is_listed) if brief else tables.report(run)
    (options.out / "race.md").write_text(report, encoding="utf-8")
    print(report)
    if not brief and importlib.util.find_spec("matplotlib"):
        charts.draw(run, options.out)


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        if options.compare:
            print(tables.comparison(*map(Run.load, options.compare)))
        else:
            _race(options)
    except (
        OSError,
        ValueError,
        TypeError,
        IndexError,
        ImportError,
        MemoryError,
        re.error,
    ) as error:
        sys.exit(f"race: {error}")


if __name__ == "__main__":
    main()
