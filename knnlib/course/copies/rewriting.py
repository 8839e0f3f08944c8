"""The contents of one copy: a fresh one, or the learner's brought up to date."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from knnlib.course.copies import format_1
from knnlib.course.copies.editions import FORMAT, RECORD, edition
from knnlib.course.copies.merging import fingerprints, is_untouched, merged


def parsed(content: bytes) -> NotebookNode | None:
    """The notebook in a file's bytes, if there is one."""
    try:
        notebook = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
        fingerprints(notebook.cells)
    except (ValueError, TypeError, AttributeError, KeyError, nbformat.ValidationError):
        return None
    return notebook


def as_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def _with_record(original: Path) -> NotebookNode:
    notebook = nbformat.read(original, as_version=4)
    cells = list(fingerprints(notebook.cells).items())  # a list, as saving would sort the keys of a dict
    notebook.metadata[RECORD] = {"format": FORMAT, "edition": edition(original), "cells": cells}
    return notebook


def fresh(original: Path) -> bytes:
    return as_bytes(_with_record(original))


def updated(mine: NotebookNode, original: Path, name: Path) -> tuple[bytes, bool]:
    """Today's lesson with the learner's work in it, and whether there was any."""
    base = dict(mine.metadata[RECORD]["cells"]) if RECORD in mine.metadata else format_1.base(name)
    new, worked_on = _with_record(original), not is_untouched(mine.cells, base)
    # The choice of kernel is the learner's. Saved widgets belong to outputs that are about to go.
    new.metadata |= {key: value for key, value in mine.metadata.items() if key not in (RECORD, "widgets")}
    if worked_on:
        new.cells = merged(mine.cells, base, new.cells)
    return as_bytes(new), worked_on
