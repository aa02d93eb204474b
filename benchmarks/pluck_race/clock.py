"""Times calls."""

import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

Calls = Sequence[Callable[[], Any]]


def wait_for_quiet(step: float = 0.005) -> None:
    """Returns once the last contender's threads have gone to sleep."""
    for _ in range(int(1 / step)):
        before = time.process_time()
        time.sleep(step)
        if time.process_time() - before < step / 10:
            return


def median_time(calls: Calls, seconds: float, idle: float = 0) -> float:
    """A call's median time, over about `seconds`, or with `idle` over five calls after pauses."""
    once = _mean_time(calls)
    if idle:
        return statistics.median(_mean_time([calls[i % len(calls)]], idle) for i in range(5))
    batch = list(calls) * (1 + int(1e-4 / (once * len(calls))))
    samples = [_mean_time(batch)]
    while sum(samples) * len(batch) < seconds or (len(samples) < 3 and once < 2 * seconds):
        samples.append(_mean_time(batch))
    return statistics.median(samples)


def _mean_time(calls: Calls, idle: float = 0) -> float:
    if idle:
        time.sleep(idle)
    start = time.perf_counter()
    for call in calls:
        call()
    return (time.perf_counter() - start) / len(calls)
