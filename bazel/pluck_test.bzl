"""The rules for the C++ tests.

The tag `core` marks the tests that need only //:core and GoogleTest. They also run on Arm and under
ThreadSanitizer.
"""

load("@rules_cc//cc:defs.bzl", "cc_test")

# Tests compile quickly with these flags.
UNOPTIMISED = ["-O0", "-U_FORTIFY_SOURCE"]

def _gtest(name, deps, **kwargs):
    cc_test(
        name = name,
        srcs = [name + ".cc"],
        copts = UNOPTIMISED,
        deps = deps + [
            "@googletest//:gtest",
            "@googletest//:gtest_main",
        ],
        **kwargs
    )

def pluck_unit_test(name, deps):
    """An engine's GoogleTest of `<name>.cc`, with the tag `core`.

    Args:
      name: The target's name.
      deps: What it needs besides GoogleTest.
    """
    _gtest(name, deps, tags = ["core"])

def pluck_test(name, deps = [], **kwargs):
    """A GoogleTest of `<name>.cc` that uses the library and tests/support.

    Args:
      name: The target's name.
      deps: What it needs besides the library, the test support and GoogleTest.
      **kwargs: Passed to cc_test.
    """
    _gtest(
        name,
        deps + [
            "//:core",
            "//tests/support",
            "//tests/support:arrays",
            "//tests/support:expect",
            "@abseil-cpp//absl/strings",
        ],
        **kwargs
    )
