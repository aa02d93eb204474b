"""The rule for pluck's C++ tests."""

load("@rules_cc//cc:defs.bzl", "cc_test")

def pluck_test(name, deps = [], **kwargs):
    """A GoogleTest of `<name>.cc`, unoptimised so that it compiles quickly.

    Args:
      name: The target's name.
      deps: What it needs besides the library, the test support and GoogleTest.
      **kwargs: Passed to cc_test.
    """
    cc_test(
        name = name,
        srcs = [name + ".cc"],
        copts = ["-O0", "-U_FORTIFY_SOURCE"],
        deps = deps + [
            "//:core",
            "//tests/support",
            "//tests/support:expect",
            "//tests/support:reference",
            "@abseil-cpp//absl/strings",
            "@googletest//:gtest",
            "@googletest//:gtest_main",
        ],
        **kwargs
    )
