"""Moves a model's selection nodes into pluck's domain: move_nodes.py IN.onnx OUT.onnx"""

import sys
from collections.abc import Mapping

import onnx

OPERATORS = {"Compress", "Gather", "GatherElements", "GatherND", "NonZero"}
DOMAIN = "pluck"


def _suits_pluck(node: onnx.NodeProto, types: Mapping[str, onnx.TypeProto]) -> bool:
    """Not strings, nor an unknown rank, which a custom operator cannot see."""
    if node.domain not in ("", "ai.onnx") or node.op_type not in OPERATORS:
        return False
    if not all(name in types and types[name].tensor_type.HasField("shape") for name in node.input):
        return False
    element: int = types[node.input[0]].tensor_type.elem_type
    return 0 < element <= onnx.TensorProto.FLOAT4E2M1 and element != onnx.TensorProto.STRING


def move_nodes(original: onnx.ModelProto) -> onnx.ModelProto:
    """A copy with the nodes moved. Subgraphs stay as they are.

    So does arithmetic on shapes and constants, which onnxruntime folds away.
    """
    model = onnx.shape_inference.infer_shapes(original, data_prop=True)
    graph = model.graph
    types = {value.name: value.type for value in (*graph.input, *graph.value_info, *graph.output)}
    types |= {
        t.name: onnx.helper.make_tensor_type_proto(t.data_type, t.dims) for t in graph.initializer
    }
    foldable = {"", *(tensor.name for tensor in graph.initializer)}
    for node in graph.node:
        if node.op_type in ("Shape", "Size") or foldable.issuperset(node.input):
            foldable.update(node.output)
        elif _suits_pluck(node, types):
            node.domain = DOMAIN
    if all(opset.domain != DOMAIN for opset in model.opset_import):
        model.opset_import.append(onnx.helper.make_opsetid(DOMAIN, 1))
    return model


def moved(model: onnx.ModelProto) -> list[str]:
    return [node.op_type for node in model.graph.node if node.domain == DOMAIN]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    result = move_nodes(onnx.load(sys.argv[1]))
    onnx.save(result, sys.argv[2])
    print("moved:", *moved(result))
