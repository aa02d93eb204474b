"""boolean_mask: one scan of a mask filters each column of a frame."""

from typing import Any

import numpy as np

import pluck
from pluck_race import peers
from pluck_race.call import Call, Step
from pluck_race.workloads import Workload


def build(w: Workload) -> Call:
    """The data's shape is [columns, rows]. With `mask=bits`, the one column's mask is a bitmap."""
    pl, rng = peers.polars(), np.random.default_rng(0)
    share, as_bits, rows = float(w.density), w.options["mask"] == "bits", w.shape[1]
    columns = list(rng.random(w.shape, np.dtype(w.dtype)))
    mask = rng.random(rows) < share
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
        f"{share:.0%} of {len(columns)} x {rows} {w.dtype}, by {w.options['mask']}",
        ours,
        {"numpy": {"flatnonzero, take": by_numpy}, "polars": {"filter": by_polars}},
    )
