"""Runs two models in onnxruntime with and without pluck's operators.

Downloads Xenova/all-MiniLM-L6-v2 (90 MB). Run it with ./run beside this file.
"""

import statistics
import sys
import time
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

from pluck._move_nodes import move_nodes, moved

Feeds = dict[str, NDArray[Any]]


def sentence_encoder() -> tuple[onnx.ModelProto, Feeds]:
    name = "Xenova/all-MiniLM-L6-v2"
    tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json")).compile()
    encoding = tokenizer.encode("Pluck the ripe ones and leave the rest.")
    ids, mask = (np.array([values], np.int64) for values in (encoding.ids, encoding.attention_mask))
    feeds = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    return onnx.load(hf_hub_download(name, "onnx/model.onnx")), feeds


class PostProcessing(torch.nn.Module):
    """Keeps each box and class whose score passes a threshold."""

    def forward(self, boxes: torch.Tensor, scores: torch.Tensor) -> tuple[torch.Tensor, ...]:
        hits = torch.nonzero(scores > 0.999)
        anchors, classes = hits[:, 0], hits[:, 1]
        return boxes.index_select(0, anchors), scores[anchors, classes], classes


def detector() -> tuple[onnx.ModelProto, Feeds]:
    torch.manual_seed(0)
    inputs = (torch.rand(8400, 4), torch.rand(8400, 80))
    program = torch.onnx.export(PostProcessing().eval(), inputs, dynamo=True, verbose=False)
    assert program is not None
    return program.model_proto, {"boxes": inputs[0].numpy(), "scores": inputs[1].numpy()}


def make_session(model: onnx.ModelProto, library: str, threads: int) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.register_custom_ops_library(library)
    return ort.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])


def seconds(session: ort.InferenceSession, feeds: Feeds) -> float:
    time.sleep(0.1)  # The other session's threads stop spinning.
    times = []
    for _ in range(11):
        start = time.perf_counter()
        session.run(None, feeds)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main(library: str) -> None:
    for make in (sentence_encoder, detector):
        model, feeds = make()
        changed = move_nodes(model)
        if not moved(changed):
            sys.exit(f"{make.__name__}: no node was moved")
        for threads in (1, 2):
            sessions = [make_session(m, library, threads) for m in (model, changed)]
            for a, b in zip(*(session.run(None, feeds) for session in sessions), strict=True):
                np.testing.assert_array_equal(a, b, strict=True)
            rounds = [[seconds(session, feeds) for session in sessions] for _ in range(7)]
            before, after = np.median(rounds, 0) * 1e6
            ratio = statistics.median(a / b for a, b in rounds)
            print(f"{make.__name__}, {threads} threads: equal outputs with {moved(changed)} moved;")
            print(f"  {before:.0f} us built in, {after:.0f} us with pluck, ratio {ratio:.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
