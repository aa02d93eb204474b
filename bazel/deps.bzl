"""Dependencies for WORKSPACE users: the archives that the registry names.

A repository that the workspace already defines is left as it is.
"""

load("@bazel_tools//tools/build_defs/repo:http.bzl", "http_archive")
load("@bazel_tools//tools/build_defs/repo:utils.bzl", "maybe")
load(":installed.bzl", "installed_repositories")

_DLPACK_BUILD = """
cc_library(
    name = "dlpack",
    hdrs = ["include/dlpack/dlpack.h"],
    includes = ["include"],
    visibility = ["//visibility:public"],
)
"""

def _archive(name, path, integrity, strip_prefix = "", **kwargs):
    maybe(
        http_archive,
        name = name,
        integrity = integrity,
        strip_prefix = strip_prefix,
        url = "https://github.com/" + path,
        **kwargs
    )

# buildifier: disable=unnamed-macro
def pluck_deps():
    """Defines what pluck's libraries need."""
    _archive(
        name = "abseil-cpp",
        integrity = "sha256-QxTip8usicrCWi8jIocPND2BV5dWzv9/QxgDwskJAZU=",
        path = "abseil/abseil-cpp/releases/download/20260107.1/abseil-cpp-20260107.1.tar.gz",
        strip_prefix = "abseil-cpp-20260107.1",
    )
    _archive(
        name = "bazel_skylib",
        integrity = "sha256-bnjw5X3iaAH29WT6fEpI3Is2hz5BYlepK7sJN+6shEY=",
        path = "bazelbuild/bazel-skylib/releases/download/1.8.2/bazel-skylib-1.8.2.tar.gz",
    )
    _archive(
        name = "dlpack",
        build_file_content = _DLPACK_BUILD,
        integrity = "sha256-89Vn+IX2wUIYOvyRpYhzsx0OCzb6ouRcIyuYx0WWQE8=",
        path = "dmlc/dlpack/archive/refs/tags/v1.3.tar.gz",
        strip_prefix = "dlpack-1.3",
    )
    _archive(
        name = "highway",
        integrity = "sha256-NvZyq0jds8hVXp6J4W/kAM19FsbrRVoaPQwUamOrq9w=",
        path = "google/highway/releases/download/1.4.0/highway-1.4.0.tar.gz",
        strip_prefix = "highway-1.4.0",
    )
    _archive(
        name = "onetbb",
        integrity = "sha256-AVmKRsEWLCclOg3gI29SD9jugWbp67hKQkNXT4jm5Qo=",
        path = "uxlfoundation/oneTBB/archive/refs/tags/v2022.3.0.tar.gz",
        strip_prefix = "oneTBB-2022.3.0",
    )
    _archive(
        name = "platforms",
        integrity = "sha256-M4TrHDB2JwT7445EAgThFBVAhsj8iowuPihEECjAGag=",
        path = "bazelbuild/platforms/releases/download/1.0.0/platforms-1.0.0.tar.gz",
    )

    # Earlier releases need protobuf, and later ones a second setup macro.
    _archive(
        name = "rules_cc",
        integrity = "sha256-uLkYqF+RRMAfbP4PReTyg4x0E5Yaj/I7wMbN+LsHo7Y=",
        path = "bazelbuild/rules_cc/releases/download/0.1.5/rules_cc-0.1.5.tar.gz",
        strip_prefix = "rules_cc-0.1.5",
    )
    _archive(
        name = "rules_license",
        integrity = "sha256-JtQCH2iY4juC75UweDid1JrCtWGKxWSt5O+HzO0Uezg=",
        path = "bazelbuild/rules_license/releases/download/1.0.0/rules_license-1.0.0.tar.gz",
    )

# buildifier: disable=unnamed-macro
def pluck_dev_deps():
    """Defines what pluck's own tests and benchmarks need, but for RapidCheck."""
    _archive(
        name = "google_benchmark",
        integrity = "sha256-ljE0HIK6xKKIvvlR+LJrQfaQIXlBhOzpafhHOXfqo0A=",
        path = "google/benchmark/archive/refs/tags/v1.9.5.tar.gz",
        strip_prefix = "benchmark-1.9.5",
    )
    _archive(
        name = "googletest",
        integrity = "sha256-Zfq3AdmCnTjLd8FKzcQx0hCL/b+JeeQOuK5Wft8Qsnw=",
        path = "google/googletest/releases/download/v1.17.0/googletest-1.17.0.tar.gz",
        strip_prefix = "googletest-1.17.0",
    )
    installed_repositories()
