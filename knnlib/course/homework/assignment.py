"""An assignment's folder, and the files in private/ that let a later run carry on from an earlier one."""

import hmac
import json
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

from knnlib.course.homework.roster import Roster
from knnlib.files import write_atomically

FORMAT = 1  # of the papers, of everything in private/, and of the columns of marks.csv
PAPER_TAG = re.compile(rf"knn-paper-v{FORMAT}-([0-9a-f]{{12}})")
LOGGED_EVERY = 50
WRITTEN, TOTAL = "written", "total"
_SAFE_NAME = re.compile(r"(?i)(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[a-z0-9][a-z0-9_@.-]{0,79}", re.ASCII)

Item = TypeVar("Item")


def store(path: Path, content: dict[str, Any]) -> None:
    """Write one of the private files."""
    write_atomically(path, json.dumps({"format": FORMAT} | content).encode())


def load(path: Path) -> dict[str, Any]:
    """Read one of the private files."""
    try:
        content = json.loads(path.read_bytes())
        version = content.pop("format")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(f"{path} is damaged. Put it back from your backup.") from None
    if version != FORMAT:
        raise ValueError(f"{path} has format {version}, and this knn-course reads {FORMAT}. Upgrade it.")
    return content


@dataclass(frozen=True)
class Assignment:
    """One homework for one class. Every paper follows from the secret and the student's id."""

    folder: Path
    title: str
    secret: str
    topics: list[str]
    roster: Roster

    @staticmethod
    def file_in(folder: Path) -> Path:
        """Where a folder keeps its secret, topics and roster."""
        return folder / "private" / "assignment.json"

    @classmethod
    def open(cls, folder: Path) -> "Assignment":
        """The assignment that `assign` wrote to a folder."""
        if not (path := cls.file_in(folder)).is_file():
            raise FileNotFoundError(f"There is no {path}. Name the folder that `knn-course assign` wrote.")
        stored = load(path)
        return cls(folder, stored["title"], stored["secret"], stored["topics"], Roster(**stored["roster"]))

    def save(self) -> None:
        """Store it where, on systems with such permissions, only its owner can look."""
        path = self.file_in(self.folder)
        for folder in (self.folder, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        store(path, {name: value for name, value in asdict(self).items() if name != "folder"})

    def digest(self, student: str, purpose: str) -> str:
        """Hexadecimal digits that say nothing about the secret, or about those for another purpose."""
        return hmac.digest(self.secret.encode(), f"{purpose}:{student}".encode(), "sha256").hex()

    def code(self, student: str) -> str:
        """What a student's paper is known by."""
        return self.digest(student, "code")[:12]

    def key_file(self, student: str) -> Path:
        """The paper's answers are stored, so that a newer generator cannot change its marks."""
        return self.folder / "private" / "keys" / f"{self.code(student)}.json"

    def file_name(self, student: str) -> str:
        """The id itself, where every system allows that as a file's name."""
        if _SAFE_NAME.fullmatch(student):
            return student
        return "-".join([*re.findall(r"\w+", student[:40]), self.code(student)])


def counted(items: Sequence[Item], doing: str) -> Iterator[Item]:
    """The items, with a running count on the terminal, or a line now and then in a log."""
    for done, item in enumerate(items, 1):
        yield item
        if sys.stderr.isatty() or done % LOGGED_EVERY == 0 or done == len(items):
            end = "\r" if sys.stderr.isatty() and done < len(items) else "\n"
            print(f"{doing}: {done} of {len(items)}", end=end, file=sys.stderr, flush=True)
