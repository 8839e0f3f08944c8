"""Exercises: many dimensions."""

import numpy as np

from knnlib.exercises import Dice, Edit, Function, Model, OneOf, Question, Value
from knnlib.lessons.many_dimensions.facts import JUNK, junk_scores


def _first_wrong_limit(limits: list[int]) -> str:
    """What the widget shows at the first wrong setting."""
    for k, junk in zip((1, 25), limits, strict=True):
        if junk not in JUNK:
            return f"The slider has no setting of {junk:g} junk columns."
        here, *later = junk_scores()[JUNK.index(junk) :, k - 1]
        shown = f"At k = {k} with {junk:g} junk columns, the accuracy is {here:.1%}."
        if here <= 0.7:
            return f"{shown} Use less junk."
        if later[0] > 0.7:
            return f"{shown} The next setting is above 70% too."
    return ""


def _table_and_scores(dice: Dice) -> tuple:
    """A table in which no number repeats, so that its columns can be told apart."""
    table = np.reshape(dice.sample(range(100), 2 * dice.size), (2, dice.size))
    return table.tolist(), dice.shares(dice.size), dice.integer(1, dice.size)


def _best_for_some_tie_rule(result: list, table: list, scores: list[float], count: int) -> bool:
    """Whether these are `count` best columns in their order, whichever of two equal scores is preferred."""
    keep = sorted({table[0].index(value) for value in result[0]})
    best = sorted(scores[column] for column in keep) == sorted(scores)[-count:]
    return best and result == np.array(table)[:, keep].tolist()


EXERCISES = [
    Value(
        "cells_by_hand",
        solution="""
            cells = 5**6  # each feature splits every cell into 5
            answer = cells * 10
        """,
        mistakes={
            "you multiplied 5 by 6. Each further feature multiplies the number of cells by 5.": Edit(
                "**", "*"
            ),
            "this is 6 to the power 5. It is 5 parts, multiplied together 6 times.": Edit("5**6", "6**5"),
            "one factor of 5 is missing. Six features need six of them.": Edit("5**6", "5**5"),
            "you multiplied the board of 25 by the features. Each further feature multiplies it by 5.": OneOf(
                25 * 6 * 10, 25 * 3 * 10
            ),
            "this is the number of cells. Each needs 10 points.": Edit("* 10", ""),
            "the 10 points are per cell, so the 10 is not raised to the power.": (5 * 10) ** 6,
            "in Python a power is written `**`; `^` means something else.": OneOf(
                (5 ^ 6) * 10, 5 ^ 6 * 10, 10 * 5 ^ 6
            ),
        },
        hints=[
            "One feature gives 5 cells. Two give a board of 5 × 5. How many do three give?",
            "Count the cells for six features, then put 10 points in each.",
        ],
        why="Two features would need only 250 points. Each further one multiplies the need by 5.",
    ),
    Function(
        "keep_columns",
        solution='''
            def keep_columns(table, scores, count):
                """The table with only its `count` best-scoring columns, in their original order."""
                ranked = sorted(range(len(scores)), key=lambda column: scores[column], reverse=True)
                keep = sorted(ranked[:count])
                return [[row[column] for column in keep] for row in table]
        ''',
        cases=lambda: [
            ([[1, 2, 3], [4, 5, 6]], [0.7, 0.4, 0.9], 2),
            ([[7, 1, 8, 2], [5, 9, 0, 4], [3, 6, 2, 8]], [0.5, 0.8, 0.3, 0.6], 1),
            ([[9, 4, 6, 1, 3], [2, 8, 5, 7, 0]], [0.2, 0.6, 0.1, 0.95, 0.7], 3),
        ],
        generate=_table_and_scores,
        accept=_best_for_some_tie_rule,
        mistakes={
            "these columns have the lowest scores. Sorting puts the smallest first.": OneOf(
                Edit(", reverse=True", ""),
                lambda table, scores, count: np.array(table)[:, np.argsort(scores)[:count]],
            ),
            "the right columns, but in order of score. Sort the column numbers that you keep.": OneOf(
                Edit("sorted(ranked[:count])", "ranked[:count]"),
                Edit("sorted(ranked[:count])", "ranked[:count][::-1]"),
            ),
            "these are the column numbers. Return the table with those columns.": OneOf(
                Edit("[[row[column] for column in keep] for row in table]", "keep"),
                Edit("[[row[column] for column in keep] for row in table]", "ranked[:count]"),
            ),
            "these are the first columns, whatever their scores.": Edit("ranked[:count]", "range(count)"),
            "you picked rows. Keep every row, and pick columns within it.": Edit(
                "[[row[column] for column in keep] for row in table]", "[table[column] for column in keep]"
            ),
            "rows and columns have changed places. Each inner list should be one row.": Edit(
                "for column in keep] for row in table", "for row in table] for column in keep"
            ),
            "the count is off by one. `[:count]` keeps exactly that many.": OneOf(
                Edit("[:count]", "[:count + 1]"), Edit("[:count]", "[:count - 1]")
            ),
            "`index` finds the first of two equal scores both times. Sort the column numbers instead.": OneOf(
                Edit("ranked[:count]", "scores.index(scores[column]) for column in ranked[:count]"),
                Edit("ranked[:count]", "{scores.index(scores[column]) for column in ranked[:count]}"),
            ),
            "every column that ties with the last one is kept too. Keep exactly `count` columns.": Edit(
                "ranked[:count]", "column for column in ranked if scores[column] >= scores[ranked[count - 1]]"
            ),
        },
        hints=[
            "Sort the column numbers by score, highest first, and take the first `count` of them.",
            "Sort those numbers again, by themselves, to restore their order. Then pick them from each row.",
        ],
        why="Use the same scores for the training rows and for every query, so that their columns match.",
    ),
    Value(
        "junk_tolerance",
        solution="""
            from knnlib.lessons.many_dimensions.facts import JUNK, junk_scores

            # What the sliders show: a row for each amount of junk, a column for each k.
            scores = junk_scores()
            answer = [max(junk for junk, row in zip(JUNK, scores) if row[k - 1] > 0.7) for k in (1, 25)]
        """,
        otherwise=_first_wrong_limit,
        mistakes={
            "these are the first settings below 70%. Give the last ones above it.": Edit(
                "zip(JUNK", "zip(JUNK[1:]"
            ),
            "the two have changed places. Give the one for k = 1 first.": Edit("(1, 25)", "(25, 1)"),
            "k was still 5 for the first number. Slide it down to 1.": Edit("(1, 25)", "(5, 25)"),
            "k was not yet 25 for the second number.": OneOf(
                Edit("(1, 25)", "(1, 1)"), Edit("(1, 25)", "(1, 5)"), Edit("(1, 25)", "(5, 5)")
            ),
        },
        hints=[
            "Set k to 1. Add junk until the accuracy under the picture drops below 70%, then go "
            "back one step.",
            "Do the same at k = 25.",
        ],
        why="Junk makes each neighbour less reliable, and a larger vote evens some of that out. "
        "It delays the fall, but does not stop it.",
    ),
    Model(
        "selection_pipeline",
        solution="""
            from sklearn.feature_selection import SelectKBest
            from sklearn.neighbors import KNeighborsClassifier
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            model = make_pipeline(StandardScaler(), SelectKBest(k=3), KNeighborsClassifier(n_neighbors=15))
        """,
        mistakes={
            "the two numbers have changed places. In `SelectKBest`, `k` counts columns.": Edit(
                "k=3), KNeighborsClassifier(n_neighbors=15", "k=15), KNeighborsClassifier(n_neighbors=3"
            ),
            "`SelectKBest` still keeps its default of 10 columns. Give the number by name: `k=3`.": Edit(
                "SelectKBest(k=3)", "SelectKBest()"
            ),
            "every column is kept. Put `SelectKBest` between the scaler and the classifier.": Edit(
                "SelectKBest(k=3), ", ""
            ),
        },
        hints=[
            "Give `make_pipeline` three steps, in the order of the task.",
            "`SelectKBest` calls its number of columns `k`. The classifier's is `n_neighbors`.",
        ],
        why="If you cross-validate this pipeline, each fold chooses its columns again, without its "
        "held-out rows.",
    ),
    Question(
        "scaling_and_junk",
        question="A table has 2 useful columns and 100 columns of junk. What does standardising do "
        "about the junk?",
        options={
            "It shrinks the junk columns, as they are unrelated to the labels": "Standardising never "
            "looks at the labels. It treats a junk column like any other.",
            "It makes each junk column count as much as a useful one": "Every column gets a standard "
            "deviation of 1. So 100 junk columns make up nearly all of the squared distance.",
            "It makes the junk columns cancel each other out": "Gaps are squared before they are added, so "
            "none can cancel another.",
        },
        right="b",
    ),
    Question(
        "selection_leak",
        question="You score 5,000 columns on all of your 60 rows and keep the best 10. Then you "
        "split the rows, "
        "fit on one part, and get 90% on the other. Can you trust that figure?",
        options={
            "Yes: the model was not fitted on the test rows": "The model was not, but the choice of "
            "columns was. "
            "That choice is part of the fitting.",
            "Yes: 10 columns are few enough for kNN": "They may be, but that does not make the test fair.",
            "No: the test rows helped to choose the columns": "Among 5,000 columns, some match "
            "these very labels "
            "by luck. Split first, and score the columns on the training rows only.",
        },
        right="c",
    ),
    Question(
        "enlarged_images",
        question="You enlarge every digit from 64 to 256 pixels, by copying each pixel into a block of four. "
        "What happens to kNN's accuracy?",
        options={
            "It stays exactly the same": "Every squared distance is multiplied by 4, so every query keeps "
            "its neighbours. Copies add columns, but no new way for images to differ.",
            "It falls, because there are four times as many dimensions": "The curse comes from columns that "
            "vary independently. These are copies, and the order of the distances is unchanged.",
            "It rises, because the images hold more detail": "A copy of a pixel tells you nothing that the "
            "pixel did not.",
        },
        right="a",
    ),
]
