"""Scores against k."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter
from numpy.typing import ArrayLike

from knnlib.plots.figures import picture
from knnlib.plots.theme import GREEN, GREY, INK, PURPLE

# Curves are not classes, so they keep clear of red and blue.
HELD_OUT: Any = {"color": PURPLE, "marker": "o", "ms": 4, "lw": 2}
TRAINING: Any = {"color": GREY, "ls": "--", "lw": 1.6}
PEAK: Any = {"ls": "", "marker": "D", "ms": 10, "mfc": "none", "mec": INK, "mew": 1.5, "zorder": 4}
TRUTH: Any = {"color": INK, "ls": "--", "lw": 1.5, "zorder": 2.5}
FIT: Any = {"color": GREEN, "lw": 2.2, "zorder": 2.6}
DOTS: Any = {"color": GREY, "ls": "", "marker": "o", "ms": 4.5}


def k_axis(ax: Axes, ks: ArrayLike) -> None:
    """Make the horizontal axis run over whole values of k."""
    ax.set(xlabel="k", xlim=(np.min(ks) - 0.8, np.max(ks) + 0.8), facecolor="white")
    ax.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.grid(axis="y", color="#e6e6e6")
    ax.set_axisbelow(True)


def log_scale(ax: Axes, which: str = "x") -> None:
    """Make the x axis, the y axis or both ("xy") logarithmic, with ticks written as plain numbers."""
    for name in which:
        ax.set(**{f"{name}scale": "log"})
        axis = ax.xaxis if name == "x" else ax.yaxis
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
        axis.set_minor_formatter(NullFormatter())


def line(ax: Axes, x: ArrayLike, y: ArrayLike, **look: Any) -> Line2D:
    """A line on axes whose limits are already set; quicker than `ax.plot`, for use in each frame."""
    drawn = Line2D(np.atleast_1d(x), np.atleast_1d(y), **look)
    ax.add_artist(drawn)
    return drawn


def line_key(ax: Axes, looks: dict[str, dict], **place: Any) -> None:
    """A key to lines, from each one's name and look. `place` goes to matplotlib's `legend`."""
    ax.legend([Line2D([], [], **look) for look in looks.values()], list(looks), **place)


def cursor(ax: Axes, x: float, y: float | None = None) -> None:
    """Mark where a slider stands on a curve."""
    line(ax, [x, x], [0, 1], transform=ax.get_xaxis_transform(), color=INK, lw=1.2, zorder=1.8)
    if y is not None:
        line(ax, x, y, marker="o", ms=8, color=INK, zorder=5)


def error_band(ax: Axes, curve: Any) -> None:
    """Shade the scores within one standard error of a curve's best: those of its `good_ks`."""
    error = curve.standard_errors[curve.ks == curve.best_k][0]
    edge = curve.best_score - error if curve.higher_is_better else curve.best_score + error
    ax.axhspan(curve.best_score, edge, color=PURPLE, alpha=0.15, lw=0, label="within one standard error")


def show_curve(curve: Any, ax: Axes | None = None) -> None:
    """Draw a leave-one-out curve with its best k marked, in a picture of its own if no axes are given."""
    best = f"best: {curve.best_score:.3f} at k = {curve.best_k}"
    if ax is None:
        with picture(f"Leave-one-out {curve.measure} against k; {best}.", size=(560, 340)) as own:
            return show_curve(curve, own)
    k_axis(ax, curve.ks)
    ax.plot(curve.ks, curve.scores, **HELD_OUT)
    ax.plot(curve.best_k, curve.best_score, label=best, **PEAK)
    error_band(ax, curve)
    ax.set(ylabel=curve.measure, title=f"Leave-one-out {curve.measure} for each k")
    ax.margins(y=0.15)
    ax.legend()
