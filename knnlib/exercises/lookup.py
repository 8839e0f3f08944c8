"""Finding one of the course's exercises by its name."""

from collections.abc import Iterator
from difflib import get_close_matches
from importlib import import_module
from importlib.resources import files
from typing import Any

from knnlib.exercises.definitions import Exercise, Question


def lessons(mentioning: str = "") -> Iterator[tuple[str, list[Exercise]]]:
    """Each lesson's topic and exercises. A file without the text `mentioning` is not even imported."""
    from knnlib.lessons import topics

    for topic in topics():
        file = files("knnlib.lessons") / topic / "exercises.py"
        if file.is_file() and mentioning in file.read_text(encoding="utf-8"):
            yield topic, import_module(f"knnlib.lessons.{topic}.exercises").EXERCISES


def exercise_named(name: str | Exercise) -> Exercise:
    """The course's exercise called `name`. An exercise given in place of a name is handed back."""
    if isinstance(name, Exercise):
        return name
    if not isinstance(name, str):
        raise TypeError('The name of the exercise comes first, in quotes: check("name", answer).')
    known: dict[str, Exercise] = {}
    for mentioning in (f'"{name}"', ""):
        for _, exercises in lessons(mentioning):
            known |= {exercise.name: exercise for exercise in exercises}
            if name in known:
                return known[name]
    close = get_close_matches(name, known, n=1)
    advice = f"Did you mean {close[0]!r}?" if close else "Use the name that the lesson's cell came with."
    raise ValueError(f"There is no exercise {name!r}. {advice}")


def solution(name: str | Exercise) -> Any:
    """The course's own function or value for an exercise, to build on if you skipped it."""
    exercise = exercise_named(name)
    return exercise.right if isinstance(exercise, Question) else exercise.build()
