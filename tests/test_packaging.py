"""What is installed: the wheel, the conda environment, and the order of imports."""

import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from tests.refresh_notebooks import all_notebooks

ROOT = Path(__file__).parent.parent


def test_the_conda_environment_lists_the_same_packages_and_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["test"]
    environment = (ROOT / "environment.yml").read_text("utf-8").replace("matplotlib-base", "matplotlib")
    listed = re.findall(r"^ +- (?!python>)(\S+>=\S+)$", environment, re.MULTILINE)
    assert sorted(listed) == sorted(wanted)
    assert all(re.fullmatch(r"[\w-]+>=[\d.]+,<[\d.]+", requirement) for requirement in wanted)
    assert f"- python{project['requires-python']}" in environment


def test_the_wheel_carries_the_course_and_copies_it_out(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        archive.extractall(tmp_path / "installed")
    assert any(name.endswith("overrides.d/knn-course.json") for name in names)
    assert not [name for name in names if "checkpoint" in name or name.endswith(".pyc")]
    code = "from knnlib.course.copies.folder import *; copy_missing(Path('../mine')); print(originals())"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path / "installed", capture_output=True, text=True
    )
    assert Path(done.stdout.strip()).samefile(tmp_path / "installed" / "knnlib" / "notebooks"), done.stderr
    assert sorted(path.name for path in (tmp_path / "mine").rglob("*.ipynb")) == sorted(
        path.name for path in all_notebooks()
    )


def test_the_arithmetic_imports_no_drawing():
    code = (
        "import sys; from knnlib import KNNClassifier, loo_curve, nearest, read_table, run_study;"
        "print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
