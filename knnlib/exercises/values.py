"""Reading, comparing and showing answers, whichever container or spelling they come in."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pandas as pd

Close = Callable[[float, float], bool]
_WORDS = {"yes": True, "true": True, "no": False, "false": False}
_THOUSANDS = r"[-+]?[1-9]\d{0,2}([,\s]\d{3})+(\.\d+)?"
_MOST_ITEMS = 100_000  # read from an iterator, which may never end


def plain(value: Any) -> Any:
    """`value` as built-in numbers, text, lists, sets and dicts."""
    if type(value) in (int, float, str):
        return value
    if isinstance(value, Iterator):
        value = islice(value, _MOST_ITEMS)
    if isinstance(value, pd.Series) and not pd.api.types.is_integer_dtype(value.index):
        value = value.to_dict()
    if isinstance(value, np.ndarray | np.generic | pd.DataFrame):
        value = np.asarray(value).tolist()
    if isinstance(value, Mapping):
        return {key.item() if isinstance(key, np.generic) else key: plain(v) for key, v in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | set | frozenset):
        return [plain(item) for item in value]
    return float(value) if isinstance(value, Fraction | Decimal) else value


def leaves(value: Any) -> list[Any]:
    """Every single item in a plain value, however deeply it is nested."""
    if isinstance(value, dict | list | Set):
        return [leaf for v in (value.values() if isinstance(value, dict) else value) for leaf in leaves(v)]
    return [value]


def as_meant(typed: Any, like: Any) -> Any:
    """A typed answer in the form of `like`: "3/4" and "75%" as 0.75, "A, B" and "AB" as two items."""
    if isinstance(like, dict):
        if isinstance(typed, str) and len(items := as_meant(typed, list(like.values()))) == len(like):
            typed = items
        if isinstance(typed, list) and len(typed) == len(like):
            pairs = all(isinstance(item, list) and len(item) == 2 and item[0] in list(like) for item in typed)
            typed = dict(typed if pairs else zip(like, typed, strict=True))
        if isinstance(typed, dict):
            keys = {str(key).casefold(): key for key in like}
            typed = {keys.get(str(key).strip().casefold(), key): value for key, value in typed.items()}
            return {key: as_meant(value, like.get(key)) for key, value in typed.items()}
    elif isinstance(like, list | Set) and like:
        if isinstance(typed, list) and len(typed) == 1 and isinstance(typed[0], str):
            typed = typed[0]
        if isinstance(typed, dict):
            typed = _in_order(typed)
        if isinstance(typed, str):
            letters = all(isinstance(item, str) and len(item) == 1 for item in like)
            typed = re.findall(r"[^\W_]" if letters else r"[^\s,;()\[\]'\"]+", typed)
        if isinstance(typed, int | float) and len(like) == 1:
            typed = [typed]
        if isinstance(typed, list):
            models = [*like, *[next(iter(like))] * len(typed)]
            return [as_meant(item, model) for item, model in zip(typed, models, strict=False)]
    elif isinstance(typed, list) and len(typed) == 1:
        return as_meant(typed[0], like)
    elif isinstance(typed, str) and isinstance(like, bool):
        return _WORDS.get(typed.strip().casefold(), typed)
    elif isinstance(typed, str) and isinstance(like, int | float):
        with suppress(ValueError, ZeroDivisionError):
            top, _, bottom = typed.replace("−", "-").strip(" %").partition("/")
            number = _number(top) / _number(bottom or "1")
            return number / 100 if "%" in typed and abs(like) <= 1 else number
    return typed


def _in_order(typed: dict) -> Any:
    """The values of a dict whose keys give an order, as numbers or A, B, C do. Other keys give none."""
    keys = {str(key).strip().casefold(): value for key, value in typed.items()}
    if all(key.isdecimal() for key in keys):
        return [keys[key] for key in sorted(keys, key=int)]
    if all(len(key) == 1 for key in keys) and all(ord(b) - ord(a) == 1 for a, b in pairwise(sorted(keys))):
        return [keys[key] for key in sorted(keys)]
    return typed


def _number(text: str) -> float:
    """A comma or space marks thousands where it can, as in 156,250. Any other comma is a decimal comma."""
    if re.fullmatch(_THOUSANDS, text.strip()):
        return float(re.sub(r"[,\s]", "", text))
    return float(text.replace(",", "."))


def reworded(typed: Any, synonyms: Mapping[str, str]) -> Any:
    """A plain value with each of the `synonyms` in its text replaced by the word that it stands for."""
    if isinstance(typed, dict):
        return {reworded(key, synonyms): reworded(value, synonyms) for key, value in typed.items()}
    if isinstance(typed, list):
        return [reworded(item, synonyms) for item in typed]
    if not (synonyms and isinstance(typed, str)):
        return typed
    # The longest phrase wins, so that "tree" is not replaced within "decision tree".
    meant = {word.lower(): word for word in synonyms.values()} | {a.lower(): b for a, b in synonyms.items()}
    phrases = "|".join(map(re.escape, sorted(meant, key=len, reverse=True)))
    return re.sub(rf"\b({phrases})\b", lambda found: meant[found[0]], typed.lower())


def exactly(given: float, right: float) -> bool:
    """Equal but for the noise of floating-point arithmetic."""
    return math.isclose(given, right, rel_tol=1e-6, abs_tol=1e-9)


def by_hand(given: float, right: float) -> bool:
    """Equal as far as a pocket calculation goes: within 1%, or sensibly rounded. Counts must be exact."""
    if isinstance(right, int):
        return given == right
    # The fewest decimal places that will do: one from 1 upwards, and below that two significant figures.
    fewest = 1 if abs(right) >= 1 or right == 0 else 1 - math.floor(math.log10(abs(right)))
    cut_off = abs(right) >= 0.1 and given == math.trunc(right * 100) / 100
    return (
        math.isclose(given, right, rel_tol=0.01, abs_tol=1e-9) or cut_off or _rounds_to(right, given, fewest)
    )


def within(tolerance: float | None) -> Close:
    """The test for numbers that may be `tolerance` apart or, with none, as far as `by_hand` allows."""
    if tolerance is None:
        return by_hand
    return lambda given, right: abs(given - right) <= tolerance + 1e-12


def rounded(given: float, right: float) -> bool:
    """Equal, or equal once `right` is rounded, however far. But 0.4 is not 0."""
    fewest = 0 if abs(right) >= 1 else 1
    return exactly(given, right) or any(_rounds_to(right, given, places) for places in range(fewest, 10))


def _rounds_to(right: float, given: float, places: int) -> bool:
    """A half may go either way: school takes 2.25 to 2.3, and Python to 2.2."""
    return given == round(given, places) and abs(given - right) <= 0.5 * 10**-places * (1 + 1e-9)


def same(given: Any, right: Any, close: Close = exactly) -> bool:
    """Whether two plain values agree. Case is ignored, and a key missing from a dict counts as 0."""
    if isinstance(right, dict):
        return isinstance(given, dict) and all(
            same(given.get(key, 0), right.get(key, 0), close) for key in [*right, *given]
        )
    if isinstance(right, Set):
        return (
            isinstance(given, list | Set)
            and len(given) == len(right)
            and all(any(same(plain(item), plain(wanted), close) for item in given) for wanted in right)
        )
    if isinstance(right, list):
        return (
            isinstance(given, list)
            and len(given) == len(right)
            and all(same(item, wanted, close) for item, wanted in zip(given, right, strict=True))
        )
    if isinstance(given, list) and len(given) == 1:
        return same(given[0], right, close)
    if isinstance(right, str):
        return isinstance(given, str) and given.strip().casefold() == right.casefold()
    if isinstance(right, int | float) and isinstance(given, int | float) and math.isfinite(right):
        return abs(given) < 1e300 and close(given, right)
    return given == right


def describe(value: Any) -> str:
    """What kind of thing a plain value is, without giving it away."""
    if isinstance(value, dict):
        return "a dict with the keys " + ", ".join(sorted(show(key) for key in value))
    if isinstance(value, list | Set):
        return "a list"
    if isinstance(value, bool):
        return "True or False"
    return "one number" if isinstance(value, int | float) else "text in quotes"


def show(value: Any, room: int = 400) -> str:
    """A plain value as Python text, the same on every machine, and cut short past `room` characters."""
    if isinstance(value, dict):
        text = "{" + ", ".join(f"{show(key)}: {show(item)}" for key, item in value.items()) + "}"
    elif isinstance(value, list):
        text = "[" + ", ".join(show(item) for item in value[:room]) + "]"
    elif isinstance(value, Set):
        text = "{" + ", ".join(sorted(show(plain(item)) for item in value)) + "}"
    elif isinstance(value, float):
        text = repr(float(f"{round(value, 12):.6g}") + 0.0)
    elif value is ...:
        text = "..."
    else:
        text = re.sub(r" at 0x\w+", "", repr(value)) if not isinstance(value, str) else repr(value)
    return text if len(text) <= room else text[:room] + " (and so on)"
