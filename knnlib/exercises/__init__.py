"""The course's exercises: one checker, and one module of definitions per lesson."""

from knnlib.exercises.checker import check, grade
from knnlib.exercises.definitions import Edit, Function, OneOf, Question, Value, solution
from knnlib.exercises.problems import practice

__all__ = ["Edit", "Function", "OneOf", "Question", "Value", "check", "grade", "practice", "solution"]
