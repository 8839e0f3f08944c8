"""Regression: the mean of the k nearest, as a curve."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from knnlib import datasets, plots
from knnlib.lessons.regression.facts import LARGEST_K, predictions_by_k, rmse_by_k
from knnlib.models import KNNRegressor
from knnlib.widgets.controls import buttons, slider, tick
from knnlib.widgets.given import Given, data_first
from knnlib.widgets.live import Frame, Live

_MEANS = {"plain": "uniform", "weighted": "distance"}


@data_first
def regression_curve(
    X: Any = None,
    y: Any = None,
    k: int = 1,
    weights: str = "uniform",
    beyond: bool = False,
    query: float | None = None,
) -> Live:
    """The prediction from one feature, beside the leave-one-out RMSE at every k. y holds numbers."""
    given = Given(X, y, datasets.wave, count=1, regression=True)
    most, target = min(LARGEST_K, len(given.y)), str(getattr(y, "name", None) or "target y")
    query = 5 if query is None and given.is_default else query

    def stage(figure: Figure, columns: tuple[str], beyond: bool) -> Frame:
        table, targets = given.pick(columns)
        points, feature = table.to_numpy(), "feature x" if given.is_default else columns[0]
        left, right, bottom, top = (
            (0, 10, 0, 11) if given.is_default else plots.window(np.c_[points, targets], None)
        )
        if beyond:
            left, right = left - 0.4 * (right - left), right + 0.5 * (right - left)
        xs = np.union1d(np.linspace(left, right, 800), points)  # with the tips of the weighted curve's spikes
        rmses = {mean: rmse_by_k(points, targets, mean) for mean in _MEANS.values()}

        fit, scores = figure.subplots(1, 2, width_ratios=[5, 3])
        margin, key_room = 0.03 * (right - left), 0.2 * (top - bottom)
        fit.set(
            xlim=(left - margin, right + margin), ylim=(bottom, top + key_room), xlabel=feature, ylabel=target
        )
        fit.locator_params(steps=[1, 2, 5, 10])
        fit.plot(points, targets, **plots.DOTS)
        looks = {"training points": plots.DOTS, "prediction": plots.FIT}
        if given.is_default:
            fit.plot(xs, datasets.true_curve(xs), **plots.TRUTH)
            looks["true curve"] = plots.TRUTH
        plots.line_key(fit, looks, loc="upper left")
        plots.k_axis(scores, [1, most])
        scores.set(ylim=(0, 1.1 * np.max([*rmses.values()]) or 1), ylabel="RMSE", title="Leave-one-out RMSE")

        def averaged(weights: str) -> Frame:
            model, rmse = KNNRegressor(1, weights=weights).fit(points, targets), rmses[weights]
            curves = predictions_by_k(model, xs)
            plots.line(scores, np.arange(len(rmse)) + 1, rmse, **plots.HELD_OUT)

            def frame(k: int, query: tuple[float, float]) -> str:
                model.k, x = k, float(np.clip(query[0], left, right))
                told = model.explain([x])
                plots.line(fit, xs, curves[k - 1], **plots.FIT)
                plots.rings(fit, np.c_[points[told.rows], targets[told.rows]], size=10)
                plots.query_point(fit, (x, told.prediction))
                fit.set_title(f"The prediction at every x, k = {k}")
                if k <= len(rmse):
                    plots.cursor(scores, k, rmse[k - 1])
                    score = f"Leave-one-out RMSE {rmse[k - 1]:#.4g}."
                else:
                    plots.cursor(scores, k)
                    score = f"Leave-one-out stops at k = {len(rmse)}, because it leaves one point out."
                return f"k = {k}. {score}\nQuery at x = {x:g}. {told.summary}"

            return frame

        return averaged

    controls = {
        "k": slider("k", k, 1, most),
        "weights": buttons("mean", weights, _MEANS),
        "beyond": tick("look beyond the data", beyond),
        "columns": given,
        "query": given.query(None if query is None else (query, query)),
    }
    return Live(stage, controls, (860, 380))
