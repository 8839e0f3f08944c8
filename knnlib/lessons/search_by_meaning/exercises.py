"""Exercises: texts as vectors, and searching among them."""

from knnlib.exercises import Edit, Function, Model, OneOf, Question, Value

EXERCISES = [
    Value(
        "word_distance",
        solution="""
            shared = 1  # a @ b: only "the" is in both texts
            length = 4**0.5  # each text has four different words, once each
            answer = 1 - shared / (length * length)
        """,
        mistakes={
            "this is the cosine itself. The distance is 1 minus that.": Edit("1 - shared", "shared"),
            "the lengths have no square root. Four counts of 1 make a length of 2.": Edit("4**0.5", "4"),
            'you found no shared word. The little word "the" counts too.': 1,
            "you divided by only one of the two lengths.": Edit("(length * length)", "length"),
            "this is the Euclidean distance.": 6**0.5,
        },
        hints=[
            "Every count is 0 or 1 here, so `a @ b` is the number of shared words.",
            "Each vector has four 1s. Its length is the square root of 4.",
        ],
        why='The only thing that brings these texts together is "the", which says nothing about the topic.',
    ),
    Value(
        "smashed_vase",
        solution="""
            # Count the grey word "damage" in each list.
            answer = {"word counts": 0, "embeddings": 3}
        """,
        mistakes={
            "the two are swapped. Word counts are on the left.": {"word counts": 3, "embeddings": 0},
            "the lists are too long. Set k to 3.": OneOf(
                *({"word counts": left, "embeddings": right} for left in (0, 1) for right in (4, 5))
            ),
        },
        hints=["Choose the query in the menu, and leave the box for typing empty."],
        why='No stored message has "vase" or "smashed", so word counts have only "my" and "was" to go on.',
    ),
    Function(
        "share_found",
        solution='''
            def share_found(exact, approximate):
                """The share of the rows in `exact` that are also in `approximate`."""
                found = sum(row in approximate for row in exact)
                return found / len(exact)
        ''',
        cases=lambda: [([4, 9, 2, 7], [9, 4, 5]), ([3, 0, 8], [3, 8, 1]), ([5, 1, 6, 2, 0], [1]), ([2], [2])],
        generate=lambda dice: (
            list(dict.fromkeys(dice.integer(0, 12) for _ in range(dice.size))),
            list(dict.fromkeys(dice.integer(0, 12) for _ in range(dice.size))),
        ),
        mistakes={
            "you divided by the rows returned. Divide by the true neighbours.": Edit(
                "len(exact)", "len(approximate)"
            ),
            "this is a count. Divide it by the number of true neighbours.": Edit(" / len(exact)", ""),
            "the lists are compared place by place. A row counts wherever it stands.": Edit(
                "row in approximate for row in exact", "a == b for a, b in zip(exact, approximate)"
            ),
        },
        hints=["`row in approximate` is True if the index found that row.", "`sum` counts True as 1."],
        why="Makers of indexes call this number recall, and publish it together with their speed.",
    ),
    Model(
        "text_pipeline",
        solution="""
            from sklearn.feature_extraction.text import TfidfVectorizer
            from sklearn.neighbors import KNeighborsClassifier
            from sklearn.pipeline import make_pipeline

            from knnlib import datasets

            X, topics = datasets.messages()
            texts = list(X.index)

            words = TfidfVectorizer(stop_words="english")
            model = make_pipeline(words, KNeighborsClassifier(n_neighbors=5, metric="cosine"))
            model.fit(texts, topics)
        """,
        mistakes={
            'the little words are still in. Pass `stop_words="english"`.': Edit('stop_words="english"', ""),
        },
        hints=[
            "`make_pipeline` takes the two steps in order: first the one that turns texts into numbers.",
            "Fit it on the texts themselves, not on `X`.",
        ],
        why='This model takes plain text. Try `model.predict(["where is my package?"])`.',
    ),
    Question(
        "nothing_relevant",
        question="A chat assistant retrieves the 5 passages nearest to each question. You ask about "
        "something that none of its documents mention. What does the search return?",
        options={
            "Nothing": "Only if someone added a limit on the distance. kNN itself always returns k rows.",
            "Five passages that do not answer the question": "There are always nearest rows, however far "
            "away. A limit on the distance can help the program to say that it found nothing.",
            "A new passage, written to fit": "A search only returns stored rows. Writing is the language "
            "model's part.",
        },
        right="b",
    ),
    Question(
        "sharing_a_model",
        question="You fit kNN on the embeddings of private messages, and send the fitted model to another "
        "company. What have you given them?",
        options={
            "Only a formula that sums up the messages": "kNN does not sum up its rows. It keeps them.",
            "Numbers from which nothing can be learnt": "They can embed any guess, and see whether a stored "
            "vector lies close to it.",
            "Every message's vector and label": "A fitted kNN model holds all its training rows. Protect it "
            "as you protect the messages.",
        },
        right="c",
    ),
]
