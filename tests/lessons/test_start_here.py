from knnlib import KNNClassifier, datasets


def answers(query):
    X, y = datasets.penguins(datasets.BILL)
    return [KNNClassifier(k).fit(X, y).predict([query])[0] for k in range(1, 26)]


def test_our_penguin_changes_species_at_eleven():
    assert answers((42.5, 17)) == ["Chinstrap"] * 10 + ["Adelie"] * 15


def test_k_does_not_matter_amid_the_gentoos():
    assert answers((47, 14.5)) == ["Gentoo"] * 25
