"""A printable sheet of problems, and its answer key."""

from collections.abc import Sequence
from itertools import cycle, islice
from zlib import crc32

from knnlib.course.problems import generator, varied_problem
from knnlib.course.problems.pictures import LEGEND
from knnlib.course.templates import render

USUAL_PROBLEMS, MOST_PROBLEMS = 4, 100


def worksheet(seed: int, problems: int | None = None, topics: Sequence[str] = ("vote",)) -> dict[str, str]:
    """Two HTML pages by file name: problems on each topic in turn, then their answers."""
    problems = max(USUAL_PROBLEMS, len(topics)) if problems is None else problems
    if not 1 <= problems <= MOST_PROBLEMS:
        raise ValueError(f"problems={problems}, but a sheet holds from 1 to {MOST_PROBLEMS}.")
    if problems < len(topics):
        raise ValueError(f"problems={problems}, but {len(topics)} topics need at least as many.")
    rng, ties, made = generator(seed, stream=1), cycle([False, True]), []
    for topic in islice(cycle(topics), problems):
        made.append(varied_problem(topic, rng, ties=topic == "vote" and next(ties)))
        if made[-1].needs_code:
            raise ValueError(f"The topic {topic!r} needs a computer; set it with `knn-course assign`.")
    # The seed would let a student make the key, so a code pairs the two pages instead.
    code = f"{crc32(''.join(problem.given + problem.picture for problem in made).encode()):08X}"
    common = {"problems": list(enumerate(made, 1)), "code": code, "legend": LEGEND}
    return {
        f"worksheet-{code}.html": render("worksheet", solved=False, **common),
        f"worksheet-{code}-key.html": render("worksheet", solved=True, seed=seed, **common),
    }
