"""What a problem is: data, steps that build on each other, and the mistakes that change their answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from inspect import cleandoc
from string import ascii_lowercase
from types import CodeType
from typing import Any, ClassVar

import pandas as pd

from knnlib.course.problems.mistakes import Mistake
from knnlib.course.problems.pictures import image
from knnlib.exercises.definitions import Edit, Value
from knnlib.exercises.feedback import paragraphs
from knnlib.exercises.values import plain, same, within

NUMBER, SHARE = "number", "fraction of 1"  # the forms of an answer that is not text
ONE_PLACE, TWO_PLACES = 0.051, 0.01  # tolerances for an answer rounded to so many decimal places
NO_EDIT = Edit("", "")
REMEMBERED = 1_000  # pieces of code; enough for one paper with all its mistakes


@dataclass(frozen=True)
class Step:
    """One question. Its `code` sets the variable `name`, and may use what earlier steps have set."""

    name: str
    question: str
    code: str
    hint: str
    choices: Sequence[str] = ()  # what any text in the answer is chosen from
    tolerance: float | None = None  # as in `Value`
    column: str = ""  # on paper, the answer is a column of the table, under this heading
    number_form: ClassVar[str] = NUMBER

    def form(self, answer: Any) -> Any:
        """The answer's shape, with nothing given away: ["number", "number"], or "Red or Blue"."""
        if isinstance(answer, dict):
            return {key: self.form(item) for key, item in answer.items()}
        if isinstance(answer, list):
            return [self.form(item) for item in answer]
        return " or ".join(self.choices) if isinstance(answer, str) else self.number_form


@dataclass(frozen=True)
class Share(Step):
    """A step whose numbers are fractions of 1."""

    tolerance: float | None = TWO_PLACES
    number_form = SHARE


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """A task and its table. Each step is an attribute that `check` understands, as in `problem.distances`."""

    title: str
    task: str
    table: pd.DataFrame
    given: str  # code that sets the data for the steps
    steps: Sequence[Step]
    mistakes: Mapping[Mistake, Edit]
    picture: str = ""  # SVG
    needs_code: bool = False

    def working(self, edit: Edit = NO_EDIT) -> dict[str, Any]:
        """Every variable of someone who departs from the solution as `edit` does, and carries on."""
        return _variables(self.given, *(step.code.replace(edit.old, edit.new) for step in self.steps))

    def answers_after(self, edit: Edit) -> dict[str, Any]:
        """That person's answer to each step."""
        working = self.working(edit)
        return {step.name: plain(working[step.name]) for step in self.steps}

    @cached_property
    def answers(self) -> dict[str, Any]:
        """The right answer to each step."""
        return self.answers_after(NO_EDIT)

    def wrong_answers(self, step: Step) -> dict[Mistake, Any]:
        """The known mistakes that spoil a step, with the answer that each gives."""
        given = {mistake: plain(self.working(edit)[step.name]) for mistake, edit in self.mistakes.items()}
        right = self.answers[step.name]
        return {
            mistake: wrong for mistake, wrong in given.items() if not agrees(wrong, right, step.tolerance)
        }

    def tells_mistakes_apart(self) -> bool:
        """Whether every mistake's answers differ from the right ones, and from every other mistake's."""
        seen = [self.answers]
        for answers in map(self.answers_after, self.mistakes.values()):
            for other in seen:
                if all(agrees(answers[step.name], other[step.name], step.tolerance) for step in self.steps):
                    return False
            seen.append(answers)
        return True

    def __getattr__(self, name: str) -> Value:
        steps = vars(self).get("steps", ())
        for place, step in enumerate(steps, 1):
            if step.name == name:
                code = [self.given, *(cleandoc(earlier.code) for earlier in steps[:place])]
                return Value(
                    name,
                    solution="\n\n".join(code) + f"\nanswer = {name}",
                    mistakes={slip.message: wrong for slip, wrong in self.wrong_answers(step).items()},
                    hints=[step.hint],
                    tolerance=step.tolerance,
                )
        raise AttributeError(f"This problem has no step {name!r}; it has {[step.name for step in steps]}.")

    @property
    def lettered(self) -> dict[str, Step]:
        """The steps as a paper labels them: a, b, c and so on."""
        return dict(zip(ascii_lowercase, self.steps, strict=False))

    @property
    def shows_table(self) -> bool:
        """Whether there is a table to work from by hand."""
        return not (self.needs_code or self.table.empty)

    @property
    def figure(self) -> str:
        """The table, or else the picture, as HTML for a notebook."""
        if not self.shows_table:
            return image(self.picture)
        return self.table.to_html(index=False, border=0).replace("<table", '<table style="margin-left:0"')

    @property
    def _questions(self) -> str:
        lines = [f"`{s.name}`: {s.question} `{blank(self.answers[s.name])}`" for s in self.steps]
        return "\n".join(["The rows are in the problem's `table`."] * self.needs_code + lines)

    def __repr__(self) -> str:
        table = [self.table.to_string(index=False)] if self.shows_table else []
        return "\n".join([self.title, self.task, *table, self._questions])

    def _repr_html_(self) -> str:
        body = paragraphs(self.task) + self.figure + paragraphs(self._questions)
        return f"<div><strong>{self.title}</strong>{body}</div>"


def agrees(given: Any, right: Any, tolerance: float | None) -> bool:
    """Whether a plain answer is `right`, as `check` would judge it."""
    return same(given, right, within(tolerance))


def blank(answer: Any) -> str:
    """Python text in the shape of `answer`, with `...` for everything to fill in."""
    if isinstance(answer, dict):
        return "{" + ", ".join(f'"{key}": ...' for key in answer) + "}"
    return "[" + ", ".join(["..."] * len(answer)) + "]" if isinstance(answer, list) else "..."


@lru_cache(REMEMBERED)
def _variables(*pieces: str) -> dict[str, Any]:
    """What some pieces of code leave behind. A mistake shares the pieces before it with the solution."""
    *earlier, last = pieces
    names = dict(_variables(*earlier)) if earlier else {}
    exec(_compiled(last), names)
    return names


@lru_cache(REMEMBERED)
def _compiled(code: str) -> CodeType:
    return compile(cleandoc(code), "<solution>", "exec")
