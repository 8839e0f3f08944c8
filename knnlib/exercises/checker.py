"""The one checker: is the answer right, and if not, which mistake would explain it?"""

import inspect
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from IPython.display import display

from knnlib.exercises.answers import as_meant, by_hand, describe, leaves, plain, same, show
from knnlib.exercises.definitions import Exercise, Function, Question, Value, find
from knnlib.exercises.feedback import Feedback, block, paragraphs
from knnlib.exercises.trials import Trial, as_arrays, as_lists, attempt, is_empty, outside_data

Fault = tuple[str, dict[str, str]]

_UNFINISHED = "One `...` is still waiting to be replaced."
_ERROR_ADVICE = {
    r"for \^|bitwise_xor": "In Python a power is written `**`, as in `x ** 2`; `^` means something else.",
    "ellipsis": _UNFINISHED,
    "is not defined": "Python does not know a name that you use. Check its spelling, or import it.",
    r"axis \d+ is out of bounds": "That array has no such axis. A single point has only one: leave "
    "`axis=` out.",
    "truth value of an array": "`if` takes one True or False, and a comparison of arrays gives many. "
    "Test the "
    "entries one at a time, or pick them out as in `values[values == 0] = 1`.",
    "out of range|out of bounds": "An index is past the end. With n items, they run from 0 to n - 1.",
    "by zero": "Your function divides by zero on this input.",
}


def check(name: str | Exercise, answer: Any = ...) -> None:
    """Show whether `answer` (a value, a letter or a function) solves the exercise, and if not, why."""
    display(grade(name, answer))


def grade(name: str | Exercise, answer: Any = ...) -> Feedback:
    """The feedback that `check` shows, as an object with a `status` and a `message`."""
    exercise = name if isinstance(name, Exercise) else find(name)
    answer = answer if callable(answer) else plain(answer)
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
        return Feedback(exercise.name, "not attempted yet", folds=folds)
    fault = (
        _value_fault(exercise, answer) if isinstance(exercise, Value) else _function_fault(exercise, answer)
    )
    if fault:
        return Feedback(exercise.name, "not right yet", *fault, folds=folds)
    if isinstance(exercise, Function) and _try(exercise, answer, as_lists)[1]:
        why += (
            "\nYours needs NumPy arrays. To take plain lists too, begin with lines such as `a = np.array(a)`."
        )
    return Feedback(exercise.name, "correct", why, folds=[("Compare with the worked solution", worked)])


def _grade_question(question: Question, answer: Any, untouched: bool) -> Feedback:
    options = question.lettered
    reasons = {letter: question.options[option] for letter, option in options.items()}
    verdicts = [f"({x}) {'Right' if x == question.right else 'Wrong'}. {why}" for x, why in reasons.items()]
    folds = [("Every option explained", paragraphs("\n".join(verdicts)))]
    if untouched:
        return Feedback(question.name, "not attempted yet", folds=folds)
    typed = as_meant(answer, "")
    typed = typed.strip(" ().:*'\"").casefold() if isinstance(typed, str) else ""
    for letter, option in options.items():
        words = option.strip(" ().:*'\"").casefold()
        if re.fullmatch(rf"(option )?{letter}|({letter}[.):* ]+)?{re.escape(words)}", typed):
            feedback = Feedback(question.name, "not right yet", f"You chose ({letter}). {reasons[letter]}")
            return replace(
                feedback, status="correct" if letter == question.right else feedback.status, folds=folds
            )
    message = "Answer with one letter in quotes: " + ", ".join(f'`"{letter}"`' for letter in options) + "."
    return Feedback(question.name, "not right yet", message, {"Your answer": show(answer)}, folds)


def _value_fault(exercise: Value, answer: Any) -> Fault | None:
    def close(given: float, right: float) -> bool:
        if exercise.tolerance is None:
            return by_hand(given, right)
        return abs(given - right) <= exercise.tolerance + 1e-12

    def matches(value: Any) -> bool:
        return same(as_meant(answer, plain(value)), plain(value), close)

    right = plain(exercise.build())
    given, evidence = as_meant(answer, right), {"Your answer": show(answer)}
    if any(leaf is ... for leaf in leaves(answer)):
        return _UNFINISHED, evidence
    if matches(right) or any(matches(exercise.build(form)) for form in exercise.also):
        return None
    if _ask(exercise.accept, given):
        return None
    # In a random problem, two mistakes may well lead to the same answer.
    if causes := dict.fromkeys(message for message, wrong in exercise.wrong_answers() if matches(wrong)):
        return "Likely cause: " + "\nOr: ".join(causes), evidence
    return _ask(exercise.otherwise, given) or _value_advice(given, right, close), evidence


def _ask(function: Callable | None, *answer_and_arguments: Any) -> Any:
    # The author's function is written for answers of the right kind, and a learner may give any kind.
    with suppress(TypeError, ValueError, LookupError, ArithmeticError, AttributeError, StopIteration):
        return function and function(*answer_and_arguments)
    return None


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
    if isinstance(right, float) and same(given, right, _rounded):
        return "Close, but rounded too far. Keep more decimal places."
    if isinstance(right, list) and len(given) != len(right):
        return f"The list should have {len(right)} items, and yours has {len(given)}."
    if isinstance(right, list | dict):
        places = right if isinstance(right, dict) else range(len(right))
        first = next(place for place in places if not same(given[place], right[place], close))
        place = f"the entry for `{first}`" if isinstance(right, dict) else f"item {first + 1}"
        return f"The first thing to work out again is {place}."
    return "That is not it, and it fits none of the usual slips. Work through it again, or open a hint."


def _rounded(given: float, right: float) -> bool:
    return any(math.isclose(given, round(right, places)) for places in range(abs(right) < 1, 7))


def _function_fault(exercise: Function, function: Any) -> Fault | None:
    model, cases = exercise.build(), exercise.cases()
    if not callable(function):
        call = f'check("{exercise.name}", {exercise.name})'
        return f"Pass the function itself, with no brackets after its name: `{call}`.", {}
    try:
        inspect.signature(function).bind(*cases[0])
    except TypeError:
        return f"Keep the first line as it came: `def {exercise.name}{inspect.signature(model)}:`.", {}
    except ValueError:
        pass  # Some built-in functions have no signature to look at.

    runs = []
    # Code for lists (`labels.count`) and code for arrays (`a - b`) are both right, so either may pass.
    for convert in (as_lists, as_arrays):
        trials, failed = _try(exercise, function, convert)
        if not failed:
            return None
        runs.append((convert, trials, failed))

    right = [attempt(model, case) for case in cases]
    convert, trials, failed = min(runs, key=lambda run: (_crashes(run[1]), len(run[2])))
    message, shown = _known_mistake(exercise, trials, failed) or _function_advice(trials, right, failed)
    if not message.startswith("Likely") and (names := outside_data(function)):
        message += f"\nIt reads `{names[0]}` from an earlier cell. Work from its own arguments only."
    return message, _evidence(model, convert(cases[shown]), trials[shown], right[shown])


def _try(exercise: Function, function: Callable, convert: Callable) -> tuple[list[Trial], list[int]]:
    """The function's trial on each case, given as lists or as arrays, and the numbers of those it failed."""
    models, trials, failed = [exercise.build(form) for form in (None, *exercise.also)], [], []
    for number, case in enumerate(exercise.cases()):
        trials.append(trial := attempt(function, convert(case)))
        if not any(trial.agrees(attempt(model, case)) for model in models) and (
            trial.error or not _ask(exercise.accept, trial.result, *case)
        ):
            failed.append(number)
    return trials, failed


def _crashes(trials: Sequence[Trial]) -> tuple[int, int]:
    """How badly a run suits the function: a TypeError or AttributeError suggests the wrong container."""
    errors = [trial.error for trial in trials if trial.error and not trial.undefined]
    return len(errors), sum(bool(re.search("'list'|list indices|sequence", str(error))) for error in errors)


def _known_mistake(exercise: Function, trials: list[Trial], failed: list[int]) -> tuple[str, int] | None:
    """The mistake that behaves as the learner's function does, and the first case that shows it."""
    cases, partial = exercise.cases(), []
    for message, wrong in exercise.wrong_answers():
        alike = [i for i, case in enumerate(cases) if trials[i].agrees(attempt(wrong, case))]
        if len(alike) == len(cases):
            return f"Likely cause: {message}", failed[0]
        # A second mistake may spoil some cases. Two signs then rule out chance: all the others divide
        # by zero, or most of the wrong results agree down to their decimals.
        telling = [i for i in failed if i in alike and not trials[i].undefined]
        if len(telling) > 1 and (
            all(i in alike or trial.undefined for i, trial in enumerate(trials))
            or sum(_has_decimals(trials[i]) for i in telling) > len(failed) / 2
        ):
            partial.append((f"Likely cause: {message}", telling[0]))
    return partial[0] if partial else None


def _has_decimals(trial: Trial) -> bool:
    return any(isinstance(leaf, float) and not leaf.is_integer() for leaf in leaves(trial.result))


def _function_advice(trials: list[Trial], right: list[Trial], failed: list[int]) -> tuple[str, int]:
    """What can be said about a failure that fits no known mistake, and the case that shows it."""
    for pattern, advice in _ERROR_ADVICE.items():
        for i in failed:
            if trials[i].error and re.search(pattern, str(trials[i].error)):
                return advice, i
    first = trials[failed[0]]
    if isinstance(first.error, KeyError):
        message = "Your dict has no entry for this key yet. `totals.get(key, 0)` gives 0 for a new one."
    elif first.error:
        message = "Your function stopped with an error on this input."
    elif first.result is None and first.printed:
        message = (
            "Your function prints, but returns nothing. `print` only shows a value; `return` hands it back."
        )
    elif first.result is None:
        message = "Your function returns nothing on this input. Every path through it needs a `return`."
    elif any(leaf is ... for leaf in leaves(first.result)):
        message = _UNFINISHED
    elif all(trial.agrees(first) for trial in trials):
        message = "Your function gives the same result for every input. Work it out from its arguments."
    elif all(same(trials[i].result, right[i].result, _rounded) for i in failed):
        message = "Right, apart from rounding. Return the result unrounded: rounding can create false ties."
    else:
        message = "Your function gives another result on this input. Follow it through by hand, line by line."
    return message, failed[0]


def _evidence(model: Callable, arguments: tuple, trial: Trial, right: Trial) -> dict[str, str]:
    """The input, what the learner's function did with it, and what it should have done."""
    evidence = {
        name: f"np.array({show(plain(value))})" if isinstance(value, np.ndarray) else show(plain(value))
        for name, value in zip(inspect.signature(model).parameters, arguments, strict=False)
    }
    if trial.printed:
        evidence["You printed"] = show(trial.printed, room=200)
    if trial.line:
        evidence["Your line"] = trial.line
    if trial.error:
        evidence["Error"] = f"{type(trial.error).__name__}: {str(trial.error)[:400]}"
    else:
        evidence["Your result"] = show(trial.result)
    return evidence | {"Right result": show(right.result)}
