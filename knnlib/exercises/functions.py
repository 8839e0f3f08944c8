"""Marking a function: try it on many inputs, and explain the plainest on which it fails."""

import inspect
import re
from collections.abc import Callable, Sized
from typing import Any

import numpy as np

from knnlib.exercises.definitions import Case, Function, ask
from knnlib.exercises.feedback import UNFINISHED, Fault
from knnlib.exercises.trials import Stopped, Trial, attempt, instructions
from knnlib.exercises.values import as_meant, leaves, plain, rounded, same, show

_ENOUGH_SIGNS = 5  # so many wrong results, all alike, are no chance
_USUAL_CLASSES = ("Red", "Blue")
_FIXED_CLASSES = (
    "your function has Red or Blue written into it. Classes can have any names, and there may be more than "
    "two. Take them from the labels."
)
_ERROR_ADVICE = {
    "ellipsis": UNFINISHED,
    "is not defined": "Python does not know a name that you use. Check its spelling, or import it.",
    r"axis \d+ is out of bounds": "That array has no such axis. A single point has only one: leave "
    "`axis=` out.",
    "truth value of an array": "`if` takes one True or False, and a comparison of arrays gives many. "
    "Test the entries one at a time, or pick them out as in `values[values == 0] = 1`.",
    "out of range|out of bounds": "An index is past the end. With n items, they run from 0 to n - 1.",
    "by zero": "Your function divides by zero on this input.",
    "^KeyError": "Your dict has no entry for this key yet. `totals.get(key, 0)` gives 0 for a new one.",
    "^RecursionError": "Your function calls itself without end.",
}


class Run:
    """A function's trials on an exercise's inputs, as lists or as arrays. Each is made when first needed."""

    def __init__(self, exercise: Function, function: Callable, arrays: bool) -> None:
        self.exercise, self.function, self.arrays = exercise, function, arrays
        self._trials: dict[Case, Trial] = {}
        self._stop: Trial | None = None

    def arguments(self, case: Case) -> tuple:
        """The case's arguments as this run passes them."""
        if self.arrays:
            return tuple(np.array(item) if isinstance(item, list) else item for item in case.arguments)
        return tuple(item.tolist() if isinstance(item, np.ndarray) else item for item in case.arguments)

    def trial(self, case: Case) -> Trial:
        """What the function does on this case. Once it has had to be stopped, it is not called again."""
        if case not in self._trials:
            self._trials[case] = self._stop or attempt(self.function, self.arguments(case))
            if isinstance(self._trials[case].error, Stopped):
                self._stop = self._trials[case]
        return self._trials[case]

    def fails(self, case: Case) -> bool:
        """Whether the function's result on this case is none of those allowed."""
        trial = self.trial(case)
        if trial.error:
            return True
        allowed = any(same(trial.result, right) for right in case.right_results)
        return not (allowed or ask(self.exercise.accept, trial.result, *case.arguments))

    def first_failure(self) -> Case | None:
        """The smallest input on which the function fails, without twins if there is one."""
        return next(filter(self.fails, self.exercise.inputs), None)

    def misfit(self) -> tuple[int, int, int]:
        """How badly this container suits the function: its errors, those about lists, and its failures."""
        cases = [case for case in self.exercise.inputs if not case.generated]
        trials = [self.trial(case) for case in cases]
        errors = [str(trial.error) for trial in trials if trial.error and not trial.undefined]
        about_lists = [error for error in errors if re.search("'list'|list indices|sequence", error)]
        return len(errors), len(about_lists), sum(map(self.fails, cases))


def function_fault(exercise: Function, function: Any) -> Fault | None:
    """What is wrong with the learner's function, if anything."""
    signature = inspect.signature(exercise.build())
    if not callable(function):
        call = f'check("{exercise.name}", {exercise.name})'
        return Fault(f"Pass the function itself, with no brackets after its name: `{call}`.")
    try:
        inspect.signature(function).bind(*exercise.inputs[0].arguments)
    except TypeError:
        return Fault(f"Keep the first line as it came: `def {exercise.name}{signature}:`.")
    except ValueError:
        pass  # Some built-in functions have no signature to look at.

    # Code for lists (`labels.count`) and code for arrays (`a - b`) are both right, so either may pass.
    failures = {}
    for run in (Run(exercise, function, arrays=False), Run(exercise, function, arrays=True)):
        if not (case := run.first_failure()):
            return None
        if isinstance(stop := run.trial(case).error, Stopped):
            return Fault(str(stop), _evidence(run, case))
        failures[run] = case

    run = min(failures, key=Run.misfit)
    if known := _known_mistake(run) or _fixed_classes(run):
        cause, case = known
        return Fault.caused_by([cause], _evidence(run, case))
    case = failures[run]
    return Fault("\n".join([_advice(run, case), *_remarks(run.function)]), _evidence(run, case))


def _known_mistake(run: Run) -> tuple[str, Case] | None:
    """The mistake that behaves as the learner's function does, and the plainest input that shows it."""
    inputs, mistakes = run.exercise.inputs, list(run.exercise.wrong_answers())
    # Someone who makes a known mistake may also treat ties or zeros in a way of their own.
    without_ties = [
        case for case in inputs if case.generated and not (case.ties or run.trial(case).undefined)
    ]
    for cases, signs_needed in ((inputs, 1), (without_ties, _ENOUGH_SIGNS)):
        for cause, wrong in mistakes:
            if all(run.trial(case).agrees(attempt(wrong, case.arguments)) for case in cases):
                signs = list(filter(run.fails, cases))
                if len(signs) >= signs_needed:
                    return cause, min(signs, key=lambda case: run.trial(case).undefined)
    return None


def _fixed_classes(run: Run) -> tuple[str, Case] | None:
    """A function that has the usual classes written into it, and fails where the classes are others."""
    constants = [step.argval for step in instructions(run.function) if step.opname.endswith("_CONST")]
    if not any(name in leaves(plain(constants)) for name in _USUAL_CLASSES):
        return None
    for case in filter(run.fails, run.exercise.inputs):
        labels = {leaf for leaf in leaves(plain(case.arguments)) if isinstance(leaf, str)}
        if labels and labels.isdisjoint(_USUAL_CLASSES):
            return _FIXED_CLASSES, case
    return None


def _advice(run: Run, case: Case) -> str:
    """What can be said about a failure that fits no known mistake."""
    trial, inputs = run.trial(case), run.exercise.inputs
    if trial.error:
        error = f"{type(trial.error).__name__}: {trial.error}"
        fitting = (advice for pattern, advice in _ERROR_ADVICE.items() if re.search(pattern, error))
        return next(fitting, "Your function stopped with an error on this input.")
    if trial.result is None and trial.printed:
        return (
            "Your function prints, but returns nothing. `print` only shows a value; `return` hands it back."
        )
    if trial.result is None:
        return "Your function returns nothing on this input. Every path through it needs a `return`."
    if any(leaf is ... for leaf in leaves(trial.result)):
        return UNFINISHED
    if not attempt(run.function, run.arguments(case)).agrees(trial):
        return (
            "Your function gives another result when it is called again on the same input. If it keeps a "
            "tally or a list, start that afresh inside the function."
        )
    if all(run.trial(other).agrees(trial) for other in inputs):
        return "Your function gives the same result for every input. Work it out from its arguments."

    def right_when(read: Callable[[Any, Any], Any]) -> bool:
        pairs = ((run.trial(other).result, other.right_results[0]) for other in filter(run.fails, inputs))
        return all(same(read(result, right), right, rounded) for result, right in pairs)

    if right_when(lambda result, right: result):
        return "Right, apart from rounding. Return the result unrounded: rounding can create false ties."
    if all(isinstance(leaf, str) for leaf in leaves(trial.result)) and right_when(as_meant):
        return "The right result, but turned into text. Return it as it is, without `str` or quotes."
    return "Your function gives another result on this input. Follow it through by hand, line by line."


def _remarks(function: Any) -> list[str]:
    """What looks wrong in the code itself: data from the notebook, or `^` for a power."""
    steps, remarks = instructions(function), []
    for name in (step.argval for step in steps if step.opname == "LOAD_GLOBAL"):
        if isinstance(function.__globals__.get(name), Sized):
            remarks = [f"It reads `{name}` from an earlier cell. Work from its own arguments only."]
            break
    if any(step.opname == "BINARY_OP" and step.argrepr == "^" for step in steps):
        remarks.append("In Python a power is written `**`, as in `x ** 2`; `^` means something else.")
    return remarks


def _evidence(run: Run, case: Case) -> dict[str, str]:
    """The input, what the learner's function did with it, and what it should have done."""
    trial, names = run.trial(case), inspect.signature(run.exercise.build()).parameters
    evidence = {
        name: f"np.array({show(plain(value))})" if isinstance(value, np.ndarray) else show(plain(value))
        for name, value in zip(names, run.arguments(case), strict=False)
    }
    if trial.printed:
        evidence["You printed"] = show(trial.printed, room=200)
    if trial.line:
        evidence["Your line"] = trial.line
    if not trial.error:
        evidence["Your result"] = show(trial.result)
    elif not isinstance(trial.error, Stopped):
        evidence["Error"] = f"{type(trial.error).__name__}: {str(trial.error)[:400]}"
    return evidence | {"Right result": show(case.right_results[0])}
