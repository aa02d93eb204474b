"""The rule for the C++ tests that use tests/support.

The tag `core` marks the tests that need only //:core and GoogleTest. They also run on Arm and under
ThreadSanitizer.
"""

load("@rules_cc//cc:defs.bzl", "cc_test")

# Tests compile quickly with these flags.
UNOPTIMISED = ["-O0", "-U_FORTIFY_SOURCE"]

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
        copts = UNOPTIMISED,
        deps = deps + [
            "//:core",
            "//tests/support",
            "//tests/support:arrays",
            "//tests/support:expect",
            "@abseil-cpp//absl/strings",
            "@googletest//:gtest",
            "@googletest//:gtest_main",
        ],
        **kwargs
    )
