"""The lessons that came with the package, and the learner's own copy of them."""

from knnlib.course.copies.folder import BACKUPS, copy_missing, first_lesson, originals, update

__all__ = ["BACKUPS", "copy_missing", "first_lesson", "originals", "update"]
