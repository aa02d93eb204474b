"""Prepares the wheel's binaries and their prebuilt libraries for auditwheel.

conda-forge's libraries use a few functions of a newer C++ runtime than manylinux_2_28 has, as GCC's
own code does. Its Abseil is many small shared libraries with no static form, so the wheel carries
each one that pluck's calls reach.
"""

import re
import shutil
import struct
import subprocess
from pathlib import Path

from elftools.elf.elffile import ELFFile

_SYSTEM = re.compile(r"(lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so|ld-linux)")
_TOO_NEW = re.compile(
    r"GLIBCXX_3\.4\.(2[5-9]|[3-9]\d)|CXXABI_1\.3\.(1[2-9]|[2-9]\d)|GCC_\d\d\.0\.0"
)

# What stands in for each function of those versions. A name is never longer than the one that it
# replaces. Those that start with "pluck" are in backports.c.
_WAIT = "_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE"
_STAND_INS = {
    "_ZSt28__throw_bad_array_new_lengthv": "pluck_bad_length",
    "_ZNSt15__exception_ptr13exception_ptr9_M_addrefEv": "pluck_add_reference",
    "_ZNSt15__exception_ptr13exception_ptr10_M_releaseEv": "pluck_release",
    "_ZNSt13runtime_errorC1EOS_": "pluck_move_error",
    "_ZNSt13runtime_errorC2EOS_": "pluck_move_error",
    "__extendhfdf2": "pluck_widen",
    _WAIT: _WAIT,  # Any version of it will do.
}


def _patchelf(binary: Path, *arguments: str) -> None:
    subprocess.run(["patchelf", *arguments, str(binary)], check=True)


def _libraries_of(binary: Path) -> dict[str, Path]:
    """All that it loads besides the system's libraries, by their names."""
    listing = subprocess.check_output(["ldd", str(binary)], text=True)
    found = re.findall(r"^\s*(\S+) => (/.*) \(0x", listing, re.MULTILINE)
    return {name: Path(path) for name, path in found if not _SYSTEM.match(name)}


def _use_older_runtime(binary: Path) -> bool:
    """Returns whether the binary now needs the backports."""
    data, needs_backports = bytearray(binary.read_bytes()), False
    with binary.open("rb") as file:
        elf = ELFFile(file)
        needs, versions = (elf.get_section_by_name(f".gnu.version{end}") for end in ("_r", ""))
        too_new, at = set(), 0 if needs is None else needs["sh_offset"]
        for library, entries in () if needs is None else needs.iter_versions():
            entries, entry_at = list(entries), at + library["vn_aux"]
            for entry in entries:
                if _TOO_NEW.fullmatch(entry.name):
                    too_new.add(entry["vna_other"])
                    # The entry cannot be removed, so it repeats one that is old enough.
                    old = next(e for e in entries if not _TOO_NEW.fullmatch(e.name))
                    struct.pack_into("=I", data, entry_at, old["vna_hash"])
                    struct.pack_into("=I", data, entry_at + 8, old["vna_name"])
                entry_at += entry["vna_next"]
            at += library["vn_next"]
        symbols = elf.get_section_by_name(".dynsym")
        for i, symbol in enumerate(symbols.iter_symbols() if too_new else ()):
            if versions.get_symbol(i)["ndx"] in too_new:
                if symbol.name not in _STAND_INS:
                    raise RuntimeError(f"{binary} uses {symbol.name}, which manylinux_2_28 lacks")
                name = _STAND_INS[symbol.name].encode() + b"\0"
                start = symbols.stringtable["sh_offset"] + symbol["st_name"]
                data[start : start + len(name)] = name
                struct.pack_into("=H", data, versions["sh_offset"] + 2 * i, 1)  # No version.
                needs_backports |= name.startswith(b"pluck")
    binary.write_bytes(data)
    return needs_backports


def prepare(binaries: list[Path], backports: Path, folder: Path) -> None:
    """Copies the libraries that the binaries load to `folder`, and makes them load those copies."""
    originals = {name: path for binary in binaries for name, path in _libraries_of(binary).items()}
    if not originals:
        return  # The libraries were built from source, for this system.
    folder.mkdir()
    shutil.copyfile(backports, folder / backports.name)
    _patchelf(folder / backports.name, "--remove-rpath")
    copies = [shutil.copyfile(path, folder / name) for name, path in originals.items()]
    for binary in binaries + copies:
        if _use_older_runtime(binary):
            _patchelf(binary, "--add-needed", backports.name)
        _patchelf(binary, "--set-rpath", str(folder))
