"""Multiple-choice questions whose options unfold their own explanations."""

import re

from nbformat import NotebookNode

from knnlib.exercises import Question
from knnlib.exercises.feedback import paragraphs
from knnlib.exercises.lookup import exercise_named

_OPTION = re.compile(r"^- (\*\*\(([a-z])\)\*\* .*)$", re.MULTILINE)


def question_in(cell: NotebookNode) -> Question | None:
    """The question that a cell checks, if it is one."""
    records = [output.get("metadata", {}).get("knnlib", {}) for output in cell.get("outputs", [])]
    exercises = [exercise_named(record["exercise"]) for record in records if "exercise" in record]
    return next((exercise for exercise in exercises if isinstance(exercise, Question)), None)


def clickable(markdown: str, question: Question) -> str:
    """The text of a question, with each option of its list as a fold."""
    if [letter for _, letter in _OPTION.findall(markdown)] != list(question.lettered):
        raise ValueError(f"The cell above the check of {question.name!r} must list its options.")

    def fold(option: re.Match) -> str:
        text, letter = option.groups()
        kind, verdict = ("right", "✓ Right.") if letter == question.right else ("wrong", "✗ Not right.")
        why = paragraphs(question.options[question.lettered[letter]])
        return (
            f'\n<details class="knn-option knn-{kind}" name="{question.name}"><summary>\n\n{text}\n\n'
            f"</summary><strong>{verdict}</strong>{why}</details>\n"
        )

    return _OPTION.sub(fold, markdown)


def with_clickable_questions(cells: list[NotebookNode]) -> list[NotebookNode]:
    """The cells, less those in which a letter would be typed."""
    kept: list[NotebookNode] = []
    for cell in cells:
        if question := question_in(cell):
            kept[-1].source = clickable(kept[-1].source, question)
        else:
            kept.append(cell)
    return kept
