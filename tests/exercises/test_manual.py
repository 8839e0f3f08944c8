"""The manual's recipes for instructors, run as they are printed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from knnlib.exercises.definitions import Exercise

MANUAL = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")


def example(holding):
    [code] = [code for code in re.findall(r"```python\n(.*?)```", MANUAL, re.S) if holding in code]
    return code


def manual_exercises():
    names = {}
    exec(example("= Value("), names)
    return [value for value in names.values() if isinstance(value, Exercise)]


def test_an_instructors_own_file_works_without_touching_the_package(tmp_path):
    (tmp_path / "week3.py").write_text(example("= Value("), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-c", example("import week3")]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, encoding="utf-8").stdout
    assert re.findall(r"^[✓✗○] .*", shown, re.M) == [
        "✗ chebyshev_by_hand: not right yet",
        "✓ chebyshev: correct",
        "○ chebyshev_pipeline: not attempted yet",
        "✓ chebyshev_ball: correct",
    ]
    assert "you added the gaps" in shown


def test_the_assertion_for_other_graders_holds_only_for_the_right_answer():
    test_cell = example("assert result")
    exec(test_cell, {"answer": 7})
    for answer, words in [(49, "no square root"), (..., "not attempted")]:
        with pytest.raises(AssertionError, match=words):
            exec(test_cell, {"answer": answer})
