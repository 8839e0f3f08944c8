"""Rows to be predicted, read as the table that was studied was read."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from knnlib.tables.columns import Column, column_named, label_key
from knnlib.tables.files import TRIAL_ROWS
from knnlib.tables.layout import Sheet, Skip
from knnlib.tables.source import Source, read_sheet, source_of
from knnlib.tables.spelling import as_text, key, number, split_unit, unguard
from knnlib.tables.table import Table
from knnlib.tables.wording import Advice, listing, quoted

GOOD_FIT = 0.7  # the share of cells that must be like the first file's, if a file has no names to go by


def read_second(table: Table, path: str | Path | pd.DataFrame, **options: Any) -> Source:
    """Another file, with the first one's options where it has none of its own."""
    first = table.source
    inherited = {name: first.options.get(name) for name in ("separator", "encoding")}
    options = inherited | {"header": None if first.has_header else 0} | options
    decimal, missing = options.pop("decimal", None), options.pop("missing", first.options.get("missing"))
    sheet = read_sheet(path, expected=table.features, **options)
    if not any(sheet.titles) and sheet.rows:
        sheet.titles = _names_by_fit(table, sheet)
    return _read_like(table, sheet, decimal, missing)


def read_typed(table: Table, row: dict[str, Any]) -> Source:
    """One row, given by name as numbers or text. None or an empty text is a gap."""
    cells = {str(name): "" if pd.isna(value) else as_text(value) for name, value in row.items()}
    sheet = Sheet(list(cells), {1: list(cells.values())}, [], separator=",")
    source = _read_like(table, sheet, None, table.source.options.get("missing"))
    for name, categories in table.categories.items():
        if categories is None and (words := source.columns[column_named(name, source.columns)].words()):
            raise ValueError(f"{listing(map(quoted, words))} in {name!r} is not a number.")
    return source


def features_of(table: Table, source: Source) -> tuple[pd.DataFrame, NDArray]:
    """The table's features from the columns of the same names, and what is amiss in each row, if anything."""
    X, problems = {}, np.full(len(source.lines), "", dtype=object)
    for name, categories in table.categories.items():
        column = source.columns[column_named(name, source.columns)]
        if categories is None:
            _check_units(table.source.columns[name], column)
            X[name] = pd.Series(column.numbers)
        else:
            known = {label_key(category, table.exact_labels): category for category in categories}
            labels = column.labels(table.exact_labels)[0]
            spelt = {each: known.get(label_key(each, table.exact_labels), each) for each in labels.categories}
            X[name] = pd.Series(labels, dtype=object).map(spelt).astype(object)
            for label in set(spelt.values()) - set(categories):
                problems[X[name] == label] += f"{quoted(label)} in {name!r} is a new category; "
        problems[X[name].isna()] += f"no value in {name!r}, so filled in; "
    return pd.DataFrame(X), np.array([text.removesuffix("; ") for text in problems], dtype=object)


def as_written(source: Source) -> pd.DataFrame:
    """A file's cells by line, broken rows too. A column holds numbers only if they save as they were read."""
    ignored = (Skip.BLANK, Skip.ABOVE, Skip.HEADER)
    broken = {
        line: dict(zip(source.titles, row, strict=False))
        for line, (reason, row) in source.skipped.items()
        if reason not in ignored
    }
    columns = {
        name: _typed(column.cells.tolist() + [row.get(name, "") for row in broken.values()])
        for name, column in source.columns.items()
    }
    return pd.DataFrame(columns, [*source.lines, *broken], dtype=object).sort_index()


def _typed(cells: list[str]) -> list:
    texts = set(cells) - {""}
    values: dict[str, Any] = {
        text: int(text) if re.fullmatch(r"-?\d{1,18}", text) else number(text) for text in texts
    }
    if any(str(value) != text or text == "nan" for text, value in values.items()):
        values = {text: unguard(text) for text in texts}
    return [values.get(cell) for cell in cells]


def _read_like(table: Table, sheet: Sheet, decimal: str | None, missing: Any) -> Source:
    first = table.source
    if isinstance(missing, dict):  # it may name the target, which new rows need not have
        missing = {name: codes for name, codes in missing.items() if key(str(name)) in map(key, sheet.titles)}
    source = source_of(sheet, decimal, missing, usual_decimal=first.decimal)
    if absent := [name for name in table.features if key(name) not in map(key, source.columns)]:
        fact = f"The new data has no column {listing(map(quoted, absent))}, which the study needs."
        in_code = "Add it, with None or an empty cell if unknown, or run a study with other features=."
        raise ValueError(
            Advice(fact, in_code, "Add it, even if empty, or untick it and run the study again.")
        )
    if missing is None:
        known = {code for column in first.columns.values() for code in column.codes}
        for name in table.features:
            old, new = first.columns[name], source.columns[column_named(name, source.columns)]
            new.blank(code for code in known.union(new.suspect_codes()) if old.numeric and old.is_code(code))
    return source


def _check_units(old: Column, new: Column) -> None:
    units = {old.unit, new.unit}
    if len(units - {""}) > 1:
        raise ValueError(f"{old.name!r} comes in {' and '.join(sorted(units))}. Use one unit throughout.")
    if units == {"%", ""} and not np.isnan(new.values).all():
        shares, plain = (np.abs(each.values) for each in ((old, new) if old.unit else (new, old)))
        if np.nanmedian(plain) > max(1, 2 * np.nanmax(shares)):
            raise ValueError(
                f"{old.name!r} has a % sign in one place only, and 25% is 0.25. Write both alike."
            )


def _names_by_fit(table: Table, sheet: Sheet) -> list[str]:
    """Names for a file without a header: the first file's, less those that it most likely lacks."""
    names, rows = list(table.source.columns), list(sheet.rows.values())[:TRIAL_ROWS]
    columns = [[cell.strip() for cell in column] for column in zip(*rows, strict=True)]
    while len(columns) > len(table.features) and not any(columns[-1]):  # separators at the ends of the lines
        columns.pop()
    unused, target = set(table.report.columns), {table.target}
    lacking = [set(), target, unused, unused | target, {names[0]}, {names[0]} | target]
    layouts = [[name for name in names if name not in absent] for absent in lacking]
    layouts = [layout for layout in layouts if len(layout) == len(columns)]

    def fit(layout: list[str]) -> float:
        pairs = [(name, cells) for name, cells in zip(layout, columns, strict=True) if name not in unused]
        return float(np.mean([_share_alike(table.source.columns[name], cells) for name, cells in pairs] or 0))

    best = max(layouts, key=fit, default=None)
    if best is None or fit(best) < GOOD_FIT:
        raise ValueError(
            f"This file has no header, and its {len(columns)} columns do not line up with the first file's "
            f"{len(names)}. Give it the same columns in the same order; only the target may be left out."
        )
    if absent := [name for name in table.features if name not in best]:
        raise ValueError(f"This file has no header, and it seems to lack {absent[0]!r}, which is a feature.")
    sheet.notes.append(f"Its columns are taken to be {listing(map(quoted, best))}.")
    return best + [""] * (len(sheet.titles) - len(best))


def _share_alike(old: Column, cells: list[str]) -> float:
    """The share of the cells that a column of the first file could have held."""
    known, filled = set(map(key, old.texts)), [cell for cell in cells if cell not in old.gaps]
    alike = np.array([key(cell) in known for cell in filled], dtype=bool)
    if old.numeric and not np.isnan(old.values).all():
        values = np.array([number(split_unit(cell)[0], old.decimal) for cell in filled])
        values /= 100 if old.unit == "%" else 1
        low, high = np.nanmin(old.values), np.nanmax(old.values)
        alike |= np.abs(values - (low + high) / 2) <= 0.6 * (high - low)  # the old range, and a little more
    return float(alike.mean()) if filled else 1
