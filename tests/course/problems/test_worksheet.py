"""Worksheets: the key, against the printed sheet solved with plain Python."""

import re
from types import SimpleNamespace

import pytest

from knnlib import practice
from knnlib.course.problems import TOPICS
from knnlib.course.problems.worksheet import worksheet
from tests.course.problems.on_paper import vote

ON_PAPER = [topic for topic in TOPICS if topic != "choosing-k"]


def sections(page):
    return [
        " ".join(re.sub(r"<svg.*?</svg>|<[^>]+>", " ", part).split()) for part in page.split("<section>")[1:]
    ]


def rows_in(text):
    return [[n, int(x), int(y), c] for n, x, y, c in re.findall(r"\b([A-F]) (\d) (\d) (Red|Blue)", text)]


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_key_solves_the_sheet_and_every_second_vote_has_a_tie(seed):
    sheet, key = map(sections, worksheet(seed).values())
    for number, (asked, answered) in enumerate(zip(sheet, key, strict=True)):
        rows = rows_in(asked)
        distances, order, plain, weighted = vote(SimpleNamespace(task=asked), rows, float)
        assert len(set(distances)) == 6 - number % 2
        for (name, x, y, label), d in zip(rows, distances, strict=True):
            assert f"{name} {x} {y} {label} {d:.2f}" in answered
        assert " ".join(order) in answered
        assert "Red {Red} Blue {Blue} winner {winner}".format(**plain) in answered
        assert "Red {Red:.2f} Blue {Blue:.2f} winner {winner}".format(**weighted) in answered


def test_every_topic_prints_with_its_blanks_empty_on_the_sheet_and_filled_on_the_key():
    sheet, key = worksheet(5, topics=ON_PAPER).values()
    assert len(sections(sheet)) == len(ON_PAPER)
    assert set(re.findall(r'class="blank">(.*?)<', sheet)) == {""}
    assert not re.search(r"\d\.\d", " ".join(sections(sheet)))
    assert 'class="blank"><' not in key and "<td></td>" not in key


def test_a_sheet_is_repeatable_self_contained_and_keeps_its_seed_to_the_key():
    pages = worksheet(918273, problems=3)
    sheet, key = pages.values()
    assert "918273" not in "".join(pages)
    assert pages == worksheet(918273, problems=3) != worksheet(918274, problems=3)
    assert sheet.count("<section>") == key.count("<section>") == 3
    assert "918273" in key and "918273" not in sheet
    assert re.search(r"worksheet \w{8}", sheet)[0] in key
    assert not re.search(r"src=|href=|url\(|<script", sheet + key)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_practice_does_not_give_away_the_sheet(seed):
    on_paper = [rows_in(text) for text in sections(next(iter(worksheet(seed).values())))]
    assert all(practice(seed, ties).table.to_numpy().tolist() not in on_paper for ties in (False, True))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"seed": 1.5}, "whole number"),
        ({"problems": 0}, "from 1 to 100"),
        ({"problems": 10**9}, "from 1 to 100"),
        ({"problems": 1, "topics": ["vote", "scaling"]}, "2 topics need"),
        ({"topics": ["choosing-k"]}, "needs a computer"),
        ({"topics": ["votes"]}, "choose from"),
    ],
)
def test_bad_settings_are_refused(settings, words):
    with pytest.raises(ValueError, match=words):
        worksheet(**{"seed": 1} | settings)
