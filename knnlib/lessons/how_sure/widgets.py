"""How far to trust a vote share, and where to put the threshold.

Each widget takes your own `X, y`, standardises it, and looks for its rarest class.
"""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy.stats import binomtest

from knnlib import datasets, plots
from knnlib.evaluation import loo_curve
from knnlib.lessons.how_sure.facts import errors, held_out_shares, rare_tumours, rarest, share_groups
from knnlib.models import KNNClassifier
from knnlib.plots.results import confusion_axes
from knnlib.plots.theme import Style, Styles
from knnlib.widgets.controls import menu, require, slider, steps
from knnlib.widgets.given import Given
from knnlib.widgets.live import Frame, Live

KS = [1, 3, 5, 9, 15, 25, 45, 75, 125, 201]
COSTS = [1, 2, 3, 5, 10, 20, 50, 100]
FEWEST_ROWS = 30
_GRID = 200  # predictions along each side of the threshold's map
_PERCENT: Any = {"xlim": (-4, 104), "ylim": (-4, 108), "xticks": [0, 50, 100], "yticks": [0, 50, 100]}
_HERE: Any = {"marker": "o", "ms": 10, "color": plots.INK, "zorder": 5}


def _two_classes(y: NDArray) -> tuple[NDArray, str, str]:
    """Which rows are of the rarest class, its name, and a name for the rest."""
    positive = y == rarest(y)
    name, rest = str(y[positive][0]), set(y[~positive])
    return positive, name, str(rest.pop()) if len(rest) == 1 else f"not {name}"


def _styles(name: str, other: str) -> Styles:
    if {name.lower(), other.lower()} & {"red", "blue"}:
        return plots.class_styles([name, other])
    return {other: Style(plots.BLUE, "s"), name: Style(plots.RED, "o")}


def calibration(X: Any = None, y: Any = None, k: int = 1) -> Live:
    """Vote shares against what really happened, and the Brier score for each k."""
    given = Given(X, y, datasets.breast_cancer, count=1, fewest=FEWEST_ROWS)
    positive, name, _ = _two_classes(given.y)
    ks = [each for each in KS if each < len(positive)]
    shares = held_out_shares(given.X, positive, ks[-1])
    brier = {each: np.mean((shares[each - 1] - positive) ** 2) for each in ks}

    def stage(figure: Figure) -> Frame:
        groups, scores = figure.subplots(1, 2)
        groups.plot([0, 100], [0, 100], color=plots.GREY, ls="--", lw=1.2)
        groups.set(xlim=(-8, 108), ylim=(-5, 114), title="Each group, with its number of rows")
        groups.set(xlabel="mean vote share (%)", ylabel=f"really {name} (%)")
        scores.plot(ks, list(brier.values()), **plots.HELD_OUT)
        plots.log_scale(scores)
        scores.set(
            xlabel="k (logarithmic)",
            ylabel="Brier score",
            title="Brier score: lower is better",
            ylim=(0, None),
        )

        def frame(k: int) -> str:
            sizes, said, real = np.transpose(share_groups(shares[k - 1], positive))
            plots.line(groups, 100 * said, 100 * real, **plots.HELD_OUT | {"ms": 9, "ls": ""})
            for size, across, up in zip(sizes, said, real, strict=True):
                low, high = binomtest(round(size * up), int(size)).proportion_ci(method="wilson")
                plots.line(groups, [100 * across] * 2, [100 * low, 100 * high], color=plots.PURPLE, lw=1.2)
                groups.text(100 * across, 100 * high + 3, f"{size:.0f}", ha="center")
            plots.cursor(scores, k, brier[k])
            worst = np.abs(said - real).argmax()
            return (
                f"k = {k}: Brier score {brier[k]:.3f}.\nFarthest from the line: {sizes[worst]:.0f} rows with "
                f"a mean share of {said[worst]:.0%}, of which {real[worst]:.0%} are {name}."
            )

        return frame

    return Live(stage, {"k": steps("k", k, ks)}, (860, 380))


def threshold_map(X: Any = None, y: Any = None, threshold: int = 50, k: int = 15) -> Live:
    """A threshold (in %) on the vote share, with its map, confusion matrix, ROC and precision-recall."""
    given = Given(X, y, datasets.breast_cancer, fewest=FEWEST_ROWS)
    positive, name, other = _two_classes(given.y)
    labels, styles = np.where(positive, name, other), _styles(name, other)

    def stage(figure: Figure, columns: tuple[str, ...]) -> Frame:
        X, _ = given.pick(columns)
        panels = figure.subplot_mosaic("MCC;MRP", width_ratios=[1.6, 1, 1], height_ratios=[0.5, 1])
        plane, roc, trade = panels["M"], panels["R"], panels["P"]
        left, right, bottom, top = plots.plane(plane, X, equal=False)
        plane.set_ylim(bottom, top + 0.1 * (top - bottom))  # room for the key
        plane.set_title(f"Map: where it says {name}")
        plots.legend(plane, styles, loc="upper right", ncols=2, fontsize=10, borderaxespad=0)
        fill_matrix = confusion_axes(panels["C"], labels, labels)
        roc.set(title="ROC", xlabel="false alarm rate (%)", ylabel="recall (%)", **_PERCENT)
        trade.set(title="Precision-recall", xlabel="recall (%)", ylabel="precision (%)", **_PERCENT)
        roc.plot([0, 100], [0, 100], color=plots.GREY, ls=":", lw=1.2)
        trade.axhline(100 * positive.mean(), color=plots.GREY, ls=":", lw=1.2)
        grid = np.meshgrid(np.linspace(left, right, _GRID), np.linspace(bottom, top, _GRID))
        points, tints = X.to_numpy(), [plots.tinted(styles[label].colour) for label in (other, name)]

        def voted(k: int) -> Frame:
            shares = held_out_shares(points, positive, k)[-1]
            model = KNNClassifier(k, standardize=True).fit(points, positive)
            on_grid = positive[model.kneighbors(np.reshape(grid, (2, -1)).T)[1]].mean(axis=1)
            every = [errors(shares >= votes / k, positive) for votes in range(k + 2)]
            rates = [(each.false_alarm_rate, each.recall, each.precision) for each in every]
            rate, recall, precision = 100 * np.transpose(rates)
            plots.line(roc, rate, recall, **plots.HELD_OUT)
            plots.line(trade, recall, precision, drawstyle="steps-post", **plots.HELD_OUT)

            def frame(threshold: int) -> str:
                region = (on_grid >= threshold / 100).reshape(_GRID, _GRID)
                plane.contourf(*grid, region, levels=[-1, 0.5, 2], colors=tints)
                plots.points(plane, points, labels, styles)
                alarms = shares >= threshold / 100
                fill_matrix(np.where(alarms, name, other))
                now = errors(alarms, positive)
                plots.line(roc, 100 * now.false_alarm_rate, 100 * now.recall, **_HERE)
                plots.line(trade, 100 * now.recall, 100 * now.precision, **_HERE)
                precise = f"{now.precision:.0%}" if alarms.any() else "undefined, with no alarms"
                return (
                    f"Found: {now.found} of {positive.sum()} {name}. False alarms: {now.false_alarms}.\n"
                    f"Recall {now.recall:.0%}, false alarm rate {now.false_alarm_rate:.0%}, "
                    f"precision {precise}."
                )

            return frame

        return voted

    controls = {
        "threshold": slider("threshold (%)", threshold, 0, 100, 5, width=340),
        "k": menu("k", k, [each for each in KS[:7] if each < len(positive)]),
        "columns": given,
    }
    return Live(stage, controls, (860, 430))


def error_costs(X: Any = None, y: Any = None, cost: int = 1, k: int = 15) -> Live:
    """The total cost at each threshold, when a false alarm costs 1 and a miss costs `cost`."""
    given = Given(X, y, datasets.breast_cancer, count=1, fewest=FEWEST_ROWS)
    positive, _, _ = _two_classes(given.y)
    require("k", k, k in range(1, len(positive)), f"a whole number from 1 to {len(positive) - 1}")
    shares, votes = held_out_shares(given.X, positive, k)[-1], np.arange(k + 2)
    _, missed, false_alarms, _ = np.transpose([errors(shares >= needed / k, positive) for needed in votes])

    def stage(figure: Figure) -> Frame:
        counts, totals = figure.subplots(1, 2)
        counts.plot(votes, missed, "o-", ms=4, color=plots.RED, label="misses")
        counts.plot(votes, false_alarms, "s--", ms=4, color=plots.BLUE, label="false alarms")
        counts.set(title="The two errors", ylabel="rows")
        counts.legend(loc="upper right")
        plots.log_scale(totals, "y")
        totals.set(title="What they cost together", ylabel="total cost (logarithmic)")
        totals.set_ylim(max((missed + false_alarms).min(), 1) / 2, 2 * COSTS[-1] * positive.sum())
        for ax in (counts, totals):
            ax.set(xlim=(-0.5, k + 1.5), xlabel=f"votes needed for an alarm, out of {k}")
            ax.locator_params(axis="x", integer=True)

        def frame(cost: int) -> str:
            total = cost * missed + false_alarms
            best = total.argmin()
            plots.line(totals, votes, total, **plots.HELD_OUT)
            plots.cursor(totals, best, total[best])
            plots.cursor(counts, best)
            rule = f"an alarm from {best} of {k} votes" if best <= k else "no alarm at all"
            return (
                f"Cheapest: {rule}. Misses: {missed[best]}. False alarms: {false_alarms[best]}.\n"
                f"Total cost: {total[best]:,}. With a majority vote it is {total[k // 2 + 1]:,}."
            )

        return frame

    return Live(stage, {"cost": steps("cost of a miss", cost, COSTS, 360)}, (860, 360))


def rare_class(X: Any = None, y: Any = None, k: int = 15) -> Live:
    """The maps of a plain vote and a balanced one, with what each finds by leave-one-out."""
    given = Given(X, y, rare_tumours, fewest=FEWEST_ROWS)
    positive, name, other = _two_classes(given.y)
    rare, ks = rarest(given.y), range(1, min(46, len(positive)), 2)
    styles = _styles(name, other) if given.is_default else plots.class_styles(given.y)
    votes = {"Plain vote": None, "Balanced vote": "balanced"}

    def stage(figure: Figure, columns: tuple[str, ...]) -> Frame:
        X, y = given.pick(columns)
        points, panels = X.to_numpy(), []
        for ax, (title, weight) in zip(figure.subplots(1, 2), votes.items(), strict=True):
            model = KNNClassifier(1, standardize=True, class_weight=weight).fit(X, y)
            maps = plots.DecisionMaps(model, plots.plane(ax, X, equal=False), ks, styles)
            panels.append((ax, title, maps, loo_curve(model, X, y, ks, measure="balanced accuracy")))
            ax.set_title(title)
        plots.legend(figure, styles)

        def frame(k: int) -> str:
            sentences = []
            for ax, title, maps, curve in panels:
                maps.draw(ax, k)
                plots.points(ax, points, y, styles)
                predicted = curve.predictions[ks.index(k)]
                now = errors(predicted == rare, positive)
                sentences.append(
                    f"{title}: finds {now.found} of {positive.sum()} {name}. "
                    f"False alarms: {now.false_alarms}. Accuracy {np.mean(predicted == y):.0%}, "
                    f"balanced accuracy {curve.scores[ks.index(k)]:.0%}."
                )
            return "\n".join(sentences)

        return frame

    return Live(stage, {"k": steps("k", k, ks), "columns": given}, (860, 400))
