"""Homework: a different paper for each student, marked without running anything that they wrote."""

from knnlib.course.homework.answers import check_form

__all__ = ["check_form"]
