"""Step 3 of docs/calls.md: whose score is it?

A score counts only for the allele and the amino-acid change that it was computed for.
scores/reader.py applies these rules in the order in which they stand here.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum

from msgspec import Struct

from vep_acmg.genetics.alleles import Allele, reverse_complement
from vep_acmg.genetics.gene_names import compare_genes
from vep_acmg.genetics.hgvs import (
    CodingChange,
    ProteinChange,
    base_changes,
    compare_coding_changes,
    compare_protein_changes,
    read_coding_change,
)
from vep_acmg.genetics.identity import Match, compare_transcripts, read_transcript
from vep_acmg.model import (
    DOUBTFUL,
    NO_SCORE,
    NOTHING,
    Band,
    Field,
    Gene,
    Score,
    State,
    Transcript,
    Variant,
)
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.tools import SPLICE_TOOL
from vep_acmg.rules.traits import Rank
from vep_acmg.rules.transcripts import ids_of
from vep_acmg.shortcuts import cached

# Their files have scores for stop gains too, and those are high.
SCORE_NULL_CHANGES = frozenset({"BayesDel", "VEST4"})
_START_OR_STOP = (Kind.NULL, Kind.STOP_LOST)
CHANGES_AN_AMINO_ACID = frozenset({Kind.MISSENSE, *_START_OR_STOP})
_PUBLISHED_NAME = re.compile(
    r"spliceai_scores\.(raw|masked)\.(snv|indel)\.(hg19|hg38|ensembl_mane[\w.]*)\.vcf\.gz"
    r"|(whole_genome_SNVs|InDels|gnomad\.genomes[\w.-]*\.indel)(_inclAnno)?\.tsv\.gz"
)


class Standing(StrEnum):
    """Whose a score file's score is, with its sign in the tag."""

    OWN = ":"
    BORROWED = "~"  # From other transcripts with the same change.
    UNTIED = "?"


def outranks_the_input(tool: str) -> bool:
    """Whether a score file's value replaces the input's. Of SpliceAI's two, the higher counts."""
    return tool != SPLICE_TOOL


def where_to_look(
    own: str, whole: str, scope: str, column: int, transcript: Transcript, gene: Gene
) -> Iterator[str]:
    """The texts in which a transcript's score is sought, in order. All but the first are borrowed.

    `own` is its item of the list `whole`, or that whole value. `column` is -1 for an INFO tag.

    Gate: where `own` is a usable score, or the gene has no value at all, this is not asked.
    """
    yield own
    if scope == "transcript":
        return
    yield whole
    if column >= 0 and transcript.is_whole():
        lent = {each[column] for each in gene.transcripts if _lends_its_score(each, transcript)}
        yield "&".join(sorted(lent - {""}))


def _lends_its_score(other: Transcript, transcript: Transcript) -> bool:
    """Another entry's score is a candidate only for the same amino-acid change."""
    if not (other.traits.missense and other.is_whole()):
        return False
    return transcript.change != "" and other.change == transcript.change


class Subject(Struct):
    """The protein change that is being judged, beside the others that the same allele makes."""

    transcripts: Collection[str]  # Its own id, and its MANE partner's.
    change: str  # Like `R/H`; empty if it is not known.
    changes: Mapping[str, str]  # By transcript, of every entry that changes an amino acid.
    has_rival: bool  # On some transcript the allele makes, or may make, another missense change.
    has_null_rival: bool  # On some it changes a start or a stop.


# Where no score can be another change's.
UNDISPUTED = Subject((), "", {}, has_rival=False, has_null_rival=False)


def subject_of(transcript: Transcript, gene: Gene, variant: Variant) -> Subject:
    """The change on this transcript, and its rivals.

    Gate: it has none if it is known, and is the same on each transcript whose kind of consequence
    `CHANGES_AN_AMINO_ACID`.
    """
    change, (genes_by_change, nulls, by_transcript) = transcript.change, _changes(variant)
    has_rival = any(
        is_rival(change, other, in_same_gene=genes == {gene.name})
        for other, genes in genes_by_change.items()
    )
    has_null_rival = bool(nulls - {change})
    if has_rival and any(_is_twin_with_other_change(each, transcript) for each in gene.transcripts):
        change = ""
    return Subject(ids_of(transcript, gene), change, by_transcript, has_rival, has_null_rival)


def _is_twin_with_other_change(other: Transcript, transcript: Transcript) -> bool:
    """Of entries that cannot be told apart, as dbNSFP's, either may have the gene's change."""
    is_twin = other.feature == transcript.feature and other.traits == transcript.traits
    return is_twin and other.change not in ("", transcript.change)


@cached(1)
def _changes(variant: Variant) -> tuple[dict[str, set[str]], set[str], dict[str, str]]:
    """Each missense change with its genes, those of a start or stop, and each transcript's."""
    genes: dict[str, set[str]] = {}
    nulls, changes = set(), {}
    for gene in variant.genes.values():
        for transcript in gene.transcripts:
            if transcript.traits.kind is Kind.MISSENSE:
                changes[transcript] = change = transcript.change
                genes.setdefault(change, set()).add(gene.name)
            elif _changes_start_or_stop(transcript):
                changes[transcript] = change = transcript.change
                nulls.add(change)
    if len(genes) < 2 and not nulls:
        return genes, nulls, {}
    return genes, nulls, _changes_by_id(changes)


def _changes_by_id(changes: Mapping[Transcript, str]) -> dict[str, str]:
    """Each transcript's change, or else its MANE partner's.

    Where its entries differ, their changes are joined, so that its score is no one change's.
    """
    own: dict[str, set[str]] = {}
    partners: dict[str, set[str]] = {}
    for transcript, change in changes.items():
        if change:
            for name in transcript.ids:
                (own if name == transcript.id else partners).setdefault(name, set()).add(change)
    return {name: "&".join(sorted(each)) for name, each in (partners | own).items()}


def _changes_start_or_stop(transcript: Transcript) -> bool:
    return transcript.traits.kind in _START_OR_STOP and transcript.change != ""


def is_rival(change: str, other_change: str, in_same_gene: bool) -> bool:
    """Where a change is not known, isoforms are taken to share it, and genes are not."""
    if change and other_change:
        return change != other_change
    return not in_same_gene


def is_copied(tool: str, column: int, transcript: Transcript, variant: Variant) -> bool:
    """Whether an entry with another change has the very same value, which is then neither's."""
    for gene in variant.genes.values():
        in_same_gene = transcript in gene.transcripts
        for other in gene.transcripts:
            is_scored = other.traits.kind is Kind.MISSENSE or (
                tool in SCORE_NULL_CHANGES and _changes_start_or_stop(other)
            )
            is_same = is_scored and other[column] == transcript[column]
            if is_same and is_rival(transcript.change, other.change, in_same_gene):
                return True
    return False


def protein_scores(tool: str, found: Sequence[Score], subject: Subject) -> list[Score]:
    """Of the scores that were found, the transcript's own, or else the candidates for them."""
    change = subject.change
    possible = [s for s in found if not (change and s.changes) or change in s.changes]
    own = [score for score in possible if score.transcript in subject.transcripts]
    has_rival = subject.has_rival or (subject.has_null_rival and tool in SCORE_NULL_CHANGES)
    return own or [score for score in possible if _is_for_the_change(score, subject, has_rival)]


def _is_for_the_change(score: Score, subject: Subject, has_rival: bool) -> bool:
    if subject.change and (change := subject.changes.get(score.transcript)):
        return change == subject.change
    if score.matched:
        return True
    if subject.change and score.changes:
        return len(score.changes) == 1
    return not has_rival and len(score.changes) < 2


def counts_if_undisputed(tool: str) -> bool:
    """Gate: where the rule above keeps a tool's undisputed score, it is not asked of each one."""
    score = Score("", "0", Band(State.PRESENT, (0,)))
    return protein_scores(tool, [score], UNDISPUTED) == [score]


def shows_the_strand(rows_change: str, transcript: Transcript) -> bool:
    """Whether a file's row is a table's SNV, whose strand is unknown, by the amino acids alone.

    It is if it has the transcript's change, unless the complementary base can make that too.
    """
    if not transcript.traits.missense or rows_change != transcript.change:
        return False
    changes = base_changes(rows_change) | base_changes(rows_change, mitochondrial=True)
    return bool(changes) and not any(
        (old, reverse_complement(new)) in changes for old, new in changes
    )


def if_shared_with_other_alts(score: Score) -> Score:
    """A value that may be another ALT's is evidence for none of them."""
    return score if score.band is NO_SCORE else DOUBTFUL


def if_for_principal_transcript(score: Score, transcript: Transcript) -> Score:
    """A field such as gnomAD's revel_max speaks only of the MANE or canonical transcript."""
    traits = transcript.traits
    return score if traits.rank >= Rank.CANONICAL and not traits.promoted else NOTHING


# The rows of score files. A score counts only if everything that its row states is the same: the
# build, the alleles, the gene, the transcript and the change. What is stated and cannot be read
# matches nothing. A file of another build is refused whole, and rows are found by their alleles.

_LEAVES_THE_PROTEIN = frozenset(
    {Kind.UTR, Kind.NONCODING, Kind.INTRONIC, Kind.SPLICE_REGION, Kind.UPSTREAM, Kind.OUTSIDE}
)


def is_published_file(name: str) -> bool:
    """Whether a file has the name under which SpliceAI or CADD publishes its precomputed scores.

    The next two gates hold only for these. Its first rows do not show what a joined file holds.
    """
    return _PUBLISHED_NAME.fullmatch(name) is not None


def is_file_of_indels(name: str, starts_with_substitutions: bool) -> bool:
    """Gate: no SNV is sought in a published file whose name and first rows show only indels."""
    return "indel" in name.lower() and not starts_with_substitutions


def is_precomputed(first_rows: Sequence[tuple[str, str, str]]) -> bool:
    """Gate: a file of every possible change has no spare bases in front, so none are sought.

    Its rows, as position, REF and ALT, are trimmed, and there are three or more at each position.
    A lab's own run has its callers' records instead, which it may repeat for each sample or gene.
    """
    alleles = set(first_rows)
    are_trimmed = all(len(ref) == 1 or len(alt) == 1 for _, ref, alt in alleles)
    return are_trimmed and 2 * len({position for position, _, _ in alleles}) < len(alleles)


def may_have_protein_scores(transcript: Transcript) -> bool:
    """Outside a transcript's coding sequence, a file's protein scores are all another one's."""
    return transcript.traits.kind not in _LEAVES_THE_PROTEIN


def is_another_genes(
    transcripts: Collection[str], genes: Collection[str], judged: Transcript, variant: Variant
) -> bool:
    """Whether a row for these transcripts and genes, none of them the judged one, lends nothing."""
    names = names_of(judged)
    if genes and names:
        return all(compare_genes(each, names) is not Match.SAME for each in genes)
    if len(variant.genes) < 2:
        return False
    owners = [
        gene
        for gene in variant.genes.values()
        if any(not each.ids.isdisjoint(transcripts) for each in gene.transcripts)
    ]
    own_name = judged.symbol or judged.gene_id
    return bool(owners) and all(gene.name != own_name for gene in owners)


class RowKey(Struct, frozen=True):
    """What a row of a lab's table states of its variant. What it leaves out is empty."""

    allele: Allele | None
    gene: str
    transcripts: tuple[str, ...]
    protein: ProteinChange | None
    coding: CodingChange | None
    amino_acids: str  # Like `R/H`. `protein_scores` compares these.
    is_readable: bool


class Fit(Struct, frozen=True):
    """How a row bears on the transcript that is judged."""

    is_own: bool  # Or else it is another transcript's, and at most a candidate.
    is_named: bool  # The row names the very change that the input does.
    has_same_bases: bool  # Or else only the protein change is known to be the same.


def fit_of(row: RowKey, transcript: Transcript, gene: Gene) -> Fit | None:
    """A row's fit, or None if it is not this variant's in this gene."""
    if not row.is_readable:
        return None
    if row.gene and compare_genes(row.gene, names_of(transcript)) is not Match.SAME:
        return None
    if not row.transcripts:
        # Only a position can show that a change which is numbered otherwise is this variant.
        others = gene.transcripts if row.allele else ()
        fit = _fit_on(row, transcript, is_own=True)
        return fit or next((f for f in _fits_on(row, others) if f.is_named), None)
    accessions = accessions_of(transcript, gene)
    if any(compare_transcripts(each, accessions) is Match.SAME for each in row.transcripts):
        return _fit_on(row, transcript, is_own=True)
    by_id = _transcripts_by_id(gene)
    if named := [by_id[each] for each in row.transcripts if each in by_id]:
        return next(_fits_on(row, named), None)
    if not all(map(read_transcript, row.transcripts)):  # Such as a further UniProt isoform.
        return None
    if row.allele:
        return Fit(is_own=False, is_named=False, has_same_bases=True)
    if not transcript.feature:  # It was typed with no transcript, which may be the row's.
        return _fit_on(row, transcript, is_own=False)
    return None


def _fits_on(row: RowKey, others: Sequence[Transcript]) -> Iterator[Fit]:
    return filter(None, (_fit_on(row, each, is_own=False) for each in others))


def _fit_on(row: RowKey, transcript: Transcript, *, is_own: bool) -> Fit | None:
    """No change may differ. Without a position, one of them must be known to be the same."""
    protein = compare_protein_changes(row.protein, transcript.protein_change)
    coding = compare_coding_changes(row.coding, read_coding_change(transcript.hgvsc))
    is_named = Match.SAME in (protein, coding)
    if Match.DIFFERENT in (protein, coding) or not (is_named or row.allele):
        return None
    return Fit(is_own, is_named, has_same_bases=bool(row.allele) or coding is Match.SAME)


def may_be_another_alleles(row: RowKey, fit: Fit | None, transcript: Transcript) -> bool:
    """Whether a row's SpliceAI score is in doubt, and so can bar BP4 but earn no code."""
    if fit:
        return not fit.has_same_bases
    return not row.gene or compare_genes(row.gene, names_of(transcript)) is Match.SAME


def names_of(transcript: Transcript) -> list[str]:
    """The symbol and ids of a transcript's gene."""
    hgnc = transcript[Field.HGNC]
    names = transcript.symbol, transcript.gene_id, f"HGNC:{hgnc}" if hgnc.isdecimal() else hgnc
    return [name for name in names if name]


def accessions_of(transcript: Transcript, gene: Gene) -> frozenset[str]:
    """The ids of a transcript, its MANE partner and its protein."""
    protein = read_transcript(transcript.hgvsp.partition(":")[0])
    ids = ids_of(transcript, gene)
    return ids | {protein} if protein else ids


@cached(1)
def _transcripts_by_id(gene: Gene) -> dict[str, Transcript]:
    return {name: each for each in gene.transcripts for name in each.ids}
