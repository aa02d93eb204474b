"""Looks up a sentence's tokens in all-MiniLM-L6-v2's embedding table.

Downloads the model (90 MB). Run: benchmarks/python examples/embedding_lookup.py [TEXT]
"""

import sys

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

import pluck

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def main() -> None:
    text = " ".join(sys.argv[1:]) or "Pluck the ripe ones and leave the rest."
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    encoding = tokenizer.encode(text)
    ids = pluck.compress(encoding.ids, encoding.attention_mask)  # Without the padding.
    with safe_open(hf_hub_download(MODEL, "model.safetensors"), "numpy") as weights:
        table = weights.get_tensor("embeddings.word_embeddings.weight")

    rows = pluck.gather(table, ids)

    if rows.tobytes() != np.take(table, ids, 0).tobytes():
        sys.exit("The rows differ from NumPy's.")
    print(f"ids {ids.tolist()}")
    print(f"{rows.shape} rows of a {table.shape} table, bit for bit as NumPy's")


if __name__ == "__main__":
    main()
