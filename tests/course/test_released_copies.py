"""A folder made by version 0.1.0, with every exercise answered, is updated and then runs whole.

The archive holds that version's notebooks, less their pictures, and its solutions.
"""

import json
import re
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from knnlib.course.copies import BACKUPS, originals, update

RELEASE = zipfile.ZipFile(Path(__file__).with_name("release-0.1.0.zip"))
NAMES = [name.removeprefix("notebooks/") for name in RELEASE.namelist() if name.endswith(".ipynb")]
ANSWERS = json.loads(RELEASE.read("answers.json"))
CHECK = re.compile(r'^check\("(\w+)"', re.MULTILINE)


def released(name):
    return nbformat.reads(RELEASE.read(f"notebooks/{name}").decode(), 4)


def worked_on(name):
    """With each answer typed in above its check, one import added, and a cell that uses the old imports."""
    notebook = released(name)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        cell.source = CHECK.sub(lambda call: f"{ANSWERS[call[1]]}\n{call[0]}", cell.source)
    imported = re.findall(r"^from \S+ import ([\w, ]+)", code[0].source, re.MULTILINE)
    code[0].source += "\nimport fractions"
    mine = f"assert all([fractions, {', '.join(imported)}])  # my own cell"
    notebook.cells.append(nbformat.v4.new_code_cell(mine))
    return notebook


def fill(folder, make):
    (folder / "lectures").mkdir()
    for name in NAMES:
        nbformat.write(make(name), folder / name)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.ipynb")}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("worked")
    fill(folder, worked_on)
    before = contents(folder)
    assert f"{len(NAMES)} updated with your work kept" in update(folder)
    assert sorted(contents(folder / BACKUPS).values()) == sorted(before.values())
    return folder


def test_untouched_copies_become_todays_lessons(tmp_path):
    fill(tmp_path, released)
    assert update(tmp_path).endswith(f"{len(NAMES)} updated.")
    for name in NAMES:
        assert nbformat.read(tmp_path / name, 4).cells == nbformat.read(originals() / name, 4).cells


def test_a_second_update_changes_nothing(folder):
    before = contents(folder)
    assert update(folder).endswith("all up to date.") and contents(folder) == before


@pytest.mark.parametrize("name", NAMES)
def test_every_cell_runs_and_every_answer_is_still_right(folder, name):
    notebook = nbformat.read(folder / name, 4)
    NotebookClient(notebook, kernel_name="python3", store_widget_state=False).execute(cwd=folder)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert any(cell.source.endswith("# my own cell") for cell in code)
    for exercise in CHECK.findall("\n".join(cell.source for cell in released(name).cells)):
        [cell] = [cell for cell in code if exercise in CHECK.findall(cell.source)]
        typed = [line for line in ANSWERS[exercise].splitlines() if not line.startswith("from knnlib.")]
        assert set(typed) <= set(cell.source.splitlines())  # all but the imports, which have moved
        assert f"{exercise}: correct" in cell.outputs[-1].data["text/plain"]


def test_a_renamed_lesson_keeps_its_text_and_gets_working_imports(tmp_path):
    old = released("08_bias_and_variance.ipynb")
    nbformat.write(old, tmp_path / "my notes.ipynb")
    update(tmp_path)
    new = nbformat.read(tmp_path / "my notes.ipynb", 4)
    assert new.cells[2:] == old.cells[2:]
    names = {}
    exec(new.cells[1].source, names)
    assert names["wave"](n=7)[1].shape == (7,)
    assert update(tmp_path).endswith("all up to date.")
