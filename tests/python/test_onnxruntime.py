"""The custom operators against onnxruntime's own. It needs PyPI, so .ci/run runs it."""

import doctest
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort
import pytest
from onnx import helper, numpy_helper

from pluck._move_nodes import main, move_nodes, moved
from pluck.onnxruntime import library_path

LIBRARY = library_path()
RNG = np.random.default_rng(0)
X = RNG.integers(0, 3, (1200, 900)).astype("f4")
ROWS = RNG.permutation(1200)[:, None]


def model_of(nodes, feeds):
    inputs = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
        for name, a in feeds.items()
    ]
    graph = helper.make_graph(nodes, "test", inputs, [helper.make_empty_tensor_value_info("y")])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)


def session_of(model):
    options = ort.SessionOptions()
    options.intra_op_num_threads = 2
    options.register_custom_ops_library(LIBRARY)
    return ort.InferenceSession(model.SerializeToString(), options)


@pytest.mark.parametrize(
    ("operator", "attributes", "inputs"),
    [
        ("Gather", {}, [X, RNG.integers(-1200, 1200, (30, 40))]),
        ("Gather", {"axis": -1}, [X.astype("f2"), np.array([5, 1], "i4")]),
        ("Gather", {"axis": 1}, [X.astype("i8"), np.array(7)]),
        ("GatherElements", {"axis": 1}, [X, X.astype("i8")]),
        ("GatherElements", {}, [X.astype("u1"), X.astype("i4")]),
        ("GatherND", {}, [X, RNG.integers(0, 900, (500, 2))]),
        ("GatherND", {"batch_dims": 1}, [X, RNG.integers(0, 900, (1200, 1))]),
        ("NonZero", {}, [X]),
        ("NonZero", {}, [X > 5]),
        ("Compress", {"axis": 1}, [X, X[0] > 0]),
        ("Compress", {}, [X, X.ravel() > 0]),
        ("ScatterElements", {"axis": -1}, [X, np.argsort(X), X + 1]),
        ("ScatterElements", {"reduction": "none"}, [X > 0, np.argsort(X, 0).astype("i4"), X > 1]),
        ("ScatterElements", {"axis": 1, "reduction": "add"}, [X, X.astype("i8"), X]),
        ("ScatterElements", {"reduction": "mul"}, [X, X[:9].astype("i4"), X[:9] + 1]),
        ("ScatterElements", {"reduction": "min"}, [X.astype("i8"), -ROWS, -ROWS]),
        ("ScatterND", {}, [X.astype("f2"), ROWS[:700], X[:700].astype("f2")]),
        ("ScatterND", {"reduction": "max"}, [X, ROWS, X]),
    ],
)
def test_equal_outputs_and_static_shapes(operator, attributes, inputs):
    feeds = dict(zip("abc", inputs, strict=False))
    model = model_of([helper.make_node(operator, list(feeds), ["y"], **attributes)], feeds)
    changed = move_nodes(model)
    assert moved(changed) == [operator]
    changed.graph.output[0].ClearField("type")  # So that pluck's inference must give it.
    changed.graph.ClearField("value_info")
    session = session_of(changed)
    (result,) = session.run(None, feeds)
    np.testing.assert_array_equal(result, session_of(model).run(None, feeds)[0], strict=True)
    if inputs[-1].ndim:
        inferred = session.get_outputs()[0].shape
        unknown = [known for n, known in zip(result.shape, inferred, strict=True) if n != known]
        assert all(str(known).startswith("pluck_unknown") for known in unknown)
        assert len(unknown) == (operator in ("NonZero", "Compress"))


def test_a_bad_index_gives_plucks_message():
    feeds = {"a": X, "b": np.array([1200])}
    session = session_of(
        move_nodes(model_of([helper.make_node("Gather", ["a", "b"], ["y"])], feeds))
    )
    with pytest.raises(Exception, match=r"index 1200 at position \[0\]"):
        session.run(None, feeds)


@pytest.mark.parametrize("index_type", ["i8", "i4"])
def test_scatter_nd_loses_no_addition(index_type):
    """onnxruntime's own does on two threads, so NumPy is the judge."""
    feeds = {"a": X[:5], "b": (ROWS % 5).astype(index_type), "c": X / 7}
    node = helper.make_node("ScatterND", list(feeds), ["y"], reduction="add", domain="pluck")
    model = model_of([node], feeds)
    model.opset_import.append(helper.make_opsetid("pluck", 1))
    expected = X[:5].copy()
    np.add.at(expected, feeds["b"][:, 0], feeds["c"])
    np.testing.assert_array_equal(session_of(model).run(None, feeds)[0], expected, strict=True)


@pytest.mark.parametrize(
    ("attributes", "index", "message"),
    [
        ({"reduction": "mean"}, 0, "not 'mean'"),
        ({}, 1200, "index 1200"),
        ({"reduction": 1}, 0, "reduction must be a string"),
    ],
)
def test_a_bad_scatter_gives_plucks_message(attributes, index, message):
    feeds = {"a": X, "b": np.array([[index]]), "c": X[:1]}
    node = helper.make_node("ScatterND", list(feeds), ["y"], domain="pluck", **attributes)
    model = model_of([node], feeds)
    model.opset_import.append(helper.make_opsetid("pluck", 1))
    with pytest.raises(Exception, match=message):
        session_of(model).run(None, feeds)


@pytest.mark.parametrize(
    ("operator", "outputs", "attributes", "message"),
    [
        ("ScatterElements", ["y", "z"], {}, "one output, not 2"),
        ("ScatterElements", ["y"], {"axis": "1"}, "axis must be an integer"),
        ("Gather", ["y"], {"axis": 1.0}, "axis must be an integer"),
        ("Gather", ["y"], {"axis": [1]}, "axis must be an integer"),
    ],
)
def test_a_malformed_node_is_refused(operator, outputs, attributes, message):
    feeds = {"a": X, "b": np.array([[0]]), **({} if operator == "Gather" else {"c": X[:1, :1]})}
    node = helper.make_node(operator, list(feeds), outputs, domain="pluck", **attributes)
    model = model_of([node], feeds)
    model.opset_import.append(helper.make_opsetid("pluck", 1))
    with pytest.raises(Exception, match=message):
        session_of(model)


def gather_twice():
    feeds = {"a": X, "b": np.array([7])}
    model = model_of([helper.make_node("Gather", ["a", "b"], ["y"])], feeds)
    session = session_of(move_nodes(model))
    for _ in range(2):
        np.testing.assert_array_equal(session.run(None, feeds)[0], X[[7]])


def errors_of_a_fresh_process(**variables):
    code = (
        f"import sys; sys.path.append({str(Path(__file__).parent)!r});"
        "import test_onnxruntime; test_onnxruntime.gather_twice()"
    )
    command, env = [sys.executable, "-c", code], os.environ | variables
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=True)
    return done.stderr.splitlines()


def test_the_environment_sets_the_target_and_the_trace():
    errors = errors_of_a_fresh_process(PLUCK_TARGET="MMX")
    (warning,) = [line for line in errors if line.startswith(("pluck", "Gather"))]
    assert 'PLUCK_TARGET="MMX"' in warning
    last_choice = warning.split()[-1]
    errors = errors_of_a_fresh_process(PLUCK_TARGET=last_choice, PLUCK_TRACE="1")
    lines = [line for line in errors if line.startswith("Gather ")]
    assert [f": {last_choice}" in line for line in lines] == [True, True]


def test_shape_arithmetic_and_strings_are_left_alone():
    nodes = [
        helper.make_node("Shape", ["a"], ["shape"]),
        helper.make_node("Constant", [], ["zero"], value_int=0),
        helper.make_node("Gather", ["shape", "zero"], ["rows"]),
        helper.make_node("Gather", ["words", "rows"], ["y"]),
    ]
    left = Counter()
    model = model_of(nodes, {"a": X, "words": np.array(["a"], object)})
    assert moved(move_nodes(model, left)) == []
    assert left == {
        ("Gather", "it works on shapes or constants alone"): 1,
        ("Gather", "its elements are string"): 1,
    }


def test_a_reduction_that_pluck_lacks_is_left_alone():
    node = helper.make_node("ScatterND", ["a", "b", "c"], ["y"], reduction="mean")
    left = Counter()
    assert moved(move_nodes(model_of([node], {"a": X, "b": ROWS, "c": X}), left)) == []
    assert left == {("ScatterND", "its reduction is mean"): 1}


@pytest.mark.parametrize("folder", [".", "elsewhere"])
def test_external_weights_stay_external(tmp_path, capsys, folder):
    feeds = {"b": np.array([7])}
    branch = helper.make_graph(
        [helper.make_node("NonZero", ["b"], ["n"])],
        "branch",
        [],
        [helper.make_empty_tensor_value_info("n")],
    )
    nodes = [
        helper.make_node("Gather", ["a", "b"], ["y"]),
        helper.make_node("Cast", ["b"], ["c"], to=onnx.TensorProto.BOOL),
        helper.make_node("If", ["c"], ["unused"], then_branch=branch, else_branch=branch),
    ]
    model = model_of(nodes, feeds)
    model.graph.initializer.append(numpy_helper.from_array(X, "a"))
    onnx.save(model, tmp_path / "in.onnx", save_as_external_data=True, location="weights")
    target = tmp_path / folder / "out.onnx"
    main(tmp_path / "in.onnx", target)
    report = "moved: Gather\nleft 2 NonZero: it is in a subgraph or a function\n"
    assert (capsys.readouterr().out, target.stat().st_size < 1000) == (report, True)
    np.testing.assert_array_equal(session_of(onnx.load(target)).run(None, feeds)[0], X[[7]])


@pytest.mark.parametrize(
    ("operator", "attributes", "inputs", "message"),
    [
        ("Compress", {}, [[7, 8, 9], [True, False, False, True]], "position 3"),
        ("GatherND", {"batch_dims": 1}, [[[7, 8]], [[0], [1]]], "batch dimension"),
    ],
)
def test_pluck_refuses_what_onnx_forbids(operator, attributes, inputs, message):
    feeds = dict(zip("ab", map(np.array, inputs), strict=True))
    model = model_of([helper.make_node(operator, ["a", "b"], ["y"], **attributes)], feeds)
    assert moved(move_nodes(model)) == []
    model.graph.node[0].domain = "pluck"
    model.opset_import.append(helper.make_opsetid("pluck", 1))
    with pytest.raises(Exception, match=message):
        session_of(model).run(None, feeds)


@pytest.mark.parametrize(
    ("operator", "inputs", "reason"),
    [
        ("NonZero", [np.float32(1)], "its input is a scalar"),
        ("ScatterND", [X, np.zeros((1, 0), "i8"), X[None]], "its index tuples may be empty"),
        ("GatherND", [X, np.zeros((1, 0), "i8")], "its index tuples may be empty"),
    ],
)
def test_a_node_that_onnxruntime_runs_otherwise_is_left_alone(operator, inputs, reason):
    feeds, left = dict(zip("abc", map(np.asarray, inputs), strict=False)), Counter()
    model = model_of([helper.make_node(operator, list(feeds), ["y"])], feeds)
    assert (moved(move_nodes(model, left)), left) == ([], {(operator, reason): 1})


@pytest.mark.parametrize(
    "mover", [["-m", "pluck.onnxruntime"], ["examples/onnxruntime_host/move_nodes.py"]]
)
def test_the_mover_is_a_command(tmp_path, mover):
    onnx.save(model_of([helper.make_node("NonZero", ["a"], ["y"])], {"a": X}), tmp_path / "in.onnx")
    command = [sys.executable, *mover, tmp_path / "in.onnx", tmp_path / "out.onnx"]
    assert subprocess.check_output(command, text=True) == "moved: NonZero\n"


def test_the_manual_s_session_runs():
    (text,) = re.findall(r"```pycon\n(.*?)```", Path("docs/onnxruntime.md").read_text(), re.DOTALL)
    test = doctest.DocTestParser().get_doctest(text, {}, "session", None, 0)
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.parametrize("content", [b"", b"junk\n"])
def test_the_mover_refuses_what_is_no_model(tmp_path, content):
    (tmp_path / "in.onnx").write_bytes(content)
    with pytest.raises(ValueError, match="is not an ONNX model"):
        main(tmp_path / "in.onnx", tmp_path / "out.onnx")
