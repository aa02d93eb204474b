"""The same rule under its newer name."""

load(":defs.bzl", _cc_test = "cc_test")

cc_test = _cc_test
