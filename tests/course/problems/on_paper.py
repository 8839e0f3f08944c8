"""A student with a calculator: each problem solved from its words, table and picture, in plain Python.

Every intermediate result passes through `r`, so that rounding can be tried.
"""

import re
from statistics import mean, pstdev
from xml.etree import ElementTree

from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def numbers(pattern, text):
    return [int(number) for number in re.search(pattern, text).groups()]


def distances(problem, rows, r):
    query = numbers(r"\((\d+), (\d+), (\d+)\)", problem.task)
    gaps = {name: [abs(a - b) for a, b in zip(point, query, strict=True)] for name, *point in rows}
    both = {
        "Manhattan": {name: sum(gap) for name, gap in gaps.items()},
        "Euclidean": {name: r(sum(g * g for g in gap) ** 0.5) for name, gap in gaps.items()},
    }
    return [*(list(d.values()) for d in both.values()), {m: min(d, key=d.get) for m, d in both.items()}]


def vote(problem, rows, r):
    x, y, k = numbers(r"\((\d), (\d)\) with k = (\d)", problem.task)
    measured = [(name, r(((a - x) ** 2 + (b - y) ** 2) ** 0.5), label) for name, a, b, label in rows]
    ranked = sorted(measured, key=lambda row: row[1])
    answers = [[row[1] for row in measured], [row[0] for row in ranked]]
    for worth in (lambda _: 1, lambda d: r(1 / d)):
        tally = {}
        for _, d, label in ranked[:k]:
            tally[label] = tally.get(label, 0) + worth(d)
        answers.append(tally | {"winner": max(tally, key=tally.get)})
    return answers


def scaling(problem, rows, r):
    names, *columns = zip(*rows, strict=True)
    moments = [(r(mean(column)), r(pstdev(column))) for column in columns]

    def standardised(point):
        return [r((value - m) / s) for value, (m, s) in zip(point, moments, strict=True)]

    qx, qy = standardised(numbers(r"(\d+) mm .* (\d+) g", problem.task))
    far = [r(r(r((x - qx) ** 2) + r((y - qy) ** 2)) ** 0.5) for x, y in (standardised(p) for _, *p in rows)]
    return [[s for _, s in moments], [qx, qy], far, names[far.index(min(far))]]


def leave_one_out(problem, rows, r):
    predictions, accuracy = [], {}
    for k in (1, 3):
        predicted = []
        for name, x, _ in rows:
            others = sorted((abs(x - other), label) for own, other, label in rows if own != name)
            assert others[k - 1][0] < others[k][0]
            voters = [label for _, label in others[:k]]
            predicted.append(max(voters, key=voters.count))
        predictions.append(predicted)
        accuracy[f"k={k}"] = r(mean(p == row[2] for p, row in zip(predicted, rows, strict=True)))
    return [*predictions, accuracy]


def regression(problem, rows, r):
    [query] = numbers(r"x = (\d+)", problem.steps[0].question)
    near, far = (sorted((abs(x - at), y) for _, x, y in rows) for at in (query, 100))
    assert near[2][0] < near[3][0] and far[2][0] < far[3][0]
    weighted = sum(r(1 / d) * y for d, y in near[:3]) / sum(r(1 / d) for d, _ in near[:3])
    return [r(mean(y for _, y in near[:3])), r(weighted), r(mean(y for _, y in far[:3]))]


def recall_precision(problem, rows, r):
    alarms = [truth for _, votes, truth in rows if votes >= 3]
    caught, attacks = alarms.count("attack"), [row[2] for row in rows].count("attack")
    counts = {"caught": caught, "missed": attacks - caught, "false alarms": alarms.count("normal")}
    return [counts, r(caught / attacks), r(caught / len(alarms))]


def read_map(panel):
    """Each mark in one drawn map, as (its name, its own class or None, the class of the region under it)."""
    shade = next(part for part in panel if "scale" in part.get("transform", ""))
    scale = float(shade.get("transform")[6:-1])
    runs = [tuple(map(int, run)) for run in re.findall(r"M(\d+) (\d+)H(\d+)", shade.get("d"))]
    for mark in panel.findall("{*}g"):
        x, y = (float(n) / scale for n in mark.get("transform")[10:-1].split())
        shaded = any(left <= x < right and bottom - 1 <= y < bottom for left, bottom, right in runs)
        own = "Red" if mark[0].tag.endswith("circle") else "Blue" if mark[0].get("fill") else None
        yield mark[1].text, own, "Red" if shaded else "Blue"


def decision_map(problem, rows, r):
    maps = {
        p[-1].text[-1]: list(read_map(p)) for p in ElementTree.fromstring(problem.picture).findall("{*}g")
    }
    errors = {name: sum(own not in (None, region) for _, own, region in m) for name, m in maps.items()}
    [islands] = [name for name in maps if errors[name] == 0]
    [flat] = [name for name in maps if len({region for *_, region in maps[name]}) == 1]
    [smooth] = maps.keys() - {islands, flat}
    return [
        [{islands: 1, smooth: 5, flat: 25}[name] for name in "ABC"],
        [region for name, _, region in maps[smooth] if name],
        errors[smooth],
        {"overfits": islands, "underfits": flat},
    ]


def choosing_k(problem, rows, r):
    train, test = (problem.table[problem.table.part == part] for part in ("train", "test"))
    X, y = train.iloc[:, :4].to_numpy(), train.diagnosis.to_numpy(str)
    models = {k: make_pipeline(StandardScaler(), KNeighborsClassifier(k)) for k in (1, 3, 5, 7, 9)}
    scores = {k: cross_val_score(model, X, y, cv=LeaveOneOut()).mean() for k, model in models.items()}
    [best] = [k for k in scores if scores[k] == max(scores.values())]
    final = models[best].fit(X, y).score(test.iloc[:, :4].to_numpy(), test.diagnosis)
    return [[r(m) for m in X.mean(axis=0)], best, r(scores[best]), r(final)]


def solve(topic, problem, r=lambda number: round(number, 2), rows=None):
    """The answer to each step, by its name."""
    answers = globals()[topic.replace("-", "_")](problem, rows or problem.table.to_numpy().tolist(), r)
    return dict(zip((step.name for step in problem.steps), answers, strict=True))
