"""Scaling: what happens to the map when one feature's numbers grow."""

from matplotlib.figure import Figure

from knnlib import datasets, plots
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import slider, steps, tick
from knnlib.widgets.live import Frame, Live

FACTORS = (1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000)


def stretch(factor: float = 1, k: int = 5, standardize: bool = False) -> Live:
    """Three blobs with x multiplied by `factor`: as the distance sees them, and the map that results."""
    (X, y), (fresh, truth) = datasets.blobs(), datasets.blobs(600, seed=1)
    points, styles = X.to_numpy(), plots.class_styles(y)

    def stage(figure: Figure) -> Frame:
        seen, mapped = figure.subplots(1, 2)
        for ax in (seen, mapped):
            ax.set(xticks=[], yticks=[], xlabel="x", ylabel="y", box_aspect=1)
            ax.spines[:].set_visible(True)
        seen.set_title("To scale: what the distance sees")
        mapped.set_title("The map, with x squeezed to fit")
        plots.legend(mapped, styles)

        def frame(factor: float, k: int, standardize: bool) -> str:
            stretched = points * [factor, 1]
            model = KNNClassifier(k, standardize=standardize).fit(stretched, y)
            left, right, bottom, top = plots.window(stretched / model.scale_)
            seen.set(xlim=(left, right), ylim=(bottom, top))
            plots.points(seen, stretched / model.scale_, y, styles, size=6)
            mapped.set(xlim=(0, 10 * factor), ylim=(0, 10))
            plots.DecisionMaps(model, (0, 10 * factor, 0, 10), [k]).draw(mapped)
            plots.points(mapped, stretched, y, styles, size=6)
            right_answers = (model.predict(fresh.to_numpy() * [factor, 1]) == truth).sum()
            return (
                f"With x multiplied by {factor:,g}{' and then standardised' if standardize else ''}, "
                f"k = {k} gets {right_answers} of {len(truth)} new points right "
                f"({right_answers / len(truth):.0%})."
            )

        return frame

    controls = {
        "factor": steps("multiply x by", factor, FACTORS, width=380),
        "k": slider("k", k, 1, 25, width=240),
        "standardize": tick("standardise", standardize),
    }
    return Live(stage, controls, (860, 370))
