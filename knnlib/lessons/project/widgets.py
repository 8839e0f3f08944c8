"""How much a cross-validated score depends on the fold."""

from typing import Any

from matplotlib.figure import Figure

from knnlib import plots
from knnlib.lessons.project.facts import scores_by_fold, wine_search
from knnlib.widgets.controls import steps
from knnlib.widgets.live import Frame, Live


def fold_scores(search: Any = None, k: int | None = None) -> Live:
    """Each fold's score for each k of a fitted `GridSearchCV` (by default, one on the wines)."""
    table = scores_by_fold(wine_search() if search is None else search)
    ks, scores = table.index.tolist(), table.to_numpy()
    means = scores.mean(axis=1)

    def stage(figure: Figure) -> Frame:
        ax = figure.subplots()
        plots.k_axis(ax, ks)
        folds = ax.plot(ks, scores, color=plots.GREY, lw=0.8, alpha=0.6)
        [mean] = ax.plot(ks, means, **plots.HELD_OUT)
        ax.set(ylabel="score on the held-out fold", title="The folds behind each mean")
        figure.legend(
            [folds[0], mean], ["one fold", "mean of the folds"], loc="outside lower center", ncols=2
        )

        def frame(k: int) -> str:
            row = ks.index(k)
            plots.cursor(ax, k, means[row])
            plots.line(ax, [k] * len(folds), scores[row], ls="", marker="o", mfc="white", mec=plots.INK)
            return (
                f"k = {k}: mean {means[row]:.3f}, with folds from {scores[row].min():.3f} to "
                f"{scores[row].max():.3f}.\n"
                f"All the means lie between {means.min():.3f} and {means.max():.3f}."
            )

        return frame

    return Live(stage, {"k": steps("k", ks[means.argmax()] if k is None else k, ks)}, (720, 360))
