"""marks.csv: the roster with the points added, and whatever the instructor has entered in it."""

import csv
import io
import math
from pathlib import Path

from knnlib.course.homework.assignment import TOTAL
from knnlib.course.homework.notes import Note, Notes
from knnlib.course.homework.roster import Roster, is_points_row, read_rows
from knnlib.files import write_atomically
from knnlib.tables import guard

Cells = dict[str, dict[str, str]]  # by student, then by column


def points_in(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma."""
    try:
        points = float(cell.replace(",", "."))
    except ValueError:
        return None
    return points if math.isfinite(points) else None


def _alike(one: str, other: str) -> bool:
    return one == other or (points_in(one) is not None and points_in(one) == points_in(other))


def _total(cells: dict[str, str], most: dict[str, int]) -> str:
    """The sum of a row's points, unless there are none or one is not a number."""
    parts = [points_in(cells[column]) for column in most if cells.get(column)]
    return f"{sum(filter(None, parts)):g}" if parts and None not in parts else ""


def read_entries(path: Path, roster: Roster, most: dict[str, int], record: dict) -> Cells:
    """The earlier entries, with each cell that differs from what `mark` wrote. Emptying one ends it."""
    entered: Cells = record.get("entered", {})
    if not path.exists():
        return entered
    rows, versions = _rows_by_student(path, roster), record.get("shown", [{}])
    opened, rosters_own = _version_opened(rows, versions), record.get("roster_columns", roster.columns)
    for student, cells in rows.items():
        own, latest = entered.get(student, {}), versions[-1].get(student, {})
        before = opened.get(student, {}) | {column: latest.get(column, "") for column in own}
        for column, cell in cells.items():
            # A spreadsheet rewrites dates and ids by itself, so a roster's cell counts only if it was empty.
            may_change = column in latest or column not in rosters_own
            if column and may_change and not _alike(cell, before.get(column, "")):
                own[column] = cell
        if _alike(own.get(TOTAL, ""), _total(cells, most)):  # merely added up by hand
            own.pop(TOTAL, None)
        entered[student] = {column: cell for column, cell in own.items() if cell}
    return entered


def _rows_by_student(path: Path, roster: Roster) -> Cells:
    columns, *rows = read_rows(path)[0]
    if roster.id_column not in columns:
        raise ValueError(f"{path} has lost its column {roster.id_column!r}. Put it back, and mark again.")
    found = {}
    for row in rows:
        cells = dict(zip(columns, map(str.strip, row), strict=True))
        if is_points_row(row) or not cells[roster.id_column]:
            continue
        student = roster.student(cells[roster.id_column])
        if student is None or student in found:
            raise ValueError(
                f"{path} has a row for {cells[roster.id_column]!r}, which is doubled or is no id on the "
                "roster. Did a spreadsheet change it? Correct it, and mark again; nothing has been written."
            )
        found[student] = cells
    return found


def _version_opened(rows: Cells, versions: list[Cells]) -> Cells:
    """Which version of the file was edited. A spreadsheet that is left open saves its old totals again."""

    def other_totals(version: Cells) -> int:
        return sum(not _alike(rows[s].get(TOTAL, ""), version.get(s, {}).get(TOTAL, "")) for s in rows)

    closest = min(reversed(versions), key=other_totals)
    # One total alone can go back to an earlier value by chance, through a penalty.
    return closest if other_totals(closest) + 1 < other_totals(versions[-1]) else versions[-1]


def row_of_marks(
    student: str, computed: dict[str, float], own: dict[str, str], most: dict[str, int], notes: Notes
) -> dict[str, str]:
    """A student's points as text, with their total. The instructor's `own` entries come first."""
    cells = {column: f"{computed[column]:g}" if column in computed else "" for column in most}
    highest = most | {TOTAL: sum(most.values())}
    for column in highest:
        if column == TOTAL:  # the last, so it adds up what was entered
            cells[TOTAL] = _total(cells, most)
        if column not in own:
            continue
        points = points_in(own[column])
        if points is None or not 0 <= points <= highest[column]:
            notes[Note.ODD_ENTRY].append(f"{student}, {column}: {own[column]} out of {highest[column]}")
        elif cells[column] and not _alike(own[column], cells[column]):
            notes[Note.ENTERED].append(f"{student}, {column}: {own[column]} in place of {cells[column]}")
        cells[column] = own[column] if points is None else f"{points:g}"
    return own | cells


def write_marks(path: Path, roster: Roster, marks: Cells, most: dict[str, int]) -> Cells:
    """Write the file, and return the cells in it that the instructor may change."""
    theirs = {column: None for cells in marks.values() for column in cells if column not in roster.columns}
    added = list(dict.fromkeys([*most, TOTAL, *theirs]))
    highest = {column: str(points) for column, points in most.items()} | {TOTAL: str(sum(most.values()))}
    named_once = {column for column in roster.columns if roster.columns.count(column) == 1}
    rows, shown = [], {}
    for row in roster.rows:
        student = roster.id_in(row)
        cells = highest if is_points_row(row) else marks.get(student, {})
        if roster.separator == ";":  # where that is the separator, a spreadsheet takes 2.5 for a date
            cells = cells | {column: cells[column].replace(".", ",") for column in highest if column in cells}
        pairs = list(zip(roster.columns, row, strict=True))
        empty = [column for column, cell in pairs if cell.strip() in ("", "-") and column in named_once]
        filled = [cells.get(column, cell) if column in empty else cell for column, cell in pairs]
        rows.append(filled + [cells.get(column, "") for column in added])
        written = dict(zip(roster.columns + added, rows[-1], strict=True))
        shown[student] = {column: written[column].strip() for column in empty + added}
    # Quoted only where needed, as a gradebook's own export is. `write_csv` quotes all text.
    text = io.StringIO()
    writer = csv.writer(text, delimiter=roster.separator)
    writer.writerows(map(guard, row) for row in [roster.columns + added, *rows])
    write_atomically(path, text.getvalue().encode("utf-8-sig"))
    return shown
