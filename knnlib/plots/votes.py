"""One prediction in a picture: the query, its neighbours, and the ball that reaches the last of them."""

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from knnlib.explanation import Explanation
from knnlib.models import KNNClassifier
from knnlib.plots.geometry import ball, query_point, spokes
from knnlib.plots.theme import Styles, class_styles


def vote(ax: Axes, model: KNNClassifier, query: ArrayLike, styles: Styles | None = None) -> Explanation:
    """Draw how a fitted model classifies the query, and return its explanation."""
    explanation = model.explain(query)
    if model.metric not in ("cosine", "hamming"):  # these have no ball that closes around the query
        ball(ax, query, explanation.distances[-1], model.metric, model.p, model.scale_)
    spokes(ax, query, model.X_[explanation.rows])
    query_point(ax, query, (styles or class_styles(model.classes_))[explanation.prediction].colour)
    return explanation
