"""What the scatters share."""

import abc
import dataclasses
import functools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from pluck_race import generator, peers
from pluck_race.call import Call
from pluck_race.dice import Dice, Shape
from pluck_race.idiom import Array, Idiom, Idioms
from pluck_race.workloads import Workload

UFUNCS: dict[str, np.ufunc] = {
    "add": np.add,
    "mul": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
}
_TORCH_REDUCTIONS = {"add": "sum", "mul": "prod", "min": "amin", "max": "amax"}
# Idioms by name. Each updates, in place, the destination that it is given.
Writers = dict[str, Callable[[Any], object]]


@dataclasses.dataclass
class ScatterCall(Call):
    description: str
    start: Array  # The data before the call. Nothing writes to this array.
    selector: Array  # The indices or the mask.
    updates: Array
    axis: int = 0
    reduce: str = "none"
    in_place: bool = True
    negative: bool = False  # Whether some indices may count from the end.
    mode: str = "error"

    @classmethod
    def listed(cls, w: Workload, selector: Array, picked: tuple[int, ...]) -> Call:
        """The call for a row of workloads.txt. `picked` is the shape of the updates."""
        data, updates = (generator.small_numbers(s).astype(w.dtype) for s in (w.shape, picked))
        reduce = w.options.get("reduce", "none")
        description = f"{reduce} {list(picked)} into {list(w.shape)}"
        return cls(description, data, selector, updates, int(w.axis), reduce)

    @functools.cached_property
    def data(self) -> Array:
        """The data that every contender is given. In place, they all write to this one array."""
        return self.start.copy() if self.in_place else self.start

    def reset(self) -> None:
        if self.in_place:
            self.data[...] = self.start

    def key(self, selector: Array) -> tuple[Any, ...]:
        """NumPy's index for the elements that the call writes."""
        return (*[slice(None)] * self.axis, selector)

    def on_axis(self, function: Any) -> Callable[[], Any]:
        """`for_pluck`, for a function that takes an axis."""
        data, selector, updates = self.data, self.selector, self.updates
        axis, reduce, mode = self.axis, self.reduce, self.mode
        out = data if self.in_place else None
        return lambda: function(data, selector, updates, axis, reduce=reduce, mode=mode, out=out)

    def answer(self) -> Array:
        """The result of a serial loop over flat positions."""
        selector, size = self.selector, self.start.shape[self.axis]
        if self.mode != "error":
            selector = selector.astype(np.int64)
            selector = selector.clip(0, size - 1) if self.mode == "clip" else selector % size
        positions = np.arange(self.start.size).reshape(self.start.shape)[self.key(selector)]
        updates = np.broadcast_to(self.updates, positions.shape).ravel()
        result = self.start.copy()
        if self.reduce == "none":
            result.reshape(-1)[positions.ravel()] = updates
        else:
            UFUNCS[self.reduce].at(result.reshape(-1), positions.ravel(), updates)
        return result

    def in_range(self, indices: Any, wraps_negatives: bool) -> Any:
        """Applies the mode to the indices, as part of a peer's work."""
        if self.mode == "clip":
            return indices.clip(0, self.start.shape[self.axis] - 1)
        if self.mode == "wrap" or (self.negative and not wraps_negatives):
            return indices % self.start.shape[self.axis]
        return indices

    def _idiom(
        self, name: str, write: Callable[[Any], object], data: Any, copy: Callable[[], Any]
    ) -> Idiom:
        def in_place() -> Any:
            write(data)
            return data

        def on_a_copy() -> Any:
            result = copy()
            write(result)
            return result

        return Idiom(name, in_place if self.in_place else on_a_copy)

    @abc.abstractmethod
    def numpy_writers(self, put: Any) -> Writers:
        """The idioms besides indexing. `put(array, index, updates)` applies the reduction."""

    def numpy_idioms(self) -> Idioms:
        put: Any = np.ndarray.__setitem__ if self.reduce == "none" else UFUNCS[self.reduce].at
        selector, updates, key = self.selector, self.updates, self.key(self.selector)
        index, before = key[0] if len(key) == 1 else key, key[:-1]
        writers: Writers = {"indexing": lambda to: put(to, index, updates)}
        if self.mode != "error":
            writers["indexing"] = lambda to: put(
                to, (*before, self.in_range(selector, True)), updates
            )
        for name, write in (writers | self.numpy_writers(put)).items():
            yield self._idiom(name, write, self.data, self.data.copy)

    def numpy_put(self) -> Writers:
        """ndarray.put, which can only assign to data of rank 1."""
        selector, updates = self.selector, self.updates
        mode: Any = "raise" if self.mode == "error" else self.mode
        applies = self.start.ndim == 1 and self.reduce == "none"
        return {"put": lambda to: to.put(selector, updates, mode)} if applies else {}

    @abc.abstractmethod
    def torch_writers(self, selector: Any, updates: Any) -> Writers: ...

    def torch_idioms(self) -> Idioms:
        import torch

        warnings.filterwarnings("ignore", "index_reduce.. is in beta")
        data, selector, updates = peers.tensors(self.data, self.selector, self.updates)

        def copy() -> Any:
            return data.clone(memory_format=torch.contiguous_format)

        for name, write in self.torch_writers(selector, updates).items():
            yield self._idiom(name, write, data, copy)

    def torch_by_elements(self, to: Any, index: Any, values: Any) -> object:
        if self.reduce == "add":
            return to.scatter_add_(self.axis, index, values)
        if self.reduce == "none":
            return to.scatter_(self.axis, index, values)
        return to.scatter_reduce_(self.axis, index, values, _TORCH_REDUCTIONS[self.reduce])

    def torch_by_rows(self, to: Any, index: Any, values: Any) -> object:
        if self.reduce == "add":
            return to.index_add_(self.axis, index, values)
        if self.reduce == "none":
            return to.index_copy_(self.axis, index, values)
        return to.index_reduce_(self.axis, index, values, _TORCH_REDUCTIONS[self.reduce])

    def torch_row_writers(
        self,
        updates: Any,
        picks: Shape,
        depth: int,
        rows: Callable[[], Any],
        key: Callable[[], Any],
    ) -> Writers:
        """The idioms that write whole rows. `depth` axes select a row.

        `picks` is the shape of the rows' numbers, which `rows` computes. `key` computes the index
        for index_put_.
        """
        axis, reduce = self.axis, self.reduce
        before, after = self.start.shape[:axis], self.start.shape[axis + depth :]
        values = updates.expand(*before, *picks, *after).reshape(*before, -1, *after)
        table, column = (*before, -1, *after), (*[1] * axis, -1, *[1] * len(after))
        writers: Writers = {
            "index_add_ and its kin": lambda to: self.torch_by_rows(to.view(table), rows(), values),
            "scatter_": lambda to: self.torch_by_elements(
                to.view(table), rows().view(column).expand(values.shape), values
            ),
        }
        if reduce in ("none", "add") and axis == 0 and self.mode == "error":
            writers["index_put_"] = lambda to: to.index_put_(key(), updates, reduce == "add")
        if updates.dim() == 0 and reduce == "none":
            writers["index_fill_"] = lambda to: to.view(table).index_fill_(axis, rows(), updates)
        return writers

    def onnxruntime_node(self, operator: str, indices: Array, **attributes: int) -> Idioms:
        """The node's output is bound to its input, so that onnxruntime does not copy the data."""
        if self.in_place and self.mode == "error":
            node = peers.node(operator, list("diu"), reduction=self.reduce, **attributes)
            indices, updates = (
                np.ascontiguousarray(indices, np.int64),
                np.ascontiguousarray(self.updates),
            )
            yield peers.bound_node(node, {"d": self.data, "i": indices, "u": updates}, self.data)


class Destination:
    """The first choices of a random scatter. The operator draws a selector and calls `finish`."""

    def __init__(self, dice: Dice, *, reduces: bool = True, has_axis: bool = True) -> None:
        self.dice, self.in_place = dice, dice.noted("in place", (True, True, False))
        self.data = dice.data(plain=1 if self.in_place else 0.7)
        orders = () if self.data.dtype.kind == "c" else ("min", "max")
        reductions = ("none", "none", "add", "add", "add", "mul", *orders)
        self.reduce = dice.noted("reduce", reductions) if reduces else "none"
        self.axis = dice.noted("axis", range(self.data.ndim)) if has_axis else 0
        # How many axes tuples or a mask cover. Every scatter draws it, whether it uses it or not.
        self.depth = dice.choose(range(self.data.ndim)) + 1

    def finish(
        self, kind: type[ScatterCall], selector: Array, picked: Shape, **options: Any
    ) -> Call:
        """Draws updates for the shape `picked`, and makes the call."""
        dice, data, reduce = self.dice, self.data, self.reduce
        # Products of these values neither overflow nor vanish, however often a call is repeated.
        choices = np.array([-1, 1] if reduce == "mul" else [0, 1, 2]).astype(data.dtype)
        if dice.noted("one update", (*[False] * 5, True)) or 0 in picked:
            updates = np.array(choices[1])
        else:
            updates = dice.tensor(
                "updates", picked, lambda s: dice.rng.choice(choices, s), plain=0.8
            )
        options |= {"axis": self.axis, "reduce": reduce, "in_place": self.in_place}
        return kind(dice.description(), data, selector, updates, **options)
