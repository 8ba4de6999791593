"""The comparison of two rules on one input."""

from collections.abc import Iterator, Sequence
from math import inf

from vep_acmg._native.lines import Record
from vep_acmg.compare.carriers import (
    CARRIER_COLUMNS,
    Scope,
    carrier_cells,
    carriers_in,
    genes_to_show,
)
from vep_acmg.compare.causes import reason_for_one_rule, reasons_between_rules, scores_read
from vep_acmg.compare.changes import (
    COLUMNS,
    EXAMPLES,
    Changes,
    example_text,
    version_warnings,
    why_text,
)
from vep_acmg.engine import AlleleCall, GeneCall
from vep_acmg.explain.calls import Review, gene_call, outcome_of
from vep_acmg.io.pipeline import Batch
from vep_acmg.io.sheets import as_tsv
from vep_acmg.tags.counts import tally_of_calls
from vep_acmg.tags.stored import GENE_ID, NOT_JUDGED, SYMBOL, StoredCall, entry_outcome, gene_of

Outcome = tuple[str, dict[str, str]]  # That in the per-ALT tags, and each gene's.
Outcomes = dict[str, Outcome]  # By ALT.

RULE_COLUMNS = (*COLUMNS, *CARRIER_COLUMNS)
_UNJUDGED: Outcome = NOT_JUDGED, {}


class RuleComparison:
    """A comparison of two rules. Without `every_row`, only enough rows for examples are made."""

    def __init__(self, old: Review, new: Review, scope: Scope, every_row: bool) -> None:
        self._old, self._new, self._scope = old, new, scope
        old.genotypes = new.genotypes = scope.chosen_genotypes
        # A worker takes chunks in order, so its first rows include its share of the examples.
        self._rows_wanted = inf if every_row else EXAMPLES
        self.info_keys = list(dict.fromkeys([*old.info_keys, *new.info_keys]))

    def compare(self, records: Batch) -> tuple[bytes, Changes]:
        """The changes in a chunk, as lines of TSV and as counts."""
        changes, scope = Changes(), self._scope
        rows: list[Sequence[str]] = []
        wanted = max(self._rows_wanted, EXAMPLES) if records.is_repeat else self._rows_wanted
        if scope.has_chosen:
            changes.genotypes.see(records)
        olds = self._old.judge(records, changes.drift)
        assert self._new.annotator
        news = [*self._new.annotator.calls(records)]
        changes.new_calls = tally_of_calls(news)
        old_codons, new_codons = self._old.codon_calls(records), self._new.codon_calls(records)
        for (record, old_calls, tagged), new_calls in zip(olds, news, strict=True):
            if record.index in old_codons:
                _, old_calls, tagged = old_codons[record.index]
            if record.index in new_codons:
                _, new_calls, _ = new_codons[record.index]
            old = _outcomes(old_calls) if tagged is None else _tagged_outcomes(tagged)
            new = _outcomes(new_calls)
            for alt in old | new:
                before, after = old.get(alt, _UNJUDGED), new.get(alt, _UNJUDGED)
                genes = _changed_genes(before[1], after[1]) if before != after else []
                if scope.genes:
                    names = _gene_names(alt, [*old_calls, *new_calls], tagged or [])
                    if not (listed := scope.listed(names)):
                        changes.count_if_nameless(names)
                        continue
                    genes = genes_to_show(genes, listed, tags_change=before[0] != after[0])
                zygosities = scope.zygosities(record, alt) if genes or scope.has_chosen else {}
                if scope.has_chosen and not carriers_in(zygosities):
                    if genes and zygosities:
                        changes.uncalled += 1
                    continue
                changes.transitions[before[0], after[0]] += 1
                if not genes:
                    continue
                changes.count(len(genes), zygosities)
                if len(rows) < wanted:
                    for row in self._rows(record, alt, genes, before, after, old_calls, new_calls):
                        rows.append((*row, *carrier_cells(zygosities)))
                        if len(changes.examples) < EXAMPLES:
                            changes.examples.append(example_text(row, zygosities))
        self._rows_wanted -= len(rows)
        changes.old_look_ups = self._old.take_look_ups()
        changes.new_look_ups = self._new.take_look_ups()
        return as_tsv(rows), changes

    def warnings(self, total: Changes) -> list[str]:
        """The warnings of both sides, each once: they may read the same score file."""
        old, new = self._old, self._new
        of_files = old.file_warnings(total.old_look_ups) + new.file_warnings(total.new_look_ups)
        of_version = version_warnings(
            old.policy, old.provenance.config_sha256, new.policy, new.provenance.config_sha256
        )
        of_sides = [*old.warnings, *new.warnings, *of_version, *of_files, *total.drift.warnings()]
        return [*dict.fromkeys([*of_sides, *self._scope.warnings, *total.warnings()])]

    def _rows(
        self,
        record: Record,
        alt: str,
        genes: list[str],
        before: Outcome,
        after: Outcome,
        old_calls: list[AlleleCall],
        new_calls: list[AlleleCall],
    ) -> Iterator[Sequence[str]]:
        """A row for each of these genes. Old and New are the per-ALT tags' outcomes."""
        site = (*record.site()[:2], record.ref, alt)
        for gene in genes:
            was, now = before[1].get(gene, NOT_JUDGED), after[1].get(gene, NOT_JUDGED)
            old, new = gene_call(old_calls, alt, gene), gene_call(new_calls, alt, gene)
            if was != (outcome_of(old.decision) if old else NOT_JUDGED):
                reasons = ["the tags are not what the file's own rule gives now"]
            elif old and new:
                reasons = reasons_between_rules(old, new)
            else:
                other = self._new if old else self._old
                reasons = [reason_for_one_rule(gene, other.policy, is_new=not old)]
            shown = before[0], after[0]
            scores = ", ".join(map(" ".join, _deciding_values(old, new).items()))
            yield (*site, gene, *shown, scores, why_text(reasons, (was, now), shown))


def _changed_genes(before: dict[str, str], after: dict[str, str]) -> list[str]:
    """The genes whose call changes, or the first gene where only the per-ALT tags do."""
    genes = before | after
    return [gene for gene in genes if before.get(gene) != after.get(gene)] or [*genes][:1]


def _gene_names(
    alt: str, calls: list[AlleleCall], tagged: list[StoredCall]
) -> list[tuple[str, str]]:
    """The symbol and the id of each gene in which an ALT is judged."""
    judged = (gene.transcript for call in calls if call.variant.alt == alt for gene in call.genes)
    entries = (entry for allele in tagged if allele.alt == alt for entry in allele.entries)
    names = [(transcript.symbol, transcript.gene_id) for transcript in judged]
    return names + [(entry[SYMBOL], entry[GENE_ID]) for entry in entries]


def _deciding_values(*calls: GeneCall | None) -> dict[str, str]:
    scores = (scores_read(call) for call in calls if call)
    return {tool: score.text for each in scores for tool, score in each.items() if score.text}


def _outcomes(calls: list[AlleleCall]) -> Outcomes:
    outcomes = {}
    for call in calls:
        by_gene = {gene.gene: outcome_of(gene.decision) for gene in call.genes}
        outcomes[call.variant.alt] = outcome_of(call.decision), by_gene
    return outcomes


def _tagged_outcomes(alleles: list[StoredCall]) -> Outcomes:
    return {
        allele.alt: (allele.outcome, {gene_of(e): entry_outcome(e) for e in allele.entries})
        for allele in alleles
        if allele.status
    }
