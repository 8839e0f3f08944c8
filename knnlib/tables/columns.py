"""One column of the user's file: what its cells mean, whether it makes a feature, and its numbers for kNN."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# "None" and "-" are not here, because they are real classes in real files.
MISSING = frozenset(["", "?", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"])
MOST_CATEGORIES = 100

_THOUSANDS = {".": ", '’\xa0\u202f", ",": ". '’\xa0\u202f"}
_SPELLING = {
    mark: re.compile(rf"[+-]?(\d*|[1-9]\d?\d?([{gap}]\d\d\d?)*[{gap}]\d\d\d)([{mark}]\d*)?([eE][+-]?\d+)?")
    for mark, gap in _THOUSANDS.items()
}
_PLAIN = {mark: str.maketrans(mark, ".", gap) for mark, gap in _THOUSANDS.items()}
_TYPOGRAPHY = str.maketrans("−．，", "-.,")
_ACCOUNTANTS = re.compile(r"\((.+)\)|(.+[.,]\d+)-")
TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_UNIT = re.compile(r"^-?([$€£¥] ?)\d|\d(\s?[$€£¥%]|\s?°[CF]?|\s[^\W\d_]{1,6}[²³]?)$")
_DATE = re.compile(
    r"\d{1,4}[-/. ](\d\d?|[^\W\d]{3,9})[-/. ]\d{1,4}\b|\d\d?:\d\d|\w{3,9} \d\d?, \d{4}|\d{4}-\d\d$"
)
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid)$|^id[\W_])|[a-z]I[dD]$")
_COUNTER_NAME = re.compile(r"(?i)(^|[\W_])(no|nr|number|code|index|row|#)\.?$|^column 1$|^unnamed")


def tidy(text: str) -> str:
    """The text with single spaces, and with accents stored in one way."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())


def key(text: str) -> str:
    """What remains of a name or label when case and spacing do not count."""
    return "".join(unicodedata.normalize("NFKC", tidy(text)).casefold().split())


def guard(text: str) -> str:
    """The text, behind an apostrophe if it would otherwise pass for a formula, a number or a gap."""
    risky = text.lstrip().startswith(tuple("=+-@'")) or text in MISSING or is_number(text)
    return f"'{text}" if text and risky else text


def unguard(text: str) -> str:
    """The text as it was before `guard`."""
    return text[1:] if guard(text[1:]) == text else text


def number(text: str, decimal: str = ".") -> float:
    """The number that `text` spells, or NaN. `decimal` settles spellings with two readings, such as 1,234."""
    try:
        if "_" not in text and (decimal == "." or "." not in text):
            value = float(text.replace(decimal, "."))
            return value if math.isfinite(value) else math.nan
    except ValueError:
        pass
    if not text.isascii():
        text = text.translate(_TYPOGRAPHY)
    if negative := _ACCOUNTANTS.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    for mark in (decimal, ".", ","):
        if _SPELLING[mark].fullmatch(text) and re.match(r"[+-]?[.,]?\d", text):
            value = float(text.translate(_PLAIN[mark]))
            return value if math.isfinite(value) else math.nan
    return math.nan


def is_number(text: str) -> bool:
    """Whether the text spells a number, with or without a unit."""
    return not math.isnan(number(text.replace(unit_of([text]), "")))


def unit_of(cells: Sequence[str]) -> str:
    """The currency sign or unit that most cells carry beside their number, or nothing."""
    sample = [cell for cell in cells[:200] if cell not in MISSING]
    units = Counter(found[1] or found[2] for cell in sample if (found := _UNIT.search(cell)))
    return next((unit for unit, count in units.most_common(1) if count > len(sample) / 2), "")


def decimal_marks(cells: Sequence[str]) -> tuple[set[str], int | None]:
    """The decimal marks that a numeric column proves, and the position of a cell that reads in two ways."""
    sample = [cell for cell in cells[:: len(cells) // 200 + 1] if cell not in MISSING]
    if sum(map(is_number, sample)) <= len(sample) / 2:
        return set(), None
    unit, everything, marks, unsure = unit_of(cells), "".join(cells), set(), None
    if "." in everything or "," in everything:
        for position, cell in enumerate(cell.replace(unit, "") for cell in cells):
            if TWO_WAYS.fullmatch(cell):
                unsure = position if unsure is None else unsure
            elif ("." in cell or "," in cell) and not math.isnan(number(cell)):
                marks.add("." if _SPELLING["."].fullmatch(cell.strip("()−-")) else ",")
                if len(marks) == 2 or not ("." in everything and "," in everything):
                    break
    return marks, unsure


@dataclass
class Column:
    """A column's cells as written and as numbers. `objection` says why it is no feature by default."""

    name: str
    cells: NDArray
    numbers: NDArray
    numeric: bool
    unit: str
    objection: str

    def labels(self, exact: bool = False) -> tuple[NDArray, list[str]]:
        """Each cell as a label in its commonest spelling (None if missing), and the spellings merged."""
        cells = self.cells.tolist()
        chosen: dict[str | float, str] = {}
        spelling, merged = {}, []
        value = dict(zip(cells, self.numbers.tolist(), strict=True)) if self.numeric else {}
        for cell, _ in Counter(cell for cell in cells if cell not in MISSING).most_common():
            label, amount = unguard(tidy(cell)), value.get(cell, math.nan)
            alike = amount if not math.isnan(amount) else label if exact else key(label)
            spelling[cell] = chosen.setdefault(alike, label)
            if spelling[cell] != label and math.isnan(amount):
                merged.append(f"{label!r} as {spelling[cell]!r}")
        return np.array([spelling.get(cell) for cell in cells], dtype=object), merged


def read_column(name: str, cells: Sequence[str], decimal: str = ".") -> Column:
    """Read the cells, and judge what the column holds."""
    unit = unit_of(cells)
    bare = [cell.replace(unit, "") for cell in cells] if unit else cells
    numbers = np.array([number(cell, decimal) for cell in bare], dtype=float)
    found = numbers[~np.isnan(numbers)]
    words = Counter(cell for cell in compress(cells, np.isnan(numbers).tolist()) if cell not in MISSING)
    present = len(found) + words.total()
    # In 0, 1, 2, 3+ the last is a level like the others, and no slip of the pen.
    levels = max(words.values(), default=0) >= max(3, present / 20) and len(np.unique(found)) <= 10
    numeric = len(found) > present / 2 and not levels
    if present < len(cells) / 2:
        objection = f"mostly empty ({present:,} of {len(cells):,} filled)" if present else "empty"
    elif numeric:
        objection = _against_numbers(name, found)
    else:
        objection = _against_text(name, Counter(cell for cell in cells if cell not in MISSING))
    return Column(
        name, np.array(cells, dtype=np.dtypes.StringDType()), numbers, numeric, unit.strip(), objection
    )


def _against_numbers(name: str, values: NDArray) -> str:
    distinct = len(np.unique(values))
    if distinct == 1:
        return "constant"
    if (values % 1).any():
        return ""
    if re.search(r"(?i)(^|[\W_])(date|timestamp)($|[\W_])", name) and values.min() >= 10_000:
        return "dates"
    counter = _COUNTER_NAME.search(name)
    if np.mean(np.diff(values) == 1) >= 0.9 and (counter or len(values) >= 20):
        return "counts up like row numbers"
    if _ID_NAME.search(name) or (counter and distinct > 0.8 * len(values) and values.min() >= 10_000):
        return "looks like an identifier"
    return ""


def _against_text(name: str, counts: Counter[str]) -> str:
    distinct, present = len({key(cell) for cell in counts}), counts.total()
    if distinct == 1:
        return "constant"
    if sum(count for cell, count in counts.items() if _DATE.match(cell)) > present / 2:
        return "dates"
    if distinct == present > 2 or (distinct > max(10, present / 2)) or _ID_NAME.search(name):
        wordy = sum(cell.count(" ") for cell in counts) >= 2 * len(counts)
        return "free text" if wordy else "looks like an identifier"
    return f"too many categories ({distinct:,})" if distinct > MOST_CATEGORIES else ""


def find(name: str, names: Iterable[str]) -> str:
    """The one of `names` that the user means, whatever the case and spacing."""
    names = list(names)
    alike = [name] if name in names else [other for other in names if key(other) == key(str(name))]
    if len(alike) != 1:
        raise ValueError(f"There is no column {name!r}. The columns are {listing(map(repr, names), 60)}.")
    return alike[0]


def listing(items: Iterable[object], most: int = 8) -> str:
    """The first few items, and how many more there are."""
    items = list(items)
    return ", ".join(map(str, items[:most])) + (f" and {len(items) - most:,} more" if items[most:] else "")


def encode(name: str, column: Column, categories: Sequence[str] | None, exact: bool = False) -> pd.DataFrame:
    """The column as numbers: itself, or one 0/1 column per category. A cell that fits neither gives NaN."""
    if categories is None:
        return pd.DataFrame({name: column.numbers})
    alike = str if exact else key
    place = {alike(category): position for position, category in enumerate(categories)}
    labels, _ = column.labels(exact)
    place_of = {label: place.get(alike(label), -1) for label in set(labels) - {None}}
    rows = np.vstack([np.eye(len(categories)), np.full(len(categories), np.nan)])
    names = [f"{name} = {category}" for category in categories]
    return pd.DataFrame(rows[[place_of.get(label, -1) for label in labels]], columns=names)
