"""One folder for each lesson, named as its notebook is, without the number.

A folder holds facts.py (data and numbers), widgets.py and exercises.py, as far as it needs them. Its
__init__.py lists in WIDGETS the names that `knnlib.widgets` offers, so that they are found without drawing.
"""

import pkgutil


def topics() -> list[str]:
    """The names of the lessons' folders."""
    return [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]
