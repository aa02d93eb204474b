"""The listed workloads of scans, counts along an axis, pluck.numpy and pluck.torch.

Each is a step of a program, written once for pluck and once for each of the peers' idioms.
"""

import dataclasses
import functools
import importlib
import os
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import pluck
import pluck.numpy
from pluck_race.idiom import Idiom

PEERS = ("numpy", "torch", "polars")


@dataclasses.dataclass(frozen=True)
class Step:
    description: str
    ours: Callable[[], Any]
    # By peer, and then by name. The first of all gives the answer.
    theirs: dict[str, dict[str, Callable[[], Any]]]

    def reset(self) -> None:
        """What a step writes to its inputs leaves them as they were."""

    def for_pluck(self) -> Callable[[], Any]:
        return self.ours

    def is_answer(self, result: Any) -> bool:
        first = next(iter(next(iter(self.theirs.values())).values()))
        return np.array_equal(np.asarray(result), np.asarray(first()))

    def idioms(self, peer: str, threads: int) -> Iterator[Idiom]:
        if peer == "torch":
            importlib.import_module("torch").set_num_threads(threads)
        return (Idiom(name, call) for name, call in self.theirs.get(peer, {}).items())


def _polars() -> Any:
    """It reads its number of threads once, on import."""
    os.environ.setdefault("POLARS_MAX_THREADS", str(pluck.get_num_threads()))
    return importlib.import_module("polars")


def _columns(share: float, as_bits: bool) -> Step:
    pl, rng = _polars(), np.random.default_rng(0)
    columns = list(rng.random((1 if as_bits else 8, 500_000)))
    mask = rng.random(500_000) < share
    frame, bits = pl.DataFrame(columns), pl.Series(mask)

    def ours() -> Any:
        scan = pluck.scan_nonzero(bits if as_bits else mask)
        return [pluck.boolean_mask(column, scan) for column in columns]

    def by_numpy() -> Any:
        hits = np.flatnonzero(mask)
        return [column.take(hits) for column in columns]

    series = frame.to_series()
    by_polars = (
        (lambda: [series.filter(bits)]) if as_bits else (lambda: frame.filter(bits).get_columns())
    )
    return Step(
        f"{share:.0%} of {len(columns)} x 500000 float64, by {'bits' if as_bits else 'bools'}",
        ours,
        {"numpy": {"flatnonzero, take": by_numpy}, "polars": {"filter": by_polars}},
    )


def _between(dtype: str) -> Step:
    x = np.random.default_rng(0).integers(-1000, 2000, (128, 256, 256)).astype(dtype)
    return Step(
        f"the positions of 1% of {dtype} [128, 256, 256]",
        lambda: pluck.find_where(x, "between", (100, 129), layout="flat"),
        {"numpy": {"compare twice, flatnonzero": lambda: np.flatnonzero((x >= 100) & (x <= 129))}},
    )


def _count(dtype: str, axis: int) -> Step:
    x = (np.random.default_rng(0).random((2000, 2000)) < 0.3).astype(dtype)

    def by_narrow_sum() -> Any:
        return x.astype(bool, copy=False).view(np.uint8).sum(axis, np.uint16).astype(np.int64)

    return Step(
        f"axis {axis} of {dtype} [2000, 2000]",
        lambda: pluck.count_nonzero(x, axis),
        {"numpy": {"count_nonzero": lambda: np.count_nonzero(x, axis), "sum": by_narrow_sum}},
    )


def _after_products() -> Step:
    torch, ours = map(importlib.import_module, ("torch", "pluck.torch"))
    torch.manual_seed(0)
    a, b, table = torch.rand(256, 512), torch.rand(512, 512), torch.rand(30000, 512)
    ids = torch.randint(len(table), (2048,))

    def rounds(index_select: Any) -> Any:
        for _ in range(20):
            torch.mm(a, b)
            rows = index_select(table, 0, ids)
        return rows

    return Step(
        "20 times a product of [256, 512] by [512, 512], then 2048 rows of [30000, 512]",
        lambda: rounds(ours.index_select),
        {"torch": {"index_select": lambda: rounds(torch.index_select)}},
    )


def _small(peer: str, name: str) -> Step:
    library, ours = map(importlib.import_module, (peer, f"pluck.{peer}"))
    array = library.asarray
    x, ids = array(np.arange(128.0).reshape(16, 8) % 3), array(np.array([3, 1, 4, 1]))
    grid, zeros = array(np.arange(32).reshape(4, 8) % 16), array(np.zeros((4, 8)))
    arguments = {
        "take": (x, ids),
        "take_along_axis": (x, grid, 0),
        "put_along_axis": (x, grid, 1.0, 0),
        "compress": (x[:, 0] > 0, x, 0),
        "extract": (x > 0, x),
        "index_select": (x, 0, ids),
        "gather": (x, 0, grid),
        "masked_select": (x, x > 0),
        "embedding": (ids, x),
        "embedding_bag": (grid, x),
        "index_add_": (x, 0, ids, zeros),
        "scatter_add_": (x, 0, grid, zeros),
    }.get(name, (x,))
    owner = library.Tensor if name.endswith("_") else library
    theirs = getattr(library.nn.functional if name.startswith("embedding") else owner, name)
    return Step(
        f"{name} on float64 [16, 8]",
        functools.partial(getattr(ours, name), *arguments),
        {peer: {name: functools.partial(theirs, *arguments)}},
    )


@dataclasses.dataclass(frozen=True)
class StepWorkload:
    group: str
    name: str
    make: Callable[..., Step]
    arguments: tuple[Any, ...] = ()

    def make_call(self) -> Step:
        return self.make(*self.arguments)


_W = StepWorkload
_TORCH_NAMES = (
    "index_select gather take nonzero masked_select embedding embedding_bag index_add_ scatter_add_"
)
WORKLOADS = [
    *(_W("eight_columns", f"{n}pct", _columns, (n / 100, False)) for n in (1, 10, 50, 90)),
    *(_W("arrow_bits", f"{n}pct", _columns, (n / 100, True)) for n in (1, 10, 50, 90)),
    *(_W("between", dtype, _between, (dtype,)) for dtype in ("int16", "float32")),
    *(
        _W("count_along", f"{dtype}_{axis}", _count, (dtype, axis))
        for dtype in ("bool", "float32")
        for axis in (0, 1)
    ),
    _W("after_products", "index_select", _after_products),
    *(_W("small_numpy", name, _small, ("numpy", name)) for name in pluck.numpy.__all__),
    *(_W("small_torch", name, _small, ("torch", name)) for name in _TORCH_NAMES.split()),
]
