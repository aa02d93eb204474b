"""Enough for the files of Bazel's own that load it."""

def bzl_library(name, **_kwargs):
    native.filegroup(name = name)
