"""Re-execute notebooks and save them in their committed form.

Usage: python -m tests.refresh_notebooks [--redraw] [NOTEBOOK ...]
"""

import argparse
import hashlib
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
KEPT_CELL_METADATA = {"slideshow", "tags"}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def all_notebooks():
    return sorted([*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("lectures/*.ipynb")])


def pictures(cell):
    return [output for output in cell.outputs if "image/png" in output.get("data", {})]


def normalise(cell, old_pictures):
    """Drop what needs a kernel. Keep an old picture if its source and its alt text are the same."""
    digest = hashlib.sha256(cell.source.encode()).hexdigest()[:8]
    for output in cell.outputs:
        output.get("data", {}).pop(WIDGET_VIEW, None)
    for output in pictures(cell):
        output.metadata["drawn_from"] = digest
    for new, old in zip(pictures(cell), old_pictures, strict=False):
        if new.metadata == old.metadata:
            new.data["image/png"] = old.data["image/png"]


def refresh(path, redraw=False):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    old_pictures = [[] if redraw else pictures(cell) for cell in code]
    with tempfile.TemporaryDirectory() as folder:
        options = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
        NotebookClient(notebook, kernel_name="python3", **options).execute(cwd=folder)
    for cell, old in zip(code, old_pictures, strict=True):
        normalise(cell, old)
    for cell in notebook.cells:
        cell.metadata = {key: value for key, value in cell.metadata.items() if key in KEPT_CELL_METADATA}
    notebook.metadata = METADATA
    path.write_text(nbformat.writes(nbformat.from_dict(notebook)) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all of them")
    parser.add_argument("--redraw", action="store_true", help="also replace the pictures of unchanged cells")
    arguments = parser.parse_args()
    for notebook_path in arguments.notebooks or all_notebooks():
        refresh(notebook_path, arguments.redraw)
        print(f"refreshed {notebook_path.name}")
