"""Scaling: what happens to the map when one feature's numbers grow."""

from typing import Any

from matplotlib.figure import Figure

from knnlib import datasets, plots
from knnlib.lessons.scaling import facts
from knnlib.widgets.controls import slider, steps, tick
from knnlib.widgets.given import Given, data_first
from knnlib.widgets.live import Frame, Live


@data_first
def stretch(X: Any = None, y: Any = None, factor: float = 1, k: int = 5, standardize: bool = False) -> Live:
    """Points with x multiplied by `factor`: as the distance sees them, and the map that results.

    By default they are three simulated blobs. Of your own rows, a third is held out to score the map.
    """
    given = Given(X, y, datasets.blobs, fewest=3)
    old, new = facts.blobs_old_and_new() if given.is_default else facts.old_and_new(given.X, given.y)
    styles, total = plots.class_styles(given.y), len(new[1])

    def stage(figure: Figure, columns: tuple[str, str]) -> Frame:
        train, test = ((X[list(columns)], y) for X, y in (old, new))
        left, right, bottom, top = plots.window(train[0], aspect=None)
        seen, mapped = figure.subplots(1, 2)
        for ax in (seen, mapped):
            ax.set(xticks=[], yticks=[], xlabel=columns[0], ylabel=columns[1], box_aspect=1)
            ax.spines[:].set_visible(True)
        seen.set_title("To scale: what the distance sees")
        mapped.set_title("The map, squeezed to fit")
        plots.legend(mapped, styles)

        def frame(factor: float, k: int, standardize: bool) -> str:
            model, correct = facts.stretched_model(train, test, factor, k, standardize)
            to_scale, limits = model.X_ / model.scale_, (left * factor, right * factor, bottom, top)
            for ax, view, points in [(seen, plots.window(to_scale), to_scale), (mapped, limits, model.X_)]:
                ax.set(xlim=view[:2], ylim=view[2:])
                plots.points(ax, points, model.y_, styles, size=6)
            plots.DecisionMaps(model, limits, [k], styles).draw(mapped)
            then = " and then standardised" if standardize else ""
            return (
                f"With {columns[0]} multiplied by {factor:,g}{then}, "
                f"k = {k} gets {correct:,} of {total:,} new points right ({correct / total:.0%})."
            )

        return frame

    controls = {
        "factor": steps("multiply x by", factor, facts.FACTORS, width=380),
        "k": slider("k", k, 1, min(25, len(old[1])), width=240),
        "standardize": tick("standardise", standardize),
        "columns": given,
    }
    return Live(stage, controls, (860, 370))
