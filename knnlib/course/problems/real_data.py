"""A problem that needs code: choose k on a sample of real tumours, and report an honest score."""

from functools import cache

import numpy as np
import pandas as pd

from knnlib.course.problems.mistakes import Mistake
from knnlib.course.problems.problem import ONE_PLACE, Problem, Share, Step
from knnlib.exercises.definitions import Edit

FEATURES = ["area", "texture", "smoothness", "symmetry"]
TRAIN, TEST = 30, 20  # rows of each class
TASK = (
    "This is your own sample of the Wisconsin breast cancer data (Wolberg, Street and Mangasarian, UCI). "
    "Predict `diagnosis` from the four measurements, standardised, with Euclidean distance and a plain vote. "
    "The column `part` says which rows are for training and which for the test."
)
STEPS = [
    Step(
        "means",
        "Which four means standardise the measurements? Give them in the order of the columns.",
        f"""
        features = table[{FEATURES}].to_numpy()
        labels, training = table["diagnosis"].to_numpy(str), table["part"].to_numpy() == "train"
        X, y = features[training], labels[training]
        X_test, y_test = features[~training], labels[~training]
        means = X.mean(axis=0)
        """,
        "The test rows play no part until the very end.",
        tolerance=ONE_PLACE,
    ),
    Step(
        "best_k",
        "Of k = 1, 3, 5, 7 and 9, which has the best leave-one-out accuracy on the training rows?",
        """
        import numpy as np

        from knnlib import KNNClassifier, loo_curve

        model, ks = KNNClassifier(standardize=True), [1, 3, 5, 7, 9]
        scores = loo_curve(model, X, y, ks).scores
        best_k = ks[scores.argmax()]
        """,
        "`loo_curve(KNNClassifier(standardize=True), X, y, ks)` scores each k.",
    ),
    Share(
        "loo_accuracy",
        "What is that leave-one-out accuracy, as a fraction of 1?",
        "loo_accuracy = scores.max()",
        "It is the curve's `best_score`.",
    ),
    Share(
        "test_accuracy",
        "Fit that k on all the training rows. What is its accuracy on the test rows, as a fraction of 1?",
        """
        final = KNNClassifier(k=best_k, standardize=model.standardize).fit(X, y)
        test_accuracy = (final.predict(X_test) == y_test).mean()
        """,
        "Fit on the training rows, and `score` on the test rows.",
    ),
]
_CURVE = "loo_curve(model, X, y, ks).scores"
_SCORES = "np.array([model.set_params(k=k).fit(X, y).score({}, {}) for k in ks])"
# Those most likely to leave no trace come first, so that a poor sample is dropped early.
MISTAKES = {
    Mistake.TRAINING_SCORE: Edit("predict(X_test) == y_test", "predict(X) == y"),
    Mistake.TUNED_ON_TEST: Edit(_CURVE, _SCORES.format("X_test", "y_test")),
    Mistake.UNSCALED: Edit("standardize=True", "standardize=False"),
    Mistake.SELF_VOTE: Edit(_CURVE, _SCORES.format("X", "y")),
    Mistake.LEAKED: Edit("X.mean(axis=0)", "features.mean(axis=0)"),
}
# Standardising once, before leaving rows out, is a fair reading too. It must give the same answers.
SCALED_ONCE = Edit("loo_curve(model, X,", "loo_curve(KNNClassifier(), X / X.std(axis=0),")


@cache
def _tumours() -> pd.DataFrame:
    from knnlib import datasets  # which loads scikit-learn, and marking has no need of that

    X, y = datasets.breast_cancer()
    return pd.DataFrame({name: X[f"mean {name}"] for name in FEATURES} | {"diagnosis": y})


def choosing_k(rng: np.random.Generator) -> Problem | None:
    """A balanced sample on which one k is the best, and it is not 1."""
    classes = _tumours().groupby("diagnosis").indices.values()
    chosen = np.array([rng.choice(rows, TRAIN + TEST, replace=False) for rows in classes])
    rows = np.r_[rng.permutation(chosen[:, :TRAIN].ravel()), rng.permutation(chosen[:, TRAIN:].ravel())]
    parts = ["train"] * 2 * TRAIN + ["test"] * 2 * TEST
    table = _tumours().iloc[rows].reset_index(drop=True).assign(part=parts)
    text = table.to_csv(index=False, lineterminator="\n")
    given = f'import io\n\nimport pandas as pd\n\ntable = pd.read_csv(io.StringIO("""\n{text}"""))'
    problem = Problem("Choosing k on real data", TASK, table, given, STEPS, MISTAKES, needs_code=True)
    scores = problem.working()["scores"]
    if np.count_nonzero(scores == scores.max()) > 1 or problem.answers["best_k"] == 1:
        return None
    return problem if problem.answers_after(SCALED_ONCE) == problem.answers else None
