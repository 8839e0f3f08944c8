"""Reading a typed answer from a cell's text. The student's `check_form` and the marking share this reader."""

import ast
import linecache
import re
import sys
import textwrap
import warnings
from contextlib import suppress
from typing import Any

from knnlib.course.problems.problem import NUMBER, SHARE
from knnlib.exercises.feedback import UNFINISHED
from knnlib.exercises.values import as_meant, leaves, plain, show

LONGEST_ANSWER, MOST_LINES = 2_000, 30  # characters and lines of one answer
LARGEST_NUMBER = 1e100
LARGEST_SHARE = 2  # anything above it is a percentage
_ASSIGNMENT = re.compile(r"^[ \t]*(answer_\d+[a-z])[ \t]*=(?!=)", re.MULTILINE)
_NOT_PLAIN = (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError, MemoryError)


class _Fractions(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, ast.Div):
            return ast.Constant(ast.literal_eval(node.left) / ast.literal_eval(node.right))
        return node


def _parsed(text: str) -> ast.Expression:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text, mode="eval")


def typed_answers(sources: list[str]) -> dict[str, str]:
    """The text after each `answer_1a =` in some cells. The last one counts, unless it is still blank."""
    found: dict[str, str] = {}
    assignments = [(source, match) for source in sources for match in _ASSIGNMENT.finditer(source)]
    for source, match in assignments:
        text = _expression(source[match.end() : match.end() + LONGEST_ANSWER].lstrip(" \t"))
        if match[1] not in found or not is_blank(text):
            found[match[1]] = text
    return found


def _expression(rest: str) -> str:
    """As many lines as make one expression, or else the first line alone."""
    lines = rest.split("\n")[:MOST_LINES]
    for count in range(1, len(lines) + 1) if rest.startswith(tuple("[{(")) else [1]:
        with suppress(*_NOT_PLAIN):
            text = "\n".join(lines[:count])
            return ast.get_source_segment(text, _parsed(text).body) or text
    return lines[0].strip()


def value_of(text: str) -> Any:
    """The plain value that `text` spells out, where 3/4 counts as plain; or None. Nothing is run."""
    try:
        return plain(ast.literal_eval(_Fractions().visit(_parsed(text))))
    except _NOT_PLAIN:
        return None


def is_blank(text: str) -> bool:
    """Whether nothing has been filled in."""
    entries = leaves(value_of(text))
    return not text or (bool(entries) and all(entry is ... for entry in entries))


def in_form(value: Any, form: Any) -> Any:
    """`value` as it was meant, or None if it does not have this form. A `...` may stand for any entry."""
    if value is ... and isinstance(form, str):
        return value
    if form in (NUMBER, SHARE):
        number = as_meant(value, 0.5)
        if type(number) not in (int, float) or not abs(number) < LARGEST_NUMBER:
            return None
        return number / 100 if form == SHARE and number > LARGEST_SHARE else number
    if isinstance(form, str):
        choices = {choice.casefold(): choice for choice in form.split(" or ")}
        return choices.get(str(as_meant(value, "")).strip().casefold())
    # To `as_meant`, a list of single letters says that "AB" is two entries.
    value = as_meant(value, [part.split(" or ")[0] for part in form] if isinstance(form, list) else form)
    if type(value) is not type(form) or len(value) != len(form):
        return None
    if isinstance(form, list):
        entries: Any = [in_form(entry, part) for entry, part in zip(value, form, strict=True)]
    else:
        entries = {key: in_form(value.get(key), part) for key, part in form.items()}
    return None if None in leaves(entries) else entries


def wanted(form: Any) -> str:
    """A form in words."""
    if isinstance(form, list):
        return f"a list of {len(form)} entries in square brackets, each {wanted(form[0])}"
    if isinstance(form, dict):
        return "a dict with " + "; ".join(f'"{key}": {wanted(part)}' for key, part in form.items())
    return "a number such as 3 or 0.75" if form in (NUMBER, SHARE) else f"{form}, in quotes"


def check_form(name: str, form: Any) -> None:
    """Say whether the answer typed in this cell can be marked. It does not know what the right answer is."""
    # The marking sees the cell's text and not its variables, so this must too.
    cell = "".join(linecache.getlines(sys._getframe(1).f_code.co_filename))
    text = typed_answers([cell]).get(name)
    if text is None:
        message = f"not found. Keep the line that begins `{name} =` in this cell."
    elif is_blank(text):
        message = "not answered yet."
    elif value_of(text) is None:
        message = "cannot be marked. Type the result itself, not a variable or a calculation."
    elif (value := in_form(value_of(text), form)) is None:
        message = f"cannot be marked. It should be {wanted(form)}."
    elif ... in leaves(value):
        message = UNFINISHED
    else:
        message = f"will be read as {show(value)}. Only its form has been checked."
    print(textwrap.fill(f"{name}: {message}", width=88))
