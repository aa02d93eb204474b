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


GGML_TYPES = ["Q4_0", "Q4_1", "Q5_0", "Q5_1", "Q8_0", "Q4_K", "Q5_K", "Q6_K", "IQ4_NL"]


def in_a_file(path, rows, kind, **options):
    writer = gguf.GGUFWriter(path / "table.gguf", "llama", **options)
    writer.add_tensor("token_embd.weight", rows, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    (tensor,) = gguf.GGUFReader(path / "table.gguf").tensors
    return tensor


def random_blocks(kind, *shape, width=1280):
    elements, size = gguf.GGML_QUANT_SIZES[kind]
    return RNG.integers(0, 256, (*shape, width // elements * size), "u1")


@pytest.mark.parametrize("name", GGML_TYPES)
def test_a_gguf_file_is_read_bit_for_bit(name, tmp_path):
    kind = gguf.GGMLQuantizationType[name]
    tensor = in_a_file(tmp_path, random_blocks(kind, 3, 17), kind)
    with np.errstate(all="ignore"):
        floats = gguf.dequantize(tensor.data, kind).reshape(51, -1)
        sums = 0 + floats[IDS[:, 0]] + floats[IDS[:, 1]]
    is_number = ~np.isnan(floats)
    for table in (
        pluck.QuantizedTable.from_ggml(tensor),
        pluck.QuantizedTable.from_ggml(tensor.data.reshape(51, -1), kind),
    ):
        check(table, floats[IDS])
        whole = pluck.gather_dequantize(table, np.arange(51))
        assert whole[is_number].tobytes() == floats[is_number].tobytes()
        np.testing.assert_array_equal(pluck.gather_reduce(table, IDS[:, :2]), sums)


@pytest.mark.parametrize("kind", [k for k in gguf.GGMLQuantizationType if k.name not in GGML_TYPES])
def test_any_other_ggml_type_is_refused_by_name(kind):
    with pytest.raises(ValueError, match=f"ggml type {kind.name} is not"):
        pluck.QuantizedTable.from_ggml(np.zeros((2, 144), "u1"), kind)


def test_a_tensor_that_would_be_misread_is_refused(tmp_path):
    kinds = gguf.GGMLQuantizationType
    rows = random_blocks(kinds.Q4_K, 2)
    with pytest.raises(ValueError, match="is Q4_K, not Q4_0"):
        pluck.QuantizedTable.from_ggml(in_a_file(tmp_path, rows, kinds.Q4_K), kinds.Q4_0)
    with pytest.raises(ValueError, match="byte order"):
        pluck.QuantizedTable.from_ggml(
            in_a_file(tmp_path, rows, kinds.Q4_K, endianess=gguf.GGUFEndian.BIG)
        )
    with pytest.raises(ValueError, match="F16 is not quantised"):
        pluck.QuantizedTable.from_ggml(in_a_file(tmp_path, np.ones((2, 32), "f2"), None))
