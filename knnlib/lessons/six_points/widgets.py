"""The six points."""

from matplotlib.figure import Figure

from knnlib import datasets, plots
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import slider, tick
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Handle

_SWAPPED = [0, 1, 2, 3, 5, 4]


def six_points(k: int = 3, query: tuple[float, float] = (4, 4), swap: bool = False) -> Live:
    """The worked example: the vote on the plane, beside the distances in sorted order."""
    X, y = datasets.six_points()
    styles = plots.class_styles(y)
    models = {False: KNNClassifier().fit(X, y), True: KNNClassifier().fit(X.iloc[_SWAPPED], y[_SWAPPED])}

    def stage(figure: Figure) -> Frame:
        plane, ranking = figure.subplots(1, 2)
        plots.scatter(plane, X, y, (0, 8, 0, 8), names=True, key=False)
        plots.legend(plane, styles, query=True)
        plane.set(xticks=range(9), yticks=range(9))
        plane.set_title("The query and its neighbours")
        ranking.set(xlim=(0, 10), ylim=(6.6, 0.4), xlabel="distance to the query", ylabel="place")
        ranking.set_title("Sorted: those above the line vote")

        def frame(k: int, query: tuple[float, float], swap: bool) -> str:
            model = models[swap]
            model.k = k
            vote = plots.vote(plane, model, query, styles)
            [distances], [rows] = model.kneighbors([query], 6)
            for place, (distance, row) in enumerate(zip(distances, rows, strict=True), start=1):
                colour, marker = styles[model.y_[row]]
                look = {"color": colour, "alpha": 1 if place <= k else 0.35, "marker": marker, "ms": 11}
                plots.line(ranking, [0, distance], [place, place], markevery=[1], **look)
                ranking.text(min(distance + 0.4, 7.8), place - 0.15, f"{model.names_[row]} {distance:.3f}")
            plots.line(ranking, [0, 10], [k + 0.45] * 2, color=plots.INK, ls="--", lw=1.2)
            return f"Query at ({query[0]:g}, {query[1]:g}), k = {k}. {vote.verdict}\n{vote.tie_note}".strip()

        return frame

    controls = {
        "k": slider("k", k, 1, 6),
        "swap": tick("list F before E", swap),
        "query": Handle(query, snap=0.5),
    }
    return Live(stage, controls, (840, 380))
