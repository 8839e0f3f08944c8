import os
import queue
from importlib.metadata import version
from pathlib import Path

import pytest

from knnlib.course import cli
from knnlib.course.copies import first_lesson
from knnlib.course.server import launch_options
from knnlib.course.slides import Slides
from tests.refresh_notebooks import NOTEBOOKS, all_notebooks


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
    (tmp_path / first_lesson()).touch()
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


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("presnt", "present"), ("Update", "update"), ("worksheets", "worksheet"), ("help", "--help")],
)
def test_a_mistyped_verb_does_not_become_a_folder(typed, meant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=f"Did you mean `{meant}`"):
        cli.main([typed, "1"])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("line", ["", "mine", "knn --port 9000", "./presnt", "--no-browser", "presents"])
def test_without_a_verb_it_opens_the_course(line, tmp_path, monkeypatch):
    (tmp_path / "presents").mkdir()
    monkeypatch.chdir(tmp_path)
    assert cli.with_verb(line.split(), cli.command_line()[1]) == ["open", *line.split()]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("--version", f"knn-course {version('knn-course')}"),
        ("-h", "update"),
        ("mine --help", "JupyterLab options"),
    ],
)
def test_version_and_help_copy_nothing(line, said, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="0"):
        cli.main(line.split())
    assert said in capsys.readouterr().out
    assert not list(tmp_path.iterdir())


def test_update_fills_the_folder_and_says_so_in_one_line(tmp_path, capsys):
    cli.main(["update", str(tmp_path)])
    assert capsys.readouterr().out == f"Your lessons are in {tmp_path}: {len(all_notebooks())} added.\n"


def test_the_hub_script_has_the_options_that_knn_course_starts_with(monkeypatch):
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    manual = (NOTEBOOKS.parent / "docs" / "instructors.md").read_text(encoding="utf-8")
    script = manual.partition("exec jupyterhub-singleuser")[2].partition("```")[0]
    assert [word for word in script.split() if word.startswith("--")] == launch_options()
