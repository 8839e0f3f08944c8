import numpy as np

from knnlib import KNNClassifier, datasets, loo_curve, widgets


def test_stretching_costs_accuracy():
    assert "(93%)" in widgets.stretch(1).caption
    assert "(75%)" in widgets.stretch(1000).caption


def test_standardising_undoes_any_stretch():
    assert len({widgets.stretch(f, standardize=True).caption.split("gets")[1] for f in (1, 30, 1000)}) == 1


def test_body_mass_confuses_adelie_with_chinstrap():
    X, y = datasets.penguins()
    predicted = loo_curve(KNNClassifier(), X, y, [5]).predictions[0]
    assert np.mean(predicted[y == "Chinstrap"] == "Adelie") > 0.5


def test_a_speck_at_the_side_of_a_digit_outweighs_a_stroke_in_the_middle():
    spreads = datasets.digits()[0].to_numpy().std(axis=0)
    assert spreads.size == 64
    spreads = spreads.reshape(8, 8)
    sides = spreads[:, [0, 7]]
    assert 1 / sides[sides > 0].min() > np.linalg.norm(16 / spreads[:, 3])
