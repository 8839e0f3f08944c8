"""An IPython extension that does a lesson's slow imports as its kernel starts. It runs no cell's code."""

import gc
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name


def needs(source: str) -> list[str]:
    """The dotted names that this code takes from knnlib and scikit-learn; none if it is not a lesson's."""
    imports = re.findall(r"^from ((?:knnlib|sklearn)(?:\.\w+)*) import (.+)", source, re.MULTILINE)
    names = [f"{module}:{name.strip()}" for module, listed in imports for name in listed.split(",")]
    names += [f"knnlib.widgets:{name}" for name in re.findall(r"\bwidgets\.(\w+)", source)]
    return names if any(module.startswith("knnlib") for module, _ in imports) else []


def _rehearse() -> None:
    """Do once what is slow only the first time: a fit, counting threads, a picture and a control."""
    from knnlib import KNNClassifier, datasets
    from knnlib.search.threads import allowed_threads
    from knnlib.widgets.controls import tick
    from knnlib.widgets.painter import Painter

    KNNClassifier().fit(*datasets.six_points())
    allowed_threads()
    Painter(lambda figure: figure.subplots().set_title("k"), {}, (200, 200), 1).paint(hurry=False)
    tick("never shown")  # the browser finds it on connecting, and fetches the code of all the controls


def load_ipython_extension(_shell: object) -> None:
    try:
        cells = json.loads(Path(os.environ["JPY_SESSION_NAME"]).read_bytes())["cells"]
        names = needs("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"))
    except (KeyError, OSError, ValueError):
        return  # a console, or a notebook that is not saved yet
    for name in names:
        with suppress(Exception):  # the cell that needs it will say what is wrong
            resolve_name(name)
    if names:
        _rehearse()
        gc.collect()
        gc.freeze()  # later collections pass over the modules, where each would stall a frame for 0.1 s
