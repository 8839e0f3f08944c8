"""The lessons that came with the package, and the learner's own copy of them."""

from knnlib.course.copies.editions import first_lesson, originals
from knnlib.course.copies.folder import BACKUPS, copy_missing, update

__all__ = ["BACKUPS", "copy_missing", "first_lesson", "originals", "update"]
