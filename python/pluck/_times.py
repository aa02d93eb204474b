"""Dates and durations as NumPy's own, with no silent overflow or change of time zone."""

from __future__ import annotations

import datetime
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

# ISO 8601 with a time of day, and then "Z" or an offset from UTC.
_ZONED_TEXT = re.compile(r"\s*(\S+[T ][\d:.]+)\s*(?:Z|([+-])(\d\d):?(\d\d)?)\s*")
# The units that span less than the years 1 to 9999.
_FINE_UNITS = ("ns", "ps", "fs", "as")


def for_numpy(value: Any) -> tuple[Any, bool]:
    """A time of pandas or `datetime` as NumPy's own, and whether it had a time zone.

    A time with a zone becomes UTC. Any other value is returned as it is.
    """
    if not isinstance(value, (datetime.date, datetime.timedelta)):
        return value, False
    offset = value.utcoffset() if getattr(value, "tzinfo", None) is not None else None  # type: ignore[union-attr]
    if hasattr(value, "to_numpy"):  # Which keeps nanoseconds.
        return value.to_numpy(), offset is not None
    if isinstance(value, datetime.datetime):
        local = np.datetime64(value.replace(tzinfo=None) if value.tzinfo else value)
        return (local, False) if offset is None else (local - np.timedelta64(offset), True)
    if isinstance(value, datetime.date):
        return np.datetime64(value), False
    if abs(value // datetime.timedelta(microseconds=1)) >= 2**63:
        raise ValueError(f"the duration {value} is too long for NumPy")
    return np.timedelta64(value), False


def parse(text: str) -> tuple[np.datetime64, bool]:
    """As for_numpy, for a date in ISO 8601."""
    zoned = _ZONED_TEXT.fullmatch(text)
    local = zoned[1] if zoned else text
    time = np.datetime64(local or "NaT", "s")
    exact = time if np.isnat(time) else np.datetime64(local)
    unit = np.datetime_data(exact.dtype)[0]
    if unit in _FINE_UNITS and np.datetime_as_string(exact)[:19] != str(time):
        # The digits of the fraction chose a unit that overflowed, but they may all be zero.
        exact = np.datetime64(local, "us")
        if local.partition(".")[2][6:].strip("0 "):
            raise ValueError(f"the time {text} is out of range for datetime64[{unit}]")
    if zoned and zoned[2]:
        minutes = int(zoned[3]) * 60 + int(zoned[4] or 0)
        exact -= np.timedelta64(minutes if zoned[2] == "+" else -minutes, "m")
    return exact, zoned is not None


def parse_plain(texts: NDArray[np.str_]) -> NDArray[Any] | None:
    """Parses a whole vector at once. None if a time may have a zone, or may have overflowed."""
    if texts.size == 0 or not texts.dtype.isnative:
        return None
    letters = np.ascontiguousarray(texts).view("U1").reshape(texts.size, -1)
    after_date = letters[:, len("2031-01-01") :]
    if any((after_date == sign).any() for sign in "Z+-"):
        return None
    times = texts.astype("M8")
    return None if np.datetime_data(times.dtype)[0] in _FINE_UNITS else times


def in_unit(times: NDArray[Any], dtype: np.dtype[Any]) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """A vector of times in the unit of `dtype`, and where that cut a time or overflowed."""
    missing = np.isnat(times)
    if missing.all():
        return np.full(times.shape, "NaT", dtype), ~missing
    if not np.can_cast(times.dtype, dtype, "same_kind"):
        raise TypeError(f"{dtype} cannot hold values of {times.dtype}")
    try:
        kept = times.astype(dtype)
        return kept, ~missing & (kept.astype(times.dtype) != times)
    except OverflowError:  # Which older versions of NumPy do not raise.
        pass
    # Halving finds the first time that overflows. From there on, only zero and NaT are right.
    kept, changed = times.astype(np.int64).astype(dtype), ~missing
    if times.size > 1:
        half = times.size // 2
        kept[:half], changed[:half] = in_unit(times[:half], dtype)
        if not changed[:half].any():
            kept[half:], changed[half:] = in_unit(times[half:], dtype)
    return kept, changed
