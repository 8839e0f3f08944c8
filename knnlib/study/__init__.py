"""An honest study of a table: put test rows aside, choose the settings on the rest, and score once."""

from knnlib.study.result import Study
from knnlib.study.run import run_study

__all__ = ["Study", "run_study"]
