"""The test rows' score, its 95% interval, and whether it beats the baseline. Copies are no fresh evidence."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats


@dataclass
class Assessment:
    """`p_value` is the chance of so large a lead, either way, if model and baseline are equally good."""

    score: float
    interval: tuple[float, float]
    baseline: float
    p_value: float


def score_classes(
    truth: NDArray, predicted: NDArray, guess: object, groups: NDArray, balanced: bool
) -> Assessment:
    """Accuracy, or balanced accuracy, against always answering `guess`. `groups` are numbered from 0."""
    codes = pd.factorize(truth)[0]
    worth = 1 / np.bincount(codes)[codes] if balanced else np.ones(len(truth))
    right, guessed = worth * (predicted == truth), worth * (truth == guess)
    sizes, leads = np.bincount(groups, worth), np.bincount(groups, right - guessed)
    wins, losses = int((leads > 0).sum()), int((leads < 0).sum())
    if balanced:
        p_value = _t_test(leads)
    else:  # the sign test: only the rows on which the two differ say anything
        p_value = stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1
    score, effective_rows = right.sum() / worth.sum(), sizes.sum() ** 2 / (sizes**2).sum()
    interval = wilson(score, effective_rows)
    return Assessment(float(score), interval, float(guessed.sum() / worth.sum()), float(p_value))


def score_numbers(truth: NDArray, predicted: NDArray, guess: float, groups: NDArray) -> Assessment:
    """RMSE, against always answering `guess`. `groups` are numbered from 0."""
    squares, guess_squares = (np.bincount(groups, (each - truth) ** 2) for each in (predicted, guess))
    score, baseline = (math.sqrt(each.sum() / len(truth)) for each in (squares, guess_squares))
    return Assessment(
        score, rmse_interval(squares, np.bincount(groups)), baseline, _t_test(guess_squares - squares)
    )


def wilson(share: float, n: float) -> tuple[float, float]:
    """Wilson's 95% interval for a share that was measured on n independent rows."""
    z = stats.norm.ppf(0.975)
    centre, reach = share + z**2 / (2 * n), z * math.sqrt(share * (1 - share) / n + z**2 / (4 * n**2))
    low, high = np.clip(np.array([centre - reach, centre + reach]) / (1 + z**2 / n), 0, 1)
    return float(min(low, share)), float(max(high, share))


def rmse_interval(squares: NDArray, sizes: NDArray) -> tuple[float, float]:
    """A t interval for the logarithm of the mean squared error, from each group's sum of squares and size."""
    mean, n = squares.sum() / sizes.sum(), len(sizes)
    if mean == 0:
        return 0.0, 0.0
    error = np.std((squares - mean * sizes) / mean, ddof=1) * math.sqrt(n) / sizes.sum()
    factor = math.exp(stats.t.ppf(0.975, n - 1) * error)
    return math.sqrt(mean / factor), math.sqrt(mean * factor)


def _t_test(leads: NDArray) -> float:
    """The two-sided p-value for leads whose true mean is 0."""
    leads = leads / (np.abs(leads).max() or 1)
    error = leads.std(ddof=1) / math.sqrt(len(leads))
    if error == 0:  # all alike, so only their signs can speak
        return 2.0 ** (1 - len(leads)) if leads.any() else 1.0
    return float(2 * stats.t.sf(abs(leads.mean()) / error, len(leads) - 1))
