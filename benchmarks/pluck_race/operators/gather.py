"""NumPy's idioms for a random call. What follows from the shapes alone is prepared beforehand."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pluck_race.arithmetic import row_numbers, split_positions
from pluck_race.call import COMPARISONS, Call
from pluck_race.idiom import Idiom
from pluck_race.workloads import Array


def idioms(call: Call) -> Iterator[Idiom]:
    by_operator = {
        "gather": _gather,
        "gather_elements": _gather_elements,
        "gather_nd": _gather_nd,
        "compress": _compress,
    }
    return by_operator.get(call.operator, _hits)(call)


def _from_start(call: Call, indices: Array, sizes: Any) -> Array:
    """Indices that are fit for arithmetic: wide, and not negative."""
    wide = indices.astype(np.intp, copy=False)
    return wide + (wide < 0) * sizes if call.negative else wide


def _gather(call: Call) -> Iterator[Idiom]:
    data, indices, axis = call.data, call.selector, call.axis
    size, before = data.shape[axis], (slice(None),) * axis
    grid, shape = call.outer_grid()
    mode: Any = {"error": "raise", "fill": "wrap"}.get(call.mode, call.mode)

    def inside() -> Any:
        if call.mode == "error":
            return indices
        wide = indices.astype(np.intp, copy=False)
        return wide.clip(0, size - 1) if call.mode == "clip" else wide - wide // size * size

    def idiom(name: str, pick: Callable[[], Any]) -> Idiom:
        def fill() -> Any:
            result, outside = pick(), indices >= size
            if call.batch_dims:
                result[np.broadcast_to(outside.reshape(shape), result.shape[: len(shape)])] = 0
            else:
                result[(*before, outside)] = 0
            return result

        return Idiom(name, fill if call.mode == "fill" else pick)

    if not call.batch_dims:
        key = (*before, indices)
        yield idiom("take", lambda: data.take(indices, axis, None, mode))
        if call.mode == "error":
            yield idiom("indexing", lambda: data[key])
        else:
            yield idiom("bound, take", lambda: data.take(inside(), axis))
            yield idiom("bound, indexing", lambda: data[(*before, inside())])
        return

    starts = row_numbers(grid, data.shape) * size
    table_shape = (-1, *data.shape[axis + 1 :])

    def by_rows() -> Array:
        rows = starts + _from_start(call, inside(), size).reshape(shape)
        return np.asarray(data.reshape(table_shape).take(rows, 0))

    def by_batches() -> Array:
        result = np.empty(call.expected.shape, data.dtype)
        for at in np.ndindex(data.shape[: call.batch_dims]):
            result[at] = data[at].take(indices[at], axis - call.batch_dims, None, mode)
        return result

    yield idiom("indexing", lambda: data[(*grid, inside().reshape(shape))])
    yield idiom("row numbers, take", by_rows)
    if call.expected.size > 1000 * np.prod(data.shape[: call.batch_dims]):
        yield idiom("take for each batch", by_batches)


def _gather_elements(call: Call) -> Iterator[Idiom]:
    data, indices, axis = call.data, call.selector, call.axis
    yield Idiom("take_along_axis", lambda: np.take_along_axis(data, indices, axis))
    if data.ndim == 1:
        yield Idiom("take", lambda: data.take(indices))
        yield Idiom("indexing", lambda: data[indices])
        return
    grid = list(np.indices(indices.shape, sparse=True))
    grid[axis] = np.zeros((), np.intp)
    starts = row_numbers(grid, data.shape)
    size, step = data.shape[axis], int(np.prod(data.shape[axis + 1 :]))

    def by_positions() -> Any:
        wide = _from_start(call, indices, size)
        return data.take(starts + (wide if step == 1 else wide * step))

    yield Idiom("flat positions, take", by_positions)


def _gather_nd(call: Call) -> Iterator[Idiom]:
    data, indices, grid = call.data, call.selector, call.batch_grid()
    depth = call.batch_dims + indices.shape[-1]
    sizes, table_shape = np.array(data.shape[call.batch_dims : depth]), (-1, *data.shape[depth:])
    parts = range(indices.shape[-1])
    key = (*grid, *(indices[..., k] for k in parts))

    def by_rows() -> Any:
        wide = _from_start(call, indices, sizes)
        rows = row_numbers([*grid, *(wide[..., k] for k in parts)], data.shape)
        return data.reshape(table_shape).take(rows, 0)

    yield Idiom("indexing", lambda: data[key])
    yield Idiom("row numbers, take", by_rows)
    if depth == 1:
        yield Idiom("take", lambda: data.take(key[0], 0))


def _compress(call: Call) -> Iterator[Idiom]:
    data, mask, axis = call.data, call.selector, call.axis
    key = (*[slice(None)] * (axis or 0), mask)
    yield Idiom("indexing", lambda: data[key])
    yield Idiom("compress", lambda: data.compress(mask.ravel(), axis))
    yield Idiom("nonzero, take", lambda: data.take(mask.ravel().nonzero()[0], axis))


def _hits(call: Call) -> Iterator[Idiom]:
    data, compare, value = call.data, COMPARISONS[call.comparison], call.value
    sources: dict[str, Callable[[], Any]] = {}
    if call.operator.endswith("nonzero"):
        sources[""] = lambda: data
    if data.dtype != bool:
        sources["mask, "] = lambda: compare(data, value)
    for prefix, mask in sources.items():
        for name, function in _uses_of_mask(call, mask).items():
            yield Idiom(prefix + name, function)
    if call.operator == "count_nonzero":
        yield Idiom("count_nonzero alone", lambda: np.count_nonzero(data))
    elif (call.operator, call.layout) == ("nonzero", "numpy"):
        yield Idiom("nonzero method", lambda: data.nonzero())


def _uses_of_mask(call: Call, mask: Callable[[], Any]) -> dict[str, Callable[[], Any]]:
    data = call.data

    def flat() -> Any:
        return mask().ravel().nonzero()[0]

    if call.operator.startswith("count"):
        return {"count_nonzero": lambda: np.count_nonzero(mask())}
    if call.operator == "compress_where":
        return {"indexing": lambda: data[mask()], "nonzero, take": lambda: data.take(flat())}
    if call.layout == "flat":
        return {"flat": flat}
    if call.layout == "numpy":
        return {
            "nonzero": lambda: mask().nonzero(),
            "flat, divide": lambda: split_positions(flat(), data.shape),
        }
    if data.ndim == 1:
        shape = (-1, 1) if call.layout == "torch" else (1, -1)
        return {"nonzero": lambda: mask().nonzero()[0].reshape(shape)}
    join: Any = np.column_stack if call.layout == "torch" else np.array
    return {
        "nonzero": lambda: join(mask().nonzero()),
        "flat, divide": lambda: join(split_positions(flat(), data.shape)),
    }
