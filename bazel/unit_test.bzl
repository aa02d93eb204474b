"""The rule for the tests that sit beside the code that they test."""

load("@rules_cc//cc:defs.bzl", "cc_test")

def pluck_unit_test(name, deps):
    """A GoogleTest of `<name>.cc`, unoptimised so that it compiles quickly.

    Args:
      name: The target's name.
      deps: What it needs besides GoogleTest.
    """
    cc_test(
        name = name,
        srcs = [name + ".cc"],
        copts = ["-O0", "-U_FORTIFY_SOURCE"],
        # They need no oneTBB, so they also run on Arm.
        tags = ["core"],
        deps = deps + [
            "@googletest//:gtest",
            "@googletest//:gtest_main",
        ],
    )
