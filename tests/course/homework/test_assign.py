"""`knn-course assign`: rosters as they are really saved, and what a paper holds."""

import json
import re

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell

from knnlib.course import cli
from knnlib.course.homework.assignment import Assignment
from knnlib.course.homework.papers import assign
from knnlib.course.homework.roster import read_roster
from knnlib.course.problems.problem import agrees
from knnlib.exercises.values import plain
from tests.course.homework.simulated import canvas_roster, ids, key_of

MOODLE = (
    'First name;Last name;ID number;"Email address"\r\nZoë;Ö;{};z@example.org\r\nA;B;{};a@example.org\r\n'
)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def code_cells(path):
    return {cell.id: cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"}


@pytest.mark.parametrize(
    ("text", "encoding", "students"),
    [
        ("007\n0012\n", "utf-8", ["007", "0012"]),
        ("id\r\n007\r\n\r\n 0012 \r\n", "utf-8-sig", ["007", "0012"]),
        ("Matrikelnummer\n007\n0012", "utf-16", ["007", "0012"]),
        ("first student\nsecond student\n", "utf-8", ["first student", "second student"]),
        ("NA\nnull\n1e5\nabc\n", "utf-8", ["NA", "null", "1e5", "abc"]),
        ("only1\n", "utf-8", ["only1"]),
        (MOODLE.format("007", "0012"), "utf-8-sig", ["007", "0012"]),
        (MOODLE.format("007", ""), "cp1252", ["z@example.org", "a@example.org"]),
        ('Identifier,"Full name",Grade\n"Participant 41",A B,\n', "utf-8-sig", ["Participant 41"]),
    ],
)
def test_a_roster_gives_its_ids_as_they_were_written(text, encoding, students, tmp_path):
    (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    assert list(read_roster(tmp_path / "roster.csv").students) == students


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", [], "empty"),
        ("id\n", [], "no students"),
        ("a1\nb2\nA1\n", [], "'a1' 2 times"),
        ("who,group\na,1\nb,1\n", [], "name one with --id"),
        ("s1,First\ns2,Second\n", [], "put a row of column names above it"),
        ("who,group\na,1\nb,1\n", ["--id", "whom"], "none is 'whom'"),
        ("who,group\na,1\n,2\n", ["--id", "who"], "is empty in the row"),
        ("id,total\na,1\nb,1\n", [], "column 'total'"),
        ("a1\n", ["--topics", "scaling,sorting"], "no topic 'sorting'"),
        ("\n".join(map(str, range(5001))), [], "limit is 5,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_roster_or_topic_is_refused_and_nothing_is_written(text, options, words, tmp_path):
    (tmp_path / "roster.csv").write_text(text)
    with pytest.raises(SystemExit, match=words):
        cli.main(["assign", str(tmp_path / "roster.csv"), "--out", str(tmp_path / "week"), *options])
    assert not (tmp_path / "week").exists()


def test_papers_are_valid_and_differ_and_their_code_gives_nothing_away(week):
    papers = sorted((week / "students").iterdir())
    assert [path.stem for path in papers] == ids(14)
    secret, cells = Assignment.open(week).secret, []
    for path in papers:
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        assert secret not in path.read_text() and "own nearest neighbour" not in path.read_text()
        cells.append({cell.id: cell.source for cell in notebook.cells})
    variants = {name: len({paper[name] for paper in cells}) for name in cells[0]}
    # Only the data and the paper's tag vary, so no other cell can depend on an answer.
    varying = {name for name, count in variants.items() if count > 1}
    data = {"title", "setup", *(f"problem-{number}" for number in range(1, 8)), "data-8"}
    assert varying == data | {"question-6a", "question-6b"}
    assert all(variants[name] == 14 for name in data)


def test_the_solutions_run_and_their_working_gives_the_key(week, capsys):
    shell, results = InteractiveShell.instance(), {}
    for name, source in code_cells(week / "solutions/00501.ipynb").items():
        results[name] = shell.run_cell(source, store_history=True)
        results[name].raise_error()
    steps = [step for problem in key_of(week, "00501").values() for step in problem["steps"]]
    assert all(agrees(plain(results[f"working-{s['label']}"].result), s["right"], 1e-9) for s in steps)
    assert capsys.readouterr().out.count("will be read as") == len(steps)


@pytest.mark.parametrize(
    ("typed", "form", "words"),
    [
        ("[..., ...]", ["number"] * 2, "not answered yet"),
        ("[1, ...]", ["number"] * 2, "still waiting"),
        ("(1,\n 3/4)  # why not", ["number"] * 2, "read as [1, 0.75]"),
        ("[1, 2, 3]", ["number"] * 2, "cannot be marked. It should be a list of 2"),
        ("0,75", "number", "a number such as 3 or 0.75"),
        ("85", "fraction of 1", "read as 0.85"),
        ("'85%'", "fraction of 1", "read as 0.85"),
        ("len('abc')", "number", "not a variable or a calculation"),
        ("' red'", "Red or Blue", "read as 'Red'"),
        ("'Green'", "Red or Blue", "Red or Blue, in quotes"),
        ("'b, a'", ["A or B"] * 2, "read as ['B', 'A']"),
        ("'ba'", ["A or B"] * 2, "read as ['B', 'A']"),
        ("{'WINNER': 'red', 'n': 2}", {"n": "number", "winner": "Red or Blue"}, "{'n': 2, 'winner': 'Red'}"),
    ],
)
def test_check_form_reads_the_cell_as_the_marking_will(typed, form, words, capsys):
    cell = "from knnlib.course.homework import check_form\n"
    cell += f"answer_1a = {typed}\ncheck_form('answer_1a', {form!r})"
    InteractiveShell.instance().run_cell(cell, store_history=True).raise_error()
    assert words in capsys.readouterr().out


@pytest.mark.parametrize("whole_class", [True, False])
def test_a_late_student_changes_no_other_paper(whole_class, week):
    (week / "students/00502.ipynb").write_text("edited")
    before, late = contents(week), week.parent / "late.csv"
    del before[Assignment.file_in(week)]
    if whole_class:
        canvas_roster(late, ["00007", *ids(14)])
    else:
        late.write_text("00007\n503\n")  # a spreadsheet has taken the zeros of 00503
    (week / "students/00503.ipynb").unlink()
    assert "Students: 15" in assign(late, week)
    assert before.items() <= contents(week).items()
    assert len(contents(week)) == len(before) + 4 and (week / "students/00007.ipynb").exists()


def test_another_folder_has_another_secret(tmp_path):
    (tmp_path / "ids").write_text("a1\n")
    for name in "ab":
        assign(tmp_path / "ids", tmp_path / name, ["distances"])
    assert key_of(tmp_path / "a", "a1") != key_of(tmp_path / "b", "a1")


def test_any_id_gives_a_file_of_its_own_inside_the_folder(tmp_path):
    students = ["../up", "a/b", "a\\b", "a b", "CON", ".hidden", "李", "x" * 300, "<b>`", "=1+1"]
    (tmp_path / "roster.csv").write_text("id,n\n" + "".join(f"{s},1\n" for s in students), "utf-8")
    assign(tmp_path / "roster.csv", tmp_path / "week", ["distances"])
    names = [path.name for path in (tmp_path / "week/students").iterdir()]
    assert len(names) == len(students) and all(re.fullmatch(r"\w[\w-]{11,60}\.ipynb", n) for n in names)


def test_a_second_run_never_sets_other_papers_by_accident(week, monkeypatch):
    roster, stored = week.parent / "roster.csv", Assignment.file_in(week)
    with pytest.raises(ValueError, match="other topics"):
        assign(roster, week, ["scaling"])
    with pytest.raises(ValueError, match="leave out --id"):
        assign(roster, week, id_column="SIS Login ID")
    (week / "students/00501.ipynb").unlink()
    monkeypatch.setattr("knnlib.course.problems.real_data.TEST", 19)
    with pytest.raises(ValueError, match="other numbers than the paper that was set"):
        assign(roster, week)
    stored.write_text(json.dumps(json.loads(stored.read_text()) | {"format": 2}))
    with pytest.raises(ValueError, match="has format 2"):
        assign(roster, week)
    stored.write_text("{")
    with pytest.raises(ValueError, match="damaged"):
        assign(roster, week)
    stored.unlink()
    with pytest.raises(FileExistsError, match="from your backup"):
        assign(roster, week)
