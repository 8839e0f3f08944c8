"""The one checker: is the answer right, and if not, which mistake would explain it?"""

import re
from collections.abc import Callable
from typing import Any

from IPython.display import display

from knnlib.exercises.definitions import Exercise, Function, Model, Question, Value, ask
from knnlib.exercises.feedback import UNFINISHED, Fault, Feedback, Status, block, paragraphs
from knnlib.exercises.functions import Run, function_fault
from knnlib.exercises.lookup import exercise_named
from knnlib.exercises.trials import is_empty
from knnlib.exercises.values import (
    as_meant,
    by_hand,
    describe,
    leaves,
    plain,
    reworded,
    rounded,
    same,
    show,
    within,
)


def check(name: str | Exercise, answer: Any = ...) -> None:
    """Show whether `answer` (a value, letter, function or model) solves the exercise, and if not, why."""
    feedback = grade(name, answer)
    # Saved with the notebook, so that progress can be read without running it. Only the course's exercises
    # count, and those are the ones given by name.
    record = {"knnlib": {"exercise": name, "status": feedback.status.value}} if isinstance(name, str) else {}
    display(feedback, metadata=record)


def grade(name: str | Exercise, answer: Any = ...) -> Feedback:
    """The feedback that `check` shows, with a `status` and a `message`. It is true only when correct."""
    exercise = exercise_named(name)
    if not (callable(answer) or isinstance(exercise, Model)):
        answer = plain(answer)
    blanks = [
        leaf is ... or (isinstance(leaf, str) and leaf.strip() in ("", "...")) for leaf in leaves(answer)
    ]
    untouched = is_empty(answer) or (any(blanks) and all(blanks))
    if isinstance(exercise, Question):
        return _grade_question(exercise, answer, untouched)

    why = exercise.why() if callable(exercise.why) else exercise.why
    worked = block(exercise.source)
    if isinstance(exercise, Value):
        worked += paragraphs(f"This gives `{show(plain(exercise.build()))}`.")
    hints = [(f"Hint {number}", paragraphs(hint)) for number, hint in enumerate(exercise.hints, 1)]
    folds = [*hints, ("Worked solution", worked + paragraphs(why))]
    if untouched:
        return Feedback(exercise.name, Status.UNTRIED, folds=folds)
    if fault := _fault(exercise, answer):
        return Feedback(exercise.name, Status.WRONG, fault.message, fault.evidence, folds, fault.causes)
    if isinstance(exercise, Function) and Run(exercise, answer, arrays=False).first_failure():
        why += (
            "\nYours needs NumPy arrays. To take plain lists too, begin with lines such as `a = np.array(a)`."
        )
    return Feedback(exercise.name, Status.CORRECT, why, folds=[("Compare with the worked solution", worked)])


def _fault(exercise: Value | Function | Model, answer: Any) -> Fault | None:
    if isinstance(exercise, Value):
        return _value_fault(exercise, answer)
    if isinstance(exercise, Function):
        return function_fault(exercise, answer)
    from knnlib.exercises.estimators import model_fault  # scikit-learn is slow to import

    return model_fault(exercise, answer)


def _grade_question(question: Question, answer: Any, untouched: bool) -> Feedback:
    options = question.lettered
    reasons = {letter: question.options[option] for letter, option in options.items()}
    verdicts = [f"({x}) {'Right' if x == question.right else 'Wrong'}. {why}" for x, why in reasons.items()]
    folds = [("Every option explained", paragraphs("\n".join(verdicts)))]
    if untouched:
        return Feedback(question.name, Status.UNTRIED, folds=folds)
    typed = as_meant(answer, "")
    typed = typed.strip(" ().:*'\"").casefold() if isinstance(typed, str) else ""
    for letter, option in options.items():
        words = option.strip(" ().:*'\"").casefold()
        if re.fullmatch(rf"(option )?{letter}|({letter}[.):* ]+)?{re.escape(words)}", typed):
            status = Status.CORRECT if letter == question.right else Status.WRONG
            return Feedback(question.name, status, f"You chose ({letter}). {reasons[letter]}", folds=folds)
    message = "Answer with one letter in quotes: " + ", ".join(f'`"{letter}"`' for letter in options) + "."
    return Feedback(question.name, Status.WRONG, message, {"Your answer": show(answer)}, folds)


def _value_fault(exercise: Value, answer: Any) -> Fault | None:
    close = within(exercise.tolerance)

    def matches(value: Any) -> bool:
        return same(as_meant(typed, plain(value)), plain(value), close)

    typed, right = reworded(answer, exercise.synonyms), plain(exercise.build())
    given, evidence = as_meant(typed, right), {"Your answer": show(answer)}
    if any(leaf is ... for leaf in leaves(answer)):
        return Fault(UNFINISHED, evidence)
    if matches(right) or any(matches(exercise.build(form)) for form in exercise.also):
        return None
    if ask(exercise.accept, given):
        return None
    # In a random problem, two mistakes may well lead to the same answer.
    if causes := dict.fromkeys(message for message, wrong in exercise.wrong_answers() if matches(wrong)):
        return Fault.caused_by(list(causes), evidence)
    return Fault(ask(exercise.otherwise, given) or _value_advice(given, right, close), evidence)


def _value_advice(given: Any, right: Any, close: Callable[[float, float], bool]) -> str:
    """What can be said about a wrong value that fits no known mistake."""
    number = isinstance(right, int | float)
    if number and isinstance(given, list) and {type(x) for x in given} == {int} and len(given) < 4:
        return "Python reads a comma as two numbers. Write `60000` without one, and decimals as in `0.5`."
    if isinstance(right, list) and isinstance(given, set):
        return "Curly brackets forget the order. Use square brackets."
    if given is None or callable(given) or describe(given) != describe(right):
        return f"The answer should be {describe(right)}."
    if number and 0 < right <= 1 and same(given, 100.0 * right, by_hand):
        return "That looks like a percentage. Give it as a fraction of 1."
    if isinstance(right, float) and same(given, 1000 * right, close):
        return "That is 1,000 times too large. If you typed a decimal comma, use a point, as in `4.243`."
    if isinstance(right, float) and same(given, right, rounded):
        return "Close, but rounded too far. Keep more decimal places."
    if isinstance(right, list) and len(given) != len(right):
        return f"The list should have {len(right)} items, and yours has {len(given)}."
    if isinstance(right, list | dict):
        places = right if isinstance(right, dict) else range(len(right))
        first = next(place for place in places if not same(given[place], right[place], close))
        place = f"the entry for `{first}`" if isinstance(right, dict) else f"item {first + 1}"
        return f"The first thing to work out again is {place}."
    return "That is not it, and it fits none of the usual slips. Work through it again, or open a hint."
