"""One prediction, spelled out: the neighbours in a table, and the sum as one would write it by hand."""

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knnlib.distances import Floats, Ints
from knnlib.neighbors import tie_groups
from knnlib.voting import leaders, neighbor_weights, running_means, vote

if TYPE_CHECKING:
    from knnlib.models import KNN, KNNClassifier, KNNRegressor

# In HTML, dollars and backslashes sit in spans, where MathJax cannot pair them.
NOT_MATHS = {ord(mark): f"<span>{mark}</span>" for mark in "$\\"}


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """A query's neighbours, nearest first, and how they lead to the prediction.

    `tally` maps each label among them to its total, winner first. A regressor's labels are its targets.
    `weights` is None in a plain vote or mean. `verdict` is one sentence with the tally and the result.
    `weight_note` (on exact matches and class weights) and `tie_note` (on a tie for the last place) are
    often empty.
    """

    prediction: Any
    rows: Ints
    names: list
    distances: Floats
    labels: NDArray
    weights: Floats | None
    tally: dict[Any, float]
    verdict: str
    weight_note: str
    tie_note: str
    heading: str

    @property
    def summary(self) -> str:
        """The verdict, followed by any notes."""
        return " ".join(filter(None, [self.verdict, self.weight_note, self.tie_note]))

    def _columns(self) -> dict[str, list[str]]:
        columns = {
            "rank": [str(rank + 1) for rank in range(len(self.rows))],
            "row": [str(name) for name in self.names],
            self.heading: list(map(_short if self.heading == "target" else str, self.labels)),
            "distance": [_fixed(distance) for distance in self.distances],
        }
        if self.weights is not None:
            columns["weight"] = [_fixed(weight) for weight in self.weights]
        return columns

    def __repr__(self) -> str:
        columns = [[heading, *cells] for heading, cells in self._columns().items()]
        widths = [max(map(len, column)) for column in columns]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in zip(*columns, strict=True)]
        return "\n".join([*lines, self.summary])

    def _repr_html_(self) -> str:
        table = pd.DataFrame(self._columns()).to_html(index=False, border=0).translate(NOT_MATHS)
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{tagged("p", [self.summary])}</div>'


def explain_vote(model: "KNNClassifier", distances: Floats, rows: Ints) -> Explanation:
    """Explain a classifier's answer to one query, given its k neighbours and the runner-up."""
    codes = model.codes_[rows[:, : model.k]]
    worth = model.vote_weights(distances[:, : model.k], rows[:, : model.k])
    (winner,), totals = vote(codes, worth, len(model.classes_), model.ties)
    level = leaders(totals)[0]
    present = sorted(dict.fromkeys(codes[0]), key=lambda c: (c != winner, -float(f"{totals[0, c]:.9g}")))
    labels = dict(zip(present, model.classes_[present].tolist(), strict=True))
    counting = not model.class_weight and (model.weights == "uniform" or distances[0, 0] == 0)
    tally = {labels[code]: (int if counting else float)(totals[0, code]) for code in present}
    # "3 2, 8 1" would be unreadable, so labels that end in a digit get their totals in brackets.
    form = "{} ({})" if any(str(label)[-1:].isdigit() for label in tally) else "{} {}"
    prefix = "class " if model.classes_.dtype.kind in "iuf" else ""
    best, *rest = tally.values()
    digits = 3
    while level.sum() == 1 and rest and _fixed(best, digits) == _fixed(rest[0], digits):
        digits += 1  # A narrow win must not look like a tie.
    count = ", ".join(
        form.format(f"{prefix}{label}", total if counting else _fixed(total, digits))
        for label, total in tally.items()
        if total
    )
    verdict = f"{prefix}{labels[winner]} wins"
    if level.sum() > 1 and model.ties == "lowest":
        verdict = f"a tie, and {verdict} as the lowest label"
    elif level.sum() > 1:
        first = level[codes[0]].argmax()
        rival = (level[codes[0]] & (codes[0] != winner)).argmax()
        if _equal(distances[0], first, rival):
            verdict = f"a tie, and {verdict} because its nearest member, though no nearer, is listed first"
        else:
            verdict = f"a tie, and {verdict} as the tied class with the nearest member"
    sentence = f"{count.replace(prefix, prefix.title(), 1)}: {verdict}."
    return _explanation(model, distances, rows, worth[0], labels[winner], tally, sentence, "label")


def explain_mean(model: "KNNRegressor", distances: Floats, rows: Ints) -> Explanation:
    """Explain a regressor's answer to one query, given its k neighbours and the runner-up."""
    targets, near = model.y_[rows[:, : model.k]], distances[:, : model.k]
    mean = float(running_means(targets, near, model.weights)[0, -1])
    worth = neighbor_weights(near, model.weights)[0]
    tally: dict[Any, float] = {}
    for target, weight in zip(targets[0].tolist(), worth.tolist(), strict=True):
        tally[target] = tally.get(target, 0) + weight
    counted = [_short(target) for target in targets[0, worth > 0]]
    if len(counted) == 1:
        sentence = f"One neighbour counts, so the prediction is its target, {_short(mean)}."
    else:
        kind = "weighted mean" if model.weights == "distance" and near[0, 0] > 0 else "mean"
        what = (
            f"{', '.join(counted[:-1])} and {counted[-1]}"
            if len(counted) <= 7
            else f"the {len(counted)} targets"
        )
        sentence = f"The {kind} of {what} is {_short(mean)}."
    tally = dict(sorted(tally.items(), key=lambda item: -item[1]))
    return _explanation(model, distances, rows, worth, mean, tally, sentence, "target")


def _explanation(
    model: "KNN",
    distances: Floats,
    rows: Ints,
    worth: Floats,
    prediction: Any,
    tally: dict,
    verdict: str,
    heading: str,
) -> Explanation:
    """Add what both models share: the table, and the notes."""
    k, near, found = model.k, distances[0], rows[0]
    names = [model.names_[row] for row in found.tolist()]
    by_distance, by_class = model.weights == "distance", getattr(model, "class_weight", None)
    matches = np.count_nonzero(near[:k] == 0) if by_distance else 0
    notes, tie_note = [], ""
    if matches:
        who = "1 neighbour is" if matches == 1 else f"{matches} neighbours are"
        notes.append(f"{who} at distance 0, and under 1/d only exact matches count.")
    if by_class == "balanced":
        notes.append("The rarer a class is, the more its votes count.")
    elif by_class:
        notes.append("Each vote is multiplied by its class's weight.")
    if len(found) > k and _equal(near, k - 1, k) and matches in (0, k):
        tie_note = (
            f"Rows {names[k - 1]} and {names[k]} tie for the last place, and {names[k]} is left out "
            "because it is listed later."
        )
    weights = worth if by_distance or by_class else None
    found = found[:k]
    return Explanation(
        prediction,
        found,
        names[:k],
        near[:k],
        model.y_[found],
        weights,
        tally,
        verdict,
        " ".join(notes),
        tie_note,
        heading,
    )


def _equal(distances: Floats, i: int, j: int) -> bool:
    """Whether neighbours i and j are in the same group of equal distances."""
    groups = tie_groups(np.sort(distances)[None], len(distances))[0]
    return bool(groups[i] == groups[j])


def _fixed(number: float, digits: int = 3) -> str:
    """Three decimals, unless that would hide the number or run on."""
    return f"{number:.{digits}f}" if number == 0 or 0.01 <= number < 1e9 else f"{number:.{digits}g}"


def _short(number: float) -> str:
    """At most three decimals, with no trailing zeros."""
    return f"{round(number, 3):.12g}" if abs(number) >= 0.1 else f"{number:.3g}"


def tagged(tag: str, texts: list[str]) -> str:
    """Each text as an HTML element, in which it stays plain text."""
    return "".join(f"<{tag}>{escape(text).translate(NOT_MATHS)}</{tag}>" for text in texts)
