"""A fuzzer, and a test that replays its corpus."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")

def fuzzer(name, deps):
    """Defines `<name>_fuzzer`, for `--config=fuzz`, and `<name>_replay_test`.

    Args:
      name: Names the source, `<name>_fuzzer.cc`, and the corpus, `corpus/<name>`.
      deps: What the source needs.
    """
    corpus = native.glob(["corpus/{}/*".format(name)])
    cc_library(
        name = name,
        testonly = True,
        srcs = [name + "_fuzzer.cc"],
        deps = deps + [":fuzzer"],
        alwayslink = True,
    )
    cc_binary(
        name = name + "_fuzzer",
        testonly = True,
        tags = ["manual"],
        deps = [name],
    )
    cc_test(
        name = name + "_replay_test",
        size = "small",
        args = ["$(rootpath {})".format(path) for path in corpus],
        data = corpus,
        deps = [name, ":replay_main"],
    )
