"""The same rule under its newer name."""

load(":defs.bzl", _cc_binary = "cc_binary")

cc_binary = _cc_binary
