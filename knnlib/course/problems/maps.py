"""Reading decision maps: the same simulated points at three values of k."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, pdist

from knnlib.course.problems.mistakes import Mistake
from knnlib.course.problems.pictures import CLASSES, LEGEND, SIDE, marks, panels, shading
from knnlib.course.problems.problem import Problem, Step
from knnlib.exercises.definitions import Edit

POINTS, MIDDLE_K = 25, 5
CELLS = 72  # along each side of a map
MARGIN = 0.25  # between a boundary and anything that has to be read off
ROOM = 0.8  # between a query and a point
_LATTICE = (np.mgrid[:5, :5].reshape(2, -1).T + 0.5) * SIDE / 5
_CENTRES = (np.mgrid[:CELLS, :CELLS][::-1].reshape(2, -1).T + 0.5) * SIDE / CELLS
_AROUND = np.mgrid[-2:3, -2:3].reshape(2, -1).T * MARGIN / 2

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


def _predicts_red(places: np.ndarray, points: np.ndarray, red: np.ndarray, k: int) -> np.ndarray:
    """The vote at each place. Most draws are dropped, so this spares them a model's checks."""
    return red[cdist(places, points).argpartition(k - 1)[:, :k]].mean(axis=1) > 0.5


def _clear(places: np.ndarray, points: np.ndarray, red: np.ndarray, k: int) -> np.ndarray:
    """Whether the vote is the same all around each place, so that it can be read off a map."""
    around = (places[:, None] + _AROUND).reshape(-1, 2)
    votes = _predicts_red(around, points, red, k).reshape(-1, len(_AROUND))
    return np.all(votes == votes[:, :1], axis=1)


def map_reading(rng: np.random.Generator) -> Problem | None:
    """Two classes on either side of a line, with a few stray labels that only k = 1 follows."""
    points = _LATTICE + rng.uniform(-0.5, 0.5, size=(POINTS, 2))
    red = (points - SIDE / 2) @ rng.normal(size=2) > 0
    strays = rng.choice(POINTS, rng.integers(2, 5), replace=False)
    red[strays] = ~red[strays]
    errors = np.flatnonzero(_predicts_red(points, points, red, MIDDLE_K) != red)
    if set(errors) != set(strays) or not _clear(points, points, red, MIDDLE_K).all():
        return None

    places = rng.uniform(0.7, SIDE - 0.7, size=(200, 2))
    places = places[cdist(places, points).min(axis=1) > ROOM]
    places = places[_clear(places, points, red, 1) & _clear(places, points, red, MIDDLE_K)]
    votes = {k: np.where(_predicts_red(places, points, red, k), *CLASSES) for k in (1, MIDDLE_K)}
    differ = votes[1] != votes[MIDDLE_K]
    asked = rng.permutation([*np.flatnonzero(differ)[:1], *np.flatnonzero(~differ)[:2]])
    if len(asked) < 3 or pdist(places[asked]).min() < 2 * ROOM:
        return None

    maps = {k: _predicts_red(_CENTRES, points, red, k).reshape(CELLS, CELLS) for k in (1, MIDDLE_K, POINTS)}
    letters = dict(zip(maps, rng.permutation(list("ABC")).tolist(), strict=True))
    shown = marks(points, np.where(red, *CLASSES).tolist(), [""] * POINTS)
    shown += marks(places[asked], ["query"] * 3, "PQR")
    contents = {f"Map {letters[k]}": shading(maps[k]) + shown for k in sorted(maps, key=letters.__getitem__)}
    read_off = {k: classes[asked].tolist() for k, classes in votes.items()}
    given = (
        f"# Read off the maps:\nislands, smooth, one_class = {tuple(letters.values())}\n"
        f"classes_at_queries = {read_off}  # for each k\n"
        f"points_in_the_other_region = {{1: 0, {MIDDLE_K}: {len(strays)}}}"
    )
    return Problem("Decision maps", TASK, pd.DataFrame(), given, STEPS, MISTAKES, panels(contents, TASK))
