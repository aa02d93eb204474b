"""A PyTorch tensor as `out` follows PyTorch's own rules. tests/checks/libraries runs these."""

import collections
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch.autograd import forward_ad

import pluck

# Each writes [1, 1] to `out`, by way of `x`, which is [1, 1] too.
WRITES = {
    "gather": lambda x, out: pluck.gather(x, [0, 1], out=out),
    "fill": lambda x, out: pluck.gather(torch.ones(2), [0, 9], mode="fill", fill=x[0], out=out),
    "gather_elements": lambda x, out: pluck.gather_elements(x, [0, 1], out=out),
    "gather_nd": lambda x, out: pluck.gather_nd(x, [[0], [1]], out=out),
    "bags": lambda x, out: pluck.gather_reduce(x, [[0], [1]], out=out),
    "weights": lambda x, out: pluck.gather_reduce(
        torch.ones(2), [0, 1], [0, 1, 2], weights=x, out=out
    ),
    "compress": lambda x, out: pluck.compress(x, [1, 1], out=out),
    "compress_where": lambda x, out: pluck.compress_where(x, ">", 0, out=out),
    "boolean_mask": lambda x, out: pluck.boolean_mask(x, [1, 1], out=out),
    "scatter": lambda x, out: pluck.scatter(out, [0, 1], x, out=out),
    "scatter's data": lambda x, out: pluck.scatter(x, [0], 1, out=out),
    "scatter_elements": lambda x, out: pluck.scatter_elements(out, [0, 1], x, out=out),
    "scatter_nd": lambda x, out: pluck.scatter_nd(out, [[0], [1]], x, out=out),
    "masked_scatter": lambda x, out: pluck.masked_scatter(out, [1, 1], x, out=out),
}
each_write = pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)


@each_write
def test_a_gradient_is_never_lost(write):
    x, out = torch.nn.Parameter(torch.ones(2)), torch.zeros(2)
    with pytest.raises(TypeError, match="an input needs a gradient"):
        write(x, out)
    with forward_ad.dual_level(), pytest.raises(TypeError, match="gradient"):
        write(forward_ad.make_dual(torch.ones(2), torch.ones(2)), out)
    assert (out.tolist(), out._version) == ([0, 0], 0)
    with torch.no_grad():
        write(x, out)
    assert (out.tolist(), out._version) == ([1, 1], 1)


@each_write
def test_a_parameter_is_written_under_no_grad(write):
    out = torch.nn.Parameter(torch.zeros(2))
    with pytest.raises(TypeError, match="out needs a gradient"):
        write(torch.ones(2), out)
    with torch.no_grad():
        write(torch.ones(2), out)
    assert (out.tolist(), out._version) == ([1, 1], 1)


@each_write
def test_an_inference_tensor_is_written_only_in_inference_mode(write):
    with torch.inference_mode():
        out = torch.zeros(2)
    with pytest.raises(ValueError, match="inference"):
        write(torch.ones(2), out)
    assert out.tolist() == [0, 0]
    with torch.inference_mode():
        write(torch.ones(2), out)
    assert out.tolist() == [1, 1]


@pytest.mark.parametrize(
    "fail",
    [
        lambda x: pluck.scatter(x, [0, 9], 5, out=x),
        lambda x: pluck.scatter(x, [0], [1, 2, 3], out=x),
        lambda x: pluck.scatter(torch.ones(2), [9], 5, out=x),
        lambda x: pluck.masked_scatter(x, [1, 1], [1, 2, 3], out=x),
        lambda x: pluck.gather(torch.ones(2), [0], out=x),
        lambda x: pluck.gather(np.ones(2), [0, 1], out=x),
    ],
)
def test_a_call_that_wrote_nothing_leaves_the_gradient_usable(fail):
    x, w = torch.ones(2), torch.ones(2, requires_grad=True)
    loss = (x * w).sum()
    with pytest.raises((IndexError, TypeError, ValueError)):
        fail(x)
    loss.backward()
    assert w.grad.tolist() == [1, 1]


def test_a_gather_that_failed_halfway_counts_as_a_write():
    out = torch.zeros(2)
    with pytest.raises(IndexError):
        pluck.gather(torch.ones(2), [0, 9], out=out)
    assert out._version == 1


def test_an_out_can_still_grow():
    out = torch.zeros(2)
    pluck.gather(torch.ones(2), [0, 1], out=out)
    assert out.resize_(100_000).fill_(1).sum() == 100_000


@pytest.mark.parametrize(
    "call",
    [
        "pluck.gather(parameter, [0]), pluck.gather(x, [0], out=out)",
        "pluck.GatherDouble(0).compute(parameter, [0]), pluck.GatherFloat(0).compute(x, [0])",
        "pluck.QuantizedTable(codes, scales, bits=8, block_size=16, zero_point=0)",
        "pluck.QuantizedTable.from_fused_rows(codes, 8), table.__reduce__()",
    ],
)
def test_daemon_threads_are_reading_and_writing_tensors_at_exit(call):
    code = f"""
import atexit, sys, threading, time
done, last = threading.Event(), threading.Event()
atexit.register(lambda: (last.set(), print(done.wait(30))))  # It runs after pluck's handler.
import pluck, torch
x, out = torch.ones(9), torch.ones(1)
parameter = torch.nn.Parameter(x)
codes, scales = torch.ones(1, 16, dtype=torch.uint8), torch.nn.Parameter(torch.ones(1, 1))
table = pluck.QuantizedTable.from_fused_rows(codes, 8)
class Lingers:  # So that the threads do ask for the GIL after the end has begun.
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
sys.modules["lingers"] = Lingers()
def work():
    while True:
        is_last = last.is_set()
        {call}
        if is_last:
            done.set()
for _ in range(3):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True\n"


@pytest.mark.parametrize("sequence", [list, tuple])
def test_a_sequence_of_parameters_is_read_as_one_is(sequence):
    row = torch.nn.Parameter(torch.tensor([1.0, 2.0]))
    assert pluck.gather(sequence([row, -row]), [1]).tolist() == [[-1, -2]]
    assert pluck.gather(sequence([[0.5, row[1]]]), [0]).tolist() == [[0.5, 2]]
    assert pluck.scatter(np.zeros((1, 2)), [0], sequence([row])).tolist() == [[1, 2]]
    with pytest.raises(TypeError, match="indices must be integers"):
        pluck.gather([7, 8, 9], sequence([row]))


@pytest.mark.parametrize("sequence", [list, tuple, collections.deque])
@pytest.mark.parametrize("dtype", [torch.int64, torch.float32, torch.bfloat16])
def test_a_tensor_in_a_sequence_can_still_grow(sequence, dtype):
    x = torch.ones(2, dtype=dtype)
    assert pluck.gather(sequence([x, x]), [1]).tolist() == [[1, 1]]
    assert pluck.count_nonzero(sequence([[x[0], x[1]]])) == 2
    assert len(x.resize_(100_000)) == 100_000


def table_of(scales):
    return pluck.QuantizedTable(np.ones((1, 2), "u1"), scales, bits=8, block_size=1, zero_point=0)


@pytest.mark.parametrize(
    "write",
    [
        lambda x, out: pluck.gather([x], [0], out=out),
        lambda x, out: pluck.scatter(out, [0], [(1.0, x[1])], out=out),
        lambda x, out: pluck.gather_dequantize(table_of(x[None]), [0], out=out),
        lambda x, out: pluck.gather_dequantize(table_of([x]), [0], out=out),
        lambda x, out: pluck.gather_reduce(table_of(x[None]), [[0]], out=out),
    ],
)
def test_the_gradient_of_a_tensor_in_a_list_or_a_table_is_never_lost(write):
    x, out = torch.nn.Parameter(torch.ones(2)), torch.zeros(1, 2)
    with pytest.raises(TypeError, match="an input needs a gradient"):
        write(x, out)
    assert out.tolist() == [[0, 0]]
    with torch.no_grad():
        write(x, out)
    assert out.tolist() == [[1, 1]]


def test_a_table_follows_whether_its_scales_need_a_gradient():
    scales = torch.nn.Parameter(torch.ones(1, 2))
    table, out = table_of(scales), torch.zeros(1, 2)
    with pytest.raises(TypeError, match="an input needs a gradient"):
        pluck.gather_dequantize(table, [0], out=out)
    scales.requires_grad_(False)
    pluck.gather_dequantize(table, [0], out=out)
    assert out.tolist() == [[1, 1]]
