"""The checker, given what beginners really type."""

import math
import statistics
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from knnlib import KNNClassifier, check, datasets
from knnlib.exercises import Edit, OneOf, Value, grade, solution
from knnlib.exercises.lookup import exercise_named


def value(right, **fields):
    return Value("example", solution=f"answer = {right!r}", hints=["A hint."], **fields)


@pytest.mark.parametrize(
    ("right", "accepted", "refused"),
    [
        (18**0.5, [4.243, 4.24, 4.2, "4.24", "4,24", np.float32(4.2426), [4.24]], [4, 4.3, -4.24, 18]),
        (1 / 6, [0.17, 0.16, 0.167, "1/6", "16.7%", Fraction(1, 6)], [0.2, 0.18, 16.7, "1/0", math.nan]),
        (2.25, [2.3, 2.2], [2.4, 2.1]),
        (0.125, [0.13, 0.12, "0,125"], [0.1, 0.14]),
        (1234567, ["1,234,567", "1 234 567"], ["1,234", "1,23,4567"]),
        (0.004, [0.004], [0, 0.01]),
        (333, [333, 333.0, " 333 ", np.int64(333)], [332, 333.4, 10**400, math.inf]),
        (1.5, ["1,5"], ["1,500"]),
        ("Red", ["red", " RED ", np.array(["Red"]), ("Red",)], ["Blue", "R", ["Red", "Blue"], 0]),
        (True, [True, "yes", np.True_], [False, "no"]),
        (list("CDB"), ["CDB", "c, d, b", ("C", "D", "B"), ["C, D, B"], pd.Index(list("CDB"))], ["CBD", "CD"]),
        (["Red", "Blue"], ["red blue", {"A": "Red", "B": "Blue"}], [{"Red", "Blue"}, "blue red"]),
        ([3, 1], ["3, 1", np.array([3, 1])], [{1: 3, 3: 0}, {"gain": 3, "k": 1}, {"g": 3, "k": 1}]),
        ([3, 1], [{"y": 1, "x": 3}, {10: 1, 2: 3}], [{"x": 1, "y": 3}]),
        ({4, 6}, [[6, 4], "4, 6", {6, 4}], [[4], [4, 4], [4, 5, 6]]),
        (
            {"Red": 2.25, "Blue": 1.1},
            [{"blue": 1.1, "red": 2.25}, (2.25, 1.1), [("Blue", 1.1), ("Red", 2.25)]],
            [{"Red": 2.25}, (1.1, 2.25), "Red", {"Red": 2.25, "Blue": 1.1, "Gold": 1}],
        ),
    ],
)
def test_spellings_of_a_value(right, accepted, refused):
    assert [typed for typed in accepted if grade(value(right), typed).status != "correct"] == []
    assert [typed for typed in refused if grade(value(right), typed).status != "wrong"] == []


@pytest.mark.parametrize(
    ("right", "typed", "words"),
    [
        (4.5, (4, 5), "comma"),
        (4.243, 4, "rounded too far"),
        (4.243, "4,243", "use a point"),
        (0.96, 96, "percentage"),
        (4.5, "Red", "one number"),
        (4.5, None, "one number"),
        (list("CDB"), {"C", "D", "B"}, "square brackets"),
        (list("CDB"), "CD", "should have 3 items"),
        ([1.0, 2.0, 3.0], [1, 5, 3], "item 2"),
        ([1.0, 2.0], [1, ...], "still waiting"),
        ({"Red": 1, "Blue": 2}, {"Red": 1, "Blue": 3}, "`Blue`"),
        ({"Red": 1, "Blue": 2}, "Red", "keys 'Blue', 'Red'"),
    ],
)
def test_advice_on_a_value_that_fits_no_known_mistake(right, typed, words):
    assert words in grade(value(right), typed).message


def test_a_tolerance_replaces_the_rounding_rule():
    exercise = value(0.96, tolerance=0.005)
    assert [grade(exercise, x).status for x in (0.955, 0.953)] == ["correct", "wrong"]


def test_accept_allows_many_answers_and_survives_the_wrong_kind():
    exercise = value(1.2, accept=lambda p: 1 <= p < 1.5)
    assert [grade(exercise, p).status == "correct" for p in ("1.4", 1.5, "p", None)] == [1, 0, 0, 0]


@pytest.mark.parametrize("blank", [..., [..., ...], {"Red": ..., "Blue": ...}, "", "..."])
def test_blanks_are_not_attempts(blank):
    assert grade("weighted_tally_by_hand", blank).status == "untried"


@pytest.mark.parametrize("typed", ["b", "B", "(b)", " b. ", ["b"], "option b", "when there are two classes"])
def test_spellings_of_a_choice(typed):
    assert grade("odd_k", typed).status == "correct"


@pytest.mark.parametrize("typed", [2, "e", "ab", ["a", "b"]])
def test_anything_but_one_choice_is_told_how_to_answer(typed):
    assert "one letter in quotes" in grade("odd_k", typed).message


def votes_with_a_counter(labels, distances, k):
    pairs = sorted(zip(distances, labels, strict=True), key=lambda pair: pair[0])
    return Counter(label for _, label in pairs[:k]).most_common(1)[0][0]


def standardises_in_place(train, rows):
    for j, column in enumerate(zip(*train, strict=True)):
        for row in rows:
            row[j] = (row[j] - statistics.mean(column)) / (statistics.pstdev(column) or 1)
    train.clear()
    return rows


def standardises_with_pandas(train, rows):
    train = pd.DataFrame(train)
    return (pd.DataFrame(rows) - train.mean()) / train.std().replace(0, 1)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("minkowski", lambda u, v, p=2: (abs(u - v) ** p).sum() ** (1 / p)),
        ("nearest_rows", lambda X, q, k: tuple(np.argsort(((X - q) ** 2).sum(axis=1))[:k])),
        ("vote", votes_with_a_counter),
        ("vote_weights", lambda ds: (float(d == 0) if ds.count(0) else d**-1 for d in ds)),
        ("standardise", standardises_in_place),
        ("standardise", standardises_with_pandas),
    ],
)
def test_right_functions_in_any_style_pass_again_and_again(name, function):
    assert [grade(name, f).status for f in (function, function, solution(name))] == ["correct"] * 3


def prints(a, b, p):
    print(solution("minkowski")(a, b, p))


def sorts_pairs(labels, distances, k):
    return Counter(label for _, label in sorted(zip(distances, labels, strict=True))[:k]).most_common(1)[0][0]


def counts_a_set(labels, distances, k):
    voters = [labels[row] for row in np.argsort(distances, kind="stable")[:k]]
    return max(set(voters), key=voters.count)


@pytest.mark.parametrize(
    ("name", "function", "words"),
    [
        ("minkowski", lambda a, b, p: (abs(a - b) ** p).sum(), "no root"),
        ("minkowski", lambda a, b, p: ((a - b) ** p).sum() ** (1 / p), "no absolute value"),
        ("minkowski", lambda a, b, p: sum(abs(a[i] - b[i]) ^ p for i in range(len(a))) ** (1 / p), "`**`"),
        ("minkowski", lambda a, b, p: round(np.linalg.norm(a - b, p), 2), "apart from rounding"),
        ("minkowski", lambda a, b, p: 5, "same result for every input"),
        ("minkowski", lambda a, b: 5, "def minkowski(a, b, p):"),
        ("minkowski", 5.0, "no brackets"),
        ("minkowski", prints, "prints, but returns nothing"),
        ("minkowski", lambda a, b, p: sys.exit(), "stopped with an error"),
        ("nearest_rows", lambda X, q, k: np.argsort(-np.linalg.norm(X - q, axis=1))[:k], "farthest"),
        ("nearest_rows", lambda X, q, k: [math.dist(x, q) for x in X].sort(), "returns nothing"),
        ("vote", sorts_pairs, "(distance, label) pairs"),
        ("vote", counts_a_set, "the labels' names"),
        ("vote_weights", lambda distances: 1 / distances, "dividing by zero"),
        ("vote_weights", lambda distances: [1 / d for d in distances], "dividing by zero"),
        ("vote_weights", lambda distances: [1 / d**2 for d in distances], "1/d²"),
        ("standardise", lambda train, rows: (rows - train.mean(0)) / train.var(0), "not `var`"),
        ("standardise", lambda train, rows: (rows - rows.mean(0)) / rows.std(0), "its own mean"),
        ("standardise", lambda train, r: ((r.T - r.mean(1)) / r.std(1)).T, "rows instead of columns"),
    ],
)
def test_slips_written_otherwise_than_in_the_definitions_are_named(name, function, words):
    feedback = grade(name, function)
    assert feedback.status == "wrong"
    assert words in feedback.message


def test_a_failure_shows_the_input_and_both_results():
    assert grade("minkowski", lambda a, b, p: sum(a) + p).evidence == {
        "a": "[4, 6]",
        "b": "[1, 2]",
        "p": "2",
        "Your result": "12",
        "Right result": "5.0",
    }


def test_an_exception_shows_the_learners_own_line_even_when_a_library_raises_it():
    def minkowski(a, b, p):
        gaps = a - b
        return np.linalg.norm(gaps, axis=3)

    feedback = grade("minkowski", minkowski)
    assert feedback.evidence["Your line"] == "return np.linalg.norm(gaps, axis=3)"
    assert feedback.evidence["a"] == "np.array([4, 6])"
    assert "knnlib" not in repr(feedback)


def test_the_learners_text_stays_text():
    def raises(a, b, p):
        print("<img src=x>")
        raise ValueError("<img src=y>")

    for feedback in (grade("minkowski", raises), grade("odd_k", "<img>"), grade("border_by_hand", "<img>")):
        assert "&lt;img" in feedback._repr_html_()
        assert "<img" not in feedback._repr_html_()


def test_check_shows_the_feedback_and_nothing_that_the_function_prints(capsys):
    check("minkowski", prints)
    assert capsys.readouterr().out == f"{grade('minkowski', prints)}\n"


def test_a_grade_is_true_only_when_correct():
    assert [bool(grade("euclidean_by_hand", answer)) for answer in (7, 8, ...)] == [True, False, False]
    assert [bool(grade("odd_k", answer)) for answer in ("b", "a", "?", ...)] == [True, False, False, False]


def test_the_causes_are_the_mistakes_that_fit():
    exercise = value(7, mistakes={"too low.": 6, "off by one.": OneOf(6, 8)})
    assert [list(grade(exercise, x).causes) for x in (6, 8, 9)] == [
        ["too low.", "off by one."],
        ["off by one."],
        [],
    ]


def test_the_released_manuals_alternative_is_still_allowed():
    assert grade(value(7, alternative=lambda: 7), 7)


def test_a_wrong_name_gets_the_way_out():
    with pytest.raises(ValueError, match="Did you mean 'minkowski'"):
        check("minkovski", 1)
    with pytest.raises(TypeError, match="comes first, in quotes"):
        check(prints)


def test_an_edit_that_changes_nothing_is_refused():
    with pytest.raises(ValueError, match="to replace"):
        exercise_named("minkowski").build(Edit("absent", ""))


def test_the_penguin_score_is_that_of_knnlib():
    X, y = datasets.penguins()
    held = np.arange(len(y)) % 4 == 0
    model = KNNClassifier(k=5, weights="distance", standardize=True).fit(X[~held], y[~held])
    right = (model.predict(X[held]) == y[held]).sum()
    assert f"{right} of the {held.sum()} others" in grade("classify", solution("classify")).message


@pytest.mark.parametrize(("name", "topic"), [("minkowski", "distances"), ("cell_counts", "voronoi")])
def test_checking_loads_no_plotting_and_no_other_lesson(name, topic):
    script = f"import sys, knnlib; knnlib.check({name!r}); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-X", "utf8", "-c", script], capture_output=True, check=True)
    loaded = set(ran.stdout.decode().split())
    assert not {"matplotlib", "ipywidgets", "sklearn"} & loaded
    assert {module.split(".")[2] for module in loaded if module.startswith("knnlib.lessons.")} == {topic}
