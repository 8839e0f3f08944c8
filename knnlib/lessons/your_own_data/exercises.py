"""Exercises: preparing a table, and judging a result."""

import math
from statistics import multimode

from knnlib.exercises import Dice, Edit, Function, Model, Question, Value
from knnlib.lessons.your_own_data.facts import clutch_study


def _accuracy_of_a_commonest(accuracy: float, train: list, test: list) -> bool:
    """Whether this is the accuracy of any one of the labels that tie for commonest."""
    return any(math.isclose(accuracy, test.count(guess) / len(test)) for guess in multimode(train))


def _train_and_test(dice: Dice) -> tuple:
    rows = dice.points(dice.size + 2)
    return rows[: dice.size], dice.choices(rows, k=dice.integer(1, 5))


def _columns_with_gaps(dice: Dice) -> tuple:
    train = [*dice.numbers(dice.size), *[None] * dice.integer(0, 2)]
    new = [*dice.numbers(dice.integer(1, 3)), None]
    return dice.sample(train, len(train)), dice.sample(new, len(new))


EXERCISES = [
    Function(
        "fill_gaps",
        solution='''
            from statistics import median

            def fill_gaps(train, new):
                """The values of `new`, with the median of the known values of `train` for each None."""
                middle = median([value for value in train if value is not None])
                return [middle if value is None else value for value in new]
        ''',
        cases=lambda: [
            ([1, None, 2, 9], [None, 5]),
            ([4, 0, None, 10, 2], [0, None, 7, None]),
            ([3, 8, 1], [6, 20]),
        ],
        generate=_columns_with_gaps,
        mistakes={
            "you took the median of the new rows. It must come from the training rows.": Edit(
                "for value in train", "for value in new"
            ),
            "you let the new rows help to find the median. That is leakage.": Edit(
                "for value in train", "for value in train + new"
            ),
            "you filled in the mean. Use the median.": Edit("import median", "import mean as median"),
            "a 0 is not missing. Test with `value is None`.": Edit(
                "middle if value is None else value", "value or middle"
            ),
            "you left the zeros out of the median. Test with `value is not None`.": Edit(
                "if value is not None]", "if value]"
            ),
            "you dropped the missing values. Every new row needs a value.": Edit(
                "middle if value is None else value for value in new",
                "value for value in new if value is not None",
            ),
        },
        hints=[
            "First make a list of the training values that are not `None`.",
            "`np.median` gives their median. Then go through `new`, and replace each `None`.",
        ],
        why="The value comes from the training rows alone, so one new row can be filled in by itself.",
    ),
    Function(
        "encode_category",
        solution='''
            def encode_category(train, value):
                """One 0 or 1 for each category in `train`, in sorted order."""
                return [int(value == category) for category in sorted(set(train))]
        ''',
        cases=lambda: [
            (["red", "blue", "red", "green"], "red"),
            (["Dream", "Biscoe", "Dream"], "Biscoe"),
            (["cat", "dog"], "bird"),
        ],
        generate=lambda dice: (dice.labels(dice.size), dice.labels(1)[0]),
        mistakes={
            "you made one number for each training row. Make one for each different category.": Edit(
                "sorted(set(train))", "sorted(train)"
            ),
            "your categories are in order of appearance. Sort them.": Edit(
                "sorted(set(train))", "dict.fromkeys(train)"
            ),
            "a new category must not add a column, since the training rows would not have it.": Edit(
                "set(train)", "set([*train, value])"
            ),
        },
        hints=["`sorted(set(train))` lists the categories.", "Compare the value with each of them."],
        why="A category that training never saw gets only zeros, and the other features decide.",
    ),
    Model(
        "mixed_pipeline",
        solution="""
            from sklearn.compose import ColumnTransformer
            from sklearn.impute import SimpleImputer
            from sklearn.neighbors import KNeighborsRegressor
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import OneHotEncoder, StandardScaler

            for_numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
            steps = [
                ("numbers", for_numbers, ["area", "age"]),
                ("categories", OneHotEncoder(handle_unknown="ignore"), ["town"]),
            ]
            model = make_pipeline(ColumnTransformer(steps), KNeighborsRegressor(n_neighbors=7))
        """,
        also=[
            Edit(
                'OneHotEncoder(handle_unknown="ignore")',
                'make_pipeline(SimpleImputer(strategy="most_frequent"), '
                'OneHotEncoder(handle_unknown="ignore"))',
            )
        ],
        mistakes={
            "`SimpleImputer` fills in the mean unless you ask for the median.": Edit('strategy="median"', ""),
            'a new town would stop the prediction. Pass `handle_unknown="ignore"`.': Edit(
                'handle_unknown="ignore"', ""
            ),
        },
        hints=[
            "Each entry of a `ColumnTransformer` is a name, a step, and a list of columns.",
            "The step for the numbers is itself a pipeline: first fill, then standardise.",
        ],
        why="`fit` learns the medians, the scales and the towns from the training rows, so nothing can leak.",
    ),
    Value(
        "recall_by_hand",
        solution="""
            # The row of the truly ill holds 6 + 14 patients, and 6 of them were found.
            answer = 6 / (6 + 14)
        """,
        mistakes={
            "you divided by the patients predicted ill. Recall divides by those who truly are.": 6 / 8,
            "that is the accuracy over both classes. Use only the row of the truly ill.": 84 / 100,
            "that is the share of the ill who were missed, not found.": 14 / 20,
            "you divided the found by the missed. Divide by both together.": 6 / 14,
            "you divided by all the patients. Divide by the truly ill alone.": 6 / 100,
        },
        hints=["How many patients are truly ill?", "What share of those did the model call ill?"],
        why="The model is right about 84% of the patients, and still misses most of the ill ones.",
    ),
    Value(
        "rare_class_recall",
        solution="""
            from knnlib import read_table, run_study
            from knnlib.tables import PENGUINS

            study = run_study(read_table(PENGUINS, target="Clutch Completion"))
            answer = float(study.recall["No"])
        """,
        mistakes={
            "that is the accuracy. Recall is at the right of the confusion matrix.": lambda: (
                clutch_study().score
            ),
            "that is the recall of `Yes`. Read the row of `No`.": lambda: clutch_study().recall["Yes"],
        },
        otherwise=lambda _: "Open the page Result, and read the figure at the right of the row `No`.",
        tolerance=0.01,
        hints=[
            "On the Data page, choose the target and run the study.",
            "Find the row of the true class `No`.",
        ],
        why="The model says Yes to every test row. Its accuracy sounds good, and is just the baseline's. "
        "The lesson 'How sure is it?' shows what to do when a class is rare.",
    ),
    Function(
        "baseline_accuracy",
        solution='''
            from collections import Counter

            def baseline_accuracy(train_labels, test_labels):
                """The test accuracy of always predicting the commonest training label."""
                guess, _ = Counter(train_labels).most_common(1)[0]
                return sum(label == guess for label in test_labels) / len(test_labels)
        ''',
        cases=lambda: [
            (["a", "b", "b"], ["a", "a", "a", "b"]),
            (["Red", "Red", "Blue", "Red", "Gold"], ["Red", "Gold", "Red"]),
            ([2, 1, 1, 3, 1, 2], [3, 2, 1, 2, 1]),
            (["x", "y", "y"], ["x", "z"]),
        ],
        generate=lambda dice: (dice.labels(dice.size), dice.labels(dice.integer(1, 6))),
        accept=_accuracy_of_a_commonest,
        mistakes={
            "you took the commonest test label. A model may only learn from the training rows.": Edit(
                "Counter(train_labels)", "Counter(test_labels)"
            ),
            "you scored the guess on the training labels. Score it on the test labels.": Edit(
                "in test_labels) / len(test_labels)", "in train_labels) / len(train_labels)"
            ),
            "you returned a count. Divide it by the number of test labels.": Edit(" / len(test_labels)", ""),
            "you divided by the number of training labels. Divide by the number of test labels.": Edit(
                "/ len(test_labels)", "/ len(train_labels)"
            ),
            "`max` gives the label that sorts last, not the commonest.": Edit(
                "guess, _ = Counter(train_labels).most_common(1)[0]", "guess = max(train_labels)"
            ),
            "no label ever equals your guess. `most_common(1)[0]` is a pair: the label and its count.": Edit(
                "guess, _ =", "guess ="
            ),
            "you counted the wrong guesses.": Edit("label == guess", "label != guess"),
        },
        hints=[
            "`Counter(labels).most_common(1)` finds the guess.",
            "What share of the test labels equal it?",
        ],
        why="A model has learnt something from the features only if it beats this score.",
    ),
    Function(
        "leaked_rows",
        solution='''
            def leaked_rows(train, test):
                """How many of the test rows have an exact copy among the training rows."""
                seen = {tuple(row) for row in train}
                return sum(tuple(row) in seen for row in test)
        ''',
        cases=lambda: [
            ([[1, 2], [3, 4]], [[3, 4], [3, 4], [1, 9]]),
            ([[5, 5], [5, 5], [5, 5], [0, 1]], [[5, 5], [1, 0]]),
            ([[0, 7], [2, 2], [4, 1]], [[4, 1], [0, 7], [3, 3]]),
            ([[1, 2, 3], [4, 5, 6]], [[1, 2, 4], [6, 5, 4], [7, 8, 9]]),
        ],
        generate=_train_and_test,
        mistakes={
            "you counted each repeated test row once. Every one of them has leaked.": Edit(
                "for row in test", "for row in set(map(tuple, test))"
            ),
            "you counted pairs. A test row with three training copies is still one row.": Edit(
                "tuple(row) in seen for row in test",
                "tuple(row) == tuple(other) for row in test for other in train",
            ),
            "you counted the training rows that have a copy. Count the test rows.": Edit(
                "leaked_rows(train, test)", "leaked_rows(test, train)"
            ),
            "each test row is compared with one training row only. Its copy may be anywhere.": Edit(
                "tuple(row) in seen for row in test", "tuple(a) == tuple(b) for a, b in zip(train, test)"
            ),
            "these are the rows themselves. Return how many there are.": Edit(
                "sum(tuple(row) in seen for row in test)", "[row for row in test if tuple(row) in seen]"
            ),
            "you counted the rows that have no copy.": Edit(" in seen", " not in seen"),
            "one equal feature is not enough. On an array, `row in train` checks no more than that.": Edit(
                "tuple(row) in seen", "any(a == b for other in seen for a, b in zip(row, other))"
            ),
        },
        hints=["Go through the test rows. For lists, `row in train` says whether `train` holds a copy."],
        why="Each of these rows has a neighbour at distance 0, so it tests memory and not skill.",
    ),
    Question(
        "best_of_many_studies",
        question="You study twenty sets of features, and keep the one with the best test accuracy. "
        "What is that accuracy worth?",
        options={
            "It is fair, as no model trained on the test rows": "But you used them to choose. "
            "The winner is partly the set that happened to suit those rows.",
            "It is probably too low": "Keeping the highest of twenty scores favours good luck, not bad.",
            "It is probably too high": "The test rows helped to choose. Compare features by their "
            "leave-one-out scores, or test the winner on new rows.",
        },
        right="c",
    ),
    Question(
        "row_number_feature",
        question="A file is sorted by class, and the row number is the only feature. The test accuracy is "
        "nearly perfect. How will the model do on new cases?",
        options={
            "No better than guessing": "The row number reveals the class only because someone sorted the "
            "file. A new case has no place in that order. No split can catch such a feature, but you can.",
            "Nearly perfectly, as the test rows were held out": "They were sorted with the rest, so "
            "their numbers give their classes away. A new case's number does not.",
            "Well, once the row number is standardised": "Standardising changes the unit. The number still "
            "says nothing about the case itself.",
        },
        right="a",
    ),
]
