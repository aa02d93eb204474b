"""The rule that every library of pluck is built with."""

load("@rules_cc//cc:defs.bzl", "cc_library")

# These follow the host's own flags, and so override them. NaNs and the order of sums must
# survive -ffast-math, and targets with and without FMA must round alike.
_EXACT_FLOATS = ["-fno-fast-math", "-ffp-contract=off"]

def pluck_library(name, srcs = [], copts = [], together = False, **kwargs):
    """A cc_library included as "pluck/<package>/...", optimised unless `-c dbg`.

    Args:
      name: The target's name.
      srcs: Its sources.
      copts: More private compiler flags.
      together: Compiles the sources as one translation unit. Most of a short source's compile
        time goes to its headers, which are then read once. The names that the sources keep in
        anonymous namespaces must differ.
      **kwargs: Passed to cc_library.
    """
    if together:
        native.genrule(
            name = name + "_sources",
            srcs = srcs,
            outs = [name + "_together.cc"],
            cmd = """for file in $(SRCS); do echo "#line 1 \\"$$file\\""; cat "$$file"; done >$@""",
            tags = ["manual"],
            visibility = ["//visibility:private"],
        )
        srcs = [name + "_together.cc"]
    cc_library(
        name = name,
        srcs = srcs,
        copts = select({
            Label("//bazel:debug"): [],
            # The second lets position-independent code inline its own functions.
            "//conditions:default": ["-O2", "-fno-semantic-interposition"],
        }) + _EXACT_FLOATS + copts,
        include_prefix = "pluck/" + native.package_name(),
        strip_include_prefix = "/" + native.package_name(),
        **kwargs
    )
