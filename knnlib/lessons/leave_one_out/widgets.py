"""Leave-one-out: one point at a time, as a curve beside the map, and over many draws."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from knnlib import datasets, plots
from knnlib.evaluation import loo_curve
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import slider
from knnlib.widgets.explorer import panels, scenes
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Event


def held_out(row: int = 0, k: int = 3) -> Live:
    """Step through 20 simulated points. Each in turn is the query, and the others vote on it."""
    X, y = datasets.moons(20, noise=0.9, seed=5)
    styles, rows = plots.class_styles(y), np.arange(len(y))

    def stage(figure: Figure) -> Frame:
        plane, record = figure.subplots(1, 2, width_ratios=[1.25, 1])
        plots.plane(plane, X, plots.window(X, aspect=1.3))
        plots.legend(figure, styles, query=True)
        record.set(
            xlim=(-1, len(y)), ylim=(2.6, -0.6), xticks=rows[::2], xlabel="row", title="The record so far"
        )
        record.set_yticks(range(3), ["label", "predicted", "missed"])

        def frame(row: int, k: int) -> str:
            others, done = rows != row, rows[: row + 1]
            plots.points(plane, X[others], y[others], styles, size=9)
            vote = plots.vote(plane, KNNClassifier(k).fit(X[others], y[others]), X.to_numpy()[row], styles)
            plane.set_title(f"Row {row} is held out; misses are crossed")
            predicted = loo_curve(KNNClassifier(), X, y, [k]).predictions[0, done]
            missed = done[predicted != y[done]]
            plots.points(record, np.c_[rows, 0 * rows], y, styles, size=9)
            plots.points(record, np.c_[done, 0 * done + 1], predicted, styles, size=9)
            plots.rings(record, np.c_[missed, 0 * missed + 2], "x", size=8)
            plots.rings(plane, X.iloc[missed], "x", size=13)
            plots.cursor(record, row)
            verdict = "right" if vote.prediction == y[row] else "wrong"
            return (
                f"{vote.summary}\nRow {row} is labelled {y[row]}, so that is {verdict}. "
                f"So far: {len(done) - len(missed)} of {len(done)} right."
            )

        return frame

    controls = {
        "row": slider("held-out row", row, 0, len(y) - 1, width=380),
        "k": slider("k", k, 1, 9, width=220),
    }
    return Live(stage, controls, (860, 370))


def choose_k(X: Any = None, y: Any = None, k: int = 1) -> Live:
    """The decision map beside the leave-one-out curve, for two columns (by default, noisy spirals)."""
    scene = scenes.given(*(datasets.spirals(seed=1) if X is None else (X, y)))
    analysis = panels.Analysis(scene, 25, shade=False, edges=False, metric="euclidean")

    def stage(figure: Figure) -> Frame:
        plane, chart = panels.set_up(figure, analysis.backdrop, query=False)

        def frame(k: int) -> str:
            panels.draw_title(plane, analysis.backdrop, k)
            return panels.draw_at_k(plane, chart, analysis, k)

        return frame

    def pick(event: Event) -> None:
        if event.ax is live.axes[1]:
            live.main.value = round(event.xy[0])

    controls = {"k": slider("k", k, 1, analysis.ks[-1], width=380)}
    live = Live(stage, controls, (860, 415), on_input=pick, keys=(), help="Click the curve to set k.")
    return live


def lucky_peak(seed: int = 0) -> Live:
    """The leave-one-out curves of 30 draws of the three blobs, and where each of them peaks."""
    curves = [loo_curve(KNNClassifier(), *datasets.blobs(seed=draw)) for draw in range(30)]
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
