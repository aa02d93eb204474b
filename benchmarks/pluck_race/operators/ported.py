"""The functions of pluck.numpy and pluck.torch, each against the function of the same name."""

import functools
import importlib
from typing import Any

import numpy as np

from pluck_race.call import Call, Step
from pluck_race.workloads import Workload


def build(w: Workload) -> Call:
    """The workload's name is the function's."""
    return _after_products() if w.group == "after_products" else _small(w.options["peer"], w.name)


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


def _arguments(library: Any, name: str) -> tuple[Any, ...]:
    array = library.asarray
    x, ids = array(np.arange(128.0).reshape(16, 8) % 3), array(np.array([3, 1, 4, 1]))
    grid, zeros = array(np.arange(32).reshape(4, 8) % 16), array(np.zeros((4, 8)))
    return {
        "take": (x, ids),
        "topk": (array(np.arange(128.0).reshape(16, 8)), 2),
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


def _small(peer: str, name: str) -> Step:
    library, ours = map(importlib.import_module, (peer, f"pluck.{peer}"))
    # Each side has its own arrays, because some functions write to the first.
    our_arguments, arguments = _arguments(library, name), _arguments(library, name)
    owner = library.Tensor if name.endswith("_") else library
    theirs = getattr(library.nn.functional if name.startswith("embedding") else owner, name)
    return Step(
        f"{name} on float64 [16, 8]",
        functools.partial(getattr(ours, name), *our_arguments),
        {peer: {name: functools.partial(theirs, *arguments)}},
        (our_arguments[0], arguments[0]),
    )
