"""The form of the committed notebooks. nbval checks what they print."""

import re

import nbformat
import pytest

from tests.refresh_notebooks import METADATA, NOTEBOOKS, WIDGET_VIEW, all_notebooks, pictures

NUMBERED = sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))
LESSONS = [path for path in NUMBERED if not path.stem.endswith("_project")]
GLOSSARY = NOTEBOOKS / "glossary.ipynb"


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


def prose(path):
    return "\n\n".join(cell.source for cell in cells(path, "markdown"))


def printed(path):
    outputs = [output for cell in cells(path, "code") for output in cell.outputs]
    return "\n".join(output.get("text") or output.data.get("text/plain", "") for output in outputs)


@each(all_notebooks())
def test_saved_executed_and_normalised(path):
    assert nbformat.read(path, as_version=4).metadata == METADATA
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        assert "nbval" not in f"{cell.source}{cell.metadata}".lower() and "noqa" not in cell.source
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert WIDGET_VIEW not in output.get("data", {})
        for output in pictures(cell):
            assert len(output.metadata["image/png"]["alt"]) > 20
    assert not re.search(r"site-packages|/(tmp|home|root|Users)/|[A-Z]:\\", printed(path))


@each(LESSONS)
def test_a_lesson_has_its_parts(path):
    text = prose(path)
    assert text.startswith("# ") and re.search(r"\d+ minutes", text)
    assert "[glossary](" in text
    assert any("widgets." in cell.source and pictures(cell) for cell in cells(path, "code"))
    assert "<details>" in text and "## Takeaways" in text


@each(all_notebooks())
def test_links_lead_somewhere(path):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(path)):
        other = path.parent / target if target else path
        assert other.exists(), target
        if heading:
            headings = re.findall(r"^#+ (.+)$", prose(other), re.MULTILINE)
            assert heading in [title.replace(" ", "-") for title in headings]


@each(NUMBERED)
def test_words_in_bold_are_in_the_glossary(path):
    glossary = " ".join(re.findall(r"\*\*(.+?)\*\*", prose(GLOSSARY))).lower()
    text = prose(path).partition("## Exercises")[0]
    within_sentences = re.findall(r"(?<=\w )\*\*([\w%][\w% -]{2,})\*\*", text)
    assert within_sentences or path.stem.endswith(("_review", "_project"))
    assert not [term for term in within_sentences if term.lower().removesuffix("s") not in glossary]


def test_the_glossary_has_each_term_once():
    terms = re.findall(r"^\| \*\*(.+?)\*\*", prose(GLOSSARY), re.MULTILINE)
    assert terms and len(terms) == len(set(terms))
