"""Exercises: thresholds, their costs, and rare classes."""

from knnlib.exercises import Edit, Function, Model, OneOf, Question, Value

EXERCISES = [
    Value(
        "roc_point",
        solution="""
            malignant, benign, alarms, found = 40, 160, 46, 30
            answer = {"false alarm rate": (alarms - found) / benign, "recall": found / malignant}
        """,
        mistakes={
            "you divided the false alarms by all the alarms. Divide them by the benign tumours.": Edit(
                "/ benign", "/ alarms"
            ),
            "you divided the false alarms by all the tumours. Divide them by the benign ones.": Edit(
                "/ benign", "/ (benign + malignant)"
            ),
            "you counted every alarm as false. Take away the 30 real ones.": Edit(
                "(alarms - found)", "alarms"
            ),
            "the second number is the precision. Recall divides by the malignant tumours.": Edit(
                "/ malignant", "/ alarms"
            ),
        },
        hints=[
            "How many of the alarms are false?",
            "The false alarm rate is a share of the benign tumours. Recall is a share of the malignant ones.",
        ],
        why="Each rate looks at one class only. So the ROC curve does not show how rare a class is, while "
        "precision does.",
    ),
    Value(
        "threshold_for_recall",
        solution="""
            # Slide down from 50, until the sentence shows a recall of 90% or more.
            answer = 25
        """,
        also=[0.25],
        mistakes={
            "that threshold finds enough of them, but so does a higher one.": OneOf(0, 5, 10, 15, 20),
            "recall is below 90% there. A lower threshold finds more.": OneOf(*range(30, 101, 5)),
        },
        hints=["Read the recall in the sentence under the picture.", "Recall rises as the threshold falls."],
        why="When a recall is required, the highest threshold that reaches it has the fewest false alarms.",
    ),
    Function(
        "total_cost",
        solution='''
            def total_cost(shares, truth, threshold, miss_cost):
                """The cost of all the misses and false alarms at this threshold."""
                misses, false_alarms = 0, 0
                for share, malignant in zip(shares, truth):
                    alarm = share >= threshold
                    if malignant and not alarm:
                        misses += 1
                    if alarm and not malignant:
                        false_alarms += 1
                return miss_cost * misses + false_alarms
        ''',
        cases=lambda: [
            ([0.2, 0.6, 0.8], [True, False, True], 0.6, 5),
            ([0.0, 0.4, 0.2, 1.0, 0.8], [True, True, False, False, True], 0.5, 10),
            ([0.2, 0.4, 0.4, 0.0, 0.6, 0.2], [True, False, False, False, True, False], 0.2, 3),
        ],
        generate=lambda dice: (
            [dice.integer(0, 5) / 5 for _ in range(dice.size)],
            [dice.choice([True, False]) for _ in range(dice.size)],
            dice.integer(0, 10) / 10,
            dice.integer(1, 20),
        ),
        mistakes={
            "a share that equals the threshold raises no alarm. Use `>=`.": Edit(">=", ">"),
            "the two costs are swapped. A miss is a malignant tumour with no alarm.": Edit(
                "miss_cost * misses + false_alarms", "misses + miss_cost * false_alarms"
            ),
            "every error costs 1 here. Multiply the misses by `miss_cost`.": Edit("miss_cost * ", ""),
            "every alarm is counted. Only the false ones have a cost.": Edit(
                "if alarm and not malignant", "if alarm"
            ),
        },
        hints=[
            "Go through `zip(shares, truth)`, and decide for each tumour whether it raises an alarm.",
            "Count a miss if it is malignant with no alarm, and a false alarm if it is benign with one.",
        ],
        why="Call this for each threshold and keep the cheapest: that is all that the cost widget does.",
    ),
    Model(
        "clinic_model",
        solution="""
            from sklearn.model_selection import FixedThresholdClassifier
            from sklearn.neighbors import KNeighborsClassifier
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier(n_neighbors=25))
            model = FixedThresholdClassifier(pipeline, threshold=1 / (1 + 9))
        """,
        mistakes={
            "the formula divides by the sum of both costs, not by the cost of a miss.": Edit("(1 + 9)", "9"),
            "the costs are swapped. A costly miss calls for a low threshold.": Edit("=1 /", "=9 /"),
        },
        hints=[
            "A false alarm costs 1 and a miss costs 9. Put these into the formula.",
            "Make the pipeline as `majority` was made above, then pass it to `FixedThresholdClassifier`.",
        ],
        why="After `model.fit(X_train, y_train)`, its `predict` raises an alarm from 3 of the 25 votes.",
    ),
    Question(
        "halved_shares",
        question="A model is well calibrated. You divide all its shares by two. What happens?",
        options={
            "The AUC stays the same, but the model is no longer calibrated": "The order of the tumours has "
            "not changed, and the AUC depends on nothing else. But a share of 40% now comes true 80% of the "
            "time.",
            "The AUC is halved, but the model stays calibrated": "The AUC compares pairs of shares. Halving "
            "both does not change which is higher.",
            "Nothing changes": "The tumours that had a share of 80% now have 40%, and as many of them are "
            "malignant as before.",
        },
        right="a",
    ),
    Question(
        "what_balancing_costs",
        question="One of two classes is rare. You switch from a plain vote to a balanced one, with the same "
        "k. Which of these can never go down?",
        options={
            "Accuracy": "It often goes down, because the new false alarms outnumber the new finds.",
            "The precision of the rare class": "It often goes down, because many new alarms are false.",
            "The recall of the rare class": "The rare class's votes now count for more, so it still wins "
            "wherever it won before.",
        },
        right="c",
    ),
]
