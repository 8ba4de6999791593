"""Finds the other substitutions in a variant's codon, and how the samples carry them."""

import re
from functools import lru_cache

from vep_acmg.model import Annotation, Field, Gene, Variant
from vep_acmg.readers.annotations import residues_of
from vep_acmg.rules.codons import IN_A_CODON, REACH, Carriage, codon_note

GENOTYPE_KEYS = ("GT", "PS", "PGT", "PID")  # GATK gives read-backed phase in the last two.
_MOST_BASES = 20


def codon_notes(annotation: Annotation, gene: Gene, variant: Variant) -> tuple[str, ...]:
    own = _changed_positions(variant)
    if not own or annotation.label.kind not in IN_A_CODON:
        return ()
    carriages, notes = _carriages(variant), set()
    if not any(any(each.haplotypes) for each in carriages):  # As for most of a record's many ALTs.
        return ()
    for other in variant.neighbours:
        gap = min((abs(a - b) for a in own for b in _changed_positions(other)), default=0)
        # Where its entries are in doubt, they are at least of the same place.
        readings = (each.genes.get(gene.name) or each.genes.get("") for each in _readings(other))
        if 0 < gap <= REACH and any(_shares_codon(annotation, each) for each in readings):
            pairs = zip(carriages, _carriages(other), strict=False)
            notes.add(codon_note(set(pairs)))
    return tuple(sorted(filter(None, notes)))


def _readings(variant: Variant) -> tuple[Variant, ...]:
    return variant.readings or (variant,)


def _changed_positions(variant: Variant) -> list[int]:
    """Of a substitution, which may be padded to the length of a deletion beside it."""
    ref, alt = variant.locus.ref.upper(), variant.alt.upper()
    pairs = zip(ref, alt, strict=True) if len(ref) == len(alt) else ()
    changed = [at for at, (a, b) in enumerate(pairs, variant.locus.position) if a != b]
    return changed[:_MOST_BASES]


def _shares_codon(annotation: Annotation, others: Gene | None) -> bool:
    """Where the input does not number the codons, neighbours may share one."""
    coding = [row for row in others.rows if row.label.kind in IN_A_CODON] if others else []
    same = [row for row in coding if row[Field.FEATURE] == annotation[Field.FEATURE]]
    if not same:  # VEP's --pick may have chosen another transcript.
        return bool(coding)
    own = residues_of(annotation)
    return not own or any(
        not each or (each.start < own.stop and own.start < each.stop)
        for each in map(residues_of, same)
    )


def _carriages(variant: Variant) -> list[Carriage]:
    number = str(variant.index + 1)
    return [_carriage(number, *texts) for texts in variant.locus.samples(GENOTYPE_KEYS)]


@lru_cache(maxsize=1024)
def _carriage(number: str, genotype: str, phase_set: str, by_reads: str, read_set: str) -> Carriage:
    haplotypes = tuple(allele == number for allele in re.split("[/|]", genotype.lstrip("/|")))
    if "/" not in genotype.lstrip("/|"):
        return Carriage(haplotypes, phase_set)
    if by_reads in ("0|1", "1|0") and sorted(genotype.split("/")) == ["0", number]:
        return Carriage((by_reads == "1|0", by_reads == "0|1"), read_set)
    return Carriage(haplotypes, None)
