"""The helper behind the k-nearest-neighbours course.

Each name is imported on first use, so that the arithmetic never pays for matplotlib or ipywidgets.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from knnlib import datasets, plots, widgets
    from knnlib.course.problems import practice
    from knnlib.evaluation import loo_curve
    from knnlib.exercises import check
    from knnlib.lessons.search_by_meaning.embedding import embed
    from knnlib.models import KNNClassifier, KNNRegressor
    from knnlib.neighbors import nearest
    from knnlib.study import run_study
    from knnlib.tables import read_table

__all__ = [
    "KNNClassifier",
    "KNNRegressor",
    "check",
    "datasets",
    "embed",
    "loo_curve",
    "nearest",
    "plots",
    "practice",
    "read_table",
    "run_study",
    "widgets",
]

_HOMES = {
    "KNNClassifier": "models",
    "KNNRegressor": "models",
    "check": "exercises",
    "embed": "lessons.search_by_meaning.embedding",
    "loo_curve": "evaluation",
    "nearest": "neighbors",
    "practice": "course.problems",
    "read_table": "tables",
    "run_study": "study",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"knnlib.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"knnlib.{name}")
    raise AttributeError(f"module 'knnlib' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
