"""Runs pytest with the interpreter that the extension is built for."""

load("@pluck_python//:interpreter.bzl", "INTERPRETER")

_SCRIPT = """#!/bin/sh
export PYTHONPATH="$PWD/python:$PWD/benchmarks" PYTHONDONTWRITEBYTECODE=1 HOME="$TEST_TMPDIR"
exec '{}' -m pytest -q -p no:cacheprovider --junitxml="$XML_OUTPUT_FILE" {} "$@"
"""

def _pytest_test_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    sources = " ".join([source.short_path for source in ctx.files.srcs])
    ctx.actions.write(script, _SCRIPT.format(INTERPRETER, sources), is_executable = True)
    runfiles = ctx.runfiles(ctx.files.srcs + ctx.files.data)
    return DefaultInfo(
        executable = script,
        runfiles = runfiles.merge_all([target[DefaultInfo].default_runfiles for target in ctx.attr.data]),
    )

pytest_test = rule(
    _pytest_test_impl,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "srcs": attr.label_list(allow_files = [".py"]),
    },
    test = True,
)
