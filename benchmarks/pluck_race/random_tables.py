"""The results of random calls, and of the suites other than the main one, as Markdown."""

import statistics

from pluck_race import tables
from pluck_race.markdown import number, table
from pluck_race.results import LOSS, PLUCK, Result, Run


def summary(run: Run) -> str:
    def row(label: str, threads: int, results: list[Result]) -> list[str]:
        ratios = [ratio for result in results if (ratio := result.ratio()) is not None]
        return [
            label,
            str(threads),
            str(len(ratios)),
            number(statistics.geometric_mean(ratios) if ratios else None),
            str(sum(result.is_loss for result in results)),
            number(min(ratios, default=None)),
        ]

    rows = [row(*key, results) for key, results in run.groups().items()]
    for threads in sorted({result.threads for result in run.results}):
        rows.append(row("all", threads, [r for r in run.results if r.threads == threads]))
    return table(["group", "threads", "calls", "mean ratio", "losses", "worst"], rows)


def calls(results: list[Result], title: str) -> str:
    """One row for each call, with the lowest ratio first."""

    def row(result: Result) -> list[str]:
        peer = result.best(result.peers)
        return [
            f"{result.group}/{result.name}",
            str(result.threads),
            number(result.ratio()),
            tables.micros(result, [PLUCK]),
            f"{peer.contender} {peer.idiom}" if peer else "",
            result.description,
            "; ".join(result.plan.splitlines()),
        ]

    header = [title, "threads", "ratio", "pluck µs", "fastest peer", "call", "plan"]
    return table(header, map(row, sorted(results, key=lambda result: result.ratio() or 0)))


def losses(run: Run) -> str:
    lost = [result for result in run.results if result.is_loss]
    return calls(lost, "loss") if lost else f"No call has a ratio below {LOSS}.\n"


def report(run: Run, every_call: bool = False) -> str:
    details = calls(run.results, "workload") if every_call else losses(run)
    return f"{tables.setup(run)}\n\n{summary(run)}{tables.targets(run)}\n{details}"
