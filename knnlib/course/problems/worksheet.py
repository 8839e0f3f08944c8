"""A printable sheet of six-point problems, and its answer key."""

from zlib import crc32

import numpy as np

from knnlib.course.problems import CLASSES, TIE_RULES, Problem, draw, generator

MOST_PROBLEMS = 100
_STYLE = """
@page { margin: 15mm }
body { font: 11pt/1.35 sans-serif; color: #000; background: #fff; max-width: 180mm; margin: 1em auto }
@media print { body { margin: 0 auto } }
h1 { font-size: 16pt; margin: 0 }
h2 { font-size: 12pt; margin: 0 }
p { margin: 2.5mm 0 }
section { break-inside: avoid; border-top: 1px solid; margin-top: 4mm; padding-top: 3mm }
section > div { display: flex; gap: 5mm; align-items: center }
svg { width: 58mm; flex: none; font-size: 5px; text-anchor: middle }
table { border-collapse: collapse; flex: 1; text-align: center }
th, td { border: 1px solid #777; height: 7mm; padding: 0 2mm }
.blank { display: inline-block; width: 20mm; border-bottom: 1px solid; text-align: center; font-weight: bold }
"""


def worksheet(seed: int, problems: int = 4) -> dict[str, str]:
    """Two HTML pages by file name: the problems for `seed`, then their answers. Every second has a tie."""
    if not 1 <= problems <= MOST_PROBLEMS:
        raise ValueError(f"problems={problems}, but a sheet holds from 1 to {MOST_PROBLEMS}.")
    rng = generator(seed, stream=1)
    drawn = [draw(rng, ties=number % 2 == 0, title=f"Problem {number}") for number in range(1, problems + 1)]
    # The seed would let a student make the key, so a code pairs the two pages instead.
    code = f"{crc32(repr(drawn).encode()):08X}"
    instructions = (
        f'<p>Name: <span class="blank" style="width:90mm"></span></p><p>Fill in each table to two decimal '
        f"places. Rank 1 is the nearest point; only the k nearest get a weight. {TIE_RULES} "
        "In the pictures, ● is Red, □ is Blue and × is the query.</p>"
    )
    marking = f"<p>Made with seed {seed}. Totals of rounded weights may differ by up to 0.02.</p>"
    return {
        f"worksheet-{code}.html": _page(
            f"k-nearest neighbours: worksheet {code}", instructions, drawn, solved=False
        ),
        f"worksheet-{code}-key.html": _page(f"Answer key to worksheet {code}", marking, drawn, solved=True),
    }


def _page(title: str, opening: str, problems: list[Problem], solved: bool) -> str:
    sections = "\n".join(_section(problem, solved) for problem in problems)
    return (
        f'<!DOCTYPE html>\n<html lang="en-GB"><head><meta charset="utf-8"><title>{title}</title>'
        f"<style>{_STYLE}</style></head>\n<body><h1>{title}</h1>{opening}\n{sections}\n</body></html>\n"
    )


def _section(problem: Problem, solved: bool) -> str:
    distances, ranks = problem.distances.build(), np.argsort(problem.ranking) + 1
    working = {
        "distance d": [f"{d:.2f}" for d in distances],
        "rank": ranks,
        "weight 1/d": [
            f"{1 / d:.2f}" if r <= problem.k else "–" for d, r in zip(distances, ranks, strict=True)
        ],
    }
    table = problem.table.assign(**(working if solved else dict.fromkeys(working, "")))
    votes = ""
    for name, step, places in [("Plain vote", problem.vote, 0), ("Weighted vote", problem.weighted_vote, 2)]:
        result = step.build()
        entries = {label: f"{result[label]:.{places}f}" for label in CLASSES} | {"winner": result["winner"]}
        blanks = [
            f'{key} <span class="blank">{text if solved else ""}</span>' for key, text in entries.items()
        ]
        votes += f"<p>{name}: {' '.join(blanks)}</p>"
    working_area = _picture(problem) + table.to_html(index=False, border=0, justify="center")
    return f"<section><h2>{problem.title}</h2><p>{problem.task}</p><div>{working_area}</div>{votes}</section>"


def _picture(problem: Problem) -> str:
    """The points on squared paper, told apart by shape so that a black-and-white copy serves."""
    parts = ['<text x="100" y="101">x</text><text x="-9" y="-5">y</text>']
    for tick in range(10):
        at = 10 * tick
        parts.append(
            f'<path d="M{at} 0V90M0 {at}H90" stroke="#bbb" stroke-width=".25"/>'
            f'<text x="{at}" y="101">{tick}</text><text x="-9" y="{92 - at}">{tick}</text>'
        )
    for name, x, y, label in problem.table.to_numpy():
        mark = (
            '<circle r="2.2"/>'
            if label == CLASSES[0]
            else '<path d="M-2 -2h4v4h-4z" fill="#fff" stroke="#000" stroke-width=".6"/>'
        )
        parts.append(
            f'<g transform="translate({10 * x} {90 - 10 * y})">{mark}<text x="4.5" y="-2.5">{name}</text></g>'
        )
    x, y = problem.query
    parts.append(f'<path d="M{10 * x - 2} {88 - 10 * y}l4 4m0 -4l-4 4" stroke="#000" stroke-width=".9"/>')
    return (
        '<svg viewBox="-13 -10 117 114" role="img" aria-label="The six points and the query on a grid">'
        f"{''.join(parts)}</svg>"
    )
