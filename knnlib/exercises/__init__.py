"""The checker. Each lesson defines its exercises in its own folder."""

from knnlib.exercises.checker import check, grade
from knnlib.exercises.definitions import Edit, Function, OneOf, Question, Value, solution

__all__ = ["Edit", "Function", "OneOf", "Question", "Value", "check", "grade", "solution"]
