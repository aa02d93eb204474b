"""A program that uses the Python names of 0.2. Later releases must pass it unedited."""

import pluck


def test_hosting():
    pluck.release_spare_memory()
    assert pluck.release_spare_memory() == 0
    assert pluck.gather([[7, 8], [9, 10]], [2], axis=None, mode="raise").tolist() == [9]
