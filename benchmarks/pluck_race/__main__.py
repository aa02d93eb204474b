"""Races pluck against NumPy, PyTorch, onnxruntime, OpenVINO and Arrow."""

import argparse
import functools
import importlib.metadata
import importlib.util
import os
import platform
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

import pluck
from pluck_race import charts, measure, tables
from pluck_race.results import Run
from pluck_race.workloads import Array, Inputs, read_workloads

# A group, a name, and what makes the inputs.
Job = tuple[str, str, Callable[[], list[Inputs]]]


def _positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="benchmarks/race", description=__doc__)
    add = parser.add_argument
    add("--only", default="", metavar="REGEX", help="the workloads, as group/name (default: all)")
    add("--threads", type=_positive, nargs="+", default=[1, 2], metavar="N")
    add("--rounds", type=_positive, default=5, metavar="N")
    add(
        "--peers",
        nargs="+",
        choices=measure.PEERS,
        help="default: all; for sweeps, numpy and torch",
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


def _jobs(options: argparse.Namespace) -> list[Job]:
    own: list[tuple[Path, Inputs]] = []
    if options.gather:
        data, indices = map(_load, options.gather)
        pluck.gather(data, indices, options.axis)  # Says what is wrong with them.
        own.append((options.gather[0], Inputs("gather", data, indices, options.axis % data.ndim)))
    if options.nonzero:
        data = _load(options.nonzero)
        own.append((options.nonzero, Inputs("nonzero", data, data)))
    if own:
        return [(one.operator, path.name, functools.partial(list, [one])) for path, one in own]
    chosen = [w for w in read_workloads() if re.search(options.only, f"{w.group}/{w.name}")]
    if not chosen:
        raise ValueError(f"no workload in benchmarks/workloads.txt matches {options.only!r}")
    return [(w.group, w.name, w.make_inputs) for w in chosen]


def _setup(options: argparse.Namespace, peers: Sequence[str]) -> dict[str, str]:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    profile = options.profile or os.environ.get("PLUCK_PROFILE")
    return {
        "cpu": cpu[1] if cpu else platform.machine(),
        "target": pluck.get_target(),
        "tuning": Path(profile).name if profile else "defaults",
        "calls": "after an idle gap" if options.idle else "back to back",
        "pluck": pluck.__version__,
        **{peer: importlib.metadata.version(peer) for peer in peers},
    }


def _race(options: argparse.Namespace) -> None:
    if options.profile:
        pluck.load_profile(options.profile)
    jobs = _jobs(options)
    installed = [peer for peer in options.peers or measure.PEERS if importlib.util.find_spec(peer)]
    run = Run(_setup(options, installed), [])
    pluck.set_num_threads(max(options.threads))
    counts = sorted({min(threads, pluck.get_num_threads()) for threads in options.threads})
    options.out.mkdir(parents=True, exist_ok=True)
    for number, (group, name, make_inputs) in enumerate(jobs, 1):
        inputs = make_inputs()
        few = group.startswith("sweep") and not options.peers
        peers = [peer for peer in installed if not few or peer in ("numpy", "torch")]
        for threads in counts:
            result = measure.race(
                group,
                name,
                inputs,
                threads=threads,
                peers=peers,
                rounds=options.rounds,
                idle=0.005 * options.idle,
            )
            run.results.append(result)
            print(
                f"[{number}/{len(jobs)}] {group}/{name} on {threads}: {result.ratio() or 0:.2f}x",
                file=sys.stderr,
            )
        run.save(options.out / "race.json")
    report = tables.report(run)
    (options.out / "race.md").write_text(report, encoding="utf-8")
    print(report)
    if importlib.util.find_spec("matplotlib"):
        charts.draw(run, options.out)


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        if options.compare:
            print(tables.comparison(*map(Run.load, options.compare)))
        else:
            _race(options)
    except (OSError, ValueError, TypeError, IndexError, MemoryError, re.error) as error:
        sys.exit(f"race: {error}")


if __name__ == "__main__":
    main()
