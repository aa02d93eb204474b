"""What a race measured, and its JSON file."""

import dataclasses
import json
import statistics
from collections.abc import Collection
from pathlib import Path
from typing import Any

PLUCK = "pluck"
PLUCK_AVX2 = "pluck AVX2"
LIMIT = "memory limit"
ROW_LIMIT = "row limit"  # Only reads the cache lines of random rows, in the order they are picked.
LOSS = 0.9  # A ratio below this is a loss.
FORMAT_VERSION = 2


def pluck_on(target: str) -> str:
    """The contender that is pluck, forced onto a target that is not its default."""
    return f"{PLUCK} {target}"


def _is_peer(contender: str) -> bool:
    return contender not in (PLUCK, LIMIT, ROW_LIMIT) and not contender.startswith(pluck_on(""))


def _merge_side_lists(saved: dict[str, Any]) -> None:
    """Version 1 may keep parts of the results in lists beside them. Moves those parts in."""
    for key, field in (("plans", "plan"), ("descriptions", "description")):
        if key in saved:
            for result, value in zip(saved["results"], saved[key], strict=True):
                result[field] = value
    if "further_timings" in saved:
        for result, timings in zip(saved["results"], saved["further_timings"], strict=True):
            result["timings"] += timings


@dataclasses.dataclass
class Timing:
    contender: str
    idiom: str
    reuses_output: bool
    seconds: list[float]  # One for each round.

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


@dataclasses.dataclass
class Result:
    group: str
    name: str
    threads: int
    timings: list[Timing]
    absent: dict[str, str]  # Why a peer did not run.
    plan: str = ""  # The trace of pluck's fastest idiom. Older files have none.
    description: str = ""  # The call's inputs in words. The main suite has none.

    @property
    def peers(self) -> set[str]:
        return {t.contender for t in self.timings if _is_peer(t.contender)}

    @property
    def is_loss(self) -> bool:
        ratio = self.ratio()
        return ratio is not None and ratio < LOSS

    def best(self, contenders: Collection[str], allocating: bool = False) -> Timing | None:
        timings = [
            t
            for t in self.timings
            if t.contender in contenders and not (allocating and t.reuses_output)
        ]
        return min(timings, key=lambda timing: timing.median, default=None)

    def ratio(
        self, theirs: Collection[str] | None = None, ours: str = PLUCK, allocating: bool = False
    ) -> float | None:
        """Their time over ours: the median over the rounds. By default, the fastest peer's."""
        a = self.best(self.peers if theirs is None else theirs, allocating)
        b = self.best([ours], allocating)
        if a is None or b is None:
            return None
        return statistics.median(x / y for x, y in zip(a.seconds, b.seconds, strict=True))


@dataclasses.dataclass
class Run:
    setup: dict[str, str]  # The CPU, the target and the versions.
    results: list[Result]

    def groups(self) -> dict[tuple[str, int], list[Result]]:
        """The results by group and thread count."""
        groups: dict[tuple[str, int], list[Result]] = {}
        for result in self.results:
            groups.setdefault((result.group, result.threads), []).append(result)
        return groups

    def save(self, path: Path) -> None:
        """Replaces the file whole, so that an interrupted race keeps what it had."""
        draft = path.with_name(path.name + ".part")
        saved = {"version": FORMAT_VERSION, **dataclasses.asdict(self)}
        draft.write_text(json.dumps(saved) + "\n")
        draft.replace(path)

    @staticmethod
    def load(path: Path) -> "Run":
        try:
            saved = json.loads(path.read_bytes())
            if saved["version"] == 1:
                _merge_side_lists(saved)
            elif saved["version"] != FORMAT_VERSION:
                raise ValueError(f"version {saved['version']} is not 1 or {FORMAT_VERSION}")
            results = [
                Result(**{**fields, "timings": [Timing(**t) for t in fields["timings"]]})
                for fields in saved["results"]
            ]
            return Run(saved["setup"], results)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is not a saved race: {error!r}") from error
