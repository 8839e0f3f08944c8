"""Pictures as files of the site, and the HTML that shows them."""

import base64
import hashlib
import io
from html import escape
from pathlib import Path
from typing import Any

from PIL import Image

from knnlib.widgets.screen import SAVED_NOTE

FOLDER = "_pictures"
_WIDE = 600  # screen pixels; on a phone, a wider picture can be enlarged


def opened(png: bytes) -> Image.Image:
    return Image.open(io.BytesIO(png))


def save(picture: Image.Image, site: Path) -> str:
    """Put a picture in the site, as a small file with the same pixels. Gives its address from a lesson."""
    file = io.BytesIO()
    picture.save(file, "webp", lossless=True, method=1, quality=25)
    path = site / FOLDER / f"{hashlib.sha256(file.getvalue()).hexdigest()[:16]}.webp"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(file.getvalue())
    return f"../{FOLDER}/{path.name}"


def image(picture: Image.Image, alt: str, width: int, site: Path) -> str:
    """An `img` that keeps its room on the page while it loads."""
    size = f'width="{width}" height="{round(picture.height * width / picture.width)}"'
    kind = "knn-picture knn-wide" if width > _WIDE else "knn-picture"
    return (
        f'<div class="{kind}"><div class="knn-window"><div class="knn-sheet">'
        f'<img src="{save(picture, site)}" alt="{escape(alt)}" {size} loading="lazy"></div></div></div>'
    )


def unpacked(data: dict[str, Any], metadata: dict[str, Any]) -> tuple[Image.Image, str, int]:
    """The picture in an output, its alt text and its width, without the note that asks to run the cell."""
    picture, about = opened(base64.b64decode(data["image/png"])), metadata.get("image/png", {})
    note = metadata.get("knnlib", {}).get("note_height", 0)
    alt = about.get("alt", "").removesuffix(SAVED_NOTE).strip()
    return picture.crop((0, note, *picture.size)), alt, about.get("width", picture.width)


def still(data: dict[str, Any], metadata: dict[str, Any], site: Path) -> str:
    """The picture in a notebook's output, if it has one."""
    return image(*unpacked(data, metadata), site) if "image/png" in data else ""
