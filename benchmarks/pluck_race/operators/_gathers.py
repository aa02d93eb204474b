"""Idioms that gather_elements and gather_nd share in the main suite."""

from typing import Any

from pluck_race.arithmetic import row_numbers
from pluck_race.idiom import Array, Idiom, Idioms


def numpy_rows(data: Array, at: tuple[Array, ...], out: Array) -> Idioms:
    """data[at], by computing the number of each row."""
    table, shape = data.reshape(-1, *data.shape[len(at) :]), data.shape
    yield Idiom("row numbers, take", lambda: table.take(row_numbers(at, shape), 0))
    yield Idiom(
        "row numbers, take out=",
        lambda: table.take(row_numbers(at, shape), 0, out, "clip"),
        reuses_output=True,
    )


def torch_rows(data: Any, at: tuple[Any, ...], out: Any) -> Idioms:
    """data[at], by computing the number of each row."""
    import torch

    table, shape = data.reshape(-1, *data.shape[len(at) :]), data.shape
    to = out.reshape(-1, *table.shape[1:])
    yield Idiom(
        "row numbers, index_select",
        lambda: torch.index_select(table, 0, row_numbers(at, shape).reshape(-1)),
    )
    yield Idiom(
        "row numbers, index_select out=",
        lambda: torch.index_select(table, 0, row_numbers(at, shape).reshape(-1), out=to),
        reuses_output=True,
    )
