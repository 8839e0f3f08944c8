"""Bringing a folder of lessons up to date.

Each copy notes in its own metadata what it was copied from. The note therefore changes together with the
cells, even when a browser tab saves an older state over an updated file.
"""

import hashlib
from collections import Counter
from datetime import date
from enum import Enum
from itertools import count
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from knnlib.course.copies import format_1
from knnlib.course.copies.merging import fingerprints, is_untouched, merged
from knnlib.files import write_atomically

BACKUPS = "backups"
RECORD = "knn_course_copy"  # the key in a notebook's metadata
FORMAT = 2


class Change(Enum):
    ADDED = "added"
    REPLACED = "updated"
    MERGED = "updated with your work kept"
    SET_ASIDE = "unreadable and replaced"


def originals() -> Path:
    """The folder of notebooks: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).parents[2]
    return package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"


def notebooks_in(folder: Path) -> list[Path]:
    """The notebooks and lectures of a course folder, as paths within it."""
    found = [*folder.glob("*.ipynb"), *folder.glob("lectures/*.ipynb")]
    return sorted(path.relative_to(folder) for path in found if path.is_file())


def first_lesson() -> str:
    return notebooks_in(originals())[0].name


def copy_missing(folder: Path) -> list[Path]:
    """Copy in each notebook that the folder lacks, and return the new files. None is ever overwritten."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file; name a folder for the lessons.")
    missing = [name for name in notebooks_in(originals()) if not (folder / name).exists()]
    for name in missing:
        _save(_fresh(name), folder / name)
    return [folder / name for name in missing]


def update(folder: Path) -> str:
    """Bring every lesson up to date, keeping the learner's work. Say in a line what was done."""
    if folder.resolve() == originals().resolve():
        return f"{folder} holds the course's own notebooks, so there is nothing to update."
    added, lessons = copy_missing(folder), notebooks_in(originals())
    changes: Counter[Change | None] = Counter({Change.ADDED: len(added)})
    for name in notebooks_in(folder):
        if folder / name not in added:
            changes[_update_lesson(folder, name) if name in lessons else _update_own(folder, name)] += 1
    done = ", ".join(f"{changes[change]} {change.value}" for change in Change if changes[change])
    kept = f" The old files are in {BACKUPS}/." if changes[Change.MERGED] or changes[Change.SET_ASIDE] else ""
    return f"Your lessons are in {folder}: {done or 'all up to date'}.{kept}"


def _update_lesson(folder: Path, name: Path) -> Change | None:
    content = (folder / name).read_bytes()
    mine = _parsed(content)
    if mine is None:
        _back_up(folder, name, content)
        _save(_fresh(name), folder / name)
        return Change.SET_ASIDE
    record = mine.metadata.get(RECORD) or format_1.record(name)
    if record["format"] > FORMAT or record["edition"] == _edition(name):
        return None
    new, base = _fresh(name), dict(record["cells"])
    # The choice of kernel is the learner's. Saved widgets belong to outputs that are about to go.
    new.metadata |= {key: value for key, value in mine.metadata.items() if key not in (RECORD, "widgets")}
    if is_untouched(mine.cells, base):
        _save(new, folder / name)
        return Change.REPLACED
    _back_up(folder, name, content)
    new.cells = merged(mine.cells, base, new.cells)
    _save(new, folder / name)
    return Change.MERGED


def _update_own(folder: Path, name: Path) -> Change | None:
    """A renamed lesson, or a notebook of the learner's own, only has its imports brought up to date."""
    content = (folder / name).read_bytes()
    mine = _parsed(content) if format_1.has_old_imports(content) else None
    if mine is None or not format_1.move_imports(mine.cells):
        return None
    _back_up(folder, name, content)
    _save(mine, folder / name)
    return Change.MERGED


def _edition(name: Path) -> str:
    return hashlib.sha256((originals() / name).read_bytes()).hexdigest()[:16]


def _fresh(name: Path) -> NotebookNode:
    notebook = nbformat.read(originals() / name, as_version=4)
    cells = list(fingerprints(notebook.cells).items())  # a list, as saving would sort the keys of a dict
    notebook.metadata[RECORD] = {"format": FORMAT, "edition": _edition(name), "cells": cells}
    return notebook


def _parsed(content: bytes) -> NotebookNode | None:
    """The notebook in a file's bytes, if there is one."""
    try:
        notebook = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
        fingerprints(notebook.cells)
    except (ValueError, TypeError, AttributeError, KeyError, nbformat.ValidationError):
        return None
    return notebook


def _save(notebook: NotebookNode, path: Path) -> None:
    write_atomically(path, (nbformat.writes(notebook) + "\n").encode())


def _back_up(folder: Path, name: Path, content: bytes) -> None:
    """Keep the file's bytes under today's date, and never over another backup."""
    for number in count(1):
        backup = folder / BACKUPS / name.with_stem(f"{name.stem} {date.today()} ({number})")
        if not backup.exists() or backup.read_bytes() == content:
            return write_atomically(backup, content)
