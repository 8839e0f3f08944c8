"""Which columns are features, and which cells are gaps."""

import numpy as np
import pandas as pd
import pytest

from knnlib import read_table

N = 40
RNG = np.random.default_rng(0)
BASE = pd.DataFrame({"size": RNG.normal(5, 1, N).round(2), "kind": ["apple"] * 20 + ["pear"] * 20})
SHUFFLED = RNG.permutation(N)


def with_column(name, values, target="kind", **options):
    return read_table(pd.concat([pd.Series(values, name=name), BASE], axis=1), target, **options)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("", SHUFFLED * 3, "counts up like row numbers"),
        ("Unnamed: 0", SHUFFLED % 20, "counts up like row numbers"),
        ("X", SHUFFLED + 1, "counts up like row numbers"),
        ("customerid", SHUFFLED * 17 // 40, "looks like an identifier"),
        ("phone", 5550000 + SHUFFLED**2, "looks like an identifier"),
        ("tag", 712_345_601 + SHUFFLED**3, "looks like an identifier"),
        (
            "Ticket",
            [f"PC {i}" if i % 4 == 0 else str(1000 + 7 * i) for i in SHUFFLED],
            "looks like an identifier",
        ),
        ("label", [1] * 20 + [2] * 20, "gives the target away"),
        ("sub_kind", np.repeat(list("abcd"), 10), "gives the target away"),
        ("label", np.repeat(list("abcd"), 10), "gives the target away"),
        ("salary", np.r_[[np.nan] * 20, 900 + SHUFFLED[:20] ** 2], "gives the target away"),
        ("fee", np.r_[[0] * 20, 1 + SHUFFLED[:20] ** 2], "gives the target away"),
        ("MRN", 20 * SHUFFLED**3, "looks like an identifier"),
        ("seen", 20240101 + SHUFFLED % 12 * 100, "dates"),
        ("year", range(1980, 2020), None),
        ("age", range(N), None),
        ("hr", np.arange(N) % 12, None),
        ("amount_paid", 10_000 + SHUFFLED**3, None),
        ("humid", SHUFFLED**2, None),
        ("phone", SHUFFLED % 2, None),
        ("member", SHUFFLED % 2 == 0, None),
    ],
)
def test_what_is_a_feature(name, values, reason):
    assert list(with_column(name, values).report.columns.values()) == ([reason] if reason else [])


def test_a_target_in_another_unit_is_no_feature():
    frame = BASE.assign(log_size=np.log(BASE["size"]))
    assert read_table(frame, "size").report.columns == {"log_size": "gives the target away"}


@pytest.mark.parametrize(("slips", "is_feature"), [(2, False), (20, True)])
def test_a_recoded_target_is_seen_through_a_few_slips(slips, is_feature):
    frame = pd.concat([BASE] * 10, ignore_index=True)
    frame["flag"] = (frame.kind == "pear") ^ (frame.index < slips)
    assert ("flag" in read_table(frame, "kind").features) == is_feature


def test_bands_of_the_target_are_no_feature_but_distant_groups_are():
    frame = BASE.assign(mark=SHUFFLED * 2.5, grade=np.where(SHUFFLED < 15, "fail", "pass"))
    assert read_table(frame, "mark").report.columns == {"grade": "gives the target away"}
    assert "follows exactly from 'mark'" in str(read_table(frame, "grade").report)
    assert "grade" in read_table(frame.assign(mark=frame.mark + 500 * (SHUFFLED >= 15)), "mark").features


def test_postcodes_are_categories():
    assert with_column("ZipCode", 98001 + SHUFFLED % 2).categories["ZipCode"] == ["98001", "98002"]


def test_numbered_sections_are_classes():
    assert set(with_column("part", ["2.1", "2.10", "2.2", "2.9"] * 10, "part").y) == {
        "2.1",
        "2.10",
        "2.2",
        "2.9",
    }
    assert with_column("part", ["2.1", "2.5", "2.50", "2.9"] * 10, "part").task == "numbers"


def test_the_parts_of_a_total_are_pointed_out():
    frame = BASE.assign(guests=SHUFFLED**2, members=np.arange(N) ** 2, total=SHUFFLED**2 + np.arange(N) ** 2)
    assert "follows exactly from 'guests', 'members'." in str(read_table(frame).report)


def test_a_column_that_settles_the_target_is_pointed_out():
    assert "follows exactly from 'shelf'" in str(with_column("shelf", np.repeat(list("abcd"), 10)).report)


@pytest.mark.parametrize(
    ("rest", "extreme", "is_gap"),
    [
        (SHUFFLED * 37, -200, True),
        (SHUFFLED - 20, -999, True),
        (SHUFFLED * 2, 9999, True),
        (SHUFFLED % 5, 99, True),
        (SHUFFLED / 9, -32768, True),
        (SHUFFLED * 2, 99, False),
        (SHUFFLED % 4 * 50 + 99, 999, False),
        (SHUFFLED + 500, 0, False),
        (SHUFFLED % 4 * 100, -100, False),
        (SHUFFLED * 2, 5000, False),
    ],
)
def test_a_repeated_extreme_far_from_the_rest_is_a_gap(rest, extreme, is_gap):
    values = np.r_[[extreme] * 3, rest[3:]]
    table = with_column("dose", values)
    assert table.report.gaps == ({"dose": 3} if is_gap else {})
    assert (f"Took {extreme} to mean 'missing'" in str(table.report)) == is_gap
    assert with_column("dose", values, missing=[]).X["dose"].tolist() == values.tolist()


def test_a_code_in_the_target_costs_the_row():
    assert len(with_column("dose", np.r_[-200, -200, SHUFFLED[2:] / 7], "dose").y) == N - 2


@pytest.mark.parametrize("missing", [0, [0.0, "lost"], "0", {"DOSE": 0}])
def test_codes_can_be_named(missing):
    assert with_column("dose", SHUFFLED % 10, missing=missing).report.gaps == {"dose": 4}


@pytest.mark.parametrize("word", ["-", "lost"])
def test_words_among_numbers_are_gaps_and_are_named(word):
    table = with_column("dose", [word] * 8 + list(SHUFFLED[8:] % (4 if word == "-" else 30)))
    assert (table.categories["dose"], table.report.gaps) == (None, {"dose": 8})
    assert f"{word!r} in 'dose'" in str(table.report)


def test_the_report_of_a_messy_table_fits_a_screen():
    messy = {f"c{j}": [f"word {i} {j}" if i < 3 else i * j % 97 / 3 for i in range(N)] for j in range(1, 60)}
    constant = {f"k{j}": 1 for j in range(60)}
    report = str(read_table(pd.concat([pd.DataFrame(messy | constant), BASE], axis=1)).report)
    assert len(report.splitlines()) < 10 and len(report) < 1000
