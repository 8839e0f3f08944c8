"""`knn-course progress`: what the saved lessons say about their exercises. Nothing is run."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from knnlib.course.copies import originals
from knnlib.exercises.feedback import VERDICTS, Status

MOST_BYTES = 50_000_000
RIGHT, WRONG, UNTRIED = _BEST_FIRST = tuple(Status)
_CHECK = re.compile(r"""^[^#\n]*\bcheck\(\s*["'](\w+)["']""", re.MULTILINE)
# Version 0.1 saved only the headline, in these words.
_OLD_VERDICTS = {"correct": RIGHT, "not right yet": WRONG, "not attempted yet": UNTRIED}
_HEADLINE = re.compile(rf"[✓✗○] (\w+): ({'|'.join(_OLD_VERDICTS)})")

Lessons = dict[str, dict[str, Status]]  # the status of each exercise, by lesson


def _code_cells(path: Path) -> list[dict]:
    if path.stat().st_size > MOST_BYTES:
        raise ValueError("too large")
    return [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]


def _checked(cell: dict) -> list[str]:
    return _CHECK.findall("".join(cell["source"]))


def course_exercises() -> dict[str, list[str]]:
    """Each lesson that has exercises, with their names in the order in which a learner meets them."""
    lessons = {
        path.stem: list(dict.fromkeys(name for cell in _code_cells(path) for name in _checked(cell)))
        for path in sorted(originals().glob("[0-9]*.ipynb"))
    }
    return {lesson: names for lesson, names in lessons.items() if names}


def _verdicts(path: Path) -> Iterator[tuple[str, Status]]:
    """Each exercise's name and status, from the outputs of `check` that a notebook was saved with."""
    for cell in _code_cells(path):
        for output in cell["outputs"]:
            record = output.get("metadata", {}).get("knnlib", {})
            headline = _HEADLINE.match("".join(output.get("data", {}).get("text/plain", "")))
            if record.get("status") in _BEST_FIRST:
                yield record["exercise"], Status(record["status"])
            elif headline and headline[1] in _checked(cell):  # a step of `practice` has a headline too
                yield headline[1], _OLD_VERDICTS[headline[2]]


def _read(folder: Path, exercises: dict[str, list[str]], unreadable: list[str]) -> Lessons:
    """Every notebook in the folder counts, so that work in a renamed lesson does."""
    best: dict[str, Status] = {}
    for path in sorted(folder.glob("*.ipynb")):
        try:
            for name, status in _verdicts(path):
                best[name] = min(status, best.get(name, UNTRIED), key=_BEST_FIRST.index)
        except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            unreadable.append(f"Not counted: {path} is damaged, unreadable or over {MOST_BYTES // 10**6} MB.")
    return {lesson: {name: best.get(name, UNTRIED) for name in names} for lesson, names in exercises.items()}


def _counts(statuses: list[Status]) -> dict[str, int]:
    return dict(zip(["right", "wrong", "untried"], map(statuses.count, _BEST_FIRST), strict=True))


def _for_a_learner(lessons: Lessons) -> list[str]:
    table = pd.DataFrame({name: _counts(list(statuses.values())) for name, statuses in lessons.items()}).T
    lines = [table.to_string(), ""]
    skipped: list[str] = []
    to_do: list[str] = []
    for lesson, statuses in lessons.items():
        started = set(statuses.values()) != {UNTRIED}
        for status in (WRONG, UNTRIED):
            if started and (names := [name for name in statuses if statuses[name] == status]):
                lines.append(f"{lesson}, {VERDICTS[status]}: {', '.join(names)}")
        if started:  # Carry on from the furthest lesson, not from an exercise that was skipped long ago.
            skipped, to_do = skipped + to_do, []
        to_do += [f"{name}, in {lesson}.ipynb" for name in statuses if statuses[name] != RIGHT]
    to_do += skipped
    ending = f"Next: {to_do[0]}" if to_do else "Every exercise is right."
    return [*lines, "Only what you have run and saved counts.", ending]


def _for_a_class(students: dict[Path, Lessons]) -> list[str]:
    rows = {}
    for folder, lessons in students.items():
        each = {lesson.split("_")[0]: list(statuses.values()) for lesson, statuses in lessons.items()}
        rows[str(folder)] = _counts([status for statuses in each.values() for status in statuses]) | {
            number: f"{statuses.count(RIGHT)}/{len(statuses)}{'!' * (WRONG in statuses)}"
            for number, statuses in each.items()
        }
    key = "Under each lesson's number: right/all, with ! if an answer is wrong."
    return [pd.DataFrame.from_dict(rows, orient="index").to_string(), key]


def progress(folders: list[Path]) -> str:
    """For one folder, each lesson's counts and the next step. For several, a row for each."""
    notes: list[str] = []
    exercises, students = course_exercises(), {}
    for folder in folders:
        if any(folder.glob("*.ipynb")):
            students[folder] = _read(folder, exercises, notes)
        else:
            notes.append(f"No lessons can be read in {folder}.")
    if not students:
        raise FileNotFoundError(f"{notes[0]} Name a copy of the course, or several, as in class/*.")
    lines = _for_a_class(students) if len(folders) > 1 else _for_a_learner(students[folders[0]])
    return "\n".join([*notes, *lines])
