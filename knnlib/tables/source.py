"""Every column of a file or DataFrame, read before a target and features are chosen."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knnlib.tables.columns import FEW_VALUES, Column, column_named
from knnlib.tables.files import MOST_CELLS, MOST_COLUMNS, check_size, read_cells
from knnlib.tables.layout import Sheet, Skip, distinct_names, find_table
from knnlib.tables.objections import Objection, is_leak, objection_to
from knnlib.tables.spelling import GAPS, as_text, number
from knnlib.tables.wording import Advice, count, listing, quoted

Progress = Callable[[float, str], object]


@dataclass(repr=False)
class Source:
    """A file's columns by name. `titles` has the header's own text for each. A DataFrame has no `path`.

    `options` are those that were given, and `decimal` is the mark that was given or that the file proves.
    """

    path: Path | None
    options: dict[str, Any]
    columns: dict[str, Column]
    titles: dict[str, str]
    lines: NDArray
    notes: list[str]
    skipped: dict[int, tuple[Skip, list[str]]]
    decimal: str | None

    @property
    def has_header(self) -> bool:
        return any(self.titles.values())

    @cached_property
    def objections(self) -> dict[str, Objection]:
        """What speaks against columns as features, whatever the target."""
        found = {
            name: objection_to(column, first=place == 0, untitled=self.has_header and not self.titles[name])
            for place, (name, column) in enumerate(self.columns.items())
        }
        return {name: objection for name, objection in found.items() if objection}

    @property
    def last(self) -> str:
        """The default target: the last column, not counting empty ones or stray cells without a name."""
        for name in reversed(self.columns):
            objection = self.objections.get(name)
            if objection != Objection.EMPTY and (self.titles[name] or objection != Objection.MOSTLY_EMPTY):
                return name
        return list(self.columns)[-1]

    def values(self, name: str, exact_labels: bool = False) -> pd.Series:
        """A column as numbers or as categories, with NaN for its gaps."""
        column = self.columns[name]
        return pd.Series(column.numbers if column.numeric else column.labels(exact_labels)[0], name=name)

    def guess_task(self, target: str) -> str:
        """Words, and up to ten whole numbers that repeat, are "classes"; anything else is "numbers"."""
        column = self.columns[target]
        values = column.numbers[~np.isnan(column.numbers)]
        few = len(np.unique(values)) <= min(FEW_VALUES, max(2, len(values) / 2)) and not (values % 1).any()
        return "numbers" if column.numeric and not few and not column.has_numbered_labels() else "classes"

    def objections_for(self, target: str) -> dict[str, Objection]:
        """What speaks against columns as features for this target. A lone feature is never called a leak."""
        against = {name: objection for name, objection in self.objections.items() if name != target}
        rest = [name for name in self.columns if name != target and name not in against]
        y, classes = self.values(target), self.guess_task(target) == "classes"
        leaks = [name for name in rest if is_leak(self.values(name), y, classes)]
        return against | dict.fromkeys(leaks if leaks != rest else [], Objection.LEAK)


def read_source(
    path: str | Path | pd.DataFrame,
    *,
    header: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    missing: Any = None,
    progress: Progress = lambda share, doing: None,
) -> Source:
    """Every column of a text file, workbook or DataFrame. Options left out are worked out from it."""
    progress(0, "Reading the file")
    options: dict[str, Any] = {"header": header, "separator": separator, "sheet": sheet, "encoding": encoding}
    source = source_of(read_sheet(path, **options), decimal, missing, progress=progress)
    if missing is None:
        _blank_guessed_codes(source)
    source.notes += _notes_on_numbers(source)
    source.path = None if isinstance(path, pd.DataFrame) else Path(path)
    options |= {"decimal": decimal, "missing": missing}
    source.options = {name: value for name, value in options.items() if value is not None}
    return source


def read_sheet(
    path: str | Path | pd.DataFrame, header: int | None = None, expected: Iterable[str] = (), **options: Any
) -> Sheet:
    """The table of text in a file, or in a DataFrame, whose rows are counted from 0."""
    if not isinstance(path, pd.DataFrame):
        if not isinstance(path, str | Path):
            raise TypeError(f"A table comes from a path or a DataFrame, but this is a {type(path).__name__}.")
        return find_table(read_cells(path, **options), header, list(expected))
    check_size(path.shape[1], MOST_COLUMNS, "columns")
    check_size(path.size, MOST_CELLS, "cells")
    rows = path.astype(object).where(path.notna(), "").itertuples(index=False, name=None)
    categorical = [place for place, dtype in enumerate(path.dtypes) if dtype == "category"]
    texts = {place: list(map(as_text, row)) for place, row in enumerate(rows)}
    note = "Read from a DataFrame, whose row numbers stand for lines."
    return Sheet(list(map(str, path.columns)), texts, [note], categorical=categorical)


def source_of(
    sheet: Sheet,
    decimal: str | None,
    missing: Any,
    usual_decimal: str | None = None,
    progress: Progress = lambda share, doing: None,
) -> Source:
    """Read a sheet's columns. `usual_decimal` settles what neither `decimal` nor the sheet's numbers do."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal={decimal!r} is unknown; choose '.' or ','.")
    if not sheet.rows:
        fact = "There are no rows of data. If the one line is data,"
        raise ValueError(Advice(fact, "pass header=0.", "type 0 under 'header'."))
    titles = dict(zip(distinct_names(sheet.titles), sheet.titles, strict=True))
    named_gaps = _gaps_by_column(missing, titles)
    lines = np.array(list(sheet.rows))
    columns: dict[str, Column] = {}
    for name, cells in zip(titles, zip(*sheet.rows.values(), strict=True), strict=True):
        progress(0.3 + 0.3 * len(columns) / len(titles), "Reading the columns")
        if titles[name] or any(map(str.strip, cells)):
            columns[name] = Column(name, cells, named_gaps.get(name, GAPS))
    sheet.rows.clear()  # frees the memory
    if unused := len(titles) - len(columns):
        sheet.notes.append(f"Ignored {count(unused, 'column')} with no name and no values.")
    marks, common = _decimal_marks(sheet, columns, lines, decimal, usual_decimal)
    declared = [list(titles)[place] for place in sheet.categorical]
    for done, (name, column) in enumerate(columns.items()):
        progress(0.6 + 0.4 * done / len(columns), "Reading the numbers")
        column.read_numbers(marks[name])
        column.blank(code for code in map(number, column.gaps) if not math.isnan(code))
        column.numeric &= name not in declared
    return Source(None, {}, columns, titles, lines, sheet.notes, sheet.skipped, common)


def _gaps_by_column(missing: Any, names: Iterable[str]) -> dict[str, frozenset[str]]:
    """The texts that mean "missing" in each column for which the user has named some, or none."""
    if missing is None:
        return {}
    if isinstance(missing, Mapping):
        each = (_gaps_by_column(codes, [column_named(name, names)]) for name, codes in missing.items())
        return {name: gaps for one in each for name, gaps in one.items()}
    codes = [] if missing is False else [missing] if np.isscalar(missing) else list(missing)
    return dict.fromkeys(names, GAPS.union(map(as_text, codes)) if codes else frozenset([""]))


def _decimal_marks(
    sheet: Sheet, columns: dict[str, Column], lines: NDArray, given: str | None, usual: str | None
) -> tuple[dict[str, str], str | None]:
    """Each column's decimal mark, and the whole file's if that is known."""
    if given:
        return dict.fromkeys(columns, given), given
    evidence = {name: column.decimal_evidence() for name, column in columns.items()}
    in_file = set().union(*(marks for marks, _ in evidence.values())) or set(usual or "")
    chosen, doubts = {}, []
    for name, (marks, unsure) in evidence.items():
        proven = marks or in_file
        chosen[name] = "," if proven == {","} else "."
        if unsure is not None and len(proven) != 1:
            cell = columns[name].cells[unsure]
            doubts.append(
                f"Line {lines[unsure]}: {cell!r} in {quoted(name)} could have decimals or thousands."
            )
            if marks or sheet.separator == ";" or (sheet.separator != "," and "," in cell):
                in_code = "Pass decimal='.' or decimal=',' to name the decimal mark."
                raise ValueError(Advice(doubts[-1], in_code, "Choose the decimal mark under 'decimal'."))
    if doubts:
        fact = f"{doubts[0]} The decimal mark is taken to be a point;"
        sheet.notes.append(Advice(fact, "decimal=',' changes that.", "the menu 'decimal' changes that."))
    return chosen, in_file.pop() if len(in_file) == 1 else None


def _blank_guessed_codes(source: Source) -> None:
    """A code that repeats in one column is a gap in every column in which it is out of place."""
    columns = [column for column in source.columns.values() if column.numeric]
    codes = {code for column in columns for code in column.suspect_codes() if column.is_code(code)}
    for column in columns:
        column.blank([code for code in sorted(codes) if code in column.values and column.is_code(code)])
    if coded := [column for column in columns if column.codes]:
        used = listing(f"{code:g}" for code in sorted({code for column in coded for code in column.codes}))
        fact = f"Took {used} to mean 'missing' in {listing((quoted(column.name) for column in coded), 4)}."
        source.notes.append(
            Advice(fact, "missing=[] turns this off.", "Type none under 'missing' to undo that.")
        )


def _notes_on_numbers(source: Source) -> list[str]:
    columns, notes = [column for column in source.columns.values() if column.numeric], []
    if units := [f"{c.unit} in {quoted(c.name)}" for c in columns if c.unit not in ("", "%")]:
        notes.append(f"Numbers are read without their units: {listing(units, 4)}.")
    if shares := [quoted(column.name) for column in columns if column.unit == "%"]:
        notes.append(f"Percentages are read as fractions (25% is 0.25) in {listing(shares, 4)}.")
    if words := [f"{quoted(word, 20)} in {quoted(c.name)}" for c in columns for word in c.words()]:
        notes.append(f"Text among numbers counts as missing: {listing(words, 4)}.")
    return notes
