"""Builds the wheel with Bazel, and copies the libraries that it needs into it."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAME = "pluck_kernels"


def _metadata() -> tuple[str, str]:
    """The version, and the text of METADATA."""
    (version,) = re.findall(r'return "([\d.]+)"', (ROOT / "base/version.h").read_text())
    return version, (
        "Metadata-Version: 2.4\n"
        "Name: pluck-kernels\n"
        f"Version: {version}\n"
        "Summary: Gather, NonZero and their relatives, on SIMD and threads\n"
        "License-Expression: Apache-2.0\n"
        "License-File: LICENSE\n"
        "Requires-Python: >=3.10\n"
        "Requires-Dist: numpy>=1.24\n"
        "Requires-Dist: ml_dtypes\n"
        "Description-Content-Type: text/markdown\n\n"
    ) + (ROOT / "README.md").read_text(encoding="utf-8")


def _build_extension(work: Path) -> Path:
    """Builds for this interpreter, leaving no server or link behind."""
    command = [
        str(ROOT / "bazelw"),
        "--batch",
        f"--output_base={work / 'output'}",
        "build",
        f"--repo_env=PLUCK_PYTHON={sys.executable}",
        f"--symlink_prefix={work}/",
        "--spawn_strategy=local",  # The sandbox hides /tmp, where pip keeps nanobind.
        "//python:pluck/_native.so",
    ]
    subprocess.run(command, cwd=ROOT, check=True)
    return work / "bin/python/pluck/_native.so"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    version, metadata = _metadata()
    python = f"cp{sys.version_info.major}{sys.version_info.minor}"
    tag = f"{python}-{python}{sys.abiflags}-{sysconfig.get_platform().replace('-', '_')}"
    with tempfile.TemporaryDirectory() as directory:
        work = Path(directory)
        tree = work / "tree"
        shutil.copytree(
            ROOT / "python/pluck", tree / "pluck", ignore=shutil.ignore_patterns("__pycache__")
        )
        extension = tree / f"pluck/_native{sysconfig.get_config_var('EXT_SUFFIX')}"
        shutil.copyfile(_build_extension(work), extension)
        extension.chmod(0o755)

        info = tree / f"{NAME}-{version}.dist-info"
        (info / "licenses").mkdir(parents=True)
        shutil.copy(ROOT / "LICENSE", info / "licenses")
        (info / "METADATA").write_text(metadata, encoding="utf-8")
        (info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: pluck\nRoot-Is-Purelib: false\nTag: {tag}\n"
        )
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


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Packs the files that git tracks."""
    version, metadata = _metadata()
    stem = f"{NAME}-{version}"
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    with (
        tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive,
        tempfile.NamedTemporaryFile() as info,
    ):
        for name in filter(None, tracked.split("\0")):
            archive.add(ROOT / name, f"{stem}/{name}")
        Path(info.name).write_text(metadata, encoding="utf-8")
        archive.add(info.name, f"{stem}/PKG-INFO")
    return f"{stem}.tar.gz"
