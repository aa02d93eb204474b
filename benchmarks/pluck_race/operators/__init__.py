"""One module for each operator, named as its function in pluck is.

A module defines any of the functions below. gather_nd.py is an example.

    draw(dice) -> Call                         A call for `--random`.
    build(workload) -> Call                    The call for a row of workloads.txt.
    build_main(workload) -> list[MainCall]     The calls for a row of the main suite.

A module whose name starts with an underscore has what a family of operators shares. ported.py
races the functions of pluck.numpy and pluck.torch, into.py the calls that write to a view or
convert, and messages.py a scatter of picked, weighted rows.
"""

import importlib
from typing import Any

from pluck_race.call import Call
from pluck_race.dice import Dice
from pluck_race.main_call import MainCall
from pluck_race.workloads import Workload

# The operators that have `draw`, in the order of the report.
DRAWN = (
    "gather",
    "gather_elements",
    "gather_nd",
    "nonzero",
    "count_nonzero",
    "compress",
    "find_where",
    "count_where",
    "compress_where",
    "scatter",
    "scatter_elements",
    "scatter_nd",
    "masked_scatter",
    "gather_reduce",
    "gather_dequantize",
    "top_k",
    "argmax",
    "group_indices",
    "bincount",
    "unique",
    "messages",
)


def _module(operator: str) -> Any:
    # workloads.txt has the name by which //benchmarks:kernels knows find_where.
    name = "find_where" if operator == "where" else operator
    return importlib.import_module(f"{__name__}.{name}")


def draw(seed: int, operator: str, number: int) -> Call:
    call: Call = _module(operator).draw(Dice(seed, operator, number))
    return call


def build(workload: Workload) -> Call:
    call: Call = _module(workload.operator).build(workload)
    return call


def build_main(workload: Workload) -> list[MainCall]:
    """The race rotates among the calls, which differ only in their inputs' values."""
    return list(_module(workload.operator).build_main(workload))
