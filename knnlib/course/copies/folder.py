"""Bringing a folder of lessons up to date.

nbformat takes a second to import, so rewriting.py is imported only when a file has to change.
"""

from collections import Counter
from datetime import date
from enum import Enum
from itertools import count
from pathlib import Path

from knnlib.course.copies import format_1
from knnlib.course.copies.editions import is_current, notebooks_in, originals
from knnlib.files import write_atomically

BACKUPS = "backups"


class Change(Enum):
    ADDED = "added"
    REPLACED = "updated"
    MERGED = "updated with your work kept"
    SET_ASIDE = "unreadable and replaced"


def copy_missing(folder: Path) -> list[Path]:
    """Copy in each notebook that the folder lacks, and return the new files. None is ever overwritten."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file; name a folder for the lessons.")
    missing = [name for name in notebooks_in(originals()) if not (folder / name).exists()]
    for name in missing:
        from knnlib.course.copies import rewriting

        write_atomically(folder / name, rewriting.fresh(originals() / name))
    return [folder / name for name in missing]


def update(folder: Path) -> str:
    """Bring every lesson up to date, keeping the learner's work. Say in a line what was done."""
    if folder.resolve() == originals().resolve():
        return f"{folder} holds the course's own notebooks, so there is nothing to update."
    changes: Counter[Change | None] = Counter({Change.ADDED: len(copy_missing(folder))})
    for name in notebooks_in(folder):
        is_lesson = (originals() / name).exists()
        changes[_update_lesson(folder, name) if is_lesson else _update_own(folder, name)] += 1
    done = ", ".join(f"{changes[change]} {change.value}" for change in Change if changes[change])
    kept = f" The old files are in {BACKUPS}/." if changes[Change.MERGED] or changes[Change.SET_ASIDE] else ""
    return f"Your lessons are in {folder}: {done or 'all up to date'}.{kept}"


def _update_lesson(folder: Path, name: Path) -> Change | None:
    content, original = (folder / name).read_bytes(), originals() / name
    if is_current(content, original):
        return None

    from knnlib.course.copies import rewriting

    mine = rewriting.parsed(content)
    if mine is None:
        change, new = Change.SET_ASIDE, rewriting.fresh(original)
    else:
        new, worked_on = rewriting.updated(mine, original, name)
        change = Change.MERGED if worked_on else Change.REPLACED
    if change != Change.REPLACED:
        _back_up(folder, name, content)
    write_atomically(folder / name, new)
    return change


def _update_own(folder: Path, name: Path) -> Change | None:
    """A renamed lesson, or a notebook of the learner's own, only has its imports brought up to date."""
    content = (folder / name).read_bytes()
    if not format_1.has_old_imports(content):
        return None

    from knnlib.course.copies import rewriting

    mine = rewriting.parsed(content)
    if mine is None or not format_1.move_imports(mine.cells):
        return None
    _back_up(folder, name, content)
    write_atomically(folder / name, rewriting.as_bytes(mine))
    return Change.MERGED


def _back_up(folder: Path, name: Path, content: bytes) -> None:
    """Keep the file's bytes under today's date, and never over another backup."""
    for number in count(1):
        backup = folder / BACKUPS / name.with_stem(f"{name.stem} {date.today()} ({number})")
        if not backup.exists() or backup.read_bytes() == content:
            return write_atomically(backup, content)
