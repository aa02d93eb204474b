"""Tables from onnxruntime's and gguf's own quantisers. tests/checks/onnxruntime runs these."""

import gguf
import numpy as np
import onnxruntime as ort
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer

import pluck

RNG = np.random.default_rng(0)
IDS = RNG.integers(0, 51, (7, 9))


def check(table, expected):
    for target in pluck.targets():
        pluck.set_target(target)
        np.testing.assert_array_equal(
            pluck.gather_dequantize(table, IDS, dtype=expected.dtype), expected
        )
    pluck.set_target(pluck.targets()[0])


def model_of(node, tensors, dtype):
    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, IDS.shape)
    out = helper.make_tensor_value_info(
        "out", helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), None
    )
    weights = [numpy_helper.from_array(array, name) for name, array in tensors.items()]
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph([node], "test", [ids], [out], weights)
    return helper.make_model(graph, opset_imports=opsets, ir_version=10)


def run(model):
    return ort.InferenceSession(model.SerializeToString()).run(None, {"ids": IDS})[0]


@pytest.mark.parametrize("dtype", ["f4", "f2"])
@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("width", [128, 96, 77])
def test_onnxruntimes_quantiser(width, symmetric, dtype):
    floats = RNG.standard_normal((51, width)).astype(dtype)
    node = helper.make_node("Gather", ["table", "ids"], ["out"], name="lookup")
    quantizer = MatMulNBitsQuantizer(
        model_of(node, {"table": floats}, dtype),
        block_size=32,
        is_symmetric=symmetric,
        op_types_to_quantize=("Gather",),
        quant_axes=(("Gather", 1),),
    )
    quantizer.process()
    model = quantizer.model.model
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    codes, _, scales, *zeros = map(tensors.get, model.graph.node[0].input)
    table = pluck.QuantizedTable(
        np.frombuffer(codes.raw_data, "u1"),
        numpy_helper.to_array(scales),
        bits=4,
        block_size=32,
        zero_point=np.frombuffer(zeros[0].raw_data, "u1") if zeros else 0,
        signed=codes.data_type == TensorProto.INT4,
        width=width,
    )
    check(table, run(model))
    assert np.abs(pluck.gather_dequantize(table, IDS) - floats[IDS]).max() < 0.6


@pytest.mark.parametrize("has_zeros", [False, True])
@pytest.mark.parametrize("bits", [2, 4, 8])
def test_onnxruntimes_codes_in_bytes(bits, has_zeros):
    tensors = {
        "codes": RNG.integers(0, 256, (51, 96 * bits // 8), "u1"),
        "scales": RNG.standard_normal((51, 3), "f4"),
        **({"zeros": RNG.integers(0, 256, (51, -(-3 * bits // 8)), "u1")} if has_zeros else {}),
    }
    names = ["codes", "ids", *list(tensors)[1:]]
    options = {"bits": bits, "block_size": 32}
    node = helper.make_node(
        "GatherBlockQuantized", names, ["out"], domain="com.microsoft", **options
    )
    zero_point = tensors.get("zeros", 1 << bits - 1)
    table = pluck.QuantizedTable(
        tensors["codes"], tensors["scales"], zero_point=zero_point, **options
    )
    check(table, run(model_of(node, tensors, "f4")))


@pytest.mark.parametrize("name", ["Q8_0", "Q4_0"])
def test_a_gguf_file(name, tmp_path):
    kind = gguf.GGMLQuantizationType[name]
    rows = gguf.quantize(RNG.standard_normal((51, 160), "f4"), kind)
    writer = gguf.GGUFWriter(tmp_path / "table.gguf", "llama")
    writer.add_tensor("token_embd.weight", rows, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    (tensor,) = gguf.GGUFReader(tmp_path / "table.gguf").tensors
    check(
        pluck.QuantizedTable.from_ggml(tensor.data, tensor.tensor_type),
        gguf.dequantize(rows, kind)[IDS],
    )
