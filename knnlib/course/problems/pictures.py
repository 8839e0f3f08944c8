"""Small SVG pictures. Classes differ in shape too, so that a black-and-white copy serves.

They are written directly, because matplotlib would take longer than all the rest of a paper.
"""

from base64 import b64encode
from collections.abc import Mapping, Sequence

import numpy as np

CLASSES = ("Red", "Blue")
SIDE = 9  # both axes run from 0 to this
_UNIT = 10
_WIDTH, _HEIGHT = 117, 118
_MARKS = {
    "Red": '<circle r="2.2" fill="#d1352b" stroke="#000" stroke-width=".3"/>',
    "Blue": '<path d="M-2 -2h4v4h-4z" fill="#fff" stroke="#0b6fbd" stroke-width=".8"/>',
    "query": '<path d="M-2 -2l4 4m0 -4l-4 4" stroke="#000" stroke-width=".9"/>',
}
LEGEND = "In the picture, ● is Red, □ is Blue and × is a query."


def marks(points: np.ndarray, kinds: Sequence[str], names: Sequence[str]) -> str:
    """A mark and a name for each point. Its kind is a class, or "query"."""
    return "".join(
        f'<g transform="translate({_UNIT * x:.1f} {_UNIT * (SIDE - y):.1f})">{_MARKS[kind]}'
        f'<text x="4.5" y="-2.5" font-weight="bold">{name}</text></g>'
        for (x, y), kind, name in zip(points, kinds, names, strict=True)
    )


def shading(red: np.ndarray) -> str:
    """Shade the cells of a square grid where `red[row, column]` holds. Row 0 is at the bottom."""
    edges = np.diff(red.astype(int), prepend=0, append=0)
    runs = zip(np.argwhere(edges == 1), np.argwhere(edges == -1), strict=True)
    path = "".join(f"M{start} {len(red) - row}H{end}v-1H{start}z" for (row, start), (_, end) in runs)
    return f'<path d="{path}" fill="#f2b8b3" transform="scale({_UNIT * SIDE / len(red)})"/>'


def panels(contents: Mapping[str, str], description: str) -> str:
    """One picture, with a titled square of squared paper for each of `contents`."""
    paper = '<text x="99" y="99">x</text><text x="-7" y="-5">y</text>'
    for tick in range(SIDE + 1):
        at = _UNIT * tick
        paper += (
            f'<path d="M{at} 0V90M0 {at}H90" stroke="#bbb" stroke-width=".25"/>'
            f'<text x="{at}" y="99">{tick}</text><text x="-7" y="{92 - at}">{tick}</text>'
        )
    squares = "".join(
        f'<g transform="translate({13 + _WIDTH * place} 14)">{paper}{content}'
        f'<text x="45" y="-6" font-size="7">{title}</text></g>'
        for place, (title, content) in enumerate(contents.items())
    )
    width = _WIDTH * len(contents)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {_HEIGHT}" width="{width / 2}mm" '
        f'font-family="sans-serif" font-size="5" text-anchor="middle" role="img" aria-label="{description}">'
        f'<rect width="100%" height="100%" fill="#fff"/>{squares}</svg>'
    )


def image(svg: str) -> str:
    """The picture as an <img>, which Jupyter shows even in a notebook that it does not trust."""
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return svg and f'<img alt="The picture that the task describes" width="840" src="{source}">'
