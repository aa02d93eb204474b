"""Cells and tables in Markdown."""

import html
import re
from collections.abc import Iterable, Sequence


def text(cell: str) -> str:
    """Keeps a user's file name from being read as markup."""
    cell = html.escape(" ".join(cell.split()), quote=False)
    return re.sub(r"([\\`*\[\]|!~$]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", cell)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([text(cell) for cell in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def percent(value: float | None) -> str:
    return "" if value is None else f"{value:.0%}"
