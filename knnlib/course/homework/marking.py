"""`knn-course mark`: from what was handed in to marks.csv, the feedback pages and the class page."""

from collections import defaultdict
from pathlib import Path

from knnlib.course.homework import gradebook, pages
from knnlib.course.homework.assignment import WRITTEN, Assignment, counted, load, store
from knnlib.course.homework.notes import Note, Notes
from knnlib.course.homework.roster import Roster
from knnlib.course.homework.scoring import Marked, Verdict, borrowed, mark_problem
from knnlib.course.homework.submissions import Answers, collect
from knnlib.course.homework.written import RUBRIC

MOST_LINES = 12  # under one heading in the terminal; the class page has them all


def mark(folder: Path, source: Path) -> str:
    """Mark a folder or zip of papers, and say what needs looking into."""
    assignment, notes = Assignment.open(folder), Notes()
    roster, marks_file, record_file = assignment.roster, folder / "marks.csv", folder / "private/marked.json"
    record = load(record_file) if record_file.exists() else {}
    keys = {student: _key(assignment, student) for student in roster.students}
    first_key = next(iter(keys.values()))
    most = {topic: len(problem["steps"]) for topic, problem in first_key.items()} | {WRITTEN: len(RUBRIC)}
    entered = gradebook.read_entries(marks_file, roster, most, record)
    answers = _latest(roster, collect(assignment, source, notes), record.get("answers", {}), notes)

    papers, marks = {}, {}
    for student in counted(list(roster.students), "Marking"):
        computed: dict[str, float] = {}
        if student in answers:
            papers[student] = {
                t: mark_problem(p["steps"], answers[student]) for t, p in keys[student].items()
            }
            computed = {t: sum(step.verdict.points for step in steps) for t, steps in papers[student].items()}
            if answers[student].get(WRITTEN) == "":
                computed[WRITTEN] = 0
        marks[student] = gradebook.row_of_marks(student, computed, entered.get(student, {}), most, notes)
    _note_answers(roster, papers, keys, answers, notes)

    shown = gradebook.write_marks(marks_file, roster, marks, most)
    store(
        record_file,
        {"answers": answers, "shown": shown, "entered": entered, "roster_columns": roster.columns},
    )
    titles = {topic: problem["title"] for topic, problem in first_key.items()}
    pages.write_pages(assignment, pages.Results(titles, most, papers, answers, marks), notes)
    return _report(folder, len(papers), len(marks), sum(not marks[s][WRITTEN] for s in papers), notes)


def _key(assignment: Assignment, student: str) -> dict[str, dict]:
    if not (path := assignment.key_file(student)).exists():
        raise FileNotFoundError(f"There is no key for {student!r}. Run `knn-course assign` again, to finish.")
    return load(path)["problems"]


def _latest(
    roster: Roster, found: dict[str, Answers | None], earlier: dict[str, Answers], notes: Notes
) -> dict[str, Answers]:
    """Each student's answers. Marking a folder of latecomers must not wipe out everyone else's."""
    answers = {}
    for student in roster.students:
        if new := found.get(student):
            answers[student] = new
            if earlier.get(student, new) != new:
                notes[Note.CHANGED].append(roster.label(student))
        elif student in earlier:
            answers[student] = earlier[student]
            notes[Note.KEPT].append(roster.label(student))
        elif student not in found:
            notes[Note.MISSING].append(roster.label(student))
    return answers


def _note_answers(
    roster: Roster,
    papers: dict[str, dict[str, list[Marked]]],
    keys: dict[str, dict],
    answers: dict[str, Answers],
    notes: Notes,
) -> None:
    marked = {
        student: [step for steps in paper.values() for step in steps] for student, paper in papers.items()
    }
    for student, steps in marked.items():
        deleted = [step.label for step in steps if step.verdict is Verdict.DELETED]
        deleted += [] if WRITTEN in answers[student] else [WRITTEN]
        if deleted:
            notes[Note.DELETED].append(f"{roster.label(student)}: {', '.join(deleted)}")
        for step in steps:
            if step.verdict is Verdict.NOT_PLAIN:
                notes[Note.NOT_PLAIN].append(f"{roster.label(student)}, {step.label}: {step.typed:.80}")
    key_steps = {student: [s for p in key.values() for s in p["steps"]] for student, key in keys.items()}
    pairs = defaultdict(list)
    for student, other, label in borrowed(marked, key_steps):
        pairs[student, other].append(label)
    for (student, other), labels in pairs.items():
        line = f"{roster.label(student)} has the answers of {roster.label(other)} in {', '.join(labels)}"
        notes[Note.BORROWED].append(line)


def _report(folder: Path, marked: int, students: int, waiting: int, notes: Notes) -> str:
    lines = []
    for heading, entries in notes.listed().items():
        lines += [f"{heading} ({len(entries)})", *(f"  {entry}" for entry in entries[:MOST_LINES])]
        if len(entries) > MOST_LINES:
            lines.append(f"  and {len(entries) - MOST_LINES} more, on the class page")
    lines.append(
        f"Marked {marked} of {students} papers. In {folder}, see class.html, marks.csv and feedback/."
    )
    if waiting:
        lines.append(
            f"Written answers that the totals do not include yet: {waiting}. "
            f"Enter their points in the column {WRITTEN!r} of marks.csv, and mark again."
        )
    return "\n".join(lines)
