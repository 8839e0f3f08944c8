"""A printable sheet of problems, and its answer key."""

from collections.abc import Sequence
from itertools import cycle
from string import ascii_lowercase
from typing import Any
from zlib import crc32

from knnlib.course.problems import check_topic, generator, varied_problem
from knnlib.course.problems.pictures import LEGEND
from knnlib.course.problems.problem import Problem

USUAL_PROBLEMS, MOST_PROBLEMS = 4, 100
PER_PAGE = 2
_STYLE = """
@page { margin: 12mm 15mm }
body { font: 10.5pt/1.3 sans-serif; color: #000; background: #fff; max-width: 180mm; margin: 1em auto }
@media print { body { margin: 0 auto } }
article + article { break-before: page }
h1 { font-size: 14pt; margin: 0 }
h2 { font-size: 12pt; margin: 0 }
p { margin: 2mm 0 }
section { break-inside: avoid; border-top: 1px solid; margin: 2mm 0; padding-top: 2mm }
section > div { display: flex; gap: 5mm; align-items: center }
svg { flex: none }
table { border-collapse: collapse; flex: 1; text-align: center }
th, td { border: 1px solid #777; height: 5.5mm; padding: 0 2mm }
p > span { white-space: nowrap }
.blank { display: inline-block; width: 14mm; border-bottom: 1px solid; text-align: center; font-weight: bold }
"""


def worksheet(seed: int, problems: int | None = None, topics: Sequence[str] = ("vote",)) -> dict[str, str]:
    """Two HTML pages by file name: problems on each topic in turn, then their answers."""
    problems = max(USUAL_PROBLEMS, len(topics)) if problems is None else problems
    if not 1 <= problems <= MOST_PROBLEMS:
        raise ValueError(f"problems={problems}, but a sheet holds from 1 to {MOST_PROBLEMS}.")
    for topic in topics:
        check_topic(topic)
    if problems < len(topics):
        raise ValueError(f"problems={problems}, but {len(topics)} topics need at least as many.")
    rng, ties, made = generator(seed, stream=1), cycle([False, True]), []
    for place in range(problems):
        topic = topics[place % len(topics)]
        made.append(varied_problem(topic, rng, ties=topic == "vote" and next(ties)))
        if made[-1].needs_code:
            raise ValueError(f"The topic {topic!r} needs a computer; set it with `knn-course assign`.")
    # The seed would let a student make the key, so a code pairs the two pages instead.
    code = f"{crc32(''.join(problem.given + problem.picture for problem in made).encode()):08X}"
    name = '<p>Name: <span class="blank" style="width:90mm"></span> Give decimals to two places.</p>'
    marking = f"<p>Made with seed {seed}. Answers from rounded working may differ by up to 0.03.</p>"
    return {
        f"worksheet-{code}.html": _sheet(f"k-nearest neighbours: worksheet {code}", name, made, solved=False),
        f"worksheet-{code}-key.html": _sheet(f"Answer key to worksheet {code}", marking, made, solved=True),
    }


def _sheet(title: str, opening: str, problems: list[Problem], solved: bool) -> str:
    sections = [_section(number, problem, solved) for number, problem in enumerate(problems, 1)]
    pages = "\n".join(
        f"<article><h1>{title}</h1>{opening}{''.join(sections[first : first + PER_PAGE])}</article>"
        for first in range(0, len(sections), PER_PAGE)
    )
    return (
        f'<!DOCTYPE html>\n<html lang="en-GB"><head><meta charset="utf-8"><title>{title}</title>'
        f"<style>{_STYLE}</style></head>\n<body>{pages}\n</body></html>\n"
    )


def _section(number: int, problem: Problem, solved: bool) -> str:
    def written(value: Any) -> str:
        return "" if not solved else f"{value:.2f}" if isinstance(value, float) else str(value)

    table, questions = problem.table.copy(), ""
    for letter, step in zip(ascii_lowercase, problem.steps, strict=False):
        answer = problem.answers[step.name]
        if step.column:
            table[f"({letter}) {step.column}"] = [written(value) for value in answer]
            entries = []
        elif isinstance(answer, dict):
            entries = list(answer.items())
        else:
            entries = [("", value) for value in (answer if isinstance(answer, list) else [answer])]
        blanks = " ".join(f'{key} <span class="blank">{written(value)}</span>' for key, value in entries)
        questions += f"<p>({letter}) {step.question} <span>{blanks or 'Use the table.'}</span></p>"
    task, figures = problem.task, problem.picture
    if problem.shows_table:
        task += f" {LEGEND}" if problem.picture else ""
        figures += table.to_html(index=False, border=0, justify="center")
    return (
        f"<section><h2>{number}. {problem.title}</h2><p>{task}</p><div>{figures}</div>{questions}</section>"
    )
