"""Exercises: weighting the vote."""

from knnlib import KNNClassifier, datasets
from knnlib.exercises import Edit, Function, OneOf, Question, Value

VOTE_WEIGHTS = '''
    def vote_weights(distances):
        """A list of the weights 1/d. If any distances are 0, those weigh 1 and all others 0."""
        if 0 in distances:
            return [1 if d == 0 else 0 for d in distances]
        return [1 / d for d in distances]
'''


def _six_points_say(place: list[float], weights: str) -> str:
    return KNNClassifier(k=5, weights=weights).fit(*datasets.six_points()).predict([place])[0]


EXERCISES = [
    Value(
        "weighted_tally_by_hand",
        solution="""
            red, blue = [0.5, 4], [2, 2.5, 5]
            answer = {"Red": sum(1 / d for d in red), "Blue": sum(1 / d for d in blue)}
        """,
        mistakes={
            "weights of d instead of 1/d, so the farthest neighbours count the most.": Edit("1 / d", "d"),
            "you counted the neighbours. Each one is worth 1/d, not 1.": Edit("1 / d", "1"),
            "weights of 1/d². Divide by the distance itself.": Edit("1 / d", "1 / d**2"),
            "you added the distances, then took 1 over the total. Take 1/d first, then add.": Edit(
                "sum(1 / d", "1 / sum(d"
            ),
            "you averaged each class's weights. Add them: a further neighbour never weakens its class.": {
                "Red": 2.25 / 2,
                "Blue": 1.1 / 3,
            },
            "these are shares of the total weight. Give the totals themselves.": {
                "Red": 2.25 / 3.35,
                "Blue": 1.1 / 3.35,
            },
            "1 / 0.5 is 2. A neighbour nearer than 1 weighs more than 1.": Edit("0.5", "2"),
        },
        hints=[
            "Turn each distance into a weight, 1 divided by the distance.",
            "Add the two Red weights. Then add the three Blue ones.",
        ],
        why="Blue has more neighbours, but the nearest Red one outweighs all three of them.",
    ),
    Value(
        "weights_favour_blue",
        solution="""
            # One of many places: close to the Blue point C, with E left out of the five.
            answer = (6.5, 3)
        """,
        accept=lambda place: [_six_points_say(place, w) for w in ("uniform", "distance")] == ["Red", "Blue"],
        otherwise=lambda place: (
            f"At ({place[0]:g}, {place[1]:g}), the plain vote says {_six_points_say(place, 'uniform')} and "
            f"the weighted vote {_six_points_say(place, 'distance')}. You need Red, then Blue."
        ),
        mistakes={
            "there it is the other way round: the plain vote says Blue and the weighted one Red.": (4, 4),
        },
        hints=[
            "At k = 5 only the farthest point has no vote. For Red to win the plain vote, it must be Blue.",
            "Stay far from E, and move in close to another Blue point.",
        ],
        why="One very near neighbour can outweigh three farther ones, whichever class it belongs to.",
    ),
    Function(
        "vote_weights",
        solution=VOTE_WEIGHTS,
        cases=lambda: [
            ([0.5, 4.0],),
            ([3.0, 1.5, 0.8],),
            ([0.001, 7.0],),
            ([0.0, 2.0],),
            ([0.25, 0.0, 3.0, 0.0],),
        ],
        generate=lambda dice: (dice.distances(dice.size, zero=True),),
        mistakes={
            "weights of d instead of 1/d, so the farthest neighbour counts the most.": OneOf(
                Edit("1 / d", "d"), lambda distances: distances
            ),
            "dividing by zero. Look for a distance of 0 before you divide.": Edit("0 in distances", "False"),
            "an exact match weighs 1, but the others keep their weights and could outvote it. "
            "Give them 0.": Edit("else 0", "else 1 / d"),
            "an exact match gets no weight, although it is the best evidence there is.": OneOf(
                Edit("1 if d == 0 else 0", "0 if d == 0 else 1 / d"),
                lambda distances: [1 / d for d in distances if d],
            ),
            "only the first distance is tested for 0. An exact match may stand anywhere in the list.": Edit(
                "0 in distances", "distances[0] == 0"
            ),
            "only the first exact match gets a weight. They all weigh 1.": Edit(
                "1 if d == 0 else 0 for d in distances",
                "i == distances.index(0) for i in range(len(distances))",
            ),
            "weights of 1/d². Divide by the distance itself.": Edit("1 / d", "1 / d**2"),
            "`//` rounds down to a whole number. Divide with `/`.": Edit("1 / d", "1 // d"),
            "the weights are scaled to add up to 1. Leave them as 1/d.": Edit(
                "1 / d for", "1 / d / sum(1 / e for e in distances) for"
            ),
        },
        hints=[
            "There are two cases, and they concern the whole list: some distance is 0, or none is.",
            "`0 in distances` tells you which. Return a different list in each case.",
        ],
        why="As d shrinks towards 0, its weight 1/d grows far beyond all the others. So at 0, "
        "they do not count at all.",
    ),
    Function(
        "weighted_shares",
        solution='''
            def weighted_shares(labels, distances):
                """A dict of each class's share of the total weight 1/d. No distance is 0."""
                tally = {}
                for label, d in zip(labels, distances):
                    tally[label] = tally.get(label, 0) + 1 / d
                total = sum(tally.values())
                return {label: weight / total for label, weight in tally.items()}
        ''',
        cases=lambda: [
            (["Red", "Blue", "Blue"], [1.0, 2.0, 4.0]),
            (["Gold", "Red", "Gold", "Blue"], [0.5, 1.5, 2.0, 5.0]),
            (["Adelie", "Gentoo", "Adelie", "Gentoo", "Gentoo"], [3.0, 0.4, 1.2, 2.5, 6.0]),
            (["Blue"], [3.0]),
        ],
        generate=lambda dice: (dice.labels(dice.size), dice.distances(dice.size)),
        mistakes={
            "these are the totals. Divide each by the weight of all the neighbours together.": Edit(
                "weight / total", "weight"
            ),
            "weights of d instead of 1/d, so the farthest neighbours count the most.": Edit("1 / d", "d"),
            "each neighbour counts 1. Weigh it by 1/d.": Edit("1 / d", "1"),
            "you divided by the number of neighbours. Divide by their total weight.": Edit(
                "sum(tally.values())", "len(labels)"
            ),
            "you divided by the total distance. Divide by the total weight.": Edit(
                "tally.values()", "distances"
            ),
            "each neighbour overwrites its class's weight. Add to what is there.": OneOf(
                Edit("tally.get(label, 0) + ", ""),
                lambda labels, distances: {
                    label: 1 / d / sum(1 / e for e in distances)
                    for label, d in zip(labels, distances, strict=True)
                },
            ),
            "the total changes while you divide. Work it out once, before the loop.": Edit(
                "return {label: weight / total for label, weight in tally.items()}",
                "for label in tally:\n        tally[label] /= sum(tally.values())\n    return tally",
            ),
            "these are percentages. The shares should add up to 1.": Edit(
                "weight / total", "100 * weight / total"
            ),
        },
        hints=[
            "Start with the weighted tally: a dict from each class to the sum of its neighbours' 1/d. "
            "`tally.get(label, 0)` gives a class's total so far, or 0 if it is new.",
            "`sum(tally.values())` is the weight of all the neighbours. Divide each class's weight by it.",
        ],
        why="The shares add up to 1 and serve as rough probabilities. `predict_proba` returns these numbers.",
    ),
    Question(
        "weighting_changes_what",
        question="You switch from the plain vote to weights of 1/d and keep the same k. What changes?",
        options={
            "Which points are the neighbours": "The neighbours are chosen by distance before any weight is "
            "worked out. The same k points vote.",
            "The nearest neighbour now always wins": "One Red at distance 1 weighs 1. Two Blues "
            "at 1.25 weigh "
            "0.8 each, and beat it.",
            "How much each neighbour's vote counts": "The same k points vote, but the nearer ones count for "
            "more. That may or may not change the winner.",
            "Points beyond the k nearest get a small vote too": "They still get none. Weights are given to "
            "the k nearest only.",
        },
        right="c",
    ),
    Question(
        "weighting_and_units",
        question="You convert every feature from metres to centimetres, so every distance is 100 times as "
        "large. What happens to a vote weighted by 1/d?",
        options={
            "The winner stays the same": "Every weight is divided by 100, and so is every class's total. "
            "The shares do not move.",
            "It turns into the plain vote, as all the weights are now tiny": "They are tiny, "
            "but their ratios "
            "are as before: 1/100 is still twice 1/200.",
            "The nearest neighbour gains influence": "The gaps between the distances grow, but a share "
            "depends on their ratios, and those are unchanged.",
        },
        right="a",
    ),
]
