"""The three kinds of exercise, and how one is found by its name."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec
from inspect import cleandoc
from string import ascii_lowercase
from typing import Any


@dataclass(frozen=True)
class Edit:
    """The worked solution with the text `old` replaced by `new`."""

    old: str
    new: str


class OneOf(tuple):
    """Several forms of the same mistake."""

    def __new__(cls, *forms: Any) -> "OneOf":
        return super().__new__(cls, forms)


@dataclass(frozen=True, repr=False)
class Worked:
    """An exercise whose right answer comes from running the very solution that the learner can unfold."""

    name: str
    _: KW_ONLY
    solution: str
    hints: Sequence[str]
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    alternative: Any = None
    also: Sequence[Any] = ()
    accept: Callable[..., bool] | None = None
    why: str | Callable[[], str] = ""

    def __repr__(self) -> str:
        return f"<exercise {self.name!r}: pass it to check() with your answer>"

    @property
    def source(self) -> str:
        """The solution as it is shown and run."""
        return cleandoc(self.solution)

    def build(self, form: Any = None) -> Any:
        """The value or function that `form` stands for; with no form, the right one."""
        if form is not None and not isinstance(form, Edit):
            return form() if callable(form) and isinstance(self, Value) else form
        if form and form.old not in self.source:
            raise ValueError(f"The solution of {self.name!r} has no {form.old!r} to replace.")
        names: dict[str, Any] = {}
        exec(self.source.replace(form.old, form.new) if form else self.source, names)
        return names["answer" if isinstance(self, Value) else self.name]

    def wrong_answers(self) -> Iterator[tuple[str, Any]]:
        """Each known mistake's message, with the value or function that it leads to."""
        for message, forms in self.mistakes.items():
            for form in forms if isinstance(forms, OneOf) else [forms]:
                yield message, self.build(form)


@dataclass(frozen=True, repr=False, kw_only=True)
class Value(Worked):
    """A value worked out by hand or found with a widget. Its solution sets `answer`."""

    tolerance: float | None = None
    otherwise: Callable[[Any], str] | None = None  # what a wrong answer leads to, when no mistake fits it


@dataclass(frozen=True, repr=False, kw_only=True)
class Function(Worked):
    """A function, tried on each tuple of arguments in `cases()`. Its solution defines `name`."""

    cases: Callable[[], Sequence[tuple]]


@dataclass(frozen=True)
class Question:
    """A multiple-choice question: `options` maps each option to why it is right or wrong."""

    name: str
    _: KW_ONLY
    question: str
    options: Mapping[str, str]
    right: str

    @property
    def lettered(self) -> dict[str, str]:
        """The options under their letters: a, b, c and so on."""
        return dict(zip(ascii_lowercase, self.options, strict=False))


Exercise = Value | Function | Question


def lessons() -> Iterator[tuple[str, list[Exercise]]]:
    """Each lesson's topic with its exercises, importing a lesson only when it is reached."""
    from knnlib.lessons import topics

    for topic in topics():
        if find_spec(module := f"knnlib.lessons.{topic}.exercises"):
            yield topic, import_module(module).EXERCISES


def find(name: str) -> Exercise:
    """The exercise called `name`."""
    if not isinstance(name, str):
        raise TypeError('The name of the exercise comes first, in quotes: check("name", answer).')
    known = []
    for _, exercises in lessons():
        for exercise in exercises:
            if exercise.name == name:
                return exercise
            known.append(exercise.name)
    close = get_close_matches(name, known, n=1)
    advice = f"Did you mean {close[0]!r}?" if close else "Use the name that the lesson's cell came with."
    raise ValueError(f"There is no exercise {name!r}. {advice}")


def solution(name: str) -> Any:
    """The course's own function or value for an exercise, to build on if you skipped it."""
    exercise = find(name)
    return exercise.right if isinstance(exercise, Question) else exercise.build()
