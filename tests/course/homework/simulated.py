"""A simulated class: a roster as Canvas exports it, and students who type answers into their notebooks."""

import csv
import json
import re
from pathlib import Path

from knnlib.course.homework.assignment import Assignment, load
from knnlib.course.homework.written import PLACEHOLDER


def ids(count):
    return [f"{501 + number:05}" for number in range(count)]


def canvas_roster(path, students):
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz 1 (8812)", "Current Score"],
        ["", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "10.00", "(read only)"],
        *([f"Élève, No. {int(s)}", s, f"000{s}", f"u{s}", "Simulated", "7.50", ""] for s in students),
    ]
    write_rows(path, rows)
    return path


def write_rows(path, rows, separator=",", encoding="utf-8-sig"):
    with Path(path).open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows(rows)


def rows_of(path, separator=","):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, delimiter=separator))


def key_of(folder, student):
    return load(Assignment.open(folder).key_file(student))["problems"]


def answers_of(folder, student, **mistakes):
    """The text of each answer, to two places. `vote="NO_ROOT"` makes that mistake in that problem."""
    return {
        step["label"]: re.sub(
            r"\d+\.\d+(e-\d+)?",
            lambda number: f"{float(number[0]):.2f}",
            repr(step["wrong"].get(mistakes.get(topic), step["right"])),
        )
        for topic, problem in key_of(folder, student).items()
        for step in problem["steps"]
    }


def filled_in(folder, student, answers, written="A simulated answer."):
    """The student's notebook with these answers. None deletes the answer's cell."""
    name = Assignment.open(folder).file_name(student)
    notebook = json.loads((folder / "students" / f"{name}.ipynb").read_bytes())
    for cell in list(notebook["cells"]):
        label = cell["id"].removeprefix("answer-")
        if label in answers and answers[label] is None:
            notebook["cells"].remove(cell)
        elif label in answers:
            cell["source"] = f"answer_{label} = {answers[label]}\n" + cell["source"].partition("\n")[2]
        cell["source"] = cell["source"].replace(PLACEHOLDER, written).splitlines(keepends=True)
    return notebook


def hand_in(path, notebook):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook, indent=1))
