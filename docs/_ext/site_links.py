"""Checks the finished pages, so that links written as raw HTML and those of the theme count too."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from site_pictures import FOLDER
from sphinx.application import Sphinx
from sphinx.util import logging

MOST_MB_A_PAGE, MOST_MB = 2, 100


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


def _megabytes(files: set[Path]) -> float:
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6


def overweight(site: Path) -> Iterator[str]:
    """Each page that loads too much when it is read to its end, and the site if it is too large."""
    for path in sorted(site.rglob("*.html")):
        tags = BeautifulSoup(path.read_bytes(), "html.parser").select("link[href], [src]")
        loaded = [
            tag.get("src") or tag["href"] for tag in tags if tag.get("src") or "stylesheet" in tag["rel"]
        ]
        size = _megabytes({path, *(path.parent / urlsplit(str(address)).path for address in loaded)})
        if size > MOST_MB_A_PAGE:
            yield f"{path.name} loads {size:.1f} MB; the limit is {MOST_MB_A_PAGE}"
    if (size := _megabytes(set(site.rglob("*")))) > MOST_MB:
        yield f"The site has {size:.0f} MB; the limit is {MOST_MB}. Narrow some plans in site_plans.py"


def remove_unused_pictures(site: Path) -> None:
    """Those of an earlier build, which no page shows any more."""
    pages = "".join(path.read_text(encoding="utf-8") for path in site.rglob("*.html"))
    used = set(re.findall(rf"{FOLDER}/([\w.]+)", pages))
    for path in site.glob(f"{FOLDER}/*"):
        if path.name not in used:
            path.unlink()


def check(app: Sphinx, error: Exception | None) -> None:
    if not error:
        site = Path(app.outdir)
        remove_unused_pictures(site)
        for fault in [*faults(site), *overweight(site)]:
            logging.getLogger(__name__).warning(fault)


def setup(app: Sphinx) -> None:
    app.connect("build-finished", check, priority=900)  # after other extensions have written their files
