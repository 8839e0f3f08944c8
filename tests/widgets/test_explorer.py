from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ipywidgets import HTML, Play, Text
from PIL import Image

from knnlib import datasets, loo_curve, read_table, widgets
from knnlib.widgets.controls import choices
from knnlib.widgets.explorer import shelf
from tests.driving import click, drag, parts, press, rest


def rows(explorer):
    return [(*xy, label) for xy, label in zip(explorer.X.to_numpy().tolist(), explorer.y, strict=True)]


@pytest.fixture
def blank():
    return widgets.explorer(data="blank canvas")


def test_add_move_relabel_remove_and_undo_each(blank):
    assert "no points" in blank.caption and not len(blank.X)
    history = [[]]
    for tool, label, path, expected in [
        ("add", "Red", [(2, 3)], [(2, 3, "Red")]),
        ("add", "Blue", [(8, 8)], [(2, 3, "Red"), (8, 8, "Blue")]),
        ("add", "Blue", [(2, 3), (2, 5), (1, 7)], [(1, 7, "Red"), (8, 8, "Blue")]),
        ("relabel", "Purple", [(8.1, 8)], [(1, 7, "Red"), (8, 8, "Purple")]),
        ("remove", "Red", [(1, 7)], [(8, 8, "Purple")]),
    ]:
        blank.tool.value, blank.label.value = tool, label
        drag(blank, *path)
        assert rows(blank) == expected
        history.append(expected)
    for earlier in history[-2::-1]:
        click(blank, "Undo")
        assert rows(blank) == earlier
    click(blank, "Redo")
    assert rows(blank) == history[1]


def test_a_drag_from_empty_ground_moves_the_query_and_stays_in_the_map(blank):
    drag(blank, (1, 1), (3, 2), (40, 2))
    assert (blank.query, rows(blank)) == ((10, 2), [])


def test_everything_from_the_keyboard(blank):
    press(blank, "a", "ArrowRight", "ArrowUp", shift=True)
    blank.label.value = "Blue"
    press(blank, "a", "n", "n", "ArrowLeft")
    assert rows(blank) == [(4.9, 5, "Red"), (5.5, 5.5, "Blue")]
    assert "Selected: Red at (4.9, 5)" in blank.alt
    press(blank, "c", "q", "Delete")
    assert rows(blank) == [(4.9, 5, "Blue")]
    press(blank, "z", "z")
    assert rows(blank) == [(4.9, 5, "Red"), (5.5, 5.5, "Blue")]


def test_placed_points_outlive_other_data_and_reset(blank):
    drag(blank, (2, 3))
    blank.data.value = "spirals"
    for blank.noise.value in (0.5, 0.6, 2):
        assert len(blank.X) == 150
    click(blank, "Fresh draw")
    click(blank, "Reset")
    assert rows(blank) == []
    blank.data.value = "your edits 1"
    assert rows(blank) == [(2, 3, "Red")]
    for _ in range(5):  # the whole drag of the noise slider is one step
        click(blank, "Undo")
    assert rows(blank) == [(2, 3, "Red")]


def test_undo_takes_back_the_last_thing_done_whatever_it_was():
    explorer = widgets.explorer(k=5)

    def state():
        return rows(explorer), explorer.query, explorer.model.get_params()

    def slide():
        for explorer.main.value in (6, 7, 8):
            pass

    states = [state()]
    for action in [
        lambda: drag(explorer, (0.3, 9.5)),
        lambda: drag(explorer, (9.5, 9.5), (9, 9), (8, 9)),
        slide,
        lambda: setattr(explorer.controls["metric"], "value", "manhattan"),
        lambda: press(explorer, "ArrowLeft", "ArrowLeft"),
        lambda: setattr(explorer.data, "value", "six points"),
        lambda: click(explorer, "Reset"),
    ]:
        action()
        assert state() != states[-1]
        states.append(state())
    for earlier in states[-2::-1]:
        click(explorer, "Undo")
        assert state() == earlier
    for later in states[1:]:
        press(explorer, "z", shift=True)
        assert state() == later


def test_every_set_of_edits_is_on_offer_in_the_next_explorer(blank):
    drag(blank, (2, 3))
    drag(blank, (2, 3), (3, 3), (4, 3))
    blank.data.value = "six points"
    drag(blank, (1, 7))
    edited, limits = blank.X, blank.axes[0].axis()
    tomorrow = widgets.explorer()
    tomorrow.data.value = "your edits 2"
    pd.testing.assert_frame_equal(tomorrow.X, edited)
    assert tomorrow.axes[0].axis() == limits
    tomorrow.data.value = "your edits 1"
    assert rows(tomorrow) == [(4, 3, "Red")]


def test_two_explorers_never_overwrite_each_others_edits(blank):
    drag(blank, (2, 3))
    other = widgets.explorer()
    other.data.value = "your edits 1"
    drag(other, (9, 9))
    drag(blank, (1, 1))
    third = widgets.explorer()
    for third.data.value, last in [("your edits 1", (1, 1, "Red")), ("your edits 2", (9, 9, "Red"))]:
        assert rows(third) == [(2, 3, "Red"), last]


def test_edits_stored_in_format_1_open():
    Path(shelf.FOLDER).mkdir()
    Path(shelf.FOLDER, "your edits 7.json").write_text(
        '{"format": 1, "points": [[1.5, 2]], "labels": [3], "names": ["A"], "columns": ["u", "v"], '
        '"limits": [0, 4, 0, 4], "classes": [3, 4], "snap": 0}'
    )
    explorer = widgets.explorer()
    explorer.data.value = "your edits 7"
    assert rows(explorer) == [(1.5, 2, 3)] and list(explorer.X) == ["u", "v"]


def test_a_folder_that_cannot_be_written_is_reported_and_the_points_stay(blank):
    Path(shelf.FOLDER).write_text("a file in the way")
    drag(blank, (2, 3))
    assert "could not be stored" in blank.caption and rows(blank) == [(2, 3, "Red")]


def test_three_points_can_vote_at_k_3(blank):
    for blank.label.value, xy in [("Red", (4, 5)), ("Blue", (7, 5)), ("Gold", (5, 8))]:
        drag(blank, xy)
    blank.main.value = 3
    assert "Red 1, Blue 1, Gold 1: a tie" in blank.caption


def test_the_sentence_has_short_numbers_and_no_row_numbers():
    explorer = widgets.explorer([[0, 0], [2, 0], [np.pi, np.e]], ["a", "b", "b"], k=1, query=(1, 0))
    assert "tie for the last place" in explorer.caption and "ows 0" not in explorer.caption
    press(explorer, "n", "n", "n")
    assert "Selected: b at (3.142, 2.718)" in explorer.caption


def saver_of(explorer, place, filename):
    saver = [box for box in parts(explorer) if "knn-saver" in box._dom_classes][place]
    parts(saver, Text)[0].value = str(filename)
    return saver, parts(saver, HTML)[0]


@pytest.mark.parametrize("data", ["blank canvas", "penguins", "moons"])
def test_saved_points_open_as_they_were(data, tmp_path):
    explorer = widgets.explorer(data=data)
    press(explorer, "a")
    saver, status = saver_of(explorer, 0, tmp_path / "points.csv")
    click(saver, "Save points")
    assert f"Saved {tmp_path}" in status.value
    saved, limits = rows(explorer), explorer.axes[0].axis()
    press(explorer, "Delete")
    assert "Saved" not in status.value
    other = widgets.explorer(data="six points")
    click(saver_of(other, 0, tmp_path / "points.csv")[0], "Open")
    assert rows(other) == saved and other.axes[0].axis() == limits


@pytest.mark.parametrize(
    ("ending", "start"), [("png", b"\x89PNG"), ("JPG", b"\xff\xd8"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
def test_a_picture_is_what_its_name_says(blank, tmp_path, ending, start):
    drag(blank, (2, 3))
    blank.save_picture(tmp_path / f"map.{ending}")
    assert (tmp_path / f"map.{ending}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("place", "name", "button", "words"),
    [
        (0, " ", "Save points", "type a file name"),
        (0, ".", "Save points", "is a folder"),
        (0, "absent.csv", "Open", "absent.csv"),
        (1, "map.docx", "Save picture", "cannot end in .docx"),
    ],
)
def test_a_bad_file_name_is_explained(blank, place, name, button, words):
    saver, status = saver_of(blank, place, name)
    click(saver, button)
    assert "Not " in status.value and words in status.value


def test_the_slider_follows_the_data_and_the_curve_sets_it():
    explorer = widgets.explorer(k=7)
    drag(explorer, (12.2, 0.9), panel=1)
    assert explorer.model.k == 12
    explorer.data.value = "six points"
    assert (explorer.main.value, explorer.main.max, explorer.query) == (6, 6, (4, 4))
    assert "Leave-one-out stops at k = 5" in explorer.caption
    explorer.main.value = 5
    assert "Blue 3, Red 2" in explorer.caption and "E and F tie" in explorer.caption
    click(explorer, "Reset")
    assert (explorer.main.value, explorer.main.max, len(explorer.X)) == (7, 25, 150)
    assert widgets.explorer(*datasets.six_points(), k=9).model.k == 6
    assert widgets.explorer(k=60).model.k == 60


def test_it_opens_on_any_settings_and_reports_them():
    X, y = datasets.penguins(["bill length (mm)", "body mass (g)"])
    settings = {
        "k": 7,
        "metric": "minkowski",
        "p": 2.7,
        "weights": "distance",
        "standardize": True,
        "ties": "lowest",
    }
    explorer = widgets.explorer(X, y, **settings)
    assert explorer.model.get_params() == settings | {"class_weight": None}
    pd.testing.assert_frame_equal(explorer.X, X)
    assert f"({loo_curve(explorer.model, X, y).scores[6]:.3f})" in explorer.caption
    assert f"Training accuracy: {explorer.model.score(X, y):.3f}" in explorer.caption
    press(explorer, "n", "ArrowUp")
    pd.testing.assert_frame_equal(X, datasets.penguins(list(X.columns))[0])


NOISE = np.random.default_rng(0).normal(size=(20_000, 2))
AWKWARD = {
    "one point": ([[1, 2]], ["a"]),
    "one class": (NOISE[:9], ["a"] * 9),
    "ten classes": (NOISE[:99], np.arange(99) % 10),
    "duplicates": ([[1, 1]] * 8, [True, False] * 4),
    "a line": ([[x, 3] for x in range(7)], list("aabbaab")),
    "timestamps": (NOISE[:30] + np.array([1.7e9, 0]), np.arange(30) % 2),
    "tiny": (NOISE[:30] * 1e-12, np.arange(30) % 2),
    "many": (NOISE, NOISE[:, 0] > 0),
    "named rows": (pd.DataFrame(NOISE[:4], index=list("aabc")), pd.Categorical(list("xyxy"))),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_can_be_shown_and_edited(case):
    X, y = AWKWARD[case]
    explorer = widgets.explorer(X, y, edges=len(y) < 100, shade=True, mistakes=True, standardize=True)
    press(explorer, "ArrowRight", "a", "n", "ArrowUp", "c", "Delete")
    assert len(explorer.X) == len(y)
    assert explorer.model.explain(explorer.query).verdict in explorer.caption


def test_labels_stay_text_on_screen_and_in_the_file(tmp_path):
    labels = ["$5_$10", "_other", "<b>", "=1+1"]
    X = pd.DataFrame(NOISE[:8].round(2), columns=["$a^$", "label"])
    explorer = widgets.explorer(X, labels * 2, k=7)
    rest(explorer, until_sharp=True)
    assert {text.get_text() for text in explorer.axes[0].get_legend().get_texts()} == {*labels, "query"}
    explorer.save_points(tmp_path / "points.csv")
    table = read_table(tmp_path / "points.csv")
    assert list(table.y) == labels * 2
    pd.testing.assert_frame_equal(table.X.reset_index(drop=True), X)


@pytest.mark.parametrize(("button", "place"), [("Save points", 0), ("Save picture", 1)])
def test_saving_asks_before_it_replaces(blank, tmp_path, button, place):
    drag(blank, (2, 3))
    path = tmp_path / "precious"
    path.write_text("mine")
    saver = [box for box in parts(blank) if "knn-saver" in box._dom_classes][place]
    parts(saver, Text)[0].value = str(path)
    click(saver, button)
    assert path.read_text() == "mine" and "exists" in parts(saver, HTML)[0].value
    click(saver, "Replace")
    if place:
        assert Image.open(path).size == blank.size
    else:
        assert pd.read_csv(path).to_numpy().tolist() == [[2, 3, "Red"]]
    parts(saver, Text)[0].value = str(tmp_path / "no" / "folder")
    click(saver, button)
    assert "Not saved" in parts(saver, HTML)[0].value


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"X": NOISE[:5]}, "both X"),
        ({"X": np.ones((5, 3)), "y": range(5)}, "two columns"),
        ({"X": [[1, np.nan]], "y": ["a"]}, "NaN"),
        ({"X": NOISE[:50], "y": range(50)}, "50 classes"),
        ({"data": "sheep"}, "three blobs"),
        ({"metric": "crow"}, "manhattan"),
        ({"k": 0}, "k"),
        ({"query": (1, 2, 3)}, "two finite numbers"),
    ],
)
def test_bad_input_is_named(arguments, words):
    with pytest.raises(ValueError, match=words):
        widgets.explorer(**arguments)


def captions_ahead(explorer):
    sent = {}
    explorer.screen.send = lambda answer, _: sent.update(
        {f["positions"]: f["caption"] for f in answer["frames"]}
    )
    rest(explorer)
    explorer.receive({"kind": "rest"})
    return sent


@pytest.mark.parametrize("opening", [{"k": 9}, {"data": "six points", "k": 6}, {"data": "penguins", "p": 3}])
def test_menus_and_ticks_are_drawn_ahead_as_they_will_be_and_leave_nothing_to_undo(opening):
    explorer = widgets.explorer(**opening)
    before = explorer.screen.frame["positions"], explorer.caption, explorer.query
    sent, moved = captions_ahead(explorer), set()
    assert (explorer.screen.frame["positions"], explorer.caption, explorer.query) == before
    assert next(part for part in parts(explorer) if getattr(part, "description", "") == "Undo").disabled
    for positions, caption in sent.items():
        for name, was, at in zip(explorer.watched, before[0], positions, strict=True):
            if at != was and name != "k":
                fresh = widgets.explorer(**opening)
                fresh.watched[name].value = choices(fresh.watched[name])[at]
                assert fresh.caption == caption, name
                moved.add(name)
    assert moved >= {"data", "metric", "weights", "standardize", "shade", "edges", "mistakes"}


def test_with_many_points_only_the_cheap_moves_are_drawn_ahead():
    explorer = widgets.explorer(*datasets.blobs(500))
    now = explorer.screen.frame["positions"]
    names = list(explorer.watched)
    moved = {names[i] for then in captions_ahead(explorer) for i, at in enumerate(then) if at != now[i]}
    assert moved == {"k", "mistakes"}


def test_play_goes_on_from_the_slider_stops_at_the_end_and_starts_again_from_1():
    explorer, seen = widgets.explorer(data="six points", k=4), []
    play = next(part for part in parts(explorer) if isinstance(part, Play))
    for pressed in (True, False, False, True):
        play.playing |= pressed
        play.value += 1
        seen.append((explorer.main.value, play.playing))
    assert seen == [(5, True), (6, False), (6, False), (1, True)]
