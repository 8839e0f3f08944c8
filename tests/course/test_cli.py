import os
import queue
from pathlib import Path

import pytest

from knnlib.course import cli
from knnlib.course.copies import FIRST_LESSON, copy_missing, originals
from knnlib.course.slides import Slides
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
    with pytest.raises(SystemExit, match=r"taken.* is a file"):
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


@pytest.mark.parametrize("line", ["present", "present 4", "present mine 1", "present *"])
def test_present_names_the_lectures_and_copies_nothing(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="choose one of 1, 2, 3"):
        cli.main(line.split())
    assert not list(tmp_path.iterdir())


def test_present_opens_the_instructors_copy_on_localhost_with_a_fresh_token(tmp_path, monkeypatch):
    opened = queue.Queue()
    monkeypatch.delenv("JUPYTER_TOKEN", raising=False)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr(Slides, "listen", Slides.launch_browser)
    cli.main(["present", "2", str(tmp_path), f"--Voila.connection_dir_root={tmp_path}"])
    server = Slides.instance()
    Slides.clear_instance()
    token, page = server.identity_provider.token, Path(server.connection_dir, "open.html")
    assert Path(server.notebook_path) == tmp_path / "lectures" / "2_choosing_k.ipynb"
    assert server.ip == "localhost" and len(token) >= 32
    assert opened.get(timeout=30) == page.as_uri()
    assert f"url=http://localhost:8866/?token={token}" in page.read_text()
    assert os.name == "nt" or page.parent.stat().st_mode & 0o077 == 0
