# For `--noenable_bzlmod`, on Bazel 7.
workspace(name = "pluck")

load("//bazel:deps.bzl", "pluck_deps", "pluck_dev_deps")

pluck_deps()

pluck_dev_deps()
