"""A variant's name for a report, from its annotation or from its tags."""

import re
from operator import itemgetter
from urllib.parse import unquote

from msgspec import Struct

from vep_acmg.genetics.genome import GRCH38
from vep_acmg.genetics.hgvs import read_protein_change
from vep_acmg.model import Field, Transcript
from vep_acmg.rules.consequences import Kind
from vep_acmg.rules.traits import PARTNER_FIELDS
from vep_acmg.shortcuts import cached
from vep_acmg.tags import stored

_ACCESSION = re.compile(r"[A-Za-z_]+\d+(?:t\d+)?(?:\.\d+)?")
_REFSEQ = re.compile(r"N[MR]_\d+(?:\.\d+)?")
_UNKNOWN_BASE = re.compile(r"\dN>|del[ACGT]*N")  # As VEP writes c.118N>T when it has no FASTA.
_in_annotation = itemgetter(Field.SYMBOL, Field.GENE, Field.FEATURE, Field.HGVSC)
_in_tags = itemgetter(
    stored.SYMBOL, stored.GENE_ID, stored.FEATURE, stored.HGVSC, stored.HGVSP, stored.MANE
)


class Name(Struct, frozen=True, gc=False):
    """A variant's name, as a report or ClinVar has it. A part that the input lacks is empty."""

    gene: str
    transcript: str
    coding: str  # Such as c.148C>T.
    protein: str  # Such as p.Arg50Trp.

    def __str__(self) -> str:
        """Such as `NM_000257.4(MYH7):c.148C>T (p.Arg50Trp)`, or `MYH7 p.Arg50Trp (NM_000257.4)`."""
        if self.coding and _ACCESSION.fullmatch(self.transcript):
            name = f"{self.transcript}{self.gene and f'({self.gene})'}:{self.coding}"
            return name + (self.protein and f" ({self.protein})")
        name = " ".join(filter(None, (self.gene, self.coding, self.protein)))
        return f"{name} ({self.transcript})" if name and self.transcript else name


def name_of(transcript: Transcript, build: str = "") -> Name:
    """The name that an annotation gives. No name is worked out from a sequence."""
    partner = PARTNER_FIELDS.get(transcript.traits.rank)
    hgvsp = transcript.hgvsp or _substitution(transcript)
    return _name(
        (*_in_annotation(transcript), hgvsp, transcript[partner] if partner else ""), build
    )


def name_in_tags(entry: list[str], build: str = "") -> Name:
    """The name that the cells of an entry of the DETAIL tag give."""
    return _name(_in_tags(entry), build)


def protein_change(hgvsp: str) -> str:
    """An HGVSp name without its accession, with a substitution in three-letter codes."""
    change = unquote(hgvsp).rpartition(":")[2]
    if change.startswith("c."):  # Old releases of VEP write a silent change as c.6C>T(p.=).
        return change.partition("(")[2].removesuffix(")")
    named = read_protein_change(change)
    return str(named) if named and named.is_substitution and "(" not in change else change


def _substitution(transcript: Transcript) -> str:
    """The p. name of a missense change, from the residue and amino acids that VEP always gives."""
    change = transcript.protein_change if transcript.traits.kind is Kind.MISSENSE else None
    return str(change) if change else ""


@cached(1)  # A row asks twice: for its name, and for its sentence.
def _name(cells: tuple[str, ...], build: str) -> Name:
    """A name from its cells. A MANE pair has the same c. positions only on GRCh38."""
    symbol, gene_id, feature, hgvsc, hgvsp, partner = cells
    accession, _, coding = unquote(hgvsc).rpartition(":")
    transcript = accession or feature  # HGVSc has the version, which Feature may lack.
    if build == GRCH38 and transcript.startswith("ENST") and _REFSEQ.fullmatch(partner):
        transcript = partner
    if not coding.startswith(("c.", "n.")) or _UNKNOWN_BASE.search(coding):
        coding = ""
    gene = symbol if symbol or coding else gene_id  # HGVS has no place for a gene's id.
    return Name(gene, transcript, coding, protein_change(hgvsp) if "p." in hgvsp else "")
