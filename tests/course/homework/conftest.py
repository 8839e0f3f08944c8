import shutil

import pytest

from knnlib.course.homework.papers import assign
from tests.course.homework.simulated import canvas_roster, ids


@pytest.fixture(scope="session")
def _set_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("knnlib.course.homework.papers.token_hex", lambda: "a fixed secret")
        assign(canvas_roster(folder / "roster.csv", ids(14)), folder / "week2")
    return folder


@pytest.fixture
def week(_set_once, tmp_path):
    """Papers on every topic for 14 simulated students, with roster.csv beside their folder."""
    shutil.copytree(_set_once, tmp_path, dirs_exist_ok=True)
    return tmp_path / "week2"
