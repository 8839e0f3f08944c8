"""A second file is read as the first was, and its cells come back as they went in."""

import csv

import numpy as np
import pandas as pd
import pytest

from knnlib import read_table, run_study
from knnlib.tables import write_csv


@pytest.fixture
def saved(tmp_path):
    def save(text, name="new.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


def answers(study, path, **options):
    return study.predict(path, **options).iloc[:, -2].tolist()


@pytest.mark.parametrize(("extra", "options"), [("", {"decimal": ","}), ("0,5;low\n", {})])
def test_the_decimal_mark_is_remembered(saved, extra, options):
    rows = "".join(f"{i}.{i}00;{'high' if i > 2 else 'low'}\n" for i in [1, 2, 3, 4] for _ in range(9))
    study = run_study(read_table(saved("x;t\n" + rows + extra, "first.csv"), **options))
    assert answers(study, saved("x;note\n3.500;a\n1.500;b\n")) == ["high", "low"]
    assert [study.explain({"x": x}).prediction for x in ("3.500", 3.501, 3500)] == ["high", "low", "high"]


def test_a_percentage_is_one_number_however_it_is_saved(saved):
    rows = "".join(f"{3 * i}%,{'high' if i > 15 else 'low'}\n" for i in range(30))
    study = run_study(read_table(saved("rate,t\n" + rows, "first.csv")))
    assert answers(study, pd.DataFrame({"rate": [0.25, 0.8]})) == ["low", "high"]
    assert answers(study, saved("rate\n25%\n80%\n")) == ["low", "high"]
    with pytest.raises(ValueError, match=r"25% is 0\.25"):
        study.predict(saved("rate\n25\n80\n"))


def test_a_code_for_missing_is_remembered(saved):
    x = np.r_[-999, -999, np.arange(30) / 2]
    study = run_study(read_table(pd.DataFrame({"x": x, "t": x > 3})))
    assert study.predict(saved("x\n-999\n1\n"))["problem"].tolist() == ["no value in 'x', so filled in", ""]


def test_a_file_without_a_header_is_lined_up_by_its_values(saved):
    rng = np.random.default_rng(0)
    kind = rng.integers(1, 3, 60)
    frame = pd.DataFrame({"t": kind, "a": 10 * kind + rng.random(60), "b": 500 + rng.random(60)})

    def without_header(frame, name="new.csv"):
        return saved(frame.to_csv(header=False, index=False), name)

    study = run_study(read_table(without_header(frame, "first.csv"), "column 1"))
    for columns in (["t", "a", "b"], ["a", "b"]):
        assert answers(study, without_header(frame[columns])) == kind.tolist()
    for columns in (["t", "b"], ["b", "a"], ["a"]):
        with pytest.raises(ValueError, match="no header"):
            study.predict(without_header(frame[columns]))

    numbered = frame.assign(n=range(1, 61))[["n", "a", "b", "t"]]
    study = run_study(read_table(without_header(numbered, "first.csv")))
    for columns in (["n", "a", "b"], ["a", "b", "t"], ["a", "b"]):
        assert answers(study, without_header(numbered[columns])) == kind.tolist()


def test_every_row_is_predicted_and_saved_with_its_own_cells(saved, tmp_path):
    frame = pd.DataFrame({"age": np.arange(40) * 7 % 50, "town": ["Ayr", "Ely", "Rye", "Ayr"] * 10})
    study = run_study(read_table(frame.assign(t=frame.age > 20)))
    rows = [
        ["id", "age", "town", "paid", "note"],
        ["00501", "25", "Ayr", "7.50", "Smith, Al "],
        ["12345678901234567890", "", "Oz", "-3", "NA"],
        ["7", "30.5", "", "1e3", "=1+1"],
    ]
    with (tmp_path / "new.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    write_csv(study.predict(tmp_path / "new.csv"), tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        back = list(csv.reader(file))
    rows[3][4] = "'=1+1"
    assert [row[:5] for row in back] == rows
    assert {row[5] for row in back[1:]} <= {"True", "False"}
    assert "'Oz' in 'town' is a new category" in back[2][6]
