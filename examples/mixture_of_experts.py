"""A mixture-of-experts layer: gather sends each token to two experts, and scatter sums the answers.

Run, after `pip install .`: python examples/mixture_of_experts.py
"""

import sys

import numpy as np

import pluck

TOKENS, WIDTH, EXPERTS, TOP = 512, 64, 8, 2


def main() -> None:
    rng = np.random.default_rng(0)
    tokens = rng.standard_normal((TOKENS, WIDTH), np.float32)
    router = rng.standard_normal((WIDTH, EXPERTS), np.float32) / WIDTH**0.5
    experts = rng.standard_normal((EXPERTS, WIDTH, WIDTH), np.float32) / WIDTH**0.5

    # Route: each token's best experts, and a softmax of their scores.
    scores = tokens @ router
    best, chosen = pluck.top_k(scores, TOP)
    weights = np.exp(best)
    weights /= weights.sum(axis=1, keepdims=True)

    # Dispatch: a row for each choice, grouped by expert.
    order, offsets = pluck.group_indices(chosen, EXPERTS)
    owners = order // TOP
    batches = np.split(pluck.gather(tokens, owners), offsets[1:-1])
    answers = np.concatenate([np.tanh(b @ e) for b, e in zip(batches, experts, strict=True)])

    # Combine: each token is named twice, and gets the weighted sum.
    weights = pluck.gather(weights, order, axis=None)
    result = np.zeros_like(tokens)
    pluck.scatter(result, owners, answers, reduce="add", weights=weights, out=result)

    # The same in NumPy alone, with every expert run on every token.
    gates = np.exp(scores) * (scores >= np.sort(scores, axis=1)[:, [-TOP]])
    gates /= gates.sum(axis=1, keepdims=True)
    dense = np.einsum("te,etw->tw", gates, np.tanh(tokens @ experts))
    if not np.allclose(result, dense, atol=1e-5):
        sys.exit("The result differs from the dense layer's.")
    print(f"{TOKENS} tokens through {TOP} of {EXPERTS} experts each, as the dense layer gives")


if __name__ == "__main__":
    main()
