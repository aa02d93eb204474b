"""The peers' idioms for bags and quantised tables. What the shapes settle is done beforehand."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from pluck_race.idiom import Idiom
from pluck_race.operators._lookups import Codes, LookupCall
from pluck_race.peers import bound_node
from pluck_race.workloads import Array

PEERS = ("numpy", "torch", "onnxruntime", "scipy")


def idioms(peer: str, call: LookupCall, threads: int) -> Iterator[Idiom]:
    """Raises ValueError if the peer cannot hold the inputs."""
    return dict(zip(PEERS, (_numpy, _torch, _onnxruntime, _scipy), strict=True))[peer](
        call, threads
    )


def _numpy(call: LookupCall, _threads: int) -> Iterator[Idiom]:
    yield Idiom("take, arithmetic", call.by_numpy)
    is_bare = call.offsets is None and call.weights is None and call.padding_index is None
    if call.operator == "gather_reduce" and is_bare:
        reduce = getattr(np, call.reduce)
        yield Idiom(f"take, {call.reduce}", lambda: reduce(call.rows(call.indices), -2))


def _tensor(array: Array) -> Any:
    import torch

    with warnings.catch_warnings(action="ignore"):  # Read-only arrays are only read.
        if array.dtype.name == "bfloat16":
            return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
        return torch.from_numpy(array)


def _torch(call: LookupCall, threads: int) -> Iterator[Idiom]:
    import torch

    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    indices = _tensor(call.indices)
    weights = None if call.weights is None else _tensor(call.weights).reshape(-1)
    if call.operator == "gather_dequantize":
        starts = torch.arange(indices.numel() + 1, dtype=indices.dtype)
    else:
        starts = _tensor(call.starts)
    if not isinstance(call.table, Codes):
        if call.reduce == "min":
            return
        table, mode = _tensor(call.table), ("sum", "mean", "max").index(call.reduce)
        # What torch.nn.functional.embedding_bag calls, after checks of its own.
        arguments = (starts, False, mode, False, weights, True, call.padding_index)
        flat = indices.reshape(-1) if call.indices.flags.c_contiguous else None
        yield Idiom(
            "embedding_bag",
            lambda: torch.embedding_bag(
                table, indices.reshape(-1) if flat is None else flat, *arguments
            )[0],
        )
    elif call.table.scales is None and call.reduce == "sum" and call.padding_index is None:
        bits = "byte" if call.table.bits == 8 else f"{call.table.bits}bit"
        name = f"embedding_bag_{bits}_rowwise_offsets"
        function, rows = getattr(torch.ops.quantized, name).default, _tensor(call.table.rows)
        yield Idiom(
            name,
            lambda: function(
                rows, indices.reshape(-1), starts, False, 0, False, weights, None, True
            ),
        )


def _scipy(call: LookupCall, _threads: int) -> Iterator[Idiom]:
    """It is given its sparse matrix ready made."""
    from scipy import sparse

    table = call.table
    if isinstance(table, Codes) or table.itemsize < 4 or call.reduce in ("min", "max"):
        return
    indices, counts = call.indices.ravel(), np.diff(call.starts)
    factors = np.ones(indices.size) if call.weights is None else call.weights.ravel()
    if call.padding_index is not None:
        factors = factors * (indices != call.padding_index)
    matrix = sparse.csr_array(
        (factors, indices, call.starts), (counts.size, len(table)), table.dtype, copy=True
    )
    matrix.eliminate_zeros()
    divisors = np.maximum(np.diff(matrix.indptr), 1).astype(table.dtype)[:, None]
    yield Idiom(
        "CSR product",
        lambda: matrix @ table / divisors if call.reduce == "mean" else matrix @ table,
    )


def _onnxruntime(call: LookupCall, threads: int) -> Iterator[Idiom]:
    from onnx import helper

    table = call.table
    if call.operator != "gather_dequantize" or not isinstance(table, Codes) or table.scales is None:
        return
    feeds = {
        "codes": table.rows,
        "indices": np.ascontiguousarray(call.indices),
        "scales": table.scales,
    }
    attributes = {"bits": table.bits, "block_size": table.block_size}
    node = helper.make_node(
        "GatherBlockQuantized", list(feeds), ["out"], domain="com.microsoft", **attributes
    )
    yield bound_node(node, feeds, np.empty_like(call.expected), threads)
