"""Pools sentences from all-MiniLM-L6-v2's embedding table, as float32 and quantised.

Downloads the model (90 MB). Run: benchmarks/python examples/sentence_pooling.py
"""

import itertools
import timeit
from functools import partial

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

import pluck

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
BLOCK = 32
WHO = ["The gardener", "A tired violinist", "My oldest neighbour", "Nobody in the village"]
DID = ["picked", "sketched", "quietly counted", "forgot to water", "sold", "photographed"]
WHAT = ["the ripe plums", "seven baskets of quinces", "the orchard", "a row of seedlings"]
WHEN = ["at dawn.", "before the first frost.", "while the train waited.", "again and again."]


def quantize(table: NDArray[np.float32], bits: int) -> tuple[pluck.QuantizedTable, int]:
    """Each block's largest magnitude sets its scale. Also gives the bytes that are kept."""
    zero = 1 << (bits - 1)
    blocks = table.reshape(len(table), -1, BLOCK)
    scales = np.maximum(np.abs(blocks).max(axis=2) / (zero - 1), 1e-6).astype(np.float16)
    codes = np.rint(blocks / scales[..., None] + zero).clip(0, 2 * zero - 1).astype(np.uint8)
    codes = codes.reshape(table.shape)
    if bits == 4:
        codes = codes[:, ::2] | codes[:, 1::2] << 4
    view = pluck.QuantizedTable(codes, scales, bits=bits, block_size=BLOCK, zero_point=zero)
    return view, codes.nbytes + scales.nbytes


def main() -> None:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    with safe_open(hf_hub_download(MODEL, "model.safetensors"), "numpy") as weights:
        floats = weights.get_tensor("embeddings.word_embeddings.weight")
    sentences = [" ".join(words) for words in itertools.product(WHO, DID, WHAT, WHEN)]
    encodings = map(tokenizer.encode, sentences)
    bags = [pluck.compress(one.ids, one.attention_mask) for one in encodings]
    ids, offsets = np.concatenate(bags), np.cumsum([0, *map(len, bags)])
    exact = np.stack([floats[bag].mean(axis=0) for bag in bags])

    print(f"The mean of each of {len(bags)} sentences, {len(ids)} tokens, from {floats.shape}")
    print(f"{'table':8} {'MB':>6} {'worst error':>12} {'µs':>6}")
    tables = {
        "float32": (floats, floats.nbytes),
        "8 bits": quantize(floats, 8),
        "4 bits": quantize(floats, 4),
    }
    for name, (table, size) in tables.items():
        pool = partial(pluck.gather_reduce, table, ids, offsets, reduce="mean")
        errors = np.linalg.norm(pool() - exact, axis=1) / np.linalg.norm(exact, axis=1)
        seconds = min(timeit.repeat(pool, number=1, repeat=200))
        print(f"{name:8} {size / 1e6:6.1f} {errors.max():12.2%} {seconds * 1e6:6.0f}")


if __name__ == "__main__":
    main()
