"""Pieces of the reports and messages."""

from collections.abc import Iterable
from typing import Self


class Advice(str):
    """A message whose way out names a Python argument. `on_screen` names the widget's control instead."""

    on_screen: str

    def __new__(cls, fact: str, in_code: str = "", on_screen: str = "") -> Self:
        advice = super().__new__(cls, f"{fact} {in_code}".strip())
        advice.on_screen = f"{fact} {on_screen}".strip()
        return advice


def count(n: int, thing: str) -> str:
    """For example '1 row' or '1,200 rows'."""
    return f"{n:,} {thing}" + ("" if n == 1 else "es" if thing.endswith("s") else "s")


def listing(items: Iterable[object], most: int = 8) -> str:
    """The first few items, and how many more there are."""
    items = list(items)
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most:,} more" if items[most:] else "")


def quoted(text: object, most: int = 40) -> str:
    """A name or cell in quotes, cut short if it is long."""
    return repr(text[: most - 1] + "…" if isinstance(text, str) and len(text) > most else text)


def figure(value: float) -> str:
    """A number to four digits or so, in full where people write it in full: 480,400 and not 4.804e+05."""
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e15 else f"{value:.4g}"
