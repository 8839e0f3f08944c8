import csv
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knnlib import read_table
from knnlib.tables import PENGUINS, files, write_csv
from knnlib.tables.spelling import is_number, key, number, tidy

NAMES = ["Größe", "mass", "kind"]
VALUES = [[1.5, 3750], [2.25, 950], [-0.5, 12500], [3.125, 4100], [4.5, 800], [5.5, 5000]]
LABELS = ["Adélie", "None"] * 3
PLAIN = "Größe,mass,kind\n" + "".join(f"{a},{b},{c}\n" for (a, b), c in zip(VALUES, LABELS, strict=True))
BODY = PLAIN.partition("\n")[2]
SCORES = "".join(f"{i * 1.5},{40 + 7 * i}\n" for i in range(8))
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, *args, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, *args, **options)

    return write_and_read


def workbook(path, **pages):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in pages.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


SAME = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "spaces": PLAIN.replace(",", "   "),
    "spaces under a title": "Birds of the south, weighed in 2020\n" + PLAIN.replace(",", " "),
    "spaces and decimal commas": EUROPEAN.replace(";", " "),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("3750", "3.750").replace("12500", "12.500"),
    "thousands commas": PLAIN.replace("3750", '"3,750"').replace("12500", '"12,500"'),
    "thousands spaces": EUROPEAN.replace("3750", "3\u00a0750").replace("12500", "12 500"),
    "an end-of-file mark": PLAIN + "\x1a",
    "utf-16, big-endian": ("\ufeff" + PLAIN.strip()).encode("utf-16-be"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "windows": EUROPEAN.encode("cp1252"),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "titles": "Birds, 2020\n\nRows:,6\n" + PLAIN,
    "padded titles": "Birds,,\n,,\n" + PLAIN,
    "separator hint": "sep=;\n" + EUROPEAN,
    "units under the header": PLAIN.replace("kind\n", "kind\ncm,g,\n"),
    "blank rows": PLAIN.replace("None\n", "None\n\n , ,\n"),
    "trailing separators": PLAIN.replace("\n", ",,\n"),
    "trailing separator in the header": PLAIN.replace("kind", "kind,"),
    "trailing separators in the rows": "Größe,mass,kind\n" + BODY.replace("\n", ",\n"),
    "an empty last column": PLAIN.replace("\n", ",\n").replace("kind,", "kind,notes"),
    "padded cells": PLAIN.replace(",", " ,  "),
    "case and spacing": PLAIN.replace("800,Adélie", "800, ADE\u0301 LIE"),
    "minus sign": PLAIN.replace("-", "−"),
    "accountants": PLAIN.replace("-0.5", "(0.5)"),
    "currency": "Größe,mass,kind\n" + BODY.replace("0,", "0 €,"),
    "a unit with no space": "Größe,mass,kind\n" + BODY.replace("0,", "0kg,"),
    "a unit on one number": PLAIN.replace("950", "950kg"),
    "percentages": PLAIN.replace("1.5,", "150%,")
    .replace("2.25", "225%")
    .replace("3.125", "312.5 %")
    .replace("4.5", "450%")
    .replace("5.5", "550"),
    "arff": "% birds\n" * 300 + "@RELATION b\n@attribute 'Größe' real\n@attribute mass numeric\n"
    "@attribute kind {Adélie,None}\n\n@data\n" + BODY.replace("None", "'None'") + "%\n",
    "total": PLAIN + "Total,27100,all\n",
    "row names from R": "Größe,mass,kind\n" + "".join(f"r{i},{r}\n" for i, r in enumerate(BODY.split())),
}


@pytest.mark.parametrize("form", SAME)
def test_one_table_in_many_forms(read, form):
    table = read(SAME[form])
    assert [*table.X, table.target] == NAMES
    assert table.X.to_numpy().tolist() == VALUES
    assert table.y.tolist() == LABELS


def test_workbook_takes_the_largest_sheet_and_says_so(tmp_path):
    rows = [["Birds"], [], NAMES, *[[*row, label] for row, label in zip(VALUES, LABELS, strict=True)]]
    rows[3][0] = "1,5"  # typed as text, beside the true number 3.125
    path = workbook(tmp_path / "b.xlsx", notes=[["a", "b"], [1, "x"], [5, "y"]], birds=rows)
    table = read_table(path)
    assert table.X.to_numpy().tolist() == VALUES
    assert table.lines.tolist() == [4, 5, 6, 7, 8, 9]
    assert "Not read: 'notes'" in str(table.report)
    assert read_table(path, sheet="notes").y.tolist() == ["x", "y"]
    with pytest.raises(ValueError, match="'notes', 'birds'"):
        read_table(path, sheet="fish")


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["column 1", "column 2"], 6),
        ("oops,1,None\n" + BODY, ["column 1", "column 2"], 7),
        ("hours,score\n3.5,absent\n" + SCORES, ["hours"], 8),
        (
            "name,hours,score\nAl,ill,absent\n" + SCORES.replace("\n", "\nx,", 7).join(["y,", ""]),
            ["name", "hours"],
            8,
        ),
        ("Author:,Al\nhours,score\n" + SCORES, ["hours"], 8),
        ("3.5,absent\n" + SCORES, ["column 1"], 8),
        ("0.1,7,rare\n" + BODY, ["column 1", "column 2"], 7),
        ("x,y,None\n" + BODY, ["x", "y"], 6),
        ("0,1,2,target\n" + "5,3,9,a\n4,8,1,b\n" * 3, ["0", "1", "2"], 6),
        ("red,big,yes\nblue,small,no\n" * 3, ["column 1", "column 2"], 6),
        ("colour,size,ok\n" + "red,big,yes\nblue,small,no\n" * 3, ["colour", "size"], 6),
        ("red,big,yes\nblue,small,no\nred,small,no\nblue,big,yes\n", ["column 1", "column 2"], 4),
        ("a,a,kind\n" + BODY, ["a", "a (2)"], 6),
        ("x,y,kind\n1,2,a\n3,5,b\n", ["x", "y"], 2),
    ],
)
def test_header_or_none(read, text, names, rows):
    table = read(text)
    assert (table.features, len(table.y)) == (names, rows)


@pytest.mark.parametrize("gap", ["", "NA", "?", "n/a", "NaN"])
def test_a_gap_costs_its_row_only_in_the_target(read, gap):
    table = read(PLAIN.replace("950", gap).replace("800,Adélie", f"800,{gap}"))
    assert (table.report.rows, table.report.gaps) == ({"no value in 'kind'": [6]}, {"mass": 1})
    assert table.lines.tolist() == [2, 3, 4, 5, 7]
    assert table.X["mass"].isna().tolist() == [False, True, False, False, False]


def test_every_line_is_used_or_reported(read):
    table = read(
        "Title,,\n" + PLAIN.replace("2.25,950", "2.25 9,") + "\nPart 2,,\n" + PLAIN + "1,2\n1,2,3,None\n"
    )
    assert table.report.rows == {
        "above the table": [1],
        "two numbers in one cell": [4],
        "blank": [9],
        "only a title or note": [10],
        "repeats the header": [11],
        "too few cells": [18],
        "too many cells": [19],
    }
    assert len(table.y) == 19 - 7 - 1
    assert "7 rows left out" in str(table.report)


def test_merged_spellings_are_reported_and_can_be_kept(read):
    text = "x,genes\n1.5,Aa\n2,Aa\n7,aa\n4,-\n"
    assert "read 'aa' as 'Aa'" in str(read(text).report)
    assert read(text, exact_labels=True).y.tolist() == ["Aa", "Aa", "aa", "-"]


@pytest.mark.parametrize(
    ("text", "message", "options", "first"),
    [
        ("x;kind\n1,234;a\n2,500;b\n", r"Line 2: '1,234'.*decimal=", {"decimal": ","}, 1.234),
        ("x;kind\n1.234;a\n2.500;b\n", r"Line 2: '1.234'.*decimal=", {"decimal": ","}, 1234),
        ("2019,2021,kind\n" + BODY, "header=1.*header=0", {"header": 1}, 1.5),
        ("x\tkind\n1\ta\n2\tb\n".encode("utf-16-le"), "encoding=", {"encoding": "utf-16-le"}, 1),
    ],
)
def test_what_is_ambiguous_names_the_argument_that_settles_it(read, text, message, options, first):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert read(text, **options).X.iloc[0, 0] == first


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "длина вид кошка собака"),
        ("cp1253", "μήκος είδος γάτα σκύλος"),
        ("cp932", "長さ 種類 ねこ いぬ"),
        ("utf-8-sig", "długość gatunek żółw źrebię"),
    ],
)
def test_an_encoding_is_found_or_can_be_named(read, encoding, words):
    size, kind, one, other = words.split()
    data = (f"{size},{kind}\n" + f"1.5,{one}\n5,{other}\n" * 3).encode(encoding)
    for table in (read(data), read(data, encoding=encoding)):
        assert [*table.features, table.target, *table.y[:2]] == [size, kind, one, other]


def test_an_accent_far_down_a_file_is_read(read):
    assert (
        read(("x,kind\n" + "1.25,abc\n2.5,xyz\n" * 20_000 + "3,Adélie\n").encode("cp1252")).y[-1] == "Adélie"
    )


def test_spaces_with_one_tab_before_a_quoted_name(read):
    rows = [f'{18 + i / 2}   {4 + i % 3}   307.0   {3500 + 7 * i}.\t"car number {i}"\n' for i in range(12)]
    table = read("".join(rows), "column 1")
    assert (table.features, table.y[1]) == (["column 2", "column 4"], 18.5)


def test_cells_are_given_as_they_were_written(tmp_path):
    (tmp_path / "a.csv").write_text('Student,ID\n    Points Possible,\n\n"Ng, Al",00501\n')
    rows = {1: ["Student", "ID"], 2: ["    Points Possible", ""], 3: [], 4: ["Ng, Al", "00501"]}
    assert files.read_cells(tmp_path / "a.csv").rows == rows


def test_a_zip_is_named_with_what_it_holds(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("train.csv", PLAIN)
    with pytest.raises(ValueError, match=r"zip archive that holds train\.csv"):
        read_table(tmp_path / "a.zip")


def test_a_dataframe_is_read_exactly():
    frame = pd.DataFrame(
        {
            "x": [1.234, None, 2.5, 0.1 + 0.2],
            "on": [True, False] * 2,
            "deck": pd.Categorical([3, 1, 1, 3]),
            7: [0, 1, 1, 0],
        },
        index=list("abcd"),
    )
    table = read_table(frame, 7)
    np.testing.assert_array_equal(table.X["x"], frame["x"])
    assert table.categories == {"x": None, "on": ["False", "True"], "deck": ["1", "3"]}
    assert (table.y.tolist(), table.lines.tolist()) == ([0, 1, 1, 0], [0, 1, 2, 3])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "is empty"),
        ("x,y,kind\n", {}, "no rows of data"),
        ("x\n1\n2\n", {}, "one column"),
        (PLAIN, {"target": "knid"}, "no column 'knid'.*'Größe', 'mass', 'kind'"),
        (PLAIN, {"features": ["kind"]}, "not the target"),
        (PLAIN, {"task": "numbers"}, "holds no numbers"),
        (PLAIN, {"header": 99}, "Line 99"),
        (PLAIN.replace("950,", '950,"'), {}, "Line 3.*quote"),
        (PLAIN.replace(".", ",").replace("-", ""), {"header": 1, "separator": ";"}, "one column"),
        ("x,y,kind\n1,5,2,5,a\n3,5,4,5,b\n", {}, "3 names.*5 cells"),
        (PLAIN, {"encoding": "ascii"}, "Line 1 is not text in ascii"),
        (PLAIN, {"encoding": "klingon"}, "no encoding 'klingon'"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), {}, "PNG picture"),
        ('[{"x": 1, "kind": "a"}]', {}, "JSON"),
        (b"PK\3\4 cut short", {}, "workbook cannot be read"),
        (b"\xd0\xcf\x11\xe0" + bytes(500), {}, "workbook cannot be read"),
        (("1," * 5_000 + "a\n") * 2, {}, "5,001 columns"),
        ("1," * 150_000, {}, "limit is 5,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_gets_a_plain_message(read, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_size_limits(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(ValueError, match="limit is 200 MB"):
        read_table(tmp_path / "big.csv")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["ZZ1000000"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(ValueError, match="702,000,000 cells"):
        read_table(tmp_path / "far.xlsx")
    monkeypatch.setattr(files, "MOST_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", bytes(2 * 10**6))
    with pytest.raises(ValueError, match="when unpacked"):
        read_table(tmp_path / "packed.xlsx")


def test_penguins_columns_are_judged():
    table = read_table(PENGUINS, " species")
    assert table.X.shape == (344, 10)
    reasons = table.report.columns
    assert reasons["Sample Number"] == "counts up like row numbers"
    assert reasons["Individual ID"] == "looks like an identifier"
    assert (reasons["Date Egg"], reasons["Region"], reasons["Comments"]) == (
        "dates",
        "constant",
        "mostly empty",
    )
    assert table.categories["Island"] == ["Biscoe", "Dream", "Torgersen"]


def test_other_columns_are_judged(read):
    rows = [f"{i * 7919 % 101},seen near rock {i},,{i % 3 or '3+'},{i / 7},{'ab'[i % 2]}" for i in range(30)]
    table = read("PatientID,remark,spare,children,x,kind\n" + "\n".join(rows))
    assert table.report.columns == {
        "PatientID": "looks like an identifier",
        "remark": "free text",
        "spare": "empty",
    }
    assert table.categories == {"children": ["1", "2", "3+"], "x": None}


def test_categories_keep_their_column_and_their_gaps(read):
    table = read("colour,kind\nred,a\nblue,b\nRed,a\n?,b\n")
    assert table.X["colour"].astype(object).fillna("gap").tolist() == ["red", "blue", "red", "gap"]


@pytest.mark.parametrize(
    ("cells", "task", "y"),
    [
        ("0 1 1.0 0 oops 1", None, [0, 1, 1, 0, 1]),
        ("1 2 None 1 None 2", None, ["1", "2", "None", "1", "None", "2"]),
        ("0.5 1 2 3 4 5", None, [0.5, 1, 2, 3, 4, 5]),
        ("2.1 2.10 2.1 3 3 3", "classes", ["2.1", "2.10", "2.1", "3", "3", "3"]),
        ("01 001 01 001 2 2", None, ["01", "001", "01", "001", "2", "2"]),
        ("+1 -1 +1 -1 -1 -1", None, [1, -1, 1, -1, -1, -1]),
    ],
)
def test_numeric_targets(read, cells, task, y):
    text = "x,t\n" + "".join(f"{i / 3},{cell}\n" for i, cell in enumerate(cells.split()))
    assert read(text, task=task).y.tolist() == y


@pytest.mark.parametrize("text", ["1_000", "inf", "1e999", "1.2.3", "14.6 9", "31.01.2024", "-", ".", "e5"])
def test_near_numbers_are_not_numbers(text):
    assert np.isnan(number(text))
    assert np.isnan(number(text, ","))


def test_thousands_have_one_mark(read):
    assert read("x;kind\n16 884,924;a\n1 725,552;b\n").X["x"].tolist() == [16884.924, 1725.552]


def test_only_what_a_spreadsheet_would_run_is_guarded(tmp_path):
    formulas, harmless = (
        ["=1+1", "+a", "-b", "@c", "\t=e", "-1+2"],
        ["NA", "007", "'d", "-", "-1.5", "+3", "-5%"],
    )
    write_csv(pd.DataFrame({"=x": -1.5, "label": formulas + harmless}), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
    assert header == ["'=x", "label"]
    assert rows == [[-1.5, label] for label in [f"'{each}" for each in formulas] + harmless]
    with pytest.raises(ValueError, match="not be a workbook"):
        write_csv(pd.DataFrame({"x": [1]}), tmp_path / "a.xlsx")


def test_a_file_saved_by_version_0_1_reads_back(read):
    saved = """"'=x","label"\r\n1.5,"'007"\r\n2.5,"'NA"\r\n4.0,"''d"\r\n3.0,"'-b"\r\n"""
    table = read(saved.encode("utf-8-sig"))
    assert (table.features, table.y.tolist()) == (["=x"], ["007", "NA", "'d", "-b"])


def test_saving_asks_before_replacing(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        write_csv(pd.DataFrame({"x": [1]}), path)
    assert path.read_text() == "mine"
    write_csv(pd.DataFrame({"x": [1]}), path, overwrite=True)
    assert pd.read_csv(path).to_dict("list") == {"x": [1]}


TEXTS = st.text("ab1.=+-@'\",;| é$NA?", min_size=1, max_size=5).filter(
    lambda text: tidy(text) == text and not is_number(text)
)
NUMBERS = st.floats(-1e9, 1e9) | st.integers(-9999, 9999).map(lambda n: n / 1000)


@settings(max_examples=150)
@given(st.data(), st.lists(TEXTS, min_size=5, max_size=5, unique_by=key))
def test_what_is_saved_reads_back(tmp_path_factory, data, texts):
    row = st.tuples(NUMBERS, NUMBERS, st.sampled_from(texts[3:]))
    frame = pd.DataFrame(data.draw(st.lists(row, min_size=1, max_size=8)), columns=texts[:3])
    path = tmp_path_factory.getbasetemp() / "points.csv"
    write_csv(frame, path, overwrite=True)
    table = read_table(path, features=texts[:2], task="classes", missing=[])
    assert [*table.X, table.target] == texts[:3]
    assert table.X.to_numpy().tolist() == frame.iloc[:, :2].to_numpy().tolist()
    assert list(map(str, table.y)) == frame.iloc[:, 2].tolist()
