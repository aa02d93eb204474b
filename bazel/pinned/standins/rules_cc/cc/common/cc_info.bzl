"""The native provider."""

load("//cc:private.bzl", "NativeCcInfo")

CcInfo = NativeCcInfo
