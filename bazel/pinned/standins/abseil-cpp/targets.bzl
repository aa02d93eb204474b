"""Abseil's targets, each with those of its own headers that pluck may include."""

load("@rules_cc//cc:defs.bzl", "cc_library")

_HEADERS = {
    "base": {"base": ["casts"], "config": ["config"], "core_headers": ["attributes", "optimization"]},
    "cleanup": {"cleanup": ["cleanup"]},
    "container": {"inlined_vector": ["inlined_vector"]},
    "debugging": {"symbolize": ["symbolize"]},
    "flags": {"config": ["usage_config"], "flag": ["flag"], "parse": ["parse"], "usage": ["usage"]},
    "functional": {"any_invocable": ["any_invocable"], "function_ref": ["function_ref"]},
    "hash": {"hash": ["hash"]},
    "numeric": {"bits": ["bits"], "int128": ["int128"]},
    "status": {"status": ["status"], "statusor": ["statusor"]},
    "strings": {
        "str_format": ["str_format"],
        "strings": "ascii escaping match numbers str_cat str_join str_replace str_split string_view strip substitute".split(" "),
    },
    "types": {"span": ["span"]},
}

# buildifier: disable=unnamed-macro
def abseil_targets():
    package = native.package_name()
    for name, headers in _HEADERS.get(package[len("absl/"):], {}).items():
        cc_library(
            name = name,
            hdrs = ["//:include/{}/{}.h".format(package, header) for header in headers],
            visibility = ["//visibility:public"],
            deps = ["//:internals"],
        )
