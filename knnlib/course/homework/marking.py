"""`knn-course mark`: from what was handed in to marks.csv, the feedback pages and the class page."""

from pathlib import Path

from knnlib.course.homework import gradebook, pages
from knnlib.course.homework.assignment import WRITTEN, Assignment, counted, load, store
from knnlib.course.homework.notes import Note, Notes
from knnlib.course.homework.roster import Roster
from knnlib.course.homework.scoring import Marked, Verdict, borrowed, mark_paper, points_by_topic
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

    # Even a paper that was not handed in has right answers, which someone else may have used.
    papers = {s: mark_paper(keys[s], answers.get(s, {})) for s in counted(list(keys), "Marking")}
    marks = {}
    for student, paper in papers.items():
        computed = {}
        if student in answers:
            computed = points_by_topic(paper) | ({WRITTEN: 0} if answers[student].get(WRITTEN) == "" else {})
            _note_unread(roster.label(student), paper, answers[student], notes)
        marks[student] = gradebook.row_of_marks(student, computed, entered.get(student, {}), most, notes)
    for (student, other), labels in borrowed(papers).items():
        line = f"{roster.label(student)} has the answers of {roster.label(other)} in {', '.join(labels)}"
        notes[Note.BORROWED].append(line)

    shown = gradebook.write_marks(marks_file, roster, marks, most)
    versions = [version for version in record.get("shown", []) if version != shown] + [shown]
    record = {"answers": answers, "shown": versions, "entered": entered, "roster_columns": roster.columns}
    store(record_file, record)
    handed_in = {student: papers[student] for student in answers}
    pages.write_pages(assignment, pages.Results(first_key, most, handed_in, answers, marks), notes)
    return _report(folder, len(answers), len(marks), sum(not marks[s][WRITTEN] for s in answers), notes)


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


def _note_unread(who: str, paper: list[Marked], answers: Answers, notes: Notes) -> None:
    deleted = [step.label for step in paper if step.verdict is Verdict.DELETED]
    if WRITTEN not in answers:
        deleted.append(WRITTEN)
    if deleted:
        notes[Note.DELETED].append(f"{who}: {', '.join(deleted)}")
    for step in paper:
        if step.verdict is Verdict.NOT_PLAIN:
            notes[Note.NOT_PLAIN].append(f"{who}, {step.label}: {step.typed:.80}")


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
