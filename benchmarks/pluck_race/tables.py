"""Results as Markdown."""

import statistics
from collections.abc import Callable, Iterable

from pluck_race.markdown import number, percent, table, text
from pluck_race.results import LIMIT, PLUCK, PLUCK_AVX2, ROW_LIMIT, Result, Run, pluck_on


def micros(result: Result, contenders: Iterable[str]) -> str:
    best = result.best(set(contenders))
    return number(best.median * 1e6 if best else None)


def summary(run: Run) -> str:
    def row(group: str, threads: int, results: list[Result]) -> list[str]:
        def over(
            combine: Callable[[list[float]], float], of: Callable[[Result], float | None]
        ) -> float | None:
            values = [value for result in results if (value := of(result)) is not None]
            return combine(values) if values else None

        mean = statistics.geometric_mean
        return [
            group,
            str(threads),
            number(over(mean, Result.ratio)),
            number(over(min, Result.ratio)),
            number(over(mean, lambda r: r.ratio(allocating=True))),
            number(over(mean, lambda r: r.ratio(ours=PLUCK_AVX2))),
            percent(over(statistics.mean, lambda r: r.ratio([LIMIT]))),
            number(over(mean, lambda r: r.ratio(ours=LIMIT))),
            percent(over(statistics.mean, lambda r: r.ratio([LIMIT], PLUCK_AVX2))),
            percent(over(statistics.mean, lambda r: r.ratio([ROW_LIMIT]))),
        ]

    header = [
        "group",
        "threads",
        "mean ratio",
        "worst",
        "both allocating",
        "AVX2 forced",
        "share of limit",
        "the limit's own ratio",
        "AVX2's share of limit",
        "share of row limit",
    ]
    return table(header, (row(*key, results) for key, results in run.groups().items()))


def details(run: Run) -> str:
    def row(result: Result) -> list[str]:
        peer = result.best(result.peers)
        return [
            f"{result.group}/{result.name}",
            str(result.threads),
            micros(result, [PLUCK]),
            f"{peer.contender} {peer.idiom}" if peer else "",
            micros(result, result.peers),
            number(result.ratio()),
            number(result.ratio(allocating=True)),
            number(result.ratio(ours=PLUCK_AVX2)),
            percent(result.ratio([LIMIT])),
            percent(result.ratio([ROW_LIMIT])),
            "; ".join(result.plan.splitlines()),
        ]

    header = [
        "workload",
        "threads",
        "pluck µs",
        "fastest peer",
        "its µs",
        "ratio",
        "both allocating",
        "AVX2 forced",
        "share of limit",
        "share of row limit",
        "plan",
    ]
    return table(header, map(row, run.results))


def targets(run: Run) -> str:
    """Each group's mean ratio on each target, if the race ran on all of them.

    The last column is the default's speed over that of the best other target.
    """
    default = run.setup.get("target", "")
    others = [name for name in run.setup.get("targets", "").split() if name != default]
    if not others:
        return ""

    def mean(ratios: Iterable[float | None]) -> float | None:
        known = [ratio for ratio in ratios if ratio is not None]
        return statistics.geometric_mean(known) if known else None

    contenders = [PLUCK, *map(pluck_on, others)]
    rows = []
    for (group, threads), results in run.groups().items():
        means = [mean(r.ratio(ours=contender) for r in results) for contender in contenders]
        leads = [mean(r.ratio([contender]) for r in results) for contender in contenders[1:]]
        lead = min(filter(None, leads), default=None)
        rows.append([group, str(threads), *map(number, means), percent(lead)])
    header = ["group", "threads", f"{default} (default)", *others, "default against best other"]
    return "\n" + table(header, rows)


def calls(run: Run) -> str:
    """The group "call": each idiom's time, and the time of pluck's allocating call over it."""

    def ours(result: Result) -> float:
        timing = result.best([PLUCK], allocating=True)
        return timing.median if timing else 0

    rows = [
        [
            result.name,
            str(result.threads),
            f"{timing.contender} {timing.idiom}",
            number(timing.median * 1e9),
            number(ours(result) / timing.median),
        ]
        for result in run.results
        if result.group == "call"
        for timing in result.timings
        if timing.contender in (PLUCK, "numpy", "torch")
    ]
    return (
        "\n" + table(["workload", "threads", "idiom", "ns", "pluck allocating over it"], rows)
        if rows
        else ""
    )


def setup(run: Run) -> str:
    return ", ".join(text(f"{key}: {value}") for key, value in run.setup.items())


def report(run: Run) -> str:
    return f"{setup(run)}\n\n{summary(run)}{targets(run)}\n{details(run)}{calls(run)}"


def comparison(old: Run, new: Run) -> str:
    """Times drift between runs, so the column "change" compares the ratios to the peers."""
    before = {(r.group, r.name, r.threads): r for r in old.results}
    rows = []
    for b in new.results:
        if a := before.get((b.group, b.name, b.threads)):
            x, y = a.ratio(), b.ratio()
            change = f"{y / x - 1:+.0%}" if x and y else ""
            rows.append(
                [
                    f"{b.group}/{b.name}",
                    str(b.threads),
                    micros(a, [PLUCK]),
                    micros(b, [PLUCK]),
                    number(x),
                    number(y),
                    change,
                ]
            )
    if not rows:
        raise ValueError("the two runs have no workload in common")
    return table(
        ["workload", "threads", "old µs", "new µs", "old ratio", "new ratio", "change"], rows
    )
