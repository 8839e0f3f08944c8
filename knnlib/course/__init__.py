"""The `knn-course` command: the learner's copy of the lessons, slides, problems and homework."""

from knnlib.course.copies import copy_missing

__all__ = ["copy_missing"]
