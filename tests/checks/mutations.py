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

# A file in kernels/ or in a package of kernels/internal/, some of its code, and what that becomes.
BREAKS = [
    ("simd/pluck_index_loops.cc", "axis.size - 1", "axis.size"),
    ("simd/pluck_scan_loops.cc", "if (kExcept0x80)", "if (false)"),
    ("simd/pluck_decode_loops.cc", "+ divisor - 1) / divisor", ") / divisor"),
    ("simd/pluck_decode_loops.cc", "phase >= period", "phase > 8 * period"),
    ("simd/pluck_moves-inl.h", "if (count % kVector != 0)", "if (false)"),
    ("simd/pluck_narrow_lookup_loops.cc", "index >= limit", "index > limit"),
    ("simd/pluck_picks-inl.h", "index >= limit", "index > limit"),
    ("simd/pluck_index_loops.cc", "odd = load(count - lanes)", "odd = load(0)"),
    ("bags/direct_bags.cc", "return work_.end_step != 8 ||", "return true ||"),
    ("layout/strided_layout.h", "size - column, count - done", "size, count - done"),
    ("layout/offset_pattern.h", "step += steps_", "step += 1"),
    ("picks/first_bad_index.h", "position < first_->position", "position > first_->position"),
    ("picks/repair_index.h", "rest < 0 ? rest + size : rest", "rest < 0 ? -rest : rest"),
    ("picks/index_picks.cc", "size <= kNarrow && std::abs(stride) <= kNarrow", "kNarrow != 0"),
    ("picks/plain_picks.cc", "number * size + index", "number + index"),
    ("gather/copy_plan.cc", "kGrain = 64", "kGrain = 63"),
    ("layout/packed_bits.h", "if (i >= count) return;", "if (i + 1 >= count) return;"),
    ("gather/small_slabs.cc", "region.slabs - spare", "region.slabs - spare / 2"),
    ("gather/copy_sinks.cc", "/ 8] = 0;", "/ 8] |= 0;"),
    ("gather/compress_rows.cc", "words * 64 * width + kSpill", "1"),
    ("masks/coordinates.cc", "coordinate + span < dim", "coordinate + span <= dim"),
    ("masks/coordinate_plan.cc", "shape[k] > kShortDim", "shape[k] > 4 * kShortDim"),
    ("masks/run_scan.cc", "out[words - 1] ^= padding;", ""),
    ("masks/hit_rule.cc", "0x7FFF'FFFF'7FFF'FFFF", "0x7FFF'FFFF'FFFF'FFFF"),
    ("masks/key_range.cc", "FloatOrder(0x7E, 3, 7)", "FloatOrder(0x7F, 3, 7)"),
    ("compress.cc", "bitmap.LastHit() >= size", "bitmap.LastHit() > size"),
    (
        "scatter/scatter_steps.cc",
        "!scattering_.out_is_new && !checks_itself",
        "false && !checks_itself",
    ),
    ("scatter/scatter_steps.cc", "first_update += (picked[dim] - 1) * stride;", ""),
    ("scatter/arithmetic.cc", "orders ? Lane::kInt8 : Lane::kUInt8", "Lane::kUInt8"),
    ("scatter/scatter_plan.cc", "? 1 : rows_.picks_per_table", "? 1 : 1"),
    ("scatter/run_scatter.cc", "const DefaultFloatMode mode;", ""),
    ("scatter/partition.cc", "buckets[i] = dropped;", "buckets[i] = 0;"),
    ("scatter/expand_values.cc", "* width < kSpill", "* width < -kSpill"),
    ("bags/bag_reducer.cc", "carried_rows_ += last", "carried_rows_ = last"),
    ("simd/bag_loops.h", "loop->columns < columns", "loop->columns + 1 < columns"),
    ("bags/bag_bounds.cc", "b < a || b > picks_", "b > picks_"),
    ("bags/run_bags.cc", "kept_weights + kept_before[i] *", "kept_weights + i *"),
    ("bags/run_bags.cc", "const DefaultFloatMode mode;", ""),
    ("simd/pluck_dequantize_loops.cc", "float bias = -0.0F", "float bias = 0.0F"),
    ("simd/pluck_ggml_dequantize_loops.cc", "kHasFifthBits ? 16 : 8", "kHasFifthBits ? 16 : 7"),
    ("simd/pluck_bit_loops.cc", "kMostRows = 255", "kMostRows = 256"),
    ("simd/pluck_bit_loops.cc", "shift != 0 ? 1 : 0", "0"),
    ("masks/axis_counts.cc", "0, 1, size % width", "0, 0, size % width"),
    ("count_along.cc", "factor *= x.shape()[i]", "factor = x.shape()[i]"),
]


def bazel(tree, *words):
    return subprocess.run(
        ["./bazelw", *words], cwd=tree, capture_output=True, text=True, check=False
    )


def run_tests(tree):
    tests = ["//kernels/...", "//tests/operators:all", "//tests/process:all", "//tests/random:all"]
    return bazel(tree, "test", *tests, "--notest_keep_going", "--test_timeout=120")


def try_break(tree, name, code, broken):
    path = tree / "kernels" / ("internal" if "/" in name else "") / name
    original = path.read_text()
    pattern = r"\s*".join(map(re.escape, code.split()))
    changed, found = re.subn(pattern, broken, original, count=1)
    if not found:
        return "NOT APPLIED"
    path.write_text(changed)
    done = run_tests(tree)
    path.write_text(original)
    failed = re.findall(r"^//[\w/]+:(\w+) +(?:FAILED in|TIMEOUT)", done.stdout, re.MULTILINE)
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
