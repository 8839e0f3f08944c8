"""The one question that the instructor marks. It is the same for all, so that answers can be compared."""

CELLS = ("question-written", "answer-written")
LONGEST = 10_000  # characters
HEADING = "## In your own words"
RUBRIC = [
    "Says why k = 1 scores 100% on its training rows: each row is its own nearest neighbour.",
    "Chooses k = 9 by leave-one-out, and describes k = 1 as overfitting or k = 151 as underfitting.",
    "Sets 88% against the 80% of always saying “healthy”, or asks for recall or for untouched test rows.",
]
QUESTION = f"""{HEADING}

A colleague tries kNN on 200 patients, of whom 80% are healthy. The figures are invented.

| k | accuracy on the training rows | leave-one-out accuracy |
| --: | --: | --: |
| 1 | 100% | 82% |
| 9 | 91% | 88% |
| 151 | 80% | 80% |

They want to use k = 1, “because it makes no mistakes”. Reply in three to five sentences. You get one point \
for explaining the 100%, one for choosing a k with reasons, and one for judging how good that model really is.
"""
PLACEHOLDER = "*Double-click here, and write your answer.*"
SOLUTION = "One point for each:\n\n" + "\n".join(f"- {line}" for line in RUBRIC)


def written_answer(cells: list[tuple[str, str]]) -> str | None:
    """What was added from the question onwards, in cells of (id, text). None if its cells are gone."""
    for place, (name, text) in enumerate(cells):
        if name in CELLS or text.startswith(HEADING):
            ours = set(QUESTION.splitlines()) - {""}
            lines = [line for _, later in cells[place:] for line in later.splitlines() if line not in ours]
            answer = "\n".join(lines).replace(PLACEHOLDER, "").strip()
            return answer if len(answer) <= LONGEST else f"{answer[:LONGEST]} [The rest is in the notebook.]"
    return None
