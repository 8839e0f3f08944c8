"""Regression: the mean of the k nearest, as a curve."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from knnlib import plots
from knnlib.datasets import true_curve, wave
from knnlib.evaluation import loo_curve
from knnlib.models import KNNRegressor
from knnlib.voting import running_means
from knnlib.widgets.controls import buttons, require, slider, tick
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Handle

TRUTH: dict = {"color": plots.INK, "ls": "--", "lw": 1.5, "zorder": 2.5}
FIT: dict = {"color": plots.GREEN, "lw": 2.2, "zorder": 2.6}
DOTS: dict = {"color": plots.GREY, "ls": "", "marker": "o", "ms": 4.5}


def line_key(ax: Axes, looks: dict[str, dict], **place: Any) -> None:
    """A key to lines that the frames will draw."""
    ax.legend([Line2D([], [], **look) for look in looks.values()], list(looks), **place)


def regression_curve(k: int = 1, weights: str = "uniform", beyond: bool = False, query: float = 5) -> Live:
    """The prediction at every x, beside the leave-one-out RMSE at every k."""
    require("query", query, -4 <= query <= 15, "a value from -4 to 15")
    X, y = wave()

    def stage(figure: Figure, weights: str, beyond: bool) -> Frame:
        fit, scores = figure.subplots(1, 2, width_ratios=[5, 3])
        left, right = (-4, 15) if beyond else (0, 10)
        xs = np.union1d(np.linspace(left, right, 800), X)  # with the very tips of the weighted curve's spikes
        model, margin = KNNRegressor(weights=weights).fit(X, y), 0.03 * (right - left)
        distances, rows = model.kneighbors(xs[:, None], len(y))
        means, curve = running_means(y[rows], distances, weights), loo_curve(model, X, y, range(1, len(y)))
        fit.set(xlim=(left - margin, right + margin), ylim=(0, 13), xlabel="feature x", ylabel="target y")
        fit.locator_params(steps=[1, 2, 5, 10])
        fit.plot(xs, true_curve(xs), **TRUTH)
        fit.plot(X, y, **DOTS)
        line_key(fit, {"training points": DOTS, "true curve": TRUTH, "prediction": FIT}, loc="upper left")
        plots.k_axis(scores, [1, len(y)])
        scores.plot(curve.ks, curve.scores, **plots.HELD_OUT)
        scores.set(ylim=(0, 2.5), ylabel="RMSE", title="Leave-one-out RMSE")

        def frame(k: int, query: tuple[float, float]) -> str:
            model.k, x = k, float(np.clip(query[0], left, right))
            told, [near] = model.explain([x]), model.kneighbors([[x]])[1]
            plots.line(fit, xs, means[:, k - 1], **FIT)
            plots.rings(fit, np.c_[X[near], y[near]], size=10)
            plots.query_point(fit, (x, told.prediction))
            fit.set_title(f"The prediction at every x, k = {k}")
            rmse = curve.scores[k - 1] if k < len(y) else None
            plots.cursor(scores, k, rmse)
            score = f"Leave-one-out RMSE {rmse:.3f}." if rmse else f"Leave-one-out stops at k = {k - 1}."
            return f"k = {k}. {score}\nQuery at x = {x:g}. {told.summary}"

        return frame

    controls = {
        "k": slider("k", k, 1, len(y)),
        "weights": buttons("mean", weights, {"plain": "uniform", "weighted": "distance"}),
        "beyond": tick("look beyond the data", beyond),
        "query": Handle((query, 5)),
    }
    return Live(stage, controls, (860, 380))
