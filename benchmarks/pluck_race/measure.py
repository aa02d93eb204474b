"""Times the contenders on one workload of the main suite."""

import dataclasses
import statistics
from collections.abc import Callable, Sequence
from operator import methodcaller

import numpy as np

import pluck
from pluck_race import clock, limits
from pluck_race.idiom import Idiom, Idioms
from pluck_race.main_call import MainCall
from pluck_race.results import LIMIT, PLUCK, ROW_LIMIT, Result, Timing, pluck_on

TURN_SECONDS = 0.01


@dataclasses.dataclass
class _Entry:
    contender: str
    idioms: Sequence[Idiom]  # One idiom, made for each of the workload's calls.
    target: str
    trial: float = 0
    seconds: list[float] = dataclasses.field(default_factory=list)

    def take_turn(self, idle: float) -> float:
        """The median time of a call, after the last contender's threads sleep."""
        pluck.set_target(self.target)
        clock.wait_for_quiet()
        return clock.median_time([idiom.call for idiom in self.idioms], TURN_SECONDS, idle)


def _is_right(idiom: Idiom, call: MainCall) -> bool:
    got = idiom.to_numpy(idiom.call())
    wanted = call.expected.T if call.layout == "torch" else call.expected
    if got.dtype != wanted.dtype or got.size != wanted.size:
        return False
    a, b = (np.ascontiguousarray(x).reshape(-1).view(np.uint8) for x in (got, wanted))
    return np.array_equal(a, b)


def _enter(
    name: str, idioms_of: Callable[[MainCall], Idioms], calls: Sequence[MainCall], target: str
) -> list[_Entry]:
    """The contender's idioms that give the right answer."""
    pluck.set_target(target)
    entries = []
    for idioms in zip(*map(idioms_of, calls), strict=True):
        if name in (LIMIT, ROW_LIMIT) or _is_right(idioms[0], calls[0]):
            entries.append(_Entry(name, idioms, target))
        elif name.startswith(PLUCK):
            raise AssertionError(f"{name} gave a wrong answer")
    return entries


def _shortlist(entries: list[_Entry], idle: float) -> list[_Entry]:
    """The fastest idiom, the second if it is close, and the fastest idiom that allocates."""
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
    calls: Sequence[MainCall],
    *,
    threads: int,
    peers: Sequence[str],
    rounds: int,
    idle: float,
    every_target: bool,
) -> Result:
    pluck.set_num_threads(threads)
    best = pluck.get_target()
    result = Result(group, name, threads, [], {})
    ours = methodcaller("pluck_idioms")
    entries = _enter(PLUCK, ours, calls, best)
    with_avx2 = best.startswith("AVX3") and not group.startswith("sweep")
    for target in pluck.targets():
        if target != best and (every_target or (with_avx2 and target == "AVX2")):
            entries += _enter(pluck_on(target), ours, calls, target)
    for limit, idioms in ((LIMIT, limits.memory_idioms), (ROW_LIMIT, limits.row_idioms)):
        entries += _shortlist(_enter(limit, idioms, calls, best), idle)
    for peer in peers:
        try:
            found = _enter(peer, methodcaller("idioms", peer), calls, best)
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
