"""The hooks by which pip builds the package: with Bazel, and with its libraries copied in."""

import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from pathlib import Path

import tomli
from pyproject_metadata import StandardMetadata

ROOT = Path(__file__).resolve().parent.parent
_PROJECT = StandardMetadata.from_pyproject(
    tomli.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8")), ROOT
)
_STEM = f"{_PROJECT.canonical_name.replace('-', '_')}-{_PROJECT.version}"
_PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
_TAG = f"{_PYTHON}-{_PYTHON}{sys.abiflags}-{sysconfig.get_platform().replace('-', '_')}"

# Each label, and where its file goes in the wheel.
_BUILT = {
    "//python:pluck/_native.so": f"pluck/_native{sysconfig.get_config_var('EXT_SUFFIX')}",
    "//tools:pluck": "pluck/pluck",
    "//interop:libpluck_onnxruntime.so": "pluck/libpluck_onnxruntime.so",
}

_BACKPORTS = "libpluck_backports.so"

# Besides these, an sdist has every folder with a BUILD file.
_SOURCES = """.bazel* *.bazel .ci .clang* bazelw CMakeLists.txt docs LICENSE NOTICES pyproject.toml
    README.md WORKSPACE*"""


# The package of an editable install: its own folder has only what was built.
_EDITABLE_INIT = """__path__.insert(0, {folder!r})
__file__ = __path__[0] + "/__init__.py"
with open(__file__, "rb") as _source:
    exec(compile(_source.read(), __file__, "exec"))
"""


def _not_sources(folder: str, names: list[str]) -> set[str]:
    """What a copy of the checkout leaves out: outputs, hidden files and virtual environments."""
    if Path(folder) == ROOT:
        kept = {entry.name for pattern in _SOURCES.split() for entry in ROOT.glob(pattern)}
        packages = {file.parent for file in ROOT.glob("*/BUILD.bazel")}
        return set(names) - kept - {path.name for path in packages if not path.is_symlink()}
    return {
        name
        for name in names
        if (name.startswith((".", "bazel-", "__pycache__")) and not name.startswith(".bazel"))
        or Path(folder, name, "pyvenv.cfg").exists()
    }


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    return ["auditwheel>=6.4", "nanobind==2.12.*", "numpy>=2", "patchelf", "pyelftools", "wheel"]


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    info = Path(metadata_directory, f"{_STEM}.dist-info")
    (info / "licenses").mkdir(parents=True, exist_ok=True)
    for notice in _PROJECT.license_files or []:
        shutil.copy(ROOT / notice, info / "licenses")
    (info / "METADATA").write_bytes(bytes(_PROJECT.as_rfc822()))
    scripts = "".join(f"{name} = {target}\n" for name, target in _PROJECT.scripts.items())
    (info / "entry_points.txt").write_text(f"[console_scripts]\n{scripts}")
    (info / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: pluck\nRoot-Is-Purelib: false\nTag: {_TAG}\n"
    )
    return info.name


def _build_binaries(work: Path, tree: Path) -> None:
    """Builds for this interpreter, leaving no server or link behind."""
    command = [
        str(ROOT / "bazelw"),
        "--batch",
        f"--output_base={work / 'output'}",
        "build",
        f"--repo_env=PLUCK_PYTHON={sys.executable}",
        f"--symlink_prefix={work}/",
        "--spawn_strategy=local",  # The sandbox hides /tmp, where pip keeps nanobind.
        "--skip_incompatible_explicit_targets",  # onnxruntime's header may be missing.
        *_BUILT,
        f"//python:{_BACKPORTS}",
    ]
    subprocess.run(command, cwd=ROOT, check=True)
    for label, place in _BUILT.items():
        built = work / "bin" / label.removeprefix("//").replace(":", "/")
        if built.exists() or "onnxruntime" not in label:
            (tree / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(built, tree / place)
            (tree / place).chmod(0o755)

    import vendoring  # It needs what only a wheel's build installs.

    binaries = [tree / place for place in _BUILT.values() if (tree / place).exists()]
    vendoring.prepare(binaries, work / "bin/python" / _BACKPORTS, work / "libraries")


def _build(wheel_directory: str, editable: bool) -> str:
    with tempfile.TemporaryDirectory() as directory:
        work, package = Path(directory), ROOT / "python/pluck"
        tree = work / "tree"
        _build_binaries(work, tree)
        if editable:
            (tree / "pluck/__init__.py").write_text(
                _EDITABLE_INIT.format(folder=str(package)), encoding="utf-8"
            )
        else:
            shutil.copytree(package, tree / "pluck", ignore=_not_sources, dirs_exist_ok=True)
        prepare_metadata_for_build_wheel(str(tree))

        module = [sys.executable, "-m"]
        subprocess.run([*module, "wheel", "pack", str(tree), "-d", directory], check=True)
        (plain,) = work.glob("*.whl")
        subprocess.run(
            [*module, "auditwheel", "repair", str(plain), "-w", str(work / "repaired")], check=True
        )
        (repaired,) = (work / "repaired").glob("*.whl")
        Path(wheel_directory).mkdir(parents=True, exist_ok=True)
        shutil.copy(repaired, wheel_directory)
        return repaired.name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    return _build(wheel_directory, editable=False)


def build_editable(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    """Edits to Python files show at once. Those to C++ need another install."""
    return _build(wheel_directory, editable=True)


get_requires_for_build_editable = get_requires_for_build_wheel
prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with tempfile.TemporaryDirectory() as directory:
        tree = Path(directory, _STEM)
        shutil.copytree(ROOT, tree, symlinks=True, ignore=_not_sources)
        (tree / "PKG-INFO").write_bytes(bytes(_PROJECT.as_rfc822()))
        Path(sdist_directory).mkdir(parents=True, exist_ok=True)
        with tarfile.open(Path(sdist_directory, f"{_STEM}.tar.gz"), "w:gz") as archive:
            archive.add(tree, _STEM)
    return f"{_STEM}.tar.gz"
