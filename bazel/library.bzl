"""The rule that every library of pluck is built with."""

load("@rules_cc//cc:defs.bzl", "cc_library")

# These follow the host's own flags, and so override them. NaNs and the order of sums must
# survive -ffast-math, and targets with and without FMA must round alike.
_EXACT_FLOATS = ["-fno-fast-math", "-ffp-contract=off"]

def pluck_library(name, copts = [], **kwargs):
    """A cc_library included as "pluck/<package>/...", optimised unless `-c dbg`.

    Args:
      name: The target's name.
      copts: More private compiler flags.
      **kwargs: Passed to cc_library.
    """
    cc_library(
        name = name,
        copts = select({
            Label("//bazel:debug"): [],
            # The second lets position-independent code inline its own functions.
            "//conditions:default": ["-O2", "-fno-semantic-interposition"],
        }) + _EXACT_FLOATS + copts,
        include_prefix = "pluck/" + native.package_name(),
        strip_include_prefix = "/" + native.package_name(),
        **kwargs
    )
