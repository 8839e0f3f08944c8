"""Reading decision maps: the same simulated points at three values of k."""

import numpy as np
import pandas as pd
from scipy.ndimage import maximum_filter, minimum_filter
from scipy.spatial.distance import cdist

from knnlib.course.problems.mistakes import Mistake
from knnlib.course.problems.pictures import CLASSES, LEGEND, SIDE, marks, panels, shading
from knnlib.course.problems.problem import Problem, Step
from knnlib.exercises.definitions import Edit
from knnlib.neighbors import nearest

POINTS, MIDDLE_K = 25, 5
CELLS = 72  # along each side of a map
MARGIN = 2  # cells between a boundary and anything that has to be read off

STEPS = [
    Step(
        "ks",
        "Which k belongs to each map, from A to C?",
        f"k_of = {{islands: 1, smooth: {MIDDLE_K}, one_class: {POINTS}}}\n"
        'ks = [k_of[name] for name in "ABC"]',
        "At k = 1, every point lies in its own class's region. When all points vote, one class always wins.",
    ),
    Step(
        "predictions",
        f"Which classes does the map for k = {MIDDLE_K} predict at P, Q and R?",
        f"predictions = classes_at_queries[{MIDDLE_K}]",
        "Read the region under each ×, whichever point is nearest to it.",
        choices=CLASSES,
    ),
    Step(
        "training_errors",
        f"How many of the points does the map for k = {MIDDLE_K} get wrong?",
        f"training_errors = points_in_the_other_region[{MIDDLE_K}]",
        "Count the Red points in the Blue region, and the Blue points in the Red one.",
    ),
    Step(
        "faults",
        "Which map overfits, and which underfits?",
        'faults = {"overfits": islands, "underfits": one_class}',
        "One map follows every stray point, and one misses the real pattern.",
        choices="ABC",
    ),
]
MISTAKES = {
    Mistake.K_REVERSED: Edit("k_of[name]", f"{POINTS} // k_of[name]"),
    Mistake.WRONG_MAP: Edit(f"[{MIDDLE_K}]", "[1]"),
    Mistake.FIT_REVERSED: Edit('islands, "underfits": one_class', 'one_class, "underfits": islands'),
}
TASK = (
    f"The maps show the same {POINTS} simulated points at k = 1, {MIDDLE_K} and {POINTS}, in some order. "
    f"Shaded regions predict Red, and white ones Blue. {LEGEND}"
)


def decision_map(rng: np.random.Generator) -> Problem | None:
    """Two classes on either side of a line, with a few stray labels."""
    lattice = np.mgrid[:5, :5].reshape(2, -1).T
    points = 0.9 + 1.8 * lattice + rng.uniform(-0.5, 0.5, size=(POINTS, 2))
    red = (points - SIDE / 2) @ rng.normal(size=2) > 0
    strays = rng.choice(POINTS, rng.integers(2, 5), replace=False)
    red[strays] = ~red[strays]
    at_points = red[nearest(points, points, MIDDLE_K)[1]].mean(axis=1) > 0.5
    if set(np.flatnonzero(at_points != red)) != set(strays):
        return None

    centres = (np.mgrid[:CELLS, :CELLS][::-1].reshape(2, -1).T + 0.5) * SIDE / CELLS
    spans = cdist(centres, points)
    voters = red[spans.argsort(axis=1)]
    maps = {k: voters[:, :k].mean(axis=1).reshape(CELLS, CELLS) > 0.5 for k in (1, MIDDLE_K, POINTS)}
    size = 2 * MARGIN + 1
    clear = {k: minimum_filter(maps[k], size) == maximum_filter(maps[k], size) for k in (1, MIDDLE_K)}
    columns, rows = (points * CELLS / SIDE).astype(int).T
    inside = (abs(centres - SIDE / 2) < SIDE / 2 - 0.7).all(axis=1)
    free = (clear[1] & clear[MIDDLE_K]).ravel() & (spans.min(axis=1) > 0.8) & inside
    differ = (maps[1] != maps[MIDDLE_K]).ravel()
    if not clear[MIDDLE_K][rows, columns].all() or not (free & differ).any():
        return None
    cells = rng.permutation([rng.choice(np.flatnonzero(among)) for among in (free & differ, free, free)])
    if (cdist(centres[cells], centres[cells]) + 2 * np.eye(3)).min() < 1.5:
        return None

    letters = dict(zip(maps, rng.permutation(list("ABC")).tolist(), strict=True))
    shown = marks(points, np.where(red, *CLASSES).tolist(), [""] * POINTS)
    shown += marks(centres[cells], ["query"] * 3, "PQR")
    contents = {f"Map {letters[k]}": shading(maps[k]) + shown for k in sorted(maps, key=letters.__getitem__)}
    read_off = {k: np.where(maps[k].ravel()[cells], *CLASSES).tolist() for k in (1, MIDDLE_K)}
    given = (
        f"# Read off the maps:\nislands, smooth, one_class = {tuple(letters.values())}\n"
        f"classes_at_queries = {read_off}  # for each k\n"
        f"points_in_the_other_region = {{1: 0, {MIDDLE_K}: {len(strays)}}}"
    )
    return Problem("Decision maps", TASK, pd.DataFrame(), given, STEPS, MISTAKES, panels(contents, TASK))
