"""Every widget of the course, each as a function that needs no arguments."""

import inspect
import pkgutil
from functools import partial
from importlib import import_module

from knnlib import datasets, widgets
from knnlib.widgets.live import Live

WIDGETS = {
    "explorer": widgets.explorer,
    "simple_explorer": partial(widgets.simple_explorer, *datasets.penguins(datasets.BILL)),
}
for found in pkgutil.iter_modules(widgets.__path__):
    if found.name.startswith("lesson_"):
        module = import_module(f"knnlib.widgets.{found.name}")
        for name, function in inspect.getmembers(module, inspect.isfunction):
            if function.__annotations__.get("return") is Live and not name.startswith("_"):
                WIDGETS[name] = function
