"""Why a column is no feature by default: it says nothing, it names the record, or it leaks the target."""

import re
from enum import StrEnum

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knnlib.tables.columns import FEW_VALUES, Column

MOST_CATEGORIES = 100
ENOUGH_ROWS = 20  # Among fewer rows, a pattern may well be chance.
SLIPS = 0.03  # A copy of the target may make this share of the mistakes that a blind guess makes.

_DATE = re.compile(
    r"\d{1,4}[-/. ](\d\d?|[^\W\d]{3,9})[-/. ]\d{1,4}\b|\d\d?:\d\d|\w{3,9} \d\d?, \d{4}|\d{4}-\d\d$"
)
_DATE_IN_DIGITS = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d")
# These are matched against a name's words, in lower case with spaces between them.
_ID = re.compile(r"\b(id|uuid|guid)$|^id\b")
_JOINED_ID = re.compile(r"\w{3}id$")  # customerid, but also "humid"
_WORD_IN_ID = re.compile(r"(aid|acid|bid|grid|lipid|[lq]uid|oid|alid|olid|umid|rapid|hybrid|covid)$")
_TAG = re.compile(r"(phone|mobile|account|serial|nummer|\b(tel|fax|ssn|mrn|isbn|iban))( ?(no|nr|number))?$")
_COUNTER = re.compile(r"\b(no|nr|num|number|code|index|idx|row|key)$|^$|^unnamed|^level 0$|^column 1$")
_ANSWER_WORDS = ("label", "class", "target", "outcome")
_MEASURE = re.compile(r"\b(year|yr|age|month|week|day|hour|time|dose|rank)s?\b")


class Objection(StrEnum):
    """What speaks against a column."""

    EMPTY = "empty"
    MOSTLY_EMPTY = "mostly empty"
    CONSTANT = "constant"
    DATES = "dates"
    ROW_NUMBERS = "counts up like row numbers"
    IDENTIFIER = "looks like an identifier"
    FREE_TEXT = "free text"
    MANY_CATEGORIES = f"over {MOST_CATEGORIES} categories"
    LEAK = "gives the target away"


def objection_to(column: Column, first: bool, untitled: bool) -> Objection | None:
    """What speaks against a column, whatever the target. `untitled` is for a blank in the header."""
    cells = pd.Series(column.numbers if column.numeric else column.labels()[0]).dropna()
    if len(cells) < len(column.places) / 2:
        return Objection.MOSTLY_EMPTY if len(cells) else Objection.EMPTY
    if cells.nunique() == 1:
        return Objection.CONSTANT
    name = "" if untitled and first else " ".join(_words(column.name))
    if _ID.search(name) and not column.numeric:
        return Objection.IDENTIFIER
    return _against_numbers(name, cells.to_numpy(), first) if column.numeric else _against_text(name, cells)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _is_joined_id(name: str) -> bool:
    return bool(_JOINED_ID.search(name)) and not _WORD_IN_ID.search(name)


def _against_numbers(name: str, values: NDArray, first: bool) -> Objection | None:
    if (values % 1).any():
        return None
    if re.search(r"\b(date|timestamp)\b", name) and values.min() >= 10_000:
        return Objection.DATES
    if all(_DATE_IN_DIGITS.fullmatch(f"{value:.0f}") for value in values):
        return Objection.DATES
    if _is_row_numbers(name, values, first):
        return Objection.ROW_NUMBERS
    distinct = len(np.unique(values)) / len(values)
    named_as_tag = _TAG.search(name) or (_COUNTER.search(name) and distinct > 0.8)
    # Amounts of nine digits are rounded, or differ in length.
    long_and_even = 1e8 <= values.min() > values.max() / 10 and np.mean(values % 10 > 0) > 0.7
    if _ID.search(name) or _is_joined_id(name) or (named_as_tag and np.median(values) >= 10_000):
        return Objection.IDENTIFIER
    return Objection.IDENTIFIER if long_and_even and distinct > 0.9 and len(values) >= ENOUGH_ROWS else None


def _is_row_numbers(name: str, values: NDArray, first: bool) -> bool:
    if not name or name.startswith("unnamed"):  # pandas' index, also after shuffling, filtering or joining
        return True
    named_as_counter = bool(_COUNTER.search(name))
    could_be_years = values.min() >= 1700 and values.max() <= 2100
    cycles = len(np.unique(values)) < len(values) / 3  # as the hours of the day do
    if not named_as_counter and (
        len(values) < ENOUGH_ROWS or _MEASURE.search(name) or could_be_years or cycles
    ):
        return False
    steps = np.diff(np.sort(values) if first or named_as_counter else values)
    thinned_out = name in ("index", "idx", "row", "level 0") and np.all(steps > 0)
    return bool(thinned_out or np.mean(steps == 1) >= 0.9 or np.mean(np.diff(values) == 1) >= 0.9)


def _against_text(name: str, labels: pd.Series) -> Objection | None:
    counts = labels.value_counts()
    if sum(n for label, n in counts.items() if _DATE.match(str(label))) > len(labels) / 2:
        return Objection.DATES
    hardly_repeats = len(counts) == len(labels) > 2 or len(counts) > max(FEW_VALUES, len(labels) / 2)
    if hardly_repeats or _is_joined_id(name):
        wordy = sum(label.count(" ") for label in counts.index) >= 2 * len(counts)
        return Objection.FREE_TEXT if wordy else Objection.IDENTIFIER
    return Objection.MANY_CATEGORIES if len(counts) > MOST_CATEGORIES else None


def settles(feature: pd.Series, target: pd.Series, slips: float = 0) -> bool:
    """Whether the feature's values repeat, and each of them comes with one target, but for some `slips`."""
    pairs = pd.DataFrame({"feature": feature, "target": target}).dropna()
    if len(pairs) < max(ENOUGH_ROWS, 3 * pairs.feature.nunique()) or pairs.target.nunique() < 2:
        return False
    sizes = pairs.groupby(["feature", "target"], observed=True).size()
    mistakes = len(pairs) - sizes.groupby("feature", observed=True).max().sum()
    return bool(mistakes <= slips * (len(pairs) - pairs.target.value_counts().max()))


def is_cut_from(bands: pd.Series, amounts: pd.Series) -> bool:
    """Whether `bands` are ranges of `amounts`, as grades are of marks. Groups that lie far apart are not."""
    if amounts.dtype == "category" or bands.nunique() > FEW_VALUES:
        return False
    pairs = pd.DataFrame({"band": bands, "amount": amounts}).dropna().drop_duplicates().sort_values("amount")
    borders, steps = np.diff(pd.factorize(pairs.band)[0]) != 0, np.diff(pairs.amount)
    if len(pairs) < ENOUGH_ROWS or not 0 < borders.sum() == pairs.band.nunique() - 1:
        return False
    by_chance = np.mean(pairs.band == pairs.band.mode()[0]) > 0.9  # one odd row may happen to be the largest
    return bool(not by_chance and steps[borders].max() <= steps[~borders].max())


def summands(X: pd.DataFrame, y: NDArray) -> list[str]:
    """The features of which a numeric target is an exact weighted sum, as a total is of its parts."""
    numbers = X.select_dtypes("number").head(2_000).dropna()
    if len(numbers) < ENOUGH_ROWS + 2 * numbers.shape[1] or numbers.empty:
        return []
    both = np.column_stack([numbers, y[numbers.index]])
    both /= np.abs(both).max(axis=0).clip(1e-300)
    both -= both.mean(axis=0)
    factors = np.linalg.lstsq(both[:, :-1], both[:, -1])[0]
    exact = np.abs(both[:, :-1] @ factors - both[:, -1]).max() < 1e-9
    return list(numbers.columns[np.abs(factors) > 1e-6]) if exact else []


def is_leak(feature: pd.Series, target: pd.Series, classes: bool) -> bool:
    """Whether a column was made from the target, or filled in once the target was known."""
    if settles(feature, target, SLIPS):
        target_words = {*_words(str(target.name)), *_ANSWER_WORDS} - {"column"}
        subtypes = feature.dtype == "category" and target_words.intersection(_words(str(feature.name)))
        if subtypes or settles(target, feature, SLIPS):
            return True
    if classes:  # Only those who found a job have a salary.
        blank = feature.isna() | (feature == 0)
        return target.nunique() == 2 and settles(blank, target, SLIPS)
    if is_cut_from(feature, target):
        return True
    if feature.dtype == "category":
        return False
    pairs = pd.concat([feature, target], axis=1).dropna().head(2_000)
    varied = pairs.nunique().min() >= ENOUGH_ROWS
    return bool(varied and abs(pairs.corr("spearman").iloc[0, 1]) > 0.9999)
