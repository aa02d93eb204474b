"""Times the contenders on one Call. The timing is brief, and is repeated if pluck loses."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import pluck
from pluck_race import clock
from pluck_race.call import Call, Step
from pluck_race.idiom import Idiom
from pluck_race.results import PLUCK, Result, Timing, pluck_on

TRIAL_SECONDS = 0.0005
TURN_SECONDS = 0.002
# A loss is timed again, with turns this many times as long and twice the rounds.
SECOND_LOOK = 3


@dataclasses.dataclass(frozen=True)
class _Entry:
    contender: str
    idiom: Idiom
    target: str


def _is_row_major(result: Any) -> bool:
    parts = result if isinstance(result, tuple) else [result]
    return all(
        part.is_contiguous()
        if hasattr(part, "is_contiguous")
        else np.asarray(part).flags.c_contiguous
        for part in parts
    )


def _to_row_major(result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(map(_to_row_major, result))
    return np.ascontiguousarray(result) if isinstance(result, np.ndarray) else result.contiguous()


def checked(idiom: Idiom, call: Call) -> Idiom | None:
    """The idiom, with a copy added if its result is not row-major. None if its answer is wrong."""
    call.reset()
    result = idiom.call()
    if not call.is_answer(result):
        return None
    if isinstance(call, Step) or _is_row_major(result):  # A step may return any layout.
        return idiom
    return Idiom(f"{idiom.name}, copy", lambda: _to_row_major(idiom.call()))


def _try_peer(peer: str, call: Call, idle: float) -> list[tuple[float, Idiom]]:
    """Each idiom that gives the right answer, with a rough time."""
    trials = []
    for idiom in call.idioms(peer):
        try:
            right = checked(idiom, call)
        except RuntimeError:  # PyTorch lacks this function for this type.
            continue
        if right:
            trials.append((clock.median_time([right.call], TRIAL_SECONDS, idle), right))
    return trials


def _take_turns(
    entries: Sequence[_Entry], rounds: int, seconds: float, idle: float, settle: Callable[[], None]
) -> list[Timing]:
    timings = [Timing(entry.contender, entry.idiom.name, False, []) for entry in entries]
    for _ in range(rounds):
        for entry, timing in zip(entries, timings, strict=True):
            pluck.set_target(entry.target)
            settle()
            timing.seconds.append(clock.median_time([entry.idiom.call], seconds, idle))
    return timings


def race(
    group: str,
    name: str,
    call: Call,
    *,
    threads: int,
    peers: Sequence[str],
    rounds: int,
    idle: float,
    every_target: bool,
    turn: float = TURN_SECONDS,
) -> Result:
    def settle() -> None:
        if threads > 1:
            clock.wait_for_quiet(0.002)

    pluck.set_num_threads(threads)
    default = pluck.get_target()
    ours = Idiom("in place" if getattr(call, "in_place", False) else "allocating", call.for_pluck())
    result = Result(group, name, threads, [], {}, pluck.explain(ours.call), call.description)
    entries = [_Entry(PLUCK, ours, default)]
    if every_target:
        entries += [_Entry(pluck_on(t), ours, t) for t in pluck.targets() if t != default]
    for entry in entries:
        pluck.set_target(entry.target)
        call.reset()
        if not call.is_answer(ours.call()):
            raise AssertionError(
                f"{entry.contender} is wrong on {group}/{name}: {call.description}"
            )

    trials: list[tuple[float, _Entry]] = []
    for peer in peers:
        settle()
        try:
            found = _try_peer(peer, call, idle)
        except ValueError as error:  # The peer cannot hold these inputs.
            result.absent[peer] = str(error).strip()[:200]
            continue
        if not found:
            result.absent[peer] = "no idiom gives this answer"
        trials += [(seconds, _Entry(peer, idiom, default)) for seconds, idiom in found]
    # Only the fastest idiom is timed in full, and the second if it is close.
    trials.sort(key=lambda trial: trial[0])
    entries += [entry for seconds, entry in trials[:2] if seconds < 1.3 * trials[0][0]]

    result.timings = _take_turns(entries, rounds, turn, idle, settle)
    if result.is_loss:
        result.timings = _take_turns(entries, 2 * rounds, SECOND_LOOK * turn, idle, settle)
    pluck.set_target(default)
    return result
