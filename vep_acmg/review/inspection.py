"""What `inspect` says of a file: its consequences, its scores and how often they are filled."""

import re
import textwrap
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import TYPE_CHECKING

from vep_acmg._native.lines import Record
from vep_acmg.annotate import alleles_in, check_end, prepare_table
from vep_acmg.config.policy import Policy
from vep_acmg.engine import Engine, GeneCall
from vep_acmg.errors import VepAcmgError
from vep_acmg.io.sheets import aligned
from vep_acmg.model import BAD, UNTIED, Field, Locus
from vep_acmg.readers.dialects import conflicting_declarations, no_consequences
from vep_acmg.readers.header import Header
from vep_acmg.readers.places import Place
from vep_acmg.readers.vocabulary import vocabulary
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.notes import Note
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.rules.traits import is_listable
from vep_acmg.rules.words import needs_text
from vep_acmg.scores import requirements
from vep_acmg.scores.files import open_lookup
from vep_acmg.scores.layout import Layout
from vep_acmg.tags.counts import ADVICE
from vep_acmg.tags.writer import general_rule

if TYPE_CHECKING:
    from vep_acmg.readers.tables import TableReader

# Of records, by what was seen and in which tool, field or table.
Counts = Counter[tuple[str, str]]

_RECORDS, _MISSENSE, _RANKABLE = ("records", ""), ("missense", ""), ("rankable", "")
_ENOUGH_MISSENSE, _MOST_CHUNKS = 50, 40  # To read for advice on a refused input.
_TROUBLE = {
    **ADVICE,
    Note.MALFORMED_ENTRY: "an entry that does not fit the header, whose scores are not read",
    Note.UNRANKED_TRANSCRIPT: "a gene with no MANE, canonical or picked transcript",
}
_UNUSABLE = {BAD: "unreadable or out of range", UNTIED: "not tied to one ALT and gene"}
_wrapped = textwrap.TextWrapper(
    100, "  ", "    ", break_on_hyphens=False, break_long_words=False
).fill
_has_digit = re.compile(r"\d").search


class Inspection:
    """An inspection of one file: `count` runs on each chunk, and `lines` reads the total."""

    def __init__(
        self, header: bytes, policy: Policy, assume_missense: bool, is_table: bool = False
    ) -> None:
        self._is_table = is_table
        self._policy, self._assume_missense = policy, assume_missense
        self._scope = "" if policy.default.wanted else " in a gene that has a rule"
        self._header = Header(header)
        self._layout = layout = Layout.of_vcf(self._header, policy.tools, assume_missense=True)
        layout.with_files(open_lookup(policy, self._header))
        self._engine = Engine(layout, policy)
        self._ignored = list(layout.ignored())
        # What might stand in for a chosen tool is worth counting too.
        self._stand_ins = [
            (place, tool)
            for place, tool, reason in self._ignored
            if tool in policy.chosen_tools() and vocabulary().may_be_score(reason)
        ]
        tags = [place.name for place, _ in self._stand_ins if place.field < 0]
        self.info_keys = list(dict.fromkeys([*layout.info_keys(), *tags]))

    def count(self, records: list[Record]) -> Counts:
        check_end(records, self._layout)
        return self._count(records)

    def count_table(
        self, table: "TableReader", chunks: Iterator[tuple[bytes, int]]
    ) -> Generator[Counts, None, None]:
        prepare_table(table, self._layout, self.info_keys)
        for chunk, first_line in chunks:
            yield self._count([each.locus for each in alleles_in(table, chunk, first_line)])

    def _count(self, records: Sequence[Locus]) -> Counts:
        counts: Counts = Counter({_RECORDS: len(records)})
        for dialect in self._layout.dialects:
            key = next(iter(dialect.info_keys), "")
            counts["carried", key] = sum(key in record.info for record in records)
        for record in records:
            seen = set()
            for gene in self._missense(record, counts):
                seen.add(_MISSENSE)
                if Note.UNRANKED_TRANSCRIPT in gene.decision.notes and is_listable(
                    gene.transcript.id
                ):
                    seen.add(_RANKABLE)
                seen.update(("note", str(note)) for note in gene.decision.notes)
                for tool, band in zip(self._layout.fields, gene.bands, strict=True):
                    seen.add(("filled" if band.scores else _UNUSABLE.get(band, "empty"), tool))
            counts.update(seen)
        return counts

    def _missense(self, record: Locus, counts: Counts) -> list[GeneCall]:
        """A record's missense calls. The stand-ins that it fills are counted on the way."""
        calls = self._engine.calls(record)
        genes = [g for call in calls for g in call.genes if _is_missense(g)]
        if not genes:
            return []
        for place, _ in self._stand_ins:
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
                if counts[_MISSENSE] >= _ENOUGH_MISSENSE:
                    break
        if counts[_MISSENSE]:
            error.advice = requirements.ways_to_get(
                self._layout, self._policy, error.tool, filled=_filled_in(counts)
            )

    def lines(self, counts: Counts, complete: bool = True) -> Iterator[str]:
        yield aligned(list(self._overview(counts)), left=2)
        for title, rows in (
            (("Tool", "Field", "Filled on missense records", ""), self._fields(counts)),
            (("Ignored", "Resembles", "Why"), self._lookalikes(counts)),
        ):
            if table := list(rows):
                yield ""
                yield aligned([title, *table], left=len(title))
        yield from self._tools_that_genes_lack()
        refusals = list(self._refusals(counts))
        if not complete:
            refusals.append("the file is broken, and the counts stop short of the fault")
        yield ""
        outcome = "refuses" if refusals else "accepts"
        yield f"With the rule {general_rule(self._policy)}, annotate {outcome} this file."
        yield from (f"- {line}" for line in (*refusals, *self._advice(counts)))

    def _overview(self, counts: Counts) -> Iterator[tuple[str, str]]:
        missense = "taken for missense" if self._layout.dialect.assumed else "missense"
        yield (
            "Alleles" if self._is_table else "Records",
            f"{counts[_RECORDS]:,} ({counts[_MISSENSE]:,} {missense}{self._scope})",
        )
        for index, dialect in enumerate(self._layout.dialects):
            where = ""
            if self._is_table:
                where = ", as a table"
            elif not dialect.assumed:
                key = dialect.info_keys[0]
                where = f", INFO/{key} on {counts['carried', key]:,} records"
            yield "  failing that" if index else "Consequences", dialect.name + where

    def _fields(self, counts: Counts) -> Iterator[tuple[str, ...]]:
        for tool, field in self._layout.fields.items():
            remarks = ["chosen"] if tool in self._policy.chosen_tools() else []
            remarks += [f"{n:,} {why}" for why in _UNUSABLE.values() if (n := counts[why, tool])]
            remarks += [
                f"{code} at most {level}" for code, level in field.spec.max_strength.items()
            ]
            more = f" and {len(field.places) - 1} more" if len(field.places) > 1 else ""
            own = self._layout.file_fields.get(tool)
            sources = self._layout.source_of(tool) if own else f"{field.place}{more}"
            yield tool, sources, _share(counts, tool), "; ".join(remarks)

    def _lookalikes(self, counts: Counts) -> Iterator[tuple[str, ...]]:
        """A row for each ignored field. Those that are plainly no score share one per reason."""
        plain: dict[str, list[Place]] = {}
        for place, tool, reason in self._ignored:
            if reason in vocabulary().not_scores.values():
                plain.setdefault(reason, []).append(place)
            else:
                filled = (
                    f" (filled: {_share(counts, place)})"
                    if (place, tool) in self._stand_ins
                    else ""
                )
                yield str(place), tool, reason + filled
        for reason, (first, *rest) in plain.items():
            yield f"{first} and {len(rest)} more" if rest else str(first), "", reason

    def _tools_that_genes_lack(self) -> Iterator[str]:
        layout, policy = self._layout, self._policy
        unserved: dict[str, dict[str, list[str]]] = {}  # Genes, by tool and by what it is for.
        for gene in sorted(policy.named_genes()):
            needs = needs_text(policy.rule_for(gene))
            parts = {part for tool in needs for part in layout.tools[tool].ratio_of}
            for tool in needs.keys() - layout.fields.keys() - parts:
                unserved.setdefault(tool, {}).setdefault(needs[tool], []).append(gene)
        if unserved:
            yield "\nThese genes' rules need a tool that the file lacks:"
        for tool, by_use in sorted(unserved.items()):
            yield tool
            yield from (_wrapped(f"for {use}: {', '.join(by_use[use])}") for use in sorted(by_use))
            if (advice := layout.tools[tool].vep) and requirements.may_be_from_vep(layout):
                yield _wrapped(f"to get it, add to the VEP command: {advice}")

    def _refusals(self, counts: Counts) -> Iterator[str]:
        layout = self._layout
        if conflict := conflicting_declarations(self._header):
            yield str(conflict)
        elif layout.dialect.assumed and not self._assume_missense:
            yield str(no_consequences(self._header))
        for tool in self._policy.chosen_tools():
            if tool not in layout.fields and not layout.tools[tool].sum_of:
                yield from self._remedies(requirements.no_field(layout, tool), tool, counts)
        try:
            requirements.check_gene_fields(layout, self._policy)
        except VepAcmgError as error:
            yield str(error)

    def _advice(self, counts: Counts) -> Iterator[str]:
        layout = self._layout
        if counts[_RECORDS] and not counts[_MISSENSE]:
            yield f"no record is missense{self._scope}"
        for tool in self._policy.chosen_tools():
            if tool in layout.fields and counts[_MISSENSE] and not counts["filled", tool]:
                yield from self._remedies(f"no missense record has a usable {tool}", tool, counts)
        yield from requirements.unread_fields(layout, self._policy)
        for note, words in _TROUBLE.items():
            if number := counts["note", note.value]:
                yield f"on {number:,} of the missense records: {words}"
        ranked = layout.dialect.fields.keys() & {Field.MANE_SELECT, Field.CANONICAL}
        if layout.dialect.name == "VEP" and not ranked and not self._policy.files.mane:
            yield "to rank transcripts, add to the VEP command: --mane --canonical"
        if counts[_RANKABLE] and not self._policy.files.mane:
            yield "to rank transcripts by NCBI's MANE summary, add: --mane FILE"
        if SPLICE_TOOL not in layout.fields and self._policy.default.splicing:
            if requirements.may_be_from_vep(layout):
                yield f"to check splicing, add to the VEP command: {layout.tools[SPLICE_TOOL].vep}"
            else:
                yield f"to check splicing, name {SPLICE_TOOL}'s files with --scores"

    def _remedies(self, problem: str, tool: str, counts: Counts) -> Iterator[str]:
        layout = self._layout
        yield problem
        if best := requirements.substitute(layout, self._policy, tool, _filled_in(counts)):
            yield f"to use a tool that the file has, add: --tools {best}"
        for place, resembled in self._stand_ins:
            if resembled == tool and counts["filled", str(place)]:
                line = requirements.field_line(layout, tool, place)
                yield f"if {place} is the calibrated {tool}, configure: {line}"
        if layout.tools[tool].vep and requirements.may_be_from_vep(layout):
            yield f"to get {tool}, add to the VEP command: {layout.tools[tool].vep}"
        if setting := requirements.waiver(self._policy, tool):
            yield f"to judge only the genes that have a rule, configure: {setting}"
        yield f"to look {tool} up in its file, or in a table of your own, add: --scores FILE"


def _is_missense(gene: GeneCall) -> bool:
    situation = gene.decision.case.situation
    is_untied = Note.AMBIGUOUS_ALLELE in gene.decision.notes
    return situation.kind is Kind.MISSENSE or (situation.missense_somewhere and is_untied)


def _filled_in(counts: Counts) -> requirements.Filled:
    return lambda name: counts["filled", name]


def _share(counts: Counts, name: object) -> str:
    filled, total = counts["filled", str(name)], counts[_MISSENSE]
    return f"{filled:,} of {total:,}, {filled * 100 // total}%" if total else "-"
