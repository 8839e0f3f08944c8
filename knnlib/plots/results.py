"""Predictions against the truth: a confusion matrix for classes, residuals for numbers."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from knnlib.plots.curves import line
from knnlib.plots.theme import GREY, INK, PURPLE

MOST_CLASSES = 12
Draw = Callable[[ArrayLike], None]


def short(label: object, most: int = 16) -> str:
    """A label cut to fit, keeping both ends so that similar labels stay apart."""
    text = str(label)
    return text if len(text) <= most else f"{text[: most - 5].rstrip()}…{text[-4:]}"


def short_names(labels: Iterable) -> list[str]:
    """Names for classes on an axis. Long ones go by their first words, if those tell them apart."""
    names = [str(label) for label in labels]
    firsts = [name.partition(" ")[0] for name in names]
    by_first = max(map(len, names)) > 16 and len(set(firsts)) == len(names)
    return [short(name) for name in (firsts if by_first else names)]


def confusion(ax: Axes, truth: ArrayLike, predicted: ArrayLike) -> None:
    """Count the rows by true and predicted class, with each class's recall at the right."""
    confusion_axes(ax, truth, [*pd.Series(truth), *pd.Series(predicted)])(predicted)


def confusion_axes(ax: Axes, truth: ArrayLike, labels: ArrayLike) -> Draw:
    """Lay out a confusion matrix for the classes in `labels`, and give the function that fills it in."""
    commonest = pd.Series(labels).value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    classes = (commonest if len(commonest) <= MOST_CLASSES else commonest[: MOST_CLASSES - 1]).sort_values()
    names = short_names(classes) + ["(others)"] * (len(classes) < len(commonest))
    n, true = len(names), pd.Series(truth).to_numpy()
    size = 11 if n <= 6 else 9
    slant: Any = (
        {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if n * max(map(len, names)) > 26 else {}
    )
    ax.set_xticks(range(n), names, parse_math=False, size=size, **slant)
    ax.set_yticks(range(n), names, parse_math=False, size=size)
    ax.set(xlim=(-0.5, 1.25 * n - 0.5), ylim=(n - 0.5, -0.5 - 0.1 * n))
    ax.set(xlabel="predicted class", ylabel="true class", title="Confusion matrix")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    ax.text(1.125 * n - 0.5, -0.5, "recall", ha="center", va="bottom")
    corners = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
    squares = [corners + np.array([column, row]) for row in range(n) for column in range(n)]
    rows = classes.get_indexer(true) % n  # a class that is not shown is -1, and so comes last
    totals = np.bincount(rows, minlength=n)

    def fill(predicted: ArrayLike) -> None:
        guessed = pd.Series(predicted).to_numpy()
        counts = np.bincount(n * rows + classes.get_indexer(guessed) % n, minlength=n * n).reshape(n, n)
        shares = counts / np.maximum(totals, 1)[:, None]
        depth = np.where(counts, 0.15 + 0.85 * shares, 0).reshape(-1, 1)
        colours = 0.96 + depth * (np.array(to_rgb(PURPLE)) - 0.96)
        ax.add_collection(PolyCollection(squares, facecolors=colours, edgecolors="white"), autolim=False)
        look: Any = {"ha": "center", "va": "center", "size": size}
        for row, column in np.argwhere(counts):
            ax.text(
                column, row, counts[row, column], color="white" if shares[row, column] > 0.75 else INK, **look
            )
        for row, hits in enumerate(np.bincount(rows, true == guessed, n)):
            recall = f"{hits / totals[row]:.0%}" if totals[row] else "no rows"
            ax.text(1.125 * n - 0.5, row, recall, **look)

    return fill


def residuals(ax: Axes, truth: ArrayLike, predicted: ArrayLike, name: str = "value") -> None:
    """Plot each row's residual, the true value minus the predicted one, against the prediction."""
    residual_axes(ax, truth, predicted, name)(predicted)


def residual_axes(ax: Axes, truth: ArrayLike, candidates: ArrayLike, name: str = "value") -> Draw:
    """Lay out axes that hold any row of predictions in `candidates`, and give the function that plots one."""
    reach = np.abs(np.subtract(truth, candidates)).max()
    ax.update_datalim([(np.min(candidates), -reach), (np.max(candidates), reach)])
    ax.autoscale_view()
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter("{x:,.10g}")  # prices in full
    ax.locator_params(axis="x", nbins=5)
    ax.axhline(0, color=GREY, lw=1)
    ax.set_xlabel(f"predicted {short(name, 32)}", parse_math=False)
    ax.set(ylabel="true − predicted", title="Residuals")

    def plot(predicted: ArrayLike) -> None:
        line(
            ax,
            predicted,
            np.subtract(truth, predicted),
            ls="",
            marker="o",
            ms=4,
            mew=0,
            alpha=0.6,
            color=PURPLE,
        )

    return plot
