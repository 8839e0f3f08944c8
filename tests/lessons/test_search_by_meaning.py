import os
import re
import sys
from collections import Counter
from importlib.util import find_spec

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import cosine_distances

from knnlib import datasets, embed, widgets
from knnlib.exercises import solution
from knnlib.lessons.search_by_meaning import embedding
from knnlib.lessons.search_by_meaning.facts import DRAWS, shuffled_topics
from tests.refresh_notebooks import NOTEBOOKS

X, TOPICS = datasets.messages()
QUERIES = pd.concat([datasets.messages(part)[0] for part in ("new", "tricky")])

needs_the_model = pytest.mark.skipif(
    os.environ.get("CI") != "true" and not find_spec("onnxruntime"), reason="needs the extra `embed`"
)


def counted(texts):
    words = [re.findall(r"\w\w+", text.lower()) for text in [*X.index, *texts]]
    table = pd.DataFrame(map(Counter, words)).fillna(0)
    return table.loc[len(X) :, table[: len(X)].any()].to_numpy()


COUNTS = counted(X.index)


def search(query, k):
    """The distances and rows of the neighbours by word counts, then of those by embeddings."""
    for stored, vector in [(COUNTS, counted([query])), (X, QUERIES.loc[[query]])]:
        distances = cosine_distances(vector, stored)[0].round(10)
        rows = distances.argsort(kind="stable")[:k]
        yield distances[rows], rows


def accuracy(vectors, n):
    distances, scores = cosine_distances(vectors).round(10), []
    for seed in range(DRAWS):
        rows = shuffled_topics(TOPICS, seed)
        examples, test = np.sort(rows[:n], axis=None), rows[15:].ravel()
        assert not set(examples) & set(test) and set(Counter(TOPICS[examples]).values()) == {n}
        scores.append(TOPICS[examples[distances[np.ix_(test, examples)].argmin(axis=1)]] == TOPICS[test])
    return np.mean(scores)


def on_topic(query, k, topic):
    return [int(np.sum(TOPICS[rows] == topic)) for _, rows in search(query, k)]


def claims():
    words, meaning = on_topic("my parcel never came", 5, "delivery")
    yield f"word counts find {words} of 5 messages about delivery, and embeddings find {meaning} of 5"
    _, (_, [first]) = search("my parcel never came", 1)
    yield f'"my parcel never came" is "{X.index[first]}"'
    yield f"one example of each topic, embeddings reach {accuracy(X, 1):.0%}"
    yield f"15 examples, word counts reach {accuracy(COUNTS, 15):.0%} and embeddings {accuracy(X, 15):.0%}"
    yield f"Three examples give embeddings only {accuracy(X, 3):.0%}"
    example = [4, 9, 2, 7], [9, 4, 5]
    yield f"share_found{example}` is {solution('share_found')(*example)}"
    yield f"the first {3 * len(set(TOPICS))} hold just three"
    yield f"a full scan measures {len(X)} distances"
    yield "about 90 MB"  # see test_the_download_has_its_stated_size


def test_the_shipped_data():
    assert datasets.VECTORS.stat().st_size < 1_000_000
    assert len(np.load(datasets.VECTORS)) == pd.read_csv(datasets.MESSAGES)["text"].nunique()
    assert set(Counter(TOPICS[:24]).values()) == {3}
    with pytest.raises(ValueError, match=r"French.*Spanish"):
        datasets.messages("French")


def test_the_search_lists_and_states_the_neighbours_of_every_query():
    live = widgets.two_searches(k=8)
    for query in QUERIES.index:
        live.controls["example"].value = query
        (word_distances, by_words), (distances, by_meaning) = search(query, 8)
        by_words = by_words[word_distances < 1]
        assert live.caption == (
            f'Query: "{query}". Messages in both lists of 8: {len(set(by_words) & set(by_meaning))}.\n'
            f'By word counts: "{X.index[by_words[0]]}" ({word_distances[0]:.2f}). '
            f'By embeddings: "{X.index[by_meaning[0]]}" ({distances[0]:.2f}).'
        )
        for ax, rows in zip(live.axes, [by_words, by_meaning], strict=True):
            assert [text.get_text() for text in ax.texts][::2] == list(X.index[rows])


def test_what_the_folded_answer_says_of_the_other_queries():
    assert on_topic("kindly reimburse what I spent", 3, "refund")[1] == 3
    (_, rows), _ = search("kindly reimburse what I spent", 3)
    assert all("what" in text for text in X.index[rows])
    happy, unhappy = (list(search(f"I am {word} with my order", 3))[1][1] for word in ("happy", "not happy"))
    assert set(happy) == set(unhappy)
    assert max(QUERIES.index, key=lambda query: list(search(query, 1))[1][0]) == "how tall is Mount Everest?"
    assert list(solution("smashed_vase").values()) == on_topic("my vase was smashed", 3, "damage")


@pytest.mark.parametrize("n", [1, 4, 15])
def test_few_examples_states_both_accuracies(n):
    expected = f"{8 * n}. Accuracy: {accuracy(COUNTS, n):.0%} by word counts, {accuracy(X, n):.0%} by"
    assert expected in widgets.few_examples(n).caption


def test_without_the_extra_typing_searches_by_words_and_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    embedding._model.cache_clear()
    live = widgets.two_searches("cracked screen")
    assert '"the screen is cracked"' in live.caption and "[embed]" in live.caption
    live.controls["typed"].value = "xyzzy"
    assert "No stored message" in live.caption and not live.axes[0].texts
    live.controls["example"].value = "can I pay by card?"
    assert live.caption.startswith('Query: "can I pay by card?"')


@needs_the_model
def test_the_model_gives_the_shipped_vectors():
    texts = pd.read_csv(datasets.MESSAGES)["text"]
    assert np.allclose(embed(texts), np.load(datasets.VECTORS), atol=1e-4)


@needs_the_model
def test_the_download_has_its_stated_size():
    assert round(os.path.getsize(embedding._file("onnx/model.onnx")) / 1e6) == 90


@needs_the_model
def test_a_typed_sentence_is_embedded_and_stays_text():
    live = widgets.two_searches()
    live.controls["typed"].value = "my spectacles are fractured"
    assert live.axes[1].texts[1].get_text() == "damage"
    live.controls["typed"].value = odd = r"<b>$\frac$ 包裹 📦</b>"
    assert f'"{odd}"' in live.caption and "By embeddings" in live.caption
    live.controls["typed"].value = "parcel " * 300
    assert "shorter texts" in live.caption


@needs_the_model
def test_the_lessons_own_example_runs(capsys):
    cells = nbformat.read(NOTEBOOKS / "16_search_by_meaning.ipynb", as_version=4).cells
    exec(re.search(r"```python\n(.*?)```", "\n".join(cell.source for cell in cells), re.S)[1], {})
    assert capsys.readouterr().out == "buy milk and eggs\n"


@pytest.mark.parametrize("blank", ["", " ", None, np.nan])
def test_what_is_no_text_is_refused(blank):
    with pytest.raises(ValueError, match="must be a text"):
        embed([blank])
