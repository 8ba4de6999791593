"""A file with no consequences, but with dbNSFP's amino-acid change in INFO."""

from collections.abc import Iterator
from itertools import product

from vep_acmg.model import Locus
from vep_acmg.readers.dialects.base import (
    UNKNOWN_ALLELE,
    Dialect,
    Entry,
    entry,
    entry_columns,
    listed,
    safe,
    substitution_term,
)
from vep_acmg.readers.header import Header
from vep_acmg.readers.spellings import is_snv
from vep_acmg.readers.vocabulary import vocabulary


def detect(header: Header) -> Iterator[Dialect]:
    names = vocabulary()
    declared = {names.bare_name(tag.key): tag.key for tag in header.tags}
    roles = ("reference", "alternate", "residue", "symbol")
    keys = [declared.get(names.dbnsfp.change[role], "") for role in roles]
    if not all(keys[:3]):
        return

    def entries(locus: Locus) -> list[Entry]:
        alts = [alt for alt in locus.alt.split(",") if alt.isalpha()]
        # SnpSift runs the ALTs' lists together, and dbNSFP has only SNVs.
        tied = len(alts) == 1 and is_snv(locus.ref, alts[0])
        allele = alts[0] if tied else UNKNOWN_ALLELE
        lists = (listed(locus.info.get(key, "")) for key in keys)
        return list(_entries(allele, *map(sorted, lists)))

    yield Dialect(
        "dbNSFP",
        list(filter(None, keys)),
        entry_columns(bool(keys[3])),
        entries,
        omits_silent=True,
        missense_words=[(keys[1], "")],
    )


def _entries(
    allele: str, references: list[str], alternates: list[str], residues: list[str], genes: list[str]
) -> Iterator[Entry]:
    """The lists need not be aligned, so a gene is given every change that may be its own."""
    first = "1" if "1" in residues else ""
    residue = residues[0] if len(residues) == 1 else ""  # Every transcript's, then.
    changes = list(product(references[:20], alternates[:20]))
    terms = {(substitution_term(ref, first, alt), f"{ref}/{alt}") for ref, alt in changes}
    if changes and "-1" in residues:  # dbNSFP's mark for a splice site.
        terms.add(("splice_donor_variant&splice_acceptor_variant", ""))
    for gene, (term, amino_acids) in product(genes or [""], sorted(terms)):
        yield safe(entry(allele, term, gene, amino_acids=amino_acids, residue=residue))
