"""Exercises: leave-one-out, and the learner's own kNN put together."""

from inspect import cleandoc

import numpy as np
from scipy.spatial.distance import cdist

from knnlib import KNNClassifier, datasets, loo_curve, nearest
from knnlib.exercises import Dice, Edit, Function, Model, OneOf, Question, Value, solution
from knnlib.lessons.scaling.exercises import STANDARDISE
from knnlib.lessons.six_points.exercises import NEAREST_ROWS
from knnlib.lessons.weighting.exercises import VOTE_WEIGHTS

CLASSIFY = '''
    def classify(train, labels, queries, k):
        """One label per query: standardise, find the k nearest rows, and weigh their votes by 1/d."""
        points = standardise(train, train)
        predictions = []
        for query in standardise(train, queries):
            rows = nearest_rows(points, query, k)
            distances = [math.dist(points[row], query) for row in rows]
            tally = {}
            for row, weight in zip(rows, vote_weights(distances)):
                tally[labels[row]] = tally.get(labels[row], 0) + weight
            predictions.append(max(tally, key=tally.get))
        return predictions
'''
_LINE, _CLASSES = np.c_[[1, 3, 4, 8, 10, 15]], np.array(["Red", "Red", "Blue", "Blue", "Blue", "Red"])


def _held_out_penguins() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Training rows and their species, then every fourth penguin and its species."""
    X, y = datasets.penguins()
    held = np.arange(len(y)) % 4 == 0
    return X.to_numpy()[~held], y[~held], X.to_numpy()[held], y[held]


def _classify_cases() -> list[tuple]:
    train, labels, queries, _ = _held_out_penguins()
    X, y = datasets.stretched(n=45, noise=2.0)
    rows = X.round(1).to_numpy()
    small = [[1.0, 100.0], [2.0, 900.0], [8.0, 300.0], [9.0, 700.0], [7.0, 500.0]]
    colours = ["Red", "Red", "Blue", "Blue", "Blue"]
    return [
        (small, colours, [[1.0, 350.0], [8.0, 850.0], [2.0, 800.0]], 1),
        (small, colours, [[1.5, 150.0], [2.5, 850.0], [3.0, 500.0]], 3),
        (small, colours, [[2.0, 900.0]], 5),
        (rows[:12].tolist(), y[:12].tolist(), rows[12:].tolist(), 3),
        (train.tolist(), labels.tolist(), queries.tolist(), 5),
    ]


def _penguin_result() -> str:
    train, labels, queries, truth = _held_out_penguins()
    right = np.sum(solution("classify")(train, labels, queries, 5) == truth)
    model = KNNClassifier(weights="distance", standardize=True)
    overall = loo_curve(model, *datasets.penguins(), ks=[5]).scores[0]
    return (
        f"That is a complete kNN. Given {len(train)} penguins to learn from and k = 5, it names the species "
        f"of {right} of the {len(truth)} others correctly. "
        f"Any one split holds some luck: leave-one-out "
        f"on all the penguins gives {overall:.1%}."
    )


def _rings_right(k: int) -> int:
    X, y = datasets.rings(noise=0.8, seed=5)
    return int(np.sum(loo_curve(KNNClassifier(), X, y, [k]).predictions[0] == y))


def _tie_picks_the_voters(distances: np.ndarray, labels: np.ndarray, k: int) -> bool:
    """Whether rows of different classes tie for the last of the k places."""
    last = np.isclose(distances, np.sort(distances)[k - 1])
    more_than_k = np.sum(last | (distances < distances[last].min())) > k
    return bool(more_than_k) and len(set(labels[last])) > 1


def _leave_one_out_input(dice: Dice) -> tuple | None:
    """Two classes and an odd k, as the task promises, and no tie that could change who votes."""
    count = min(dice.size, 7) + 1
    points, labels, k = dice.points(count), dice.labels(count, classes=2), dice.choice(range(1, count, 2))
    for held, distances in enumerate(cdist(points, points)):
        if _tie_picks_the_voters(np.delete(distances, held), np.delete(labels, held), k):
            return None
    return points, labels, k


def _classify_input(dice: Dice) -> tuple | None:
    """A table and queries for which no tie, of distances or of votes, decides a label."""
    train, labels, k = np.array(dice.points(dice.size)), dice.labels(dice.size), dice.integer(1, dice.size)
    queries = dice.points(dice.integer(1, 3)) + [dice.choice(train.tolist())] * dice.ties
    constant = np.ptp(train, axis=0) == 0
    queries = np.where(constant, train[0], queries).tolist()  # so that it matters not how these are scaled
    spread = np.where(constant, 1, train.std(axis=0))
    shares = KNNClassifier(k, weights="distance").fit(train / spread, labels).predict_proba(queries / spread)
    tied_vote = np.isclose(shares, shares.max(axis=1, keepdims=True)).sum(axis=1).max() > 1
    distances = cdist(queries / spread, train / spread)
    if tied_vote or any(_tie_picks_the_voters(row, np.array(labels), k) for row in distances):
        return None
    return train.tolist(), labels, queries, k


EXERCISES = [
    Value(
        "leave_one_out_by_hand",
        solution="""
            label = {"A": "Red", "B": "Red", "C": "Blue", "D": "Blue", "E": "Blue", "F": "Red"}
            nearest_other = {"A": "B", "B": "C", "C": "B", "D": "E", "E": "D", "F": "E"}
            answer = [label[nearest_other[point]] for point in "ABCDEF"]
        """,
        also=[Edit("label[nearest_other[point]]", "label[nearest_other[point]][0]")],
        otherwise=lambda given: next(
            f"Work out point {name} again: cover it up, and find the nearest of the others."
            for name, mine, right in zip("ABCDEF", given, "RBRBBB", strict=True)
            if mine[0].upper() != right
        ),
        mistakes={
            "each point was counted as its own neighbour. Cover it up, then look for the nearest.": _CLASSES,
            "these are the neighbours' letters. Give their classes.": Edit(
                "label[nearest_other[point]]", "nearest_other[point]"
            ),
            "you took the farthest point instead of the nearest.": _CLASSES[
                abs(_LINE - _LINE.T).argmax(axis=1)
            ],
            "points that had their turn stayed out. Put each one back before you take out the next.": (
                _CLASSES[[1, 2, 3, 4, 5, 4]]
            ),
        },
        hints=[
            "Cover up A. Which of the other five is nearest to position 1? Its class is the "
            "prediction for A.",
            "Put A back and cover up B. A is 2 away from it and C is 1 away. Carry on in this way to F.",
        ],
        why="A, D and E are predicted correctly: 3 of 6. Training accuracy would have claimed 6 of 6.",
    ),
    Value(
        "pick_k",
        solution="""
            from knnlib import KNNClassifier, datasets, loo_curve

            X, y = datasets.rings(noise=0.8, seed=5)
            curve = loo_curve(KNNClassifier(), X, y)
            gain = round(len(X) * (curve.best_score - curve.scores[0]))  # training accuracy peaks at k = 1
            answer = [curve.best_k, gain]
        """,
        otherwise=lambda given: (
            "Your k is right. For the second number, use the leave-one-out count at both values of k."
            if given[0] == 7
            else "That k is not the peak. Look for the diamond on the solid curve."
        ),
        mistakes={
            "that is the k that training accuracy chooses. Give the peak of the solid curve.": lambda: [1, 0],
            "that is the whole count at the peak. Subtract the count at k = 1.": lambda: [7, _rings_right(7)],
            "you compared with k = 15, where the slider started. The training curve peaks at k = "
            "1.": lambda: [
                7,
                _rings_right(7) - _rings_right(15),
            ],
        },
        hints=[
            "The solid curve is leave-one-out, and the dashed one training accuracy. Where does each peak?",
            "Move the slider to each of those two k, and read how many points leave-one-out gets right.",
        ],
        why="Values of k near the peak are nearly as good. Just avoid a k that is far too small or large.",
    ),
    Function(
        "leave_one_out",
        solution='''
            import math

            def leave_one_out(points, labels, k):
                """How many points get the right label from a plain vote of the k nearest others."""
                correct = 0
                for held in range(len(points)):
                    others = [row for row in range(len(points)) if row != held]
                    others.sort(key=lambda row: math.dist(points[row], points[held]))
                    voters = [labels[row] for row in others[:k]]
                    if max(voters, key=voters.count) == labels[held]:
                        correct += 1
                return correct
        ''',
        cases=lambda: [
            ([[0, 0], [1, 0], [3, 0], [7, 0], [8, 1]], ["Red", "Red", "Blue", "Blue", "Blue"], 1),
            ([[0, 0], [1, 0], [3, 0], [7, 0], [8, 1]], ["Red", "Red", "Blue", "Blue", "Blue"], 3),
            ([[0, 0], [0, 0], [5, 0], [6, 0]], ["Red", "Blue", "Blue", "Blue"], 1),
            ([[0, 0], [0, 0], [5, 0], [6, 0]], ["Red", "Red", "Blue", "Blue"], 1),
            *(
                (X.round(2).to_numpy().tolist(), y.tolist(), k)
                for k in (3, 5, 7)
                for X, y in [datasets.spirals(n=24, seed=k)]
            ),
        ],
        generate=_leave_one_out_input,
        mistakes={
            "each point is counted as its own neighbour, and votes for itself. Leave its row out.": Edit(
                " if row != held", ""
            ),
            "the first neighbour is dropped instead of the point's own row. When two rows are identical, "
            "the first may be the twin, and the point itself stays in.": lambda points, labels, k: sum(
                max(voters, key=voters.count) == label
                for label, rows in zip(labels, nearest(points, points, k=k + 1)[1], strict=True)
                for voters in [[labels[row] for row in rows[1:]]]
            ),
            "every row at distance 0 is left out. Leave out only the point's own row: its twin "
            "may vote.": Edit("row != held", "points[row] != points[held]"),
            "a row is removed from the points but not from the labels, so the later labels are "
            "one place out.": Edit("[labels[row] for", "[labels[row - (row > held)] for"),
            "this is the accuracy. Return the number of points, without dividing.": Edit(
                "return correct", "return correct / len(points)"
            ),
            "the wrong predictions are counted instead of the right ones.": Edit("== labels", "!= labels"),
            "k is off by one. Exactly k other points vote.": OneOf(
                Edit("[:k]", "[: k + 1]"), Edit("[:k]", "[: k - 1]")
            ),
            "the nearest of the others is skipped too. The point itself is already out.": Edit(
                "[:k]", "[1 : k + 1]"
            ),
            "the nearest point decides alone. Count the labels of all k.": Edit("[:k]", "[:1]"),
            "`return` is inside the loop, so only the first point is tried.": Edit(
                "    return", "        return"
            ),
            "the votes of earlier points stay in the tally. Start it afresh for each point.": Edit(
                "voters = [labels[row] for row in others[:k]]",
                "voters = (voters if held else []) + [labels[row] for row in others[:k]]",
            ),
        },
        hints=[
            "Loop over the row numbers. In each round one row is held out, and its point is the query.",
            "List all the other row numbers, sort them by distance to the query, and let the first k vote.",
            "Add 1 to a counter whenever the winner equals the held-out row's label. Return it "
            "after the loop.",
        ],
        why="Divide by the number of points and you have one point on the leave-one-out curve.",
    ),
    Function(
        "classify",
        solution="\n\n".join(map(cleandoc, [NEAREST_ROWS, VOTE_WEIGHTS, STANDARDISE, CLASSIFY])),
        cases=_classify_cases,
        generate=_classify_input,
        mistakes={
            "nothing is standardised, so the column with the largest numbers decides.": Edit(
                "(rows - mean) / spread", "rows"
            ),
            "the queries are scaled by their own means and spreads. Use those of `train`.": Edit(
                "standardise(train, queries)", "standardise(queries, queries)"
            ),
            "the training rows are standardised, but the queries are not. (Overwriting `train` with its "
            "standardised copy before you scale the queries has the same effect.)": Edit(
                "standardise(train, queries)", "queries"
            ),
            "the queries are standardised, but the training rows are not.": Edit(
                "standardise(train, train)", "train"
            ),
            "the weights come from raw distances. Measure them between the standardised rows.": Edit(
                "math.dist(points[row], query) for row in rows",
                "math.dist(train[row], queries[len(predictions)]) for row in rows",
            ),
            "each neighbour overwrites its class's total. Add to what is there.": Edit(
                "tally.get(labels[row], 0) + ", ""
            ),
            "the weights come from distances between a raw row and a standardised query.": Edit(
                "math.dist(points[row], query) for", "math.dist(train[row], query) for"
            ),
            "this is the plain vote. Each neighbour should add its weight to the tally.": Edit(
                "+ weight", "+ 1"
            ),
            "weights of d instead of 1/d, so the farthest neighbours count the most.": Edit(
                "vote_weights(distances))", "distances)"
            ),
            "dividing by zero when a query equals a training row. `vote_weights` deals with that.": Edit(
                "0 in distances", "False"
            ),
            "the label that is last in the alphabet wins. Compare the totals: `max(tally, "
            "key=tally.get)`.": Edit("max(tally, key=tally.get)", "max(tally)"),
            "`return` is inside the loop, so only the first query is classified.": Edit(
                "    return predictions", "        return predictions"
            ),
            "the tally is not reset, so the votes for earlier queries count again. Start it afresh for each "
            "query.": Edit("tally = {}", "tally = tally if predictions else {}"),
        },
        hints=[
            "Scale both tables first, each by the raw training rows: `standardise(train, train)` and "
            "`standardise(train, queries)`.",
            "For each scaled query, get its `nearest_rows`, measure the distance to each of those scaled "
            "rows, and pass the distances to `vote_weights`.",
            "Add the weights up by label in a dict. `max(tally, key=tally.get)` is the label "
            "with the largest total.",
        ],
        why=_penguin_result,
    ),
    Model(
        "grid_search",
        solution="""
            from sklearn.model_selection import GridSearchCV, train_test_split
            from sklearn.neighbors import KNeighborsClassifier
            from sklearn.pipeline import Pipeline
            from sklearn.preprocessing import StandardScaler

            from knnlib import datasets

            X, y = datasets.penguins(["bill length (mm)", "bill depth (mm)"])
            X_train, _, y_train, _ = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)

            pipeline = Pipeline([("scale", StandardScaler()), ("knn", KNeighborsClassifier())])
            grid = {"knn__n_neighbors": [3, 7, 21], "knn__weights": ["uniform", "distance"]}
            model = GridSearchCV(pipeline, grid, cv=10).fit(X_train, y_train)
        """,
        hints=[
            "You can use the lesson's pipeline again. Only the grid and `cv` change.",
            "Each key of the grid is the step's name, two underscores, and the setting: `knn__weights`.",
            "`GridSearchCV(pipeline, grid, cv=10)` makes the search, and `.fit(X_train, y_train)` runs it.",
        ],
        why="The search scored six combinations, each on ten folds. `model.best_params_` shows the winner.",
    ),
    Question(
        "perfect_training_score",
        question="At k = 1, a model labels all of its own training rows correctly. What does that tell you "
        "about new queries?",
        options={
            "It will get nearly all of them right": "Distinct points with labels drawn at random would "
            "score 100% as well, and there would be nothing to learn from them.",
            "It will do badly, as 100% proves overfitting": "It may overfit, but this score cannot show it. "
            "Cleanly separated classes also give 100%, and there k = 1 does well.",
            "Next to nothing": "Each row finds itself at distance 0 and copies its own label. Only rows "
            "that the model has not seen can test it.",
        },
        right="c",
    ),
    Question(
        "peak_is_optimistic",
        question="You try k = 1 to 25 and keep the k with the best leave-one-out accuracy. How does that "
        "accuracy compare with what you can expect on new data?",
        options={
            "It tends to be a little too high": "Each score holds some luck, and picking the largest favours "
            "the lucky ones. Rows that played no part in the choice give a fair test.",
            "It is a fair estimate, as no point voted for itself": "That makes the score nearly fair for a "
            "k fixed beforehand. But the same labels then chose the best of 25.",
            "It is far too low, as each model lacked a row": "Lacking one row of many usually costs very "
            "little, and picking the best of 25 pushes the other way.",
        },
        right="a",
    ),
]
