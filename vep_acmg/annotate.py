"""A run of `annotate`: a VCF's records or an annotator's table in, and the same out with tags."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from vep_acmg._native.lines import Record
from vep_acmg.config.policy import Policy
from vep_acmg.engine import AlleleCall, Engine
from vep_acmg.errors import DataError, RecordError, UsageError
from vep_acmg.io import pipeline
from vep_acmg.io.compression import to_bgzf
from vep_acmg.io.pipeline import Batch
from vep_acmg.io.source import Source
from vep_acmg.io.target import Target
from vep_acmg.io.workers import Data, run_in_order
from vep_acmg.model import Field, Locus
from vep_acmg.readers.dialects import conflicting_declarations
from vep_acmg.readers.header import Header
from vep_acmg.readers.split_codons import CodonTrail
from vep_acmg.readers.variants import without_annotations
from vep_acmg.rules import codons
from vep_acmg.scores.files import Opener, open_lookup
from vep_acmg.scores.layout import Layout
from vep_acmg.scores.requirements import check_requirements, unread_fields
from vep_acmg.tags.counts import CallCounter, Tally
from vep_acmg.tags.writer import TagWriter, notes_in

if TYPE_CHECKING:
    from vep_acmg.readers.tables import Rows, TableReader

# The prefix where no tag is written, so that another program's ACMG_CODE is not in the way.
UNWRITTEN = "UNWRITTEN"
_REMEMBERED = 1 << 18  # Alleles; a spreadsheet holds the rows of no more.
_SAMPLED = 4 << 20  # Bytes of ANNOVAR's table, in which the VCF's tags are sought.
_SPLICE_TAG = "SpliceAI"  # As the tool itself writes it.
_DEFAULT_RECIPE = '["default"]'
_OTHER_FORMATS = r"(?i)\.(xlsx?|csv|html?|jsonl?|tsv|pdf|bz2|xz|zst|zip)(\.b?gz)?$"

OpenTable = tuple["TableReader", Iterator[tuple[bytes, int]]]


def vcf_engine(
    header: Header, policy: Policy, assume_missense: bool = False, files: Opener = open_lookup
) -> Engine:
    """The engine for a VCF. It is refused if it lacks a chosen tool, or the genes' names."""
    layout = Layout.of_vcf(header, policy.tools, assume_missense).with_files(files(policy, header))
    if conflict := conflicting_declarations(header):
        raise conflict
    check_requirements(layout, policy)
    return Engine(layout, policy)


class Annotator:
    """Tags the records of one VCF or BCF."""

    def __init__(
        self,
        header: bytes,
        policy: Policy,
        assume_missense: bool = False,
        prefix: str = "ACMG",
        files: Opener = open_lookup,
    ) -> None:
        self.header = Header(header)
        self.engine = vcf_engine(self.header, policy, assume_missense, files)
        self.warnings = list(unread_fields(self.engine.layout, policy))
        self.lookup, self._prefix = self.engine.layout.lookup, prefix
        self.writer = TagWriter(self.header, self.engine, prefix)
        self._detail_keys = sorted(key for key in self.header.own_keys if key.endswith("_DETAIL"))
        self.info_keys: Sequence[str] = [*self.engine.layout.info_keys(), *self._detail_keys]
        self._declares_splice_tag = any(tag.key == _SPLICE_TAG for tag in self.header.tags)
        if not self._declares_splice_tag:
            self.info_keys = [*self.info_keys, _SPLICE_TAG]
        self.tag_keys: Sequence[str] = self.writer.replaced_keys
        self.reach = codons.REACH if self.header.columns > 8 else 0  # Phase takes samples.
        self.follow = self._follow_codons if self.reach else None

    def run(
        self, source: Source, target: Target, argv: Sequence[str] | None, threads: int
    ) -> Tally:
        self.engine.policy.files.refuse_as_output(target.path)
        _refuse_other_format(target.path, source.is_table)
        if self.engine.layout.file_fields:
            source.expect_costly_records()
        total = Tally()
        for tally in self.tallies(source, target, argv, threads, total.refuse_percentages):
            total.add(tally)
        if self.lookup:
            total.remarks += self.lookup.warnings(total.look_ups)
        if gone := files_left_out(self.header, self._prefix, self.engine.layout):
            total.remarks.append(f"the input was annotated with {gone}, and this run is not")
        return total

    def warn_of_earlier_rule(self, remedy: str) -> None:
        """For a run that names no rule, and so would put the default in place of the input's."""
        if rule := earlier_rule(self.header, self._prefix):
            self.warnings.append(
                f"the input's calls were made under a config ({rule}), and are replaced by the "
                f"default rule's; to keep that config, {remedy}"
            )

    def tallies(
        self,
        source: Source,
        target: Target,
        argv: Sequence[str] | None,
        threads: int,
        last_check: Callable[[], None],
    ) -> Iterator[Tally]:
        """Writes the output, and gives each chunk's counts. `last_check` may yet refuse it."""
        return pipeline.rewrite(
            source, self, self.writer.header(argv), target, threads, self.follow, last_check
        )

    def calls(self, records: Batch) -> Iterator[list[AlleleCall]]:
        """Each record's calls in turn."""
        check_end(records, self.engine.layout)
        if not self._declares_splice_tag:
            _refuse_splice_tag(records)
        judge = self._calls_again if self.header.own_keys else self.engine.calls
        return map(judge, records, records.each_neighbours())

    def tags(self, records: Batch) -> tuple[list[str], Tally]:
        """Each record's INFO text, and the batch's counts."""
        self._spare_others_tags([*filter(attrgetter("had_tags"), records)])
        counter = self.counter(len(records))
        write = self.tags_of if self.lookup else self.writer.tags
        tags = counter.see_and_write(records, self.calls(records), write)
        return tags, self.tally_of(counter)

    def tags_of(self, locus: Locus, calls: list[AlleleCall]) -> str:
        """The INFO text of the locus that was judged last, with what the files gave for it."""
        tags = self.writer.tags(locus, calls)
        found = calls and self.lookup and self.lookup.recorded(locus, [c.variant for c in calls])
        return f"{tags};{self.writer.lookup_key}={found}" if found else tags

    def counter(self, records: int) -> CallCounter:
        return CallCounter(records, has_mane_list=bool(self.lookup and self.lookup.has_mane))

    def tally_of(self, counter: CallCounter) -> Tally:
        tally = counter.tally()
        if self.lookup:
            tally.look_ups = self.lookup.take_counts()
        return tally

    def calls_for(
        self, locus: Locus, neighbours: Sequence[Locus], samples: Sequence[int] | None = None
    ) -> list[AlleleCall]:
        """A locus's calls, its codon judged for the samples at these places, or else for all."""
        if not self._detail_keys:
            return self.engine.calls(locus, neighbours, samples)
        detail = ",".join([locus.info.get(key, "") for key in self._detail_keys])
        tagged = notes_in(detail) if "codon_" in detail else ()
        return self.engine.calls(locus, neighbours, samples, tagged)

    def _follow_codons(self, records: list[Record]) -> Callable[[], codons.Ends]:
        engine, column = self.engine, self.engine.layout.places.named("Codons")
        trail = engine.trail = CodonTrail(records, engine.variants, column.field if column else -1)

        def ends() -> codons.Ends:
            engine.trail = None
            return trail.ends()

        return ends

    def _calls_again(self, record: Record, neighbours: Sequence[Record]) -> list[AlleleCall]:
        """A record that has lost its annotations since an earlier run gets a status."""
        if self.lookup and not self.lookup.knows(record):
            return []
        calls = self.calls_for(record, neighbours)
        had_tags = record.had_tags or self.tag_keys[0] in record.info
        if calls or not had_tags or self.engine.variants(record):
            return calls
        return list(filter(None, map(self.engine.judge, without_annotations(record))))

    def _spare_others_tags(self, records: list[Record]) -> None:
        """Only text can hold a tag that its header does not declare."""
        if undeclared := set(self.tag_keys) - self.header.own_keys:
            for record in [each for each in records if isinstance(each, Record)]:
                if taken := undeclared.intersection(record.info_keys()):
                    raise UsageError(
                        f"the record at {record.contig}:{record.position} has another program's "
                        f"INFO/{min(taken)}, which is not declared; choose another --tag-prefix"
                    )


def annotator_for(
    source: Source,
    policy: Policy,
    assume_missense: bool = False,
    prefix: str = "ACMG",
    table: OpenTable | None = None,
) -> Annotator:
    """`table` is the source as a table, if it has been opened as one already."""
    if source.is_table:
        return TableAnnotator(source, table or open_table(source), policy, prefix)
    return Annotator(source.header, policy, assume_missense, prefix)


def earlier_rule(header: Header, prefix: str) -> str:
    """The rule of the input's tags, if it has any and that is not the default."""
    if _recorded(header, f"{prefix}_config") in ("", _DEFAULT_RECIPE):
        return ""
    return _recorded(header, f"{prefix}_rule")[:200] or "not recorded"


def files_left_out(header: Header, prefix: str, layout: Layout) -> str:
    """The score and MANE files that the input's tags were made with, and that this run lacks."""
    if not (line := _recorded(header, f"{prefix}_files")):
        return ""
    from vep_acmg.scores.lookup import FileNote

    names = {note.name for note in layout.lookup.notes} if layout.lookup else ()
    earlier = map(FileNote.parse, line.split())
    return ", ".join(note.name for note in earlier if note.name not in names)


def _recorded(header: Header, key: str) -> str:
    """One of an earlier run's header lines. VEP's table has a space after the ##."""
    text = header.value(key) or header.value(f" {key}") or ""
    return "".join(filter(str.isprintable, text)).strip()


def _refuse_other_format(path: str, is_table: bool) -> None:
    """Refuses a name that promises a format which is not written."""
    if not (found := re.search(_OTHER_FORMATS, path)):
        return
    if not is_table:
        raise UsageError(
            f"annotate writes VCF or BCF, not .{found[1]}",
            "; `vep-acmg table` writes a table or a workbook, and `vep-acmg report` a page",
        )
    if found[1].lower() != "tsv":
        raise UsageError(
            f"a table is written as tab-separated text, not .{found[1]}", "; name it .tsv or .txt"
        )


def _refuse_splice_tag(records: list[Record]) -> None:
    """Fields are chosen by the header, so a high score in an undeclared tag would not bar BP4."""
    for record in records:
        if _SPLICE_TAG in record.info:
            raise RecordError(
                record.index,
                f"the record has INFO/{_SPLICE_TAG}, which the header does not declare; "
                "copy that ##INFO line from SpliceAI's output into the header",
            )


def check_end(records: list[Record], layout: Layout) -> None:
    """A file with no samples, cut short, still has all its columns; its last value tells."""
    if not records or not (record := records[-1]).is_cut:
        return
    key, dialect = record.info_keys()[-1], layout.dialect
    last_field = -1
    if key and key == dialect.key:
        cells = record.info[key].rpartition("\t")[2].rpartition(",")[2].count("|") + 1
        if cells < len(dialect.columns):
            raise RecordError(record.index, "the input is truncated inside an entry")
        last_field = len(Field) + cells - 1
    for place in layout.places_read():
        if place.field == last_field and key in (place.name, place.container):
            raise RecordError(
                record.index,
                f"the input ends in {place} with no newline, so that value may be truncated; "
                "copy the file again or, if it is whole, add a newline at its end",
            )


def open_table(source: Source) -> OpenTable:
    """An annotator's table, and its chunks of whole variants, each with its first line's number."""
    from vep_acmg.readers.annovar_table import AnnovarTable
    from vep_acmg.readers.tables import TableReader, VepTable

    *comments, names = re.split("\r?\n", source.header.decode(errors="replace").rstrip("\r\n"))
    columns = [name.strip('"') for name in names.lstrip("\ufeff#").split("\t")]
    chunks = source.chunks
    table: TableReader
    if columns[:2] == ["Chr", "Start"]:
        sample: list[bytes] = []
        while sum(map(len, sample)) < _SAMPLED and (chunk := next(chunks, None)) is not None:
            sample.append(chunk)
        table = AnnovarTable(columns, Path(source.path).name, b"".join(sample)[:_SAMPLED])
        chunks = chain(sample, chunks)
    else:
        table = VepTable(columns, comments)
    return table, table.whole_variants(chunks, source.first_line or 0)


def prepare_table(table: "TableReader", layout: Layout, info_keys: Sequence[str]) -> None:
    names_alts = any(field.spec.packed for field in layout.splice_fields)
    read = [place.name for place in layout.places_read()]
    table.prepare(info_keys, read, by_position=bool(layout.file_fields) or names_alts)


def alleles_in(table: "TableReader", chunk: bytes, first_line: int) -> list["Rows"]:
    try:
        return table.alleles(chunk)
    except RecordError as error:
        raise DataError(f"line {first_line + error.index}: {error}") from None


class TableAnnotator(Annotator):
    """Tags the rows of VEP's or ANNOVAR's table, as further columns."""

    def __init__(self, source: Source, table: OpenTable, policy: Policy, prefix: str) -> None:
        from vep_acmg.tags.columns import RowWriter

        self._table, self._chunks = table
        super().__init__(self._table.declared, policy, prefix=prefix)
        prepare_table(self._table, self.engine.layout, self.info_keys)
        self.warnings += self._table.warnings
        self._rows = RowWriter(source.header, self._table, self.writer)

    def tallies(
        self,
        source: Source,
        target: Target,
        argv: Sequence[str] | None,
        threads: int,
        last_check: Callable[[], None],
    ) -> Iterator[Tally]:
        if target.is_bcf or target.index or re.search(r"(?i)\.vcf(\.b?gz)?$", target.path):
            raise UsageError(
                "a table is written as a table, not as VCF or BCF, and with no index",
                "; for a VCF, run the annotator with VCF output",
            )

        def pack(data: bytes) -> bytes:
            return data if target.level is None else to_bgzf(data, target.level)

        def task(chunk: Data, first_line: int) -> tuple[Data, tuple[Tally, list[str]]]:
            text = bytes(chunk)
            alleles = alleles_in(self._table, text, first_line)
            tags, tally = self._tags_of_alleles(alleles)
            names = [each.name for each in alleles if each.name]
            return pack(self._rows.tagged(text, alleles, tags)), (tally, names)

        seen: set[int] = set()
        with (
            target.open() as file,
            closing(run_in_order(task, self._chunks, threads, source.reader.is_costly)) as results,
        ):
            source.refuse_appending(file)
            file.write(pack(self._rows.header(argv)))
            for output, (tally, names) in results:
                refuse_scattered(names, seen)
                file.write(output)
                yield tally
            last_check()

    def _tags_of_alleles(self, alleles: Sequence["Rows"]) -> tuple[list[str], Tally]:
        counter, tags = self.counter(len(alleles)), []
        write = self.tags_of if self.lookup else self.writer.tags
        for each in alleles:
            calls = self.engine.calls(each.locus)
            counter.see(calls)
            tags.append(write(each.locus, calls))
        tally = self.tally_of(counter)
        for key in [key for each in alleles for key in each.unread]:
            tally.count("unread_tags", key)
        return tags, tally


def refuse_scattered(names: Sequence[str], seen: set[int]) -> None:
    """Refuses a table's allele that was seen earlier, and adds these alleles' hashes to `seen`."""
    if len(seen) > _REMEMBERED:
        seen.clear()
    for name in names:
        if hash(name) in seen:
            shown = " ".join(name.split("\t")[:3])
            raise DataError(
                f"the rows of {shown[:100]} are not next to each other, and a call needs them all",
                "; give the table in VEP's order, or sort it by Location",
            )
        seen.add(hash(name))
