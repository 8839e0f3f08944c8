"""Functions that would never come back by themselves."""

import builtins
import itertools
import sys
import time
import tracemalloc

import nbformat
import pytest
from nbclient import NotebookClient

from knnlib.exercises import grade, solution, trials


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(trials, "SECONDS_PER_CALL", 0.3)


def spins(a, b, p):
    while True:
        pass


def forgets_to_count(a, b, p):
    i = total = 0
    while i < len(a):
        total += abs(a[i] - b[i]) ** p


def prints_for_ever(a, b, p):
    while True:
        print("x" * 10_000)
        print("y" * 10_000, file=sys.stderr)


def catches_everything(a, b, p):
    while True:
        try:
            a[len(a)]
        except BaseException:
            continue


def sleeps(a, b, p):
    while True:
        time.sleep(0.05)


def loops_in_a_helper(a, b, p):
    return spins(a, b, p)


def loops_on_one_input_only(a, b, p):
    while p == 1.5:
        pass
    return solution("minkowski")(a, b, p)


def yields_nothing_for_ever(a, b, p):
    return (x for x in itertools.count() if x < 0)


def asks_until_it_gets_a_number(a, b, p):
    while True:
        try:
            return float(input("p? "))
        except BaseException:
            print("Try again")


@pytest.mark.parametrize(
    "function",
    [
        spins,
        forgets_to_count,
        prints_for_ever,
        catches_everything,
        sleeps,
        loops_in_a_helper,
        loops_on_one_input_only,
        yields_nothing_for_ever,
        asks_until_it_gets_a_number,
    ],
)
def test_an_endless_loop_is_stopped_and_everything_is_put_back(function):
    before = sys.gettrace(), sys.stdout, sys.stderr, builtins.input
    feedback = grade("minkowski", function)
    assert "a loop that never ends" in feedback.message
    assert feedback.evidence["Your line"]
    assert (sys.gettrace(), sys.stdout, sys.stderr, builtins.input) == before


def test_endless_printing_takes_no_memory():
    grade("minkowski", solution("minkowski"))
    tracemalloc.start()
    try:
        grade("minkowski", prints_for_ever)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()


def test_a_stopped_function_is_not_called_again():
    calls = []
    grade("minkowski", lambda a, b, p: calls.append(p) or spins(a, b, p))
    assert len(calls) == 1


def test_an_endless_result_is_wrong_and_ends():
    assert not grade("minkowski", lambda a, b, p: itertools.count() if p == 1.5 else 0)


def test_one_slow_line_is_no_loop():
    def slow_start(rows):
        time.sleep(0.4)
        return [row for row in rows if row]

    assert trials.attempt(slow_start, ([0, 1, 2],)).result == [1, 2]


def test_input_is_refused_in_words():
    feedback = grade("minkowski", lambda a, b, p: float(input("p? ")))
    assert "calls `input()`" in feedback.message


def test_in_a_kernel_loops_and_input_end_and_each_verdict_is_saved():
    cells = [
        "from knnlib import check, practice\n"
        "from knnlib.exercises import trials\ntrials.SECONDS_PER_CALL = 0.3",
        "def f(a, b, p):\n    while True: print(a)\ncheck('minkowski', f)",
        "def f(a, b, p):\n    return input()\ncheck('minkowski', f)",
        "check('euclidean_by_hand', 7)",
        "check('odd_k', ...)",
        "check(practice(1).vote, ...)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, timeout=120).execute()
    [loop], [asks], *_ = shown = [cell.outputs for cell in notebook.cells[1:]]
    assert "never ends" in loop.data["text/plain"]
    assert "input()" in asks.data["text/plain"]
    assert [output.metadata.get("knnlib") for [output] in shown] == [
        {"exercise": "minkowski", "status": "wrong"},
        {"exercise": "minkowski", "status": "wrong"},
        {"exercise": "euclidean_by_hand", "status": "correct"},
        {"exercise": "odd_k", "status": "untried"},
        None,
    ]
