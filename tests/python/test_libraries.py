"""The arrays of PyTorch, JAX, Arrow, Polars and pandas. tests/checks/libraries runs these."""

import datetime
import decimal

import jax.numpy as jnp
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import torch
from columns import COLUMNS, FRAMES, OtherLibrary, chunked

import pluck

BIG = 2**53

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(params=COLUMNS)
def column(request):
    return COLUMNS[request.param]


def test_a_null_is_never_a_hit(column):
    for values in ([0, 3, None], [0.0, 3.5, None], [False, True, None]):
        x = column(values)
        assert pluck.flatnonzero(x).tolist() == [1]
        assert (pluck.count_nonzero(x), pluck.count_where(x, "!=", 0)) == (1, 1)
        assert pluck.find_where(x, "<=", 0, layout="flat").tolist() == [0]
        assert pluck.compress([7, 8, 9], x).tolist() == [8]
        assert pluck.compress_where(x, "!=", 9).tolist() == values[:2]


def test_a_column_of_bools_is_a_mask(column):
    values = [None if i % 7 == 0 else i % 3 == 0 for i in range(200)]
    hits = [i for i, value in enumerate(values) if value]
    assert pluck.boolean_mask(np.arange(200), column(values)).tolist() == hits
    assert (~pluck.scan_nonzero(column(values))).count == values.count(False)
    assert pluck.count_where(column([1.0, None, 5.0]), "between", (0, 4)) == 1


def test_arrow_s_bits_are_not_unpacked():
    for x in (
        pa.array([True, None] * 9)[3:],
        chunked([True, False]),
        pl.Series([True, None] * 9)[3:],
    ):
        assert "ScanBits" in pluck.explain(pluck.flatnonzero, x)


def test_integers_beside_nulls_are_compared_exactly(column):
    x = column([BIG + 1, None, BIG])
    assert pluck.find_where(x, "==", BIG, layout="flat").tolist() == [2]
    assert pluck.compress_where(x, ">", 0).tolist() == [BIG + 1, BIG]


def test_data_with_nulls(column):
    with pytest.raises(TypeError, match=r"1 nulls.*round.*fill_null"):
        pluck.gather(column([BIG + 1, None, 5]), [0, 2])
    with pytest.raises(TypeError, match="1 nulls"):
        pluck.compress(column([True, None]), [1, 1])
    with pytest.raises(TypeError, match="1 nulls"):
        pluck.GatherInt64(0).compute(column([1, None]), [0])
    for values in ([2**60, None, 5], [0.5, None, 5.0]):
        with pytest.warns(UserWarning, match="1 nulls, which become NaN") as caught:
            result = pluck.gather(column(values), [0, 1])
        np.testing.assert_array_equal(result, np.array([values[0], np.nan]), strict=True)
        assert caught[0].filename == __file__


def test_indices_with_nulls(column):
    with pytest.raises(TypeError, match="indices have 1 nulls"):
        pluck.gather([7, 8], column([1, None]))


def test_columns_with_no_null_are_exact_and_silent(column):
    assert pluck.gather(column([BIG + 1, 5]), column([1, 0])).tolist() == [5, BIG + 1]
    assert pluck.flatnonzero(column([True, False])).tolist() == [0]


def test_columns_of_nothing_but_nulls():
    for x in (pa.nulls(2), pl.Series([None, None]), pd.array([None, None], "Int8")):
        assert (pluck.count_nonzero(x), pluck.count_where(x, "!=", 1)) == (0, 0)


def test_nan_is_a_value():
    values = [0.0, float("nan")]
    for x in (
        pa.array(values),
        pl.Series(values),
        pd.Series(values),
        pd.Series(values).array,
        pd.arrays.SparseArray(values),
    ):
        assert pluck.flatnonzero(x).tolist() == [1]


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_frames(frame):
    x = frame({"a": [BIG + 1, None], "b": [0, BIG]})
    assert pluck.argwhere(x).tolist() == [[0, 0], [1, 1]]
    assert pluck.find_where(x, "==", BIG, layout="torch").tolist() == [[1, 1]]
    assert pluck.gather(frame({"a": [1, 2], "b": [0.5, 1.5]}), [1]).tolist() == [[2, 1.5]]
    with pytest.raises(TypeError, match="round"):
        pluck.gather(frame({"a": [BIG + 1], "b": [0.5]}), [1], 1)
    with pytest.raises(TypeError, match="round"):
        pluck.gather(frame({"a": [BIG + 1, None], "b": [0.5, 1]}), [0])


def test_a_wrappers_own_conversion_comes_first():
    frame = pd.DataFrame({"a": [1.0, np.nan]}, index=[9, 3])

    class Wrapper(OtherLibrary):
        def __array__(self, dtype=None, copy=None):
            return frame.to_numpy()

    assert pluck.gather(Wrapper(pa.table(frame)), [0]).tolist() == [[1]]


def test_nulls_change_no_rule_of_comparing():
    x = pa.array([0.1, None], pa.float32())
    assert (pluck.count_where(x, "==", 0.1), pluck.count_where(x, "==", np.float64(0.1))) == (1, 0)
    assert pluck.count_where(pa.array([True, None]), "<", 2**70) == 1


def test_nested_columns():
    rows = [[1, None], None, [0, 4]]
    assert pluck.flatnonzero(pl.Series(rows, dtype=pl.Array(pl.Int8, 2))).tolist() == [0, 5]
    assert pluck.flatnonzero([pa.array(rows[0]), pl.Series(rows[2])]).tolist() == [0, 3]
    for nested in ([[0.0, 0.0], pa.array([None, 1])], [[pa.array([0, None]), pa.array([None, 1])]]):
        assert pluck.flatnonzero(nested).tolist() == [3]
    with pytest.raises(TypeError, match="nulls"):
        pluck.GatherInt64(0).compute([pa.array([1, None])], [0])
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(np.eye(2, dtype="i8"))
    with_nulls = pa.ExtensionArray.from_storage(tensors.type, pa.array(rows, tensors.storage.type))
    with pytest.raises(TypeError, match="nulls"):
        pluck.nonzero(with_nulls)


def test_dates():
    days = [datetime.datetime(2031, 1, 1), None, datetime.datetime(2032, 1, 1)]
    middle = pd.Timestamp("2031-06-01")
    for x in (np.array(days, "M8[D]"), pa.array(days), pl.Series(days), pd.Series(days)):
        assert pluck.find_where(x, "<", middle, layout="flat").tolist() == [0]
        assert np.isnat(pluck.gather(x, [1, 0])).tolist() == [True, False]
    assert pluck.count_where(pa.array(days), "!=", pa.scalar(days[0])) == 1
    exact = np.array([1, 2], "M8[ns]")
    assert pluck.count_where(exact, "==", pd.Timestamp(2)) == 1
    assert pluck.count_where(exact - exact[0], ">=", pd.Timedelta(1)) == 1
    assert pluck.count_where(exact, "!=", pd.NaT) == 2
    zoned = middle.tz_localize("UTC")
    in_tokyo = pd.Series(days).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    for x in (in_tokyo, pa.array(in_tokyo), pl.from_arrow(pa.array(in_tokyo))):
        assert pluck.count_where(x, "<", zoned) == 1
        for first in (in_tokyo[0], in_tokyo[0].to_pydatetime(), pa.array(in_tokyo)[0]):
            assert pluck.find_where(x, "==", first, layout="flat").tolist() == [0]
    assert pluck.gather(exact, [2], mode="fill", fill=pd.Timestamp(1))[0] == exact[0]
    assert np.isnat(pluck.gather(exact, [2], mode="fill", fill=pd.NaT)[0])
    with pytest.raises(TypeError):
        pluck.count_where(exact, "<", zoned)


def test_torch_tensors():
    x = torch.tensor([[0, 1.5], [-0.0, 3]])
    for dtype in (torch.float32, torch.bfloat16, torch.float8_e4m3fn, torch.complex64):
        assert pluck.argwhere(x.to(dtype).T).tolist() == [[1, 0], [1, 1]]
        assert pluck.gather(x.to(dtype), torch.tensor(0)).tolist() == [0, 1.5]
    for tracked in (torch.nn.Parameter(x), x.clone().requires_grad_() * 1):
        assert pluck.gather(tracked, [1]).tolist() == [[0, 3]]
    conjugated = torch.tensor([2j]).conj()
    assert pluck.gather(conjugated, [0]).tolist() == [-2j]
    assert pluck.gather(conjugated.imag, [0]).tolist() == [-2]
    assert pluck.count_nonzero(conjugated.expand(2**44)) == 2**44
    for unreadable in (x.to_sparse(), x.to("meta")):
        with pytest.raises(TypeError, match="cannot read the tensor"):
            pluck.nonzero(unreadable)


@pytest.mark.parametrize("dtype", ["float8_e3m4", "float8_e4m3", "float4_e2m1fn", "int4"])
def test_jax_types_that_onnx_lacks(dtype):
    x = jnp.array([0, 2], dtype)
    assert (pluck.gather(x, [1]).dtype, pluck.gather(x, [1]).tolist()) == (x.dtype, [2])
    assert pluck.flatnonzero(x).tolist() == [1]


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.int64])
def test_a_torch_tensor_is_updated_in_place(dtype):
    x = torch.zeros(3, 2, dtype=dtype)
    indices, updates = torch.tensor([2, 0, 2]), torch.arange(6).reshape(3, 2).to(dtype)
    expected = x.index_add(0, indices, updates)
    pluck.scatter(x, indices, updates, reduce="add", out=x)
    assert torch.equal(x, expected)
    pluck.masked_scatter(x, x > 3, 1, out=x)
    with pytest.raises(IndexError):
        pluck.scatter(x, [0, 3], 9, out=x)
    assert x.tolist() == [[2, 3], [0, 0], [1, 1]]
    parameter = torch.nn.Parameter(torch.zeros(1))
    with pytest.raises(TypeError, match="gradient"):
        pluck.scatter(parameter, [0], 1, out=parameter)


def test_out_is_written_in_place_or_refused():
    data = np.array([7, 8], "f4")
    out = torch.zeros(1)
    pluck.gather(data, [1], out=out)
    assert out.item() == 8
    pending = torch.zeros(1, dtype=torch.complex64).conj()
    for out, dtype in ((pending.imag, "f4"), (pending, "c8")):
        with pytest.raises(ValueError, match="pending"):
            pluck.gather(data.astype(dtype), [1], out=out)
    with pytest.raises(TypeError, match="gradient"):
        pluck.gather(data, [1], out=torch.nn.Parameter(torch.zeros(1)))
    for immutable in (jnp.zeros(1, "float32"), pa.array([0], pa.float32())):
        with pytest.raises(ValueError, match="read-only"):
            pluck.gather(data, [1], out=immutable)
        assert np.asarray(immutable)[0] == 0


@pytest.mark.parametrize(
    "write",
    [
        lambda x: pluck.scatter(x, [0], 5, out=x),
        lambda x: pluck.gather(np.ones(3, "f4"), [0, 1], out=x),
    ],
)
def test_a_write_spoils_the_gradient_that_needed_the_old_values(write):
    x, w = torch.ones(2), torch.ones(2, requires_grad=True)
    loss = (x * w).sum()
    write(x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.parametrize("column", [pa.array, pl.Series, lambda v: pd.array(v, "Int64")])
def test_integers_cannot_be_updated_by_nulls(column):
    with pytest.raises(TypeError, match="cannot hold the 1 nulls"):
        pluck.scatter(np.zeros(2, "i8"), [0, 1], column([1, None]))


@pytest.mark.parametrize(("bits", "name"), [(8, "byte"), (4, "4bit"), (2, "2bit")])
def test_rows_that_pytorch_quantised(bits, name):
    """Its multiply-adds are fused, so the last bits differ."""
    torch.manual_seed(0)
    ops = torch.ops.quantized
    rows = getattr(ops, f"embedding_bag_{name}_prepack")(torch.randn(50, 76))
    ids, weights = torch.randint(50, (40,)), torch.rand(40)
    offsets = torch.tensor([0, 7, 7, 40])
    table = pluck.QuantizedTable.from_fused_rows(rows, bits)
    floats = getattr(ops, f"embedding_bag_{name}_unpack")(rows)
    np.testing.assert_allclose(pluck.gather_dequantize(table, ids), floats[ids], atol=1e-6)
    sums = getattr(ops, f"embedding_bag_{name}_rowwise_offsets")(
        rows, ids, offsets, per_sample_weights=weights, include_last_offset=True
    )
    np.testing.assert_allclose(
        pluck.gather_reduce(table, ids, offsets, weights=weights), sums, atol=1e-4
    )


@pytest.mark.parametrize("padding", [None, 3])
@pytest.mark.parametrize("mode", ["sum", "mean", "max"])
def test_bags_as_pytorch_reduces_them(mode, padding):
    torch.manual_seed(0)
    bags = torch.nn.EmbeddingBag(9, 37, mode=mode, include_last_offset=True, padding_idx=padding)
    ids, offsets = torch.randint(9, (40,)), torch.tensor([0, 7, 7, 40])
    got = pluck.gather_reduce(bags.weight, ids, offsets, reduce=mode, padding_index=padding)
    np.testing.assert_allclose(got, bags(ids, offsets).detach(), atol=1e-5)


def test_a_table_survives_or_notices_a_change_of_its_tensor_s_memory():
    def table_and_rows():
        rows = torch.ops.quantized.embedding_bag_byte_prepack(torch.ones(100_000, 8))
        return pluck.QuantizedTable.from_fused_rows(rows, 8), rows

    table, rows = table_and_rows()
    rows.data = torch.zeros(1, dtype=torch.uint8)
    assert pluck.gather_dequantize(table, -1, dtype=torch.float16).tolist() == [1] * 8
    for move in (lambda x: x.resize_(10**8), torch.Tensor.share_memory_):
        table, rows = table_and_rows()
        move(rows)
        with pytest.raises(ValueError, match="has moved"):
            pluck.gather_reduce(table, [0])


def test_decimals_are_not_rounded_to_the_floats_beside_them():
    frame = pl.DataFrame({"a": [decimal.Decimal(2**53 + 1)], "b": [0.5]})
    with pytest.raises(TypeError, match="object"):
        pluck.gather(frame, [0])


@pytest.mark.parametrize("name", ["Int128", "UInt128"])
@pytest.mark.parametrize("values", [[1, 0], [1, None], [1, None] * 40_000], ids=len)
def test_polars_integers_of_128_bits_are_refused_by_name(name, values):
    x = pl.Series("a", values, getattr(pl, name))
    frame = pl.DataFrame({"a": x, "b": np.zeros(len(x))})
    for given in (x, x.reshape((-1, 2)), x.implode(), frame, frame.to_struct(), [x, x]):
        for call in (
            lambda x: pluck.gather(x, [0]),
            lambda x: pluck.scatter([7, 8], [0], x),
            lambda x: pluck.gather([7, 8], x),
            lambda x: pluck.count_where(x, ">", 0),
            pluck.scan_nonzero,
        ):
            with pytest.raises(TypeError, match=f"dtype {name} is not supported"):
                call(given)
