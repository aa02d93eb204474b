"""The docs, the stubs, the exports and the versions agree with the code."""

import ast
import ctypes
import doctest
import re
import subprocess
from pathlib import Path

import pytest

import pluck

LIBRARY = "interop/libpluck.so"
PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]


def compatibility_programs(pattern):
    return "\n".join(path.read_text() for path in Path("tests/compatibility").rglob(pattern))


def test_one_version():
    library = ctypes.CDLL(LIBRARY)
    library.pluck_version.restype = ctypes.c_char_p
    assert library.pluck_version().decode() == pluck.__version__
    for name in ("MODULE.bazel", "pyproject.toml"):
        assert f'version = "{pluck.__version__}"' in Path(name).read_text()
    assert f"Version: {pluck.__version__}\n" in Path("bundle/pluck.pc").read_text()


def test_the_c_library_exports_its_header_and_nothing_else():
    symbols = subprocess.check_output(
        ["nm", "-D", "--defined-only", "--format=just-symbols", LIBRARY], text=True
    )
    declared = set(re.findall(r"\b(pluck_\w+)\(", Path("interop/pluck.h").read_text()))
    assert set(symbols.split()) == declared
    used = compatibility_programs("*.c")
    assert [name for name in declared if f"{name}(" not in used] == []


def test_no_static_variable_takes_a_lock_that_a_fork_could_inherit():
    symbols = subprocess.check_output(["nm", "--demangle", LIBRARY], text=True)
    assert "pluck::internal::ThisEnvironment" in symbols
    assert re.findall(r"guard variable for .*pluck.*", symbols) == []


def test_every_python_name_is_documented_and_promised():
    for text in (Path("docs/api.md").read_text(), compatibility_programs("*.py")):
        assert set(pluck.__all__) <= set(re.findall(r"\w+", text))


def test_every_way_to_change_a_context_is_documented_and_promised():
    changes = set(re.findall(r"Context (With\w+)\(", Path("dispatch/context.h").read_text()))
    assert changes
    for text in (Path("docs/api.md").read_text(), compatibility_programs("*.cc")):
        assert changes <= set(re.findall(r"\w+", text))


def test_the_stubs_have_the_real_parameters():
    def parameters(function):
        args = function.args
        groups = (args.posonlyargs, args.args, [args.vararg], args.kwonlyargs, [args.kwarg])
        return [[a.arg for a in group if a] for group in groups]

    stubs = [
        node
        for node in ast.parse(Path("python/pluck/_native.pyi").read_text()).body
        if isinstance(node, ast.FunctionDef) and node.name[0] != "_"
    ]
    assert {stub.name for stub in stubs} == {name for name in dir(pluck._native) if name[0] != "_"}
    for stub in stubs:
        signature, _, text = getattr(pluck, stub.name).__doc__.partition("\n")
        assert parameters(ast.parse(f"def {signature}: ...").body[0]) == parameters(stub)
        assert text.strip()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/tracing.md"])
def test_python_snippets_run(page):
    text = "\n".join(re.findall(r"```pycon\n(.*?)```", Path(page).read_text(), re.DOTALL))
    results = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    )
    assert results.attempted > 0
    assert results.failed == 0


def test_snippets_are_the_programs_that_run_and_the_real_declarations():
    def squeezed(code):
        return "".join(re.sub(r"//.*", "", code).split())

    sources = [*Path("examples").glob("*.c*"), *Path("kernels").glob("*.h")]
    code = squeezed("\n".join(path.read_text() for path in sources))
    blocks = [
        b
        for page in PAGES
        for b in re.findall(r"```c(?:pp)?\n(.*?)```", page.read_text(), re.DOTALL)
    ]
    # A block that starts with a header's name lists declarations.
    snippets = [part for b in blocks for part in (b.split(";") if b.startswith("//") else [b])]
    assert len(snippets) > 20
    assert [snippet for snippet in snippets if squeezed(snippet) not in code] == []


def test_every_cpp_operator_is_documented_and_promised():
    headers = "\n".join(path.read_text() for path in Path("kernels").glob("*.h"))
    names = set(re.findall(r"^absl::Status\S* (\w+)\(", headers, re.MULTILINE))
    assert "CompressWhereInto" in names
    for text in (Path("docs/api.md").read_text(), compatibility_programs("*.cc")):
        assert names - set(re.findall(r"\w+", text)) == set()
