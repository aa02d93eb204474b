"""What every operator needs to call the peers. Each peer gets as many threads as pluck has."""

import importlib.metadata
import importlib.util
import math
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import pluck
from pluck_race import ggml
from pluck_race.idiom import Array, Idiom, Idioms

# The module and the package of each peer whose own name is neither.
_PACKAGES = {"opencv": ("cv2", "opencv-python-headless"), "two_passes": ("torch", "torch")}


def version(peer: str) -> str | None:
    """None if the peer is not installed."""
    if peer == "ggml":
        return ggml.version()
    if peer in ("contiguous", "unfused"):
        return pluck.__version__
    module, package = _PACKAGES.get(peer, (peer, peer))
    return importlib.metadata.version(package) if importlib.util.find_spec(module) else None


def prepare(peer: str, gradients: bool = False) -> None:
    """Sets the peer's number of threads. Without `gradients`, PyTorch stops recording them."""
    threads = pluck.get_num_threads()
    if peer == "torch":
        import torch

        torch.set_num_threads(threads)
        torch.set_grad_enabled(gradients)
    elif peer == "pyarrow":
        importlib.import_module("pyarrow").set_cpu_count(threads)
    elif peer == "opencv":
        importlib.import_module("cv2").setNumThreads(threads)


def polars() -> Any:
    """Imports Polars, which reads its number of threads only at the first import.

    The race starts with its smallest thread count, so Polars never has more than the others.
    """
    os.environ["POLARS_MAX_THREADS"] = str(pluck.get_num_threads())
    return importlib.import_module("polars")


def pandas() -> Any:
    return importlib.import_module("pandas")


def tensors(*arrays: Array) -> list[Any]:
    """PyTorch tensors that share the arrays' memory."""
    import torch

    with warnings.catch_warnings(action="ignore"):  # Read-only arrays are only read.
        return [
            torch.from_numpy(a.view(np.int16)).view(torch.bfloat16)
            if a.dtype.name == "bfloat16"
            else torch.from_numpy(a)
            for a in arrays
        ]


def arrow_rows(data: Array, axis: int) -> tuple[Any, Callable[[Any], Array]] | None:
    """The slices along the axis as an Arrow column, and a function that reads a result's values.

    None unless each slice is contiguous.
    """
    import pyarrow as pa

    if math.prod(data.shape[:axis]) != 1:
        return None
    rows = data.shape[axis]
    column = pa.Array.from_buffers(pa.binary(data.nbytes // rows), rows, [None, pa.py_buffer(data)])

    def values(result: Any) -> Array:
        return np.frombuffer(result.buffers()[1], data.dtype, len(result) * (data.size // rows))

    return pa.array(data) if data.ndim == 1 else column, values


def node(operator: str, inputs: Sequence[str], output: str = "out", /, **attributes: Any) -> Any:
    from onnx import helper

    return helper.make_node(operator, inputs, [output], **attributes)


def model(
    nodes: list[Any],
    feeds: dict[str, Array],
    out: Array | dict[str, Array],
    *,
    opset: int = 13,
    **constants: Array,
) -> bytes:
    """A serialised ONNX model. Its outputs have the dtypes of `out`, and a lone one is "out"."""
    from onnx import helper, numpy_helper

    def value(name: str, array: Array, shape: Any) -> Any:
        return helper.make_tensor_value_info(
            name, helper.np_dtype_to_tensor_dtype(array.dtype), shape
        )

    inputs = [value(name, array, array.shape) for name, array in feeds.items()]
    initializers = [numpy_helper.from_array(array, name) for name, array in constants.items()]
    named = out if isinstance(out, dict) else {"out": out}
    outputs = [value(name, array, None) for name, array in named.items()]
    graph = helper.make_graph(nodes, "race", inputs, outputs, initializers)
    opsets = [helper.make_opsetid("", opset)]
    opsets += [helper.make_opsetid(node.domain, 1) for node in nodes if node.domain]
    made = helper.make_model(graph, opset_imports=opsets, ir_version=8 if opset <= 18 else 10)
    return bytes(made.SerializeToString())


def _plain_session(model: bytes) -> Any:
    import onnxruntime as ort

    options = ort.SessionOptions()
    options.intra_op_num_threads = pluck.get_num_threads()
    options.log_severity_level = 4
    return ort.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _session(model: bytes, feeds: dict[str, Array], out: Array) -> tuple[Any, Any]:
    """An onnxruntime session, and an I/O binding to the arrays. The caller keeps them alive."""
    session = _plain_session(model)
    binding = session.io_binding()
    for name, array in feeds.items():
        binding.bind_cpu_input(name, array)
    binding.bind_output("out", "cpu", 0, out.dtype, out.shape, out.ctypes.data)
    return session, binding


def bound_node(node: Any, feeds: dict[str, Array], out: Array) -> Idiom:
    """onnxruntime on one node, whose inputs and output are bound to these arrays."""
    session, binding = _session(model([node], feeds, out, opset=21), feeds, out)

    def run(alive: object = feeds) -> Array:
        session.run_with_iobinding(binding)
        return out

    return Idiom(node.op_type, run)


def onnxruntime_idioms(model: bytes, feeds: dict[str, Array], out: Array) -> Idioms:
    session, binding = _session(model, feeds, out)
    yield Idiom("run", lambda: session.run(None, feeds)[0])
    yield Idiom("I/O binding", lambda: session.run_with_iobinding(binding), True, lambda _: out)


def onnxruntime_results(model: bytes, feeds: dict[str, Array]) -> Callable[[], tuple[Array, ...]]:
    session = _plain_session(model)
    return lambda: tuple(session.run(None, feeds))


def _request(model: bytes, feeds: dict[str, Array]) -> Any:
    """It points into the feeds without owning them, so the caller keeps them alive."""
    # Without this package OpenVINO sends no usage statistics when it is imported.
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    import openvino as ov

    core = ov.Core()
    settings = {
        "INFERENCE_NUM_THREADS": pluck.get_num_threads(),
        "PERFORMANCE_HINT": "LATENCY",
        "EXECUTION_MODE_HINT": "ACCURACY",
        "ENABLE_CPU_PINNING": False,
    }
    request = core.compile_model(core.read_model(model), "CPU", settings).create_infer_request()
    for name, array in feeds.items():
        request.set_tensor(name, ov.Tensor(array, shared_memory=array.ndim > 0))
    return request


def openvino_results(model: bytes, feeds: dict[str, Array]) -> Callable[[], tuple[Array, ...]]:
    request = _request(model, feeds)

    def infer(alive: object = feeds) -> tuple[Array, ...]:
        return tuple(request.infer(share_outputs=True).values())

    return infer


def openvino_idioms(model: bytes, feeds: dict[str, Array]) -> Idioms:
    request = _request(model, feeds)

    def infer(alive: object = feeds) -> object:
        return request.infer(share_outputs=True)[0]

    yield Idiom("shared tensors", infer, reuses_output=True)
