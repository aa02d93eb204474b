"""scatter: updates for the slices of the data at some indices along an axis."""

from collections.abc import Callable
from typing import Any

import pluck
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.idiom import Idioms
from pluck_race.operators._scatters import Destination, ScatterCall, Writers
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    to = Destination(dice)
    shape, axis = to.data.shape, to.axis
    mode = dice.noted("mode", (*["error"] * 6, "clip", "wrap"))
    indices, negative = dice.indices(dice.picks(shape[axis], to.data), [shape[axis]], mode)
    picked = [*shape[:axis], *indices.shape, *shape[axis + 1 :]]
    return to.finish(Scatter, indices, picked, negative=negative, mode=mode)


def build(w: Workload) -> Call:
    axis = int(w.axis)
    return Scatter.listed(w, w.make_indices(), w.shape[:axis] + w.index_shape + w.shape[axis + 1 :])


class Scatter(ScatterCall):
    def for_pluck(self) -> Callable[[], Any]:
        return self.on_axis(pluck.scatter)

    def numpy_writers(self, put: Any) -> Writers:
        return self.numpy_put()

    def torch_writers(self, selector: Any, updates: Any) -> Writers:
        def rows() -> Any:
            return self.in_range(selector.long(), False).reshape(-1)

        return self.torch_row_writers(updates, selector.shape, 1, rows, lambda: (selector.long(),))

    def onnxruntime_idioms(self) -> Idioms:
        return self.onnxruntime_node("ScatterND", self.selector[..., None])
