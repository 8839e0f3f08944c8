"""Search and classify short texts, by their words and by their meaning."""

from functools import lru_cache

import ipywidgets
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from knnlib import datasets, plots
from knnlib.lessons.search_by_meaning.embedding import embed
from knnlib.lessons.search_by_meaning.facts import MOST_EXAMPLES, recalls, word_counts
from knnlib.neighbors import nearest
from knnlib.widgets.controls import menu, slider
from knnlib.widgets.live import Frame, Live

MOST_RESULTS = 8
LOOKS = {
    "word counts": {"color": plots.GOLD, "marker": "s"},
    "embeddings": {"color": plots.GREEN, "marker": "o"},
}


def _results(ax: Axes, texts: ArrayLike, topics: NDArray, distances: NDArray, colour: str) -> None:
    """A list of messages, each above a bar as long as its distance."""
    for place, (text, topic, distance) in enumerate(zip(np.asarray(texts), topics, distances, strict=True)):
        ax.text(0, place - 0.05, text, va="center")
        ax.text(1.05, place - 0.05, topic, va="center", ha="right", color=plots.GREY, size=10)
        plots.line(ax, [0, distance], [place + 0.33] * 2, color=colour, lw=5, solid_capstyle="butt")


def two_searches(query: str = "my parcel never came", k: int = 5) -> Live:
    """The stored messages nearest to a query, by word counts and by embeddings.

    A query that is not in the menu needs the optional extra `embed` for the second search.
    """
    stored, topics = datasets.messages()
    texts, counts = stored.index.to_numpy(), word_counts(stored.index)
    ready = pd.concat([datasets.messages(part)[0] for part in ("new", "tricky")])

    @lru_cache(maxsize=100)
    def embedded(text: str) -> NDArray:
        return (ready.loc[[text]] if text in ready.index else embed(text)).to_numpy()

    def stage(figure: Figure) -> Frame:
        panels = figure.subplots(1, 2, gridspec_kw={"wspace": 0.08})
        for ax, way in zip(panels, LOOKS, strict=True):
            ax.set(xlim=(0, 1.05), ylim=(MOST_RESULTS - 0.4, -0.5), yticks=[], xlabel="cosine distance")
            ax.set_title(f"Nearest by {way}")
            ax.spines["left"].set_visible(False)

        def searched(example: str, typed: str) -> Frame:
            text, problem = typed.strip() or example, ""
            found = [nearest(counts, word_counts([text]), k=MOST_RESULTS, metric="cosine")]
            try:
                found.append(nearest(stored, embedded(text), k=MOST_RESULTS, metric="cosine"))
            except (ImportError, OSError, ValueError) as error:
                problem = str(error)

            def frame(k: int) -> str:
                shown, sentences = [], []
                for ax, way, ([distances], [rows]) in zip(panels, LOOKS, found, strict=False):
                    # At distance 1 no word is shared, and the order is only that of the rows.
                    rows = rows[~np.isclose(distances, 1)][:k] if way == "word counts" else rows[:k]
                    _results(ax, texts[rows], topics[rows], distances[: len(rows)], LOOKS[way]["color"])
                    shown.append(set(rows))
                    sentences.append(
                        f'By {way}: "{texts[rows[0]]}" ({distances[0]:.2f}).'
                        if len(rows)
                        else "No stored message has any of these words."
                    )
                if problem:
                    return f"{sentences[0]}\n{problem}"
                both = len(shown[0] & shown[1])
                return f'Query: "{text}". Messages in both lists of {k}: {both}.\n{" ".join(sentences)}'

            return frame

        return searched

    known = query in ready.index
    example = menu("query", query if known else ready.index[0], ready.index)
    typed = ipywidgets.Text(
        "" if known else query,
        description="or type",
        placeholder="a sentence, then Enter",
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "270px"},
    )
    controls = {"k": slider("k", k, 1, MOST_RESULTS, width=180), "example": example, "typed": typed}
    live = Live(stage, controls, (860, 380))
    example.observe(lambda _change: setattr(typed, "value", ""), "value")
    return live


def few_examples(examples: int = 1) -> Live:
    """How often the nearest labelled message has the right topic, given a few examples of each topic."""
    topics = np.unique(datasets.messages()[1])
    percent = {way: 100 * recalls(way) for way in LOOKS}

    def stage(figure: Figure) -> Frame:
        overall, by_topic = figure.subplots(1, 2)
        for way, look in LOOKS.items():
            overall.plot(range(1, MOST_EXAMPLES + 1), percent[way].mean(axis=1), label=way, ms=5, **look)
        overall.axhline(100 / len(topics), color=plots.GREY, ls=":", label="guessing")
        overall.set(xlabel="labelled examples of each topic", ylabel="test accuracy (%)", ylim=(0, 100))
        overall.set(title="All topics, k = 1", xticks=[1, 5, 10, 15])
        figure.legend(loc="outside lower center", ncols=3)
        places = np.arange(len(topics))
        by_topic.set(xlim=(0, 103), ylim=(len(topics) - 0.5, -0.5), xlabel="recall (%)", title="Each topic")
        by_topic.set_yticks(places, topics)
        by_topic.grid(axis="y", color="#e6e6e6")

        def frame(examples: int) -> str:
            plots.cursor(overall, examples)
            for way, look in LOOKS.items():
                plots.line(by_topic, percent[way][examples - 1], places, ls="", ms=9, **look)
            words, meaning = (percent[way][examples - 1].mean() for way in LOOKS)
            return (
                f"Labelled messages: {examples * len(topics)}. "
                f"Accuracy: {words:.0f}% by word counts, {meaning:.0f}% by embeddings."
            )

        return frame

    return Live(stage, {"examples": slider("examples", examples, 1, MOST_EXAMPLES)}, (860, 360))
