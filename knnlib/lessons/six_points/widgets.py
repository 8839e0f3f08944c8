"""The six points."""

from matplotlib.figure import Figure

from knnlib import datasets, plots
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import slider, tick
from knnlib.widgets.live import Frame, Live
from knnlib.widgets.pointer import Handle


def six_points(k: int = 3, query: tuple[float, float] = (4, 4), swap: bool = False) -> Live:
    """The worked example: the vote on the plane, beside the distances in sorted order."""
    table, labels = datasets.six_points()
    styles = plots.class_styles(labels)

    def stage(figure: Figure, swap: bool) -> Frame:
        order = [0, 1, 2, 3, 5, 4] if swap else [0, 1, 2, 3, 4, 5]
        X, y = table.iloc[order], labels[order]
        model = KNNClassifier().fit(X, y)
        plane, ranking = figure.subplots(1, 2)
        plots.scatter(plane, X, y, (0, 8, 0, 8), names=True, key=False)
        plots.legend(plane, styles, query=True)
        plane.set(xticks=range(9), yticks=range(9))
        plane.set_title("The query and its neighbours")
        ranking.set(xlim=(0, 10), ylim=(6.6, 0.4), xlabel="distance to the query", ylabel="place")
        ranking.set_title("Sorted: those above the line vote")

        def frame(k: int, query: tuple[float, float]) -> str:
            model.k = k
            vote = plots.vote(plane, model, query, styles)
            [distances], [rows] = model.kneighbors([query], 6)
            for place, (distance, row) in enumerate(zip(distances, rows, strict=True), start=1):
                colour, marker = styles[y[row]]
                look = {"color": colour, "alpha": 1 if place <= k else 0.35, "marker": marker, "ms": 11}
                plots.line(ranking, [0, distance], [place, place], markevery=[1], **look)
                ranking.text(min(distance + 0.4, 7.8), place - 0.15, f"{X.index[row]} {distance:.3f}")
            plots.line(ranking, [0, 10], [k + 0.45] * 2, color=plots.INK, ls="--", lw=1.2)
            return f"Query at ({query[0]:g}, {query[1]:g}), k = {k}. {vote.summary}"

        return frame

    controls = {
        "k": slider("k", k, 1, 6),
        "swap": tick("list F before E", swap),
        "query": Handle(query, snap=0.5),
    }
    return Live(stage, controls, (840, 380))
