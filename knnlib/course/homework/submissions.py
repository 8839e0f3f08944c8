"""Finding each student's answers in a folder or a zip. Nothing is unpacked to disk, and nothing is run."""

import io
import json
import lzma
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from knnlib.course.homework.answers import is_blank, typed_answers
from knnlib.course.homework.assignment import PAPER_TAG, WRITTEN, Assignment, counted
from knnlib.course.homework.notes import Note, Notes
from knnlib.course.homework.written import written_answer

MOST_BYTES = 20_000_000  # of a file, or of a student's own zip when unpacked
MOST_FILES, MOST_OWN_FILES = 50_000, 500  # in all, and in a student's own zip
MOST_ANSWER_LINES = 1_000
SHORTEST_TELLING_ID = 4  # a shorter one turns up in file names by chance
_CLUTTER = re.compile(
    r"(^|/)(__MACOSX/|\.ipynb_checkpoints/|\.git/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)"
)
_CANNOT_READ = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)

Answers = dict[str, str]  # the text of each answer, by its variable's name or WRITTEN
Paper = tuple[str, Answers | None]  # whose it is, and the answers unless it is damaged


class File(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes]]


def collect(assignment: Assignment, source: Path, notes: Notes) -> dict[str, Answers | None]:
    """The answers of each student whose paper was found, or None if it cannot be marked."""
    roster = assignment.roster
    owners = {assignment.code(student): student for student in roster.students}
    copies: dict[str, dict[str, Answers]] = defaultdict(dict)
    with ExitStack() as stack:
        for file in counted(_files(source, stack), "Reading files"):
            for name, content in _contents(file, notes):
                if not (paper := _paper(name, content, owners, notes)):
                    continue
                student, answers = paper
                own = copies[student]
                if answers is not None:
                    own[f"{name} (again)" if name in own else name] = answers
                named = {word for word in re.split(r"[\W_]+", name) if len(word) >= SHORTEST_TELLING_ID}
                for other in sorted(named & roster.students.keys() - {student}):
                    notes[Note.MISNAMED].append(f"{name} names {other}, but is the paper of {student}")
    return {student: _one_of(roster.label(student), files, notes) for student, files in copies.items()}


def _files(source: Path, stack: ExitStack) -> list[File]:
    if source.is_dir():
        paths = {path.relative_to(source).as_posix(): path for path in sorted(source.rglob("*"))}
        files = [_on_disk(name, path) for name, path in paths.items() if path.is_file()]
    elif not source.is_file():
        raise FileNotFoundError(f"There is no folder or zip {source}.")
    elif source.suffix.lower() == ".zip" or zipfile.is_zipfile(source):
        try:
            files = _members(stack.enter_context(zipfile.ZipFile(source)), "")
        except _CANNOT_READ as error:
            raise ValueError(f"{source} cannot be opened ({error}). Download it again.") from None
    else:
        files = [_on_disk(source.name, source)]
    files = [file for file in files if not _CLUTTER.search(file.name)]
    if not 0 < len(files) <= MOST_FILES:
        raise ValueError(f"{source} holds {len(files):,} files; it should hold from 1 to {MOST_FILES:,}.")
    return files


def _on_disk(name: str, path: Path) -> File:
    return File(name, path.stat().st_size, lambda: path.open("rb"))


def _members(archive: zipfile.ZipFile, prefix: str) -> list[File]:
    return [
        File(prefix + part.filename.replace("\\", "/"), part.file_size, partial(archive.open, part))
        for part in archive.infolist()
        if not part.filename.endswith("/")
    ]


def _contents(file: File, notes: Notes, nested: bool = False) -> Iterator[tuple[str, bytes]]:
    """The file's name and bytes; or, for a student's own zip, those of each file in it."""
    if file.size > MOST_BYTES:
        notes[Note.OVERSIZED].append(f"{file.name} is over {MOST_BYTES // 10**6} MB")
        return
    try:
        with file.open() as stream:
            content = stream.read(MOST_BYTES)
        if nested or not file.name.lower().endswith(".zip"):
            yield file.name, content
            return
        members = _members(zipfile.ZipFile(io.BytesIO(content)), f"{file.name}/")
    except _CANNOT_READ as error:
        notes[Note.UNREADABLE].append(f"{file.name}: {error}")
        return
    if len(members) > MOST_OWN_FILES or sum(member.size for member in members) > MOST_BYTES:
        limits = f"{MOST_BYTES // 10**6} MB or {MOST_OWN_FILES} files"
        notes[Note.OVERSIZED].append(f"{file.name} holds over {limits}")
        return
    for member in members:
        if not _CLUTTER.search(member.name):
            yield from _contents(member, notes, nested=True)


def _paper(name: str, content: bytes, owners: dict[str, str], notes: Notes) -> Paper | None:
    """The paper in a file, if it is one of this assignment's."""
    try:
        notebook = json.loads(content)
        cells = [_cell(cell) for cell in notebook["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        tag = PAPER_TAG.search(content.decode("latin-1"))
        if tag and tag[1] in owners:
            notes[Note.DAMAGED].append(f"{name}, the paper of {owners[tag[1]]}")
            return owners[tag[1]], None
        notes[Note.UNREADABLE].append(f"{name} is not a notebook")
        return None
    sources = [text for _, text in cells]
    everything = "\n".join([str(notebook.get("metadata")), *sources])
    students = sorted({owners[code] for code in PAPER_TAG.findall(everything) if code in owners})
    if len(students) != 1:
        mixture = f" mixes the papers of {' and '.join(students)}" if students else ""
        notes[Note.FOREIGN].append(name + mixture)
        return None
    if everything.count("answer_") > MOST_ANSWER_LINES:
        notes[Note.OVERSIZED].append(f"{name} has over {MOST_ANSWER_LINES:,} answer lines")
        return None
    others = [(cell, text) for cell, text in cells if "check_form(" not in text]
    # What `check_form` has told the student must hold, whatever a later cell of working sets.
    answers = typed_answers(
        [text for _, text in others] + [text for text in sources if "check_form(" in text]
    )
    prose = written_answer(others)
    return students[0], answers if prose is None else answers | {WRITTEN: prose}


def _cell(cell: dict[str, Any]) -> tuple[str, str]:
    return str(cell.get("id")), "".join(cell.get("source") or "").replace("\r\n", "\n")


def _one_of(label: str, files: dict[str, Answers], notes: Notes) -> Answers | None:
    """The copy that holds every answer of the others. Between different answers, the instructor decides."""
    if not files:
        return None
    filled = {
        name: {item for item in answers.items() if not is_blank(item[1])} for name, answers in files.items()
    }
    fullest = max(filled, key=lambda name: len(filled[name]))
    line = f"{label}: {', '.join(files)}"
    if not all(answers <= filled[fullest] for answers in filled.values()):
        notes[Note.CONFLICT].append(line)
    elif not filled[fullest]:
        notes[Note.BLANK].append(line)
    else:
        if len(files) > 1:
            notes[Note.DOUBLED].append(line)
        return files[fullest]
    return None
