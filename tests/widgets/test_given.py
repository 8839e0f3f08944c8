"""An instructor's own data in a widget."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from knnlib import KNNClassifier, datasets, plots
from knnlib.widgets.controls import slider
from knnlib.widgets.given import Given, data_first, plane_for
from knnlib.widgets.live import Live
from tests.driving import rest


def voting(X=None, y=None):
    given = Given(X, y, datasets.blobs)

    def stage(figure, columns):
        X, y = given.pick(columns)
        ax, model = figure.subplots(), KNNClassifier().fit(X, y)
        plots.scatter(ax, X, y, equal=False)
        return lambda query: f"{columns} {query} {plots.vote(ax, model, query).summary}"

    return Live(stage, {"k": slider("k", 1, 1, 5), "columns": given, "query": given.query()})


def test_two_columns_need_no_menus():
    given = voting().controls["columns"]
    assert given.is_default and given.value == ("x", "y") and not given.children


def test_the_menus_choose_the_axes_and_the_query_follows():
    X, y = datasets.wine()
    live = voting(X, y)
    across, up = live.controls["columns"].children
    up.value = "proline"
    assert (live.axes[0].get_xlabel(), live.axes[0].get_ylabel()) == ("alcohol", "proline")
    assert live.controls["query"].value == (X["alcohol"].median(), X["proline"].median())
    across.value = "proline"
    assert (live.axes[0].get_xlabel(), live.axes[0].get_ylabel()) == ("proline", "alcohol")


def test_an_array_gets_numbered_columns_and_later_edits_change_nothing():
    X = np.arange(12.0).reshape(4, 3)
    given = Given(X, [0.5, 1, 2, 3], count=1, regression=True)
    X[:] = 0
    assert given.value == ("column 0",) and given.pick(("column 2",))[0].sum().item() == 26


@pytest.mark.parametrize(
    ("X", "y", "words"),
    [
        ([[1, 2], [3, 4]], None, "both X"),
        ([[1], [2]], ["a", "b"], "only 1"),
        ([[1, 2]], ["a"], "from 2 to"),
        ([[1, 2], [3, None]], ["a", "b"], "missing value"),
        (np.ones((30, 2)), range(30), "30 classes"),
        (np.ones((20_001, 2)), np.zeros(20_001), "20,001 rows"),
        (datasets.blobs()[0].set_axis(["a", "a"], axis=1), datasets.blobs()[1], "called 'a'"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_its_cause(X, y, words):
    with pytest.raises(ValueError, match=words):
        Given(X, y)


def test_settings_may_come_first():
    widget = data_first(lambda X=None, y=None, k=1, metric="": (X, y, k, metric))
    assert widget(3, "manhattan") == widget(k=3, metric="manhattan") == (None, None, 3, "manhattan")
    assert widget([[1, 2]], ["a"], 3) == ([[1, 2]], ["a"], 3, "")


def test_only_a_flat_cloud_is_drawn_out_of_scale_and_says_so():
    to_scale, squeezed = Figure().subplots(2)
    plane_for(to_scale, datasets.penguins(datasets.BILL)[0])
    plane_for(squeezed, datasets.stretched()[0])
    assert (to_scale.get_aspect(), to_scale.get_xlabel()) == (1, "bill length (mm)")
    assert (squeezed.get_aspect(), squeezed.get_xlabel()) == ("auto", "x (axes not to scale)")


def test_frames_drawn_ahead_for_the_menus_have_the_query_where_it_would_be():
    live, sent = voting(*datasets.iris()), {}
    live.screen.send = lambda answer, _: sent.update({f["positions"]: f["caption"] for f in answer["frames"]})
    rest(live)
    live.receive({"kind": "rest"})
    assert len(sent) == 7
    for (_, across, up), caption in sent.items():
        fresh = voting(*datasets.iris())
        menus = fresh.controls["columns"].menus
        if across != 0:
            menus[0].index = across
        elif up != 1:
            menus[1].index = up
        assert fresh.caption == caption
