import re
from pathlib import Path

import ipywidgets
import pandas as pd
import pytest

from knnlib import widgets
from knnlib.widgets.live import Live
from knnlib.widgets.own_data.inputs import FileChooser, keep
from knnlib.widgets.own_data.pages import Words
from tests.driving import parts

MARKUP = "<img src=x>$a^$"
ROWS = [f"{i * 7 % 40 / 4},{i / 3},{['=low', MARKUP][i >= 20]}\n" for i in range(40)]
FILE = f"{MARKUP},size,kind\n" + "".join(ROWS)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text(FILE)


@pytest.fixture
def app():
    opened = widgets.own_data("mine.csv")
    opened.run.click()
    return opened


def page(app, title):
    app.selected_index = app.titles.index(title)
    return app.children[app.selected_index]


def words(widget):
    return " ".join(part.value for part in parts(widget, ipywidgets.HTML))


def click(widget, description):
    next(button for button in parts(widget, ipywidgets.Button) if button.description == description).click()


def test_it_opens_on_the_penguins_with_reasons_for_what_is_not_ticked():
    app = widgets.own_data()
    assert (app.study.table.target, len(app.features.value)) == ("Species", 10)
    assert dict(app.features.choices)["Date Egg"] == "dates"


@pytest.mark.parametrize("target", ["kind", "size"])
def test_every_page_works_and_keeps_text_as_text(app, target):
    app.target.value = target
    app.features.value = [name for name, _ in app.features.choices]
    app.run.click()
    for title in app.titles:
        shown = page(app, title)
        assert "<img src=x" not in words(shown) and "$a^$" not in words(shown)
        assert "alert" not in words(shown) and "no study" not in words(shown)
    assert len(list(parts(app, Live))) == 2


def test_a_change_withdraws_the_old_result_and_attempts_are_counted(app):
    assert "Test accuracy" in words(page(app, "Result"))
    app.selected_index, app.features.value = 0, ["size"]
    assert app.study is None and app.code.startswith("#")
    assert "Test accuracy" not in words(page(app, "Result"))
    app.selected_index = 0
    app.run.click()
    assert "attempt 2" in words(page(app, "Result"))
    assert "features=['size']" in app.code


def test_trouble_is_shown_and_can_be_put_right():
    Path("odd.csv").write_text("x;t\n" + "".join(f"1,{100 + 7 * i};{i % 2}\n" for i in range(20)))
    app = widgets.own_data("absent.csv")
    assert "There is no file" in app.report.value and app.run.disabled
    app.file.path.value = "odd.csv"
    assert "Choose the decimal mark" in app.report.value and "decimal=" not in app.report.value
    next(part for part in parts(app, ipywidgets.Dropdown) if part.description == "decimal").value = ","
    app.task.value = "numbers"
    app.run.click()
    assert app.study.table.X["x"][0] == 1.1
    assert "decimal=','" in app.code and "RMSE" in str(app.study)
    app.features.value = []
    assert "at least one feature" in app.report.value and app.run.disabled


def test_a_misspelt_target_lists_the_columns():
    assert "There is no column" in widgets.own_data("mine.csv", "knid").report.value


def test_the_explorer_gets_no_test_rows(app):
    [explorer] = parts(page(app, "Explorer"), Live)
    drawn = explorer.X["size"]
    sizes = app.table.X["size"]
    assert set(sizes[app.study.train]) <= set(drawn)
    assert not set(sizes[app.study.test]) & set(drawn)


def test_a_typed_row_is_predicted(app):
    shown = page(app, "New row")
    size = list(parts(shown, ipywidgets.Text))[1]
    size.value = "2,5"
    assert "Prediction: =low" in words(shown)
    size.value = "13"
    assert "Prediction: &lt;img" in words(shown)
    size.value = "big"
    assert "is not a number" in words(shown)


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n" + bytes(99), b"one\ncolumn\nonly\n"])
def test_a_wrong_file_leaves_the_study_and_its_ticks(app, content):
    app.features.value = ["size"]
    app.run.click()
    study = app.study
    app.file.path.value = str(keep("wrong.csv", content))
    assert "alert" in app.report.value and "Still in use: mine.csv" in app.report.value
    assert (app.study, app.features.value) == (study, ["size"])


def test_ticks_come_back_with_their_file(app):
    Path("other.csv").write_text("a,b\n1,x\n5,y\n")
    app.features.value = ["size"]
    app.file.path.value = "other.csv"
    app.file.path.value = "mine.csv"
    assert app.table.features == ["size"]


def test_any_error_is_shown():
    shown = Words()
    shown.attempt(lambda: 1 / 0)
    assert "ZeroDivisionError" in shown.value


def test_prices_are_written_in_full_and_the_explorer_opens_on_measurements():
    rows = [
        f"{i % 2},{'ab'[i % 3 > 0]},{i * 7 % 40}.5,{i * 11 % 40}.5,{(5 + i % 2) * 10**5 + i**3}\n"
        for i in range(40)
    ]
    Path("homes.csv").write_text("garden,street,area,age,price\n" + "".join(rows))
    app = widgets.own_data("homes.csv")
    app.run.click()
    [chooser] = parts(page(app, "Second file"), FileChooser)
    chooser.path.value = "homes.csv"
    for title in ("Result", "New row", "Second file"):
        assert not re.search(r"\de\+0\d", re.sub(r"base64,\S+", "", words(page(app, title))))
    [explorer] = parts(page(app, "Explorer"), Live)
    assert set(explorer.X) == {"area", "age"}


def test_classes_can_be_balanced(app):
    app.selected_index, app.balance.value = 0, True
    app.run.click()
    assert "Test balanced accuracy" in words(page(app, "Result"))


def test_predictions_replace_a_file_only_when_told_to(app):
    Path("new.csv").write_text(f"size,{MARKUP}\n0.5,-3\n13,5\n")
    Path("predictions.csv").write_text("precious")
    shown = page(app, "Second file")
    [chooser] = parts(shown, FileChooser)
    chooser.path.value = "new.csv"
    click(shown, "Save as CSV")
    assert Path("predictions.csv").read_text() == "precious"
    click(shown, "Replace")
    saved = pd.read_csv("predictions.csv")
    assert saved["predicted kind"].tolist() == ["'=low", MARKUP]
    assert saved[MARKUP].tolist() == [-3, 5]


def test_an_upload_never_replaces_another():
    paths = [keep("a.csv", data) for data in (b"1", b"2", b"1")]
    assert [path.name for path in paths] == ["a.csv", "a (2).csv", "a.csv"]
    assert [path.read_bytes() for path in paths] == [b"1", b"2", b"1"]
