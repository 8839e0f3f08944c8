"""The digits' test set, a shift sideways, and a drawing turned into pixels."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree
from sklearn.model_selection import train_test_split

from knnlib import datasets
from knnlib.models import KNNClassifier

Stroke = list[tuple[float, float]]

ON_SHOW = 25  # test images
# The data set's digits, on their 32 x 32 dots: the room for the pen's centre, and the dots that are inked.
_WIDTH, _HEIGHT, _INK = 18, 27, 312
_DOTS = np.dstack(np.meshgrid(range(32), range(32))).reshape(-1, 2) - 15.5


@cache
def split() -> list[NDArray]:
    """The lesson's X_train, X_test, y_train and y_test."""
    X, y = datasets.digits()
    return train_test_split(X.to_numpy(), y, test_size=0.25, random_state=0)


def shifted(images: NDArray, shift: int) -> NDArray:
    """Rows of 64 pixels, each moved `shift` pixels to the right."""
    return ndimage.shift(images.reshape(-1, 8, 8), (0, 0, shift), order=0).reshape(images.shape)


@cache
def readings(k: int, shift: int) -> NDArray:
    """What each test image is read as, once it is shifted."""
    X_train, X_test, y_train, _ = split()
    return KNNClassifier(k).fit(X_train, y_train).predict(shifted(X_test, shift))


def _inked(across: NDArray, down: NDArray) -> NDArray:
    """Which dots are black, if the pen is just thick enough to use the usual amount of ink."""
    gaps, _ = KDTree(np.c_[across, down]).query(_DOTS)
    return gaps <= np.sort(gaps)[_INK]


def prepared(strokes: Sequence[Stroke]) -> NDArray:
    """A drawing as 64 pixels, with the place, size, slant and amount of ink of the data set's digits."""
    path = np.vstack([np.linspace(s, [*s[1:], s[-1]], 16).reshape(-1, 2) for s in strokes])
    width, height = np.ptp(path, axis=0) + 1e-9
    path -= (path.min(axis=0) + path.max(axis=0)) / 2
    # Stretch a thin drawing only so far, or the wobble in a plain 1 would fill the picture.
    across, down = (path * [_WIDTH / max(width, 0.75 * height), -_HEIGHT / max(height, width / 2)]).T
    # The data set's digits stand upright: their top and bottom rows begin in the same column.
    top, bottom = across[down < down.min() + 1.5].min(), across[down > down.max() - 1.5].min()
    across -= (bottom - top) * down / _HEIGHT
    # Centre the ink, not the outline: the stem of a closed 4 would otherwise lie where the 1s have theirs.
    across -= _DOTS[_inked(across, down), 0].mean()
    return _inked(across, down).reshape(8, 4, 8, 4).sum(axis=(1, 3)).ravel()
