"""One row per allele and gene: as TSV, as a workbook's cells, or as JSON Lines for a program."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any
from urllib.parse import unquote

from msgspec import json

from vep_acmg._native.lines import Record
from vep_acmg.engine import AlleleCall
from vep_acmg.errors import UsageError, did_you_mean
from vep_acmg.explain.calls import files_behind, gene_call, variant_name
from vep_acmg.explain.names import name_in_tags
from vep_acmg.explain.rows import needs_a_person, words_of_row
from vep_acmg.genetics.genome import build_at
from vep_acmg.io.pipeline import Batch
from vep_acmg.io.sheets import NUMBER, Look, as_tsv
from vep_acmg.review.selection import Problems, Selection
from vep_acmg.rules.decision import WEIGHED
from vep_acmg.shortcuts import cached
from vep_acmg.tags.stored import ALT_TAGS, CODE, POINTS, STATUS, VOTES, StoredCall, gene_of
from vep_acmg.tags.writer import NAME_COLUMNS, VOTE_KINDS, votes_in_words

FORMATS = ("tsv", "jsonl", "xlsx")
SITE_COLUMNS = ("CHROM", "POS", "ID", "REF", "FILTER", "ALT")
ALLELE_COLUMNS = (*(f"ACMG_{name}" for name in ALT_TAGS), "Recomputed")
WORD_COLUMNS = ("Review", "Reason", "Check", "Sentence")

_NAMING = ("Name", *NAME_COLUMNS, "Build")
# A workbook opens on these, with the genotypes and the added fields between the two.
_CALL = ("Name", "SYMBOL", "Review", "Code", "Points", "Status", "FILTER")
_WORDS_AND_PLACE = ("Reason", "Check", "Variant", "Consequence", "Sentence")
_MOST_SAMPLES_IN_VIEW = 4
_WIDEST = {"Name": 48, "Reason": 50, "Check": 60, "Sentence": 40, "Notes": 50, "Checked": 50}
_WRAPPED = ("Reason", "Check")
_ORDINARY = {"Review": ("no",), "FILTER": ("PASS", ".", "")}
# Those with points. The tags have 0 for the others too, since bcftools needs a number.
_WEIGHED = frozenset(status.value for status in WEIGHED)
_site_cells = itemgetter(0, 1, 2, 3, 6)
_is_number = re.compile(NUMBER).fullmatch
# In a field of any kind, text like 007, 12E3 or a long id is better left as it is.
_is_surely_number = re.compile(
    r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?(?:[eE]-[0-9]{1,2})?"
).fullmatch


class CallTable:
    """The table of a selection. `columns` are those of --columns, and `form` is one of FORMATS."""

    def __init__(self, selection: Selection, columns: Sequence[str] | None, form: str) -> None:
        self.selection, self._form = selection, form
        own = [*SITE_COLUMNS, *selection.review.columns[1:], *ALLELE_COLUMNS, "Name", "Build"]
        annotator = selection.review.annotator
        self._has_files = bool(annotator and annotator.engine.layout.file_fields)
        if self._has_files:
            own.append("Files")
        # A sentence on every row would swell the other formats, so they have it only if asked.
        self._has_checked = form == "xlsx" or "checked" in map(str.lower, columns or ())
        if self._has_checked:
            own.append("Checked")
        selection.show_samples(columns)
        self._has_variant = form == "xlsx" or "variant" in map(str.lower, columns or ())
        if self._has_variant:
            own.append("Variant")
        extra = selection.extra_columns([*own, *WORD_COLUMNS])
        self._has_extra = bool(extra)
        rest = (each for each in own[len(SITE_COLUMNS) :] if each not in _NAMING)
        usual = [*own[:4], "ALT", "FILTER", *rest, *_NAMING, *extra, *WORD_COLUMNS]
        in_view = [*_CALL, *_extra_in_view(selection, extra), *_WORDS_AND_PLACE]
        if form == "xlsx":
            usual = list(dict.fromkeys([*in_view, *usual]))
        self.columns = usual if columns is None else [_column_named(c, usual) for c in columns]
        if not self.columns or len(set(self.columns)) < len(self.columns):
            raise UsageError("--columns: name at least one column, and each only once")
        self.look = Look(len(columns or in_view), _WIDEST, _WRAPPED, _ORDINARY)
        place_of = {column: place for place, column in enumerate([*own, *extra, *WORD_COLUMNS])}
        self._has_words = any(column in WORD_COLUMNS for column in self.columns)
        self._places = [place_of[column] for column in self.columns]
        reader = _json_reader if form == "jsonl" else _sheet_reader
        self._readers = [
            cached(2048)(reader(column, is_added=column in extra)) for column in self.columns
        ]

    def heading(self) -> bytes:
        return as_tsv([self.columns]) if self._form == "tsv" else b""

    def lines(self, records: Batch) -> tuple[bytes, Problems]:
        rows, problems = self._rows(records)
        if self._form == "tsv" or not rows:
            return as_tsv(rows), problems
        typed = zip(*self._typed_columns(rows), strict=True)
        objects = [dict(zip(self.columns, row, strict=True)) for row in typed]
        return json.Encoder().encode_lines(objects), problems

    def cells(self, records: Batch) -> tuple[list[Sequence[Any]], Problems]:
        rows, problems = self._rows(records)
        return list(zip(*self._typed_columns(rows), strict=True)), problems

    def _rows(self, records: Batch) -> tuple[list[Sequence[str]], Problems]:
        problems, selection = Problems(), self.selection
        rows: list[Sequence[str]] = []
        build, in_words = selection.review.build, self._form != "jsonl"
        for reviewed in selection.read(records, problems):
            record, calls, alleles = reviewed
            site, here = _site_cells(record.site()), build_at(record.contig, build)
            for allele in alleles:
                points = allele.points if allele.status in _WEIGHED else ""
                tags = allele.code, points, allele.status, allele.gene, allele.recomputed
                for entry in allele.entries:
                    words = self._words(record, calls, allele, entry) if self._has_words else ()
                    _clear_points_that_do_not_count(entry, allele)
                    if entry[VOTES] and in_words:
                        entry[VOTES] = votes_in_words(entry[VOTES])
                    row = [*site, *entry, *tags, str(name_in_tags(entry, build)), here]
                    if self._has_files:
                        row.append(_files_of(entry, calls))
                    if self._has_checked:
                        row.append(selection.review.verification(entry, calls))
                    if self._has_variant:
                        row.append(variant_name(record, allele.alt))
                    if self._has_extra:
                        row += selection.extra_cells(reviewed, allele, entry)
                    row += words
                    rows.append([row[place] for place in self._places])
        return rows, problems

    def _words(
        self, record: Record, calls: list[AlleleCall], allele: StoredCall, entry: list[str]
    ) -> tuple[str, ...]:
        gene = self.selection.unjudged_gene(record, entry)
        words = words_of_row(self.selection.review, calls, allele, entry, gene)
        review = "yes" if needs_a_person(allele, entry) else "no"
        return review, words.reason, words.check, words.sentence

    def _typed_columns(self, rows: list[Sequence[str]]) -> Iterable[Iterable[object]]:
        """The columns of some rows, with numbers as numbers."""
        columns = zip(*rows, strict=True)
        return [map(read, cells) for read, cells in zip(self._readers, columns, strict=False)]


def _extra_in_view(selection: Selection, extra: list[str]) -> list[str]:
    """The genotypes and added fields, less those of the samples beyond a small family."""
    if not (genotypes := selection.genotypes):
        return extra
    keys = (
        ["GT", *(tag.key for tag in selection.sample_fields.tags)]
        if selection.sample_fields
        else ["GT"]
    )
    others = genotypes.names[max(len(genotypes.chosen), _MOST_SAMPLES_IN_VIEW) :]
    grouped = {f"{name}_{key}" for name in others for key in keys}
    return [column for column in extra if column not in grouped]


def _clear_points_that_do_not_count(entry: list[str], allele: StoredCall) -> None:
    if entry[STATUS] not in _WEIGHED:
        entry[POINTS] = ""
    elif allele.withholds(entry[CODE]):
        # Said in each of the three, since --columns may choose any one alone.
        entry[CODE], entry[POINTS], entry[STATUS] = f"withheld:{entry[CODE]}", "", "withheld"


def _files_of(entry: list[str], calls: list[AlleleCall]) -> str:
    call = gene_call(calls, entry[0], gene_of(entry))
    found = files_behind(call) if call else {}
    return "; ".join(f"{', '.join(tools)}: {name}" for name, tools in found.items())


def _votes(text: str) -> dict[str, object]:
    return dict(zip(VOTE_KINDS, map(_number, text.split("/")), strict=False))


def _column_named(name: str, columns: Iterable[str]) -> str:
    """The column with this name, in any letter case. A tool's name alone means its value."""
    known = {column.lower().removesuffix("_value"): column for column in reversed([*columns])}
    if column := known.get(name.lower().removesuffix("_value")):
        return column
    hint = did_you_mean(name, columns) or f"; choose from {', '.join(columns)}"
    raise UsageError(f"--columns: the table has no column '{name}'{hint}")


def _json_reader(column: str, is_added: bool) -> Callable[[str], object]:
    if column == "Notes":
        return lambda text: text.split("&") if text else []
    read = _votes if column == "Votes" else _reader(column, is_added)
    return lambda text: read(text) if text else None


def _sheet_reader(column: str, is_added: bool) -> Callable[[str], object]:
    return unquote if column in ("HGVSp", "HGVSc") else _reader(column, is_added)


def _reader(column: str, is_added: bool) -> Callable[[str], object]:
    if is_added:
        return lambda text: _number(text) if _is_surely_number(text) else text
    is_numeric = column in ("POS", "Points", "ACMG_POINTS") or column.endswith("_value")
    return _number if is_numeric else str


def _number(text: str) -> object:
    """A cell's number, or its text if it has none, as a category or a list of candidates."""
    if not _is_number(text) or math.isinf(float(text)):
        return text
    return int(text) if len(text) < 19 and text.lstrip("-").isdecimal() else float(text)
