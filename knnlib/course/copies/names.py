"""Which names a cell defines and which it needs, found without running it."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from functools import cache
from symtable import SymbolTable, symtable
from typing import NamedTuple

from nbformat import NotebookNode as Cell

_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)
_FILLS = re.compile(r"^\s*(\w+)(?:\[.*\] [-+]?= |\.(?:append|fit)\()", re.MULTILINE)  # as in scores[k] = 1


class Statement(NamedTuple):
    text: str
    defines: set[str]
    reads: set[str]


def _statements(cells: list[Cell]) -> list[Statement]:
    return [statement for cell in cells if cell.cell_type == "code" for statement in _parsed(cell.source)]


@cache
def _parsed(source: str) -> list[Statement]:
    """The top-level statements; none if the source is not valid Python."""
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return [_statement(text) for node in ast.parse(_MAGIC.sub("", source)).body for text in _texts(node)]
    return []


def _texts(node: ast.stmt) -> Iterator[str]:
    """A statement's text. An import of several names becomes one statement for each."""
    if not isinstance(node, ast.Import | ast.ImportFrom):
        yield ast.unparse(node)
        return
    for name in node.names:
        single = copy(node)
        single.names = [name]
        yield ast.unparse(single)


def _statement(text: str) -> Statement:
    table = symtable(text, "<cell>", "exec")
    defines = {name.get_name() for name in table.get_symbols() if name.is_assigned() or name.is_imported()}
    reads = _globals_read(table)
    return Statement(text, defines | (set(_FILLS.findall(text)) & reads), reads)


def _globals_read(table: SymbolTable) -> set[str]:
    own = {name.get_name() for name in table.get_symbols() if name.is_global() and name.is_referenced()}
    return own.union(*map(_globals_read, table.get_children()))


def defines_names(cell: Cell) -> bool:
    return any(statement.defines for statement in _statements([cell]))


def _meanings(cells: list[Cell]) -> dict[str, int]:
    """For each name, a number that stands for all the code that went into it."""
    meanings: dict[str, int] = {}
    for text, defines, reads in _statements(cells):
        meanings |= dict.fromkeys(defines, hash((text, *map(meanings.get, sorted(reads)))))
    return meanings


def lines_needed(cell: Cell, written_after: list[Cell], now_after: list[Cell]) -> list[str]:
    """The statements that give a cell's names the meanings that they had when it was written."""
    unchanged = {name for name, _ in _meanings(written_after).items() & _meanings(now_after).items()}
    missing: set[str] = set()
    for statement in reversed(_statements([cell])):
        missing = ((missing - statement.defines) | statement.reads) - unchanged
    lines: list[str] = []
    for statement in reversed(_statements(written_after)):
        if statement.defines & missing:
            lines.insert(0, statement.text)
            missing = ((missing - statement.defines) | statement.reads) - unchanged
    return lines
