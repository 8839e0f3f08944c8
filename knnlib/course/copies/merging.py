"""Carrying a learner's work over into a new edition of a lesson, cell by cell.

Three things are compared by the cells' ids: `mine`, the learner's cells; `base`, fingerprints of the cells
that they were given; and `new`, the course's cells today.
"""

import hashlib
import json
import re
from collections.abc import Collection
from difflib import SequenceMatcher

from nbformat import NotebookNode as Cell
from nbformat.v4 import new_code_cell, new_markdown_cell

from knnlib.course.copies import format_1, names

Base = dict[str, str]

_NOTE = {"slideshow": {"slide_type": "notes"}}  # In a lecture, only the speaker sees it.


def fingerprint(cell: Cell) -> str:
    """A short code that changes when a cell is edited, but not when it is run."""
    slide = cell.metadata.get("slideshow", {}).get("slide_type") or "-"
    parts = [cell.cell_type, cell.source.replace("\r\n", "\n").strip(), slide, cell.metadata.get("tags", [])]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:10]


def fingerprints(cells: list[Cell]) -> Base:
    return {cell.get("id", ""): fingerprint(cell) for cell in cells}


def is_untouched(mine: list[Cell], base: Base) -> bool:
    """Whether the lesson was at most run. Shift + Enter on the last cell adds an empty one."""
    return [fingerprint(cell) for cell in mine if cell.source.strip()] == list(base.values())


def merged(mine: list[Cell], base: Base, new: list[Cell]) -> list[Cell]:
    """The new lesson, with the learner's edited, added, moved and deleted cells as they left them."""
    mine = _identified([cell for cell in mine if cell.source.strip()], fingerprints(new) | base)
    edited = {cell.id for cell in mine if fingerprint(cell) != base.get(cell.id)}
    format_1.move_imports(mine)
    ours, theirs = {cell.id: cell for cell in mine if not _is_restored(cell)}, {cell.id: cell for cell in new}
    cells = []
    for key in _order(list(ours), list(base), list(theirs)):
        own, course = ours.get(key), theirs.get(key)
        revised = (fingerprint(course) if course else None) != base.get(key)
        if own is None:
            cells += [theirs[key]] if revised else []
        elif course and fingerprint(own) == fingerprint(course):
            cells.append(own if _is_exercise(own) else course)  # An exercise's output is the learner's mark.
        elif key not in edited:
            cells += [course] if course else []
        else:
            cells += _both(own, course) if revised else [own]
    return _with_definitions(cells, mine, base, theirs)


def _identified(mine: list[Cell], known: Base) -> list[Cell]:
    """Give each cell an id of its own. Some editors drop or renew ids, so known text gets its id back."""
    present, taken = {cell.get("id") for cell in mine}, set()
    lost = {code: key for key, code in known.items() if key not in present}
    for cell in mine:
        if cell.get("id") not in known:
            cell["id"] = lost.pop(fingerprint(cell), cell.get("id"))
        if cell.id is None or cell.id in taken:
            cell["id"] = new_code_cell().id
        taken.add(cell.id)
    return mine


def _order(mine: list[str], base: list[str], new: list[str]) -> list[str]:
    """The course's order, with each cell that the learner added or moved after the one that it followed."""
    runs = SequenceMatcher(None, base, mine, autojunk=False).get_matching_blocks()
    in_place = {key for run in runs for key in mine[run.b : run.b + run.size]} | (set(new) - set(base))
    order = [key for key in new if key in in_place or key not in mine]
    place = 0
    for key in mine:
        if key not in order:
            order.insert(place, key)
        place = order.index(key) + 1
    return order


def _is_exercise(cell: Cell) -> bool:
    return cell.cell_type == "code" and bool(re.search(r"\bcheck\(", cell.source))


def _both(own: Cell, course: Cell | None) -> list[Cell]:
    """A cell that both sides changed. One version stays, and a note under it quotes the other.

    The learner's stays, unless the rest of the lesson could depend on which of the two is run.
    """
    versions = [own, course] if course else [own]
    if _is_exercise(own) or not any(names.defines_names(cell) for cell in versions):
        if course is None:
            return [own]
        return [own, _note("The cell above is yours. The course's version has changed, to this:", course)]
    if course is None:
        return [_note("The course no longer has a cell that you had edited. This was yours:", own)]
    return [
        course,
        _note("The course has changed the cell above, which you had edited. This was yours:", own),
    ]


def _note(words: str, quoted: Cell) -> Cell:
    fence = "```" + max(re.findall("`+", quoted.source), key=len, default="")
    shown = f"{fence}python\n{quoted.source}\n{fence}" if quoted.cell_type == "code" else quoted.source
    return new_markdown_cell(f"**Update.** {words}\n\n{shown}", metadata=_NOTE)


def _is_restored(cell: Cell) -> bool:
    """Whether an earlier update added this cell, and it is unedited. Each update works them out anew."""
    return cell.id.startswith(f"restored-{fingerprint(cell)}")


def _with_definitions(cells: list[Cell], mine: list[Cell], base: Base, course: Collection[str]) -> list[Cell]:
    """Where the two editions use a name differently, give each cell the meaning that it was written for."""
    places = {id(cell): place for place, cell in enumerate(mine)}
    result: list[Cell] = []
    for place, cell in enumerate(cells):
        written_after, whose = cells[:place], "this lesson"
        if id(cell) in places and fingerprint(cell) != base.get(cell.id):
            written_after, whose = mine[: places[id(cell)]], "the earlier edition of this lesson"
        elif fingerprint(cell) != base.get(cell.id):  # revised, with no knowledge of the learner's own cells
            written_after = [other for other in written_after if other.id in course]
        if lines := names.lines_needed(cell, written_after, result):
            remark = f"# The next cell needs these lines from {whose}."
            restored = new_code_cell("\n".join([remark, *lines]), metadata=_NOTE)
            restored.id = f"restored-{fingerprint(restored)}-{restored.id}"
            result.append(restored)
        result.append(cell)
    return result
