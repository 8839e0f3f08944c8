"""Puts the course itself in the site, as a wheel. A page calls it knn_course.whl, and gets its real name."""

from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx

PLACEHOLDER = "knn_course.whl"


def build(app: Sphinx) -> None:
    builder = WheelBuilder(str(app.srcdir))
    list(builder.build(directory=str(app.outdir), versions=["standard"], clean=True))


def name_it(app: Sphinx, name: str, source: list[str]) -> None:
    if name == app.config.root_doc:
        [wheel] = Path(app.outdir).glob("*.whl")
        source[0] = source[0].replace(PLACEHOLDER, wheel.name)
        app.env.note_dependency(Path(app.srcdir, "pyproject.toml"))  # for the version in that name


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", build)
    app.connect("source-read", name_it)
