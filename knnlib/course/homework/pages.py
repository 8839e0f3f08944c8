"""A feedback page for each student, and one page about the class for the instructor."""

from collections import Counter
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from knnlib.course.homework import written
from knnlib.course.homework.answers import as_typed
from knnlib.course.homework.assignment import TOTAL, WRITTEN, Assignment, counted
from knnlib.course.homework.gradebook import Cells, points_in
from knnlib.course.homework.notes import Notes
from knnlib.course.homework.scoring import Marked, Verdict
from knnlib.course.problems.mistakes import Mistake
from knnlib.files import write_atomically

_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
_TEMPLATES.globals.update(rubric=written.RUBRIC, WRITTEN=WRITTEN, TOTAL=TOTAL)
_TEMPLATES.filters["as_typed"] = as_typed


class Results(NamedTuple):
    """A marked class. Problems are known by their topics, and students by their ids."""

    titles: dict[str, str]
    most: dict[str, int]
    papers: dict[str, dict[str, list[Marked]]]
    answers: dict[str, dict[str, str]]
    marks: Cells


def write_pages(assignment: Assignment, results: Results, notes: Notes) -> None:
    """Write feedback/ and class.html."""
    common = results._asdict() | {"title": assignment.title, "label": assignment.roster.label}
    for student in counted(list(results.papers), "Writing feedback"):
        path = assignment.folder / "feedback" / f"{assignment.file_name(student)}.html"
        _write(path, "feedback.html.j2", common | {"student": student})
    totals = [points_in(results.marks[student][TOTAL]) for student in results.papers]
    summary = {
        "notes": notes.listed(),
        "median": median([total for total in totals if total is not None] or [0]),
        "hardest": sorted(_difficulties(results), key=lambda problem: problem["share"]),
        "mistakes": _mistakes(results).most_common(),
    }
    _write(assignment.folder / "class.html", "class.html.j2", common | summary)


def _write(path: Path, template: str, values: dict[str, Any]) -> None:
    write_atomically(path, _TEMPLATES.get_template(template).render(values).encode(errors="replace"))


def _difficulties(results: Results) -> list[dict[str, Any]]:
    """For each problem, the share of its points that the class got, and how many had each step right."""
    problems = []
    for topic, title in results.titles.items() if results.papers else ():
        steps = [step for paper in results.papers.values() for step in paper[topic]]
        right = dict.fromkeys((step.label for step in steps), 0)
        right |= Counter(step.label for step in steps if step.verdict is Verdict.RIGHT)
        problems.append({"title": title, "share": mean(s.verdict.points for s in steps), "right": right})
    return problems


def _mistakes(results: Results) -> Counter[Mistake]:
    """How many students made each mistake. An answer that several mistakes would explain is not counted."""
    counts: Counter[Mistake] = Counter()
    for paper in results.papers.values():
        causes = [step.causes[0] for steps in paper.values() for step in steps if len(step.causes) == 1]
        counts.update(list(dict.fromkeys(causes)))
    return counts
