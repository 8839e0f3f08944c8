"""Updating a learner's folder, on a miniature course whose lesson changes between two starts."""

import errno
import os

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from knnlib.course import copy_missing
from knnlib.course.copies import BACKUPS, originals, update
from knnlib.course.copies.merging import fingerprints, merged

LESSON = "00_start_here.ipynb"
FIRST = {"title": "# Title", "data": "X = [1, 2]", "text": "Two and two is five.", "show": "print(X)"}
FIRST["task"] = 'answer = ...\ncheck("sum", answer)'
ANSWER = 'answer = 4\ncheck("sum", answer)'


def cells_of(sources):
    kinds = {key: new_markdown_cell if key in ("title", "text") else new_code_cell for key in sources}
    return [kinds[key](source, id=key) for key, source in sources.items()]


class Course:
    def __init__(self, root):
        self.source, self.folder = root / "originals", root / "mine"
        self.path = self.folder / LESSON
        self.source.mkdir()

    def publish(self, sources):
        nbformat.write(new_notebook(cells=cells_of(sources)), self.source / LESSON)
        return update(self.folder)

    def save(self, cells):
        notebook = nbformat.read(self.path, 4)
        notebook.cells = cells_of(cells) if isinstance(cells, dict) else cells
        nbformat.write(notebook, self.path)

    @property
    def cells(self):
        notebook = nbformat.read(self.path, 4)
        nbformat.validate(notebook)
        return notebook.cells

    @property
    def sources(self):
        return [cell.source for cell in self.cells]

    @property
    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    @property
    def backups(self):
        return [path.read_bytes() for path in sorted(self.folder.glob(f"{BACKUPS}/*"))]

    def run(self):
        """What the lesson prints and checks, from top to bottom."""
        seen = []
        names = {"print": seen.append, "check": lambda _name, answer: seen.append(answer)}
        for cell in self.cells:
            exec(cell.source if cell.cell_type == "code" else "", names)
        return seen


@pytest.fixture
def course(tmp_path, monkeypatch):
    course = Course(tmp_path)
    monkeypatch.setattr("knnlib.course.copies.folder.originals", lambda: course.source)
    assert course.publish(FIRST).endswith(": 1 added.")
    return course


def test_a_lesson_that_was_only_run_is_left_until_the_course_changes_and_then_replaced(course):
    cells = [*course.cells, new_code_cell("")]
    cells[3].update(execution_count=7, outputs=[new_output("stream", text="[1, 2]")])
    course.save(cells)
    before = course.files
    assert update(course.folder).endswith("all up to date.") and course.files == before
    second = FIRST | {"text": "Two and two is four."}
    assert course.publish(second).endswith(": 1 updated.")
    assert course.sources == list(second.values()) and not course.backups


def test_work_carries_over_through_two_editions_and_the_old_file_is_kept_whole(course):
    cells = cells_of(FIRST | {"task": ANSWER, "title": "# My title"})
    cells[4].outputs = [new_output("stream", text="correct")]
    cells.insert(2, new_code_cell("print(len(X))"))
    course.save(cells)
    old = course.path.read_bytes()
    second = {"title": FIRST["title"], "new": "print('new')"} | FIRST | {"text": "It is four."}
    assert "1 updated with your work kept" in course.publish(second)
    assert course.sources[0] == "# My title" and "It is four." in course.sources
    assert course.run() == ["new", 2, [1, 2], 4]
    assert course.cells[-1].outputs[0].text == "correct" and course.backups == [old]
    after = course.files
    assert update(course.folder).endswith("all up to date.") and course.files == after
    course.publish(second | {"data": "X = [1, 2, 3]"})
    assert course.run() == ["new", 2, [1, 2, 3], 4]  # The learner's cell keeps the X that it was written for.
    assert len(course.backups) == 2 and old in course.backups
    size = len(course.cells)
    course.publish(second | {"data": "X = [9]"})
    assert course.run() == ["new", 2, [9], 4] and len(course.cells) == size


@pytest.mark.parametrize(
    ("key", "mine", "theirs", "printed"),
    [
        ("task", ANSWER, 'answer = ...  # a number\ncheck("sum", answer)', [[1, 2], 4]),
        ("show", "print(X[0])", "print(X[1])", [1, ...]),
        ("data", "X = '```'", "X = [3]", [[3], ...]),  # The rest of the lesson depends on the course's X.
        ("text", "My note.", "It is four.", [[1, 2], ...]),
    ],
)
def test_where_both_changed_a_cell_both_can_be_seen(course, key, mine, theirs, printed):
    course.save(FIRST | {key: mine})
    course.publish(FIRST | {key: theirs})
    place = list(FIRST).index(key)
    assert all(version in "\n".join(course.sources[place : place + 2]) for version in (mine, theirs))
    assert course.run() == printed


def test_the_learners_cell_gets_back_the_names_that_the_lesson_dropped(course):
    first = FIRST | {"data": "import math\nunused = 0\nroot = math.sqrt(9)\nX = [root]"}
    course.publish(first)
    course.save(first | {"mine": "def twice():\n    return X * 2\n\nprint(twice())"})
    course.publish(FIRST | {"data": "points = [5]", "show": "print(points)"})
    assert course.run() == [[5], ..., [3, 3]]
    assert "unused" not in "".join(course.sources)


def test_where_a_name_has_changed_its_meaning_each_cell_keeps_its_own(course):
    first = FIRST | {"data": "X = {}\nfor key in 'ab':\n    X[key] = 1"}
    course.publish(first)
    course.save({"title": first["title"], "data": first["data"], "mine": "n = 7\nprint(len(X))"} | first)
    second = FIRST | {"data": "X = [5]\nn = 1", "show": "print(X * n)"}
    course.publish(second)
    assert course.run() == [2, [5], ...]


def test_data_that_an_instructor_put_in_still_reaches_the_slides(course):
    course.save({"title": FIRST["title"], "data": FIRST["data"], "mine": "X = ['mine']"} | FIRST)
    course.publish(FIRST | {"text": "It is four."})
    assert course.run() == [["mine"], ...]


def test_an_instructors_moved_hidden_and_deleted_slides_stay_so(course):
    title, data, text, _, task = course.cells
    task.metadata["slideshow"] = {"slide_type": "skip"}
    course.save([text, title, data, task])
    course.publish(FIRST | {"text": "It is four."})
    assert course.sources == ["It is four.", FIRST["title"], FIRST["data"], FIRST["task"]]
    assert course.cells[-1].metadata.slideshow.slide_type == "skip"


def test_an_editor_that_renews_the_ids_doubles_no_cell(course):
    cells = cells_of(FIRST | {"task": ANSWER})
    for number, cell in enumerate(cells):
        cell.id = f"other-{number}"
    course.save(cells)
    course.publish(FIRST | {"text": "It is four."})
    assert course.sources == list((FIRST | {"text": "It is four.", "task": ANSWER}).values())


def test_an_old_tab_that_saves_over_the_update_is_updated_again(course):
    course.save(FIRST | {"task": ANSWER})
    in_the_tab = course.path.read_bytes()
    course.publish(FIRST | {"text": "It is four."})
    course.path.write_bytes(in_the_tab)
    update(course.folder)
    assert course.sources[2::2] == ["It is four.", ANSWER] and course.backups == [in_the_tab]


@pytest.mark.parametrize(
    "content",
    [b"", b'{"cells": [', b"[]", b"{}", b"\xff\xfe", b'{"nbformat": 4, "metadata": {}, "cells": [{}]}'],
)
def test_a_file_that_is_no_notebook_is_set_aside(course, content):
    course.path.write_bytes(content)
    assert "1 unreadable and replaced" in update(course.folder)
    assert course.backups == [content] and course.sources == list(FIRST.values())


def test_a_full_disk_leaves_no_broken_file(course, monkeypatch):
    def full(_file):
        raise OSError(errno.ENOSPC, "No space left on device")

    course.save(FIRST | {"task": ANSWER})
    before = course.files
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        course.publish(FIRST | {"text": "It is four."})
    assert course.files == before
    course.path.unlink()
    with pytest.raises(OSError, match="No space"):
        update(course.folder)
    assert not course.files


def test_copy_missing_overwrites_nothing(course):
    course.path.write_text("my work")
    assert copy_missing(course.folder) == [] and course.path.read_text() == "my work"


def test_the_courses_own_notebooks_are_never_rewritten():
    assert "nothing to update" in update(originals())


editions = st.dictionaries(st.sampled_from("abcdef"), st.sampled_from(["one", "two", "three"]))


@given(editions, editions, editions)
def test_no_edit_of_either_side_is_lost(base, mine, new):
    base, mine, new = ({key: f"{key}_{text}" for key, text in side.items()} for side in (base, mine, new))
    cells = merged(cells_of(mine), fingerprints(cells_of(base)), cells_of(new))
    text = "\n".join(cell.source for cell in cells)
    for side in (mine, new):
        assert all(text.count(source) == 1 for key, source in side.items() if source != base.get(key))
    assert len({cell.id for cell in cells}) == len(cells)
