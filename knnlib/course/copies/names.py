"""Which names a cell defines and which it needs, found without running it."""

import ast
import re
import warnings
from contextlib import suppress
from symtable import SymbolTable, symtable
from typing import NamedTuple

from nbformat import NotebookNode as Cell

_MAGIC = re.compile(r"^[%!].*", re.MULTILINE)


class Statement(NamedTuple):
    text: str
    defines: set[str]
    reads: set[str]


def statements(cell: Cell) -> list[Statement]:
    """A cell's top-level statements; none if it is not valid Python."""
    if cell.cell_type != "code":
        return []
    source = _MAGIC.sub("", cell.source)
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return [_statement(ast.unparse(node)) for node in ast.parse(source).body]
    return []


def _statement(text: str) -> Statement:
    table = symtable(text, "<cell>", "exec")
    defines = {name.get_name() for name in table.get_symbols() if name.is_assigned() or name.is_imported()}
    return Statement(text, defines, _globals_read(table))


def _globals_read(table: SymbolTable) -> set[str]:
    own = {name.get_name() for name in table.get_symbols() if name.is_global() and name.is_referenced()}
    return own.union(*map(_globals_read, table.get_children()))


def defined(cell: Cell) -> set[str]:
    return {name for statement in statements(cell) for name in statement.defines}


def lines_needed(cell: Cell, earlier: list[Cell], known: set[str]) -> list[str]:
    """The statements of `earlier` cells without which `cell` cannot run, if only `known` names exist."""
    missing: set[str] = set()
    for statement in reversed(statements(cell)):
        missing = (missing | statement.reads) - statement.defines - known
    lines: list[str] = []
    for statement in reversed([statement for other in earlier for statement in statements(other)]):
        if statement.defines & missing:
            lines.insert(0, statement.text)
            missing = ((missing - statement.defines) | statement.reads) - known
    return lines
