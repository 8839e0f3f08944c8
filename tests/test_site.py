"""The site's build, on a miniature course, and the API page."""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import knnlib
from knnlib.plots.figures import bundle, image_file, new_canvas
from tests.refresh_notebooks import METADATA

DOCS = Path(__file__).parent.parent / "docs"
needs_sphinx = pytest.mark.skipif(
    not (find_spec("myst_nb") or os.environ.get("CI")), reason="Needs Sphinx: pip install '.[site]'"
)


def build(docs, site, *options):
    command = [sys.executable, "-m", "sphinx", "-q", *options, docs, site]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def miniature(folder, **notebooks):
    """Build a course of just these notebooks, with warnings as errors."""
    shutil.copytree(DOCS, folder / "docs", ignore=shutil.ignore_patterns("*.md"))
    shutil.copytree(DOCS.parent / "knnlib", folder / "knnlib", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(DOCS.parent / name, folder)
    index = "# Home\n## Run the course\n<a href='../knn_course.whl'>wheel</a>\n\n"
    index += "```{toctree}\n:glob:\n../notebooks/*\n```\n"
    (folder / "docs/index.md").write_text(index)
    (folder / "notebooks").mkdir()
    for name, cells in notebooks.items():
        cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        nbformat.write(new_notebook(cells=cells, metadata=METADATA), folder / f"notebooks/{name}.ipynb")
    return build(folder / "docs", folder / "build/site", "-W")


def still(alt):
    canvas = new_canvas((40, 30), density=2)
    canvas.draw()
    data, metadata = bundle(image_file(canvas), alt, 40)
    return new_code_cell("pass", outputs=[new_output("display_data", data, metadata=metadata)])


WIDGETS = """
import ipywidgets
from knnlib.widgets.controls import menu, slider, steps
from knnlib.widgets.live import Live

def live(control):
    return Live(lambda figure: lambda n: f"<b>{1 / n:.1f}</b>", {"n": control}, size=(80, 60))

class App(ipywidgets.VBox):
    def _repr_mimebundle_(self, **options):
        return live(menu("n", 8, [8]))._repr_mimebundle_()
"""


@needs_sphinx
def test_a_sound_course_builds_without_a_warning(tmp_path):
    from bs4 import BeautifulSoup

    shown = ["steps('n', 1, {'one': 1, 'two': 2})", "slider('n', 0.2, 0.1, 0.3, 0.1)", "menu('n', 4, [4, 5])"]
    result = miniature(
        tmp_path,
        a=[
            "# A\nSee [there](b.ipynb#Tie-rules,-again) and [here](#Further-down): $\\sqrt 5$.",
            "## Further down",
            still('A "blank" <picture>'),
            new_code_cell(WIDGETS),
            *(new_code_cell(f"live({control})") for control in shown),
            new_code_cell("App()"),
            new_code_cell("ipywidgets.VBox([ipywidgets.FileUpload()])"),
            new_code_cell("print('fresh')", outputs=[new_output("stream", text="as saved")]),
        ],
        b=["# B\n## Tie rules, again"],
    )
    assert result.returncode == 0, result.stderr
    page = BeautifulSoup((tmp_path / "build/site/notebooks/a.html").read_bytes(), "html.parser").article
    assert page.find("a", string="there")["href"] == "b.html#tie-rules-again"
    assert page.find("a", string="here")["href"] == "#further-down"
    assert page.select_one("math msqrt").text.strip() == "5"
    assert [page.img[key] for key in ("alt", "width", "height")] == ['A "blank" <picture>', "40", "30"]
    assert [label.text.split() for label in page.select(".knn-slider")] == [["n", "one"], ["n", "0.2"]]
    assert [(tag["value"], tag["max"]) for tag in page.select("input")] == [("0", "1"), ("1", "2")]
    assert [(tag.text, tag.has_attr("selected")) for tag in page.select("option")] == [
        ("4", True),
        ("5", False),
    ]
    assert [tag.text for tag in page.select(".knn-caption")] == ["<b>1.0</b>", "<b>5.0</b>", "<b>0.2</b>"]
    frames = json.loads(page.select(".knn-figure script")[1].string)["frames"]
    assert [frame["caption"] for frame in frames.values()] == ["<b>10.0</b>", "<b>5.0</b>", "<b>3.3</b>"]
    notes = [note.text.split(".")[0] for note in page.select(".cell .knn-note")]
    assert notes == ["This cell opens an app"] * 2
    assert [picture["alt"] for picture in page.select("img")[-2:]] == ["<b>0.2</b>", "<b>0.1</b>"]
    assert page.select("img")[-1]["height"] == "60"  # without the note on how to run the cell
    assert page.select_one(".stream").text.strip() == "as saved"
    [wheel] = (tmp_path / "build/site").glob("*.whl")
    assert "knnlib/notebooks/a.ipynb" in ZipFile(wheel).namelist()


@needs_sphinx
def test_each_kind_of_fault_fails_the_build(tmp_path):
    raw = '<a href="gone.html">1</a> <a href="b.html#lost">2</a> <script src="https://example.org/x.js"></script>'
    text = "[3](b.ipynb#Nowhere) [4](c.ipynb) $\\nonsense$"
    result = miniature(tmp_path, a=["# A", raw, text, still("")], b=["# B"])
    assert result.returncode != 0
    for complaint in [
        "gone.html is not in the site",
        "b.html#lost names no anchor",
        "x.js is fetched from the network",
        "b.html#nowhere names no anchor",
        "c.ipynb is not in the site",
        "Cannot draw \\nonsense",
        "has no alt text",
    ]:
        assert complaint in result.stderr


@needs_sphinx
def test_a_frame_that_cannot_be_drawn_stops_the_build(tmp_path, monkeypatch):
    from sphinx.errors import ExtensionError

    monkeypatch.syspath_prepend(DOCS / "_ext")
    from site_lessons import record_widgets

    cell = new_code_cell(WIDGETS + "live(slider('n', 1, 0, 2))")
    with pytest.raises(ExtensionError, match=r"a\.ipynb failed.*At n = 0.*ZeroDivisionError"):
        record_widgets(Path("a.ipynb"), [cell], tmp_path)


@needs_sphinx
def test_a_page_or_site_that_is_too_heavy_is_a_fault(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(DOCS / "_ext")
    from site_links import overweight

    (tmp_path / "a.html").write_text('<img src="a.webp"><a href="b.whl">Only a click fetches this</a>')
    (tmp_path / "a.webp").write_bytes(bytes(1_900_000))
    (tmp_path / "b.whl").write_bytes(bytes(200_000))
    assert not list(overweight(tmp_path))
    os.truncate(tmp_path / "a.webp", 2_100_000)
    os.truncate(tmp_path / "b.whl", 99_000_000)
    page, whole = overweight(tmp_path)
    assert "a.html loads 2.1 MB" in page and "The site has 101 MB" in whole


def test_the_api_example_prints_what_it_shows():
    failed, attempted = doctest.testfile(str(DOCS / "api.md"), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_the_api_table_has_every_public_name():
    names = re.findall(r"^\| `(\w+)` \|", (DOCS / "api.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert sorted(names) == sorted(knnlib.__all__)
