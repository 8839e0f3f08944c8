"""Exercises: pictures as points."""

import math

from sklearn.metrics import confusion_matrix

from knnlib.exercises import Dice, Edit, Function, Model, OneOf, Question, Value
from knnlib.lessons.digits.facts import ON_SHOW, readings, split


def _shifted_reading(row: int) -> str:
    """What the widget shows for a wrong answer."""
    if row not in range(ON_SHOW):
        return f"The test images are numbered from 0 to {ON_SHOW - 1}."
    *_, y_test = split()
    truth, reading = y_test[int(row)], readings(k=3, shift=1)[int(row)]
    advice = "Look for a misread one." if truth == reading else "But an earlier image is misread too."
    return f"Test image {row:g} is labelled {truth}, and with the shift it is read as {reading}. {advice}"


def _truth_and_predictions(dice: Dice) -> tuple:
    classes = dice.integer(2, 4)
    return dice.choices(range(classes), k=dice.size), dice.choices(range(classes), k=dice.size), classes


EXERCISES = [
    Value(
        "stroke_by_hand",
        solution="""
            import math

            # Three pixels lose their ink and three gain it: six gaps of 2.
            answer = math.sqrt(6 * 2**2)
        """,
        mistakes={
            "no square root, so this is the squared distance.": 24,
            "you counted three pixels. Three lose their ink, and three others gain it.": math.sqrt(12),
            "you added the gaps as they are, which is the Manhattan distance.": 12,
            "you counted the pixels that differ. Square each one's gap, add, and take the root.": 6,
            "you took each gap as 1. A pixel goes from 2 to 0, or from 0 to 2.": math.sqrt(6),
            "you compared the shapes or the total ink. The distance compares each pixel with the one in the "
            "same place.": 0,
            "that is how far the stroke moved. The distance is between two lists of nine numbers.": 1,
        },
        hints=[
            "Write each picture as one list of nine numbers.",
            "How many of the nine differ, and by how much?",
        ],
        why="A blank picture is at distance 3.46 from either: nearer than the very same stroke, one pixel "
        "along.",
    ),
    Value(
        "first_misread",
        solution="""
            # Set the shift to 1, then step through the test images from 0.
            # Image 9 is labelled 5, and is read as 1.
            answer = 9
        """,
        otherwise=_shifted_reading,
        mistakes={
            "that is for a shift of -1, to the left. Set the shift to 1.": 4,
            "that is the image's label, or what it is read as. Give the number on the first slider.": OneOf(
                5, 1
            ),
        },
        hints=["Set k to 3 and the shift to 1. For each image, compare the label with what it is read as."],
        why="Slide the shift back to 0, and the same 5 is read correctly.",
    ),
    Function(
        "confusions",
        solution='''
            def confusions(truth, predicted, classes):
                """counts[t][p] is how often true class t was predicted as p. Classes count from 0."""
                counts = [[0] * classes for _ in range(classes)]
                for t, p in zip(truth, predicted):
                    counts[t][p] += 1
                return counts
        ''',
        cases=lambda: [
            ([0, 0, 0, 1], [0, 1, 1, 1], 2),
            ([2, 0, 1, 2, 2, 1], [2, 0, 2, 0, 2, 1], 3),
            ([0, 3, 3, 1, 0], [0, 1, 3, 1, 0], 4),
        ],
        generate=_truth_and_predictions,
        mistakes={
            "rows and columns are swapped. The true class picks the row.": Edit(
                "counts[t][p] +=", "counts[p][t] +="
            ),
            "all the rows are one and the same list, as `[[0] * classes] * classes` makes them. Build each "
            "row anew.": Edit("[[0] * classes for _ in range(classes)]", "[[0] * classes] * classes"),
            "a count is set to 1 instead of raised by 1.": Edit("+= 1", "= 1"),
            "only the errors are counted. Right answers go on the diagonal.": Edit("+= 1", "+= int(t != p)"),
            "only the right answers are counted. Errors go off the diagonal.": Edit("+= 1", "+= int(t == p)"),
            "every true label is paired with every prediction. `zip` pairs each with its own.": Edit(
                "zip(truth, predicted)", "[(t, p) for t in truth for p in predicted]"
            ),
            "the size of the table comes from the labels that occur. Take it from `classes`.": OneOf(
                lambda truth, predicted, classes: confusion_matrix(truth, predicted),
                Edit("counts = [[", "classes = max(*truth, *predicted) + 1\n    counts = [["),
            ),
        },
        hints=[
            "Start from a table of zeros: `[[0] * classes for _ in range(classes)]`.",
            "Go through `zip(truth, predicted)`, and add 1 to one cell for each pair.",
        ],
        why="The diagonal's sum, divided by the sum of the whole table, is the accuracy.",
    ),
    Model(
        "digit_reader",
        solution="""
            from sklearn.model_selection import train_test_split
            from sklearn.neighbors import KNeighborsClassifier

            from knnlib import datasets

            table, y = datasets.digits()  # the same split as above
            X = table.values
            X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.25, random_state=0)
            model = KNeighborsClassifier(n_neighbors=5, weights="distance").fit(X_train, y_train)
        """,
        mistakes={
            "it is fitted to all the images, so none are left to test it on.": Edit(
                "fit(X_train, y_train)", "fit(X, y)"
            ),
            "it is fitted to the test images. Use the training images.": Edit(
                "fit(X_train, y_train)", "fit(X_test, y_test)"
            ),
        },
        hints=[
            'The settings are `n_neighbors` and `weights="distance"`.',
            "`fit` takes the images and then their labels, and gives the model back.",
        ],
        why="Sums of 1/d almost never tie, so the tie rule no longer matters. Try `model.score(X_test, "
        "y_test)`.",
    ),
    Question(
        "shuffled_pixels",
        question="You shuffle the 64 pixels, in the same way in every training and test image, until no "
        "person can read them. What happens to kNN's accuracy?",
        options={
            "It falls to that of guessing": "It would if each image had a shuffle of its own. With one "
            "shuffle for all, each pixel is still compared with its old partner.",
            "It stays exactly the same": "Each distance adds up the same 64 squared gaps in another order. "
            "kNN never knew which pixels lie side by side.",
            "It falls a little": "For that, some distance would have to change, and a sum does not depend "
            "on the order of its terms.",
        },
        right="b",
    ),
    Question(
        "not_a_digit",
        question="You draw a letter on the pad. What is the best sign that it is not a digit?",
        options={
            "The model gives no answer": "Some images are always the nearest, so the vote always names a "
            "digit.",
            "The vote is split": "It may be, but the neighbours can all agree and all be far away. Real "
            "digits can split the vote too.",
            "Even the nearest image is unusually far away": "The vote ignores how far away the neighbours "
            "are, but you can look. The next lesson builds an alarm on this.",
        },
        right="c",
    ),
]
