"""The class list: a bare list of ids, or a gradebook export whose cells are kept as they are."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from knnlib.tables import read_cells, unguard

MOST_STUDENTS = 5_000
# The likeliest first. Canvas has the first three, and Moodle the next four.
ID_COLUMNS = (
    *("id", "sis user id", "sis login id", "id number", "username", "email address", "identifier"),
    *("student id", "student number", "user id", "login", "email", "e mail", "student", "name"),
)
NAME_COLUMNS = ("student", "name", "full name", "first name", "last name", "surname")
POINTS_ROW = "points possible"


def _words(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", cell.casefold()))


def _loosely(student: str) -> str:
    return student.strip().casefold().lstrip("0")


def is_points_row(row: list[str]) -> bool:
    """Whether this is the row in which Canvas keeps each column's highest mark."""
    return _words(row[0]) == POINTS_ROW


@dataclass(frozen=True)
class Roster:
    """Rows of text under their column names. A row with no id is one of the gradebook's own."""

    columns: list[str]
    rows: list[list[str]]
    id_column: str
    separator: str

    def id_in(self, row: list[str]) -> str:
        """A row's id, or "" if it is no student's."""
        return "" if is_points_row(row) else row[self.columns.index(self.id_column)].strip()

    @cached_property
    def students(self) -> dict[str, list[str]]:
        """Each student's row, by id."""
        return {self.id_in(row): row for row in self.rows if self.id_in(row)}

    @cached_property
    def _by_loose_id(self) -> dict[str, str]:
        counts = Counter(map(_loosely, self.students))
        return {_loosely(student): student for student in self.students if counts[_loosely(student)] == 1}

    def student(self, cell: str) -> str | None:
        """The id that a cell stands for, even after a spreadsheet has dropped its leading zeros."""
        return cell.strip() if cell.strip() in self.students else self._by_loose_id.get(_loosely(cell))

    def label(self, student: str) -> str:
        """The id, with the name if the roster has one."""
        cells = zip(self.columns, self.students[student], strict=True)
        names = [
            cell for column, cell in cells if _words(column) in NAME_COLUMNS and column != self.id_column
        ]
        return f"{student} ({' '.join(names)})" if any(names) else student

    def joined_by(self, later: "Roster") -> "Roster":
        """Everyone on either roster. A later table with most of the class in it supplies the columns."""
        place, rows = later.columns.index(later.id_column), [list(row) for row in later.rows]
        for row in rows:
            known = self.student(later.id_in(row)) if later.id_in(row) else None
            if known and known not in later.students:
                row[place] = known
        later = replace(later, rows=rows)
        has_most = 2 * len(self.students.keys() & later.students.keys()) > len(self.students)
        base, other = (later, self) if has_most and len(later.columns) > 1 else (self, later)
        added = []
        for student, row in other.students.items():
            if student not in base.students:
                cells = dict(zip(other.columns, row, strict=True)) | {base.id_column: student}
                added.append([cells.get(column, "") for column in base.columns])
        return replace(base, rows=base.rows + added)


def read_rows(path: Path) -> tuple[list[list[str]], str]:
    """A file's rows that are not empty, all of one length, and the separator to write them with."""
    cells = read_cells(path)
    if cells.separator == " ":  # a list of names, not columns
        cells = read_cells(path, separator="\t")
    rows = [list(map(unguard, row)) for row in cells.rows.values() if "".join(row).strip()]
    if not rows:
        raise ValueError(f"{path} is empty.")
    width = max(map(len, rows))
    separator = ";" if width > 1 and cells.separator == ";" else ","
    return [row + [""] * (width - len(row)) for row in rows], separator


def read_roster(path: Path, id_column: str | None = None) -> Roster:
    """The roster in a file. Its ids are in `id_column`, or else in the likeliest column that will do."""
    rows, separator = read_rows(path)
    if len(rows[0]) == 1:
        has_header = _is_heading(rows[0][0], [row[0] for row in rows[1:]], id_column)
        name = id_column or (rows[0][0] if has_header else "id")
        rows, id_column = [[name], *rows[has_header:]], name
    columns, *rows = rows
    if len(rows) > MOST_STUDENTS:
        raise ValueError(f"{path} has {len(rows):,} rows, and the limit is {MOST_STUDENTS:,}.")
    named = {_words(column): column for column in columns}
    wanted = [_words(id_column)] if id_column else ID_COLUMNS
    rosters = [Roster(columns, rows, named[name], separator) for name in wanted if name in named]
    if not rosters:
        raise ValueError(
            f"Which column of {path} holds the ids? Its first row has {', '.join(map(repr, columns[:12]))}; "
            + (f"none is {id_column!r}." if id_column else "name one with --id.")
            + " If that row is a student, put a row of column names above it."
        )
    for roster in rosters:
        if not _fault(roster):
            return roster
    raise ValueError(f"In {path}, the column {rosters[0].id_column!r} {_fault(rosters[0])}.")


def _is_heading(first: str, others: list[str], id_column: str | None) -> bool:
    """Whether a single column begins with a name for the ids: a known one, or a word above numbers."""
    numbered = [bool(re.search(r"[\d@]", cell)) for cell in (first, *others)]
    stands_out = bool(others) and all(numbered[1:]) and not numbered[0]
    return stands_out or _words(first) in ID_COLUMNS or first == id_column


def _fault(roster: Roster) -> str:
    """Why the id column does not tell the students apart, if it does not."""
    points_row = next((place for place, row in enumerate(roster.rows) if is_points_row(row)), -1)
    rows = roster.rows[points_row + 1 :]  # Canvas may put a row of posting policies above it
    if not rows:
        return "lists no students"
    if nameless := [row for row in rows if not roster.id_in(row)]:
        return f"is empty in the row that begins {nameless[0][:3]}; fill it, or choose another with --id"
    [(student, count)] = Counter(roster.id_in(row).casefold() for row in rows).most_common(1)
    return f"has {student!r} {count} times, ignoring case; give each their own id" if count > 1 else ""
