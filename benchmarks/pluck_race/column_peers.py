"""The idioms of Polars and OpenCV, which work on single columns and small tables."""

import math
import os
from collections.abc import Iterator

import numpy as np

from pluck_race.idiom import Idiom
from pluck_race.limits import output_like
from pluck_race.workloads import Array, Inputs


def polars_idioms(inputs: Inputs, expected: Array, threads: int) -> Iterator[Idiom]:
    """Inputs are converted beforehand, so masks are already bitmaps."""
    # Polars reads this once, on import. The race starts with its smallest thread count, so
    # Polars keeps that one, and never has more threads than the others.
    os.environ["POLARS_MAX_THREADS"] = str(threads)
    import polars as pl

    if inputs.data.ndim != 1 or inputs.selector.ndim == 0:
        return
    column = pl.Series(inputs.data)
    selector = pl.Series(inputs.selector.reshape(-1))
    if inputs.operator == "compress":
        yield Idiom("filter", lambda: column.filter(selector))
    elif inputs.operator == "gather":
        own_type = selector.cast(pl.get_index_type())
        yield Idiom("gather", lambda: column.gather(own_type))
    elif inputs.operator == "nonzero" and inputs.data.dtype == bool:
        # Its positions have 32 bits, and the answer has 64.
        yield Idiom("arg_true", lambda: column.arg_true().cast(pl.Int64))


def opencv_idioms(inputs: Inputs, expected: Array, threads: int) -> Iterator[Idiom]:
    """The table is padded beforehand to the 256 entries that LUT needs."""
    data, indices = inputs.data, inputs.selector
    # LUT only copies, so any type of the right size will do.
    stand_in = {1: "u1", 2: "u2", 4: "i4", 8: "f8"}.get(data.itemsize)
    if inputs.operator != "gather" or indices.dtype != np.uint8 or data.ndim != 1 or not stand_in:
        return
    import cv2

    cv2.setNumThreads(threads)
    table = np.zeros(256, stand_in)
    table[: len(data)] = data[:256].view(stand_in)
    # It shares out the rows of an image among its threads.
    image = indices.reshape(-1, math.gcd(indices.size, 16384))
    out = output_like(expected).view(stand_in).reshape(image.shape)

    def values(result: Array) -> Array:
        return result.view(data.dtype)

    yield Idiom("LUT", lambda: cv2.LUT(image, table), to_numpy=values)
    yield Idiom("LUT dst=", lambda: cv2.LUT(image, table, out), True, values)
