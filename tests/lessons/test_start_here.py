from knnlib import datasets, widgets
from tests.lessons.counting import answers, answers_by_k, sentences, totals

X, y = datasets.penguins(datasets.BILL)
OUR_PENGUIN = (42.5, 17)


def claims():
    found = answers_by_k(X, y, [OUR_PENGUIN], 25)[:, 0].tolist()
    last = found.count(found[0])
    assert set(found[last:]) == {found[-1]}
    yield f"{found[0]} up to k = {last} and {found[-1]} from k = {last + 1}"
    yield f"the colour of the winner: {found[4]}"
    yield f"the {len(y)} penguins"
    flippers, species = datasets.penguins(["flipper length (mm)", "bill length (mm)"])
    colours = [
        {"Chinstrap": "blue", "Gentoo": "gold"}[answers(flippers, species, [(204, 44)], k)[0]]
        for k in (15, 1)
    ]
    yield "turns from {} to {}".format(*colours)


def test_k_does_not_matter_amid_the_gentoos():
    assert set(answers_by_k(X, y, [(47, 14.5)], 25).flat) == {"Gentoo"}


def test_the_sentence_gives_the_votes_and_the_answer_and_nothing_else():
    for k, sentence in sentences(widgets.simple_explorer(X, y, OUR_PENGUIN), range(1, 26)):
        tally = totals(X, y, OUR_PENGUIN, k)
        votes = ", ".join(f"{count} for {label}" for label, count in tally.items())
        assert sentence.splitlines() == [
            "Query: bill length (mm) 42.5, bill depth (mm) 17.",
            f"Votes: {votes}. The answer is {next(iter(tally))}.",
        ]
