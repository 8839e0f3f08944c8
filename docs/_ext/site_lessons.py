"""Gets notebooks ready for myst-nb: widgets recorded, pictures given their alt text, anchors translated."""

import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

import nbformat
from docutils import nodes
from myst_parser.mdit_to_docutils.base import default_slugify
from nbclient import NotebookClient
from nbformat import NotebookNode
from site_figures import RECORDED, RUN
from site_pictures import still
from site_questions import with_clickable_questions
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError
from sphinx.util import logging

import knnlib

HERE = Path(__file__).parent
_ALREADY_RUN = (
    '\n\n<p class="knn-note">On this site every cell has been run for you, and the pictures\' controls work. '
    f"To change the code or have an exercise checked, {RUN}.</p>"
)
_prepared: dict[str, str] = {}


def translate_anchors(markdown: str) -> str:
    """Jupyter calls a heading #Tie-rules; here it is #tie-rules."""
    anchor = r"(\]\((?:[^():\s]+\.ipynb)?#)([^)\s]+)"
    return re.sub(anchor, lambda match: match[1] + default_slugify(unquote(match[2])), markdown)


def record_widgets(path: Path, cells: list[NotebookNode], site: Path) -> None:
    """Run the code cells. Those that show a widget take the new outputs, and the rest keep the saved ones."""
    start = (
        f"import sys; sys.path.append({str(HERE)!r}); import site_figures; site_figures.record({str(site)!r})"
    )
    sources = [start, *(cell.source for cell in cells)]
    run = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # the lessons already run side by side
    with tempfile.TemporaryDirectory() as folder:
        NotebookClient(run, kernel_name="python3", allow_errors=True).execute(cwd=folder, env=one_thread)
    # An error in drawing a widget is only an output, and would not stop the client.
    for output in (output for cell in run.cells for output in cell.outputs):
        if output.output_type == "error":
            raise ExtensionError(f"{path.name} failed. {output.ename}: {output.evalue}")
    for cell, fresh in zip(cells, run.cells[1:], strict=True):
        if any(RECORDED in output.get("data", {}) for output in fresh.outputs):
            cell.outputs = fresh.outputs


def prepare(path: Path, site: Path) -> str:
    """The notebook as the site shows it."""
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    if with_widgets := [at for at, cell in enumerate(code) if "widgets." in cell.source]:
        record_widgets(path, code[: with_widgets[-1] + 1], site)
    for output in (output for cell in code for output in cell.outputs if "data" in output):
        if html := output.data.get(RECORDED) or still(output.data, output.metadata, site):
            output.data = {"text/html": html}
    notebook.cells = with_clickable_questions(notebook.cells)
    if code:
        notebook.cells[0].source += _ALREADY_RUN
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = translate_anchors(cell.source)
    notebook.metadata.language_info = {"name": "python"}
    logging.getLogger(__name__).info(f"prepared {path.name}")
    return nbformat.writes(notebook)


def prepare_changed(app: Sphinx, env: BuildEnvironment, changed: list[str]) -> None:
    names = [name for name in changed if env.doc2path(name).suffix == ".ipynb"]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        texts = pool.map(lambda name: prepare(Path(env.doc2path(name)), Path(app.outdir)), names)
        _prepared.update(zip(names, texts, strict=True))


def read(app: Sphinx, name: str, source: list[str]) -> None:
    if name not in _prepared:
        source[0] = translate_anchors(source[0])
        return
    source[0] = _prepared.pop(name)
    # Sphinx keeps a page until its notebook or one of these changes.
    for path in [*Path(knnlib.__file__).parent.rglob("*.py"), *HERE.glob("*.py"), *HERE.glob("*.json")]:
        app.env.note_dependency(path)


def index_by_number(app: Sphinx, page: nodes.document) -> None:
    """Let the search find a lesson by its number. It ignores numbers, except in index entries."""
    number = Path(app.env.docname).name.partition("_")[0]
    if number.isdigit():
        names = {f"{word}{digits}" for word in ("", "lesson ") for digits in (number, int(number))}
        page += addnodes.index(entries=[("single", name, "", "main", None) for name in sorted(names)])


def setup(app: Sphinx) -> None:
    app.connect("env-before-read-docs", prepare_changed)
    app.connect("source-read", read)
    app.connect("doctree-read", index_by_number)
