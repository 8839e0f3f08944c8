"""What a problem is: data, steps that build on each other, and the mistakes that change their answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from inspect import cleandoc
from types import CodeType
from typing import Any

import pandas as pd

from knnlib.course.problems.mistakes import Mistake
from knnlib.course.problems.pictures import image
from knnlib.exercises.definitions import Edit, Value
from knnlib.exercises.feedback import paragraphs
from knnlib.exercises.values import as_meant, by_hand, plain, same

NUMBER, SHARE = "number", "fraction of 1"  # the forms of an answer that is not text
ONE_PLACE, TWO_PLACES = 0.051, 0.01  # tolerances for an answer rounded to so many decimal places


@dataclass(frozen=True)
class Step:
    """One question. Its `code` sets the variable `name`, and may use what earlier steps have set."""

    name: str
    question: str
    code: str
    hint: str
    choices: Sequence[str] = ()  # what any text in the answer is chosen from
    tolerance: float | None = None  # as in `Value`
    is_share: bool = False
    column: str = ""  # on paper, the answer is a column of the table, under this heading

    def form(self, answer: Any) -> Any:
        """The answer's shape, with nothing given away: ["number", "number"], or "Red or Blue"."""
        if isinstance(answer, dict):
            return {key: self.form(item) for key, item in answer.items()}
        if isinstance(answer, list):
            return [self.form(item) for item in answer]
        if isinstance(answer, str):
            return " or ".join(self.choices)
        return SHARE if self.is_share else NUMBER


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

    @cached_property
    def _stages(self) -> list[dict[str, Any]]:
        """The solution's variables before each step, and after the last."""
        stages: list[dict[str, Any]] = [{}]
        exec(self.given, stages[0])
        for step in self.steps:
            stages.append(dict(stages[-1]))
            exec(_compiled(step.code), stages[-1])
        return stages

    @property
    def working(self) -> dict[str, Any]:
        """Every variable of the solution."""
        return self._stages[-1]

    @cached_property
    def answers(self) -> dict[str, Any]:
        """The right answer to each step."""
        return {step.name: plain(self.working[step.name]) for step in self.steps}

    def answers_after(self, edit: Edit) -> dict[str, Any]:
        """The answers of someone who departs from the solution as `edit` does, and carries on from there."""
        first = [edit.old in step.code for step in self.steps].index(True)
        names = dict(self._stages[first])
        for step in self.steps[first:]:
            exec(_compiled(step.code.replace(edit.old, edit.new)), names)
        return {step.name: plain(names[step.name]) for step in self.steps}

    @cached_property
    def _mistaken(self) -> dict[Mistake, dict[str, Any]]:
        return {}

    def mistaken_answers(self) -> Iterator[tuple[Mistake, dict[str, Any]]]:
        """Each known mistake with its answers, worked out only when reached, and only once."""
        for mistake, edit in self.mistakes.items():
            if mistake not in self._mistaken:
                self._mistaken[mistake] = self.answers_after(edit)
            yield mistake, self._mistaken[mistake]

    def wrong_answers(self, step: Step) -> dict[Mistake, Any]:
        """The known mistakes that spoil a step, with the answer that each gives."""
        right = self.answers[step.name]
        return {
            mistake: answers[step.name]
            for mistake, answers in self.mistaken_answers()
            if not agrees(answers[step.name], right, step.tolerance)
        }

    def tells_mistakes_apart(self) -> bool:
        """Whether every mistake's answers differ from the right ones, and from every other mistake's."""
        seen = [self.answers]
        for _, answers in self.mistaken_answers():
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
    def _questions(self) -> str:
        lines = [f"`{s.name}`: {s.question} `{blank(self.answers[s.name])}`" for s in self.steps]
        return "\n".join(["The rows are in the problem's `table`."] * self.needs_code + lines)

    @property
    def shows_table(self) -> bool:
        """Whether there is a table to work from by hand."""
        return not (self.needs_code or self.table.empty)

    def __repr__(self) -> str:
        table = [self.table.to_string(index=False)] if self.shows_table else []
        return "\n".join([self.title, self.task, *table, self._questions])

    def _repr_html_(self) -> str:
        table = self.table.to_html(index=False, border=0) if self.shows_table else image(self.picture)
        table = table.replace("<table", '<table style="margin-left:0"')
        body = paragraphs(self.task) + table + paragraphs(self._questions)
        return f"<div><strong>{self.title}</strong>{body}</div>"


def agrees(given: Any, right: Any, tolerance: float | None) -> bool:
    """Whether a plain answer is `right`, to within `tolerance` or, with none, as far as rounding goes."""

    def close(one: float, other: float) -> bool:
        return by_hand(one, other) if tolerance is None else abs(one - other) <= tolerance

    return same(as_meant(given, right), right, close)


def blank(answer: Any) -> str:
    """Python text in the shape of `answer`, with `...` for everything to fill in."""
    if isinstance(answer, dict):
        return "{" + ", ".join(f'"{key}": ...' for key in answer) + "}"
    return "[" + ", ".join(["..."] * len(answer)) + "]" if isinstance(answer, list) else "..."


@cache
def _compiled(code: str) -> CodeType:
    return compile(cleandoc(code), "<solution>", "exec")
