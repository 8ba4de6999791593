"""Reads a table as people save it: a workbook, or text with any usual separator and a title."""

import csv
import io
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from itertools import pairwise
from json import detect_encoding
from pathlib import Path
from typing import BinaryIO, Final

from xopen import xopen

from vep_acmg.errors import DataError, UsageError, did_you_mean, some_of
from vep_acmg.io.cells import Columns, column_key, column_name, plain_number, plain_text
from vep_acmg.io.compression import BGZF_END

SEPARATORS: Final = "\t;,"
HEADER_WITHIN: Final = 200  # Lines.
VCF_START: Final = re.compile(rb"(\xef\xbb\xbf)?##fileformat=VCF|BCF\x02")
GENE_COLUMNS: Final = ("symbol", "gene_symbol", "genename", "gene_name", "gene")
# Columns of genes' ids, the most trusted first, and what a bare number there lacks.
GENE_ID_COLUMNS: Final = {
    **dict.fromkeys(("hgnc_id", "hgnc", "hgnc_gene_id"), "HGNC:"),
    **dict.fromkeys(("ensembl_gene_id", "ensembl_gene", "ensembl_id", "ensembl", "ensg"), ""),
    **dict.fromkeys(("EnsemblId(GRch38)", "EnsemblId(GRch37)"), ""),
    **dict.fromkeys(("ncbi_gene_id", "entrez_gene_id", "entrez_id", "entrez", "gene_id"), ""),
}
_GENE_ID: Final = re.compile(r"HGNC:\d+|ENSG\d+(?:\.\w+)?|\d+")
_REMARKS: Final = ("note", "comment", "remark", "source", "citation", "reference")
_DECIMAL_COMMA: Final = re.compile(r"[^\w.,]*\d{1,3},\d+(?:[eE]?[-+]\d+)?[^\w.,]*")
_CONTIG_HEADING: Final = re.compile("#?(?:chr|contig)")  # 7,117540000 is no number.
_ZIP_START: Final = b"PK\x03\x04"
_OLD_OFFICE_START: Final = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Table:
    """A table that a person saved, as text."""

    name: str
    sha256: str  # Of the file as it is stored.
    header: list[str]
    rows: dict[int, list[str]]  # By line number, or by a sheet's row number.
    warnings: Sequence[str] = ()  # Such as of hidden rows. Whoever reads a table shows them.
    # Why a row cannot be split into the columns, by line number. Its first cell has all its text.
    broken: Mapping[int, str] = field(default_factory=dict)
    title: str = ""  # The lines above the header.

    @property
    def identity(self) -> str:
        return f"{Path(self.name).name} (SHA-256 {self.sha256[:16]})"

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.header)

    def find(self, names: Iterable[str]) -> str | None:
        """The first of these columns that the table has, as its header spells it."""
        at = self.columns.first(names)
        return self.header[at] if at >= 0 else None

    def find_all(self, names: Iterable[str]) -> list[str]:
        """Each of these columns that the table has, as its header spells it."""
        return [self.header[at] for at in self.columns.every(names)]

    def cells(self, column: str) -> list[str]:
        """The column's plain texts."""
        places = self.columns.named(column)
        if not places:
            hint = did_you_mean(column, filter(None, self.header))
            raise UsageError(f"{self.name} has no column '{column}'{hint}")
        if len(places) > 1:
            raise DataError(f"{self.name} has {len(places)} columns named '{column}'")
        return [plain_text(row[places[0]]) for row in self.rows.values()]

    def numbers(self, column: str, lists: bool = False) -> list[str]:
        """The column's numbers with decimal points, and an empty text for each missing one.

        With `lists`, a cell may hold one number per transcript, and these are joined by `&`.
        """
        numbers = []
        marks: dict[str, str] = {}
        for line, cell in zip(self.rows, self.cells(column), strict=True):
            parts = cell.replace("&", ";").split(";") if lists else [cell]
            try:
                read = {at: plain_number(part) for at, part in enumerate(parts)}
            except ValueError:
                problem = f"{column} is {cell[:40]!r}, not one number"
                raise DataError(f"{self.name}, line {line}: {problem}") from None
            for at, number in read.items():
                if "." in number:
                    marks.setdefault("," if "," in parts[at] else ".", f"'{cell}' on line {line}")
            numbers.append("&".join(filter(None, read.values())))
        if len(marks) > 1:
            examples = " and ".join(marks.values())
            raise DataError(f"{self.name}: {column} mixes decimal marks: {examples}")
        return numbers

    def gene_ids(self) -> list[list[str]]:
        """The ids that each row gives for its gene, the most trusted first."""
        ids: list[list[str]] = [[] for _ in self.rows]
        for name, prefix in GENE_ID_COLUMNS.items():
            for at in self.columns.every([name]):
                for own, row in zip(ids, self.rows.values(), strict=True):
                    cell = re.sub(r"(?<=:) +|\.0$", "", plain_text(row[at]).upper())
                    for word in filter(_GENE_ID.fullmatch, re.split(r"[\s,;|]+", cell)):
                        if not word.isdecimal():
                            own.append(word)
                        elif prefix or name.startswith(("ncbi", "entrez")):  # Else it is anyone's.
                            own.append(prefix + word)
        return ids


def read_table(
    path: str | Path,
    expected_columns: Collection[str],
    name: str = "",
    keep_broken: bool = False,
    highest_score: Callable[[str], float | None] | None = None,
) -> Table:
    """Read a file, or stdin for `-`. Any one of the expected columns marks the header.

    A row that cannot be split into the columns is an error, unless `keep_broken` is set.
    `highest_score` gives, by its heading, the upper limit of a column of scores, and None for any
    other. In such a column a bare `0,95` may have become two cells.
    """
    name = name or ("stdin" if path == "-" else str(path))
    stored = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    text, warnings = saved_text(stored, expected_columns, name)
    table = table_of_text(text, expected_columns, name, keep_broken, highest_score)
    return replace(table, sha256=sha256(stored).hexdigest(), warnings=[*warnings, *table.warnings])


def table_of_text(
    text: str,
    expected_columns: Collection[str],
    name: str,
    keep_broken: bool = False,
    highest_score: Callable[[str], float | None] | None = None,
) -> Table:
    lines = io.StringIO(text, newline=None).readlines()
    if not any(line.strip() for line in lines):
        raise DataError(f"{name} is empty")
    if VCF_START.match(lines[0].encode()):
        raise DataError(f"{name} is a VCF, but a table is needed here")
    start, separator = _find_header(lines, expected_columns)
    split_rows = _split_rows(lines, start, separator)
    _, _, headings, problem = next(split_rows)
    if problem:
        raise DataError(f"{name}, line {start + 1}: {problem}")
    header = [column_name(cell) for cell in headings]
    rows, broken = {}, {}
    body = list(split_rows)
    commas = None
    if separator == ",":
        limits = map(highest_score, header) if highest_score else ()
        scores = {at: limit for at, limit in enumerate(limits) if limit is not None}
        commas = _BareCommas(header, scores, [row for _, _, row, _ in body])
    for first, end, row, problem in body:
        spare = row[len(header) :]
        if commas and (number := _split_number(row, header)):
            columns = len(header) if spare else len([*filter(None, header)])
            problem = f"{len(row)} cells for {columns} columns; {number} may be one number"
        elif "".join(spare).strip():
            problem = f"{len(row)} cells for {len(header)} columns"
        elif commas and (number := commas.number_in(row)):
            problem = f"{number} may be one number or two cells; write it with a decimal point"
        if problem:
            if not keep_broken:
                raise DataError(f"{name}, line {first + 1}: {problem}")
            broken[first + 1] = problem
            row = ["".join(lines[first:end]).rstrip("\n")]
        if problem or (plain_text("".join(row)) and not _repeats_header(row, header)):
            rows[first + 1] = row + [""] * (len(header) - len(row))
    warnings = []
    if above := _rows_among(lines[:start], separator, len([*filter(None, header)])):
        warnings.append(
            f"{name}: the header is line {start + 1}, so these lines are not read: {some_of(above)}"
        )
    return Table(name, "", header, rows, warnings, broken, "".join(lines[:start]))


def _split_rows(
    lines: list[str], first: int, separator: str
) -> Iterator[tuple[int, int, list[str], str]]:
    """Each row's span of lines, with its cells or else with why it has none."""
    while first < len(lines):
        start = first
        rest = (lines[at] for at in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                end = start + reader.line_num
                yield first, end, row, ""
                first = end
        except csv.Error as error:  # An open quote takes in later lines, so those are read again.
            yield first, first + 1, [], f"broken quotes ({error})"
            first += 1


def is_vcf(path: str | Path) -> bool:
    # By its bytes alone. What cannot be decompressed is left for a reader to report.
    with Path(path).open("rb") as stored, suppress(DataError):
        return bool(VCF_START.match(decompressed(stored, str(path), 32)))
    return False


def is_workbook(start: bytes) -> bool:
    """Whether a file that starts with these bytes is a workbook, and so is not text."""
    return start.startswith((_ZIP_START, _OLD_OFFICE_START))


def decompressed(stored: BinaryIO, name: str, size: int = -1) -> bytes:
    """The first bytes of a file that may be compressed, or all of them."""
    try:
        with xopen(stored, "rb", threads=0) as file:
            return file.read(size)
    except Exception as error:  # Each library that xopen may choose has errors of its own.
        raise DataError(f"{name} cannot be decompressed: {error}") from None


def saved_text(
    stored: bytes, expected_columns: Collection[str], name: str
) -> tuple[str, list[str]]:
    """A file's text, and warnings. A workbook's is that of the sheet with an expected column."""
    if stored.startswith(BGZF_END[:16]) and not stored.endswith(BGZF_END):
        raise DataError(f"{name} cannot be decompressed: it is truncated, and lacks bgzip's end")
    data = decompressed(io.BytesIO(stored), name)
    if data.startswith(_OLD_OFFICE_START):
        raise DataError(
            f"{name} is an .xls workbook, or has a password", "; save it as plain .xlsx or as CSV"
        )
    if data.startswith(_ZIP_START):
        return _sheet_text(data, expected_columns, name)
    # Any UTF. Labels and numbers are ASCII, so a legacy code page loses only its accents.
    text = data.decode(detect_encoding(data), errors="replace")
    if "\0" in text:
        raise DataError(f"{name} is not text: save it as .xlsx, CSV or tab-separated text")
    return text, []


def _sheet_text(data: bytes, expected_columns: Collection[str], name: str) -> tuple[str, list[str]]:
    from vep_acmg.io.excel import read_sheets

    sheets = read_sheets(data, name)
    if not sheets:
        raise DataError(f"{name} is empty")
    visible = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
    fitting = [sheet for sheet in visible if _has_column(sheet.text, expected_columns)] or visible
    if len(fitting) > 1:
        raise DataError(
            f"{name} has several sheets that may be the table: "
            + some_of([f"'{sheet.title}'" for sheet in fitting]),
            "; hide the others, or save the one that is meant as a file of its own",
        )
    (sheet,) = fitting
    if sheet.uncomputed:
        raise DataError(
            f"{name} has formulas that were saved without a value ({some_of(sheet.uncomputed)})",
            "; open it in a spreadsheet program and save it again",
        )
    warnings = [f"{name}: {doubt}" for doubt in sheet.doubts]
    if others := [f"'{other.title}'" for other in sheets if other is not sheet]:
        warnings.append(f"{name}: only the sheet '{sheet.title}' is read, not {some_of(others)}")
    return sheet.text, warnings


def _has_column(sheet_text: str, names: Collection[str]) -> bool:
    lines = sheet_text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    return any(Columns(line.split("\t")).first(names) >= 0 for line in lines)


def _rows_among(lines: list[str], separator: str, columns: int) -> list[int]:
    """The numbers of the lines that are too full for a title, as if the header was sorted down."""
    return [
        number
        for number, line in enumerate(lines, 1)
        if not line.startswith("#")
        and len([*filter(plain_text, line.split(separator))]) > max(1, columns // 2)
    ]


def _split_number(row: list[str], header: list[str]) -> str:
    """Two cells that may be one number with a decimal comma, in a row that has a cell too many.

    The shift may push only an empty cell past the last column, or a cell under an empty heading.
    """
    if len(row) <= len(header) and (header[-1] or not "".join(row[len(header) - 1 :]).strip()):
        return ""
    for heading, pair in zip(header, pairwise(row), strict=False):
        text = ",".join(pair).strip()
        if _DECIMAL_COMMA.fullmatch(text) and not _CONTIG_HEADING.match(column_key(heading)):
            return text
    return ""


class _BareCommas:
    """Finds a decimal comma that has made two cells of one, in a row with no cell too many.

    Such a row is short of its last cells, as typed rows are, and 0,95 would be read as 0.
    """

    def __init__(self, header: list[str], scores: dict[int, float], rows: list[list[str]]) -> None:
        self._header, self._scores = header, scores
        self._width = max((at for at, name in enumerate(header, 1) if name), default=0)
        # The columns shown to have whole numbers of their own, in a table of full rows.
        self._of_counts: set[int] = set()
        if scores and all(len(row) >= self._width for row in rows if row):
            for row in filter(self._has_decimals, rows):
                self._of_counts |= {at for at, cell in enumerate(row) if cell.strip().isdecimal()}

    def number_in(self, row: list[str]) -> str:
        """The two cells as one number; empty if there are no such cells."""
        for at, (whole, decimals) in enumerate(pairwise(row[: len(self._header)])):
            decimals = decimals.strip()
            if not (decimals[:1].isdecimal() and decimals.strip("0")):
                continue
            number = f"{whole},{decimals}"
            is_remark = self._header[at + 1].lower().startswith(_REMARKS)
            if is_remark and re.fullmatch(r"[^\w.,]*(?:0,\d{1,6}|\d\d?,\d{1,3})", number):
                return number
            if self._is_tail_of_fraction(at + 1, whole, decimals):
                return number
            if at in self._scores and _DECIMAL_COMMA.fullmatch(number):
                is_full = len(row) >= self._width
                are_two = is_full and (at + 1 in self._of_counts or self._has_decimals(row))
                if decimals.startswith("0") or not are_two:
                    return number
        return ""

    def _is_tail_of_fraction(self, at: int, before: str, cell: str) -> bool:
        """Whether a cell after a 0 has digits that cannot be its own column's score."""
        if at not in self._scores or before.strip(" -") != "0" or not cell.isdecimal():
            return False
        is_too_high = at - 1 in self._scores and float(cell) > self._scores[at]
        return is_too_high or cell.startswith("0")

    def _has_decimals(self, row: list[str]) -> bool:
        """Whether a row shows that its decimals stay in one cell, after a point or within quotes.

        A number among the remarks shows nothing, since a split may have pushed it there.
        """
        return any(
            re.fullmatch(r"[^\w.,]*\d*[.,]\d+(?:[eE][-+]?\d+)?\s*", cell)
            for heading, cell in zip(self._header, row, strict=False)
            if not heading.lower().startswith(_REMARKS)
        )


def _repeats_header(row: list[str], header: list[str]) -> bool:
    """Whether it is the header again, as where two tables were joined."""
    return all(column_name(cell) == name for cell, name in zip(row, header, strict=False)) and (
        not any(header[len(row) :])
    )


def _find_header(lines: list[str], expected_columns: Collection[str]) -> tuple[int, str]:
    """The line and separator that give an expected column, among the most columns."""
    expected = set(map(column_key, expected_columns))

    def fit(candidate: tuple[int, str]) -> tuple[bool, int]:
        at, separator = candidate
        keys = set(map(column_key, lines[at].split(separator))) - {""}
        return bool(keys & expected), len(keys)

    starts = range(min(len(lines), HEADER_WITHIN))
    return max(((at, separator) for at in starts for separator in SEPARATORS), key=fit)
