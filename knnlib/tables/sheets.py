"""Files of cells: find the table in a text file or workbook, and write one that spreadsheets open safely."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import charset_normalizer
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from knnlib.tables.columns import MISSING, TWO_WAYS, guard, is_number, key, listing, number, tidy, unguard

MOST_BYTES = 200_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 100_000_000
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|mean|average):?")

Rows = dict[int, list[str]]


@dataclass
class Sheet:
    """Column names and rows of cells by line number, with the lines that hold no data, by reason."""

    names: list[str]
    rows: Rows
    separator: str | None
    notes: list[str]
    skipped: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))


@dataclass
class Cells:
    """A file's rows of text by line number, none left out. A workbook has no `separator`."""

    rows: Rows
    separator: str | None
    note: str


def read_cells(
    path: str | Path, separator: str | None = None, sheet: str | None = None, encoding: str | None = None
) -> Cells:
    """Every row of a file as text, with no guess at a header and nothing taken for a number or a gap."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}. A relative path starts in {Path.cwd()}.")
    _limit(path.stat().st_size, MOST_BYTES, "bytes")
    data = path.read_bytes()
    if data.startswith(b"PK\3\4"):
        rows, note = _workbook_rows(data, sheet)
        return Cells(rows, None, note)
    return Cells(*_text_rows(data, separator, encoding))


def read_sheet(
    path: Path, header: int | None, separator: str | None, sheet: str | None, encoding: str | None
) -> Sheet:
    """The table in a file. Each option that is None is worked out from the file."""
    cells = read_cells(path, separator, sheet, encoding)
    rows, separator, note = cells.rows, cells.separator, cells.note
    filled = {line: row for line, row in rows.items() if any(row)}
    if not filled:
        raise ValueError(f"{path.name} is empty.")
    table = _under_header(filled, header, separator, note)
    end = max(filled)
    table.skipped["blank"] = [line for line in rows if line not in filled and line < end]
    return table


def write_csv(frame: pd.DataFrame, path: str | Path, overwrite: bool = False) -> None:
    """Save a table without its index. Text stays text in a spreadsheet, and `read_table` reads it back."""
    safe = frame.astype(object).map(lambda cell: guard(cell) if isinstance(cell, str) else cell)
    names = [guard(str(name)) for name in frame.columns]
    data = safe.to_csv(header=names, index=False, quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")
    try:
        with Path(path).expanduser().open("wb" if overwrite else "xb") as file:
            file.write(data)
    except FileExistsError:
        raise FileExistsError(f"{path} exists already; choose another name or pass overwrite=True.") from None


def _limit(size: int, most: int, what: str) -> None:
    if size > most:
        limit = f"{most // 10**6} MB" if "bytes" in what else f"{most:,}"
        raise ValueError(f"The file has {size:,} {what}, and the limit is {limit}. Save a part of it.")


def _check_workbook(archive: zipfile.ZipFile) -> None:
    _limit(sum(part.file_size for part in archive.infolist()), MOST_BYTES, "bytes when unpacked")
    for part in archive.infolist():
        # One stray cell far from the table would make the reader fill in all the cells between.
        if corner := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', archive.open(part).read(4096)):
            width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
            _limit(width * int(corner[2]), MOST_CELLS, "cells, counting empty ones")


def _workbook_rows(data: bytes, name: str | None) -> tuple[Rows, str]:
    try:
        _check_workbook(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        names = [each.name for each in book.sheets_metadata if (each.typ, each.visible) == shown]
        if not names or name not in (None, *book.sheet_names):
            raise ValueError(
                f"Pass sheet= one of the workbook's sheets: {listing(map(repr, book.sheet_names))}."
            )
        sheets = map(book.get_sheet_by_name, [name] if name else names)
        sheet = max(sheets, key=lambda each: each.height * each.width)
    except (zipfile.BadZipFile, zlib.error, CalamineError) as error:
        raise ValueError(f"This workbook cannot be read ({error}). Save the table as CSV.") from None
    _limit(sheet.width, MOST_COLUMNS, "columns")
    note = f"Read from sheet {sheet.name!r}."
    if others := [repr(other) for other in names if other != sheet.name]:
        note += f" Not read: {listing(others)}; sheet= chooses."
    first = sheet.start[0] + 1 if sheet.start else 1
    return {line: list(map(_as_text, row)) for line, row in enumerate(sheet.to_python(), first)}, note


def _as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell).strip()
    text = repr(cell).removesuffix(".0")
    return text + "0" if TWO_WAYS.fullmatch(text) else text  # 1.2340 cannot be taken for a thousand and more


def _text_rows(data: bytes, separator: str | None, encoding: str | None) -> tuple[Rows, str, str]:
    # Tables have too little prose for statistics to tell code pages apart, so the sample is next to nothing.
    allowed = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    decoded = charset_normalizer.from_bytes(
        data, cp_isolation=allowed, steps=1, chunk_size=1, threshold=9, preemptive_behaviour=False
    ).best()
    if decoded is None or (text := str(decoded)).count("\0", 0, 400) > 0.1 * len(text[:400]):
        raise ValueError(
            f"This is neither an xlsx workbook nor text in {' or '.join(allowed)}. "
            "Save it as xlsx or CSV, or name its code page, as in encoding='cp1251'."
        )
    start = io.StringIO(text[:200_000], newline=None).readlines()[:200]
    separator = separator or max(SEPARATORS, key=lambda each: _merit(start, each))
    if len(separator) != 1:
        raise ValueError(f"separator={separator!r} must be one character, such as ';'.")
    _limit(max((len(row) for _, row in _split(start, separator, False)), default=0), MOST_COLUMNS, "columns")
    lines = list(io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8"))
    note = f"Read as {decoded.encoding} text, separated by {SEPARATORS.get(separator, repr(separator))}."
    if decoded.encoding == "cp1252":
        note += " If letters look wrong, name the code page, as in encoding='cp1251'."
    return dict(_split(lines, separator, True)), separator, note


def _split(lines: list[str], separator: str, whole: bool) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number and cells. `whole` is False for a trial on the start of a file."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for row in reader:
            if whole and reader.line_num > done + 1:  # a stray quote would swallow the rows after it
                list(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
            yield done + 1, list(map(str.strip, row))
            done = reader.line_num
    except csv.Error as error:
        if whole:
            raise ValueError(f"Line {done + 1} cannot be read ({error}). Is a quote left open?") from None


def _merit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many numbers, and how many rows of one length, a separator brings out."""
    fewest = min(2, len(lines))
    if separator == " ":
        lines = [line for line in lines if not re.search(r"[\t;|]|\D,|,\D", re.sub(r'"[^"]*"', "", line))]
    rows = [row for _, row in _split(lines, separator, False) if len(row) > 1]
    if len(rows) < fewest:
        return 0, 0
    width = _usual_width(rows)
    rows = [row for row in rows if len(row) == width]
    return sum(is_number(cell) for row in rows for cell in row), len(rows)


def _usual_width(rows: list[list[str]]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width] * width, width), default=0)


def _last_filled(row: list[str]) -> int:
    return max((place for place, cell in enumerate(row, 1) if cell), default=0)


def _header_line(rows: Rows, width: int) -> tuple[int, int]:
    """The header's line (0 if there is none), and the first line of data, from the first rows of a file."""
    body = [row for row in rows.values() if len(row) == width]
    seen = [Counter(cell for cell in cells if cell not in MISSING) for cells in zip(*body, strict=True)]
    late = [
        [cell for cell in cells if cell not in MISSING] for cells in zip(*body[len(body) // 2 :], strict=True)
    ]
    numeric = [sum(map(is_number, cells[-21:])) > len(cells[-21:]) / 2 for cells in late]
    repeats = [len(counts) <= counts.total() / 2 + 1 for counts in seen]

    def fit(row: list[str]) -> Iterator[float]:
        """For each telling cell, how far it speaks for a row of data and against a row of names."""
        copies = body.count(row)  # a header may come again, but not often
        for place, cell in enumerate(row[:width]):
            if cell not in MISSING and numeric[place]:
                yield 1 if is_number(cell) else -1
            elif cell not in MISSING and seen[place][cell] > (copies if copies <= 2 + len(body) / 10 else 1):
                yield 1
            elif cell not in MISSING and repeats[place]:
                yield -0.5

    def wide(row: list[str]) -> bool:
        return sum(map(bool, row)) > sum(map(bool, late)) / 2

    first = next((line for line, row in rows.items() if wide(row) and sum(fit(row)) > 0), None)
    above = [line for line in rows if (first is None or line < first) and wide(rows[line])]
    if above:
        lines = above[::-1] if first else above
        best = max(lines, key=lambda line: (len(rows[line]) == width, len(set(rows[line][:width]) - MISSING)))
        return best, best + 1
    first = first or min(rows)
    values = [number(cell) for cell in rows[first] if is_number(cell)]
    steps = {b - a for a, b in pairwise(values)}
    rising = bool(steps) and min(steps) > 0 and all(value.is_integer() for value in values)
    odd = min(fit(rows[first]), default=0) < 0
    if rising and len(steps) == 1 and len(values) > 2 and (odd or values == list(range(width))):
        return first, first + 1  # names such as 0, 1, 2 or 2019, 2020, 2021
    if rising and odd and len(body) > 5:
        raise ValueError(
            f"Line {first} ({listing(rows[first])}) could be column names or data. "
            f"Pass header={first} if it is names, or header=0 if the file has none."
        )
    return 0, first


def _under_header(rows: Rows, header: int | None, separator: str | None, note: str) -> Sheet:
    start = {line: rows[line] for line in [line for line in rows if line >= (header or 0)][:200]}
    usual = _usual_width(list(start.values()))
    _limit(usual, MOST_COLUMNS, "columns")
    if header is None:
        header, first = _header_line(start, usual)
    elif header and header not in rows:
        raise ValueError(f"Line {header} holds nothing. header= is the line of the names, or 0 for none.")
    else:
        header = int(header)
        first = header + 1
    titles = rows[header] if header else []
    names = titles[: _last_filled(titles)]
    notes = [note, f"Column names from line {header}." if header else "No header: columns are numbered."]
    full = min(
        (_last_filled(row) for line, row in start.items() if line >= first and len(row) == usual), default=0
    )
    named_rows = len({row[0] for row in start.values()}) == len(start)
    if len(titles) > 1 and len(titles) + 1 == full and named_rows:  # R gives its row names no title
        names = ["", *names]
        notes.append("The header is one name short, so the first column is taken to have none.")
    elif header and (len(titles) < full or (separator == " " and len(names) > usual)):
        raise ValueError(
            f"Line {header} has {len(names)} names, but the rows have {usual} cells. Put quotes around cells "
            "that contain the separator, or pass separator= or header= (the line of the names, 0 for none)."
        )
    width = max(len(names), usual)
    _limit(width * len(rows), MOST_CELLS, "cells")
    sheet = Sheet(_distinct(names + [""] * (width - len(names)), notes), {}, separator, notes)
    shortest, heading, last = min(len(names) or usual, usual), list(map(key, names)), list(rows)[-3:]
    for line, row in rows.items():
        lead = row[0] or next(filter(None, row))
        if line < first:
            reason = "above the table"
        elif names and key(row[0]) == heading[0] and list(map(key, row[: len(names)])) == heading:
            reason = "repeats the header"
        elif len(row) - row.count("") == 1 < len(names) - 1 and not is_number(lead):
            reason = "only a title or note"
        elif len(row) < shortest or any(row[width:]):
            reason = f"too {'few' if len(row) < shortest else 'many'} cells"
        elif line in last and _TOTAL.fullmatch(lead) and sum(lead in other for other in rows.values()) == 1:
            reason = "a summary row"
        else:
            sheet.rows[line] = row if len(row) == width else (row + [""] * width)[:width]
            continue
        if line != header:
            sheet.skipped[reason].append(line)
    return sheet


def _distinct(titles: list[str], notes: list[str]) -> list[str]:
    """A name of its own for every column."""
    names: dict[str, None] = {}
    for place, title in enumerate(titles, 1):
        name = unguard(tidy(title)) or f"column {place}"
        while name in names:
            name += f" ({place})"
            notes.append(f"Column {place} repeats a name, and is called {name!r}.")
        names[name] = None
    return list(names)
