"""Imports run one way, from the course down to the arithmetic."""

import ast
from pathlib import Path

import knnlib

PACKAGE = Path(knnlib.__file__).parent
LAYERS = [
    ["course"],
    ["lessons"],
    ["widgets", "exercises"],
    ["study"],
    ["tables", "plots"],
    ["datasets", "evaluation", "models", "explanation"],
    ["search", "neighbors", "voting", "scaling", "validation", "distances", "files"],
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
# The re-exports of the widgets, the checker's look-up by name, and curve.plot().
UPWARDS = {("widgets/__init__.py", "lessons"), ("exercises/lookup.py", "lessons"), ("evaluation.py", "plots")}
DRAWING = ("matplotlib", "ipywidgets", "knnlib.plots", "knnlib.widgets")


def imported(path):
    """The full name of everything that a file imports, at its top or inside a function."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            for alias in node.names:
                home = knnlib._HOMES.get(alias.name) if node.module == "knnlib" else None
                yield f"knnlib.{home}" if home else f"{node.module}.{alias.name}"


def test_no_part_imports_from_one_above_it():
    upwards = set()
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        name = path.relative_to(PACKAGE)
        parts = {module.split(".")[1] for module in imported(path) if module.startswith("knnlib.")}
        upwards |= {(name.as_posix(), p) for p in parts if DEPTH[p] < DEPTH[Path(name.parts[0]).stem]}
    assert upwards == UPWARDS


def test_a_lessons_facts_and_exercises_import_no_drawing():
    for path in [*PACKAGE.glob("lessons/*/facts.py"), *PACKAGE.glob("lessons/*/exercises.py")]:
        assert not [name for name in imported(path) if name.startswith(DRAWING) or ".widgets" in name], path
