"""A file as rows of text, and a table as a file that spreadsheets open safely."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import chardet
import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from knnlib.files import write_atomically
from knnlib.tables.spelling import as_text, guard, is_number
from knnlib.tables.wording import Advice, listing

MOST_BYTES = 200_000_000
MOST_COLUMNS = 5_000
MOST_CELLS = 100_000_000
TRIAL_ROWS = 200  # The separator and the header are judged on the start of a file.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
# Tables hold little prose, so the detector is right far more often when it has few encodings to choose from.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp1253", "cp932", "gb18030", "cp949"]
_ZIP, _OLD_OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_SAVE_AS = "Save the table as CSV or xlsx."

Rows = dict[int, list[str]]


@dataclass
class Cells:
    """A file's rows of text by line number, none left out. A workbook has no `separator`.

    An ARFF file also declares its columns: `declared` says for each name whether it holds categories.
    """

    rows: Rows
    separator: str | None
    note: str
    declared: dict[str, bool] = field(default_factory=dict)


def read_cells(
    path: str | Path, separator: str | None = None, sheet: str | None = None, encoding: str | None = None
) -> Cells:
    """Every row of a file as text, with no guess at a header and nothing taken for a number or a gap."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}. A relative path starts in {Path.cwd()}.")
    check_size(path.stat().st_size, MOST_BYTES, "bytes")
    data = path.read_bytes()
    if data.startswith((_ZIP, _OLD_OFFICE)):
        return _workbook_cells(data, sheet)
    encoding = encoding or _detected_encoding(data)
    lines = _decoded_lines(data, encoding)
    start = "".join(lines[:TRIAL_ROWS]).lstrip()
    if re.match(r'(?i)<(!doctype|html|\?xml)|\[?\s*\{\s*"', start):
        raise ValueError(f"This is {'HTML or XML' if start[0] == '<' else 'JSON'}, not a table. {_SAVE_AS}")
    uncommented = (line for line in lines if line.strip() and not line.lstrip().startswith("%"))
    if any(line.lower().startswith("@relation") for line in islice(uncommented, TRIAL_ROWS)):
        return _arff_cells(lines)
    separator = separator or max(SEPARATORS, key=lambda each: _merit(lines[:TRIAL_ROWS], each))
    if len(separator) != 1:
        raise ValueError(f"separator={separator!r} must be one character, such as ';'.")
    trial = _split(lines[:TRIAL_ROWS], separator, trial=True)
    check_size(max((len(row) for _, row in trial), default=0), MOST_COLUMNS, "columns")
    note = f"Read as text, separated by {SEPARATORS.get(separator, repr(separator))}."
    if not data.isascii() and not encoding.lower().startswith("utf"):
        fact = f"{note} The encoding is {encoding}. If letters look wrong,"
        note = Advice(fact, "name another, as in encoding='cp1250'.", "type another, such as cp1250.")
    return Cells(dict(_split(lines, separator)), separator, note)


def write_csv(frame: pd.DataFrame, path: str | Path, overwrite: bool = False) -> None:
    """Save a table without its index. Text that a spreadsheet would run gets an apostrophe in front."""
    path = Path(path).expanduser()
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise ValueError(
            f"{path.name} would not be a workbook. Call it {path.stem}.csv; spreadsheets open that."
        )
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent}.")
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists already; choose another name or pass overwrite=True.")
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    for row in (map(str, frame.columns), *rows):
        writer.writerow([guard(cell) if isinstance(cell, str) else cell for cell in row])
    write_atomically(path, text.getvalue().encode("utf-8-sig"))


def check_size(size: int, most: int, what: str) -> None:
    """Refuse a table that is past one of the limits."""
    if size > most:
        limit = f"{most // 10**6} MB" if most == MOST_BYTES else f"{most:,}"
        raise ValueError(f"The file has {size:,} {what}, and the limit is {limit}. Save a part of it.")


def usual_width(rows: Iterable[list[str]]) -> int:
    """The length of the rows that hold most of the cells."""
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width] * width, width), default=0)


def _detected_encoding(data: bytes) -> str:
    # The first bytes show the kind of file. After them, lines of plain ASCII would drown the few clues.
    telling = data[:16] + re.sub(rb"\n[^\n\x80-\xff]*(?=\n|\Z)", b"", data[16:])
    found = chardet.detect(telling, max_bytes=MOST_BYTES, include_encodings=ENCODINGS, prefer_superset=False)
    if found["encoding"]:
        return found["encoding"]
    kind, _, form = (found["mime_type"] or "").partition("/")
    if form not in ("", "octet-stream"):
        what = "picture" if kind == "image" else "file"
        raise ValueError(f"This is a {form.upper()} {what}, not a table. {_SAVE_AS}")
    fact = f"This is neither a workbook nor text in a known encoding. {_SAVE_AS} Or name its encoding,"
    raise ValueError(Advice(fact, "as in encoding='utf-16-le'.", "such as utf-16-le."))


def _decoded_lines(data: bytes, encoding: str) -> list[str]:
    try:
        text = data.decode(encoding)
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Common ones are utf-8 and cp1252.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"Line {line} is not text in {encoding}. Name another encoding.") from None
    # StringIO would hold four bytes for every letter.
    return list(io.TextIOWrapper(io.BytesIO(text.removeprefix("\ufeff").encode()), "utf-8"))


def _split(
    lines: list[str], separator: str, trial: bool = False, quote: str = '"'
) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line number and cells. A trial stops quietly at what it cannot read."""
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    # Spaces at the start of a cell are kept, unless they would hide its opening quote.
    padded = separator == " " or any(
        f" {quote}" in line and re.search(f"(^|{re.escape(separator)}) +{quote}", line) for line in lines
    )
    reader, done = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=padded), 0
    try:
        for row in reader:
            if not trial and reader.line_num > done + 1:  # a stray quote would swallow the rows after it
                list(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
            yield done + 1, row
            done = reader.line_num
    except csv.Error as error:
        if not trial:
            raise ValueError(f"Line {done + 1} cannot be read ({error}). Is a quote left open?") from None


def _merit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many numbers, and how many rows of one length, a separator brings out."""
    fewest = min(2, len(lines))
    if separator == " ":
        lines = list(filter(_could_be_spaced, lines))
    rows = [row for _, row in _split(lines, separator, trial=True) if len(row) > 1]
    if len(rows) < fewest:
        return 0, 0
    width = usual_width(rows)
    rows = [row for row in rows if len(row) == width]
    return sum(is_number(cell.strip()) for row in rows for cell in row[:TRIAL_ROWS]), len(rows)


def _could_be_spaced(line: str) -> bool:
    """Whether a line has no other separator. A tab does not count after a run of numbers and spaces."""
    bare = re.sub(r'"[^"]*"', "", line)
    if re.match(r" *([-\d.?]+ +){3}", bare):
        bare = bare.replace("\t", " ")
    return not re.search(r"[\t;|]|\D,|,\D", bare)


def _arff_cells(lines: list[str]) -> Cells:
    """Weka's format: a line that declares each column, then rows with commas. Comments start with %."""
    declared, data, in_data = {}, [], False
    for line in map(str.strip, lines):
        if column := re.match(r"""(?i)@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\{?)""", line):
            declared[column[1].strip("'\"")] = bool(column[2])
        elif line.startswith("{"):
            raise ValueError(f"This is a sparse ARFF file, which lists only some of its cells. {_SAVE_AS}")
        data.append(line + "\n" if in_data and not line.startswith("%") else "\n")
        in_data |= line.lower().startswith("@data")
    rows = _split(data, ",", quote=max("'\"", key="".join(data).count))
    return Cells({line: row for line, row in rows if row}, ",", "Read as ARFF.", declared)


def _check_archive(archive: zipfile.ZipFile) -> None:
    check_size(sum(part.file_size for part in archive.infolist()), MOST_BYTES, "bytes when unpacked")
    names = archive.namelist()
    if "word/document.xml" in names:
        raise ValueError(f"This is a Word document, not a table. {_SAVE_AS}")
    if not any(name.startswith("xl/") or name == "content.xml" for name in names):
        raise ValueError(f"This is a zip archive that holds {listing(names, 4)}. Unpack it first.")
    for part in archive.infolist():
        # One stray cell far from the table would make the reader fill in all the cells between.
        if corner := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', archive.open(part).read(4096)):
            width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
            check_size(width * int(corner[2]), MOST_CELLS, "cells, counting empty ones")


def _workbook_cells(data: bytes, name: str | None) -> Cells:
    try:
        if data.startswith(_ZIP):
            _check_archive(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        names = [each.name for each in book.sheets_metadata if (each.typ, each.visible) == shown]
        if not names or name not in (None, *book.sheet_names):
            fact = f"The workbook's sheets are {listing(map(repr, book.sheet_names))}."
            raise ValueError(Advice(fact, "Pass one as sheet=.", "Type one under 'sheet'."))
        sheets = (
            book.get_sheet_by_name(each, load_merged_cells=False) for each in ([name] if name else names)
        )
        sheet = max(sheets, key=lambda each: each.height * each.width)
    except (zipfile.BadZipFile, zlib.error, CalamineError) as error:
        raise ValueError(f"This workbook cannot be read ({error}). Save the table as CSV.") from None
    check_size(sheet.width, MOST_COLUMNS, "columns")
    note = f"Read from sheet {sheet.name!r}."
    if others := [repr(other) for other in names if other != sheet.name]:
        note = Advice(f"{note} Not read: {listing(others)}.", "sheet= chooses.", "The field 'sheet' chooses.")
    first = sheet.start[0] + 1 if sheet.start else 1
    return Cells(
        {line: list(map(as_text, row)) for line, row in enumerate(sheet.to_python(), first)}, None, note
    )
