"""The lessons' widgets on an instructor's data."""

import pytest

from knnlib import datasets, widgets
from tests.widgets.test_every_widget import assert_sound, ends

NAMES = ["simple_explorer", "two_metrics", "weighted_maps", "stretch", "voronoi", "held_out", "choose_k"]
NAMES += ["junk_columns", "local_scale"]


@pytest.mark.parametrize("name", NAMES)
def test_two_of_many_columns_can_be_chosen(name):
    live = getattr(widgets, name)(*datasets.wine())
    live.controls["columns"].children[1].value = "proline"
    assert live.axes[0].get_ylabel() == "proline"
    for value in ends(live.main):
        live.main.value = value
        assert_sound(live)


@pytest.mark.parametrize("name", NAMES)
def test_a_few_plain_rows_with_numbered_classes_and_a_constant_column(name):
    live = getattr(widgets, name)([[row % 9, 1] for row in range(10)], [0, 1, 1] * 3 + [2])
    for value in ends(live.main):
        live.main.value = value
        assert_sound(live)


def test_settings_can_still_be_given_by_position():
    for name, settings in {
        "weighted_maps": {"k": 9},
        "stretch": {"factor": 50, "k": 3, "standardize": True},
        "voronoi": {"n": 5, "metric": "manhattan"},
        "held_out": {"row": 4, "k": 1},
    }.items():
        assert getattr(widgets, name)(*settings.values()).settings().items() >= settings.items()
