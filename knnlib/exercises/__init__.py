"""The checker. Each lesson defines its exercises in its own folder."""

from knnlib.exercises.checker import check, grade
from knnlib.exercises.definitions import Edit, Function, Model, OneOf, Question, Value
from knnlib.exercises.dice import Dice
from knnlib.exercises.feedback import Status
from knnlib.exercises.lookup import solution

__all__ = [
    "Dice",
    "Edit",
    "Function",
    "Model",
    "OneOf",
    "Question",
    "Status",
    "Value",
    "check",
    "grade",
    "solution",
]
