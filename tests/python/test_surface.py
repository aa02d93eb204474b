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


def without_comments_and_strings(code):
    """C or C++, with nothing left that only mentions a name."""
    literals = r"""R"\(.*?\)"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"""
    return re.sub(rf"//[^\n]*|/\*.*?\*/|{literals}", " ", code, flags=re.DOTALL)


def compatibility_programs(pattern):
    return [path.read_text() for path in Path("tests/compatibility").rglob(pattern)]


def called_in(code):
    """The functions that C or C++ calls. The name of a test is not a call."""
    return set(re.findall(r"(\w+)\(", without_comments_and_strings(code)))


def used_in(python):
    """The names that a program takes from the package `pluck`."""
    names = set()
    for node in ast.walk(ast.parse(python)):
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "pluck":
            names.add(node.attr)
        elif isinstance(node, ast.ImportFrom) and node.module == "pluck":
            names.update(alias.name for alias in node.names)
    return names


def promised(pattern):
    """The names that the compatibility programs of one language really use."""
    find = used_in if pattern == "*.py" else called_in
    return set().union(*map(find, compatibility_programs(pattern)))


def documented():
    """The names that docs/api.md sets as code. A word of its prose does not count."""
    spans = re.findall(r"`+([^`]+)`+", Path("docs/api.md").read_text())
    return set(re.findall(r"\w+", " ".join(spans)))


def test_a_name_that_is_only_mentioned_does_not_count():
    assert called_in('TEST(A, B) { C("D()", \'"\'); /* E() */ } // F()') == {"TEST", "C"}
    assert used_in('a = pluck.b("pluck.c").d  # pluck.e') == {"b"}


def test_every_compatibility_program_is_run():
    root = Path("tests/compatibility")
    targets = (root / "BUILD.bazel").read_text()
    programs = [str(path.relative_to(root)) for path in root.glob("[0-9]*/*.*")]
    # tests/checks/libraries runs those that need PyTorch.
    assert [p for p in programs if f'"{p}"' not in targets and "test_torch_" not in p] == []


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
    assert declared - promised("*.c") == set()


def test_no_static_variable_takes_a_lock_that_a_fork_could_inherit():
    symbols = subprocess.check_output(["nm", "--demangle", LIBRARY], text=True)
    assert "pluck::internal::ThisEnvironment" in symbols
    assert re.findall(r"guard variable for .*pluck.*", symbols) == []


def test_every_python_name_is_documented_and_promised():
    assert set(pluck.__all__) - documented() == set()
    assert set(pluck.__all__) - promised("*.py") == set()


def test_every_way_to_change_a_context_is_documented_and_promised():
    changes = set(re.findall(r"Context (With\w+)\(", Path("dispatch/context.h").read_text()))
    assert changes
    assert changes - documented() == set()
    assert changes - promised("*.cc") == set()


def test_the_stub_is_current_and_has_the_real_parameters():
    import stub

    declarations = pluck._native._declarations
    committed = Path("python/pluck/_native.pyi").read_text()
    assert committed == stub.text(declarations), "The stub is stale: run python/update_stub."
    # The extension's own reading of each declaration, which help() shows, must be Python's.
    for declaration in declarations:
        (function,) = ast.parse(f"def {declaration}: ...").body
        for parameter in function.args.args + function.args.kwonlyargs:
            parameter.annotation = None
        signature, _, text = getattr(pluck._native, function.name).__doc__.partition("\n")
        assert signature == f"{function.name}({ast.unparse(function.args)})"
        assert text.strip()
        assert (function.name in pluck.__all__) != function.name.startswith("_")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/settings.md"])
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


def operators_in(header):
    return set(re.findall(r"^absl::Status\S* (\w+)\(", header.read_text(), re.MULTILINE))


def test_every_cpp_operator_is_documented_and_promised():
    names = set().union(*map(operators_in, Path("kernels").glob("*.h")))
    assert "CompressWhereInto" in names
    assert names - documented() == set()
    assert names - promised("*.cc") == set()


def test_every_header_of_operators_has_a_test_and_a_registered_case():
    headers = [path.stem for path in Path("kernels").glob("*.h") if operators_in(path)]
    assert "gather" in headers
    for name in headers:
        assert "TEST_P" in called_in(Path(f"tests/operators/{name}_test.cc").read_text())
        case = without_comments_and_strings(Path(f"tests/operators/{name}_case.cc").read_text())
        assert "const Registration " in case
