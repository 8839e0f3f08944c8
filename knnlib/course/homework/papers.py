"""`knn-course assign`: each student's notebook, the same one solved, and the key that marks it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from inspect import cleandoc
from pathlib import Path
from secrets import token_hex
from typing import Any

import numpy as np

from knnlib.course.homework import written
from knnlib.course.homework.assignment import FORMAT, TOTAL, WRITTEN, Assignment, counted, load, store
from knnlib.course.homework.roster import read_roster
from knnlib.course.problems import TOPICS, check_topic, make_problem
from knnlib.course.problems.problem import Problem, blank
from knnlib.exercises.values import show
from knnlib.files import write_atomically

INSTRUCTIONS = """\
Your numbers differ from everyone else's. Each lettered step is worth one point.

- Run the next cell first. Add cells of your own for any working.
- Replace each `...` with a plain value: a number such as `0.75`, or text in quotes such as `"Red"`. \
Type the result itself, not a variable or a calculation, because your code is not run when it is marked.
- Give decimals to at least two places.
- Run each answer's cell. `check_form` says whether your answer can be read, but not whether it is right.
- Save this notebook, and hand in the `.ipynb` file. You may rename it."""


def assign(roster_file: Path, folder: Path, topics: Sequence[str] = (), id_column: str | None = None) -> str:
    """Write the papers that the folder lacks, and say what was done. No paper is ever replaced."""
    assignment = _prepared(roster_file, folder, list(dict.fromkeys(topics)), id_column)
    assignment.save()
    students = list(assignment.roster.students)
    lacking = [s for s in students if not all(path.exists() for path in _files(assignment, s))]
    for student in counted(lacking, "Writing papers"):
        _write(assignment, student)
    return (
        f"Students: {len(students)}, known by the column {assignment.roster.id_column!r} "
        f"(the first is {students[0]!r}). Papers written now: {len(lacking)}.\n"
        f"Give each student their own notebook from {folder / 'students'}.\n"
        f"Keep the rest of {folder} to yourself, and back it up: marking needs {folder / 'private'}."
    )


def _prepared(roster_file: Path, folder: Path, topics: list[str], id_column: str | None) -> Assignment:
    for topic in topics:
        check_topic(topic)
    if Assignment.file_in(folder).exists():
        earlier = Assignment.open(folder)
        if topics and set(topics) != set(earlier.topics):
            raise ValueError(f"{folder} is on {','.join(earlier.topics)}. For other topics, use a new --out.")
        later = read_roster(roster_file, id_column or earlier.roster.id_column)
        if later.id_column.casefold() != earlier.roster.id_column.casefold():
            raise ValueError(f"{folder} knows its students by {earlier.roster.id_column!r}; leave out --id.")
        assignment = replace(earlier, roster=earlier.roster.joined_by(later))
    elif any((folder / name).exists() for name in ("students", "solutions", "marks.csv")):
        raise FileExistsError(
            f"{folder} holds papers or marks, but no {Assignment.file_in(folder)}. "
            "Put that back from your backup, or use a new --out."
        )
    else:
        roster = read_roster(roster_file, id_column)
        assignment = Assignment(folder, folder.resolve().name, token_hex(), topics or [*TOPICS], roster)
    if taken := {*assignment.topics, WRITTEN, TOTAL} & set(assignment.roster.columns):
        raise ValueError(f"marks.csv will add a column {min(taken)!r}; rename the one in {roster_file}.")
    return assignment


def _files(assignment: Assignment, student: str) -> tuple[Path, Path, Path]:
    name, folder = f"{assignment.file_name(student)}.ipynb", assignment.folder
    return assignment.key_file(student), folder / "solutions" / name, folder / "students" / name


def _write(assignment: Assignment, student: str) -> None:
    problems = {
        topic: make_problem(topic, np.random.default_rng(int(assignment.digest(student, topic), 16)))
        for topic in assignment.topics
    }
    key_file, solution_file, paper_file = _files(assignment, student)
    data = assignment.digest("".join(p.given + p.picture for p in problems.values()), "data")
    if not key_file.exists():
        keys = {topic: _key(number, problem) for number, (topic, problem) in enumerate(problems.items(), 1)}
        store(key_file, {"data": data, "problems": keys})
    elif load(key_file)["data"] != data:
        raise ValueError(
            f"This version would give {student!r} other numbers than the paper that was set. Put back "
            f"{paper_file} and {solution_file}, or delete {key_file} too if it was never handed out."
        )
    for path, solved in [(solution_file, True), (paper_file, False)]:
        if not path.exists():
            write_atomically(path, _notebook(assignment, student, list(problems.values()), solved))


def _key(number: int, problem: Problem) -> dict[str, Any]:
    steps = [
        {
            "label": f"{number}{letter}",
            "question": step.question,
            "form": step.form(problem.answers[step.name]),
            "right": problem.answers[step.name],
            "tolerance": step.tolerance,
            "wrong": {mistake.name: answer for mistake, answer in problem.wrong_answers(step).items()},
        }
        for letter, step in problem.lettered.items()
    ]
    return {"title": f"{number}. {problem.title}", "steps": steps}


def _notebook(assignment: Assignment, student: str, problems: list[Problem], solved: bool) -> bytes:
    # The tag is in the text too, because some editors drop a notebook's metadata.
    tag = f"knn-{'solutions' if solved else 'paper'}-v{FORMAT}-{assignment.code(student)}"
    heading = f"# {'Solutions' if solved else 'Homework'}: {_verbatim(assignment.title)}"
    cells = [
        _text("title", f"{heading}\n\nFor {_verbatim(student)}. Paper `{tag}`.\n\n{INSTRUCTIONS}"),
        _code("setup", f"from knnlib.course.homework import check_form  # {tag}"),
    ]
    for number, problem in enumerate(problems, 1):
        cells += _problem_cells(number, problem, solved)
    cells.append(_text(written.CELLS[0], written.QUESTION))
    cells.append(_text(written.CELLS[1], written.SOLUTION if solved else written.PLACEHOLDER))
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}, "knnlib": {"paper": tag}}
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()


def _problem_cells(number: int, problem: Problem, solved: bool) -> Iterator[dict[str, Any]]:
    yield _text(f"problem-{number}", f"## {number}. {problem.title}\n\n{problem.task}\n\n{problem.figure}")
    if problem.needs_code:
        source = f"# Run this folded cell to get your rows, as `table`.\n{problem.given}\ntable.head()"
        yield _code(f"data-{number}", source) | {"metadata": {"jupyter": {"source_hidden": True}}}
        yield _code(f"own-{number}", "# Your code goes here. Then type its results into the answers below.")
    elif solved:
        yield _code(f"data-{number}", problem.given)
    for letter, step in problem.lettered.items():
        label, answer = f"{number}{letter}", problem.answers[step.name]
        yield _text(f"question-{label}", f"**{label}.** {step.question}")
        if solved:
            yield _code(f"working-{label}", f"{cleandoc(step.code)}\n{step.name}")
        typed = show(answer) if solved else blank(answer)
        form = step.form(answer)
        form = f'["{form[0]}"] * {len(form)}' if isinstance(form, list) else json.dumps(form)
        yield _code(f"answer-{label}", f'answer_{label} = {typed}\n\ncheck_form("answer_{label}", {form})')


def _verbatim(text: str) -> str:
    return "`" + " ".join(text.replace("`", "'").split()) + "`"


# nbformat's constructors validate every cell, which would take longer than making the problems.
def _text(name: str, source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": source}


def _code(name: str, source: str) -> dict[str, Any]:
    return _text(name, source) | {"cell_type": "code", "execution_count": None, "outputs": []}
