from knnlib import KNNClassifier, datasets, widgets


def winners(live):
    found = []
    for k in range(1, 7):
        live.main.value = k
        found.append("Red" if "Red wins" in live.caption else "Blue")
    return found


def test_blue_wins_only_at_five_and_only_while_e_is_listed_first():
    assert winners(widgets.six_points()) == ["Red", "Red", "Red", "Red", "Blue", "Red"]
    assert winners(widgets.six_points(swap=True)) == ["Red"] * 6
    assert "Blue 3, Red 2" in widgets.six_points(k=5).caption
    assert "Red 3, Blue 2" in widgets.six_points(k=5, swap=True).caption


def test_scikit_learn_says_blue_at_four():
    from sklearn.neighbors import KNeighborsClassifier

    X, y = datasets.six_points()
    assert KNeighborsClassifier(4).fit(X.to_numpy(), y).predict([[4, 4]]) == ["Blue"]
    assert KNNClassifier(4).fit(X, y).predict([[4, 4]]) == ["Red"]
