"""Leave-one-out: one point at a time, as a curve beside the map, and over many samples."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from knnlib import plots
from knnlib.evaluation import loo_curve
from knnlib.lessons.leave_one_out import facts
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import slider, tick
from knnlib.widgets.given import Given, data_first, plane_for
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Event


@data_first
def held_out(X: Any = None, y: Any = None, row: int = 0, k: int = 3) -> Live:
    """Step through the rows (by default, 20 simulated ones). Each in turn is the query; the others vote."""
    given = Given(X, y, facts.twenty_points)
    styles, rows = plots.class_styles(given.y), np.arange(len(given.y))
    ks, size = range(1, min(10, len(rows))), 9 if len(rows) <= 30 else 5

    def stage(figure: Figure, columns: tuple[str, str]) -> Frame:
        X, y = given.pick(columns)
        points, predictions = X.to_numpy(), loo_curve(KNNClassifier(), X, y, ks).predictions
        plane, record = figure.subplots(1, 2, width_ratios=[1.25, 1])
        plane_for(plane, X, aspect=1.3)
        plane.set_title("The held-out row is the query")
        plots.legend(figure, styles, query=True)
        record.set(xlim=(-1, len(y)), ylim=(2.6, -0.6), xlabel="row", title="The record so far")
        record.set_yticks(range(3), ["true label", "predicted", "missed"])
        record.locator_params(axis="x", integer=True, steps=[1, 2, 5, 10], nbins=6)
        plots.points(record, np.c_[rows, 0 * rows], y, styles, size)

        def frame(row: int, k: int) -> str:
            others, done = rows != row, rows[: row + 1]
            plots.points(plane, points[others], y[others], styles, size)
            vote = plots.vote(plane, KNNClassifier(k).fit(points[others], y[others]), points[row], styles)
            predicted = predictions[k - 1, done]
            missed = done[predicted != y[done]]
            plots.points(record, np.c_[done, 0 * done + 1], predicted, styles, size)
            plots.rings(record, np.c_[missed, 0 * missed + 2], "x", size - 1)
            plots.rings(plane, points[missed], "x", size + 4)
            plots.cursor(record, row)
            verdict = "right" if vote.prediction == y[row] else "wrong"
            return (
                f"{vote.verdict}\nRow {row} is labelled {y[row]}, so that is {verdict}. "
                f"So far: {len(done) - len(missed):,} of {len(done):,} right."
            )

        return frame

    controls = {
        "row": slider("held-out row", row, 0, len(rows) - 1, width=380),
        "k": slider("k", k, 1, ks[-1], width=220),
        "columns": given,
    }
    return Live(stage, controls, (860, 370))


def choose_k(X: Any = None, y: Any = None, k: int = 1, standardize: bool = False) -> Live:
    """The decision map of two columns beside their leave-one-out curve (by default, noisy spirals)."""
    given = Given(X, y, facts.peaked_sample)
    styles, total = plots.class_styles(given.y), len(given.y)
    ks = range(1, min(26, total))

    def stage(figure: Figure, columns: tuple[str, str], standardize: bool) -> Frame:
        X, y = given.pick(columns)
        model = KNNClassifier(ks[-1], standardize=standardize).fit(X, y)
        curve, training = loo_curve(model, X, y, ks), facts.training_accuracies(model)
        plane, chart = figure.subplots(1, 2)
        maps = plots.DecisionMaps(model, plane_for(plane, X), ks)
        plots.legend(plane, styles)
        plots.k_axis(chart, ks)
        chart.plot(ks, training, label="training", **plots.TRAINING)
        chart.plot(ks, curve.scores, label="leave-one-out", **plots.HELD_OUT)
        chart.plot(curve.best_k, curve.best_score, label="peak", **plots.PEAK)
        plots.error_band(chart, curve)
        chart.set(ylabel="accuracy", title="Accuracy for each k")
        figure.legend(loc="outside lower right", ncols=4)

        def frame(k: int) -> str:
            score = curve.scores[k - 1]
            maps.draw(plane, k)
            plots.points(plane, model.X_, y, styles)
            plane.title.set_text(f"Decision map, k = {k}")
            plots.cursor(chart, k, score)
            note = "\nUnder our tie rule, k = 2 always predicts as k = 1 does." if k == 2 else ""
            return (
                f"Leave-one-out at k = {k}: {round(score * total):,} of {total:,} right ({score:.3f}); "
                f"peak {curve.best_score:.3f} at k = {curve.best_k}. "
                f"Training accuracy: {training[k - 1]:.3f}.{note}"
            )

        return frame

    def pick(event: Event) -> None:
        if event.ax is live.axes[1]:
            live.main.value = round(event.xy[0])

    controls = {
        "k": slider("k", k, 1, ks[-1], width=380),
        "standardize": tick("standardise", standardize),
        "columns": given,
    }
    live = Live(stage, controls, (860, 400), on_input=pick, keys=(), help="Click the curve to set k.")
    return live


def lucky_peak(seed: int = 0) -> Live:
    """The leave-one-out curves of 30 samples of the three blobs, and where each of them peaks."""
    curves = facts.blob_curves()
    ks, peaks = curves[0].ks, [curve.best_k for curve in curves]

    def stage(figure: Figure) -> Frame:
        ax = figure.subplots()
        plots.k_axis(ax, ks)
        mean = np.mean([curve.scores for curve in curves], axis=0)
        ax.plot([], [], label="this sample", **plots.HELD_OUT)
        ax.plot([], [], label="its peak", **plots.PEAK)
        ax.plot(
            peaks, [curve.best_score for curve in curves], "D", ms=5, color="#b5b5b5", label="all 30 peaks"
        )
        ax.plot(ks, mean, color=plots.INK, ls=":", label="mean of 30 curves")
        ax.set(ylim=(0.84, 1), ylabel="leave-one-out accuracy", title="30 samples of the three blobs")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))

        def frame(seed: int) -> str:
            curve = curves[seed]
            plots.line(ax, ks, curve.scores, **plots.HELD_OUT)
            plots.line(ax, curve.best_k, curve.best_score, **plots.PEAK)
            return (
                f"Seed {seed} peaks at k = {curve.best_k}, with {curve.best_score:.3f}. "
                f"Over all 30 samples the best k runs from {min(peaks)} to {max(peaks)}."
            )

        return frame

    return Live(stage, {"seed": slider("seed", seed, 0, len(curves) - 1, width=380)}, (800, 360))
