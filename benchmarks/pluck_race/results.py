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
FORMAT_VERSION = 1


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

    @property
    def peers(self) -> set[str]:
        return {t.contender for t in self.timings} - {PLUCK, PLUCK_AVX2, LIMIT}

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

    def save(self, path: Path) -> None:
        """Replaces the file whole, so that an interrupted race keeps what it had."""
        draft = path.with_name(path.name + ".part")
        saved: dict[str, Any] = {"version": FORMAT_VERSION, **dataclasses.asdict(self)}
        # The first readers of version 1 refuse a new field in a result, but not one up here.
        saved["plans"] = [result.pop("plan") for result in saved["results"]]
        draft.write_text(json.dumps(saved) + "\n")
        draft.replace(path)

    @staticmethod
    def load(path: Path) -> "Run":
        try:
            saved = json.loads(path.read_bytes())
            if saved["version"] != FORMAT_VERSION:
                raise ValueError(f"version {saved['version']} is not {FORMAT_VERSION}")
            plans = saved.get("plans", [""] * len(saved["results"]))
            results = [
                Result(**{**r, "timings": [Timing(**t) for t in r["timings"]], "plan": plan})
                for r, plan in zip(saved["results"], plans, strict=True)
            ]
            return Run(saved["setup"], results)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is not a saved race: {error!r}") from error
