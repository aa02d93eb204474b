"""The idioms of onnxruntime and OpenVINO, which run a model of one operator."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from pluck_race.idiom import Idiom
from pluck_race.limits import output_like
from pluck_race.workloads import Array, Inputs

_OPERATORS = {
    "gather": ("Gather", "axis"),
    "gather_elements": ("GatherElements", "axis"),
    "gather_nd": ("GatherND", "batch_dims"),
    "compress": ("Compress", "axis"),
}


def bound_node(node: Any, feeds: dict[str, Array], out: Array, threads: int) -> Idiom:
    """onnxruntime on one node, whose inputs and whose output "out" are bound to these arrays."""
    import onnxruntime as ort
    from onnx import helper

    inputs = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
        for name, a in feeds.items()
    ]
    graph = helper.make_graph([node], "race", inputs, [helper.make_empty_tensor_value_info("out")])
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    session = ort.InferenceSession(model.SerializeToString(), options)
    binding = session.io_binding()
    for name, array in feeds.items():
        binding.bind_cpu_input(name, array)
    binding.bind_output("out", "cpu", 0, out.dtype, out.shape, out.ctypes.data)

    def run(alive: object = feeds) -> Array:
        session.run_with_iobinding(binding)
        return out

    return Idiom(node.op_type, run)


def _model(inputs: Inputs, expected: Array) -> tuple[bytes, dict[str, Array]]:
    """The serialised model, and what to feed it."""
    from onnx import helper, numpy_helper

    feeds = {"data": inputs.data}
    constants = []
    if inputs.operator == "nonzero":
        nodes = [helper.make_node("NonZero", ["data"], ["out"])]
    elif inputs.operator == "where":
        constants = [numpy_helper.from_array(np.array(inputs.threshold, inputs.data.dtype), "t")]
        nodes = [
            helper.make_node("Greater", ["data", "t"], ["mask"]),
            helper.make_node("NonZero", ["mask"], ["out"]),
        ]
    else:
        feeds["selector"] = np.array(inputs.selector, order="C")
        operator, attribute = _OPERATORS[inputs.operator]
        nodes = [helper.make_node(operator, list(feeds), ["out"])]
        nodes[0].attribute.append(helper.make_attribute(attribute, inputs.axis))
    graph = helper.make_graph(
        nodes,
        "race",
        [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for name, a in feeds.items()
        ],
        [
            helper.make_tensor_value_info(
                "out", helper.np_dtype_to_tensor_dtype(expected.dtype), None
            )
        ],
        constants,
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    return model.SerializeToString(), feeds


def onnxruntime_idioms(inputs: Inputs, expected: Array, threads: int) -> Iterator[Idiom]:
    import onnxruntime as ort

    model, feeds = _model(inputs, expected)
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    session = ort.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    yield Idiom("run", lambda: session.run(None, feeds)[0])

    binding, out = session.io_binding(), output_like(expected)
    for name, array in feeds.items():
        binding.bind_cpu_input(name, array)
    binding.bind_output("out", "cpu", 0, out.dtype, out.shape, out.ctypes.data)
    yield Idiom("I/O binding", lambda: session.run_with_iobinding(binding), True, lambda _: out)


def openvino_idioms(inputs: Inputs, expected: Array, threads: int) -> Iterator[Idiom]:
    # Without this package OpenVINO sends no usage statistics when it is imported.
    sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]
    import openvino as ov

    model, feeds = _model(inputs, expected)
    core = ov.Core()
    settings = {
        "INFERENCE_NUM_THREADS": threads,
        "PERFORMANCE_HINT": "LATENCY",
        "EXECUTION_MODE_HINT": "ACCURACY",
        "ENABLE_CPU_PINNING": False,
    }
    request = core.compile_model(core.read_model(model), "CPU", settings).create_infer_request()
    for name, array in feeds.items():
        request.set_tensor(name, ov.Tensor(array, shared_memory=array.ndim > 0))

    def infer(alive: object = feeds) -> object:
        """The request points into the feeds, but does not hold them."""
        return request.infer(share_outputs=True)[0]

    yield Idiom("shared tensors", infer, reuses_output=True)
