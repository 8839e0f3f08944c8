"""Every live figure of the course, each as a function that needs no arguments."""

from knnlib import widgets

# own_data is an application around live figures, and has tests of its own.
WIDGETS = {name: getattr(widgets, name) for name in widgets.__all__ if name != "own_data"}
