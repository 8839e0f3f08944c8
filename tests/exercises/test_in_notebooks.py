"""Each lesson's notebook agrees with its definitions."""

import ast
import inspect
import re
from pathlib import Path

import nbformat
import pytest

from knnlib.exercises import Function, Question
from knnlib.exercises.lookup import exercise_named, lessons

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("[0-9][0-9]_*.ipynb"))
each_lesson = pytest.mark.parametrize(
    "path", [path for path in NOTEBOOKS if not path.name.startswith("00")], ids=lambda path: path.stem
)


def checks(path):
    """Each `check("name", ...)` in a notebook: the name, its cell, and the cell above."""
    cells = nbformat.read(path, as_version=4).cells
    return [
        (name, cell, cells[place - 1])
        for place, cell in enumerate(cells)
        if cell.cell_type == "code"
        for name in re.findall(r"""\bcheck\(\s*["']([^"']+)["']""", cell.source)
    ]


def words(text):
    """Text without its line breaks, emphasis and maths marks."""
    return " ".join(re.sub(r"[*`$]", "", text).split())


@each_lesson
def test_a_notebook_checks_exactly_its_lessons_exercises(path):
    defined = dict(lessons()).get(path.stem[3:], [])
    assert sorted(name for name, _, _ in checks(path)) == sorted(exercise.name for exercise in defined)
    questions = sum(isinstance(exercise, Question) for exercise in defined)
    assert questions in (2, 3)
    assert len(defined) - questions >= 3


@each_lesson
def test_every_exercise_is_saved_unattempted(path):
    for name, cell, _ in checks(path):
        shown = [output.get("data", {}).get("text/plain") for output in cell.outputs]
        assert f"○ {name}: not attempted yet" in shown


@each_lesson
def test_questions_and_starters_match_their_definitions(path):
    for name, cell, above in checks(path):
        exercise = exercise_named(name)
        if isinstance(exercise, Question):
            options = " ".join(f"- ({letter}) {option}" for letter, option in exercise.lettered.items())
            assert words(f"{exercise.question} {options}") in words(above.source)
        elif isinstance(exercise, Function):
            starters = {n.name: n for n in ast.parse(cell.source).body if isinstance(n, ast.FunctionDef)}
            parameters = [argument.arg for argument in starters[name].args.args]
            assert parameters == list(inspect.signature(exercise.build()).parameters)
