"""What a run saw: counted per chunk, added up, and summarised.

The file is compiled, with the C types of counts.pxd.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from msgspec import Struct

from vep_acmg._native.lines import Record
from vep_acmg.engine import AlleleCall, GeneCall
from vep_acmg.errors import DataError
from vep_acmg.model import BAD, UNTIED, Locus
from vep_acmg.rules.decision import Decision, Status
from vep_acmg.rules.notes import MISSING_PREFIX, Note
from vep_acmg.rules.tools import (
    SPLICE_TOOL,
    Tool,
    code_name,
    may_be_run_of_percentages,
    share_of_percentages,
)
from vep_acmg.rules.traits import Rank, is_listable
from vep_acmg.shortcuts import cached

_SPLIT = "split multi-allelic records (bcftools norm -m- -f) before VEP or any other annotator"
_CUT_DECIMALS = (
    " (a whole number is unreadable in a field of percentages, and under Type=Integer, where "
    "htslib cuts decimals off)"
)
ADVICE = {
    Note.AMBIGUOUS_ALLELE: "the annotation cannot be tied to the ALT; run bcftools norm -m- -f "
    "before VEP or any other annotator, and not after it",
    Note.UNANNOTATED_ALLELE: "the ALT has no annotation; merge files (bcftools merge) before VEP "
    "or any other annotator, or give it the merged file",
    Note.AMBIGUOUS_SCORE: "a score may be for another ALT or another protein change, or be a high "
    "splice score that cannot be read; scores that name their transcripts, as dbNSFP's do with "
    "Ensembl_transcriptid, can be told apart",
    Note.UNPLACED_ALLELE: "the table does not show the allele's strand or its bases, so it was not "
    "looked up by position; give VEP a VCF, and --show_ref_allele --uploaded_allele --hgvs",
    Note.LIFTED_ALLELE: "a liftover swapped or complemented the alleles; annotate the lifted file "
    "afresh, without its old annotations and the liftover's flags (bcftools annotate -x INFO)",
    Note.FALLBACK: "a part of the sum has no score, so the fallback tool decided",
    Note.MANE_DISAGREES: "the annotator marks other transcripts as MANE than the list does, and "
    "the list was followed; annotate with the list's release of MANE if you can",
    Note.MANE_NOT_FOUND: "the MANE list's transcripts have no entry, so a change to the protein is "
    "left to a person; if the annotator's gene model lacks them, name the transcript in the config",
}
_MOST_GENES = 10  # To name in one warning.
Key = tuple[str, Any]  # The name of one of a tally's counters, and what is counted in it.


class _Part:
    """One of a tally's counters. They share a plain dict, which is cheap to send and to add."""

    def __set_name__(self, owner: object, name: str) -> None:
        self._name = name

    def __get__(self, tally: "Tally", owner: object) -> Counter[Any]:
        return Counter({key: n for (name, key), n in tally.counts.items() if name == self._name})

    def __set__(self, tally: "Tally", counter: Counter[Any]) -> None:
        tally.counts = {key: n for key, n in tally.counts.items() if key[0] != self._name}
        tally.counts |= {(self._name, key): n for key, n in counter.items()}


class Tally(Struct):
    records: int = 0
    counts: dict[Key, int] = {}
    first_bad_value: dict[str, str] = {}  # By tool: the text, where it is, and any likely cause.
    first_percentage: dict[str, str] = {}  # By tool: where it is.
    remarks: list[str] = []  # Warnings of the run as a whole.

    points = _Part()  # Of the alleles with a code.
    statuses = _Part()  # Of the judged alleles.
    notes = _Part()  # This and the rest count alleles in genes.
    asked = _Part()  # By tool, the votes that it was in.
    abstained = _Part()
    bad_values = _Part()
    percentages = _Part()  # By tool, the alleles with a score like 85.
    above_lowest_band = _Part()  # By tool, the usable scores that the rule goes by.
    splice_scores = _Part()  # By whether the gene had one, where the input has the field.
    shared_by_alts = _Part()  # Ambiguous alleles with a value that may be another ALT's.
    untagged = _Part()  # Records that lose an earlier run's tags.
    unread_tags = _Part()  # By key, those in a table that look like SpliceAI's.
    look_ups = _Part()  # In score files.
    absent_transcripts = _Part()  # By the transcripts that a rule names.
    ranking = _Part()  # The keys show whether any transcript is ranked, and if a list could help.
    unscored = _Part()  # By the tool that a gene's own rule needs.
    unserved = _Part()  # Of those, where the input lacks the tool: by tool and gene.

    def count(self, part: str, key: object) -> None:
        self.counts[part, key] = self.counts.get((part, key), 0) + 1

    def add(self, later: "Tally") -> None:
        self.records += later.records
        for key, count in later.counts.items():
            self.counts[key] = self.counts.get(key, 0) + count
        self.first_bad_value = later.first_bad_value | self.first_bad_value
        self.first_percentage = later.first_percentage | self.first_percentage

    def refuse_percentages(self) -> None:
        """For the end of a run: a field's scale shows only in its scores as a whole."""
        for tool, count in sorted(self.percentages.items()):
            if may_be_run_of_percentages(count, self.above_lowest_band[tool]):
                raise DataError(
                    f"{tool} seems to be in percent, so a score such as 1 may mean 1%: {count:,} "
                    f"alleles have one over 1, the first at {self.first_percentage[tool]}",
                    "; write every score as a fraction from 0 to 1",
                )

    @property
    def codes(self) -> Counter[str]:
        """From the strongest PP3 to the strongest BP4."""
        counts: Counter[str] = Counter()
        for points in sorted(self.points, reverse=True):
            counts[code_name(points)] += self.points[points]
        return counts

    def summary(self) -> Iterator[str]:
        statuses = {s.value: self.statuses[s] for s in reversed(Status) if self.statuses[s]}
        yield f"{self.records:,} records, {self.statuses.total():,} alleles judged"
        for title, counts in (("codes", self.codes), ("status", statuses)):
            if counts:
                yield f"{title}: " + ", ".join(f"{key} {n:,}" for key, n in counts.items())
        if self.asked:
            missing = (f"{t} {self.abstained[t]:,} of {n:,}" for t, n in sorted(self.asked.items()))
            yield f"scores missing: {', '.join(missing)}"
        if self.unscored:
            missing = (f"{tool} {n:,}" for tool, n in sorted(self.unscored.items()))
            yield f"scores missing in genes with a rule of their own: {', '.join(missing)}"
        yield from (f"warning: {warning}" for warning in self.warnings())

    def warnings(self) -> Iterator[str]:
        yield from self.remarks
        for tool, count in sorted(self.asked.items()):
            if self.abstained[tool] == count:
                yield f"{tool} votes, but is empty or unusable on every missense allele"
        for tool, keys in groupby(sorted(self.unserved), key=itemgetter(0)):
            genes, count = [gene for _, gene in keys], self.unscored[tool]
            named = ", ".join(genes[:_MOST_GENES])
            if len(genes) > _MOST_GENES:
                named += " and others"
            alleles = "alleles" if count > 1 else "allele"
            yield (
                f"the file has no {tool}, so {count:,} {alleles} went unscored in "
                f"{named}; `vep-acmg inspect` with the same config says how to get it"
            )
        for tool, first in sorted(self.first_bad_value.items()):
            yield (
                f"{tool}: {self.bad_values[tool]:,} unreadable or out-of-range values gave no "
                f"evidence; the first is {first}"
            )
        if count := self.notes[Note.MALFORMED_ENTRY]:
            yield f"{count:,} entries do not fit their header, so their scores were not read"
        if count := self.notes[Note.GENE_UNIDENTIFIED]:
            yield f"{count:,} alleles are in genes that lack the config's kind of id; use symbols"
        if absent := self.absent_transcripts:
            named = ", ".join(f"{names} ({n:,})" for names, n in sorted(absent.items()))
            yield (
                f"{absent.total():,} alleles were judged on another transcript than their rule "
                f"names, since their annotation lacks it: {named}"
            )
        yield from self._ranking_warning()
        if self.splice_scores["missing"] and not self.splice_scores["present"]:
            yield (
                f"{SPLICE_TOOL} is declared, but is empty or unusable on every judged allele, "
                "so splicing went unchecked"
            )
        for key, count in sorted(self.unread_tags.items()):
            yield (
                f"{count:,} rows have a SpliceAI score in Otherinfo ({key}) that was not read, as "
                "the table's first rows have none; annotate ANNOVAR's VCF instead"
            )
        if count := self.untagged.total():
            yield f"{count:,} records lose the tags of an earlier run, as they are not judged now"
        for note, advice in ADVICE.items():
            if count := self.notes[note]:
                yield f"{count:,} calls are noted {note}: {advice}"
        if count := self.shared_by_alts.total():
            yield f"{count:,} alleles share a score with other ALTs; {_SPLIT}"

    def _ranking_warning(self) -> Iterator[str]:
        ranking = self.ranking
        if not self.notes[Note.UNRANKED_TRANSCRIPT] or ranking["ranked"]:
            return
        if ranking["has_list"]:
            yield "the MANE list has none of the transcripts that were judged, so it ranked none"
        elif ranking["listable"]:
            yield (
                "the input marks no transcript as MANE, canonical or picked, so a minor isoform "
                "may have been judged; add --mane with NCBI's MANE summary"
            )


class CallCounter:
    """Counts a chunk's calls. Few distinct decisions occur, so they are looked into afterwards."""

    def __init__(self, records: int, has_mane_list: bool = False) -> None:
        self._tally = Tally(records)
        if has_mane_list:
            self._tally.count("ranking", "has_list")
        self._of_alleles: dict[Decision, int] = {}
        self._of_genes: dict[Decision, int] = {}
        self._unreadable: set[Decision] = set()  # Those that may have come with a bad value.
        self._last_percentage: dict[str, AlleleCall] = {}  # By tool. Genes may share one score.

    def see_and_write(
        self,
        records: Iterable[Record],
        each_calls: Iterable[list[AlleleCall]],
        write: Callable[[Record, list[AlleleCall]], str],
    ) -> list[str]:
        """Counts each record's calls as they come, and gives the INFO text that `write` makes."""
        tags = []
        calls: list[AlleleCall]
        for record, calls in zip(records, each_calls, strict=True):
            if calls:
                self.see(calls)
            elif record.had_tags:
                self._tally.count("untagged", record.contig)
            tags.append(write(record, calls) if calls else "")
        return tags

    def see(self, calls: list[AlleleCall]) -> None:
        """Counts one record's calls."""
        call: AlleleCall
        gene: GeneCall
        for call in calls:
            self._of_alleles[call.decision] = self._of_alleles.get(call.decision, 0) + 1
            if call.variant.shared and Note.AMBIGUOUS_SCORE in call.decision.notes:
                self._tally.count("shared_by_alts", call.variant.locus.contig)
            for gene in call.genes:
                seen = self._of_genes.get(gene.decision, 0)
                self._of_genes[gene.decision] = seen + 1
                if not seen:
                    self._see_rank(gene)
                    if _may_have_bad_value(gene.decision):
                        self._unreadable.add(gene.decision)
                if self._unreadable and gene.decision in self._unreadable:
                    self._see_bad_values(gene, call)

    def _see_rank(self, gene: GeneCall) -> None:
        situation = gene.decision.case.situation
        is_marked = situation.rank not in (Rank.NONE, Rank.CONFIGURED)
        if is_marked or Note.MANE_NOT_FOUND in situation.notes:
            self._tally.count("ranking", "ranked")
        elif situation.rank is Rank.NONE and is_listable(gene.transcript.id):
            self._tally.count("ranking", "listable")

    def _see_bad_values(self, gene: GeneCall, call: AlleleCall) -> None:
        locus: Locus = call.variant.locus
        for tool, score in gene.scores.items():
            read = gene.decision.case.rule.tools[tool]
            if (score.band is not BAD and not score.is_percentage) or read.sum_of:
                continue
            self._tally.count("bad_values", tool)
            site = f"{locus.contig}:{locus.position}"
            hint = _CUT_DECIMALS if _is_valid_whole_number(score.text, read) else ""
            shown = "a percentage" if score.is_percentage else f"'{score.text}'"
            self._tally.first_bad_value.setdefault(tool, f"{shown} at {site}{hint}")
            is_percentage = score.is_percentage or _is_percentage(score.text, read)
            if is_percentage and self._last_percentage.get(tool) is not call:
                self._last_percentage[tool] = call
                self._tally.count("percentages", tool)
                self._tally.first_percentage.setdefault(tool, site)

    def tally(self) -> Tally:
        counts = self._tally.counts
        for decisions, keys_of in (self._of_alleles, _allele_keys), (self._of_genes, _gene_keys):
            for decision, count in decisions.items():
                for key in keys_of(decision):
                    counts[key] = counts.get(key, 0) + count
        return self._tally


def tally_of_calls(each_calls: Iterable[list[AlleleCall]]) -> Tally:
    """The counts of some records' calls, where no tags are written."""
    counter = CallCounter(0)
    for calls in each_calls:
        counter.see(calls)
    return counter.tally()


def _may_have_bad_value(decision: Decision) -> bool:
    return Note.BAD_VALUE in decision.notes or (SPLICE_TOOL, UNTIED) in decision.case.bands


def _is_percentage(text: str, tool: Tool) -> bool:
    """Whether a bad value, in which a percent sign is escaped once or twice, is like 85."""
    candidates = re.sub("%(?:25)+", "%", text).split("&")
    return tool.is_fraction and share_of_percentages(candidates) > 0


def _is_valid_whole_number(text: str, tool: Tool) -> bool:
    """Whether only a declaration of Type=Integer can have made the text unreadable."""
    if tool.categories or not re.fullmatch(r"[-+]?[0-9]{1,18}", text):
        return False
    return tool.range[0] <= int(text) <= tool.range[1]


@cached(4096)
def _allele_keys(decision: Decision) -> list[Key]:
    points = [("points", decision.evidence)] if decision.evidence else []
    return [("statuses", decision.status.value), *points]


@cached(4096)
def _gene_keys(decision: Decision) -> list[Key]:
    parts = {"notes": decision.notes, "asked": decision.voters, "abstained": decision.abstained}
    if Note.TRANSCRIPT_NOT_FOUND in decision.notes:
        parts["absent_transcripts"] = ["/".join(decision.case.rule.transcripts)]
    if (band := dict(decision.case.bands).get(SPLICE_TOOL)) and decision.case.rule.splicing:
        parts["splice_scores"] = ["present" if band.scores else "missing"]
    parts["above_lowest_band"] = [tool for tool, band in decision.case.bands if any(band.scores)]
    counted = [(name, str(key)) for name, keys in parts.items() for key in keys]
    return [*counted, *_unscored_keys(decision)]


def _unscored_keys(decision: Decision) -> Iterator[Key]:
    gene, in_file = decision.case.rule.gene, dict(decision.case.bands)
    if not gene or decision.status is not Status.NO_SCORE:
        return
    for note in decision.notes:
        tool = note.removeprefix(MISSING_PREFIX)
        if tool != note and tool not in decision.voters:
            yield "unscored", tool
            if tool not in in_file:
                yield "unserved", (tool, gene)
