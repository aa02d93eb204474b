"""The rule for a family of operators."""

load("//bazel:library.bzl", "pluck_library")

def pluck_family(name, operators, deps):
    """A library with a header and a source for each operator.

    Args:
      name: The target's name.
      operators: The names of the files, without their extensions.
      deps: The engines and libraries that the sources include.
    """
    pluck_library(
        name = name,
        srcs = [operator + ".cc" for operator in operators],
        hdrs = [operator + ".h" for operator in operators] + ["comparison.h", "options.h"],
        deps = depset(deps + [":headers", "//dispatch", "//types", "@abseil-cpp//absl/status", "@abseil-cpp//absl/status:statusor", "@abseil-cpp//absl/types:span"]).to_list(),
    )
