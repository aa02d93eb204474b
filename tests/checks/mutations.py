#!/usr/bin/env python3
"""Breaks a copy of the kernels in small ways, one at a time. Each must fail a test.

With arguments, only the breaks with those numbers.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A file in kernels/, some of its code, and what that becomes.
BREAKS = [
    ("simd/pluck_index_loops.cc", "axis.size - 1", "axis.size"),
    ("simd/pluck_scan_loops.cc", "sizeof(T) == 1 && has_hole", "false && has_hole"),
    ("simd/pluck_decode_loops.cc", "+ divisor - 1) / divisor", ") / divisor"),
    ("simd/pluck_decode_loops.cc", "phase >= period", "phase > 8 * period"),
    ("simd/pluck_copy_loops.cc", "CopyFixed<kCacheLine>(from + last, to + last);", ""),
    ("simd/pluck_copy_loops.cc", "index >= l.table_rows", "index > l.table_rows"),
    ("plan/index_picks.cc", "line - first % line", "line"),
    ("plan/index_picks.cc", "position < bad_->position", "position > bad_->position"),
    ("plan/index_picks.cc", "rest < 0 ? rest + size : rest", "rest < 0 ? -rest : rest"),
    ("plan/index_picks.cc", "size <= kNarrow && std::abs(stride) <= kNarrow", "kNarrow != 0"),
    ("plan/tiny_gather.h", "index >= size", "index > size"),
    ("plan/select_rows.cc", "kGrain = 64", "kGrain = 63"),
    ("plan/select_rows.cc", "block.fills[i] < count", "block.fills[i] + 1 < count"),
    ("plan/shuffle_plan.cc", "slabs - spare", "slabs - spare / 2"),
    ("plan/row_mover.cc", "/ 8] = 0;", "/ 8] |= 0;"),
    ("plan/keep_rows.cc", "limit - to >= static_cast<int64_t>(sizeof(stage))", "limit > to"),
    ("plan/coordinates.cc", "coordinate + span < dim", "coordinate + span <= dim"),
    ("plan/coordinates.cc", "kShortDim = kMaxChunkWords * 64", "kShortDim = kMaxChunkWords * 256"),
    ("plan/bitmap.cc", "out[words - 1] ^= padding;", ""),
    ("plan/hit_test.cc", "0x7FFF'FFFF'7FFF'FFFF", "0x7FFF'FFFF'FFFF'FFFF"),
    ("plan/key_range.cc", "FloatOrder(0x7E, 3, 7)", "FloatOrder(0x7F, 3, 7)"),
    ("compress.cc", "bitmap.LastHit() >= size", "bitmap.LastHit() > size"),
]


def bazel(tree, *words):
    return subprocess.run(
        ["./bazelw", *words], cwd=tree, capture_output=True, text=True, check=False
    )


def run_tests(tree):
    return bazel(tree, "test", "//tests:all", "--notest_keep_going", "--test_timeout=120")


def try_break(tree, name, code, broken):
    path = tree / "kernels" / name
    original = path.read_text()
    pattern = r"\s*".join(map(re.escape, code.split()))
    changed, found = re.subn(pattern, broken, original, count=1)
    if not found:
        return "NOT APPLIED"
    path.write_text(changed)
    done = run_tests(tree)
    path.write_text(original)
    failed = re.findall(r"^//tests:(\w+) +(?:FAILED in|TIMEOUT)", done.stdout, re.MULTILINE)
    if failed:
        return f"caught by {', '.join(failed)}"
    return "SURVIVED" if done.returncode == 0 else "DID NOT BUILD"


def main():
    numbers = [int(word) for word in sys.argv[1:]] or range(1, len(BREAKS) + 1)
    with tempfile.TemporaryDirectory() as directory:
        tree = Path(directory, "pluck")
        shutil.copytree(ROOT, tree, ignore=shutil.ignore_patterns("bazel-*", ".git"))
        try:
            if run_tests(tree).returncode != 0:
                return "The tests fail with nothing broken."
            outcomes = []
            for number in numbers:
                outcomes.append(try_break(tree, *BREAKS[number - 1]))
                print(number, *BREAKS[number - 1][:2], "--", outcomes[-1], flush=True)
        finally:
            bazel(tree, "clean", "--expunge")
    caught = sum(outcome.startswith("caught") for outcome in outcomes)
    print(f"{caught} of {len(outcomes)} caught")
    return caught != len(outcomes)


if __name__ == "__main__":
    sys.exit(main())
