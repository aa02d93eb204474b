"""What top_k and argmax share: their inputs, and their nodes in ONNX."""

from typing import Any

import numpy as np

from pluck_race import peers
from pluck_race.dice import ORDERED_DTYPES, Dice, Shape
from pluck_race.idiom import Array, Idiom, Idioms
from pluck_race.workloads import Workload

# The dtypes that each peer ranks exactly.
_DTYPES = {
    "onnxruntime": ("float32", "float64", "int32", "int64"),
    "openvino": ("float32", "int32", "int8", "uint8"),
}


def _scores(rng: np.random.Generator, shape: Shape, dtype: Any, order: str, axis: int) -> Array:
    """Normal floats or uniform integers. Along the axis they are in the given order."""
    if order in ("constant", "tied"):
        return rng.integers(0, 1 if order == "constant" else 4, shape).astype(dtype)
    if np.dtype(dtype).kind in "iu":
        x = rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)
    else:
        x = rng.standard_normal(shape, np.float32)
    if order != "random":
        x.sort(axis)
    return np.ascontiguousarray(np.flip(x, axis) if order == "falling" else x, dtype)


def drawn_input(dice: Dice) -> tuple[Array, int]:
    """Rows of 8 elements or more, and their axis, which is most often the last."""
    size = dice.log_uniform(dice.SMALLEST, 4 * dice.LARGEST)
    length = dice.log_uniform(8, size)
    rows = size // length
    inner = dice.choose((1, 1, 1, 1, rows, dice.log_uniform(1, rows)))
    shape, dtype = [rows // inner, length, inner][: 2 + (inner > 1)], dice.choose(ORDERED_DTYPES)
    return dice.tensor("x", shape, lambda s: _scores(dice.rng, s, dtype, "random", 1), 0.8), 1


def listed_input(w: Workload) -> tuple[Array, str]:
    """The row's draw is the order along the axis. Also returns the start of a description."""
    if w.dtype == "bfloat16":
        import ml_dtypes  # noqa: F401
    axis = -1 if w.axis == "-" else int(w.axis)
    x = _scores(np.random.default_rng(0), w.shape, w.dtype, w.draw, axis)
    return x, f"{w.draw} {w.dtype}{list(w.shape)}; axis {w.axis}"


def graph_idioms(peer: str, nodes: list[Any], x: Array, outputs: Any, **constants: Array) -> Idioms:
    """Runs a graph on "x". `outputs` has an array like each of its results, by name."""
    if x.dtype.name not in _DTYPES[peer] or not x.flags.c_contiguous:
        return
    feeds = {"x": x}
    model = peers.model(nodes, feeds, outputs, opset=13, **constants)
    results = peers.onnxruntime_results if peer == "onnxruntime" else peers.openvino_results
    yield Idiom(nodes[-1].op_type, results(model, feeds))
