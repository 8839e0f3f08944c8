"""The pages that the command writes. Whatever goes into one stays text, unless it is marked `safe`."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_PAGES = Environment(loader=PackageLoader("knnlib.course"), autoescape=True, undefined=StrictUndefined)


def render(page: str, **values: Any) -> str:
    """The HTML of one of this folder's templates."""
    return _PAGES.get_template(f"{page}.html.j2").render(values)
