"""gather_reduce and quantised tables against NumPy, on every target; their inputs and errors."""

import gc
import pickle

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_properties import check, indices, laid_out, seeded, shapes
from test_scatters import operands

import pluck

SHORT_FLOATS = ["f4", "f2", ml_dtypes.bfloat16]
D = np.array([[11, 12, 13], [21, 22, 23]], "f4")


def serial(rows, bags, reduce, weights):
    """Each bag lists places in `rows` and `weights`."""
    totals = np.zeros((len(bags), *rows.shape[1:]), rows.dtype)
    ufunc = {"min": np.minimum, "max": np.maximum}.get(reduce, np.add)
    for number, bag in enumerate(bags):
        for place in bag:
            row = rows[place] * weights[place]
            is_first = place == bag[0] and ufunc is not np.add
            totals[number] = row if is_first else ufunc(totals[number], row)
        if bag and reduce == "mean":
            totals[number] /= len(bag)
    return totals


@seeded
@given(st.sampled_from([*SHORT_FLOATS, "f8", "i4", "i8"]), shapes(1, 3), st.data())
def test_gather_reduce(dtype, shape, data):
    reduces = ["sum", "add", "min", "max", *["mean"] * (np.dtype(dtype).kind != "i")]
    reduce = data.draw(st.sampled_from(reduces))
    x = data.draw(operands(dtype, shape, "add"))
    form = data.draw(st.sampled_from(["offsets", "lines", "ranges"]))
    i = data.draw(indices(data.draw(shapes(1, 3 if form == "lines" else 1)), len(x)))
    picks = np.arange(len(x)) if form == "ranges" else i.astype("i8")
    if form == "lines":
        starts, outer = range(0, i.size + 1, i.shape[-1]), i.shape[:-1]
    else:
        starts = [0, *sorted(data.draw(st.lists(st.integers(0, picks.size)))), picks.size]
        outer = (len(starts) - 1,)
    options = {"reduce": reduce}
    if form != "ranges" and data.draw(st.booleans()):
        options["padding_index"] = picks.flat[0]
    if reduce == "sum" and data.draw(st.booleans()):
        options["weights"] = data.draw(operands(dtype, picks.shape, "add"))
    total = "f4" if x.itemsize == 2 else dtype
    kept = np.flatnonzero(picks != options.get("padding_index", len(x)))
    bags = [[p for p in kept if starts[b] <= p < starts[b + 1]] for b in range(len(starts) - 1)]
    weights = options.get("weights", np.ones(picks.shape)).astype(total).ravel()
    expected = serial(x.astype(total)[picks.ravel()], bags, reduce, weights)
    expected = expected.astype(dtype).reshape(outer + shape[1:])
    arguments = (x, None if form == "ranges" else i, None if form == "lines" else starts)
    check(lambda: pluck.gather_reduce(*arguments, **options), expected)
    check(lambda: pluck.gather_reduce(*arguments, **options, out=np.ones_like(expected)), expected)


def packed(codes, bits):
    spread = np.unpackbits(codes.astype("u1")[..., None], axis=-1, count=bits, bitorder="little")
    return np.packbits(spread.reshape(len(codes), -1), axis=-1, bitorder="little")


@seeded
@given(
    st.sampled_from([2, 4, 8]), st.integers(1, 150), st.integers(1, 70), st.booleans(), st.data()
)
def test_blocks(bits, width, block_size, signed, data):
    rng = np.random.default_rng(width)
    least, blocks = -(1 << bits - 1) * signed, -(-width // block_size)
    codes, zeros = (rng.integers(least, least + (1 << bits), (5, n)) for n in (width, blocks))
    scales = data.draw(operands(data.draw(st.sampled_from(SHORT_FLOATS)), zeros.shape, "add"))
    if is_number := data.draw(st.booleans()):
        zeros[...] = zeros[0, 0]
    zero_point = zeros[0, 0] if is_number else packed(zeros, bits)
    stored = (
        np.asfortranarray(packed(codes, bits)) if data.draw(st.booleans()) else packed(codes, bits)
    )
    table = pluck.QuantizedTable(
        stored,
        scales,
        bits=bits,
        block_size=block_size,
        zero_point=zero_point,
        signed=signed,
        width=width,
    )
    block = np.arange(width) // block_size
    floats = (codes - zeros[:, block]).astype("f4") * scales.astype("f4")[:, block]
    i = data.draw(laid_out(rng.integers(-5, 5, data.draw(shapes(1, 2)))))
    dtype = data.draw(st.sampled_from(SHORT_FLOATS))
    assert table.shape == (5, width)
    check(lambda: pluck.gather_dequantize(table, i, dtype=dtype), floats[i].astype(dtype))
    check(
        lambda: pluck.gather_reduce(table, i, dtype=dtype),
        pluck.gather_reduce(floats, i, dtype=dtype),
    )


def small_table(codes=None, **changes):
    options = {"bits": 4, "block_size": 32, "zero_point": 8} | changes
    codes = np.array([[0x21, 0x43]], "u1") if codes is None else codes
    return pluck.QuantizedTable(codes, np.array([[0.5]], "f4"), **options)


def test_a_table_views_its_arrays_and_keeps_them():
    codes = np.array([[0x21, 0x43]], "u1")
    table = small_table(codes)
    copy = pickle.loads(pickle.dumps(table))
    codes[0, 0] = 0x88
    del codes
    gc.collect()
    assert pluck.gather_dequantize(table, 0).tolist() == [0, 0, -2.5, -2]
    assert pluck.gather_dequantize(copy, 0).tolist() == [-3.5, -3, -2.5, -2]


def test_weights_are_numbers_that_the_totals_can_hold():
    for data, weights in ((D.astype("i4"), [0.5]), (D, ["1"]), (D, [1j])):
        with pytest.raises(TypeError, match="the weights must be"):
            pluck.gather_reduce(data, [0], weights=weights)


def test_a_missing_zero_point_is_explained():
    with pytest.raises(TypeError, match=r"2 \*\* \(bits - 1\)"):
        pluck.QuantizedTable(
            np.zeros((1, 1), "u1"), D[:1, :1], bits=8, block_size=1, zero_point=None
        )


def test_inputs_as_people_have_them():
    assert pluck.gather_reduce(D.astype(">f4"), [[0, -1]], weights=[[2, 1]]).tolist() == [
        [43, 46, 49]
    ]
    assert pluck.gather_reduce([1, 2, 3], None, range(0, 4, 3)).tolist() == [6]
    assert pluck.gather_reduce(D, [], [0, 0]).tolist() == [[0, 0, 0]]
    assert pluck.gather_reduce(D, [0], dtype="bfloat16").dtype == ml_dtypes.bfloat16


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: pluck.gather_reduce(D, [0, 1, 1], [0, 2]), ValueError, "include_last_offset"),
        (lambda: pluck.gather_reduce(D, [0], [0.0, 1.0]), TypeError, "offsets must be integers"),
        (lambda: pluck.gather_reduce(D, [0, 2]), IndexError, r"index 2 at position \[1\]"),
        (lambda: pluck.gather_reduce(D, [0], reduce="prod"), ValueError, "'prod'"),
        (lambda: pluck.gather_reduce(D.astype("u1"), [0]), TypeError, "not uint8"),
        (lambda: pluck.gather_reduce(D, [0], dtype="f8"), ValueError, "not float64|not double"),
        (lambda: pluck.gather_dequantize(D, [0]), TypeError, "QuantizedTable"),
        (lambda: pluck.gather_dequantize(small_table(), [1]), IndexError, "index 1"),
        (lambda: small_table(zero_point=None), TypeError, "zero_point"),
        (lambda: small_table(zero_point=7.5), TypeError, "zero_point"),
        (lambda: small_table(block_size=2), ValueError, r"\{1,2\}, not \{1,1\}"),
        (lambda: small_table(np.zeros((1, 2), "i4")), TypeError, "int32"),
        (
            lambda: pluck.QuantizedTable.from_ggml(np.zeros((1, 18), "u1"), "Q4_K"),
            ValueError,
            "Q4_K",
        ),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_table_batched_rows_skip_pruned_ids():
    header = np.array([2, 1], "f2").view("u1")
    rows = np.array([[*header, 0x21, 0x03, 99], [*header, 0x54, 0x06, 99]], "u1")
    table = pickle.loads(pickle.dumps(pluck.QuantizedTable.from_table_batched_rows(rows, 4, 3)))
    assert pluck.gather_dequantize(table, [1, -1]).tolist() == [[9, 11, 13], [0, 0, 0]]
    assert pluck.gather_reduce(table, [0, -1]).tolist() == [3, 5, 7]
    assert pluck.gather_reduce(table, [0, -1], reduce="mean").tolist() == [1.5, 2.5, 3.5]
    assert pluck.gather_reduce(table, [0, -1], reduce="mean", padding_index=-1).tolist() == [
        3,
        5,
        7,
    ]
    for function in (pluck.gather_reduce, pluck.gather_dequantize):
        with pytest.raises(ValueError, match="no other padding index"):
            function(table, [0], padding_index=7)
    with pytest.raises(ValueError, match="take 8 bytes, but a row has 7"):
        pluck.QuantizedTable.from_table_batched_rows(rows, 8, 4)
