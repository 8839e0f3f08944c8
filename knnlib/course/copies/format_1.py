"""Copies made by version 0.1.0. They record no base, and they import from modules that have since moved."""

import json
import re
from pathlib import Path
from typing import Any

_OLD_MODULE = r"knnlib\.(?:widgets\.lesson_\d\d|exercises\.lesson_\d\d|plots\.results)"
_OLD_IMPORT = re.compile(rf"^( *)from {_OLD_MODULE} import (\w+(?: as \w+)?(?:, *\w+(?: as \w+)?)*)", re.M)
_NEW_HOMES = {
    "wave": "knnlib.datasets",
    "true_curve": "knnlib.datasets",
    "wavy_classes": "knnlib.datasets",
    "connections": "knnlib.datasets",
    "confusion": "knnlib.plots",
    "gallery": "knnlib.plots",
    "traffic": "knnlib.plots",
    "mystery_maps": "knnlib.lessons.bias_and_variance.facts",
    "mystery_rows": "knnlib.lessons.bias_and_variance.facts",
    "error_parts": "knnlib.lessons.bias_and_variance.facts",
    "JUNK": "knnlib.lessons.many_dimensions.facts",
    "junk_scores": "knnlib.lessons.many_dimensions.facts",
    "rival_models": "knnlib.lessons.review.facts",
}


def base(name: Path) -> dict[str, str]:
    """The fingerprints of the cells that this notebook had in that version."""
    return json.loads(Path(__file__).with_suffix(".json").read_bytes()).get(name.as_posix(), {})


def has_old_imports(content: bytes) -> bool:
    """A quick look at a file, which saves parsing the notebooks that need nothing."""
    return bool(re.search(_OLD_MODULE.encode(), content))


def move_imports(cells: list[Any]) -> bool:
    """Make the cells import each name from its new home. Did any change?"""
    before = [cell.source for cell in cells]
    for cell in cells:
        if cell.cell_type == "code":
            cell.source = _OLD_IMPORT.sub(_new_imports, cell.source)
    return [cell.source for cell in cells] != before


def _new_imports(old: re.Match[str]) -> str:
    indent, imported = old[1], [part.strip() for part in old[2].split(",")]
    homes = [_NEW_HOMES.get(part.split()[0]) for part in imported]
    if not all(homes):
        return old[0]
    return "\n".join(f"{indent}from {home} import {part}" for home, part in zip(homes, imported, strict=True))
