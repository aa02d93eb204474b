"""masked_scatter: updates for the rows of the data that a mask selects."""

from collections.abc import Callable
from typing import Any

import numpy as np

import pluck
from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.operators._scatters import Destination, ScatterCall, Writers
from pluck_race.workloads import Workload


def draw(dice: Dice) -> Call:
    to = Destination(dice, reduces=False, has_axis=False)
    shape, rank = to.data.shape, dice.choose((to.depth, to.data.ndim))
    mask = dice.tensor("mask", shape[:rank], dice.hits(), plain=0.8)
    return to.finish(MaskedScatter, mask, [int(mask.sum()), *shape[rank:]])


def build(w: Workload) -> Call:
    mask = w.make_mask(w.shape)
    return MaskedScatter.listed(w, mask, (int(mask.sum()),))


class MaskedScatter(ScatterCall):
    def for_pluck(self) -> Callable[[], Any]:
        function, data, mask, updates = pluck.masked_scatter, self.data, self.selector, self.updates
        out = data if self.in_place else None
        return lambda: function(data, mask, updates, out=out)

    def numpy_writers(self, put: Any) -> Writers:
        mask, updates = self.selector, self.updates
        rows = (-1, *self.start.shape[mask.ndim :])
        writers: Writers = {
            "nonzero, indexing": lambda to: put(
                to.reshape(rows), mask.ravel().nonzero()[0], updates
            )
        }
        if mask.ndim == self.start.ndim and updates.ndim == 0:
            writers["putmask"] = lambda to: np.putmask(to, mask, updates)
            writers["copyto"] = lambda to: np.copyto(to, updates, where=mask)
        elif mask.ndim == self.start.ndim:
            writers["place"] = lambda to: np.place(to, mask, updates)
        return writers

    def torch_writers(self, selector: Any, updates: Any) -> Writers:
        rows = (-1, *self.start.shape[selector.dim() :])
        wide = selector.reshape(*selector.shape, *[1] * (len(rows) - 1))
        writers: Writers = {"index_put_": lambda to: to.index_put_((selector,), updates)}
        if updates.dim() == 0:
            writers["masked_fill_"] = lambda to: to.masked_fill_(wide, updates)
        else:
            writers["masked_scatter_"] = lambda to: to.masked_scatter_(wide, updates)
            writers["nonzero, index_copy_"] = lambda to: to.view(rows).index_copy_(
                0, selector.reshape(-1).nonzero().view(-1), updates
            )
        return writers
