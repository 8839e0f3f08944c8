"""Any cell of a lesson can be run again at any later time, with the same result."""

import symtable
from collections import defaultdict
from copy import deepcopy

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager
from nbclient import NotebookClient

from tests.refresh_notebooks import NOTEBOOKS, WIDGET_VIEW

each_lesson = pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)


def code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def globals_read(scope):
    own = {name.get_name() for name in scope.get_symbols() if name.is_referenced() and name.is_global()}
    return own.union(*map(globals_read, scope.get_children()))


def shared_names_set_twice(sources):
    """The names that one cell takes from others, and that more than one cell sets."""
    setters, taken = defaultdict(int), set()
    for source in sources:
        scope = symtable.symtable(TransformerManager().transform_cell(source), "cell", "exec")
        own = {name.get_name() for name in scope.get_symbols() if name.is_assigned()}
        taken |= globals_read(scope) - own
        for name in own:
            setters[name] += 1
    return sorted(name for name in taken if setters[name] > 1)


def test_a_reused_name_is_found():
    cells = [
        "X = 1\nfor k in 'ab': k",
        "def show(y): return X, y",
        "X = 2\nfor k in 'cd': k",
        "y = 1",
        "y = 2",
    ]
    assert shared_names_set_twice(cells) == ["X"]


@each_lesson
def test_a_name_that_cells_share_is_set_in_one_cell(path):
    assert not shared_names_set_twice(cell.source for cell in code_cells(path))


def result(cell, timed):
    """What a cell shows. The pictures of a lesson that times things differ from run to run."""
    ignored = {WIDGET_VIEW, "image/png"} if timed else {WIDGET_VIEW}
    return [
        [output.get(part) for part in ("text", "evalue", "metadata")]
        + [value for kind, value in output.get("data", {}).items() if kind not in ignored]
        for output in cell.outputs
    ]


@each_lesson
def test_each_cell_gives_the_same_result_after_all_the_later_ones(path, tmp_path):
    first = code_cells(path)
    again = deepcopy(first)
    notebook = nbformat.v4.new_notebook()
    notebook.cells = first + again[::-1]
    options = {"kernel_name": "python3", "allow_errors": True, "coalesce_streams": True}
    NotebookClient(notebook, store_widget_state=False, **options).execute(cwd=tmp_path)
    timed = any("perf_counter" in cell.source or "timeit" in cell.source for cell in first)
    assert not [cell.source for cell in first if any(out.output_type == "error" for out in cell.outputs)]
    changed = [a.source for a, b in zip(first, again, strict=True) if result(a, timed) != result(b, timed)]
    assert not changed, "\n\n".join(changed)
