"""A feedback page for each student, and one page about the class for the instructor."""

from collections import Counter
from statistics import mean, median
from typing import Any, NamedTuple

from knnlib.course.homework.assignment import TOTAL, WRITTEN, Assignment, counted
from knnlib.course.homework.gradebook import Cells, points_in
from knnlib.course.homework.notes import Notes
from knnlib.course.homework.scoring import Marked, Verdict, points_by_topic
from knnlib.course.homework.written import RUBRIC
from knnlib.course.problems.mistakes import Mistake
from knnlib.course.templates import render
from knnlib.exercises.values import show
from knnlib.files import write_atomically

_NAMES = {"RUBRIC": RUBRIC, "TOTAL": TOTAL, "WRITTEN": WRITTEN, "Verdict": Verdict, "show": show}


class Results(NamedTuple):
    """A marked class. Problems are known by their topics, and students by their ids."""

    problems: dict[str, dict]  # as in any one key
    most: dict[str, int]
    papers: dict[str, list[Marked]]
    answers: dict[str, dict[str, str]]
    marks: Cells


def write_pages(assignment: Assignment, results: Results, notes: Notes) -> None:
    """Write feedback/ and class.html."""
    common = _NAMES | results._asdict() | {"title": assignment.title, "label": assignment.roster.label}

    def write(name: str, page: str, **values: Any) -> None:
        write_atomically(assignment.folder / name, render(page, **common, **values).encode(errors="replace"))

    points = {student: points_by_topic(paper) for student, paper in results.papers.items()}
    for student in counted(list(points), "Writing feedback"):
        name = f"feedback/{assignment.file_name(student)}.html"
        write(name, "feedback", student=student, computed=points[student])
    totals = [points_in(results.marks[student][TOTAL]) for student in points]
    steps = [step for paper in results.papers.values() for step in paper]
    write(
        "class.html",
        "class",
        notes=notes.listed(),
        median=median([total for total in totals if total is not None] or [0]),
        shares={
            t: mean([own[t] for own in points.values()] or [0]) / results.most[t] for t in results.problems
        },
        right=Counter(step.label for step in steps if step.verdict is Verdict.RIGHT),
        mistakes=Counter(mistake for paper in results.papers.values() for mistake in _mistakes(paper)),
    )


def _mistakes(paper: list[Marked]) -> list[Mistake]:
    """Each mistake that a student made, once. An answer that several would explain does not count."""
    return list(dict.fromkeys(step.causes[0] for step in paper if len(step.causes) == 1))
