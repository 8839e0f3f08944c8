"""Points for each step, the mistake that explains a wrong answer, and answers that fit another paper."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from scipy.spatial import KDTree

from knnlib.course.homework.answers import in_form, is_blank, value_of
from knnlib.course.problems.mistakes import Mistake
from knnlib.course.problems.problem import agrees
from knnlib.exercises.values import leaves

TELLING_ENTRIES = 4  # fewer decimals than this could fit another paper by chance
TYPED_PRECISION = 0.0101


class Verdict(Enum):
    """What became of a step, with the words for the student and the points."""

    RIGHT = "Right.", 1.0
    CARRIED = "This follows from your earlier mistake.", 0.5
    NEARLY = "All but one entry is right.", 0.5
    WRONG = "Not right.", 0.0
    BLANK = "Not answered.", 0.0
    DELETED = "The answer's cell is missing.", 0.0
    NOT_PLAIN = "This could not be read as a plain value of the form asked for.", 0.0

    def __init__(self, words: str, points: float) -> None:
        self.words, self.points = words, points


@dataclass
class Marked:
    """A step of a key, and what one student made of it."""

    topic: str
    label: str
    question: str
    form: Any
    right: Any
    tolerance: float | None
    wrong: dict[str, Any]  # by the name of the Mistake
    typed: str | None
    value: Any = None
    verdict: Verdict = Verdict.WRONG
    causes: list[Mistake] = field(default_factory=list)

    def fits(self, answer: Any) -> bool:
        """Whether the student gave this answer."""
        return self.value is not None and agrees(self.value, answer, self.tolerance)


def mark_paper(key: dict[str, dict], answers: dict[str, str]) -> list[Marked]:
    """Every step of a paper, marked."""
    return [
        step for topic, problem in key.items() for step in _mark_problem(topic, problem["steps"], answers)
    ]


def _mark_problem(topic: str, steps: list[dict[str, Any]], answers: dict[str, str]) -> list[Marked]:
    marked = [Marked(topic, **step, typed=answers.get(f"answer_{step['label']}")) for step in steps]
    for step in marked:
        step.value = in_form(value_of(step.typed or ""), step.form)
    for place, step in enumerate(marked):
        if step.typed is None:
            step.verdict = Verdict.DELETED
        elif is_blank(step.typed):
            step.verdict = Verdict.BLANK
        elif step.value is None:
            step.verdict = Verdict.NOT_PLAIN
        elif step.fits(step.right):
            step.verdict = Verdict.RIGHT
        else:
            step.causes = _causes(marked, place)
            if any(cause in earlier.causes for earlier in marked[:place] for cause in step.causes):
                step.verdict = Verdict.CARRIED
            elif _nearly(step):
                step.verdict = Verdict.NEARLY
    return marked


def _causes(steps: list[Marked], place: int) -> list[Mistake]:
    """Of the mistakes that give this answer, those that explain most of the problem's other answers too."""
    explained = {
        name: sum(step.fits(step.wrong.get(name, step.right)) for step in steps)
        for name, answer in steps[place].wrong.items()
        if steps[place].fits(answer)
        and not any(name in earlier.wrong and earlier.verdict is Verdict.RIGHT for earlier in steps[:place])
    }
    return [Mistake[name] for name, count in explained.items() if count == max(explained.values())]


def _nearly(step: Marked) -> bool:
    pairs = list(zip(leaves(step.value), leaves(step.right), strict=True))
    return len(pairs) >= 3 and sum(not agrees(given, right, step.tolerance) for given, right in pairs) == 1


def points_by_topic(paper: list[Marked]) -> dict[str, float]:
    """What each problem of a paper has earned."""
    points: dict[str, float] = defaultdict(float)
    for step in paper:
        points[step.topic] += step.verdict.points
    return points


def borrowed(papers: dict[str, list[Marked]]) -> dict[tuple[str, str], list[str]]:
    """For each (student, other), the steps in which a wrong list of decimals is right for the other."""
    by_label: dict[str, dict[str, Marked]] = defaultdict(dict)
    for student, paper in papers.items():
        for step in paper:
            if sum(isinstance(entry, float) for entry in leaves(step.right)) >= TELLING_ENTRIES:
                by_label[step.label][student] = step
    found = defaultdict(list)
    for label, steps in by_label.items():
        students, rights = list(steps), KDTree([step.right for step in steps.values()])
        for student, step in steps.items():
            if step.verdict is Verdict.WRONG and not step.causes and ... not in step.value:
                for row in rights.query_ball_point(step.value, TYPED_PRECISION, p=float("inf")):
                    found[student, students[row]].append(label)
    return found
