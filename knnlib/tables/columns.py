"""One column of the user's file: its cells as numbers or as labels, and which of them are gaps."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knnlib.tables.spelling import GAPS, TWO_WAYS, decimal_mark, key, number, split_unit, tidy, unguard
from knnlib.tables.wording import listing, quoted

FEW_VALUES = 10
_DASHES = frozenset(["-", "--", "–", "—", "."])
_PADDED = re.compile(r"0\d{3,}")  # such as the postcode 00501, which is a label and no amount
_POSTCODE = re.compile(r"(?i)((zip|post|postal)[ _-]?code|^zip|^plz)$")
_TWO_NUMBERS = re.compile(r"-?\d[\d.,]* +-?\d[\d.,]*")
_USUAL_CODE = re.compile(r"-9+|-\d00+|-?(99+(\.9+)?|888+|777+)")


class Column:
    """A column's `cells` as written, and its `numbers`, with NaN for a gap or a word.

    Most work is done once for each of the distinct `texts`. `places` says which of them each row holds.
    """

    def __init__(self, name: str, cells: Sequence[str], gaps: Collection[str] = GAPS) -> None:
        self.name, self.gaps = name, gaps
        self.places, written = pd.factorize(np.array(cells, dtype=object))
        self.written = written.astype(np.dtypes.StringDType())
        self.counts = np.bincount(self.places)
        self.codes: list[float] = []
        self.unit, self.decimal, self.numeric = "", ".", False
        self.values = np.full(len(written), np.nan)

    @property
    def cells(self) -> NDArray:
        return self.written[self.places]

    @property
    def texts(self) -> list[str]:
        return np.strings.strip(self.written).tolist()

    @property
    def numbers(self) -> NDArray:
        return self.values[self.places]

    def words(self) -> Counter[str]:
        """The cells that are neither numbers nor known gaps, and how often each occurs."""
        words: Counter[str] = Counter()
        for place in np.flatnonzero(np.isnan(self.values)):
            text = self.written[place].strip()
            if text not in self.gaps and text not in GAPS and number(text, self.decimal) not in self.codes:
                words[text] += int(self.counts[place])
        return words

    def run_together(self) -> NDArray:
        """Which rows hold two numbers in this one cell, so that the cells after it are out of place."""
        joined = [word for word in self.words() if _TWO_NUMBERS.fullmatch(word)] if self.numeric else []
        return np.isin(np.strings.strip(self.written), joined)[self.places]

    def decimal_evidence(self) -> tuple[set[str], int | None]:
        """The decimal marks that the numbers prove, and the first row that can be read in two ways."""
        texts = [text for text in self.texts if text not in GAPS]
        sample = [split_unit(text)[0] for text in texts[:: len(texts) // 200 + 1]]
        if np.isfinite([number(text) for text in sample]).sum() <= len(sample) / 2:
            return set(), None
        marks, unsure = set(), None
        present = {mark for mark in ".," if mark in "".join(texts)}
        for place, text in enumerate(self.texts if present else []):
            bare = split_unit(text)[0]
            if unsure is None and TWO_WAYS.fullmatch(bare):
                unsure = int(np.argmax(self.places == place))
            if mark := decimal_mark(bare):
                marks.add(mark)
            if len(marks) == len(present):
                break
        return marks, unsure

    def read_numbers(self, decimal: str) -> None:
        """Fill in `values` and `unit`, and judge whether the column is `numeric`."""
        texts = ["" if text in self.gaps else text for text in self.texts]
        self.decimal, self.values = decimal, np.array([number(text, decimal) for text in texts])
        self._read_units({place: texts[place] for place in np.flatnonzero(np.isnan(self.values)).tolist()})
        is_number = ~np.isnan(self.values)
        found, distinct = self.counts[is_number].sum(), len(np.unique(self.values[is_number]))
        words = Counter({word: n for word, n in self.words().items() if word not in _DASHES})
        if distinct > FEW_VALUES:
            # A few words are slips or remarks. Many different ones make it a column of tags, like tickets.
            self.numeric = len(words) <= max(3, distinct / 10) or words.total() <= found / 10
        else:
            # In 0, 1, 2, 3+ the last is a level like the others, and no slip of the pen.
            is_level = max(words.values(), default=0) >= max(3, found / 20)
            self.numeric = found > words.total() and not is_level
        if self.numeric and not (self.values[is_number] % 1).any():
            self.numeric = not (_POSTCODE.search(self.name) or any(map(_PADDED.fullmatch, texts)))

    def has_numbered_labels(self) -> bool:
        """Whether the cells repeat and include the likes of 2.1 and 2.10, as numbered sections do."""
        if len(self.written) > min(2 * FEW_VALUES, len(self.places) / 2):
            return False
        texts = self.texts
        return any(text.endswith(".1") and f"{text}0" in texts for text in texts)

    def _read_units(self, unread: dict[int, str]) -> None:
        """Read the cells that carry the column's commonest unit. Those in another unit stay unread."""
        by_unit: dict[str, dict[int, float]] = {}
        for place, text in unread.items():
            bare, unit = split_unit(text)
            if unit and not np.isnan(value := number(bare, self.decimal)):
                by_unit.setdefault(unit, {})[place] = value
        if not by_unit:
            return
        self.unit = max(by_unit, key=lambda unit: self.counts[list(by_unit[unit])].sum())
        amounts = by_unit[self.unit]
        if self.unit == "%":  # 25% is 0.25, as a workbook stores it; so is a 25 that has lost its sign
            amounts |= {
                place: self.values[place] for place in np.flatnonzero(np.abs(self.values) > 1).tolist()
            }
            amounts = {place: float(f"{value / 100:.15g}") for place, value in amounts.items()}
        self.values[list(amounts)] = list(amounts.values())

    def suspect_codes(self) -> list[float]:
        """The smallest and the largest number, if they repeat: one of them may stand for "missing"."""
        numbers = self.numbers[~np.isnan(self.numbers)]
        ends = {numbers.min(), numbers.max()} if self.numeric else set()
        return [float(end) for end in ends if (numbers == end).sum() > 1]

    def is_code(self, value: float) -> bool:
        """Whether the value lies so far from the column's other numbers that it can only mean "missing"."""
        rest = np.unique(self.values[~np.isnan(self.values) & (self.values != value)])
        if len(rest) < 2 or value == 0:
            return False
        distance, span = max(rest[0] - value, value - rest[-1]), rest[-1] - rest[0]
        if not _USUAL_CODE.fullmatch(f"{value:.15g}"):
            return len(rest) > FEW_VALUES and distance > 1000 * span
        if value > 0 and np.mean([f"{each:.15g}".endswith("9") for each in rest]) > 0.5:
            return False  # 999 is a price among 199 and 24.99
        only_negative = value < 0 <= rest[0] and distance > 2 * np.median(np.diff(rest))
        return bool(only_negative or distance > span)

    def blank(self, codes: Iterable[float]) -> None:
        """Turn these numbers into gaps."""
        self.codes = [code for code in codes if code in self.values]
        self.values[np.isin(self.values, self.codes)] = np.nan

    def labels(self, exact: bool = False) -> tuple[pd.Categorical, list[str]]:
        """Each cell as a label in its commonest spelling, and the spellings that were merged."""
        texts = self.texts
        labels: list[str | None] = [None] * len(texts)
        chosen: dict[str, str] = {}
        merged = []
        for place in np.argsort(-self.counts, kind="stable"):
            if texts[place] not in self.gaps and not (self.codes and number(texts[place]) in self.codes):
                label = unguard(tidy(texts[place]))
                labels[place] = usual = chosen.setdefault(label_key(label, exact), label)
                if usual != label:
                    merged.append(f"{quoted(label)} as {quoted(usual)}")
        return pd.Categorical(np.array(labels, dtype=object))[self.places], merged


def label_key(label: str, exact: bool) -> str:
    """What two labels share if they are the same class. 1.0 is 1, but 2.10 is not 2.1 and 01 is not 1."""
    return label if exact else re.sub(r"^(-?\d+)[.,]00?$", r"\1", key(label))


def column_named(name: object, names: Iterable[str]) -> str:
    """The one of `names` that the user means, whatever the case and spacing."""
    name, names = str(name), list(names)
    alike = [name] if name in names else [other for other in names if key(other) == key(name)]
    if len(alike) != 1:
        raise ValueError(f"There is no column {name!r}. The columns are {listing(map(quoted, names), 60)}.")
    return alike[0]
