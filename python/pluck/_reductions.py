"""What a scatter combines dates and durations with. The extension calls this."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray


def operand_of_times(data: NDArray[Any], ufunc: str) -> NDArray[Any]:
    """A scalar of the dtype that the updates must have, as for numpy.ufunc.at.

    Durations are added to dates, and a duration is multiplied by integers.
    """
    if ufunc == "add":
        return np.empty((), data.dtype.str.replace("M8", "m8"))
    if ufunc != "multiply":
        return np.empty((), data.dtype)
    if data.dtype.kind == "M":
        raise TypeError(f"dates of {data.dtype} cannot be multiplied")
    return np.empty((), np.int64)
