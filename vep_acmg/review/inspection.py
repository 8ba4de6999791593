"""What `inspect` counts in a file: its consequences, its scores and how often they are filled."""

import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import TYPE_CHECKING

from vep_acmg._native.lines import Record
from vep_acmg.annotate import alleles_in, check_end, prepare_table, refuse_scattered
from vep_acmg.config.policy import Policy
from vep_acmg.engine import Engine, GeneCall
from vep_acmg.errors import VepAcmgError
from vep_acmg.model import BAD, UNTIED, Locus
from vep_acmg.readers.header import Header
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.notes import Note
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.rules.traits import is_listable
from vep_acmg.scores import requirements
from vep_acmg.scores.files import open_lookup
from vep_acmg.scores.layout import Layout
from vep_acmg.tags.columns import taken_columns
from vep_acmg.tags.writer import TagWriter

if TYPE_CHECKING:
    from vep_acmg.readers.tables import TableReader

# Of records, by what was seen and in which tool, field or table.
Counts = Counter[tuple[str, str]]

RECORDS, MISSENSE, RANKABLE = ("records", ""), ("missense", ""), ("rankable", "")
UNUSABLE = {BAD: "unreadable or out of range", UNTIED: "not tied to one ALT and gene"}
_ENOUGH_MISSENSE, _MOST_CHUNKS = 50, 40  # To read for advice on a refused input.
_has_digit = re.compile(r"\d").search


class Inspection:
    """An inspection of one file. `count` runs on each chunk, and a `Verdict` reads the total."""

    def __init__(
        self, header: bytes, policy: Policy, columns: Sequence[str] = (), prefix: str = "ACMG"
    ) -> None:
        """`columns` are those of an annotator's table. A VCF has none."""
        self.header, self.policy, self.is_table = Header(header), policy, bool(columns)
        self.layout = layout = Layout.of_vcf(self.header, policy.tools, assume_missense=True)
        layout.with_files(open_lookup(policy, self.header))
        self._engine = Engine(layout, policy)
        own = "ACMG_TX_", f"{prefix}_DETAIL_"  # The plugin's fields, and ours in VEP's table.
        self.ignored = [each for each in layout.ignored() if not each[0].name.startswith(own)]
        # What might stand in for a chosen tool is worth counting too.
        self.stand_ins = [
            (place, tool)
            for place, tool, reason in self.ignored
            if tool in policy.chosen_tools() and vocabulary().may_be_score(reason)
        ]
        writer = TagWriter(self.header, self._engine, prefix)
        self.tag_keys, self.taken_columns = writer.replaced_keys, taken_columns(columns, writer)
        declared = {tag.key for tag in self.header.tags} | self.header.own_keys
        # annotate stops at a record that has one of these.
        watched = [] if self.is_table else [SPLICE_TOOL, *self.tag_keys]
        self._undeclared = [key for key in watched if key not in declared]
        tags = [place.name for place, _ in self.stand_ins if place.field < 0]
        self.info_keys = list(dict.fromkeys([*layout.info_keys(), *tags, *self._undeclared]))

    def count(self, records: list[Record]) -> Counts:
        check_end(records, self.layout)
        return self._count(records)

    def count_table(
        self, table: "TableReader", chunks: Iterator[tuple[bytes, int]]
    ) -> Generator[Counts, None, None]:
        prepare_table(table, self.layout, self.info_keys)
        seen: set[int] = set()
        for chunk, first_line in chunks:
            alleles = alleles_in(table, chunk, first_line)
            refuse_scattered([each.name for each in alleles if each.name], seen)
            yield self._count([each.locus for each in alleles])

    def _count(self, records: Sequence[Locus]) -> Counts:
        counts: Counts = Counter({RECORDS: len(records)})
        for dialect in self.layout.dialects:
            key = next(iter(dialect.info_keys), "")
            counts["carried", key] = sum(key in record.info for record in records)
        for record in records:
            for key in self._undeclared:
                if key in record.info:
                    counts["undeclared", key] += 1
            seen = set()
            for gene in self._missense(record, counts):
                seen.add(MISSENSE)
                notes = gene.decision.notes
                if Note.UNRANKED_TRANSCRIPT in notes and is_listable(gene.transcript.id):
                    seen.add(RANKABLE)
                seen.update(("note", str(note)) for note in notes)
                for tool, band in zip(self.layout.fields, gene.bands, strict=True):
                    seen.add(("filled" if band.scores else UNUSABLE.get(band, "empty"), tool))
            counts.update(seen)
        return counts

    def _missense(self, record: Locus, counts: Counts) -> list[GeneCall]:
        """A record's missense calls. The stand-ins that it fills are counted on the way."""
        calls = self._engine.calls(record)
        genes = [g for call in calls for g in call.genes if _is_missense(g)]
        if not genes:
            return []
        for place, _ in self.stand_ins:
            if place.field < 0:
                text = record.info.get(place.name, "")
            else:
                text = genes[0].transcript[place.field]
            if _has_digit(text):
                counts["filled", str(place)] += 1
        return genes

    def improve_advice(
        self, error: requirements.MissingTool, chunks: Generator[Counts, None, None]
    ) -> None:
        """Reads the first records, so that a refusal does not advise a tool that has no scores."""
        counts: Counts = Counter()
        with closing(chunks), suppress(VepAcmgError):
            for more in islice(chunks, _MOST_CHUNKS):
                counts.update(more)
                if counts[MISSENSE] >= _ENOUGH_MISSENSE:
                    break
        if counts[MISSENSE]:
            error.advice = requirements.ways_to_get(
                self.layout, self.policy, error.tool, filled=filled_in(counts)
            )


def _is_missense(gene: GeneCall) -> bool:
    situation = gene.decision.case.situation
    is_untied = Note.AMBIGUOUS_ALLELE in gene.decision.notes
    return situation.kind is Kind.MISSENSE or (situation.missense_somewhere and is_untied)


def filled_in(counts: Counts) -> requirements.Filled:
    return lambda name: counts["filled", name]
