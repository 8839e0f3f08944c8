from pathlib import Path

import pytest

from knnlib import cli
from knnlib.course import FIRST_LESSON, copy_missing, originals
from tests.refresh_notebooks import all_notebooks


def test_copying_adds_what_is_missing_and_keeps_the_learners_work(tmp_path):
    assert len(copy_missing(tmp_path)) == len(all_notebooks())
    (tmp_path / FIRST_LESSON).write_text("my work")
    (tmp_path / "01_distances.ipynb").rename(tmp_path / "broken.ipynb")
    assert copy_missing(tmp_path) == [tmp_path / "01_distances.ipynb"]
    assert (tmp_path / FIRST_LESSON).read_text() == "my work"
    assert (tmp_path / "01_distances.ipynb").read_bytes() == (originals() / "01_distances.ipynb").read_bytes()


@pytest.mark.parametrize(
    ("line", "folder", "options"),
    [
        ("", "my-knn-course", ""),
        ("mine --port 9000", "mine", "--port 9000"),
        ("--port 9000", "my-knn-course", "--port 9000"),
        ("--port=9000 mine", "mine", "--port=9000"),
        ("--no-browser mine --ip ::1", "mine", "--no-browser --ip ::1"),
    ],
)
def test_the_folder_is_told_from_the_options(line, folder, options):
    assert cli.split_folder(line.split(), ["no-browser"]) == (Path.cwd() / folder, options.split())


def test_started_inside_the_course_it_makes_no_second_copy(tmp_path, monkeypatch):
    (tmp_path / FIRST_LESSON).touch()
    monkeypatch.chdir(tmp_path)
    assert cli.split_folder([], [])[0] == tmp_path


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(SystemExit, match="taken.* is a file"):
        cli.main([str(tmp_path / "taken")])


def test_a_worksheet_never_replaces_an_edited_one(tmp_path):
    command = ["worksheet", "--seed", "7", "--out", str(tmp_path)]
    cli.main(command)
    cli.main(command)
    key, sheet = sorted(tmp_path.iterdir())
    assert "Answer key" in key.read_text("utf-8") and "Answer key" not in sheet.read_text("utf-8")
    sheet.write_text("edited")
    with pytest.raises(SystemExit, match="exists and differs"):
        cli.main(command)
    assert sheet.read_text() == "edited"
