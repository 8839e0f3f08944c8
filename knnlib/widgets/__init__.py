"""The course's live pictures. Each function's arguments are the settings that its widget opens on."""

from importlib import import_module
from typing import Any

# Importing a folder binds its name here. Do that now and unbind it, so that the name gives the function.
import knnlib.widgets.explorer
import knnlib.widgets.own_data  # noqa: F401
from knnlib.lessons import topics

del globals()["explorer"], globals()["own_data"]

_HOMES = {
    "explorer": "knnlib.widgets.explorer.app",
    "own_data": "knnlib.widgets.own_data.app",
    "choice_of_k": "knnlib.widgets.own_data.choice",
} | {
    name: f"knnlib.lessons.{topic}.widgets"
    for topic in topics()
    for name in import_module(f"knnlib.lessons.{topic}").WIDGETS
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'knnlib.widgets' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
