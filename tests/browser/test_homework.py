"""A paper as a student uses it in JupyterLab, and worksheets as they print."""

import re

import pytest
from playwright.sync_api import expect

from knnlib.course.homework.marking import mark
from knnlib.course.homework.papers import assign
from knnlib.course.problems import TOPICS
from knnlib.course.problems.worksheet import worksheet
from tests.course.homework.simulated import answers_of, rows_of


def test_a_paper_shows_its_maps_and_is_marked_as_jupyterlab_saves_it(lab, tmp_path):
    (tmp_path / "ids.txt").write_text("007\n")
    week, paper = tmp_path / "week", lab.folder / "homework.ipynb"
    assign(tmp_path / "ids.txt", week, ["decision-map"])
    paper.write_bytes((week / "students/007.ipynb").read_bytes())
    with lab.open(paper.name, run=False) as notebook:
        page = notebook.page
        picture = page.locator(".jp-MarkdownOutput img")
        expect(picture).to_have_js_property("complete", True)
        assert picture.evaluate("(image) => image.naturalWidth") > 0
        page.locator(".cm-line", has_text="answer_1a =").click()
        page.keyboard.press("End")
        page.keyboard.press("Shift+Home")
        page.keyboard.insert_text(f"answer_1a = {answers_of(week, '007')['1a']}")
        notebook.command("notebook:run-all-cells")
        assert notebook.evaluate("print(len(answer_1a))") == "3"
        notebook.command("docmanager:save")
    assert "will be read as" in paper.read_text("utf-8")
    mark(week, paper)
    assert rows_of(week / "marks.csv")[1] == ["007", "1", "0", "1"]


@pytest.mark.parametrize("size", ["A4", "Letter"])
def test_a_worksheet_prints_on_as_many_pages_as_have_a_name_line_and_its_code(size, browser):
    twice_each = [topic for topic in TOPICS if topic != "choosing-k" for _ in range(2)]
    [(name, sheet), _] = worksheet(1, topics=twice_each).items()
    page = browser.new_page()
    page.set_content(sheet)
    pages = len(re.findall(rb"/Type /Page\b", page.pdf(format=size)))
    code = re.search("[0-9A-F]{8}", name)[0]
    assert pages == page.locator("article", has_text=re.compile(f"{code}.*Name:")).count() == 7
    page.close()
