"""The same rule under its newer name."""

load(":defs.bzl", _cc_library = "cc_library")

cc_library = _cc_library
