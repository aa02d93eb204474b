"""Results as Markdown."""

import html
import re
import statistics
from collections.abc import Callable, Iterable, Sequence

from pluck_race.results import LIMIT, PLUCK, PLUCK_AVX2, Result, Run


def _text(cell: str) -> str:
    """Keeps a user's file name from being read as markup."""
    cell = html.escape(" ".join(cell.split()), quote=False)
    return re.sub(r"([\\`*\[\]|!~$]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", cell)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([_text(cell) for cell in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def _percent(value: float | None) -> str:
    return "" if value is None else f"{value:.0%}"


def _micros(result: Result, contenders: Iterable[str]) -> str:
    best = result.best(set(contenders))
    return _number(best.median * 1e6 if best else None)


def summary(run: Run) -> str:
    groups: dict[tuple[str, int], list[Result]] = {}
    for result in run.results:
        groups.setdefault((result.group, result.threads), []).append(result)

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
            _number(over(mean, Result.ratio)),
            _number(over(min, Result.ratio)),
            _number(over(mean, lambda r: r.ratio(allocating=True))),
            _number(over(mean, lambda r: r.ratio(ours=PLUCK_AVX2))),
            _percent(over(statistics.mean, lambda r: r.ratio([LIMIT]))),
            _number(over(mean, lambda r: r.ratio(ours=LIMIT))),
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
    ]
    return _table(header, (row(*key, results) for key, results in groups.items()))


def details(run: Run) -> str:
    def row(result: Result) -> list[str]:
        peer = result.best(result.peers)
        return [
            f"{result.group}/{result.name}",
            str(result.threads),
            _micros(result, [PLUCK]),
            f"{peer.contender} {peer.idiom}" if peer else "",
            _micros(result, result.peers),
            _number(result.ratio()),
            _number(result.ratio(allocating=True)),
            _number(result.ratio(ours=PLUCK_AVX2)),
            _percent(result.ratio([LIMIT])),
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
        "plan",
    ]
    return _table(header, map(row, run.results))


def calls(run: Run) -> str:
    """The cost of a call, idiom by idiom."""
    rows = [
        [
            result.name,
            str(result.threads),
            f"{timing.contender} {timing.idiom}",
            _number(timing.median * 1e9),
        ]
        for result in run.results
        if result.group == "call"
        for timing in result.timings
        if timing.contender in (PLUCK, "numpy")
    ]
    return "\n" + _table(["workload", "threads", "idiom", "ns"], rows) if rows else ""


def report(run: Run) -> str:
    setup = ", ".join(_text(f"{key}: {value}") for key, value in run.setup.items())
    return f"{setup}\n\n{summary(run)}\n{details(run)}{calls(run)}"


def comparison(old: Run, new: Run) -> str:
    """Times move between runs, so the change is that of the ratio to the peers."""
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
                    _micros(a, [PLUCK]),
                    _micros(b, [PLUCK]),
                    _number(x),
                    _number(y),
                    change,
                ]
            )
    if not rows:
        raise ValueError("the two runs have no workload in common")
    return _table(
        ["workload", "threads", "old µs", "new µs", "old ratio", "new ratio", "change"], rows
    )
