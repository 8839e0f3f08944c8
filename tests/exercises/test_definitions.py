"""What must hold for every definition, in every lesson."""

import inspect
import re
from collections import Counter
from html import unescape

import numpy as np
import pytest

from knnlib.exercises import Function, Model, Question, Value, grade
from knnlib.exercises.lookup import lessons
from knnlib.exercises.trials import attempt
from tests.exercises.other_ways import OTHER_WAYS
from tests.exercises.test_manual import manual_exercises
from tests.refresh_notebooks import all_notebooks

LESSONS = dict(lessons())
COURSE = [exercise for exercises in LESSONS.values() for exercise in exercises]
EVERYTHING = COURSE + manual_exercises()


def each(kind):
    chosen = [exercise for exercise in EVERYTHING if isinstance(exercise, kind)]
    return pytest.mark.parametrize("exercise", chosen, ids=[exercise.name for exercise in chosen])


def test_names_are_unique():
    assert [name for name, count in Counter(e.name for e in COURSE).items() if count > 1] == []


def test_the_core_lessons_know_at_least_25_mistakes():
    topics = [path.stem[3:] for path in all_notebooks() if path.name.startswith("0") and path.name < "07"]
    core = [exercise for topic in topics for exercise in LESSONS.get(topic, [])]
    assert len({message for e in core if not isinstance(e, Question) for message in e.mistakes}) >= 25


@each(Value | Function | Model)
def test_the_solution_on_show_passes(exercise):
    shown = re.search(r"Worked solution</summary><pre[^>]*>(.*?)</pre>", grade(exercise)._repr_html_(), re.S)
    names = {}
    exec(unescape(shown[1]), names)
    assert grade(exercise, names[exercise.variable]).status == "correct"


@each(Value | Function | Model)
def test_differently_written_solutions_pass(exercise):
    for form in [OTHER_WAYS.get(exercise.name), *exercise.also]:
        feedback = grade(exercise, exercise.build(form))
        assert feedback.status == "correct", feedback


@each(Value | Function | Model)
def test_each_mistake_gets_its_own_message(exercise):
    assert exercise.mistakes or isinstance(exercise, Model)
    for message, wrong in exercise.wrong_answers():
        feedback = grade(exercise, wrong)
        assert (feedback.status, feedback.message) == ("wrong", f"Likely cause: {message}")


@each(Value | Function | Model)
def test_hints_unfold_one_at_a_time_down_to_the_solution(exercise):
    assert exercise.hints and not isinstance(exercise.hints, str)
    html = grade(exercise)._repr_html_()
    titles = [f"Hint {number + 1}" for number in range(len(exercise.hints))]
    assert re.findall(r"<summary[^>]*>(.*?)</summary>", html) == [*titles, "Worked solution"]
    assert html.endswith("</details>" * (len(titles) + 1) + "</div>")


@each(Value | Model | Question)
def test_an_untouched_answer_is_not_attempted(exercise):
    assert repr(grade(exercise, ...)) == f"○ {exercise.name}: not attempted yet"


@each(Value | Function | Model | Question)
@pytest.mark.parametrize("nonsense", [None, "no idea", -987.6, [[], {}], {1: 2}, {"x"}, len, lambda *_: "?"])
def test_nonsense_is_answered_in_words(exercise, nonsense):
    feedback = grade(exercise, nonsense)
    assert feedback.status == "wrong"
    assert feedback.message


def test_every_other_way_belongs_to_an_exercise():
    assert set(OTHER_WAYS) <= {exercise.name for exercise in COURSE}


@each(Function)
def test_a_function_is_tried_on_many_generated_inputs_with_ties_and_without(exercise):
    assert exercise.generate, "give the definition a `generate`"
    generated = Counter(case.ties for case in exercise.inputs if case.generated)
    assert min(generated[True], generated[False]) >= 25


@each(Function)
def test_a_starter_is_not_attempted_but_a_missing_return_is(exercise):
    model = exercise.build()
    assert model.__doc__
    starter = f'def f{inspect.signature(model)}:\n    """To do."""\n    ...\n'
    untouched, forgetful = {}, {}
    exec(starter, untouched)
    exec(starter + "    result = 1", forgetful)
    assert grade(exercise, untouched["f"]).status == "untried"
    assert "returns nothing" in grade(exercise, forgetful["f"]).message


@each(Function)
def test_the_solution_works_on_every_case_and_a_memorised_answer_fails(exercise):
    model = exercise.build()
    trials = [attempt(model, case.arguments) for case in exercise.inputs]
    assert len(exercise.cases()) >= 3
    assert not any(trial.error or trial.undefined or trial.result is None for trial in trials)
    assert grade(exercise, lambda *_: trials[0].result).status == "wrong"


@each(Question)
def test_every_option_has_its_own_explanation(exercise):
    assert len(set(exercise.options.values())) == len(exercise.options) >= 3
    assert exercise.right in exercise.lettered
    for letter, option in exercise.lettered.items():
        feedback = grade(exercise, letter)
        assert feedback.status == ("correct" if letter == exercise.right else "wrong")
        assert feedback.message.endswith(exercise.options[option])


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("outvoted_neighbour", (4, 2), "At (4, 2), k = 1 says Blue and k = 3 says Blue"),
        ("weights_favour_blue", [3, 4], "the plain vote says Blue and the weighted vote Red"),
        ("leave_one_out_by_hand", ["Red", "Blue", "Blue", "Blue", "Blue", "Blue"], "point C"),
        ("patch_vanishes", (60, 000), "without one"),
        ("corner_takes_over", 2.5, "Keep going"),
        ("minkowski", lambda a, b, p: (abs(np.subtract(a, b)) ** p).sum(axis=1), "leave `axis=` out"),
        ("minkowski", lambda a, b, p: (abs(a - b) ** p).sum() ** (1 / p), "needs NumPy arrays"),
        ("standardise", lambda train, rows: 1 if np.std(train, axis=0) == 0 else 2, "one True or False"),
        ("weighted_shares", lambda labels, distances: {}[labels[0]], "`totals.get(key, 0)`"),
        ("nearest_rows", lambda points, query, k: [len(COURSE) for _ in range(k)], "reads `COURSE`"),
    ],
)
def test_advice_where_no_known_mistake_fits(name, answer, words):
    assert words in grade(name, answer).message
