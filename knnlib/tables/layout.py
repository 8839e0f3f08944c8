"""Where the table is among a file's rows: its header, and the lines that hold no data."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice, pairwise

from knnlib.tables.files import MOST_CELLS, TRIAL_ROWS, Cells, Rows, check_size, usual_width
from knnlib.tables.spelling import GAPS, is_number, key, number, tidy, unguard
from knnlib.tables.wording import Advice, listing

_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|mean|average):?")


class Skip(StrEnum):
    """Why a line is no row of the table."""

    BLANK = "blank"
    ABOVE = "above the table"
    HEADER = "repeats the header"
    NOTE = "only a title or note"
    SHORT = "too few cells"
    LONG = "too many cells"
    SUMMARY = "a summary row"


@dataclass
class Sheet:
    """A table of text: a title for each column (which may be empty), and the rows by line number."""

    titles: list[str]
    rows: Rows
    notes: list[str]
    skipped: dict[int, tuple[Skip, list[str]]] = field(default_factory=dict)
    separator: str | None = None
    categorical: Collection[int] = ()  # the places of the columns that are declared to hold categories


def find_table(cells: Cells, header: int | None, expected: Collection[str] = ()) -> Sheet:
    """The table under line `header`, which is 0 for none. If None, it is found, best by `expected` names."""
    filled = {line: row for line, row in cells.rows.items() if any(map(str.strip, row))}
    if not filled:
        raise ValueError("The file is empty.")
    if header and header not in filled:
        raise ValueError(
            f"Line {header} holds nothing, so it is not the header. Give its line, or 0 for none."
        )
    lines = islice((line for line in filled if line >= (header or 0)), TRIAL_ROWS)
    start = {line: [cell.strip() for cell in filled[line]] for line in lines}
    width, notes = usual_width(start.values()), [cells.note]
    if cells.declared:
        header, first, titles = 0, 0, list(cells.declared)
        width = len(titles)
    else:
        header, first = (
            _header_and_first_row(start, width, expected) if header is None else (header, header + 1)
        )
        titles = _titles(start, header, width, cells.separator) if header else []
        notes.append(f"Column names from line {header}." if header else "No header: columns are numbered.")
    categorical = [place for place, nominal in enumerate(cells.declared.values()) if nominal]
    sheet = Sheet(titles + [""] * (width - len(titles)), {}, notes, {}, cells.separator, categorical)
    check_size(len(sheet.titles) * len(filled), MOST_CELLS, "cells")
    _sort_lines(sheet, filled, first, shortest=min(len(titles) or width, width))
    sheet.skipped.pop(header, None)
    end = max(filled)
    sheet.skipped |= {line: (Skip.BLANK, []) for line in cells.rows if line not in filled and line < end}
    return sheet


def distinct_names(titles: Iterable[str]) -> list[str]:
    """A name of its own for every column."""
    names: dict[str, None] = {}
    for place, title in enumerate(titles, 1):
        name = unguard(tidy(title)) or f"column {place}"
        while name in names:
            name += f" ({place})"
        names[name] = None
    return list(names)


class _Profile:
    """What the columns of a file look like, by which a row of data can be told from a row of names."""

    def __init__(self, rows: Iterable[list[str]], width: int) -> None:
        self.body = [row for row in rows if len(row) == width]
        self.seen = [
            Counter(cell for cell in column if cell not in GAPS) for column in zip(*self.body, strict=True)
        ]
        lower_half = zip(*self.body[len(self.body) // 2 :], strict=True)  # surely data
        samples = [[cell for cell in column if cell not in GAPS][-21:] for column in lower_half]
        self.numeric = [sum(map(is_number, sample)) > len(sample) / 2 for sample in samples]
        self.columns_in_use = sum(map(bool, samples))

    def is_wide(self, row: list[str]) -> bool:
        """Whether the row fills more columns than a title would."""
        return sum(map(bool, row)) > self.columns_in_use / 2

    def votes(self, row: list[str]) -> list[float]:
        """For each cell: above 0 if it looks like its column's data, below 0 if like a name, or else 0."""
        copies = self.body.count(row)
        own = copies if copies <= 2 + len(self.body) / 10 else 1  # a header may come again, but not often
        votes: list[float] = []
        for cell, numeric, seen in zip(row, self.numeric, self.seen, strict=False):
            if cell in GAPS:
                votes.append(0)
            elif numeric:
                votes.append(1 if is_number(cell) else -1)
            elif seen[cell] > own:
                votes.append(1)
            else:
                others_repeat = len(seen) <= seen.total() / 2 + 1
                votes.append(-0.5 if others_repeat else 0)
        return votes

    def is_data(self, row: list[str]) -> bool:
        """Whether more speaks for data than for names."""
        return self.is_wide(row) and sum(self.votes(row)) > 0


def _header_and_first_row(rows: Rows, width: int, expected: Collection[str]) -> tuple[int, int]:
    """The header's line (0 if there is none), and the line from which the rows are data."""
    wanted = set(map(key, expected))
    for line, row in rows.items():
        if wanted and wanted <= set(map(key, map(unguard, row))):
            return line, line + 1
    profile = _Profile(rows.values(), width)
    first = next((line for line, row in rows.items() if profile.is_data(row)), None)
    above = [line for line, row in rows.items() if (first is None or line < first) and profile.is_wide(row)]

    def likeness(line: int) -> tuple[bool, bool, int]:
        row = rows[line]
        names = {cell for cell, vote in zip(row, profile.votes(row), strict=False) if vote <= 0} - GAPS
        is_remark = row[0].endswith(":") or (line + 1 not in rows and line != above[-1])
        return len(row) == width, not is_remark, len(names)

    if above:
        best = max(above, key=likeness)  # of equals, the first
        votes = profile.votes(rows[best])
        if sum(votes) < 0 or max(votes) == 0:
            return best, best + 1
        first = best  # half of it looks like data, as 3.5,absent does
    first = first or min(rows)
    return (first, first + 1) if _has_numbers_for_names(first, rows[first], profile) else (0, first)


def _has_numbers_for_names(line: int, row: list[str], profile: _Profile) -> bool:
    """Whether a first row that looks like data is a header such as 0, 1, 2 or name, 2019, 2020, 2021."""
    values = [number(cell) for cell in row if is_number(cell)]
    steps = {later - earlier for earlier, later in pairwise(values)}
    if not values or not all(value.is_integer() for value in values) or min(steps, default=1) <= 0:
        return False
    has_a_name = min(profile.votes(row)) < 0
    if len(values) > 2 and len(steps) == 1 and (has_a_name or values == list(range(len(row)))):
        return True
    if has_a_name and (steps or 1900 <= values[0] <= 2100) and len(profile.body) > 5:
        raise ValueError(
            Advice(
                f"Line {line} ({listing(row)}) could be column names or data.",
                f"Pass header={line} if it is names, or header=0 if the file has none.",
                f"Under 'header', type {line} if it is names, or 0 if the file has none.",
            )
        )
    return False


def _titles(rows: Rows, header: int, width: int, separator: str | None) -> list[str]:
    """The header's cells, once it is clear that they line up with the rows below."""
    cells = rows[header]
    titles = cells[: _last_filled(cells)]
    below = [row for line, row in rows.items() if line > header and len(row) == width]
    always_filled = min(map(_last_filled, below), default=0)
    first_column_is_distinct = len({row[0] for row in below}) == len(below)
    if len(cells) > 1 and len(cells) + 1 == always_filled and first_column_is_distinct:
        return ["", *titles]  # R gives its row names no title
    if len(cells) < always_filled or (separator == " " and len(titles) > width):
        raise ValueError(
            Advice(
                f"Line {header} has {len(titles)} names, but the rows have {width} cells. "
                "Put quotes around cells that contain the separator, or",
                "pass separator= or header= (the line of the names, 0 for none).",
                "set 'separator' or 'header' (the line of the names, 0 for none).",
            )
        )
    return titles


def _last_filled(row: list[str]) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)


def _sort_lines(sheet: Sheet, rows: Rows, first: int, shortest: int) -> None:
    """Put each line among the sheet's rows, or among the skipped ones with its reason."""
    width, last_three = len(sheet.titles), list(rows)[-3:]
    heading = list(map(key, sheet.titles[: _last_filled(sheet.titles)]))

    def reason(line: int, row: list[str]) -> Skip | None:
        lead, *others = filter(None, map(str.strip, row))
        if line < first:
            return Skip.ABOVE
        if heading and key(row[0]) == heading[0] and list(map(key, row[: len(heading)])) == heading:
            return Skip.HEADER
        if not others and len(heading) > 2 and not is_number(lead):
            return Skip.NOTE
        if len(row) < shortest:
            return Skip.SHORT
        if any(map(str.strip, row[width:])):
            return Skip.LONG
        if (
            line in last_three
            and _TOTAL.fullmatch(lead)
            and sum(lead in other for other in rows.values()) == 1
        ):
            return Skip.SUMMARY
        return None

    for line, row in rows.items():
        if skip := reason(line, row):
            sheet.skipped[line] = skip, row
        else:
            sheet.rows[line] = row if len(row) == width else (row + [""] * width)[:width]
