"""Times the contenders on one workload."""

import dataclasses
import statistics
from collections.abc import Sequence

import numpy as np

import pluck
from pluck_race import clock, column_peers
from pluck_race import limits as ours
from pluck_race import main_call as eager_peers
from pluck_race import peers as graph_peers
from pluck_race.idiom import Contender, Idiom
from pluck_race.results import LIMIT, PLUCK, ROW_LIMIT, Result, Timing, pluck_on
from pluck_race.workloads import Array, Inputs

PEERS: dict[str, Contender] = {
    "numpy": eager_peers.numpy_idioms,
    "torch": eager_peers.torch_idioms,
    "onnxruntime": graph_peers.onnxruntime_idioms,
    "openvino": graph_peers.openvino_idioms,
    "pyarrow": eager_peers.arrow_idioms,
    "polars": column_peers.polars_idioms,
    "opencv": column_peers.opencv_idioms,
}
TURN_SECONDS = 0.01


@dataclasses.dataclass
class _Entry:
    contender: str
    idioms: Sequence[Idiom]  # The same one, for each of the inputs.
    target: str
    trial: float = 0
    seconds: list[float] = dataclasses.field(default_factory=list)

    def take_turn(self, idle: float) -> float:
        """The median time of a call, after the last contender's threads sleep."""
        pluck.set_target(self.target)
        clock.wait_for_quiet()
        return clock.median_time([idiom.call for idiom in self.idioms], TURN_SECONDS, idle)


def _is_right(idiom: Idiom, inputs: Inputs, expected: Array) -> bool:
    got = idiom.to_numpy(idiom.call())
    wanted = expected.T if inputs.layout == "torch" else expected
    if got.dtype != wanted.dtype or got.size != wanted.size:
        return False
    a, b = (np.ascontiguousarray(x).reshape(-1).view(np.uint8) for x in (got, wanted))
    return np.array_equal(a, b)


def _enter(
    name: str,
    contender: Contender,
    inputs: Sequence[Inputs],
    expected: Sequence[Array],
    threads: int,
    target: str,
) -> list[_Entry]:
    """The idioms that give the right answer."""
    pluck.set_target(target)
    entries = []
    for idioms in zip(
        *(contender(i, e, threads) for i, e in zip(inputs, expected, strict=True)), strict=True
    ):
        if name in (LIMIT, ROW_LIMIT) or _is_right(idioms[0], inputs[0], expected[0]):
            entries.append(_Entry(name, idioms, target))
        elif name not in PEERS:
            raise AssertionError(f"{name} gave a wrong answer")
    return entries


def _shortlist(entries: list[_Entry], idle: float) -> list[_Entry]:
    """The fastest, the next if it is close, and the fastest that allocates."""
    if len(entries) < 3:
        return entries
    for entry in entries:
        entry.trial = entry.take_turn(idle)
    ranked = sorted(entries, key=lambda entry: entry.trial)
    allocating = next((e for e in ranked if not e.idioms[0].reuses_output), None)
    return [
        e
        for i, e in enumerate(ranked)
        if e is allocating or (i < 2 and e.trial < 1.2 * ranked[0].trial)
    ]


def race(
    group: str,
    name: str,
    inputs: Sequence[Inputs],
    *,
    threads: int,
    peers: Sequence[str],
    rounds: int,
    idle: float,
    every_target: bool,
) -> Result:
    pluck.set_num_threads(threads)
    best = pluck.get_target()
    expected = [one.expected() for one in inputs]
    result = Result(group, name, threads, [], {})
    entries = _enter(PLUCK, ours.pluck_idioms, inputs, expected, threads, best)
    with_avx2 = best.startswith("AVX3") and not group.startswith("sweep")
    for target in pluck.targets():
        if target != best and (every_target or (with_avx2 and target == "AVX2")):
            contender = pluck_on(target)
            entries += _enter(contender, ours.pluck_idioms, inputs, expected, threads, target)
    for limit, idioms in ((LIMIT, ours.memory_limit_idioms), (ROW_LIMIT, ours.row_limit_idioms)):
        entries += _shortlist(_enter(limit, idioms, inputs, expected, threads, best), idle)
    for peer in peers:
        try:
            found = _enter(peer, PEERS[peer], inputs, expected, threads, best)
        except Exception as error:  # Each peer refuses a type in its own way.
            result.absent[peer] = str(error).strip().split("\n")[-1][:200]
            continue
        if not found:
            result.absent[peer] = "no idiom gives this answer"
        entries += found if group == "call" else _shortlist(found, idle)
    for _ in range(rounds):
        for entry in entries:
            entry.seconds.append(entry.take_turn(idle))
    pluck.set_target(best)
    fastest = min(
        (e for e in entries if e.contender == PLUCK), key=lambda e: statistics.median(e.seconds)
    )
    result.plan = pluck.explain(fastest.idioms[0].call)
    result.timings = [
        Timing(e.contender, e.idioms[0].name, e.idioms[0].reuses_output, e.seconds) for e in entries
    ]
    return result
