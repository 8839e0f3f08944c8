"""The study behind the exercise on a rare class."""

from functools import cache

from knnlib.study import Study, run_study
from knnlib.tables import PENGUINS, read_table


@cache
def clutch_study() -> Study:
    """Whether a penguin's nest was seen with both its eggs. Few were not, and kNN cannot tell which."""
    return run_study(read_table(PENGUINS, "Clutch Completion"))
