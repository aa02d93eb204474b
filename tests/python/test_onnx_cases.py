"""ONNX's own conformance cases, on every target. tests/checks/onnxruntime runs these."""

import warnings

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnx.backend.test.case.node import collect_testcases

import pluck


def with_reduction(function):
    return lambda *inputs, reduction=b"none", **attributes: function(
        *inputs, reduce=reduction.decode(), **attributes
    )


def best_of(function):
    return lambda x, axis=0, keepdims=1, select_last_index=0: function(
        x, axis, keepdims=bool(keepdims), last=bool(select_last_index)
    )


def top_k(x, k, axis=-1, **flags):
    return pluck.top_k(x, k.item(), axis, **{name: bool(flag) for name, flag in flags.items()})


OPERATORS = {
    "ArgMax": best_of(pluck.argmax),
    "ArgMin": best_of(pluck.argmin),
    "Compress": pluck.compress,
    "Gather": pluck.gather,
    "GatherElements": pluck.gather_elements,
    "GatherND": pluck.gather_nd,
    "NonZero": lambda x: pluck.nonzero(x, layout="onnx"),
    "Scatter": pluck.scatter_elements,  # Its name before opset 11.
    "ScatterElements": with_reduction(pluck.scatter_elements),
    "ScatterND": with_reduction(pluck.scatter_nd),
    "TopK": top_k,
}


@pytest.fixture(scope="module")
def cases():
    with warnings.catch_warnings():  # Those of other operators overflow on purpose.
        warnings.simplefilter("ignore")
        return collect_testcases(None)


@pytest.fixture(params=pluck.targets())
def target(request):
    before = pluck.get_target()
    pluck.set_target(request.param)
    yield
    pluck.set_target(before)


def as_array(value):
    return numpy_helper.to_array(value) if isinstance(value, TensorProto) else value


@pytest.mark.usefixtures("target")
@pytest.mark.parametrize("operator", OPERATORS)
def test_every_case(cases, operator):
    ours = [case for case in cases if [n.op_type for n in case.model.graph.node] == [operator]]
    assert ours, f"onnx has no case of {operator}"
    for case in ours:
        (node,) = case.model.graph.node
        attributes = {a.name: helper.get_attribute_value(a) for a in node.attribute}
        assert case.data_sets, case.name
        for inputs, outputs in case.data_sets:
            result = OPERATORS[operator](*map(as_array, inputs), **attributes)
            results = result if isinstance(result, tuple) else [result]
            for got, expected in zip(results, outputs, strict=True):
                np.testing.assert_array_equal(got, as_array(expected), case.name, strict=True)


@pytest.mark.usefixtures("target")
def test_unique_with_no_axis(cases):
    """pluck has no Unique of slices along an axis."""
    checked = 0
    for case in cases:
        node, *others = case.model.graph.node
        attributes = {a.name: a.i for a in node.attribute}
        if others or node.op_type != "Unique" or "axis" in attributes:
            continue
        for (x,), outputs in case.data_sets:
            wanted = {"return_index": True, "return_inverse": True, "return_counts": True}
            results = pluck.unique(as_array(x), sorted=bool(attributes.get("sorted", 1)), **wanted)
            for got, expected in zip(results[: len(outputs)], outputs, strict=True):
                np.testing.assert_array_equal(got.ravel(), as_array(expected), strict=True)
            checked += 1
    assert checked >= 2
