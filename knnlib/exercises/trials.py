"""Calling a learner's function on copies of the inputs, and recording what happened."""

import dis
import io
import linecache
import math
import traceback
import warnings
from collections.abc import Callable, Sized
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from knnlib.exercises.answers import leaves, plain, same


@dataclass
class Trial:
    """One call: what it returned or raised, the learner's line that raised it, and what it printed."""

    result: Any = None
    error: BaseException | None = None
    line: str = ""
    printed: str = ""

    @property
    def undefined(self) -> bool:
        """Impossible arithmetic, which raises or gives a complex number in Python, and nan in NumPy."""
        return isinstance(self.error, ZeroDivisionError) or any(
            isinstance(leaf, complex) or (isinstance(leaf, float) and not math.isfinite(leaf))
            for leaf in leaves(self.result)
        )

    def agrees(self, other: "Trial") -> bool:
        """Whether both calls ended the same way."""
        if self.undefined or other.undefined:
            return self.undefined and other.undefined
        return type(self.error) is type(other.error) and same(self.result, other.result)


def attempt(function: Callable, arguments: tuple) -> Trial:
    """Call `function` on a copy of `arguments`, so that it can spoil nothing."""
    trial = Trial()
    with redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings(action="ignore"):
        try:
            trial.result = plain(function(*deepcopy(arguments)))
        except (Exception, SystemExit) as error:
            trial.error = error
            for frame, number in traceback.walk_tb(error.__traceback__):
                if frame.f_globals is getattr(function, "__globals__", None):
                    trial.line = linecache.getline(frame.f_code.co_filename, number).strip()
    trial.printed = printed.getvalue().strip()
    return trial


def as_lists(arguments: tuple) -> tuple:
    """The arguments with every array as a list."""
    return tuple(item.tolist() if isinstance(item, np.ndarray) else item for item in arguments)


def as_arrays(arguments: tuple) -> tuple:
    """The arguments with every list as an array."""
    return tuple(np.array(item) if isinstance(item, list) else item for item in arguments)


def is_empty(function: Any) -> bool:
    """Whether a function has no body but a docstring, `...` or `pass`."""
    if not hasattr(function, "__code__"):
        return False
    return all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (step.opname in ("LOAD_CONST", "RETURN_CONST") and step.argval in (None, ...))
        for step in dis.get_instructions(function)
    )


def outside_data(function: Any) -> list[str]:
    """The names of the lists, arrays and tables that a function reads from the notebook."""
    codes, names = [getattr(function, "__code__", None)], []
    for code in filter(None, codes):
        codes += [constant for constant in code.co_consts if hasattr(constant, "co_code")]
        names += [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    return [name for name in names if isinstance(function.__globals__.get(name), Sized)]
