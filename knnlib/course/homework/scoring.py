"""Points for each step, the mistake that explains a wrong answer, and answers that fit another paper."""

from collections import defaultdict
from collections.abc import Iterator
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


def mark_problem(steps: list[dict[str, Any]], answers: dict[str, str]) -> list[Marked]:
    """Mark the steps of one problem in a key."""
    marked = [Marked(**step, typed=answers.get(f"answer_{step['label']}")) for step in steps]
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


def borrowed(papers: dict[str, list[Marked]], keys: dict[str, list[dict]]) -> Iterator[tuple[str, str, str]]:
    """Each (student, other, label) where a wrong list of decimals is the right answer on another's paper."""
    rights: dict[str, dict[str, list[float]]] = defaultdict(dict)
    for student, steps in keys.items():
        for key in steps:
            entries = key["right"]
            if isinstance(entries, list) and sum(isinstance(x, float) for x in entries) >= TELLING_ENTRIES:
                rights[key["label"]][student] = entries
    trees = {label: (list(found), KDTree(list(found.values()))) for label, found in rights.items()}
    for student, marked in papers.items():
        for step in marked:
            unexplained = step.verdict is Verdict.WRONG and not step.causes
            if unexplained and step.label in trees and ... not in step.value:
                students, tree = trees[step.label]
                for row in tree.query_ball_point(step.value, TYPED_PRECISION, p=float("inf")):
                    yield student, students[row], step.label
