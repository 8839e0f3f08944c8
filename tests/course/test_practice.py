"""Practice problems and worksheets, against the same problems solved with whole numbers and plain Python."""

import re

import pytest

from knnlib import practice
from knnlib.course.problems.worksheet import worksheet
from knnlib.exercises import grade

STEPS = ["distances", "order", "vote", "weighted_vote"]
each_problem = pytest.mark.parametrize(("seed", "ties"), [(s, t) for s in range(15) for t in (False, True)])


def read(text):
    """The rows, query and k of a problem, as printed."""
    x, y, k = map(int, re.search(r"query \((\d), (\d)\) with k = (\d)", text).groups())
    rows = re.findall(r"\b([A-F])\s+(\d)\s+(\d)\s+(Red|Blue)", text)
    return [(name, (int(a) - x) ** 2 + (int(b) - y) ** 2, label) for name, a, b, label in rows], k


def solve(rows, k, rounded=lambda number: number):
    """All four steps, with each intermediate result passed through `rounded`."""
    ranked = sorted(rows, key=lambda row: row[1])
    answers = {"distances": [rounded(row[1] ** 0.5) for row in rows], "order": [row[0] for row in ranked]}
    for step, worth in [("vote", lambda _: 1), ("weighted_vote", lambda s: rounded(1 / rounded(s**0.5)))]:
        tally = {}
        for _, squared, label in ranked[:k]:
            tally[label] = tally.get(label, 0) + worth(squared)
        answers[step] = tally | {"winner": max(tally, key=tally.get)}
    return answers


def without_tags(html):
    return " ".join(re.sub(r"<svg.*?</svg>|<[^>]+>", " ", html).split())


@each_problem
def test_a_problem_worked_by_hand_passes_every_step(seed, ties):
    problem = practice(seed, ties)
    assert read(without_tags(problem._repr_html_())) == read(repr(problem))
    for step, answer in solve(*read(repr(problem)), rounded=lambda number: round(number, 2)).items():
        assert grade(getattr(problem, step), answer).status == "correct"


@each_problem
def test_ties_occur_exactly_when_asked_for_and_change_the_vote(seed, ties):
    rows, k = read(repr(practice(seed, ties)))
    assert len({squared for _, squared, _ in rows}) == 6 - ties
    assert (solve(rows, k)["vote"] != solve(rows[::-1], k)["vote"]) == ties


def test_some_problems_tie_the_vote_as_well():
    votes = [practice(seed, ties=True).vote.build() for seed in range(15)]
    assert any(vote["Red"] == vote["Blue"] for vote in votes)


def test_a_fresh_problem_shows_the_seed_that_repeats_it():
    fresh = [repr(practice()) for _ in range(3)]
    assert len(set(fresh)) > 1
    assert repr(practice(int(re.search(r"seed=(\d+)", fresh[0])[1]))) == fresh[0]


@pytest.mark.parametrize("step", STEPS)
def test_a_known_mistake_is_named_whenever_it_changes_the_answer(step):
    named = set()
    for seed in range(8):
        exercise = getattr(practice(seed, ties=seed % 2), step)
        assert grade(exercise).status == "not attempted yet"
        for message, wrong in exercise.wrong_answers():
            feedback = grade(exercise, wrong)
            if feedback.status != "correct":
                assert message in feedback.message
                named.add(re.sub(r"\b[345]\b", "k", message))
    assert len(named) >= len(exercise.mistakes)


@each_problem
def test_the_later_row_winning_a_tie_and_the_wrong_winner_are_named(seed, ties):
    problem = practice(seed, ties)
    rows, k = read(repr(problem))
    vote = solve(rows, k)["vote"]
    other = {"Red": "Blue", "Blue": "Red"}[vote["winner"]]
    assert "the totals are right" in grade(problem.vote, vote | {"winner": other}).message
    for step in STEPS[1:] * ties:
        assert "later row" in grade(getattr(problem, step), solve(rows[::-1], k)[step]).message


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_key_solves_the_sheet(seed):
    sheet, key = (map(without_tags, page.split("<section>")[1:]) for page in worksheet(seed).values())
    for asked, answered in zip(sheet, key, strict=True):
        rows, k = read(asked)
        answers = solve(rows, k)
        assert not re.search(r"\d\.\d|winner (Red|Blue)", asked)
        for (name, _, label), d in zip(rows, answers["distances"], strict=True):
            rank = answers["order"].index(name) + 1
            weight = f"{1 / d:.2f}" if rank <= k else "–"
            assert re.search(rf"{name} \d \d {label} {d:.2f} {rank} {weight}", answered)
        assert "Plain vote: Red {Red} Blue {Blue} winner {winner}".format(**answers["vote"]) in answered
        assert answered.endswith(
            "Red {Red:.2f} Blue {Blue:.2f} winner {winner}".format(**answers["weighted_vote"])
        )


def test_a_sheet_is_repeatable_self_contained_and_keeps_its_seed_to_the_key():
    pages = worksheet(918273, problems=3)
    sheet, key = pages.values()
    assert "918273" not in "".join(pages)
    assert pages == worksheet(918273, problems=3) != worksheet(918274, problems=3)
    assert sheet.count("<section>") == key.count("<section>") == 3
    assert "918273" in key and "918273" not in sheet
    assert re.search(r"worksheet \w{8}", sheet)[0] in key
    assert not re.search(r"src=|href=|url\(|<script", sheet + key)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_practice_does_not_give_away_the_sheet(seed):
    on_paper = [
        read(without_tags(part)) for part in next(iter(worksheet(seed).values())).split("<section>")[1:]
    ]
    assert all(read(repr(practice(seed, ties))) not in on_paper for ties in (False, True))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: practice(-1), "whole number"),
        (lambda: practice("7"), "whole number"),
        (lambda: worksheet(1.5), "whole number"),
        (lambda: worksheet(1, problems=0), "from 1 to 100"),
        (lambda: worksheet(1, problems=10**9), "from 1 to 100"),
    ],
)
def test_bad_settings_are_refused(call, words):
    with pytest.raises(ValueError, match=words):
        call()
