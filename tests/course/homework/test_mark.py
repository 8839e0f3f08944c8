"""`knn-course mark`, on a simulated class that makes the known mistakes and hands in the usual mess."""

import io
import json
import re
import zipfile
from collections import Counter
from html import unescape

import pytest

from knnlib.course import cli
from knnlib.course.homework.marking import mark
from knnlib.course.homework.notes import Note
from knnlib.course.homework.papers import assign
from knnlib.course.homework.submissions import MOST_BYTES
from knnlib.course.problems import TOPICS
from knnlib.course.problems.mistakes import Mistake
from tests.course.homework.simulated import answers_of, filled_in, hand_in, ids, key_of, rows_of, write_rows

A, B, C, D, E, F, G, H = ids(8)
ALL_RIGHT = "28"


@pytest.fixture
def inbox(week):
    return week.parent / "submissions"


def solved(week, student, written="A simulated answer.", **changes):
    """A paper that is right but for `changes`, such as q1a="[1, 2]"."""
    answers = answers_of(week, student) | {name[1:]: text for name, text in changes.items()}
    return filled_in(week, student, answers, written)


def marks(week):
    columns, *rows = rows_of(week / "marks.csv")
    return {row[1]: dict(zip(columns, row, strict=True)) for row in rows}


def enter(week, student, column, text):
    rows = rows_of(week / "marks.csv")
    next(row for row in rows if row[1] == student)[rows[0].index(column)] = text
    write_rows(week / "marks.csv", rows)


def page(week, name):
    return unescape((week / name).read_text("utf-8"))


def listed(week, kind):
    found = re.search(rf"<h3>{re.escape(kind.value)} .*?<ul>(.*?)</ul>", page(week, "class.html"), re.DOTALL)
    return re.findall("<li>(.*?)</li>", found[1]) if found else []


def test_every_known_mistake_is_named_to_its_student_and_counted_for_the_class(week, inbox):
    made, spoiled, everyone = {}, Counter(), ids(14)
    for turn in (0, 1):  # two rounds, as the vote has more mistakes than the class has students
        for place, student in enumerate(everyone):
            made[student] = {}
            for topic, problem in key_of(week, student).items():
                known = sorted({name for step in problem["steps"] for name in step["wrong"]})
                made[student][topic] = name = known[(place + 14 * turn) % len(known)]
                spoiled.update(step["label"] for step in problem["steps"] if name in step["wrong"])
            answers = answers_of(week, student, **made[student])
            hand_in(inbox / f"{place}.ipynb", filled_in(week, student, answers))
        mark(week, inbox)
        for student, mistakes in made.items():
            told = re.findall(r"(?:Likely cause|Or): (.*) See the", page(week, f"feedback/{student}.html"))
            assert told == [Mistake[name].message for name in mistakes.values()]
        expected = Counter(Mistake[name] for each in made.values() for name in set(each.values()))
        text = page(week, "class.html")
        rows = re.findall(r'"number">(\d+)</td><td>(.*?)</td>\n<td>(.*?)</td><td>(.*?)</td>', text)
        assert sorted((int(n), words.lower(), *remedy) for n, words, *remedy in rows) == sorted(
            (count, m.message.lower(), m.lesson, m.slide) for m, count in expected.items()
        )
        right = re.findall(r"<strong>(\d\w)</strong>\s(\d+)", text)
        assert len(right) == 28 and all(int(count) == 14 - spoiled[label] for label, count in right)
        shares = [int(share) for share in re.findall(r"(\d+)%</td>", text)]
        assert len(shares) == len(TOPICS) and shares == sorted(shares)
        assert not listed(week, Note.BORROWED)
        spoiled.clear()


def test_points_are_given_by_step_and_a_mistake_costs_less_once_it_is_carried(week, inbox):
    distances = json.loads(answers_of(week, C)["2a"])
    hand_in(inbox / "a.ipynb", solved(week, A))
    hand_in(inbox / "b.ipynb", filled_in(week, B, answers_of(week, B, vote="NO_ROOT"), written=""))
    hand_in(inbox / "c.ipynb", solved(week, C, q2a=[99, *distances[1:]], q6a="...", q6b="-1"))
    assert "do not include yet: 2" in mark(week, inbox)
    a, b, c = (marks(week)[student] for student in (A, B, C))
    assert (a["vote"], a["written"], a["total"]) == ("4", "", ALL_RIGHT)
    assert (b["vote"], b["written"], b["total"]) == ("2.5", "0", "26.5")
    assert (c["vote"], c["regression"], c["total"]) == ("3.5", "1", "25.5")


def test_working_in_another_cell_counts_only_where_the_answers_own_cell_is_blank(week, inbox):
    paper = solved(week, A, q6b="...")
    working = f"answer_6a = np.mean(y[rows])\nanswer_6b = {answers_of(week, A)['6b']}"
    paper["cells"].insert(-2, {"cell_type": "code", "source": working})
    hand_in(inbox / "a.ipynb", paper)
    mark(week, inbox)
    assert marks(week)[A]["total"] == ALL_RIGHT


def test_an_entered_total_is_checked_and_written_like_any_other_points(week, inbox):
    hand_in(inbox / "a.ipynb", solved(week, A))
    mark(week, inbox)
    enter(week, A, "total", "12,5")
    enter(week, B, "total", "125")
    mark(week, inbox)
    assert marks(week)[A]["total"] == "12.5"
    assert listed(week, Note.ODD_ENTRY) == [f"{B}, total: 125 out of 31"]


def test_the_rosters_cells_come_back_unchanged_with_the_highest_marks_filled_in(week, inbox):
    hand_in(inbox / "a.ipynb", solved(week, A))
    cli.main(["mark", str(week), str(inbox)])
    roster, written = rows_of(week.parent / "roster.csv"), rows_of(week / "marks.csv")
    assert [row[:7] for row in written] == roster
    assert (week / "marks.csv").read_bytes().startswith(b"\xef\xbb\xbfStudent,ID,")
    assert written[0][7:] == [*TOPICS, "written", "total"]
    assert set(written[1][7:]) == {""} == set(written[4][7:])
    assert written[2][7:] == ["3", "4", "4", "4", "3", "3", "3", "4", "3", "31"]


def test_a_zip_with_all_the_usual_mess_is_marked_and_each_fault_is_listed(week):
    def text(notebook):
        return json.dumps(notebook).encode()

    stripped = solved(week, B) | {"metadata": {}}
    stripped["cells"] = [{**cell, "id": "new"} for cell in reversed(stripped["cells"][1:])]
    own_zip = io.BytesIO()
    with zipfile.ZipFile(own_zip, "w") as archive:
        archive.writestr("work/hw.ipynb", text(solved(week, C)))
        archive.writestr("work/.ipynb_checkpoints/hw-checkpoint.ipynb", text(solved(week, C, q1a="1")))
    files = {
        "Some One_41_assignsubmission_file/final (2).ipynb.txt": b"\xef\xbb\xbf" + text(solved(week, A)),
        "Some One_41_assignsubmission_file/untouched.ipynb": text(filled_in(week, A, {}, "")),
        "__MACOSX/x/._final.ipynb": b"\0\5",
        "x/.DS_Store": b"\0",
        "../b.ipynb": text(stripped),
        "c.zip": own_zip.getvalue(),
        "d1.ipynb": text(solved(week, D)),
        "d2.ipynb": text(solved(week, D, q6a="1")),
        "e.ipynb": text(solved(week, E))[:3000],
        "f.ipynb": text(solved(week, F, q1a=None, q6a="my_mean", q6b="1 +", q6c="[1, 2]")),
        "g.ipynb": (week / f"students/{G}.ipynb").read_bytes(),
        "key.ipynb": (week / f"solutions/{H}.ipynb").read_bytes(),
        "lesson.ipynb": text({"cells": [{"source": "1 + 1"}]}),
        "odd.ipynb": text({"cells": [{"source": [1]}]}),
        "deep.ipynb": b"[" * 100_000,
        "scan\x1b.pdf": b"%PDF-1.7 \xff",
        "broken.zip": b"PK\3\4",
        "huge.ipynb": bytes(MOST_BYTES + 1),
    }
    with zipfile.ZipFile(week.parent / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    report = mark(week, week.parent / "all.zip")
    totals = [marks(week)[student]["total"] for student in ids(8)]
    assert totals == [ALL_RIGHT, ALL_RIGHT, ALL_RIGHT, "", "", "24", "", ""]
    first_words = {kind: [re.split("[ ,:]", line)[0] for line in listed(week, kind)] for kind in Note}
    assert {kind: words for kind, words in first_words.items() if words} == {
        Note.MISSING: ids(14)[7:],
        Note.BLANK: [G],
        Note.CONFLICT: [D],
        Note.DOUBLED: [A],
        Note.DAMAGED: ["e.ipynb"],
        Note.FOREIGN: ["key.ipynb", "lesson.ipynb"],
        Note.UNREADABLE: ["odd.ipynb", "deep.ipynb", "scan?.pdf", "broken.zip"],
        Note.OVERSIZED: ["huge.ipynb"],
        Note.DELETED: [F],
        Note.NOT_PLAIN: [F, F, F],
    }
    assert all(kind.value in report for kind, words in first_words.items() if words)


@pytest.mark.parametrize(("count", "size"), [(1, MOST_BYTES + 1), (501, 1)])
def test_a_students_small_zip_that_holds_too_much_is_not_unpacked(count, size, week, inbox):
    inbox.mkdir()
    with zipfile.ZipFile(inbox / "own.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(count):
            archive.writestr(f"{number}.ipynb", bytes(size))
    assert "Marked 0 of 14" in mark(week, inbox)
    assert len(listed(week, Note.OVERSIZED)) == 1 and not listed(week, Note.UNREADABLE)


def test_no_code_is_run_and_no_answer_stops_the_run(week, inbox):
    trace = week.parent / "ran"
    odd = [f"open({str(trace)!r}, 'w')", "9**9**9", "1/0", "1e999", "9" * 5000, "(" * 900, "-" * 1900 + "1"]
    odd += ["{[]: 1}", "{1, 2}", "b'x'", "1j", "None", "[]", "{}", "'\\ud800'", "\0", "[[1]] * 9", "'nan'"]
    for student, text in zip(ids(14), [*zip(odd[::2], odd[1::2], strict=True)], strict=False):
        answers = {label: text[place % 2] for place, label in enumerate(answers_of(week, student))}
        hand_in(inbox / f"{student}.ipynb", filled_in(week, student, answers, "\ud800"))
    assert "Marked 9 of 14" in mark(week, inbox)
    assert not trace.exists() and {marks(week)[student]["total"] for student in ids(9)} == {"0"}


def test_two_papers_with_each_others_numbers_are_pointed_out(week, inbox):
    hand_in(inbox / "a.ipynb", filled_in(week, A, answers_of(week, B)))
    hand_in(inbox / "b.ipynb", filled_in(week, B, answers_of(week, A)))
    hand_in(inbox / f"name_{D}_77_paper.ipynb", solved(week, C))
    mark(week, inbox)
    pairs = [re.findall(r"\b00\d+|\d[a-d]\b", line) for line in listed(week, Note.BORROWED)]
    assert pairs == [[A, B, "1b", "2a", "3c", "8a"], [B, A, "1b", "2a", "3c", "8a"]]
    assert listed(week, Note.MISNAMED) == [f"name_{D}_77_paper.ipynb names {D}, but is the paper of {C}"]


def test_the_instructors_entries_survive_later_runs_and_end_when_emptied(week, inbox):
    for student in (A, B, C):
        hand_in(inbox / f"{student}.ipynb", solved(week, student, q6a="-1"))
    mark(week, inbox)
    for entry in [(A, "written", "2"), (A, "total", "29"), (B, "regression", "3"), (C, "total", "20")]:
        enter(week, *entry)
    for entry in [(D, "written", "EX"), (E, "Current Score", "late")]:
        enter(week, *entry)
    for regression in ({}, {"q6a": "-1", "q6b": "-1"}):
        for student in (A, B, C):
            hand_in(inbox / f"{student}.ipynb", solved(week, student, **regression))
        mark(week, inbox)
    now = marks(week)
    assert [now[student]["total"] for student in (A, B, C, D)] == ["28", "28", "20", ""]
    assert (now[B]["regression"], now[D]["written"], now[E]["Current Score"]) == ("3", "EX", "late")
    assert len(listed(week, Note.ENTERED)) == 2 and len(listed(week, Note.ODD_ENTRY)) == 1
    assert "Total: 28 out of 31" in page(week, f"feedback/{A}.html")
    assert "instructor set this mark" in page(week, f"feedback/{B}.html")
    assert "instructor set this mark" not in page(week, f"feedback/{A}.html")
    enter(week, B, "regression", "")
    mark(week, inbox)
    assert marks(week)[B]["regression"] == "1"


def test_a_spreadsheet_that_is_left_open_does_not_bring_back_its_old_marks(week, inbox):
    for student in (A, B, C):
        hand_in(inbox / f"{student}.ipynb", solved(week, student, q6a="-1"))
    mark(week, inbox)
    hand_in(inbox / f"{C}.ipynb", solved(week, C))
    left_open = (week / "marks.csv").read_bytes()
    for students in ([A, B], [C], []):
        (week / "marks.csv").write_bytes(left_open)
        for student in students:
            enter(week, student, "written", "2")
        left_open = (week / "marks.csv").read_bytes()
        mark(week, inbox)
    assert [marks(week)[student]["total"] for student in (A, B, C)] == ["29", "29", "30"]
    assert not listed(week, Note.ENTERED)
    enter(week, C, "total", "28")  # a penalty that happens to give an earlier total
    mark(week, inbox)
    assert marks(week)[C]["total"] == "28"


def test_marks_saved_by_a_spreadsheet_keep_their_entries_and_regain_their_zeros(week, inbox):
    hand_in(inbox / "a.ipynb", solved(week, A))
    mark(week, inbox)
    enter(week, A, "written", "1,5")
    header, *rows = rows_of(week / "marks.csv")
    rows = [[cell.lstrip("0") for cell in row] + ["seen" * (row[1] == A)] for row in reversed(rows)]
    write_rows(week / "marks.csv", [[*header, "comment"], *rows], ";", "cp1252")
    mark(week, inbox)
    row = marks(week)[A]
    assert (row["SIS User ID"], row["written"], row["total"], row["comment"]) == (
        f"000{A}",
        "1.5",
        "29.5",
        "seen",
    )
    enter(week, A, "ID", "5.01E+02")
    before = (week / "marks.csv").read_bytes()
    with pytest.raises(ValueError, match="Did a spreadsheet change it"):
        mark(week, inbox)
    assert (week / "marks.csv").read_bytes() == before


def test_a_fresh_export_renews_the_rosters_columns_and_loses_no_student_or_entry(week, inbox):
    hand_in(inbox / "a.ipynb", solved(week, A))
    mark(week, inbox)
    enter(week, A, "written", "2")
    rows = [["Student", "ID", "Quiz 2"], *(["Renamed", student.lstrip("0"), "9"] for student in ids(4)[1:])]
    write_rows(week.parent / "fresh.csv", rows + [["Renamed", student, "9"] for student in ids(15)[4:]])
    assign(week.parent / "fresh.csv", week)
    mark(week, inbox)
    assert rows_of(week / "marks.csv")[0] == [*rows[0], *TOPICS, "written", "total"]
    now = marks(week)
    assert sorted(now) == ids(15) and (now[A]["total"], now[B]["Quiz 2"]) == ("30", "9")


def test_marking_only_the_latecomers_keeps_everyone_elses_marks(week, inbox):
    hand_in(inbox / "first/a.ipynb", solved(week, A))
    hand_in(inbox / "late/b.ipynb", solved(week, B))
    mark(week, inbox / "first")
    mark(week, inbox / "late/b.ipynb")
    assert marks(week)[A]["total"] == marks(week)[B]["total"] == ALL_RIGHT


def test_text_stays_text_in_the_pages_and_in_a_moodle_gradebook(tmp_path):
    week, tag = tmp_path / "week", "<script>alert(1)</script>"
    roster = [["First name", "ID number", "Quiz"], [tag, "007", "-"], ["=1+1", "008", "-1,5"]]
    write_rows(tmp_path / "roster.csv", roster, ";")
    assign(tmp_path / "roster.csv", week, ["vote"])
    answers = answers_of(week, "007", vote="NO_ROOT") | {"2b": tag}
    hand_in(tmp_path / "in/<img src=x>.txt", {})
    hand_in(tmp_path / "in/a.ipynb", filled_in(week, "007", answers, tag + "{{ 7 * 7 }}"))
    for _ in range(2):
        mark(week, tmp_path / "in")
    for name in ("class.html", "feedback/007.html"):
        html = (week / name).read_text("utf-8")
        assert "<script" not in html and "<img" not in html and tag + "{{ 7 * 7 }}" in unescape(html)
        assert "instructor set" not in html
    assert rows_of(week / "marks.csv", ";")[1:] == [
        [tag, "007", "-", "2,5", "", "2,5"],
        ["'=1+1", "008", "-1,5", "", "", ""],
    ]


@pytest.mark.parametrize(
    ("folder", "source", "words"),
    [
        (".", "roster.csv", "folder that `knn-course assign` wrote"),
        ("week2", "nowhere", "no folder or zip"),
        ("week2", "empty", "holds 0 files"),
        ("week2", "cut.zip", "Download it again"),
    ],
)
def test_a_wrong_path_is_refused_and_nothing_is_written(folder, source, words, week):
    (week.parent / "empty").mkdir()
    (week.parent / "cut.zip").write_bytes(b"PK\3\4")
    with pytest.raises(SystemExit, match=words):
        cli.main(["mark", str(week.parent / folder), str(week.parent / source)])
    assert not (week / "marks.csv").exists()
