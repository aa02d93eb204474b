"""Repositories over what is installed on the machine: Python, ONNX, onnxruntime.

Where one is missing its targets are incompatible, and `//...` skips their users.
"""

_LOAD = 'load("@rules_cc//cc:defs.bzl", "cc_library")\npackage(default_visibility = ["//visibility:public"])\n'
_MISSING = 'cc_library(name = "{}", target_compatible_with = ["@platforms//:incompatible"])\n'

_ONNX = """
cc_library(
    name = "onnx",
    hdrs = glob(["include/**"]),
    defines = ["ONNX_ML=1", "ONNX_NAMESPACE=onnx"],
    includes = ["include"],
    linkopts = ["-L{prefix}/lib", "-Wl,-rpath,{prefix}/lib", "-lonnx_proto", "-lprotobuf"],
    deps = ["@abseil-cpp//absl/strings"],
)

cc_library(
    name = "onnxruntime",
    hdrs = glob(["session/*.h"]),
    includes = ["session"],
)
"""

_PYTHON = """
cc_library(
    name = "nanobind",
    srcs = ["nanobind/src/nb_combined.cpp"],
    hdrs = glob(["nanobind/include/**"]),
    copts = ["-fno-strict-aliasing", "-fvisibility=hidden"],
    defines = {defines},
    includes = ["multiarch", "nanobind/ext/robin_map/include", "nanobind/include", "numpy", "python"],
    textual_hdrs = glob(["nanobind/ext/**/*.h", "nanobind/src/*", "numpy/**/*.h", "python/**/*.h"]) +
                   glob(["multiarch/**/*.h"], allow_empty = True),
)
"""

_FIND_HEADERS = """
import nanobind, numpy, sysconfig
print(nanobind.__path__[0], numpy.get_include(), sysconfig.get_path("include"), sep="\\n")
print(sysconfig.get_config_var("MULTIARCH") or "none")
print(sysconfig.get_config_var("Py_GIL_DISABLED") or 0)
"""

def _onnx_impl(ctx):
    prefix = ctx.os.environ.get("PLUCK_ONNX_PREFIX")
    if not prefix:
        ctx.file("BUILD.bazel", _LOAD + _MISSING.format("onnx") + _MISSING.format("onnxruntime"))
        return
    for name in ["google", "onnx", "utf8_range.h", "utf8_validity.h"]:
        ctx.symlink(prefix + "/include/" + name, "include/" + name)
    ctx.symlink(prefix + "/include/onnxruntime/core/session", "session")
    ctx.file("BUILD.bazel", _LOAD + _ONNX.format(prefix = prefix))

def _python_impl(ctx):
    python = ctx.os.environ.get("PLUCK_PYTHON") or ctx.which("python3") or "python3"
    ctx.file("interpreter.bzl", "INTERPRETER = {}\n".format(repr(str(python))))

    # An installer's build environment reaches the interpreter by PYTHONPATH.
    found = ctx.execute([python, "-c", _FIND_HEADERS])
    if found.return_code != 0:
        ctx.file("BUILD.bazel", _LOAD + _MISSING.format("nanobind"))
        return
    lines = found.stdout.splitlines()
    for name, path in zip(["nanobind", "numpy", "python"], lines):
        ctx.symlink(path, name)

    # Debian's pyconfig.h includes the real one, from where only its own compiler looks.
    headers = ctx.path(lines[2])
    real = headers.dirname.get_child(lines[3]).get_child(headers.basename)
    if real.exists:
        ctx.symlink(real, "multiarch/{}/{}".format(lines[3], headers.basename))
    defines = ["NB_COMPACT_ASSERTIONS"] + (["NB_FREE_THREADED"] if lines[4] == "1" else [])
    ctx.file("BUILD.bazel", _LOAD + _PYTHON.format(defines = defines))

_onnx = repository_rule(_onnx_impl, environ = ["PLUCK_ONNX_PREFIX"], local = True)
_python = repository_rule(_python_impl, environ = ["PLUCK_PYTHON", "PYTHONPATH"], local = True)

# buildifier: disable=unnamed-macro
def installed_repositories():
    _onnx(name = "pluck_onnx")
    _python(name = "pluck_python")

installed = module_extension(lambda _: installed_repositories())
