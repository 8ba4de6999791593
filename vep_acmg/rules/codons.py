"""Two changes in one codon. On one haplotype they make a third, which no score is for."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto

from msgspec import Struct

from vep_acmg import shortcuts
from vep_acmg.genetics.alleles import trimmed
from vep_acmg.model import Field, Gene, Neighbours, Transcript, Variant
from vep_acmg.rules.consequences import CODING
from vep_acmg.rules.notes import Note
from vep_acmg.shortcuts import cached

REACH = 2  # The most bases between two of a codon, unless an intron parts them.
LONGEST_INTRON = 1_200_000  # Human introns reach about 1.1 million bases.
MOST_IN_A_CODON = 16  # Records that are remembered of one. It has nine possible SNVs.
GENOTYPE_KEYS = ("GT", "PS", "PGT", "PID")  # GATK gives read-backed phase in the last two.
_MOST_BASES = 20  # Of one substitution that are compared.
_CODING_SPAN = re.compile(r"(?:^|c\.)(\d{1,9})[-_](\d{1,9})(?:$|/|del|inv)")
_DOUBT = {None: 0, Note.CODON_MAY_CHANGE_TWICE: 1, Note.CODON_CHANGED_TWICE: 2}


class Carriage(Struct, frozen=True):
    """How one sample carries one ALT."""

    haplotypes: tuple[bool, ...]  # Whether each has it.
    phase_set: str | None  # None if the genotype is not phased.


class _Phase(Enum):
    TOGETHER = auto()
    UNKNOWN = auto()
    APART = auto()


def codon_notes(transcript: Transcript, gene: Gene, variant: Variant) -> tuple[str, ...]:
    """What the variant's neighbours, the genotypes and any earlier tags say of its codon."""
    near = variant.neighbours
    if not near or not _changed_positions(variant) or transcript.traits.kind not in CODING:
        return ()
    earlier = _earlier_note(gene, variant, near)
    if earlier and not _is_still_shown(earlier, gene, variant, near):
        return earlier, Note.CODON_DOUBT_KEPT
    is_carried = near.samples and any(any(c.haplotypes) for c in _carriages(variant, near.samples))
    note = _shown_note(transcript, gene, variant, near, near.samples if is_carried else None)
    notes: tuple[str, ...] = (note,) if note else ()
    if is_carried and near.tagged is not None and note != earlier:
        notes += (Note.CODON_OF_SAMPLE,)
    return notes


def _earlier_note(gene: Gene, variant: Variant, near: Neighbours) -> Note | None:
    """The note in the record's tags. Its ALT may have been trimmed since, or its gene renamed."""
    tagged = near.tagged or ()
    of_alt = [each for each in tagged if each[0] == variant.alt] or tagged
    of_gene = [each for each in of_alt if each[1] == gene.name] or [
        each for each in of_alt if each[1] not in variant.genes
    ]
    notes = (note for note in _DOUBT if any(note in each[2].split("&") for each in of_gene))
    return max(notes, key=_DOUBT.__getitem__, default=None)


def _is_still_shown(earlier: Note, gene: Gene, variant: Variant, near: Neighbours) -> bool:
    """Whether the file still has the grounds for a note. Filtering them out settles nothing."""
    coding = (each for each in gene.transcripts if each.traits.kind in CODING)
    shown = (_shown_note(each, gene, variant, near, None) for each in coding)
    return any(_DOUBT[note] >= _DOUBT[earlier] for note in shown)


def _shown_note(
    transcript: Transcript,
    gene: Gene,
    variant: Variant,
    near: Neighbours,
    samples: Sequence[int] | None,
) -> Note | None:
    """The gravest note that any neighbour gives, for the chosen samples or else for all.

    Gate: in a crowd of neighbours, a record that is repeated is shown only once.
    """
    own, notes = _changed_positions(variant), []
    others = [each for each in near.variants if _changes_codon_again(transcript, gene, own, each)]
    bases = {each.locus.position for each in (variant, *others) if len(each.alt) == 1}
    if len(bases) > 3:  # No codon has so many, so the input's numbers do not name one.
        others = [each for each in others if abs(each.locus.position - own[0]) <= REACH]
    for other in others:
        if not _disagree(variant, other):
            pairs = zip(_carriages(variant, samples), _carriages(other, samples), strict=False)
            notes.append(_note(set(pairs), is_for_chosen=samples is not None))
    return max(notes, key=_DOUBT.__getitem__, default=None)


def _disagree(variant: Variant, other: Variant) -> bool:
    """Whether two variants change one base in two ways, and so are on two haplotypes."""
    if _is_indel(other):
        start, removed, _ = trimmed(
            other.locus.position, other.locus.ref.upper(), other.alt.upper()
        )
        return any(start <= at < start + len(removed) for at in _changed_positions(variant))
    return any(
        variant.alt[at - variant.locus.position].upper()
        != other.alt[at - other.locus.position].upper()
        for at in set(_changed_positions(variant)).intersection(_changed_positions(other))
    )


def _is_indel(variant: Variant) -> bool:
    return variant.alt.isalpha() and len(variant.alt) != len(variant.locus.ref)


def _changed_positions(variant: Variant) -> list[int]:
    """The bases that a substitution changes. It may be padded to the length of a deletion."""
    ref, alt = variant.locus.ref.upper(), variant.alt.upper()
    if len(ref) != len(alt):
        return []
    pairs = enumerate(zip(ref, alt, strict=True), variant.locus.position)
    return [position for position, (before, after) in pairs if before != after][:_MOST_BASES]


def _changes_codon_again(
    transcript: Transcript, gene: Gene, own: list[int], other: Variant
) -> bool:
    """Whether another variant changes a further base of the codon. An MNV may hold both."""
    changed = _changed_positions(other)
    gap = min((abs(a - b) for a in own for b in changed if b not in own), default=0)
    if _is_indel(other):
        gap = min(abs(at - other.locus.position) for at in own)
    elif not gap:
        return False
    # Where a neighbour's entries are in doubt, they are at least of the same place.
    for reading in other.readings or (other,):
        its_gene = reading.genes.get(gene.name) or reading.genes.get("")
        entries = its_gene.transcripts if its_gene else []
        coding = [each for each in entries if each.traits.kind in CODING]
        on_same = [each for each in coding if each.feature == transcript.feature]
        # VEP's --pick may have chosen another transcript, and some inputs number no codons.
        if not (on_same and transcript.residues and all(each.residues for each in on_same)):
            if coding and gap <= REACH:
                return True
            continue
        held = len(set(own).intersection(changed))
        bases = max(_bases_in_codon(each, transcript.residues) for each in on_same)
        # An MNV that holds this change may leave the next base alone, and go on to the next codon.
        if bases > held and (not held or gap < bases):
            return True
    return False


def _bases_in_codon(entry: Transcript, residues: range) -> int:
    """How many bases of these codons an entry may change."""
    if not overlap(entry.residues, residues):
        return 0
    first, last = 3 * residues.start - 2, 3 * residues[-1]
    if span := _CODING_SPAN.search(entry[Field.CDS] or entry.hgvsc):
        first, last = max(first, int(span[1])), min(last, int(span[2]))
    return last - first + 1


def overlap(one: range, other: range) -> bool:
    return max(one.start, other.start) < min(one.stop, other.stop)


def _carriages(variant: Variant, samples: Sequence[int] | None) -> list[Carriage]:
    number = str(variant.index + 1)
    return [_carriage(number, *texts) for texts in variant.locus.samples(GENOTYPE_KEYS, samples)]


@cached(1024)
def _carriage(number: str, genotype: str, phase_set: str, by_reads: str, read_set: str) -> Carriage:
    """How a sample carries the ALT of this number, by its GT and PS, or else its PGT and PID."""
    haplotypes = tuple(allele == number for allele in re.split("[/|]", genotype.lstrip("/|")))
    if "/" not in genotype.lstrip("/|"):
        return Carriage(haplotypes, phase_set)
    if by_reads in ("0|1", "1|0") and sorted(genotype.split("/")) == ["0", number]:
        return Carriage((by_reads == "1|0", by_reads == "0|1"), read_set)
    return Carriage(haplotypes, None)


def _note(samples: Iterable[tuple[Carriage, Carriage]], is_for_chosen: bool) -> Note | None:
    """The note for a change, given how each sample carries it and the other one."""
    phases = {_phase(own, other) for own, other in samples if any(own.haplotypes)}
    if phases == {_Phase.TOGETHER} or (is_for_chosen and _Phase.TOGETHER in phases):
        return Note.CODON_CHANGED_TWICE
    return Note.CODON_MAY_CHANGE_TWICE if phases - {_Phase.APART} else None


def _phase(own: Carriage, other: Carriage) -> _Phase:
    if not any(other.haplotypes):
        return _Phase.APART
    if all(own.haplotypes) or all(other.haplotypes):
        return _Phase.TOGETHER
    if own.phase_set is None or own.phase_set != other.phase_set:
        return _Phase.UNKNOWN
    shared = any(a and b for a, b in zip(own.haplotypes, other.haplotypes, strict=False))
    return _Phase.TOGETHER if shared else _Phase.APART


# Across an intron: which records are made neighbours although they lie apart


class Change(Struct, frozen=True):
    """A substitution in the coding sequence of one transcript."""

    transcript: str
    gene: str
    residues: range
    codon: str  # As VEP writes it, like `gCa`, if the input has that.
    contig: str
    position: int

    @property
    def place(self) -> tuple[str, int]:
        return self.contig, self.position


def are_far_pair(one: Change, other: Change) -> bool:
    """Whether two changes of a transcript are in one codon, and their records out of reach.

    Gate: SNVs are compared only in a gene where two give one transcript the same residue.
    """
    if one.contig != other.contig or not overlap(one.residues, other.residues):
        return False
    if len(one.codon) == len(other.codon) == 3:
        is_other_base = one.codon != other.codon or sum(map(str.isupper, one.codon)) != 1
        if not is_other_base or one.codon.upper() != other.codon.upper():
            return False
    return REACH < abs(one.position - other.position) <= LONGEST_INTRON


class Listing(Struct):
    """All the genes at one place."""

    contig: str
    position: int
    names: frozenset[str]


def listing_of(variant: Variant) -> Listing | None:
    """Gate: a gene has ended where a variant that lists all its transcripts lacks it.

    It lists all if it has several of one gene, unlike after --pick, and one in which it is not
    coding, unlike after --coding_only.
    """
    genes = variant.genes.values()
    entries = [each for gene in genes for each in gene.transcripts]
    if not shortcuts.ARE_ON or len(entries) == len(genes) or not all(e.feature for e in entries):
        return None
    if all(each.traits.kind in CODING for each in entries):
        return None
    return Listing(variant.locus.contig, variant.locus.position, frozenset(variant.genes))


class Ends(Struct):
    """What a stretch of a sorted input shows of codons that introns may split."""

    pairs: list[tuple[Change, Change]]  # Those within it.
    first: list[Change]  # The changes in each transcript's first codon,
    last: list[Change]  # and in its last.
    listing: Listing | None  # From near its end.
    contig: str  # Where it ends.
    position: int

    def leaves_open(self, change: Change) -> bool:
        """Whether an earlier change may still have a partner to come."""
        if change.contig != self.contig or abs(self.position - change.position) > LONGEST_INTRON:
            return False
        listing = self.listing
        if listing and listing.contig == change.contig and listing.position > change.position:
            return change.gene in listing.names
        return True
