"""pluck.explain."""

from collections.abc import Callable

from pluck._native import _traced


def explain(function: Callable[..., object], /, *args: object, **kwargs: object) -> str:
    """Calls function(*args, **kwargs), and returns what pluck ran for it.

    The text has a line for each operator that this thread called meanwhile, with
    its inputs, target and plan. The wording may change in any release. The
    function's result is dropped, and its exceptions pass through.
    """
    return _traced(function, args, kwargs)
