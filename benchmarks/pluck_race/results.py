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
ROW_LIMIT = "row limit"  # Only reads the lines of random rows, in the order they are picked.
LOSS = 0.9  # A ratio below this is a loss.
FORMAT_VERSION = 1


def pluck_on(target: str) -> str:
    """The contender that is pluck, forced onto a target that is not its default."""
    return f"{PLUCK} {target}"


def _is_peer(contender: str) -> bool:
    return contender not in (PLUCK, LIMIT, ROW_LIMIT) and not contender.startswith(pluck_on(""))


def _first_readers_know(contender: str) -> bool:
    return _is_peer(contender) or contender in (PLUCK, PLUCK_AVX2, LIMIT)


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
    description: str = ""  # Of a random call.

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
        saved: dict[str, Any] = {"version": FORMAT_VERSION, **dataclasses.asdict(self)}
        # The first readers of version 1 refuse a new field in a result, but not one up here.
        saved["plans"] = [result.pop("plan") for result in saved["results"]]
        descriptions = [result.pop("description") for result in saved["results"]]
        if any(descriptions):
            saved["descriptions"] = descriptions
        # They would also take any contender that they do not know for a peer.
        further = []
        for result in saved["results"]:
            timings = result["timings"]
            result["timings"] = [t for t in timings if _first_readers_know(t["contender"])]
            further.append([t for t in timings if not _first_readers_know(t["contender"])])
        if any(further):
            saved["further_timings"] = further
        draft.write_text(json.dumps(saved) + "\n")
        draft.replace(path)

    @staticmethod
    def load(path: Path) -> "Run":
        try:
            saved = json.loads(path.read_bytes())
            if saved["version"] != FORMAT_VERSION:
                raise ValueError(f"version {saved['version']} is not {FORMAT_VERSION}")
            count = len(saved["results"])
            results = []
            for fields, plan, description, further in zip(
                saved["results"],
                saved.get("plans", [""] * count),
                saved.get("descriptions", [""] * count),
                saved.get("further_timings", [[]] * count),
                strict=True,
            ):
                fields["timings"] = [Timing(**t) for t in fields["timings"] + further]
                results.append(Result(**fields, plan=plan, description=description))
            return Run(saved["setup"], results)
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is not a saved race: {error!r}") from error
