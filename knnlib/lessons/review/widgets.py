"""kNN beside other classifiers."""

from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure

from knnlib import datasets, plots
from knnlib.models import KNNClassifier
from knnlib.plots.maps import tinted
from knnlib.widgets.controls import menu, slider
from knnlib.widgets.live import Frame, Live

SOURCES = {"spirals": datasets.spirals, "checkerboard": datasets.checkerboard, "three blobs": datasets.blobs}


def rival_models() -> dict[str, Any]:
    """Five of scikit-learn's classifiers, untuned. They are imported here so that no other lesson waits."""
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import GaussianNB
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier

    return {
        "logistic regression": LogisticRegression(),
        "SVM": SVC(),
        "decision tree": DecisionTreeClassifier(random_state=0),
        "random forest": RandomForestClassifier(50, random_state=0),
        "naive Bayes": GaussianNB(),
    }


def rivals(k: int = 5, rival: str = "logistic regression", data: str = "spirals") -> Live:
    """The map of kNN beside that of another classifier, fitted to the same simulated points."""

    def stage(figure: Figure, rival: str, data: str) -> Frame:
        (X, y), (fresh, truth) = SOURCES[data](seed=1), SOURCES[data](1000, seed=2)
        ours, theirs = figure.subplots(1, 2)
        model, styles = KNNClassifier().fit(X, y), plots.class_styles(y)
        maps = plots.DecisionMaps(model, plots.plane(ours, X), range(1, 26))
        other = rival_models()[rival].fit(model.X_, model.codes_)
        left, right, bottom, top = limits = plots.plane(theirs, X)
        grid = np.stack(np.meshgrid(np.linspace(left, right, 240), np.linspace(bottom, top, 240)), axis=-1)
        colours = ListedColormap([tinted(styles[label].colour) for label in model.classes_])
        codes = other.predict(grid.reshape(-1, 2)).reshape(240, 240)
        theirs.imshow(codes, colours, vmin=0, vmax=len(styles) - 1, origin="lower", extent=limits)
        plots.points(theirs, X, y, size=5)
        plots.legend(theirs, styles)
        theirs.set_title(rival[0].upper() + rival[1:])
        their_score = np.mean(model.classes_[other.predict(fresh.to_numpy())] == truth)

        def frame(k: int) -> str:
            model.k = k
            maps.draw(ours, k)
            plots.points(ours, X, y, size=5)
            ours.title.set_text(f"kNN, k = {k}")
            return (
                f"Accuracy on 1,000 new points: kNN {model.score(fresh, truth):.0%}, {rival} "
                f"{their_score:.0%}."
            )

        return frame

    controls = {
        "k": slider("k", k, 1, 25),
        "rival": menu("beside", rival, list(rival_models())),
        "data": menu("data", data, list(SOURCES)),
    }
    return Live(stage, controls, (860, 390))
