"""The lessons that came with the package, and how a copy records which edition it was made from.

The record is in the copy's own metadata. It therefore changes together with the cells, even when a browser
tab saves an older state over an updated file.
"""

import hashlib
import json
from pathlib import Path

RECORD = "knn_course_copy"  # the key in a notebook's metadata
FORMAT = 2


def originals() -> Path:
    """The folder of notebooks: inside the installed package, or beside it in a checkout."""
    package = Path(__file__).parents[2]
    return package / "notebooks" if (package / "notebooks").is_dir() else package.parent / "notebooks"


def notebooks_in(folder: Path) -> list[Path]:
    """The notebooks and lectures of a course folder, as paths within it."""
    found = [*folder.glob("*.ipynb"), *folder.glob("lectures/*.ipynb")]
    return sorted(path.relative_to(folder) for path in found if path.is_file())


def first_lesson() -> str:
    return notebooks_in(originals())[0].name


def edition(original: Path) -> str:
    return hashlib.sha256(original.read_bytes()).hexdigest()[:16]


def is_current(content: bytes, original: Path) -> bool:
    """Whether a copy was made from this edition, or by a later version of the course than this one."""
    try:
        notebook = json.loads(content)
        record, has_cells = notebook["metadata"][RECORD], isinstance(notebook["cells"], list)
        return record["format"] > FORMAT or (has_cells and record["edition"] == edition(original))
    except (ValueError, TypeError, KeyError):
        return False
