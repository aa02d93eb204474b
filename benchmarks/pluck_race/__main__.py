"""Races pluck against NumPy, PyTorch, onnxruntime, OpenVINO, Arrow, Polars and OpenCV."""

import argparse
import functools
import importlib.metadata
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
from pluck_race import charts, measure, random_measure, random_tables, tables
from pluck_race import dice as random_draw
from pluck_race.lookup_workloads import WORKLOADS as LOOKUPS
from pluck_race.operators import gather_reduce as lookup_peers
from pluck_race.operators import ported as mask_workloads
from pluck_race.results import Result, Run
from pluck_race.scatter_workloads import WORKLOADS as SCATTERS
from pluck_race.workloads import Array, Inputs, read_workloads

# A group, a name, and what makes the inputs.
Job = tuple[str, str, Callable[[], Any]]
# The module and the package of each peer that is not named after them.
_PACKAGES = {"opencv": ("cv2", "opencv-python-headless")}


# The workloads that a flag of their own lists, and the peers that have idioms for them.
_LISTS: dict[str, tuple[Sequence[Any], Sequence[str]]] = {
    "scatters": (SCATTERS, (*random_measure.PEERS, "onnxruntime")),
    "lookups": (LOOKUPS, lookup_peers.PEERS),
    "masks": (mask_workloads.WORKLOADS, mask_workloads.PEERS),
}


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
    for name in _LISTS:
        add(
            f"--{name}",
            action="store_const",
            dest="list",
            const=name,
            help=f"race the listed {name}",
        )
    add("--calls", type=_positive, metavar="N", help="for each operator of --random (default: 40)")
    add("--targets", action="store_true", help="also run pluck on every other supported target")
    add(
        "--peers",
        nargs="+",
        choices=[*measure.PEERS, "scipy"],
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
        (f"random_{op}", str(i), functools.partial(random_draw.draw, options.random, op, i))
        for op in random_draw.OPERATORS
        for i in range(count)
        if matches(options.only, f"random_{op}/{i}")
    ]
    if not jobs:
        raise ValueError(f"no random call matches {options.only!r}")
    return jobs


def _jobs(options: argparse.Namespace) -> list[Job]:
    if options.list:
        if options.random is not None or options.gather or options.nonzero or options.calls:
            raise ValueError(f"--{options.list} cannot be combined with other workloads")
        listed = [
            w for w in _LISTS[options.list][0] if re.search(options.only, f"{w.group}/{w.name}")
        ]
        if not listed:
            raise ValueError(f"none of the {options.list} matches {options.only!r}")
        return [(w.group, w.name, w.make_call) for w in listed]
    if options.random is not None:
        return _random_jobs(options)
    if options.calls:
        raise ValueError("--calls needs --random")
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
    if not importlib.util.find_spec("torch"):
        chosen = [w for w in chosen if w.layout != "tensors"]
        if not chosen:
            raise ValueError(f"{options.only!r} needs PyTorch")
    return [(w.group, w.name, w.make_inputs) for w in chosen]


def _installed_peers(options: argparse.Namespace) -> list[str]:
    able: Collection[str] = measure.PEERS if options.random is None else random_measure.PEERS
    kind = "these workloads" if options.random is None else "random calls"
    if options.list:
        able, kind = _LISTS[options.list][1], options.list
    if unable := [peer for peer in options.peers or [] if peer not in able]:
        raise ValueError(f"{unable[0]} has no idioms for {kind}")
    return [
        peer
        for peer in options.peers or able
        if importlib.util.find_spec(_PACKAGES.get(peer, (peer, peer))[0])
    ]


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
        **{
            peer: importlib.metadata.version(_PACKAGES.get(peer, (peer, peer))[1]) for peer in peers
        },
    }


def _race(options: argparse.Namespace) -> None:
    if options.profile:
        pluck.load_profile(options.profile)
    jobs = _jobs(options)
    installed = _installed_peers(options)
    random = options.random is not None or options.list
    race: Callable[..., Result] = random_measure.race if random else measure.race
    if options.list:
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
        if not random or number % 20 == 0 or number == len(jobs):
            run.save(options.out / "race.json")
    report = random_tables.report(run, bool(options.list)) if random else tables.report(run)
    (options.out / "race.md").write_text(report, encoding="utf-8")
    print(report)
    if not random and importlib.util.find_spec("matplotlib"):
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
