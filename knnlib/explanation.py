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

MOST_LISTED = 7  # Targets that a verdict spells out.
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
    # The winner first, then by total. Rounding keeps equal totals in the order of their nearest members.
    present = sorted(dict.fromkeys(codes[0]), key=lambda c: (c != winner, -float(f"{totals[0, c]:.9g}")))
    counting = not model.class_weight and (model.weights == "uniform" or distances[0, 0] == 0)
    amounts = totals[0, present].astype(int if counting else float)
    tally = dict(zip(model.classes_[present].tolist(), amounts.tolist(), strict=True))
    prediction, prefix = next(iter(tally)), "class " if model.classes_.dtype.kind in "iuf" else ""
    leading = leaders(totals)[0, codes[0]]  # for each neighbour, whether its class has the top total
    rivals = leading & (codes[0] != winner)
    if not rivals.any():
        result = "{} wins"
    elif model.ties == "lowest":
        result = "a tie, and {} wins as the lowest label"
    elif _equal(distances[0], leading.argmax(), rivals.argmax()):
        result = "a tie, and {} wins because its nearest member, though no nearer, is listed first"
    else:
        result = "a tie, and {} wins as the tied class with the nearest member"
    verdict = f"{_spelled(tally, prefix, rivals.any())}: {result.format(f'{prefix}{prediction}')}."
    shared = _neighbours(model, distances[0], rows[0], worth[0])
    return Explanation(prediction, tally=tally, verdict=verdict, heading="label", **shared)


def _spelled(tally: dict[Any, float], prefix: str, tied: bool) -> str:
    """A tally in words, such as "Red 2, Blue 1"."""
    # "3 2, 8 1" would be unreadable, so labels that end in a digit get their totals in brackets.
    form = "{}{} ({})" if any(str(label)[-1:].isdigit() for label in tally) else "{}{} {}"
    best, *rest = tally.values()
    digits = 3
    while not tied and rest and _fixed(best, digits) == _fixed(rest[0], digits):
        digits += 1  # A narrow win must not look like a tie.
    text = ", ".join(
        form.format(prefix, label, total if isinstance(total, int) else _fixed(total, digits))
        for label, total in tally.items()
        if total
    )
    return text.replace(prefix, prefix.title(), 1)


def explain_mean(model: "KNNRegressor", distances: Floats, rows: Ints) -> Explanation:
    """Explain a regressor's answer to one query, given its k neighbours and the runner-up."""
    targets, near = model.y_[rows[:, : model.k]], distances[:, : model.k]
    mean = float(running_means(targets, near, model.weights)[0, -1])
    worth = neighbor_weights(near, model.weights)[0]
    tally: dict[Any, float] = {}
    for target, weight in zip(targets[0].tolist(), worth.tolist(), strict=True):
        tally[target] = tally.get(target, 0) + weight
    *others, last = map(_short, targets[0, worth > 0])
    kind = "weighted mean" if model.weights == "distance" and near[0, 0] > 0 else "mean"
    if not others:
        verdict = f"One neighbour counts, so the prediction is its target, {last}."
    elif len(others) < MOST_LISTED:
        verdict = f"The {kind} of {', '.join(others)} and {last} is {_short(mean)}."
    else:
        verdict = f"The {kind} of the {len(others) + 1} targets is {_short(mean)}."
    tally = dict(sorted(tally.items(), key=lambda item: -item[1]))
    shared = _neighbours(model, distances[0], rows[0], worth)
    return Explanation(mean, tally=tally, verdict=verdict, heading="target", **shared)


def _neighbours(model: "KNN", distances: Floats, rows: Ints, worth: Floats) -> dict[str, Any]:
    """The fields that both models fill in the same way: the table, and the notes."""
    k, names = model.k, [model.names_[row] for row in rows.tolist()]
    by_distance, by_class = model.weights == "distance", getattr(model, "class_weight", None)
    matches = np.count_nonzero(distances[:k] == 0) if by_distance else 0
    notes, tie_note = [], ""
    if matches:
        who = "1 neighbour is" if matches == 1 else f"{matches} neighbours are"
        notes.append(f"{who} at distance 0, and under 1/d only exact matches count.")
    if by_class == "balanced":
        notes.append("The rarer a class is, the more its votes count.")
    elif by_class:
        notes.append("Each vote is multiplied by its class's weight.")
    if len(rows) > k and _equal(distances, k - 1, k) and matches in (0, k):
        tie_note = (
            f"Rows {names[k - 1]} and {names[k]} tie for the last place, and {names[k]} is left out "
            "because it is listed later."
        )
    return {
        "rows": rows[:k],
        "names": names[:k],
        "distances": distances[:k],
        "labels": model.y_[rows[:k]],
        "weights": worth if by_distance or by_class else None,
        "weight_note": " ".join(notes),
        "tie_note": tie_note,
    }


def _equal(distances: Floats, i: int | np.intp, j: int | np.intp) -> bool:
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
