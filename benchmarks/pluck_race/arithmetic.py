"""Index arithmetic that the peers' idioms share. It works on NumPy arrays and PyTorch tensors."""

from collections.abc import Sequence
from typing import Any


def split_positions(flat: Any, shape: Sequence[int]) -> tuple[Any, ...]:
    """The coordinates of the flat positions. `flat` is overwritten.

    NumPy's `//` by one number uses SIMD, so this beats `divmod` and `unravel_index`.
    """
    coordinates = [flat]
    for size in reversed(shape[1:]):
        outer = coordinates[0] // size
        coordinates[0] -= outer * size
        coordinates.insert(0, outer)
    return tuple(coordinates)


def row_numbers(coordinates: Sequence[Any], shape: Sequence[int]) -> Any:
    """The flat position of each tuple of coordinates in the first dimensions of `shape`."""
    rows = coordinates[0]
    for coordinate, size in zip(coordinates[1:], shape[1:], strict=False):
        rows = rows * size + coordinate
    return rows


def from_start(wide: Any, sizes: Any, negative: bool) -> Any:
    """int64 indices, with the axis's size added to the negative ones if there may be any."""
    return wide + (wide < 0) * sizes if negative else wide
