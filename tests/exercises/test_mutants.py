"""Spoil every solution in every small way. A mutant may pass only if it is in fact still right."""

from dataclasses import replace
from difflib import ndiff

import pytest

from knnlib.exercises import Dice, Function, grade, trials
from knnlib.exercises.definitions import GENERATED_INPUTS
from knnlib.exercises.functions import Run
from tests.exercises.mutants import mutants
from tests.exercises.test_definitions import each

JUDGING_INPUTS = 10 * GENERATED_INPUTS
pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")  # Python sees through some mutants


def passes(exercise, function):
    """The checker's verdict, without the search for a cause."""
    return any(not Run(exercise, function, arrays).first_failure() for arrays in (False, True))


def with_fresh_inputs(exercise):
    """The exercise on ten times as many inputs, from seeds that the checker never uses and in more sizes."""
    cases = []
    for dice in map(Dice, range(GENERATED_INPUTS, GENERATED_INPUTS + JUDGING_INPUTS)):
        dice.size, dice.features = dice.integer(2, 12), dice.integer(1, 5)
        cases.append(exercise.generate(dice))
    return replace(exercise, cases=lambda: list(filter(None, cases)), generate=None)


def survivors(exercise):
    """The mutants that the checker calls correct, as source and as functions."""
    for source in mutants(exercise.source):
        try:
            function = replace(exercise, solution=source).build()
        except SyntaxError:
            raise  # a fault of this test, which would otherwise count as a mutant caught
        except Exception:  # the mutant fails before its function is defined
            continue
        if passes(exercise, function):
            yield source, function


def wrongly_passed(exercise, judge):
    return [source for source, function in survivors(exercise) if not passes(judge, function)]


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(trials, "SECONDS_PER_CALL", 1.0)


@each(Function)
def test_no_mutant_that_differs_on_a_valid_input_passes(exercise):
    assert exercise.generate, "give the definition a `generate`"
    sources = mutants(exercise.source)
    assert len(sources) >= 5
    wrong = wrongly_passed(exercise, with_fresh_inputs(exercise))
    shown = exercise.source.splitlines()
    assert not wrong, [line for line in ndiff(shown, wrong[0].splitlines()) if line.startswith("+")]


def test_the_mutation_test_catches_a_checker_with_only_fixed_cases():
    exercise = Function(
        "second",
        solution="def second(values):\n    return sorted(values)[1]",
        cases=lambda: [([3, 1, 2],), ([5, 9, 7, 8],), ([4, 0],)],
        generate=lambda dice: (dice.numbers(dice.size),),
        hints=[],
    )
    weak = replace(exercise, generate=None)
    [wrong] = wrongly_passed(weak, with_fresh_inputs(exercise))
    assert "sorted(set(values))" in wrong
    function = replace(exercise, solution=wrong).build()
    assert grade(weak, function)
    assert not grade(exercise, function)
