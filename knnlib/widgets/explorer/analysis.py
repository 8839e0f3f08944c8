"""What follows from the Explorer's points and the model's settings, for every k at once."""

from typing import Any, NamedTuple

import numpy as np

from knnlib import plots
from knnlib.evaluation import loo_curve
from knnlib.models import KNNClassifier
from knnlib.plots.geometry import Limits
from knnlib.widgets.explorer.scenes import Scene


class Backdrop(NamedTuple):
    """All that the still parts of the picture depend on."""

    columns: tuple
    limits: Limits
    key: tuple
    lowest_score: float
    top_k: int

    @property
    def to_scale(self) -> bool:
        left, right, bottom, top = self.limits
        return bool(np.isclose(right - left, top - bottom, atol=0))


class Scores(NamedTuple):
    """The two curves, from k = 1. They compare by value, so an edit redraws them only if they change."""

    held_out: tuple[float, ...] = ()
    training: tuple[float, ...] = ()
    best_k: int = 1

    @property
    def floor(self) -> float:
        """Where the axis starts. There are few steps, so that it seldom moves."""
        worst = min(self.held_out + self.training, default=0)
        return next(low for low in (0.8, 0.6, 0) if worst >= low)


class Analysis:
    def __init__(self, scene: Scene, top_k: int, shade: bool, edges: bool, **settings: Any) -> None:
        self.scene, self.scores, count = scene, Scores(), len(scene.y)
        self.styles = plots.class_styles(scene.classes)
        self.ks = range(1, max(min(top_k, count), 1) + 1)
        self.exact_edges = edges and settings["metric"] == "euclidean"
        present = []
        if count:
            self.model = model = KNNClassifier(k=1, **settings).fit(
                scene.X if scene.lettered else scene.xy, scene.y
            )
            cells = edges and not self.exact_edges
            self.maps = plots.DecisionMaps(
                model, scene.limits, self.ks, self.styles, shade=shade, cells=cells
            )
            present = model.classes_.tolist()
        if count > 1:
            self.curve = loo_curve(model, scene.xy, scene.y, self.ks[: count - 1])
            votes = model.votes_by_k(*model.kneighbors(scene.xy, self.ks[-1]))
            training = [np.count_nonzero(winners == model.codes_) / count for winners, _ in votes]
            self.scores = Scores(tuple(self.curve.scores), tuple(training), self.curve.best_k)
        key = tuple(item for item in self.styles.items() if item[0] in present)
        self.backdrop = Backdrop(scene.columns, scene.limits, key, self.scores.floor, top_k)
