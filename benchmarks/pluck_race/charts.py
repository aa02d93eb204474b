"""Results as pictures."""

from pathlib import Path
from typing import Any

from pluck_race.results import Result, Run


def _figure(width: float, height: float) -> Any:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams["text.parse_math"] = False  # A user's file name is text.
    return Figure(figsize=(width, height), layout="constrained")


def _label(threads: int) -> str:
    return f"{threads} thread{'s' * (threads > 1)}"


def _draw_ratios(results: list[Result], title: str, path: Path) -> None:
    names = list(dict.fromkeys(f"{r.group}/{r.name}" for r in results))
    counts = sorted({r.threads for r in results})
    figure = _figure(8, 1.4 + 0.24 * len(names))
    axes = figure.subplots()
    height = 0.8 / len(counts)
    for i, threads in enumerate(counts):
        bars = [
            (names.index(f"{r.group}/{r.name}"), r.ratio() or 1)
            for r in results
            if r.threads == threads
        ]
        axes.barh(
            [y - 0.4 + (i + 0.5) * height for y, _ in bars],
            [x - 1 for _, x in bars],
            height,
            left=1,
            label=_label(threads),
        )
    axes.set_yticks(range(len(names)), names, fontsize=8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set(ylim=(len(names), -1), xlabel="fastest peer's time / pluck's time")
    axes.set_title(title, fontsize=9)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(axis="x", alpha=0.3)
    axes.legend()
    figure.savefig(path, dpi=100)


def _draw_sweeps(results: list[Result], title: str, path: Path) -> None:
    groups = list(dict.fromkeys(r.group for r in results))
    rows = (len(groups) + 1) // 2
    figure = _figure(11, 0.5 + 2.4 * rows)
    figure.suptitle(f"Fastest peer's time / pluck's time. {title}", fontsize=9)
    for i, group in enumerate(groups):
        axes = figure.add_subplot(rows, 2, i + 1)
        for threads in sorted({r.threads for r in results}):
            points = [r for r in results if (r.group, r.threads) == (group, threads)]
            axes.plot(
                [r.name for r in points], [r.ratio() for r in points], ".-", label=_label(threads)
            )
        axes.axhline(1, color="black", linewidth=0.8)
        axes.set(ylim=(0, None), title=group.removeprefix("sweep_").replace("_", " "))
        axes.tick_params(axis="x", labelsize=7, labelrotation=45)
        axes.legend(fontsize=7)
    figure.savefig(path, dpi=80)


def draw(run: Run, directory: Path) -> None:
    """Writes ratios.png and sweeps.png, where there are results for them."""
    title = f"{run.setup['cpu']}, {run.setup['target']}"
    if plain := [r for r in run.results if not r.group.startswith("sweep")]:
        _draw_ratios(plain, title, directory / "ratios.png")
    if sweeps := [r for r in run.results if r.group.startswith("sweep")]:
        _draw_sweeps(sweeps, title, directory / "sweeps.png")
