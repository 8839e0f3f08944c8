"""Generated problems, against the same problems solved with plain Python."""

import json
import re

import numpy as np
import pytest

from knnlib import practice
from knnlib.course.copies import originals
from knnlib.course.problems import TOPICS, make_problem
from knnlib.course.problems.mistakes import Mistake
from knnlib.course.problems.problem import agrees
from knnlib.exercises import grade
from tests.course.problems.on_paper import solve

DRAWS = {"choosing-k": 2, "decision-map": 10}
each_vote = pytest.mark.parametrize(("seed", "ties"), [(s, t) for s in range(15) for t in (False, True)])


@pytest.mark.parametrize("topic", TOPICS)
def test_no_answer_hangs_on_rounding_or_a_tie_and_all_variants_ask_the_same(topic):
    shapes = set()
    for seed in range(DRAWS.get(topic, 150)):
        problem = make_problem(topic, np.random.default_rng(seed))
        on_paper = solve(topic, problem)
        for step in problem.steps:
            assert agrees(on_paper[step.name], problem.answers[step.name], step.tolerance), (seed, step.name)
        shapes.add(repr([problem.table.shape, [s.form(problem.answers[s.name]) for s in problem.steps]]))
    assert len(shapes) == 1


@pytest.mark.parametrize("topic", TOPICS)
def test_check_takes_each_step_and_names_each_mistake(topic):
    problem, named = practice(3, ties=topic == "vote", topic=topic), set()
    for step in problem.steps:
        exercise = getattr(problem, step.name)
        assert f"`{step.name}`" in repr(problem)
        assert grade(exercise).status == "untried"
        assert grade(exercise, problem.answers[step.name]).status == "correct"
        for mistake, wrong in problem.wrong_answers(step).items():
            assert mistake.message in grade(exercise, wrong).message
            named.add(mistake)
    assert named == set(problem.mistakes)


def test_every_mistake_is_used_and_its_lesson_and_slide_exist():
    used = {mistake for topic in TOPICS for mistake in practice(0, topic=topic).mistakes}
    assert used == set(Mistake)
    titles = {
        "".join(cell["source"]).split("\n")[0].lstrip("# ")
        for deck in originals().glob("lectures/*.ipynb")
        for cell in json.loads(deck.read_bytes())["cells"]
        if cell["metadata"].get("slideshow", {}).get("slide_type") == "slide"
    }
    assert {mistake.slide for mistake in Mistake} - titles == set()
    assert all((originals() / mistake.lesson).exists() for mistake in Mistake)


@each_vote
def test_a_vote_worked_by_hand_passes_and_ties_matter_exactly_when_asked_for(seed, ties):
    problem = practice(seed, ties)
    answers = solve("vote", problem)
    for step, answer in answers.items():
        assert grade(getattr(problem, step), answer).status == "correct"
    backwards = solve("vote", problem, rows=problem.table.to_numpy().tolist()[::-1])
    assert len(set(answers["distances"])) == 6 - ties
    assert (answers["vote"] != backwards["vote"]) == ties
    for step in ["order", "vote", "weighted_vote"] * ties:
        assert "later row" in grade(getattr(problem, step), backwards[step]).message
    other = {"Red": "Blue", "Blue": "Red"}[answers["vote"]["winner"]]
    assert "the totals are right" in grade(problem.vote, answers["vote"] | {"winner": other}).message


def test_some_problems_tie_the_vote_as_well():
    votes = [practice(seed, ties=True).vote.build() for seed in range(15)]
    assert any(vote["Red"] == vote["Blue"] for vote in votes)


def test_a_seed_gives_the_problem_that_learners_have_saved_answers_to():
    problem = practice(seed=1)
    assert "query (3, 3) with k = 5" in problem.task
    assert problem.table.x.tolist() == [8, 4, 8, 1, 7, 8] and problem.table.y.tolist() == [2, 0, 6, 6, 7, 1]
    assert problem.table["class"].tolist() == ["Red"] * 3 + ["Blue"] * 3


def test_a_fresh_problem_shows_the_seed_that_repeats_it():
    fresh = [repr(practice()) for _ in range(3)]
    assert len(set(fresh)) > 1
    assert repr(practice(int(re.search(r"seed=(\d+)", fresh[0])[1]))) == fresh[0]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: practice(-1), ValueError, "whole number"),
        (lambda: practice("7"), ValueError, "whole number"),
        (lambda: practice(topic="scale"), ValueError, "choose from distances, vote, scaling"),
        (lambda: practice(topic="scaling", ties=True), ValueError, "Only the topic 'vote'"),
        (lambda: practice(topic="regression").vote, AttributeError, "it has .'mean'"),
    ],
)
def test_bad_settings_are_refused(call, error, words):
    with pytest.raises(error, match=words):
        call()
