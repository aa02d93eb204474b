"""Moves a model's selection nodes into pluck's domain. It needs no other part of pluck."""

import filecmp
import math
import shutil
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError
from onnx import external_data_helper

OPERATORS = {
    "Compress",
    "Gather",
    "GatherElements",
    "GatherND",
    "NonZero",
    "ScatterElements",
    "ScatterND",
}
DOMAIN = "pluck"
_REDUCTIONS = (b"none", b"add", b"mul", b"min", b"max")


def _is_selection(node: onnx.NodeProto) -> bool:
    return node.domain in ("", "ai.onnx") and node.op_type in OPERATORS


def _dims(tensor: onnx.TypeProto) -> list[int | None]:
    """None stands for a dimension that is not fixed."""
    return [d.dim_value if d.HasField("dim_value") else None for d in tensor.tensor_type.shape.dim]


def _difference(node: onnx.NodeProto, shapes: list[list[int | None]]) -> str | None:
    """How onnxruntime departs from ONNX on inputs of these shapes, if it does."""
    numbers = {attribute.name: attribute.i for attribute in node.attribute}
    data, picks = shapes[0], shapes[min(1, len(shapes) - 1)]
    if node.op_type == "NonZero" and not data:
        return "its input is a scalar"
    if node.op_type in ("GatherND", "ScatterND") and not (picks and picks[-1]):
        return "its index tuples may be empty"
    if node.op_type == "GatherND":
        batches = list(zip(data, picks, strict=False))[: numbers.get("batch_dims", 0)]
        if any(None not in pair and pair[0] != pair[1] for pair in batches):
            return "its inputs have unequal batches"
    if node.op_type == "Compress" and len(picks) == 1 and picks[0] is not None:
        sizes = data[numbers["axis"] :][:1] if "axis" in numbers else data
        if None not in sizes and picks[0] > math.prod(size or 0 for size in sizes):
            return "its condition is longer than its data"
    return None


def _obstacle(node: onnx.NodeProto, types: Mapping[str, onnx.TypeProto]) -> str | None:
    """Why a custom operator could not run the node as onnxruntime does, if it could not."""
    if not all(name in types and types[name].tensor_type.HasField("shape") for name in node.input):
        return "the rank of an input is unknown"
    element = types[node.input[0]].tensor_type.elem_type
    if element == onnx.TensorProto.STRING or not 0 < element <= onnx.TensorProto.FLOAT4E2M1:
        return f"its elements are {onnx.TensorProto.DataType.Name(element).lower()}"
    for attribute in node.attribute:
        if attribute.name == "reduction" and attribute.s not in _REDUCTIONS:
            return f"its reduction is {attribute.s.decode(errors='replace')}"
    return _difference(node, [_dims(types[name]) for name in node.input])


def _inner_nodes(nodes: Iterable[onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    """Those in the subgraphs of `nodes`, at any depth."""
    for attribute in (attribute for node in nodes for attribute in node.attribute):
        for graph in (attribute.g, *attribute.graphs):
            yield from graph.node
            yield from _inner_nodes(graph.node)


def move_nodes(
    original: onnx.ModelProto, left: Counter[tuple[str, str]] | None = None
) -> onnx.ModelProto:
    """A copy with the nodes moved. `left` counts the others, by operator and reason."""
    left = Counter() if left is None else left
    model = onnx.shape_inference.infer_shapes(original, data_prop=True)
    graph = model.graph
    types = {value.name: value.type for value in (*graph.input, *graph.value_info, *graph.output)}
    types |= {
        t.name: onnx.helper.make_tensor_type_proto(t.data_type, t.dims) for t in graph.initializer
    }
    foldable = {"", *(tensor.name for tensor in graph.initializer)}
    for node in graph.node:
        folds = node.op_type in ("Shape", "Size") or foldable.issuperset(node.input)
        if folds:
            foldable.update(node.output)
        if not _is_selection(node):
            continue
        reason = "it works on shapes or constants alone" if folds else _obstacle(node, types)
        if reason is None:
            node.domain = DOMAIN
        else:
            left[node.op_type, reason] += 1
    in_functions = [node for function in model.functions for node in function.node]
    for node in filter(_is_selection, (*in_functions, *_inner_nodes((*graph.node, *in_functions)))):
        left[node.op_type, "it is in a subgraph or a function"] += 1
    if all(opset.domain != DOMAIN for opset in model.opset_import):
        model.opset_import.append(onnx.helper.make_opsetid(DOMAIN, 1))
    return model


def moved(model: onnx.ModelProto) -> list[str]:
    return [node.op_type for node in model.graph.node if node.domain == DOMAIN]


def _copy_weights(model: onnx.ModelProto, source: Path, target: Path) -> None:
    """External weights must be in the model's own folder, or below it."""
    tensors = external_data_helper._get_all_tensors(model)
    names = {e.value for t in tensors for e in t.external_data if e.key == "location"}
    for name in sorted(names):
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise ValueError(f"the weights {name} are outside the model's folder")
        old, new = source / name, target / name
        if not new.exists():
            new.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(old, new)
        elif not filecmp.cmp(old, new):
            raise ValueError(f"the weights would replace {new}, which is another file")


def main(source: Path, target: Path) -> None:
    left: Counter[tuple[str, str]] = Counter()
    try:
        original = onnx.load(source, load_external_data=False)
    except DecodeError as error:
        raise ValueError(f"{source} is not an ONNX model: {error}") from None
    if not original.HasField("graph"):
        raise ValueError(f"{source} is not an ONNX model: it has no graph")
    model = move_nodes(original, left)
    _copy_weights(model, source.parent, target.parent)
    onnx.save(model, target)
    print("moved:", *moved(model))
    for (operator, reason), count in sorted(left.items()):
        print(f"left {count} {operator}: {reason}")


def run_command() -> None:
    if len(sys.argv) != 3:
        sys.exit("usage: python -m pluck.onnxruntime IN.onnx OUT.onnx")
    try:
        main(Path(sys.argv[1]), Path(sys.argv[2]))
    except (OSError, ValueError) as error:
        sys.exit(f"move_nodes: {error}")


if __name__ == "__main__":
    run_command()
