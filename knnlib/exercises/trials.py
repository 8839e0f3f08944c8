"""Calling a learner's function on copies of the inputs, and recording what happened."""

import builtins
import dis
import io
import linecache
import math
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from types import CodeType, FrameType
from typing import Any

from knnlib.exercises.values import leaves, plain, same

SECONDS_PER_CALL = 3.0
PRINTED_CHARACTERS = 1000


class Stopped(BaseException):
    """Ends a call that would never end by itself. A learner's `except Exception` does not catch it."""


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
        alike = type(self.error) is type(other.error) and same(self.result, other.result)
        return alike or (self.undefined and other.undefined)


class _FirstWords(io.StringIO):
    """Keeps the start of what is printed, so that an endless loop cannot fill the memory with it."""

    def write(self, text: str) -> int:
        super().write(text[: PRINTED_CHARACTERS - self.tell()])
        return len(text)


def _refuse_input(*_: Any) -> str:
    raise Stopped("Your function calls `input()`, but nobody is there to type. Work from its arguments.")


@contextmanager
def _unattended(module: str | None) -> Iterator[None]:
    """Refuse `input()`, and stop the learner's loops after a time.

    It works by tracing, as a debugger does, because Windows has no alarm signal and a thread cannot be ended.
    """
    spent, clock = 0.0, time.monotonic()

    def on_call(frame: FrameType, event: str, _: Any) -> Callable | None:
        if frame.f_globals.get("__name__", "__main__") not in ("__main__", module):
            return None  # a library, which is never interrupted half way
        previous = -1

        def on_line(frame: FrameType, event: str, _: Any) -> Callable:
            nonlocal spent, clock, previous
            now = time.monotonic()
            spent += min(now - clock, SECONDS_PER_CALL / 3)  # one slow line, such as an import, is no loop
            # The top of a loop lies outside any `try` in the loop's body, which could catch the stop.
            if spent > SECONDS_PER_CALL and event == "line" and frame.f_lasti <= previous:
                raise Stopped(
                    f"Your function was stopped after {SECONDS_PER_CALL:g} seconds on this input. "
                    "Look for a loop that never ends."
                )
            clock, previous = now, frame.f_lasti
            return on_line

        return on_line

    usual_input, usual_trace = builtins.input, sys.gettrace()
    builtins.input = _refuse_input
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(usual_trace)
        builtins.input = usual_input


def attempt(function: Callable, arguments: tuple) -> Trial:
    """Call `function` on a copy of `arguments`, so that it can spoil nothing."""
    trial, printed, arguments = Trial(), _FirstWords(), deepcopy(arguments)
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings(action="ignore"):
        try:
            with _unattended(getattr(function, "__module__", None)):
                trial.result = plain(function(*arguments))
        except (Exception, SystemExit, Stopped) as error:
            for frame, number in traceback.walk_tb(error.__traceback__):
                if frame.f_globals is getattr(function, "__globals__", None):
                    trial.line = linecache.getline(frame.f_code.co_filename, number or 0).strip()
            trial.error = error.with_traceback(None)  # lets go of whatever the call piled up
    trial.printed = printed.getvalue().strip()
    return trial


def instructions(function: Any) -> list[dis.Instruction]:
    """What Python compiled a function to, with its inner functions and comprehensions."""
    codes = [function.__code__] if hasattr(function, "__code__") else []
    for code in codes:
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [step for code in codes for step in dis.get_instructions(code)]


def is_empty(function: Any) -> bool:
    """Whether a function has no body but a docstring, `...` or `pass`."""

    def steps(of: Any) -> list[tuple]:
        return [(step.opname, step.argval) for step in instructions(of) if step.opname != "NOP"]

    # Each version of Python has its own instructions for doing nothing, so we ask it for them.
    return hasattr(function, "__code__") and steps(function) in (steps(lambda: None), steps(lambda: ...))
