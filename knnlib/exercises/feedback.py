"""What the learner sees: the same words as plain text and as HTML that needs no script or style sheet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from html import escape


class Status(StrEnum):
    """An answer's verdict, the best first. The values are saved in notebooks, so they must not change."""

    CORRECT = auto()
    WRONG = auto()
    UNTRIED = auto()


VERDICTS = {Status.CORRECT: "correct", Status.WRONG: "not right yet", Status.UNTRIED: "not attempted yet"}
_MARKS = {Status.CORRECT: "✓", Status.WRONG: "✗", Status.UNTRIED: "○"}
_COLOURS = {Status.CORRECT: "#009e73", Status.WRONG: "#d55e00", Status.UNTRIED: "#888"}
UNFINISHED = "One `...` is still waiting to be replaced."


def paragraphs(text: str) -> str:
    """One HTML paragraph per line of `text`, with `backticks` as code."""
    marked = re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))
    return "".join(f'<p style="margin:6px 0">{line}</p>' for line in marked.splitlines())


def block(text: str) -> str:
    """Code, or the learner's own text, shown exactly as it is."""
    return f'<pre style="margin:6px 0;white-space:pre-wrap">{escape(text, quote=False)}</pre>'


@dataclass(frozen=True)
class Fault:
    """What is wrong with an answer. `causes` are the exercise's known mistakes that fit it."""

    message: str
    evidence: Mapping[str, str] = field(default_factory=dict)
    causes: Sequence[str] = ()

    @classmethod
    def caused_by(cls, causes: Sequence[str], evidence: Mapping[str, str]) -> "Fault":
        """The fault that names these mistakes."""
        return cls("Likely cause: " + "\nOr: ".join(causes), evidence, causes)


@dataclass(frozen=True, repr=False)
class Feedback:
    """A verdict, the evidence for it, and `folds` of (title, HTML) that open one inside another."""

    name: str
    status: Status
    message: str = ""
    evidence: Mapping[str, str] = field(default_factory=dict)
    folds: Sequence[tuple[str, str]] = ()
    causes: Sequence[str] = ()

    def __bool__(self) -> bool:
        """True only for a correct answer, so that `assert grade(...)` is a test."""
        return self.status is Status.CORRECT

    @property
    def _headline(self) -> str:
        return f"{_MARKS[self.status]} {self.name}: {VERDICTS[self.status]}"

    @property
    def _evidence(self) -> str:
        return "\n".join(f"{label + ':':<13} {text}" for label, text in self.evidence.items())

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self._headline, self.message, self._evidence]))

    def _repr_html_(self) -> str:
        folded = ""
        for title, body in reversed(self.folds):
            summary = f'<summary style="cursor:pointer">{title}</summary>'
            folded = f'<details style="margin:6px 0">{summary}{body}{folded}</details>'
        return (
            f'<div style="border-left:4px solid {_COLOURS[self.status]};padding:2px 12px">'
            f"<strong>{escape(self._headline)}</strong>{paragraphs(self.message)}"
            f"{block(self._evidence) if self.evidence else ''}{folded}</div>"
        )
