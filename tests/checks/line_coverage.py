#!/usr/bin/env python3
"""Adds up gcov's counts by package: line_coverage.py GCOV DIRECTORY PACKAGE..."""

import collections
import json
import re
import subprocess
import sys
from pathlib import Path

gcov, directory, *packages = sys.argv[1:]
counts = collections.Counter()
for path in Path(directory).rglob("*.gcda"):
    report = subprocess.run(
        [gcov, "--json-format", "--stdout", path], capture_output=True, check=True
    )
    for file in json.loads(report.stdout)["files"]:
        name = re.sub(
            r".*/_virtual_includes/[^/]+/pluck/|^(/proc/self/cwd/)?(\./)?", "", file["file"]
        )
        if name.endswith("_test.cc"):
            continue
        for line in file["lines"]:
            counts[name, line["line_number"]] += line["count"]

shares = []
for package in packages:
    lines = sorted(key for key in counts if key[0].startswith(f"{package}/"))
    missed = [f"{name}:{number}" for name, number in lines if not counts[name, number]]
    shares.append(1 - len(missed) / len(lines))
    print(f"{package}: {shares[-1]:.1%} of {len(lines)} lines. Missed:", *missed)
sys.exit(min(shares) < 0.95)
