"""Checks the finished pages, so that links written as raw HTML and those of the theme count too."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from sphinx.application import Sphinx
from sphinx.util import logging


def faults(site: Path) -> Iterator[str]:
    """Each dead link or anchor, picture without alt text, and file that a page would fetch from elsewhere."""
    site = site.resolve()
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in sorted(site.rglob("*.html"))}
    anchors = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        name = path.relative_to(site).as_posix()
        for tag in page.select("[href], [src]"):
            address = str(tag.get("href", tag.get("src")))
            url = urlsplit(address)
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if tag.name == "img" and not tag.get("alt"):
                yield f"{name}: {address} has no alt text"
            if url.scheme or url.netloc:
                if tag.name != "a" and url.scheme != "data":
                    yield f"{name}: {address} is fetched from the network"
            elif not (target.is_file() and target.is_relative_to(site)):
                yield f"{name}: {address} is not in the site"
            elif url.fragment and target in anchors and unquote(url.fragment) not in anchors[target]:
                yield f"{name}: {address} names no anchor"


def check(app: Sphinx, error: Exception | None) -> None:
    if not error:
        for fault in faults(Path(app.outdir)):
            logging.getLogger(__name__).warning(fault)


def setup(app: Sphinx) -> None:
    app.connect("build-finished", check, priority=900)  # after other extensions have written their files
