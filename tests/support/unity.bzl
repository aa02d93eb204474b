"""Compiles many small sources of the tests as one translation unit."""

load("//bazel:library.bzl", "pluck_library")

def _unity_source_impl(ctx):
    lines = ['#include "{}"\n'.format(source.path) for source in ctx.files.srcs]
    ctx.actions.write(ctx.outputs.out, "".join(lines))

_unity_source = rule(
    _unity_source_impl,
    attrs = {
        "out": attr.output(),
        "srcs": attr.label_list(allow_files = [".cc"]),
    },
)

def unity_library(name, srcs, **kwargs):
    """A library whose sources are compiled together.

    Most of a small source's compile time goes to its headers, which are then read once. The
    sources share one unnamed namespace, so their private names must differ.

    Args:
      name: The target's name.
      srcs: The .cc files. Each must also compile alone.
      **kwargs: Passed to pluck_library.
    """
    _unity_source(
        name = name + "_source",
        testonly = True,
        srcs = srcs,
        out = name + "_unity.cc",
    )
    pluck_library(
        name = name,
        testonly = True,
        srcs = [name + "_unity.cc"],
        textual_hdrs = srcs,
        **kwargs
    )
