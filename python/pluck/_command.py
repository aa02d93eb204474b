"""Starts the `pluck` command, which the wheel keeps beside the extension."""

import os
import signal
import sys
from pathlib import Path

from pluck import _native


def main() -> None:
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(_native.__file__).with_name("pluck"), ["pluck", *sys.argv[1:]])
