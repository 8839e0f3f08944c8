"""kNN beside other classifiers."""

from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from knnlib import datasets, plots
from knnlib.lessons.review import facts
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import menu, require, slider
from knnlib.widgets.given import Given, data_first
from knnlib.widgets.live import Frame, Live

_MOST_ROWS = 2000  # beyond this, the SVM's map takes many seconds
_GRID = 240  # predictions along each side of a rival's map


@data_first
def rivals(
    X: Any = None, y: Any = None, k: int = 5, rival: str = "logistic regression", data: str = "spirals"
) -> Live:
    """The map of kNN beside another classifier's. Your own X is standardised, and a quarter held out."""
    given = Given(X, y, datasets.spirals)
    own, n = not given.is_default, len(given.y)
    require("The number of rows", n, n <= _MOST_ROWS, f"at most {_MOST_ROWS:,} of them")
    if own:
        require("data", data, data == "spirals", "either one of the simulated sets, or X and y")

    def contest_on(data: Any) -> facts.Contest:
        return facts.contest_on(given.pick(data)[0].to_numpy(), given.y) if own else facts.simulated(data)

    def stage(figure: Figure, rival: str, data: Any) -> Frame:
        contest, (ours, theirs) = contest_on(data), figure.subplots(1, 2)
        (points, labels), (fresh, truth) = contest
        model, styles = KNNClassifier(1, standardize=own).fit(points, labels), plots.class_styles(labels)
        left, right, bottom, top = limits = plots.window(points, None if own else 1)
        for ax in (ours, theirs):
            plots.plane(ax, given.pick(data)[0] if own else points, limits, equal=not own)
        scores = facts.knn_scores(contest, standardize=own)
        maps = plots.DecisionMaps(model, limits, range(1, len(scores) + 1))

        other = make_pipeline(StandardScaler() if own else None, facts.rival_models()[rival])
        other.fit(points, model.codes_)
        grid = np.dstack(np.meshgrid(np.linspace(left, right, _GRID), np.linspace(bottom, top, _GRID)))
        codes = other.predict(grid.reshape(-1, 2)).reshape(_GRID, _GRID)
        colours = ListedColormap([plots.tinted(styles[label].colour) for label in model.classes_])
        place: Any = {"origin": "lower", "extent": limits, "aspect": theirs.get_aspect()}
        theirs.imshow(codes, colours, vmin=0, vmax=len(styles) - 1, **place)
        plots.points(theirs, points, labels, size=5)
        plots.legend(theirs, styles)
        theirs.set_title(rival[0].upper() + rival[1:])
        their_score = np.mean(model.classes_[other.predict(fresh)] == truth)

        def frame(k: int) -> str:
            maps.draw(ours, k)
            plots.points(ours, points, labels, size=5)
            ours.title.set_text(f"kNN, k = {k}")
            return (
                f"Accuracy on {len(truth):,} test points: kNN {scores[k - 1]:.0%}, {rival} {their_score:.0%}."
            )

        return frame

    source = given if own else menu("data", data, list(facts.SOURCES))
    controls = {
        "k": slider("k", k, 1, min(facts.LARGEST_K, len(contest_on(source.value).train[1]))),
        "rival": menu("beside", rival, list(facts.rival_models())),
        "data": source,
    }
    return Live(stage, controls, (860, 390))
