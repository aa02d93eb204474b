"""Each function of pluck.torch does what its namesake does. tests/checks/libraries runs these."""

import inspect
import os
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest
import torch
from drawing import (
    SEED,
    SHAPES,
    axes_of,
    indices_for,
    masks_for,
    near,
    rarely,
    resized,
    seeded,
    size_along,
)
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

import pluck
import pluck.torch as pt

pytestmark = pytest.mark.filterwarnings("ignore")

FLOATS = [torch.float32, torch.float64, torch.float16, torch.bfloat16]
DTYPES = st.sampled_from(
    [*FLOATS, torch.bool, torch.uint8, torch.int32, torch.int64, torch.complex64]
)
NAMESAKES = {
    "embedding": torch.nn.functional.embedding,
    "embedding_bag": torch.nn.functional.embedding_bag,
    "index_add_": torch.Tensor.index_add_,
    "scatter_add_": torch.Tensor.scatter_add_,
}


@pytest.fixture(autouse=True)
def _kernels_take_small_calls_too(monkeypatch):
    monkeypatch.setattr(pt, "_FEW", 0)


@st.composite
def tensors(draw, dtype=DTYPES, shape=SHAPES):
    """Small whole numbers, whose sums are exact in any order."""
    values = draw(hnp.arrays("i8", shape, elements=st.integers(-2, 4), fill=st.nothing()))
    x = torch.tensor(values).to(draw(dtype))
    if x.ndim and draw(st.booleans()):
        x = draw(
            st.sampled_from(
                [
                    x.transpose(0, -1).contiguous().transpose(0, -1),
                    x.repeat_interleave(2, -1)[..., ::2],
                ]
            )
        )
    return x


def indices(size, shape, negative=False):
    drawn = indices_for(size, shape, ["i8", "i8", "i4", "i2"], negative)
    return drawn.map(lambda values: torch.tensor(values.copy()))


def outcome_of(function, args, kwargs):
    try:
        return function(*args, **kwargs)
    except (AssertionError, IndexError, RuntimeError, TypeError, ValueError) as error:
        return error


def watching_the_fallback(name):
    """Records whether the function of pluck.torch hands its call to PyTorch."""
    return mock.patch.object(pt, f"_{name}", wraps=getattr(pt, f"_{name}"))


# For each call of `agree` that gave a result, whether a kernel made that result.
BY_KERNEL = []


def agree(name, *args, **kwargs):
    first = args[0].clone() if name.endswith("_") else args[0]
    theirs = outcome_of(NAMESAKES.get(name) or getattr(torch, name), (first, *args[1:]), kwargs)
    with watching_the_fallback(name) as fallback:
        ours = outcome_of(getattr(pt, name), args, kwargs)
    assert type(ours) is type(theirs), (ours, theirs)
    if not isinstance(theirs, Exception):
        exact = {} if kwargs.get("mode") == "mean" else {"rtol": 0, "atol": 0}
        torch.testing.assert_close(ours, theirs, equal_nan=True, **exact)
        BY_KERNEL.append(not fallback.called)


@seeded
@given(st.data(), tensors())
def compare_index_select(data, x):
    dim = data.draw(axes_of(x))
    agree("index_select", x, dim, data.draw(indices(size_along(x, dim), resized((1,), 0))))


@seeded
@given(st.data(), tensors())
def compare_gather(data, x):
    dim = data.draw(axes_of(x))
    agree("gather", x, dim, data.draw(indices(size_along(x, dim), resized(x.shape, dim))))


@seeded
@given(st.data(), tensors())
def compare_take(data, x):
    agree("take", x, data.draw(indices(x.numel(), SHAPES, negative=True)))


@seeded
@given(tensors(), st.booleans())
def compare_nonzero(x, as_tuple):
    agree("nonzero", x, as_tuple=as_tuple)


@seeded
@given(st.data(), tensors())
def compare_masked_select(data, x):
    mask = torch.tensor(data.draw(masks_for(near(x.shape))).copy())
    agree("masked_select", x, mask.byte() if rarely(data.draw) else mask)


@seeded
@given(st.data(), tensors(shape=near((4, 3))), st.none() | st.integers(-5, 5))
def compare_embedding(data, table, padding):
    agree("embedding", data.draw(indices(4, SHAPES)), table, padding)


@seeded
@given(st.data(), tensors(st.sampled_from(FLOATS), (4, 3)), st.sampled_from(["sum", "mean", "max"]))
def compare_embedding_bag(data, table, mode):
    options = {"mode": mode, "padding_idx": data.draw(st.none() | st.integers(-5, 4))}
    count = data.draw(st.integers(1, 8))
    picks = data.draw(indices(4, st.sampled_from([(count,), (2, count)])))
    if picks.ndim == 1:
        # PyTorch trusts that offsets rise and stay within the indices.
        starts = [0, *sorted(data.draw(st.lists(st.integers(0, count), max_size=4)))]
        options["include_last_offset"] = data.draw(st.booleans())
        options["offsets"] = torch.tensor(
            starts + [count] * options["include_last_offset"], dtype=picks.dtype
        )
    if data.draw(st.booleans()):
        options["per_sample_weights"] = data.draw(tensors(st.just(table.dtype), near(picks.shape)))
    if mode == "max" and rarely(data.draw):
        table[1, 1] = torch.nan
    agree("embedding_bag", picks, table, **options)


@seeded
@given(st.data(), tensors(), st.sampled_from([1, 1, 1, 2]))
def compare_index_add_(data, x, alpha):
    dim = data.draw(axes_of(x))
    source = data.draw(
        tensors(DTYPES if rarely(data.draw) else st.just(x.dtype), resized(x.shape, dim))
    )
    picks = data.draw(indices(size_along(x, dim), near((size_along(source, dim),))))
    agree("index_add_", x, dim, picks, source, alpha=alpha)


@seeded
@given(st.data(), tensors())
def compare_scatter_add_(data, x):
    dim = data.draw(axes_of(x))
    picks = data.draw(indices(size_along(x, dim), resized(x.shape, dim)))
    agree("scatter_add_", x, dim, picks, data.draw(tensors(st.just(x.dtype), near(picks.shape))))


@seeded
@given(st.data(), tensors())
def compare_index_add(data, x):
    dim = data.draw(axes_of(x))
    picks = data.draw(indices(size_along(x, dim), resized((1,), 0)))
    shape = [picks.numel() if x.ndim and i == dim % x.ndim else n for i, n in enumerate(x.shape)]
    agree("index_add", x, dim, picks, data.draw(tensors(st.just(x.dtype), tuple(shape))))


@seeded
@given(
    st.data(),
    tensors(st.sampled_from([torch.float32, torch.float64, torch.int32, torch.bool])),
    st.booleans(),
)
def compare_scatter_reduce(data, x, include_self):
    dim = data.draw(axes_of(x))
    picks = data.draw(indices(size_along(x, dim), resized(x.shape, dim)))
    picks = picks if rarely(data.draw) else picks.long()
    source = data.draw(tensors(st.just(x.dtype), tuple(picks.shape)))
    reduce = data.draw(st.sampled_from(["sum", "prod", "mean", "amax", "amin"]))
    agree("scatter_reduce", x, dim, picks, source, reduce, include_self=include_self)


@seeded
@given(st.data(), tensors(), st.booleans(), st.booleans())
def compare_unique(data, x, inverse, counts):
    x = x / x if x.is_floating_point() and rarely(data.draw) else x
    agree("unique", x, data.draw(st.booleans()), return_inverse=inverse, return_counts=counts)


@seeded
@given(st.data(), tensors(), st.booleans())
def compare_topk(data, x, largest):
    """No two elements are equal, because PyTorch orders those arbitrarily."""
    dim = data.draw(axes_of(x))
    distinct = data.draw(st.permutations(range(x.numel())))
    if x.numel() < 256:
        x.copy_(torch.tensor(distinct).reshape(x.shape))
        agree("topk", x, data.draw(st.integers(-1, size_along(x, dim) + 1)), dim, largest)


@seeded
@given(st.data(), tensors(), st.booleans())
def compare_argmax(data, x, keepdim):
    agree("argmax", x, data.draw(st.none() | axes_of(x)), keepdim)


@seeded
@given(st.data(), tensors(), st.booleans())
def compare_argmin(data, x, keepdim):
    agree("argmin", x, axis=data.draw(st.none() | axes_of(x)), keepdims=keepdim)


@pytest.mark.parametrize("name", pt.__all__)
def test_drawn_calls_agree_and_run_on_the_kernels(name):
    """A call that falls back compares PyTorch with PyTorch, so only the others count."""
    BY_KERNEL.clear()
    globals()[f"compare_{name}"]()
    assert sum(BY_KERNEL) >= 10, f"PLUCK_SEED={SEED}"


def plain_calls(x):
    i, square = torch.tensor([1, 0]), torch.tensor([[1, 0], [0, 0]])
    return [
        (pt.index_select, (x, 0, i), "Gather"),
        (pt.gather, (x, 0, square), "GatherElements"),
        (pt.take, (x, i), "Gather"),
        (pt.masked_select, (x, square > 0), "Compress"),
        (pt.embedding, (i, x), "Gather"),
        (pt.embedding_bag, (square, x), "GatherReduce"),
        (pt.topk, (x, 1), "TopK"),
        (pt.argmax, (x,), "ArgMax"),
        (pt.argmin, (x, 0), "ArgMin"),
        (pt.unique, (x,), "Unique"),
        (pt.index_add, (x, 0, i, x), "Scatter"),
        (pt.scatter_reduce, (x, 0, square, x.detach().clone(), "mean"), "ScatterElements"),
        (pt.index_add_, (torch.zeros(2, 2, dtype=x.dtype), 0, i, x), "Scatter"),
        (pt.scatter_add_, (torch.zeros(2, 2, dtype=x.dtype), 0, square, x), "ScatterElements"),
    ]


def test_plain_calls_run_on_the_kernels():
    x = torch.ones(2, 2)
    calls = [*plain_calls(x), *plain_calls(x.bfloat16())[:6], (pt.nonzero, (x,), "NonZero")]
    with torch.no_grad():
        for function, args, kernel in calls + plain_calls(torch.nn.Parameter(x)):
            with watching_the_fallback(function.__name__) as fallback:
                trace = pluck.explain(function, *args)
            assert kernel in [line.split()[0] for line in trace.splitlines()]
            assert not fallback.called, trace


def test_only_a_few_single_elements_are_left_to_pytorch(monkeypatch):
    monkeypatch.undo()
    for count, is_ours in ((255, False), (256, True)):
        x, i = torch.ones(count), torch.arange(count)
        calls = [(pt.take, x, i), (pt.gather, x, 0, i)]
        calls += [(add, torch.ones(count), 0, i, x) for add in (pt.index_add_, pt.scatter_add_)]
        assert [bool(pluck.explain(*call)) for call in calls] == [is_ours] * 4
        assert calls[2][1].tolist() == calls[3][1].tolist() == [2] * count


def test_views_are_written_by_the_kernels():
    table, ids = torch.arange(12.0).reshape(4, 3), torch.tensor([3, 0])
    grid = torch.tensor([[1, 0, 1], [0, 0, 1]])
    calls = {
        "index_select": lambda f, out: f(table, 0, ids, out=out),
        "gather": lambda f, out: f(table, 0, grid, out=out),
        "take": lambda f, out: f(table, grid, out=out),
        "masked_select": lambda f, out: f(table, table > 9, out=out[:, 1]),
        "index_add_": lambda f, out: f(out, 0, ids % 2, table[:2]),
        "scatter_add_": lambda f, out: f(out, 0, grid, table[:2]),
    }
    for name, call in calls.items():
        for view in (lambda x: x[:2, 1:4], lambda x: x.T[1:5:2, :3]):
            ours, theirs = torch.ones(5, 5), torch.ones(5, 5)
            with watching_the_fallback(name) as fallback:
                call(getattr(pt, name), view(ours))
            call(NAMESAKES.get(name) or getattr(torch, name), view(theirs))
            assert torch.equal(ours, theirs), name
            assert ours._version > 0
            assert not fallback.called, name


def test_an_out_that_pytorch_resizes_or_refuses_is_left_to_it():
    x, ids = torch.arange(6.0), torch.tensor([1, 0])
    assert pt.index_select(x, 0, ids, out=torch.empty(0)).tolist() == [1, 0]
    for out in (x[:2], torch.zeros(1).expand(2), torch.zeros(2, dtype=torch.float16)):
        with pytest.raises(RuntimeError):
            pt.index_select(x, 0, ids, out=out)
    with pytest.raises(RuntimeError):
        pt.index_add_(x, 0, ids, x[1:3])
    assert x.tolist() == [0, 1, 2, 3, 4, 5]


def test_odd_arguments():
    table, picks = torch.ones(3, 2), torch.tensor([[0, 1]])
    for name in ("embedding", "embedding_bag"):
        agree(name, picks, table, sparse=1)
        agree(name, picks, table, scale_grad_by_freq=None)
        agree(name, picks[:, :0], table)
    agree("embedding_bag", picks, table, include_last_offset=1)


def test_layouts_and_versions_are_pytorch_s():
    x = torch.ones(4, 3)
    assert pt.nonzero(x).stride() == torch.nonzero(x).stride()
    for target in (x.clone(), x.clone().T):
        assert pt.index_add_(target, 0, torch.tensor([0]), target[:1].clone())._version == 1


def test_every_result_can_grow():
    x = torch.ones(2, 2)
    large = (pt.index_select, (torch.ones(1000, 4), 0, torch.zeros(100_000, dtype=torch.int64)), "")
    for function, args, _ in [*plain_calls(x)[:6], (pt.nonzero, (x,), ""), large]:
        result = function(*args)
        assert (result._version, result._base) == (0, None)
        assert result.resize_(1_000_000, 4).fill_(1).sum() == 4_000_000
        result = function(*args)
        assert torch.ones(1_000_000, dtype=result.dtype, out=result.resize_(0)).sum() == 1_000_000


def test_numpy_s_names_for_arguments():
    x, i = torch.arange(4.0).reshape(2, 2), torch.tensor([1, 0])
    for name, index in (("gather", i[None]), ("index_select", i)):
        agree(name, x, axis=1, index=index)
        agree(name, x, dim=0, axis=1, index=index)
        assert "Gather" in pluck.explain(getattr(pt, name), x=x, axis=1, index=index)
    assert pt.take(a=x, index=i).tolist() == [1, 0]
    assert pt.index_add_(x.clone(), axis=1, index=i, source=x).tolist() == [[1, 1], [5, 5]]
    assert pt.scatter_add_(x.clone(), axis=1, index=i[None], src=x)[0].tolist() == [1, 1]


class EachSmallCall(torch.nn.Module):
    def forward(self, x, i):
        totals = pt.scatter_add_(pt.index_add_(x * 0, 0, i, x), 0, i, x)
        return pt.gather(x, 0, i) + pt.take(x, i) + pt.index_select(totals, 0, i)


@pytest.mark.parametrize("way", ["strict export", "export", "fullgraph"])
def test_a_graph_serves_sizes_on_both_sides_of_few(monkeypatch, way):
    monkeypatch.undo()
    module, x, i = EachSmallCall(), torch.arange(9.0), torch.arange(9)
    if way == "fullgraph":
        torch._dynamo.mark_dynamic(x, 0, min=2, max=1000)
        torch._dynamo.mark_dynamic(i, 0, min=2, max=1000)
        graph = torch.compile(module, fullgraph=True, backend="eager")
    else:
        size = {0: torch.export.Dim("size", min=2, max=1000)}
        strict = way == "strict export"
        graph = torch.export.export(module, (x, i), dynamic_shapes=(size, size), strict=strict)
        graph = graph.module()
    assert graph(x, i).tolist() == (4 * x).tolist()
    assert graph(torch.ones(500), torch.arange(500)).tolist() == [4] * 500


def test_each_compiled_function_has_its_own_limit_of_graphs(monkeypatch):
    monkeypatch.undo()
    i = torch.arange(3)
    for dtype in (torch.float32, torch.float64, torch.int32):
        x = torch.arange(3, dtype=dtype)
        for name, arguments in [("gather", (0, i)), ("take", (i,)), ("index_select", (0, i))]:
            graph = torch.compile(getattr(pt, name), fullgraph=True, backend="eager")
            assert torch.equal(graph(x, *arguments), x)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="There is one core.")
@pytest.mark.parametrize("variable", ["OMP_PROC_BIND", "GOMP_CPU_AFFINITY"])
@pytest.mark.parametrize("imports", ["torch, pluck", "pluck, torch"])
def test_openmp_pins_the_main_thread(variable, imports):
    cpus = os.sched_getaffinity(0)
    code = f"""
import os, {imports}, pluck.torch as pt
torch.set_num_threads(2)
table, picks = torch.ones(1 << 15, 64), torch.arange(1 << 15)
assert "1 task" not in pluck.explain(pt.index_select, table, 0, picks).splitlines()[-1]
before = set(os.listdir("/proc/self/task"))
assert "1 task" not in pluck.explain(pluck.gather, table, picks)
for _ in range(200):
    pluck.gather(table, picks)
new = set(os.listdir("/proc/self/task")) - before
assert new and all(os.sched_getaffinity(int(thread)) == {cpus} for thread in new)
"""
    value = "CLOSE" if variable == "OMP_PROC_BIND" else " ".join(map(str, cpus))
    subprocess.run([sys.executable, "-c", code], env=os.environ | {variable: value}, check=True)


def test_gradients_flow():
    x = torch.ones(2, 2, requires_grad=True)
    for function, args, kernel in plain_calls(x):
        if kernel in ("ArgMax", "ArgMin", "Unique"):
            continue  # These have no gradient.
        result = function(*args).values if kernel == "TopK" else function(*args)
        (gradient,) = torch.autograd.grad(result.sum(), x)
        assert gradient.sum() > 0


def test_other_devices_go_to_pytorch():
    x, i = torch.ones(2, 2, device="meta"), torch.tensor([1], device="meta")
    assert pt.index_select(x, 0, i).device == x.device


def test_a_write_in_place_is_seen_by_autograd():
    for function, args, _ in plain_calls(torch.ones(2, 2))[-2:]:
        loss = (torch.ones(2, 2, requires_grad=True) * args[0]).sum()
        function(*args)
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            loss.backward()


@pytest.mark.skipif(not hasattr(torch.jit, "trace"), reason="PyTorch 2.16 has no tracer.")
def test_a_trace_records_the_call():
    traced = torch.jit.trace(
        lambda x, i: pt.index_select(x, 0, i), (torch.ones(3), torch.tensor([0]))
    )
    assert traced(torch.arange(3.0), torch.tensor([2])).tolist() == [2]


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_large_calls_on_pytorch_s_threads(threads):
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        table = torch.arange(2.0**21).reshape(-1, 64)
        picks = torch.from_numpy(np.random.default_rng(0).integers(0, len(table), 50_000))
        agree("index_select", table, 0, picks)
        assert ("1 task" in pluck.explain(pt.index_select, table, 0, picks).splitlines()[-1]) == (
            threads == 1
        )
    finally:
        torch.set_num_threads(before)


@pytest.mark.parametrize("name", ["embedding", "embedding_bag"])
def test_signatures(name):
    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    assert parameters(getattr(pt, name)) == parameters(NAMESAKES[name])


def test_importing_pluck_imports_no_pytorch():
    code = "import sys, pluck, pluck.numpy; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert {"numpy", "torch"}.isdisjoint(pluck.__all__)
