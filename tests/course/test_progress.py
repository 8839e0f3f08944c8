"""`knn-course progress`, on lessons saved with real outputs of `check`."""

import re
import shutil

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat.v4 import new_code_cell, new_notebook, new_output

from knnlib import check, practice
from knnlib.course import cli, progress
from knnlib.course.copies import originals
from knnlib.exercises import solution
from knnlib.exercises.lookup import lessons

EXERCISES = progress.course_exercises()
FIRST = next(iter(EXERCISES))


def checked(exercise, answer, released=False):
    """A cell as it is saved after running `check`. The released version saved no metadata."""
    InteractiveShell.instance()
    with capture_output() as captured:
        check(exercise, answer)
    [shown] = captured.outputs
    output = new_output("display_data", shown.data, metadata={} if released else shown.metadata)
    call = f'check("{exercise}", answer)' if isinstance(exercise, str) else "check(problem.vote, answer)"
    return new_code_cell(call, outputs=[output])


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)


def run(capsys, *folders):
    cli.main(["progress", *map(str, folders)])
    return capsys.readouterr().out


def test_every_exercise_of_every_lesson_is_covered():
    defined = {exercise.name for _, exercises in lessons() for exercise in exercises}
    assert {name for names in EXERCISES.values() for name in names} == defined


def test_a_fresh_copy_is_all_untried(tmp_path, capsys):
    shutil.copytree(originals(), tmp_path / "mine")
    report = run(capsys, tmp_path / "mine")
    assert all(re.search(rf"{lesson} +0 +0 +{len(names)}\n", report) for lesson, names in EXERCISES.items())
    assert report.endswith(f"Next: {EXERCISES[FIRST][0]}, in {FIRST}.ipynb\n")


@pytest.mark.parametrize("released", [False, True])
def test_a_learner_sees_what_is_right_and_wrong_and_their_next_step(released, tmp_path, capsys):
    one, two, *others = EXERCISES[FIRST]
    problem = practice(1)
    save(tmp_path / "renamed.ipynb", checked(one, solution(one), released))
    save(tmp_path / f"{FIRST}.ipynb", checked(one, ..., released), checked(two, -5, released))
    save(tmp_path / "practice.ipynb", checked(problem.vote, problem.answers["vote"], released))
    save(tmp_path / "backups" / f"{FIRST}.ipynb", checked(two, solution(two), released))
    report = run(capsys, tmp_path)
    assert re.search(rf"{FIRST} +1 +1 +{len(others)}\n", report)
    assert re.search(r"_six_points +0 +0", report)
    assert f"not right yet: {two}\n" in report and f"Next: {two}," in report


def test_the_next_step_follows_the_furthest_work_and_comes_back_to_skipped_exercises_last(tmp_path, capsys):
    _, second, third, *_, last = EXERCISES.values()
    save(tmp_path / "a.ipynb", *(checked(name, solution(name)) for name in second))
    assert f"Next: {third[0]}," in run(capsys, tmp_path)
    save(tmp_path / "a.ipynb", *(checked(name, solution(name)) for name in last))
    assert f"Next: {EXERCISES[FIRST][0]}," in run(capsys, tmp_path)


def test_an_instructor_sees_a_row_each_and_what_could_not_be_read(tmp_path, capsys):
    one, two, *_ = names = EXERCISES[FIRST]
    save(tmp_path / "s1" / "a.ipynb", *(checked(name, solution(name)) for name in names))
    save(tmp_path / "s2" / "a.ipynb", checked(one, solution(one)), checked(two, -5))
    (tmp_path / "s2" / "b.ipynb").write_text('{"cells": [')
    report = run(capsys, *(tmp_path / name for name in ("s1", "s2", "s3")))
    assert re.search(rf"s1 +{len(names)} +0 +\d+ +{len(names)}/{len(names)} ", report)
    assert re.search(rf"s2 +1 +1 +\d+ +1/{len(names)}! ", report)
    assert "b.ipynb is damaged" in report and f"No lessons can be read in {tmp_path / 's3'}" in report


def test_a_folder_without_lessons_is_refused(tmp_path):
    with pytest.raises(SystemExit, match="No lessons"):
        cli.main(["progress", str(tmp_path)])
