"""The course's live pictures. Each function's arguments are the settings that its widget opens on."""

import pkgutil
from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    homes = [module.name for module in pkgutil.iter_modules(__path__)]
    for home in homes:
        source = next(iter(__path__)) + f"/{home}.py"
        try:
            with open(source, encoding="utf-8") as file:
                if f"\ndef {name}(" in file.read():
                    return getattr(import_module(f"knnlib.widgets.{home}"), name)
        except FileNotFoundError:
            continue
    raise AttributeError(f"module 'knnlib.widgets' has no attribute {name!r}")
from knnlib.widgets.exploring.app import explorer  # noqa: E402, F401
