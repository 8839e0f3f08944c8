"""What the instructor should look into after a run."""

from collections import defaultdict
from enum import Enum


class Note(Enum):
    """Each kind, with its heading."""

    MISSING = "Missing: no marks"
    BLANK = "Handed in with no answer at all: no marks"
    CONFLICT = "Doubled, with different answers: remove all but one, and mark again"
    DOUBLED = "Doubled: the copy that holds all the answers was marked"
    DAMAGED = "Damaged, or not saved as a notebook: not marked"
    FOREIGN = "Foreign, not one paper of this assignment: not marked"
    UNREADABLE = "Unreadable: not marked"
    OVERSIZED = "Too large: not opened"
    DELETED = "Deleted answer cells: no points unless you enter some"
    NOT_PLAIN = "Answers that could not be read: no points unless you enter some"
    BORROWED = "Answers that fit another student's numbers"
    MISNAMED = "Handed in under another student's id"
    CHANGED = "Answers that have changed since the last run: the new ones were marked"
    KEPT = "No usable file this time: the answers of an earlier run were kept"
    ENTERED = "Your own entries in marks.csv, kept in place of the computed ones"
    ODD_ENTRY = "Entries in marks.csv to check"


class Notes(defaultdict[Note, list[str]]):
    """The lines under each heading."""

    def __init__(self) -> None:
        super().__init__(list)

    def listed(self) -> dict[str, list[str]]:
        """The headings in use. A file's name cannot send control codes to a terminal."""
        return {
            kind.value: ["".join(c if c.isprintable() else "?" for c in line) for line in self[kind]]
            for kind in Note
            if self.get(kind)
        }
