"""What the text of one cell means: a gap, a number with or without a unit, or a label."""

import math
import re
import unicodedata

# "None" and "-" are not here, because they are real classes in real files. Among numbers they are gaps too.
GAPS = frozenset(["", "?", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"])
TWO_WAYS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 has either decimals or thousands

_THOUSANDS = {".": ", '’\xa0\u202f", ",": ". '’\xa0\u202f"}
_SPELLING = {  # \3 repeats the first mark between thousands, so 1 234,567 is not read as 1,234,567
    mark: re.compile(rf"[+-]?(\d*|([1-9]\d?\d?)([{gap}])(\d\d\d?\3)*\d\d\d)([{mark}]\d*)?([eE][+-]?\d+)?")
    for mark, gap in _THOUSANDS.items()
}
_PLAIN = {mark: str.maketrans(mark, ".", gap) for mark, gap in _THOUSANDS.items()}
_TYPOGRAPHY = str.maketrans("−．，", "-.,")
_ACCOUNTANTS = re.compile(r"\((.+)\)|(.+[.,]\d+)-")
# Any short word after a space is a unit. Without the space only a known one is, since 3rd and 12A are labels.
_KNOWN_UNITS = (
    r"[$€£¥%]|°[CF]?|[kmµ]?g|[Kk][Gg]|lbs?|oz|[kcm]?m[²³]?|ft|in|m[lL]|cc|m?s|min|hrs?|yrs?|[KMGT]B"
)
_UNIT = re.compile(rf"^[-(]?([$€£¥]) ?\d|(?<=\d)(?:\s?({_KNOWN_UNITS})|\s([^\W\d_]{{1,6}}[²³]?))\)?$")


def tidy(text: str) -> str:
    """The text with single spaces, and with accents stored in one way."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())


def key(text: str) -> str:
    """What remains of a name or label when case and spacing do not count."""
    return "".join(unicodedata.normalize("NFKC", tidy(text)).casefold().split())


def as_text(value: object) -> str:
    """A workbook's or DataFrame's cell, written so that it reads back as the same value."""
    if not isinstance(value, float):
        return str(value)
    text = str(value).removesuffix(".0")
    return text + "0" if TWO_WAYS.fullmatch(text) else text


def number(text: str, decimal: str = ".") -> float:
    """The number that `text` spells, or NaN. `decimal` settles spellings with two readings, such as 1,234."""
    try:
        if "_" not in text and (decimal == "." or "." not in text):
            value = float(text.replace(decimal, "."))
            return value if math.isfinite(value) else math.nan
    except ValueError:
        pass
    if not text.isascii():
        text = text.translate(_TYPOGRAPHY)
    if negative := _ACCOUNTANTS.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    for mark in (decimal, ".", ","):
        if _SPELLING[mark].fullmatch(text) and re.match(r"[+-]?[.,]?\d", text):
            value = float(text.translate(_PLAIN[mark]))
            return value if math.isfinite(value) else math.nan
    return math.nan


def split_unit(text: str) -> tuple[str, str]:
    """The text without its currency sign or unit, and that unit, if it has one."""
    if not (found := _UNIT.search(text)):
        return text, ""
    start, end = found.span(found.lastindex or 0)
    return text[:start].rstrip() + text[end:].lstrip(), text[start:end]


def is_number(text: str) -> bool:
    """Whether the text spells a number, with or without a unit."""
    return not math.isnan(number(split_unit(text)[0]))


def decimal_mark(text: str) -> str | None:
    """The decimal mark that the spelling of a number proves: 2.5 and 1,234,567 both prove the point."""
    if ("." not in text and "," not in text) or TWO_WAYS.fullmatch(text) or math.isnan(number(text)):
        return None
    return "." if _SPELLING["."].fullmatch(text.strip("()−-")) else ","


def guard(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet would run it as a formula."""
    bare = text.strip()
    harmless = len(bare) < 2 or not math.isnan(number(bare.removesuffix("%")))
    formula = bare.startswith(("=", "@")) or (bare.startswith(("+", "-")) and not harmless)
    return f"'{text}" if formula or unguard(text) != text else text


def unguard(text: str) -> str:
    """The text without an apostrophe that kept it from being taken for a formula, a number or a gap."""
    rest = text[1:]
    if not text.startswith("'") or not rest:
        return text
    return rest if rest.lstrip().startswith(tuple("=+-@'")) or rest in GAPS or is_number(rest) else text
