"""A set-up that answers each challenge of the Explorer's notebook."""

from typing import Any

import numpy as np
import pandas as pd

from knnlib.widgets.explorer.history import State
from knnlib.widgets.explorer.scenes import Place, Scene

_PLAIN = {"metric": "euclidean", "weights": "uniform", "standardize": False}


def _setup(number: int, query: Place, settings: dict[str, Any], **classes: list) -> tuple[str, State]:
    xy = np.vstack(list(classes.values()), dtype=float)
    y = np.repeat(list(classes), [len(places) for places in classes.values()])
    name = f"answer {number}"
    return name, State(Scene(name, xy, y, pd.RangeIndex(len(y)), snap=0.5), query, _PLAIN | settings)


def _pairs(*centres: Place) -> list[Place]:
    return [(x + side, y) for x, y in centres for side in (-0.25, 0.25)]


ANSWERS: dict[str, State] = dict(
    [
        _setup(1, (5, 5), {"k": 3}, Red=[(4, 6), (1, 9)], Blue=[(7, 6), (9, 9)], Gold=[(5, 2.5), (5, 0.5)]),
        _setup(2, (4, 5), {"k": 3, "weights": "distance"}, Red=[(3, 5), (0.5, 9)], Blue=[(7, 4), (7, 6)]),
        _setup(3, (4, 4), {"k": 1, "metric": "manhattan"}, Red=[(6, 6)], Blue=[(7, 4)]),
        _setup(
            4,
            (7, 7),
            {"k": 5},
            Red=[(1, 2), (2, 5), (3, 8), (4, 1), (4, 4), (6, 3), (8, 2), (9, 4)],
            Blue=[(7, 8), (8, 7)],
        ),
        _setup(5, (5, 7), {"k": 1}, Red=[(1, 5), (4, 5), (7, 5)], Blue=[(2.5, 5), (5.5, 5), (8.5, 5)]),
        _setup(
            6,
            (3, 3),
            {"k": 1},
            Red=_pairs((2, 2), (8, 2), (5, 5), (2, 8), (8, 8)),
            Blue=_pairs((5, 2), (2, 5), (8, 5), (5, 8)),
        ),
        _setup(7, (5, 8), {"k": 1}, Red=[(2, 3), (2, 6), (5, 5)], Blue=[(8, 4), (8, 7), (5, 5)]),
        _setup(8, (4, 4), {"k": 1, "standardize": True}, Red=[(6, 4)], Blue=[(4, 5.5)], Gold=[(9.5, 4.5)]),
    ]
)
