"""The kinds of exercise: a value, a function, a scikit-learn model and a question."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, InitVar, dataclass, field
from functools import cached_property
from inspect import cleandoc
from string import ascii_lowercase
from typing import Any

from knnlib.exercises.dice import Dice
from knnlib.exercises.trials import attempt
from knnlib.exercises.values import leaves, plain

GENERATED_INPUTS = 200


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
    also: Sequence[Any] = ()
    accept: Callable[..., bool] | None = None
    why: str | Callable[[], str] = ""
    alternative: InitVar[Any] = None  # allowed in a definition, but plays no part in marking

    def __repr__(self) -> str:
        return f"<exercise {self.name!r}: pass it to check() with your answer>"

    @property
    def source(self) -> str:
        """The solution as it is shown and run."""
        # cleandoc leaves the first line out of its reckoning, and would unindent the body of a `def` there.
        opens_block = self.solution.partition("\n")[0].rstrip().endswith(":")
        return cleandoc("\n" * opens_block + self.solution)

    @property
    def variable(self) -> str:
        """The name that the solution gives to the answer."""
        return "answer"

    def build(self, form: Any = None) -> Any:
        """The value or function that `form` stands for; with no form, the right one."""
        if form is not None and not isinstance(form, Edit):
            return form() if callable(form) and isinstance(self, Value) else form
        if form and form.old not in self.source:
            raise ValueError(f"The solution of {self.name!r} has no {form.old!r} to replace.")
        names: dict[str, Any] = {}
        exec(self.source.replace(form.old, form.new) if form else self.source, names)
        return names[self.variable]

    def wrong_answers(self) -> Iterator[tuple[str, Any]]:
        """Each known mistake's message, with the value or function that it leads to."""
        for message, forms in self.mistakes.items():
            for form in forms if isinstance(forms, OneOf) else [forms]:
                yield message, self.build(form)


@dataclass(frozen=True, repr=False, kw_only=True)
class Value(Worked):
    """A value worked out by hand or found with a widget. Its solution sets `answer`."""

    tolerance: float | None = None
    synonyms: Mapping[str, str] = field(default_factory=dict)  # a learner's word, and the solution's for it
    otherwise: Callable[[Any], str] | None = None  # what a wrong answer leads to, when no mistake fits it


@dataclass(frozen=True, eq=False)
class Case:
    """One input of a function, with the result of the solution and of each other right form."""

    arguments: tuple
    models: Sequence[Callable]
    generated: bool = False
    ties: bool = False

    @property
    def has_twins(self) -> bool:
        """Whether a list holds the same point, distance or score twice. Labels and counts may repeat."""
        lists = [argument for argument in plain(self.arguments) if isinstance(argument, list)]
        return any(
            isinstance(item, list | float) and items.count(item) > 1 for items in lists for item in items
        )

    @cached_property
    def right_results(self) -> list[Any]:
        """The results that are allowed, the solution's first."""
        trials = [attempt(model, self.arguments) for model in self.models]
        if error := trials[0].error:
            raise ValueError(f"The exercise's own solution fails on {self.arguments}: {error!r}")
        return [trial.result for trial in trials if not trial.error]


@dataclass(frozen=True, repr=False, kw_only=True)
class Function(Worked):
    """A function, tried on `cases()` and on inputs from `generate`. Its solution defines `name`."""

    cases: Callable[[], Sequence[tuple]]
    generate: Callable[[Dice], tuple | None] | None = None

    @property
    def variable(self) -> str:
        """The name that the solution gives to the function."""
        return self.name

    @cached_property
    def inputs(self) -> list[Case]:
        """Every input that an answer is tried on, the plainest first. They are the same every time."""
        models = [self.build(form) for form in (None, *self.also)]
        cases = [Case(arguments, models) for arguments in self.cases()]
        for dice in map(Dice, range(GENERATED_INPUTS)):
            if self.generate and (arguments := self.generate(dice)):
                cases.append(Case(arguments, models, generated=True, ties=dice.ties))
        # Shown twin points, a beginner looks for a mistake about twins. So those inputs come last.
        return sorted(cases, key=lambda case: (case.has_twins, len(leaves(plain(case.arguments)))))


@dataclass(frozen=True, repr=False)
class Model(Worked):
    """A scikit-learn estimator, `Pipeline` or `GridSearchCV` to put together. Its solution sets `model`."""

    @property
    def variable(self) -> str:
        """The name that the solution gives to the model."""
        return "model"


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


Exercise = Value | Function | Model | Question


def ask(function: Callable | None, *answer_and_arguments: Any) -> Any:
    """Call an exercise's `accept` or `otherwise`, which is written only for answers of the right kind."""
    with suppress(TypeError, ValueError, LookupError, ArithmeticError, AttributeError, StopIteration):
        return function and function(*answer_and_arguments)
    return None
