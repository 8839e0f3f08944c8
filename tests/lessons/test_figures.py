"""Every figure in a lesson's prose is tied to code, so that changing it fails a test.

A figure is a decimal, a percentage, a whole number above 10, or either half of "3 of 5". It must be

- written in or printed by the code cell just above or just below it (or in the exercise checked there), or
- part of a phrase that `claims()` in the lesson's test file yields, such as f"falls to {score:.0%}".

A claimed phrase must be in the prose, so it ties small whole numbers and words too.
"""

import ast
import re
from decimal import Decimal
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest

from knnlib import lessons
from tests.refresh_notebooks import NOTEBOOKS, pictures

NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?%?")
COUNT = re.compile(r"\d+ (?:out )?of (?:the )?\d+")
LARGEST_PLAIN_NUMBER = 10
NOT_FIGURES = re.compile(
    r"""^\#.*                                   # a heading
    | \[\d\d\b[^\]]*  | \]\([^)]*\)            # a lesson's title, a link's target
    | [Ll]essons?\ \d\d(?:(?:,|\ and|\ to|\ or)\ \d\d)*
    | \d+(?:\ to\ \d+)?\ minutes
    | 95%\ interval
    | \b(?:18|19|20)\d\d\b                      # a year
    | \b[Ss]lide\b[^.?\n]*?\bto\ [\d,]+         # how far to move a slider
    """,
    re.MULTILINE | re.VERBOSE,
)
PATHS = [*sorted(NOTEBOOKS.glob("[0-9]*.ipynb")), NOTEBOOKS / "explorer.ipynb"]


def value(written):
    number = Decimal(written.replace(",", "").removesuffix("%"))
    return number / 100 if written.endswith("%") else number


def within(match, others):
    return any(other.start() <= match.start() and match.end() <= other.end() for other in others)


def figures(text):
    skipped, counts = list(NOT_FIGURES.finditer(text)), list(COUNT.finditer(text))
    for number in NUMBER.finditer(text):
        plain = number[0].isdigit() and int(number[0]) <= LARGEST_PLAIN_NUMBER
        if not within(number, skipped) and (not plain or within(number, counts)):
            yield number


def occurrences(phrase, text):
    """Where the phrase stands, but not as a part of longer numbers."""
    return list(re.finditer(rf"(?<!\d)(?<!\d[.,]){re.escape(phrase)}(?![.,]?\d)", text))


def exercise_sources(topic):
    """The text of each exercise's definition, by its name."""
    file = Path(lessons.__file__).parent / topic / "exercises.py"
    tree = ast.parse(file.read_text("utf-8") if file.exists() else "")
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args]
    return {call.args[0].value: ast.unparse(call) for call in calls if isinstance(call.args[0], ast.Constant)}


def numbers_in_cell(cell, exercises):
    texts = [cell.source, *(output.metadata["image/png"]["alt"] for output in pictures(cell))]
    texts += [output.get("text") or output.data.get("text/plain", "") for output in cell.outputs]
    texts += [exercises.get(name, "") for name in re.findall(r'check\("(\w+)"', cell.source)]
    plain = re.sub(r"(?<=\d)_(?=\d)|\\n", lambda found: "" if found[0] == "_" else " ", "\n".join(texts))
    return {value(written) for written in NUMBER.findall(plain)}


@cache
def read(path):
    """The lesson's claimed phrases, and each text cell with the numbers in the code on either side of it."""
    topic = path.stem.lstrip("0123456789_")
    name = f"tests.lessons.test_{topic}"
    phrases = list(getattr(import_module(name), "claims", list)()) if find_spec(name) else []
    cells, exercises = nbformat.read(path, as_version=4).cells, exercise_sources(topic)
    code = {i: numbers_in_cell(cell, exercises) for i, cell in enumerate(cells) if cell.cell_type == "code"}
    passages = []
    for place, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            beside = [i for i in code if i < place][-1:] + [i for i in code if i > place][:1]
            passages.append((cell.source, set().union(*(code[i] for i in beside))))
    return phrases, passages


def faults(phrases, passages):
    for phrase in phrases:
        if NUMBER.fullmatch(phrase.strip()):
            yield f"The claim {phrase!r} needs some of the words around it."
        elif not any(occurrences(phrase, text) for text, _ in passages):
            yield f"The prose does not say {phrase!r}."
    for text, nearby in passages:
        claimed = [found for phrase in phrases for found in occurrences(phrase, text)]
        for figure in figures(text):
            if value(figure[0]) not in nearby and not within(figure, claimed):
                yield f"Nothing backs {in_context(figure)}."


def in_context(figure):
    return f"{figure[0]} in {figure.string[max(0, figure.start() - 35) : figure.end() + 25]!r}"


def near_misses(written):
    """The figure with its last digit one lower and one higher."""
    number = Decimal(written.replace(",", "").removesuffix("%"))
    step = Decimal(1).scaleb(number.as_tuple().exponent)
    form = ("{:,f}" if "," in written else "{:f}") + ("%" if written.endswith("%") else "")
    return [form.format(other) for other in (number - step, number + step) if other >= 0]


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_each_figure_is_backed(path):
    found = list(faults(*read(path)))
    assert not found, "\n".join(found)


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_changed_figure_fails(path):
    phrases, passages = read(path)
    unnoticed = []
    for text, nearby in passages:
        own = [phrase for phrase in phrases if occurrences(phrase, text)]
        for figure in figures(text):
            for other in near_misses(figure[0]):
                changed = text[: figure.start()] + other + text[figure.end() :]
                if not any(faults(own, [(changed, nearby)])):
                    unnoticed.append(f"{other} would pass for {in_context(figure)}: claim the phrase.")
    assert not unnoticed, "\n".join(unnoticed)
