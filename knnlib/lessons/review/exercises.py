"""Exercises: eight flawed analyses, and the whole course in review."""

from knnlib.exercises import Edit, Function, Model, OneOf, Question, Value

# Why a mistake is not the one, unless the analysis gives a reason of its own.
_NOT_THIS = {
    "scaling": "you expected scaling, but these features share one unit or are standardised.",
    "training": "you misread the score. It is taken on the test rows.",
    "guess": "you missed the search. Several values of k are tried.",
    "even": "you missed `odd_ks`. Only odd values of k are tried.",
    "cost": "you suspected the cost, but so few rows are quickly scanned.",
    "leakage": "you suspected the features, but the test rows have no part in preparing them.",
    "tuning": "you suspected the choice of k, but no test row has a part in it.",
    "baseline": "you suspected the baseline, but always naming the commonest class would score far lower.",
}


def _flaw(name: str, right: str, hint: str, why: str, **reasons: str) -> Value:
    """Name the mistake in an analysis. `reasons` says why some of the other mistakes are not it."""
    return Value(
        name,
        solution=f'answer = "{right}"',
        mistakes={reason: word for word, reason in (_NOT_THIS | reasons).items() if word != right},
        hints=["Take the mistakes in turn, and look for the line that rules each one out.", hint],
        why=why,
    )


EXERCISES = [
    _flaw(
        "analysis_1",
        "training",
        "Which rows does the `return` line score?",
        "With weights of 1/d, each training row decides its own label. Score `X_test` and `y_test` instead.",
        scaling="you missed `standardize=True`. The features are scaled.",
        guess="you missed `loo_curve`. It chose k, on the training rows.",
        even="you missed the weights. Sums of 1/d hardly ever tie, whatever k is.",
        cost="you suspected the cost, but a few hundred rows are quickly scanned.",
    ),
    _flaw(
        "analysis_2",
        "cost",
        "The score is fair. Count the work in the plan that follows it.",
        "The archive is 60 million rows of 64 numbers: about 30 gigabytes, all of it scanned for every "
        "query.",
        scaling="you expected scaling everywhere. Pixels share one unit, and do better without it.",
        training="you misread the score. It is taken on `X_test`.",
        guess="you missed `loo_curve`, which chose k.",
        even="you assumed two classes. There are ten, so an odd k can tie too.",
    ),
    _flaw(
        "analysis_3",
        "scaling",
        "The 13 measurements come in different units. Where is that dealt with?",
        "One measurement, proline, is in the hundreds, so it decides almost every distance. "
        "Add `standardize=True` twice.",
        training="you misread the rows. The `return` line scores the test set.",
        guess="you blamed k, but leave-one-out chose it. No k does well here.",
        even="you assumed two classes. There are three, and ties do not explain so poor a score.",
        cost="you suspected the cost, but there are only 178 wines.",
    ),
    _flaw(
        "analysis_4",
        "even",
        "There are two classes. Look at the values of k that are tried.",
        "scikit-learn gives each tie to the label first in the alphabet, here benign. Try odd values of k.",
        scaling="you missed `StandardScaler`, which standardises inside the model.",
        training="you misread the score. The search uses the training rows, and the score the test rows.",
        guess="you missed the search, which tries several values of k. Look at which ones.",
        cost="you suspected the cost, but there are only 569 rows.",
    ),
    _flaw(
        "analysis_5",
        "guess",
        "Where does k come from, and what was it compared with?",
        "The square root of n is only a first guess. Leave-one-out picks a smaller, better k, as in "
        "analysis 2.",
        scaling="you expected scaling. The pixels have one unit, so they do not need it.",
        training="you misread the `return` line, which scores the test rows.",
        even="you assumed two classes. There are ten, so an odd k can tie too.",
        cost="you suspected the cost, but fewer than 2,000 images are quickly scanned.",
    ),
    _flaw(
        "analysis_6",
        "baseline",
        "How often would you be right if you called every part good?",
        "The model finds no faulty part at all. Report the baseline, and the recall of the rare class.",
    ),
    _flaw(
        "analysis_7",
        "tuning",
        "Which rows decide which model is reported?",
        "The best of many test scores is partly luck, so it promises too much. Choose k on the training "
        "rows, and score the test rows once.",
        leakage="you are close, because the test rows do leak in. But they choose k, not the features.",
    ),
    _flaw(
        "analysis_8",
        "leakage",
        "Which comes first: choosing the genes, or putting the test rows aside?",
        "Among so many columns, some match these labels by luck, in the test rows too. Split first, and "
        "put `SelectKBest` in a pipeline.",
        tuning="you are close, because the test rows help with a choice. But they choose features, not k.",
    ),
    Value(
        "review_by_hand",
        solution="""
            # Manhattan distances: Red 1 and 7, Blue 4, 2 and 5. The nearest three are 1, 2 and 4.
            answer = {"Red": 1 / 1, "Blue": 1 / 2 + 1 / 4}
        """,
        mistakes={
            "you counted the neighbours. Add up 1/d for each class.": {"Red": 1, "Blue": 2},
            "you used the Euclidean distance. Add the gaps, without squaring.": {
                "Red": 1,
                "Blue": 2**-0.5 + 8**-0.5,
            },
            "all five points voted. Keep the nearest three.": {
                "Red": 1 + 1 / 7,
                "Blue": 1 / 2 + 1 / 4 + 1 / 5,
            },
            "these are the shares. Give the totals, before dividing.": {"Red": 4 / 7, "Blue": 3 / 7},
            "only two neighbours voted. The third is Blue too.": {"Red": 1, "Blue": 1 / 2},
            "you added the distances. Each weight is 1/d.": {"Red": 1, "Blue": 2 + 4},
        },
        hints=["Measure, sort, keep three, and then add up 1/d for each class."],
        why="Red wins with one neighbour against two. The plain vote would have said Blue.",
    ),
    Value(
        "best_on_the_board",
        solution='answer = "decision tree"',
        synonyms={"tree": "decision tree", "forest": "random forest"},
        mistakes={
            "you did not try every k. At some small ones, kNN is as good as the forest.": "random forest",
            "you did not try every k. At a small one, kNN is well ahead of the SVM.": "SVM",
            "that one cannot draw a checkerboard at all. Look at its map.": OneOf(
                "logistic regression", "naive Bayes"
            ),
        },
        hints=["Choose the checkerboard, and find the k at which kNN does best. Then go through the rivals."],
        why="A tree's borders run straight across or straight up, and so do the board's.",
    ),
    Function(
        "choose_k",
        solution='''
            def choose_k(ks, scores):
                """The smallest k that reaches the highest score. scores[i] belongs to ks[i]."""
                top = max(scores)
                return min(k for k, score in zip(ks, scores) if score == top)
        ''',
        cases=lambda: [
            ([1, 3, 5], [0.8, 0.9, 0.7]),
            ([1, 5, 9, 13], [0.7, 0.9, 0.9, 0.8]),
            ([15, 7, 3, 1], [0.9, 0.9, 0.6, 0.5]),
        ],
        generate=lambda dice: (dice.sample(range(1, 30), dice.size), dice.shares(dice.size)),
        mistakes={
            "the score is returned. Return the k that reached it.": lambda ks, scores: max(scores),
            "the position in the list is returned. Look up its k in `ks`.": OneOf(
                lambda ks, scores: list(scores).index(max(scores)),
                lambda ks, scores: list(scores).index(max(scores)) + 1,
            ),
            "the lowest score is taken for the best.": Edit("max(scores)", "min(scores)"),
            "among equal scores the largest k wins. It should be the smallest.": Edit(
                "return min", "return max"
            ),
            "among equal scores the first in the list wins, but `ks` need not be sorted.": Edit(
                "return min", "return next"
            ),
        },
        hints=["Find the top score first.", "Collect every k that has it, and take the smallest."],
        why="This is the rule behind `best_k`.",
    ),
    Model(
        "whole_recipe",
        solution="""
            from sklearn.model_selection import GridSearchCV, train_test_split
            from sklearn.neighbors import KNeighborsClassifier
            from sklearn.pipeline import make_pipeline
            from sklearn.preprocessing import StandardScaler

            from knnlib import datasets

            X, y = datasets.wine()  # the same split as above
            X_train, X_test, y_train, y_test = train_test_split(
                X, y, test_size=0.3, stratify=y, random_state=0
            )

            grid = {
                "kneighborsclassifier__n_neighbors": [3, 9, 15],
                "kneighborsclassifier__weights": ["uniform", "distance"],
            }
            model = GridSearchCV(make_pipeline(StandardScaler(), KNeighborsClassifier()), grid, cv=5)
            model.fit(X_train, y_train)
        """,
        mistakes={
            "the search is fitted to all the wines, so the test rows help to choose its settings.": Edit(
                "fit(X_train, y_train)", "fit(X, y)"
            ),
        },
        hints=[
            "Start from the recipe above. The dict of settings now needs two entries.",
            'The second is `"kneighborsclassifier__weights"`, with a list of the two words.',
        ],
        why="The search tries all six combinations, on the training rows only. The test set is still unused.",
    ),
    Question(
        "when_to_use",
        question="Which of these tasks suits kNN best?",
        options={
            "200 patients, each with 20,000 gene measurements": "Most of those columns will be irrelevant, "
            "and kNN cannot ignore a column.",
            "5,000 soil samples, each with two map coordinates and one of 12 soil types": "Plenty of rows, "
            "two features in one unit, many classes and irregular borders: all of kNN's strengths.",
            "Next year's prices, from a trend that has risen for ten years": "kNN cannot carry a trend "
            "beyond its data. It would repeat the latest prices.",
        },
        right="b",
    ),
    Question(
        "needs_no_tuning",
        question="Someone says that kNN needs no tuning, since it has no training step. Is that so?",
        options={
            "True: the data decides everything": "The same data gave very different results with and "
            "without scaling, and at small and large k.",
            "Nearly true: only k has to be chosen": "On the wines, scaling mattered far more than k did.",
            "False: k, the metric, the weights and the scaling are all choices": "Each can change the "
            "answer, and leave-one-out can compare them all.",
        },
        right="c",
    ),
]
