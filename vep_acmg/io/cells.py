"""A table's cells and column names as people type them, and the words for a missing value.

A row gives the same result whether it was read with its whole table or through an index, as long
as its cells go through these functions.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from math import isfinite
from typing import Final

_WORDS: Final = ("NA", "N/A", "#N/A", "NaN", "NULL", "None", "missing")
# Every way to write "no value", in a VCF, a table or a data frame. pandas prints the last two.
MISSING: Final = frozenset(
    {"", ".", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}", "<NA>", "NaT"}
    | {spelling for word in _WORDS for spelling in (word, word.lower(), word.upper(), word.title())}
)
NUMBER: Final = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_BLANKS: Final = " \t\r\n\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"
# What a heading may add in brackets and still name the same thing, as in `Transcript (RefSeq)`.
_NOTATION: Final = (
    r"(?<=.)\((?:hgvs|hgnc|refseq|ensembl|mane|select|nm|enst|hg|[cp]|[13]letter)+\)$"
)
_DATE_FORMS: Final = {
    "": (
        *("%Y %m %d", "%Y %b %d", "%Y %B %d"),
        *(f"%d {month} {year}" for month in ("%b", "%B") for year in ("%Y", "%y")),
        *(f"{month} %d {year}" for month in ("%b", "%B") for year in ("%Y", "%y")),
    ),
    "day first": ("%d %m %Y", "%d %m %y"),
    "month first": ("%m %d %Y", "%m %d %y"),
}


def plain_text(cell: str) -> str:
    """A cell without the blanks and quotes round it. `="SEPT9"` is how people stop a date."""
    text = cell.strip(_BLANKS)
    if text.endswith('"') and (quoted := re.fullmatch(r'=?"((?:[^"]|"")*)"', text)):
        return quoted[1].replace('""', '"').strip(_BLANKS)
    return text


def missing_words(categories: Iterable[str] = ()) -> frozenset[str]:
    """The words for no value in a column. One that is a category there, as `none` may be, stays."""
    meant = {category.upper() for category in categories}
    return frozenset(word for word in MISSING if not word or word.upper() not in meant)


def typed_text(cell: str) -> str:
    """A cell's plain text, less the apostrophe that keeps it text in a spreadsheet."""
    return plain_text(plain_text(cell).removeprefix("'"))


def filled_cells(row: Sequence[str], places: Iterable[int]) -> list[str]:
    """The text of those cells at these places that have a value."""
    return [text for at in places if (text := filled_text(typed_text(row[at])))]


def filled_text(cell: str, missing: Collection[str] = MISSING) -> str:
    """A cell's plain text, which is empty for a word such as NA."""
    text = plain_text(cell)
    return "" if text in missing else text


def plain_number(cell: str) -> str:
    """A cell's number with a decimal point, or empty if it is missing. Else a ValueError."""
    text = filled_text(cell).replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-")
    number = text.replace(",", ".")
    if text and not (NUMBER.fullmatch(text) and isfinite(float(number))):
        raise ValueError(f"{plain_text(cell)[:40]!r}, not one number")
    return number


def plain_cell(cell: str) -> str:
    """A cell of any kind: its plain number if it is one, and else its filled text."""
    try:
        return plain_number(cell)
    except ValueError:
        return plain_text(cell)


def is_date(text: str) -> bool:
    """Whether it is a date, such as a spreadsheet makes of SEPT9 or MARCH1, in a usual language."""
    month = r"(?:mar|m[aä]r|mrz|mrt|sep|set|dec|dez|déc|dic|oct|okt|ott|feb|apr|nov)[a-zé]*\.?"
    day = rf"\d+[-/. ]+{month}(?:[-/ ]\d+)?|{month}[-/ ]\d+|\d+(?:[-/.]\d+){{2}}"
    return bool(re.fullmatch(rf"(?i)(?:{day})(?:[ T]\d+:[\d:]+)?", text))


def plain_dates(cells: Iterable[str]) -> dict[str, list[str]]:
    """The days that each cell may mean, as YYYY-MM-DD: none if it is no date, and two if unsure.

    Whether the day or the month comes first is settled by the other cells, if they all agree.
    """
    readings = {cell: _days_by_order(cell) for cell in cells}
    orders = {order for days in readings.values() if len(days) == 1 for order in days} - {""}
    dates = {}
    for cell, days in readings.items():
        in_known_order = {days[order] for order in orders & days.keys()}
        dates[cell] = sorted(in_known_order or set(days.values()))
    return dates


def _days_by_order(cell: str) -> dict[str, str]:
    """A cell's day under each order in which it can be read; under "" if its form shows that."""
    from datetime import date, datetime, timedelta  # Most runs read no date.

    weekday, time = r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", r"[ t]\d\d?:\d\d.*"
    text = re.sub(rf"{weekday}|{time}|(?<=\d)(st|nd|rd|th)\b( of)?", "", cell.lower()).strip(" ,.")
    text = re.sub(r"^(20\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", text)
    if serial := re.fullmatch(r"([4-6]\d{4})([.,]\d+)?", text):  # A spreadsheet's count of days.
        return {"": (date(1899, 12, 30) + timedelta(int(serial[1]))).isoformat()}
    forms = _DATE_FORMS
    if re.fullmatch(r"\d+\. ?\d+\. ?\d+", text):  # With dots, the month is never first.
        forms = {"": ("%Y %m %d", *_DATE_FORMS["day first"])}
    words = " ".join(re.findall(r"\d+|[^\W\d]+", re.sub(r"sept\b", "sep", text)))
    days = {}
    for order, patterns in forms.items():
        for pattern in patterns:
            with suppress(ValueError):
                if 2000 <= (day := datetime.strptime(words, pattern).date()).year < 2100:
                    days[order] = day.isoformat()
    return days


def column_name(cell: str) -> str:
    """A header's cell as it is shown."""
    return plain_text(plain_text(cell).lstrip("#"))


def column_key(name: str) -> str:
    """What all spellings of a column's name share: `Gene Symbol`, `gene_symbol`, `Gene.Symbol`."""
    key = re.sub(r'[\s_.:"-]', "", column_name(name)).casefold()
    return re.sub(_NOTATION, "", key) if key.endswith(")") else key


class Columns:
    """A header's names, found in any letter case and however their words are joined."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = [column_name(name) for name in names]
        self._places: dict[str, list[int]] = {}
        for at, key in enumerate(map(column_key, names)):
            if key:
                self._places.setdefault(key, []).append(at)

    def named(self, name: str) -> list[int]:
        """The places of the columns of this name: those joined as it is, if there are any."""
        places = self._places.get(column_key(name), [])
        spelling = column_name(name).casefold()
        return [at for at in places if self.names[at].casefold() == spelling] or places

    def first(self, names: Iterable[str]) -> int:
        """The place of the first of these names that the header has, or -1."""
        return next((at for name in names for at in self.named(name)), -1)

    def every(self, names: Iterable[str]) -> list[int]:
        """The places of all columns that have one of these names, in the order of the names."""
        keys = dict.fromkeys(map(column_key, names))
        return [at for key in keys for at in self._places.get(key, ())]

    def has_all(self, names: Iterable[str]) -> bool:
        return all(map(self.named, names))
